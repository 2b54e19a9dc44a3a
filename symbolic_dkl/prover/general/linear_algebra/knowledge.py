"""The rules that a goal's facts give: symmetry, definitions, inverses, roots and other equations."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from symbolic_dkl.core.algebra.regrouping import PLAIN, is_finite_sum, written
from symbolic_dkl.core.algebra.words import spelled
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import conjuncts, eq
from symbolic_dkl.core.syntax.terms import NAMED, ONE, TRUE, ZERO, Term, call, subterms
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, by, proof_of
from symbolic_dkl.prover.engine.regrouping import conditions_for
from symbolic_dkl.prover.engine.shapes import pointwise_parts, times
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.linear_algebra.functions import differentiated
from symbolic_dkl.prover.general.linear_algebra.rules import Later, Rules, assumed, granted

_TRANSPOSES = {"Symmetric": "", "PSD": ".semidefinite", "PD": ".definite"}


def free_parts(*roots: Term) -> list[Term]:
    """The vectors and matrices that mean by themselves what they mean inside, parts first."""
    parts = (part for root in roots for part in subterms(root) if part.shape and part.free <= root.free)
    return list(dict.fromkeys(parts))


def definitions(context: Context, goal: Term, prove: Tactic) -> Rules:
    """Which matrices are symmetric, and what names stand for."""
    plain = [fact for fact in context.facts if fact.op not in ("ForAll", "Surely", "Converges")]
    sizes = (fact for fact in plain if fact.op == "==" and fact.args[1].op == "size")
    conditions: dict[Term, Later] = dict.fromkeys(sizes, assumed)
    for condition, proof in conditions_for(context, goal, *plain).items():
        conditions[condition] = Fact(condition, proof).later
    rules = Rules(context, prove, conditions)
    for fact in sorted((fact for fact in plain if fact.op in _TRANSPOSES), key=lambda fact: fact.size):
        rules = _with_symmetry(rules, fact)
    for equation, later in _equations(context, goal):
        rules = rules.with_equation(equation, later, only_names=True)
    return rules


def _with_symmetry(rules: Rules, fact: Term) -> Rules:
    """A letter is symmetric if all else in a symmetric matrix is."""
    context, (matrix,) = rules.context, fact.args
    equation = eq(call("Transpose", matrix), matrix)

    def own() -> Proof:
        found = at_values(context, "matrices.own_transpose" + _TRANSPOSES[fact.op], A=matrix)
        return granted(proof_of(found))

    found = rules.coefficients(equation.args[0] - matrix)
    if len(found) != 2 or any(len(word) != 1 for word in found) or len({x.term for (x,) in found}) > 1:
        return rules.with_equation(equation, own)
    lead = next(word for word in found if word[0].transposed)
    letter = lead[0].term

    def proof() -> Proof:
        if fact.op == "Symmetric" and letter is matrix:
            return assumed()
        multiple = (equation, lambda side: side / written(found[lead]))
        turned = granted(rules.combination(eq(spelled(lead), letter), [(multiple, own())]))
        shown = at_values(context, "matrices.symmetric", lambda *_: turned, A=letter)
        return granted(proof_of(shown))

    is_solvable = written(found[lead]).value or context.quickly(call("!=", written(found[lead]), 0))
    return rules.plus(call("Symmetric", letter), proof) if is_solvable else rules


def _equations(context: Context, goal: Term) -> Iterator[tuple[Term, Later]]:
    stated_ones = [fact for fact in context.facts if fact.op == "==" and fact.args[0].shape]
    derived = context.search.memory.get("instances", ())
    mentioned = set(free_parts(goal, *(f for f in context.facts if f not in derived and f.op != "ForAll")))
    for fact in stated_ones:
        if fact not in derived or not _leads_away(fact, mentioned):
            yield fact, assumed
    for fact in context.facts:
        if fact.op == "==" and fact.args[0].op == "norm" and fact.args[1].value == 0:
            yield vanishing(Fact(fact))


def vanishing(fact: Fact) -> tuple[Term, Later]:
    """From `norm(u) == 0`."""
    (vector,) = fact.formula.args[0].args
    equation = eq(vector, ZERO * vector)

    def proof() -> Proof:
        args = (equation, ((ONE, fact.formula),), ())
        zeros = (
            by("regrouping", TRUE, zero, ()).proof for zero in state("vector_algebra", args).premises[1:]
        )
        return by("vector_algebra", *args, premises=(fact.proof, *zeros)).proof

    return equation, proof


def _leads_away(recurrence: Term, mentioned: set[Term]) -> bool:
    """A recurrence is followed from `w[t + 1]`, or to a term that is mentioned, and no further."""
    left, right = recurrence.args
    if left.op != "index" or (left.args[-1].op == "add" and (left.args[-1].args[-1].value or 0) > 0):
        return False
    return any(part.name == left.name and part not in mentioned for part in free_parts(right))


def all_rules(rules: Rules, goal: Term) -> Rules:
    context = rules.context
    plain = (fact for fact in context.facts if fact.op not in ("ForAll", "Surely", "Converges"))
    # Inequalities play no part in an equation between products.
    parts = free_parts(goal, *(fact for fact in plain if goal.args[0].is_number or fact.op == "=="))
    # The rows for determinants speak of their matrices' inverses, which must be tied to the goal's.
    shapes = {part.shape for part in free_parts(goal) if part.op == "Inverse"}
    matrices = (node.args[0] for node in pointwise_parts(goal) if node.op == "Determinant")
    parts += [call("Inverse", matrix) for matrix in matrices if matrix.shape in shapes]
    for fact in _last_terms(context, [rules.laws.form(part) for part in parts if is_finite_sum(part)]):
        rules = _with_letter(rules, fact)
    for letter in _letters(rules, parts):
        if letter.op in ("Sum", "sum_over", "Expectation") and len(set(letter.shape)) < len(letter.shape):
            symmetric = call("Symmetric", letter)
            if not rules.laws.products.is_symmetric(letter) and (proof := rules.prove(context, symmetric)):
                rules = rules.plus(symmetric, Fact(symmetric, proof).later)
    rules = _with_gradients(rules, [part for part in parts if part.op == "grad"])
    for equation, later in _equations(context, goal):
        rules = rules.with_equation(equation, later)
    inverses = {rules.laws.form(part): part for part in parts if part.op == "Inverse"}
    own = {rules.laws.form(part) for part in free_parts(goal, rules.laws.form(goal)) if part.op == "Inverse"}
    for pair in permutations(inverses, 2):
        if own.intersection(pair):
            rules = _with_update(rules, *map(inverses.__getitem__, pair))
    for part in parts:
        for fact in _defining(rules, part):
            rules = (
                rules.with_inverse(fact)
                if part.op == "Inverse"
                else rules.with_equation(fact.formula, fact.later)
            )
    return rules.with_transposes().completed(0 if context.effort is Effort.QUICK else 2 + context.effort)


def _with_gradients(rules: Rules, pending: list[Term]) -> Rules:
    for gradient in pending:
        if fact := differentiated(rules.context, gradient, rules.prove):
            rules = _with_letter(rules, fact)
            pending += [
                part for part in free_parts(fact.formula.args[1]) if part.op == "grad" and part not in pending
            ]
    return rules


def _letters(rules: Rules, parts: Sequence[Term]) -> list[Term]:
    found = (
        x.term for part in parts if part.op not in NAMED for word in rules.coefficients(part) for x in word
    )
    return list(dict.fromkeys(found))


def _with_letter(rules: Rules, fact: Fact) -> Rules:
    """With a rule for the letter on the left, whatever its weight."""
    found = rules.coefficients(fact.formula.args[0] - fact.formula.args[1])
    own = list(rules.coefficients(fact.formula.args[0]))
    is_letter = len(own) == 1 and len(own[0]) == 1 and own[0] in found
    return (is_letter and rules.solved(fact.formula, fact.later, own[0], found)) or rules


def _last_terms(context: Context, forms: Sequence[Term]) -> Iterator[Fact]:
    sums = dict.fromkeys(part for part in free_parts(*forms) if part.op == "Sum" and is_finite_sum(part))
    for longer, shorter in permutations(sums, 2):
        is_next = longer.args[:2] == shorter.args[:2] and PLAIN.form(longer.args[2] - shorter.args[2]) is ONE
        if is_next and (fact := applied(context, "last_term", longer)):
            yield fact


def _defining(rules: Rules, part: Term) -> Iterator[Fact]:
    context, values = rules.context, {"A": part.args[0]} if part.args else {}
    name = {"Inverse": "inverse", "matrix_sqrt": "root"}.get(part.op)
    if part.op == "matrix_power" and (k := part.args[1]).value is None:
        is_next = k.op == "add" and (k.args[-1].value or 0) > 0
        name, values["k"] = "next_power", PLAIN.form(k - 1) if is_next else k
    if name and (fact := at_values(context, f"matrices.{name}", rules.prove, **values)):
        equations = [Fact(c, fact.proof) for c in conjuncts(fact.formula) if c.op == "=="]
        if name == "next_power":
            equations = equations if part.args[1] is not values["k"] else equations[1:]
        yield from equations


def _with_update(rules: Rules, updated: Term, old: Term) -> Rules:
    """The inverse after a change of rank one, by means of the inverse before it."""
    change = rules.coefficients(updated.args[0] - old.args[0]) if updated.shape == old.shape else {}
    if len(change) != 1 or len(rules.coefficients(updated.args[0])) <= len(rules.coefficients(old.args[0])):
        return rules
    ((word, c),) = change.items()
    if not word or (rank_one := spelled(word)).op != "outer":
        return rules
    u, v = times(written(c), rank_one.args[0]), rank_one.args[1]
    known = rules

    def prove(context: Context, premise: Term) -> Proof | None:
        written_so = call("!=", call("Determinant", updated.args[0]), 0)
        if known.laws.form(premise) is known.laws.form(written_so) and context.knows(written_so):
            return known.restated(Fact(written_so), premise)
        return known.prove(context, premise)

    fact = at_values(rules.context, "matrices.sherman_morrison", prove, A=old.args[0], u=u, v=v)
    if fact is None:
        return rules
    equation, divisor = fact.formula, conjuncts(defined(fact.formula))[-1]
    rules = rules.plus(divisor, Fact(divisor, fact.proof).later)
    return _with_letter(rules, Fact(equation, fact.proof))
