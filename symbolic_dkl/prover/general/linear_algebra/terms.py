"""The terms of a problem that the patterns of rows are matched against."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Flag, auto
from functools import lru_cache, reduce
from itertools import combinations, permutations

from symbolic_dkl.core.algebra.words import letters, rotations, spelled
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, body_at, call, order
from symbolic_dkl.prover.engine.arithmetic import atoms
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.shapes import pointwise_parts, processes
from symbolic_dkl.prover.general.linear_algebra import spellings
from symbolic_dkl.prover.general.linear_algebra.rules import Rules

NORMS = ("norm", "p_norm", "max_norm", "operator_norm", "frobenius_norm", "dual_norm")
_ARITHMETIC = ("add", "mul", "neg", "div")
_MOST_VECTORS, _MOST_OTHERS, _MOST_SPELLINGS, _MOST_FACTORS = 10, 8, 5, 4


@lru_cache(maxsize=20_000)
def unknowns(formula: Term) -> frozenset[Term]:
    """The numbers in it that arithmetic does not look into, but for variables."""
    if formula.value is not None or formula.op in ("var", "E", "pi", "size"):
        return frozenset()
    is_open = formula.op in (*FUNCTIONS, *_ARITHMETIC, "pow", "Piecewise") or not formula.is_number
    return frozenset().union(*map(unknowns, formula.args)) if is_open else frozenset([formula])


@lru_cache(maxsize=20_000)
def unsquared(formula: Term) -> frozenset[Term]:
    """The norms that stand in it other than squared."""
    parents = (node for node in pointwise_parts(formula) if node.op != "pow" or node.args[1].value != 2)
    return frozenset(arg for node in parents for arg in node.args if arg.op in NORMS)


def functions_in(formula: Term) -> list[Term]:
    """Those that Z3 knows nothing of, such as logarithms and powers."""
    return [atom for atom in atoms(formula) if atom.op in (*FUNCTIONS, "pow") and atom.free]


def _place(node: Term) -> int:
    """Of the vector or the matrix that it measures."""
    return -1 if node.op in ("apply", "dual_norm") else 0


def _at(node: Term, value: Term) -> Term:
    args = list(node.args)
    args[_place(node)] = value
    return node.with_args(args)


class Approach(Flag):
    """Together the first two give so many lemmas that each is first tried alone."""

    # The triangle inequality, and bounds on the norms of products.
    CHAINS = auto()
    # Squares multiplied out, and what is known of their inner products.
    ANGLES = auto()
    # Forms at single named vectors and no more, which is what an eigenvector needs.
    NAMES = auto()


class Terms:
    def __init__(self, rules: Rules, approach: Approach, largest: int) -> None:
        self.approach = approach
        self.rules, self.largest, self.round = rules, largest, 0
        self.unknowns: set[Term] = set()
        # Those that the goal and the facts have, or hint at.
        self.stated: frozenset[Term] = frozenset()
        # Those that the goal wants large, on which a bound from above is of no use.
        self.large: frozenset[Term] = frozenset()
        # By operator: the terms themselves, and the same with their argument as a sum or a product.
        self.plain: dict[str, dict[Term, None]] = defaultdict(dict)
        self.views: dict[str, dict[Term, None]] = defaultdict(dict)
        # By direction: each vector once, and the ways in which a vector or a matrix was written.
        self.vectors: dict[Term, Term] = {}
        self.written: dict[Term, dict[Term, None]] = defaultdict(dict)
        # Those such as `A @ u` in `inner(u, A @ u)`, which are seldom needed, and so wait for a round.
        self.images: dict[Term, None] = {}
        # Each term that was met, and whether it has been looked at.
        self.met: dict[Term, bool] = {}

    def offer(self, node: Term, key: str = "") -> None:
        self.plain[key or node.op][node] = None

    def candidates(self, pattern: Term) -> list[Term]:
        if pattern.op == "var":
            return list(self.plain[pattern.sort.name])
        if pattern.op == "inner" and pattern.args[1].op == "matmul":
            return list(self.plain["form"])
        has_shape = any(arg.shape and arg.args for arg in pattern.args)
        tables = (self.plain, self.views) if has_shape else (self.plain,)
        # A function of a vector may stand for any term in that vector, such as a norm.
        keys = ("apply", *NORMS) if pattern.op == "apply" else (pattern.op,)
        return list({node: None for table in tables for key in keys for node in table.get(key, ())})

    def note_spelling(self, node: Term) -> None:
        self.written[spellings.direction(self.rules, node)][node] = None

    def read(self, source: Term, *, is_fertile: bool) -> None:
        """Its norms, traces and the like, as they are written and in normal form."""
        form = self.rules.laws.form(source)
        for node in sorted(unsquared(form), key=order):
            self.offer(node)
        for node in dict.fromkeys((*pointwise_parts(source), *pointwise_parts(form))):
            is_of_spaces = node.shape or any(arg.shape for arg in node.args) or node.op == "apply"
            if not is_of_spaces or node.sort is Sort.FORMULA or (self.round and node.size > self.largest):
                continue
            if node not in self.met and node.shape:
                self.note_spelling(node)
            self.met.setdefault(node, False)
            if is_fertile and node.op in (*NORMS, "inner"):
                self.read_vectors(node, is_normal=node in unknowns(form))

    def read_vectors(self, node: Term, *, is_normal: bool) -> None:
        tails = spellings.tails(node) if node.op in ("inner", "norm") and is_normal else ()
        for vector in (*(arg for arg in node.args if arg.sort is Sort.VECTOR), *tails):
            is_measured = node.op != "inner" and vector in node.args
            if is_measured or vector.op != "matmul" or words(vector) & {"Inverse", "matrix_sqrt"}:
                self.add_vector(vector)
            elif not self.round:
                self.images[vector] = None

    def add_vector(self, vector: Term) -> None:
        key = spellings.direction(self.rules, vector := spellings.weighted(vector)[1])
        # The square of a sum is a double sum, which is dear and seldom helps.
        is_measured = any(key in node.args for node in self.unknowns if node.op in NORMS)
        has_room = len(self.vectors) < _MOST_VECTORS + 2 * self.rules.context.effort
        if Approach.NAMES in self.approach and key.op not in NAMED:
            return
        if has_room and key.shape and (is_measured or processes(key) in ([], [key])):
            self.offer(self.vectors.setdefault(key, vector), Sort.VECTOR.name)

    def read_products(self, goal: Term) -> None:
        """A product of norms hints at the product of the matrices, or at the inner product of the vectors."""
        known = [self.rules.coefficients(n.args[0]).keys() for n in self.unknowns if n.op in NORMS[:-1]]
        for monomial in self.rules.laws.poly(goal.args[0] - goal.args[1]):
            factors = [base.args[0] for base, n in monomial if base.op in NORMS[:-1] for _ in range(int(n))]
            if [factor.sort for factor in factors] == [Sort.VECTOR] * 2:
                if factors[0] is not factors[1] and factors[0].shape == factors[1].shape:
                    self.offer(call("inner", *factors))
                continue
            for choice in dict.fromkeys(permutations(factors)) if 1 < len(factors) <= _MOST_FACTORS else ():
                try:
                    product = reduce(lambda a, b: call("matmul", a, b), choice)
                except ClaimError:
                    continue
                if any(self.rules.coefficients(product).keys() & other for other in known):
                    alike = (n for n in sorted(self.unknowns, key=order) if n.op in NORMS[:-1])
                    for node in [n for n in alike if n.args[0].kind == product.kind][:2]:
                        self.unknowns |= unknowns(self.rules.laws.form(_at(node, product)))
                        self.read(_at(node, product), is_fertile=False)

    def new(self) -> list[Term]:
        """Those that were met since the last round, whose views are now on offer."""
        nodes = [node for node, is_done in self.met.items() if not is_done]
        self.met.update(dict.fromkeys(nodes, True))
        for node in nodes:
            self.rules.context.spend(1)
            if node.op == "grad":
                self.offer(body_at(node, node.args[1]))
            if node.op not in (*_ARITHMETIC, "inner", "norm", "matmul", "outer", "var"):
                self.offer(node)
            is_measure = node.op in (*NORMS, "apply", "Determinant") and node in self.unknowns
            if (is_measure and node.args[_place(node)].shape) or node.op == "Trace":
                self.views[node.op].update((_at(node, view), None) for view in self.spellings(node))
        for vector in self.images if self.round and self.rules.context.effort else ():
            self.add_vector(vector)
        return nodes

    def spellings(self, node: Term) -> Iterator[Term]:
        """Its argument, in each way that a row may look for."""
        rules, arg = self.rules, node.args[_place(node)]
        written = [*dict.fromkeys([arg, *self.written.get(spellings.direction(rules, arg), ())])]
        is_split = Approach.CHAINS in self.approach or node.op not in ("norm", "frobenius_norm")
        for other in written[:_MOST_SPELLINGS] if node not in self.large or node.op not in NORMS else ():
            yield from spellings.written_products(other)
            if node.op != "Trace":
                yield from (other, *spellings.averages(other))
                if is_split and arg.op == "add":
                    yield from spellings.written_sums(
                        other, every_way=other is not arg and node in self.stated
                    )
        if node.op == "Trace":
            turned = rotations(letters(arg)) if node in self.unknowns else ()
            yield from (call("matmul", *map(spelled, cut)) for word in turned for cut in spellings.cuts(word))
            return
        if is_split and (node.op != "norm" or node in self.plain["norm"]):
            alike = (
                o
                for o in self.met
                if o.op == node.op
                and o in (self.unknowns if node.op == "apply" else self.stated)
                and o is not node
            )
            others = [
                o.args[_place(o)] for o in alike if o.args[_place(o)].kind == arg.kind and _at(o, arg) is node
            ]
            yield from spellings.by_means_of(rules, arg, others[:_MOST_OTHERS])
        yield from (*spellings.factored(rules, arg), *spellings.multiples(rules, arg))
        yield from spellings.updates(rules, arg) if node.op == "Determinant" else ()

    def offer_forms(self, matrices: list[Term]) -> None:
        """Inner products and bilinear forms at pairs of vectors, if they bring in no new unknown."""
        vectors, form = list(self.vectors.values()), self.rules.laws.form
        self.rules.context.spend(len(vectors) ** 2 * (1 + len(matrices)) // 8)
        pairs = [] if Approach.NAMES in self.approach else list(combinations(vectors, 2))
        for u, v in pairs:
            if u.shape == v.shape and unknowns(form(view := call("inner", u, v))) <= self.unknowns:
                self.offer(view)
        for u, v in (*((u, u) for u in vectors), *pairs):
            for matrix in (matrix for matrix in matrices if u.shape == v.shape == matrix.shape[:1]):
                if sum(bool(processes(form(factor))) for factor in (u, v, matrix)) <= 1:
                    own = unknowns(form(view := call("inner", u, call("matmul", matrix, v))))
                    if (own & self.unknowns) if u is v else own <= self.unknowns:
                        self.offer(view, "form")

    def points(self, universal: Term) -> list[Term]:
        """Those of the functions, if it speaks of one, or else the vectors."""
        uses = [node.args[-1] for node in self.met if node.op in ("apply", "grad")]
        vectors = () if "apply" in words(universal) and uses else self.vectors.values()
        return list(dict.fromkeys(map(self.rules.laws.form, (*uses, *vectors))))
