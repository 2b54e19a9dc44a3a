"""Eigenvectors: an extreme eigenvalue of a function of a symmetric matrix is that function of a number."""

from collections.abc import Iterator
from functools import reduce

from symbolic_dkl.core.algebra.regrouping import written
from symbolic_dkl.core.algebra.ring import Poly, total
from symbolic_dkl.core.algebra.words import Word, identity, letters, spelled
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term, add, call, order
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, times
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.linear_algebra.rules import Rules
from symbolic_dkl.prover.general.linear_algebra.spellings import factored, joined, word_of
from symbolic_dkl.prover.general.linear_algebra.terms import unknowns
from symbolic_dkl.prover.general.polarity import leanings

_FUNCTIONS = ("Inverse", "matrix_sqrt", "matrix_power")
# The way in which a goal must lean on each, for its eigenvector to be of use.
EXTREMES = {"lambda_max": 1, "lambda_min": -1, "operator_norm": 1}
_MOST_EIGENVECTORS = 3


def _runs(rules: Rules, matrix: Term) -> Iterator[Term]:
    """What it may be a function of: products between its inverses and roots, or the arguments of those."""
    for word in rules.coefficients(matrix):
        run: Word = ()
        for letter in word:
            if letter.term.op in _FUNCTIONS:
                yield from (*_runs(rules, letter.term.args[0]), letter.term.args[0])
            run = () if letter.term.op in _FUNCTIONS else (*run, letter)
            if run and spelled(run).shape == matrix.shape:
                yield spelled(run)


def _in_terms_of(rules: Rules, matrix: Term, base: Term) -> Term:
    if rules.laws.poly(matrix) == rules.laws.poly(base):
        return base
    own = rules.laws.products.plain(letters(base))

    def factors(word: Word) -> Iterator[Term]:
        while word:
            if own and word[: len(own)] == own:
                yield base
                word = word[len(own) :]
                continue
            (node, transposed), word = word[0], word[1:]
            if transposed or node.op not in _FUNCTIONS:
                raise Refused(f"{node} is no function of {base}")
            yield node.with_args((_in_terms_of(rules, node.args[0], base), *node.args[1:]))

    def product(word: Word) -> Term:
        return reduce(lambda a, b: call("matmul", a, b), factors(word)) if word else identity(base.shape[0])

    return add(*(times(written(c), product(word)) for word, c in rules.coefficients(matrix).items()))


def as_a_function(rules: Rules, matrix: Term) -> tuple[Term, Term] | None:
    """The matrix as a function of a symmetric one, and that one."""
    for base in sorted(set(_runs(rules, matrix)), key=order):
        try:
            if not rules.coefficients(base - call("Transpose", base)):
                return _in_terms_of(rules, matrix, base), base
        except Refused:
            continue
    return None


def _gathered(rules: Rules, goal: Term) -> Iterator[Term]:
    """Matrices whose form at one vector, or whose trace, is what must be large in the goal."""
    small, _, large = ordered(goal)
    found: dict[tuple[Term | None, str], dict[Word, Poly]] = {}
    for monomial, c in rules.laws.poly(large - small).items():
        for power in (power for power in monomial if power[0].op in ("inner", "norm", "Trace")):
            node, rest = power[0], {tuple(other for other in monomial if other is not power): c}
            word = letters(node.args[0]) if node.op == "Trace" else word_of(node)
            is_form = (
                node.op != "Trace" and word[0].term is word[-1].term and power[1] == 1 + (node.op == "norm")
            )
            if is_form or (node.op == "Trace" and power[1] == 1):
                key = (
                    word[0].term if is_form else None,
                    (word[0].term if is_form else node.args[0]).shape[0],
                )
                words = found.setdefault(key, {})
                words[word[1:-1] if is_form else word] = total(
                    words.get(word[1:-1] if is_form else word, {}), rest
                )
    for (_, label), words in found.items():
        if any(word[1:] or (word and word[0].term.op in _FUNCTIONS) for word in words):
            yield joined(words, label)


def extremes(rules: Rules, goal: Term) -> list[Term]:
    """The eigenvalues and operator norms that the goal, in normal form, needs a bound on."""
    leaning = dict(leanings(rules.context, goal)) if goal.op in ORDERS else {}
    nodes = sorted(unknowns(goal), key=order)
    found = [n for n in nodes if n.op in EXTREMES and leaning.get(n) != -EXTREMES[n.op]]
    if not found and goal.op in ORDERS:
        wanted = [call("lambda_min", matrix) for matrix in _gathered(rules, goal)]
        for node in (n for n in nodes if n.op == "norm" and n in leaning and not wanted):
            for matrix in [view.args[0] for view in factored(rules, node.args[0]) if not view.args[1].args][
                :1
            ]:
                square = rules.laws.form(call("matmul", call("Transpose", matrix), matrix))
                wanted.append(call("lambda_max" if leaning[node] > 0 else "lambda_min", square))
        found = [node for node in wanted if as_a_function(rules, node.args[0])]
    return found[:_MOST_EIGENVECTORS]


def with_eigenvectors(
    rules: Rules, context: Context, goal: Term, nodes: list[Term], then: Tactic
) -> Proof | None:
    if not nodes:
        return then(context, goal)
    (extreme, *others), lemmas = nodes, list[Fact]()
    (matrix,) = extreme.args
    is_symmetric = len(set(matrix.shape)) == 1 and rules.prove(context, call("Symmetric", matrix))
    if extreme.op == "operator_norm" and not is_symmetric:
        turned = call("Transpose", matrix)
        is_turned = not as_a_function(rules, call("matmul", turned, matrix)) and as_a_function(
            rules, call("matmul", matrix, turned)
        )
        names = ["norm_of_transpose"] * bool(is_turned)
        found = [at_values(context, f"matrices.{name}", rules.prove, X=matrix) for name in names]
        found.append(
            at_values(context, "matrices.norm_by_eigenvalue", rules.prove, X=turned if is_turned else matrix)
        )
        if None in found:
            return None
        lemmas = [fact for fact in found if fact]
        extreme = lemmas[-1].formula.args[1]
    function, base = as_a_function(rules, extreme.args[0]) or extreme.args * 2

    def premise(inside: Context, wanted: Term) -> Proof | None:
        return (
            with_eigenvectors(rules, inside, goal, others, then)
            if wanted is goal
            else rules.prove(inside, wanted)
        )

    there = context.having(lemmas)
    proof = proof_of(
        applied(there, "spectral_mapping", extreme.with_args([function]), base, goal, then=premise)
    )
    return proof and have(lemmas, proof)
