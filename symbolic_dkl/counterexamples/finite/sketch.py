"""A model of one shape with unknowns for its numbers, which makes the claim one about plain numbers."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations, islice

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.models.model import uses
from symbolic_dkl.core.models.unfolding import Scope, Unfolding, Value
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, any_of, conjuncts, eq, ge, gt, ne
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    call,
    substitute,
    subterms,
    term,
    var,
)
from symbolic_dkl.counterexamples.finite.choices import Choices
from symbolic_dkl.counterexamples.finite.spaces import MOST_COINS, choose_space

_SIZES = (1, 2, 3, 4, 0, -1, 5, 8, 12, 6, 7)
_MOST_SIZES = 8
_MOST_UNKNOWNS = 48
# Where a statement about all numbers is tested. The core demands a proof of it in the end.
_TEST_POINTS = (0, 1, -1, 30)
# A function's values at the arguments that it is applied to.
Table = dict[Value, Value]


class Resketch(Exception):
    """What was learned about the shape outdates the terms that were written so far."""


class Lessons:
    """What one sketch of a claim leaves to the next."""

    def __init__(self, claim: Claim) -> None:
        self.uses = uses(claim)
        # Unknowns that decide an index or a range, and so are a part of the shape.
        self.sizes: set[Term] = set()
        nodes = [node for formula in (claim.goal, *claim.given) for node in subterms(formula)]
        over_sets = (n for n in nodes if len(n.args) == 2 and n.args[1].sort is Sort.SET)
        self.member_sorts = {n.args[1]: n.bound.sort for n in over_sets if n.bound}
        everywhere = [n for n in nodes if n.op in ("Convex", "Integral") or (n.bound and len(n.args) == 1)]
        everywhere += [n for n in nodes if n.op in ("Limit", "Derivative")]
        # Functions that are constrained at infinitely many points, so that no table will do.
        self.untabulated = {part.name for node in everywhere for part in subterms(node) if part.op == "apply"}


class Sketch(Unfolding):
    def __init__(self, claim: Claim, choices: Choices, lessons: Lessons, coins: int = 1) -> None:
        self.claim, self.choices, self.lessons = claim, choices, lessons
        self.space = choose_space(claim, choices)
        self.unknowns: dict[Term, None] = {}
        self.constraints: list[Term] = []
        self.coins: dict[str, int] = {}
        self.entries: dict[str, Term] = {}
        self.sets: dict[str, Sequence[Value]] = {}
        self.tables: dict[tuple[str, int], Table] = {}
        self.coefficients: dict[Term, None] = {}
        nodes = (node for formula in (claim.goal, *claim.given) for node in subterms(formula))
        has_vectors = any(node.sort is Sort.VECTOR for node in nodes)
        count = 2**coins if self.space.tossed else self.space.outcomes
        weights = [term(Fraction(1, count))] * count
        if self.space.uneven:
            weights = [self.unknown(f"weight {k}", Sort.REAL) for k in range(1, count)]
            weights.append(add(ONE, *(-weight for weight in weights)))
            self.constraints += [gt(weight, 0) for weight in weights]
        super().__init__(weights, choices.pick("dimension", (1, 2, 3)) if has_vectors else 1)

    def plain_claim(self) -> Claim | None:
        """None if the shape alone breaks a hypothesis."""
        given = []
        for hypothesis in self.claim.given:
            given += [part for case in self.hypothesis(hypothesis) for part in conjuncts(settled(case))]
            if FALSE in given:
                return None
        goal = self.goal(self.claim.goal)
        return Claim(goal, tuple(dict.fromkeys((*given, *self.constraints, *self.consistency()))))

    def consistency(self) -> list[Term]:
        """A tabulated function has equal values at equal arguments."""
        pairs = (pair for table in self.tables.values() for pair in combinations(table.items(), 2))
        laws = (any_of(*map(ne, x, y), all_of(*map(eq, a, b))) for (x, a), (y, b) in pairs)
        return [law for law in map(settled, laws) if law is not TRUE]

    def unknown(self, name: str, sort: Sort) -> Term:
        unknown = var(name, sort)
        if unknown in self.lessons.sizes:
            return term(self.choices.pick(name, self.sizes_for(unknown)))
        self.unknowns[unknown] = None
        return unknown

    def sizes_for(self, x: Term) -> list[int]:
        own = [h for h in self.claim.given if h.free == {x} and not h.binders]
        named = [int(n.value) + step for h in own for n in h.args if n.value is not None for step in (0, 1)]
        with precision(64):
            allowed = (
                size
                for size in dict.fromkeys((*_SIZES, *named))
                if all(Evaluator({}).holds(substitute(h, {x: term(size)})) is not False for h in own)
            )
            return list(islice(allowed, _MOST_SIZES)) or [1]

    def integer(self, closed: Term) -> int | None:
        if sizes := closed.free & self.unknowns.keys():
            self.lessons.sizes |= sizes
            raise Resketch
        return super().integer(closed)

    def vector_of(self, name: str, use: Term) -> Value:
        require(len(self.unknowns) <= _MOST_UNKNOWNS, "the shape is too large to search")
        if use.sort is Sort.VECTOR:
            return tuple(self.unknown(f"{name} .{k}", Sort.REAL) for k in range(self.dimension))
        return (self.unknown(name, use.sort),)

    def state(self, key: str, use: Term, w: int) -> int:
        """As much of the outcome as the entry may depend on."""
        if not use.random:
            return 0
        if use.name not in self.space.tossed:
            return w
        coin = self.coins.setdefault(key, len(self.coins))
        if 2**coin >= len(self.weights):
            require(coin < MOST_COINS, "the shape is too large to search")
            raise Resketch
        return w >> coin & 1

    def entry(self, key: str, use: Term, w: int) -> Value:
        self.entries[key] = use
        state = self.state(key, use, w)
        if use.name in self.space.signs and use.sort is not Sort.VECTOR:
            return (term(1 - 2 * state),)
        return self.vector_of(f"{key} @{state}" if use.random else key, use)

    def form(self, use: Term) -> str:
        if use.sort is Sort.INTEGER:
            return "table"
        forms = (
            ("affine", "quadratic", "kinked") if use.name in self.lessons.untabulated else ("affine", "table")
        )
        return self.choices.pick(f"form of {use.name}", forms)

    def applied(self, use: Term, arguments: Sequence[Value], w: int) -> Value:
        state, point = self.state(use.name, use, w), tuple(chain(*arguments))
        if (form := self.form(use)) == "table":
            point = tuple(x if x.value is None else term(x.value) for x in point)
            table = self.tables.setdefault((use.name, state), {})
            if point not in table:
                table[point] = self.vector_of(f"{use.name} @{state} #{len(table)}", use)
            return table[point]
        bends = {
            "quadratic": [add(*(x**2 for x in point))],
            "kinked": [add(*(call("Abs", x) for x in point))],
        }
        basis = (ONE, *point, *bends.get(form, ()))
        columns = [self.coefficient(use, state, k) for k in range(len(basis))]
        return tuple(
            add(*(c * b for c, b in zip(row, basis, strict=True))) for row in zip(*columns, strict=True)
        )

    def coefficient(self, use: Term, state: int, k: int) -> Value:
        value = self.vector_of(f"{use.name} @{state} *{k}", use)
        self.coefficients.update(dict.fromkeys(value))
        return value

    def cases(self, node: Term, scope: Scope, w: int) -> list[Term]:
        """A norm is compared with a constant by their squares, which spares the search a root."""
        if node.op in RELATIONS and node.args[0].op == "norm" and (node.args[1].value or 0) > 0:
            node = node.with_args(side**2 for side in node.args)
        return super().cases(node, scope, w)

    def takes(self, function: str) -> Term:
        return self.lessons.uses[function]

    def convex(self, use: Term, w: int) -> Term:
        if self.form(use) == "affine":
            return TRUE
        last = 1 + sum(map(self.width, use.args))
        return ge(self.coefficient(use, self.state(use.name, use, w), last)[0], 0)

    def independent(self, columns: Sequence[Sequence[Value]]) -> list[Term]:
        """What depends on different coins is independent by construction."""
        if self.space.tossed:
            flips = [2**coin for coin in self.coins.values()]
            used = [f for c in columns for f in flips if any(c[w] != c[w ^ f] for w in range(len(c)))]
            if len(used) == len(set(used)):
                return []
        return super().independent(columns)

    def members(self, binder: Term) -> Sequence[Value]:
        name, variable = binder.args[1].name, binder.bound
        assert variable is not None
        if name not in self.sets:
            numbers = range(self.choices.pick(f"size of {name}", (2, 3, 1)))
            if self.only_labels(binder.args[1]):
                self.sets[name] = [(term(k), *[ZERO] * (self.width(variable) - 1)) for k in numbers]
            else:
                self.sets[name] = [self.vector_of(f"{name} #{k}", variable) for k in numbers]
        return self.sets[name]

    def only_labels(self, members: Term) -> bool:
        """Whether the set's members do no more than tell values of families and functions apart."""
        nodes = (node for formula in (self.claim.goal, *self.claim.given) for node in subterms(formula))
        return all(
            part.op == "index" or (part.op == "apply" and part.name not in self.lessons.untabulated)
            for binder in nodes
            if members in binder.args
            for part in subterms(binder.args[0])
            if binder.bound in part.args
        ) and not any(b.args[0] is b.bound for b in subterms(self.claim.goal) if members in b.args)

    def points(self, binder: Term, scope: Scope, w: int) -> Sequence[Value] | None:
        if binder.op != "ForAll" or binder.args[1:] or binder.bound is None:
            return super().points(binder, scope, w)
        width = self.width(binder.bound)
        return [tuple(term(x * (k == i % width)) for k in range(width)) for i, x in enumerate(_TEST_POINTS)]
