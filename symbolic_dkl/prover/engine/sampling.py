"""A few points that meet some facts, for dropping false subgoals before any work is spent on them.

A point gives values to the variables, and to each family and declared function where it is used.
"""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import islice

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, dyadic, precision, sign
from symbolic_dkl.core.syntax.logic import MIRRORED
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms, variables
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.relevance import linked

POINTS, ATTEMPTS, BITS, TERMS = 10, 50, 128, 60
_BEYOND_NUMBERS = (*OVER_OUTCOMES, "Converges", "Tends", "Convex", "Lesssim", "size")


@lru_cache(maxsize=20_000)
def can_be_sampled(node: Term) -> bool:
    parts = subterms(node)
    return not node.binders and all(
        t.op not in _BEYOND_NUMBERS and (t.is_number or t.sort is Sort.FORMULA) for t in parts
    )


@lru_cache(maxsize=20_000)
def unknowns(node: Term) -> tuple[Term, ...]:
    """Its free variables, and its uses of families and declared functions, inner ones first."""
    return (*variables(node), *(t for t in subterms(node) if t.op in NAMED and t.args))


def is_elementary(node: Term) -> bool:
    """Whether it is built from numbers, variables and table functions alone."""
    return can_be_sampled(node) and len(unknowns(node)) == len(node.free)


def _names(*nodes: Term) -> frozenset[str]:
    return frozenset(unknown.name for node in nodes for unknown in unknowns(node))


def _distance(chance: random.Random) -> fmpq:
    scale = chance.choice((-9, -5, -3, -2, -1, -1, 0, 0, 1, 2, 4, 6))
    return fmpq(chance.randint(11, 99), 32) * fmpq(2) ** scale


def _within(chance: random.Random, low: fmpq | None, high: fmpq | None, sort: Sort) -> fmpq:
    if low is not None and high is not None:
        shares = (fmpq(1, 257), fmpq(256, 257), *(fmpq(chance.randint(1, 66), 67) for _ in range(5)))
        value = low + (high - low) * chance.choice(shares)
    elif low is None and high is None:
        value = chance.choice((-1, 1)) * _distance(chance)
    else:
        value = low + _distance(chance) if low is not None else high - _distance(chance)
    return fmpq((value + fmpq(1, 2)).floor()) if sort is Sort.INTEGER else value


class Point(Evaluator):
    """Equal arguments give a family or a function equal values, however they are written."""

    def __init__(self, point: Mapping[Term, Number], terms: list[int] | None = None) -> None:
        super().__init__(point, terms)
        self.table: dict[Hashable, Number] = {}

    def entry(self, use: Term) -> Hashable:
        return use.name, *(arb(self.value(arg)).mid().str(20, radius=False) for arg in use.args)

    def compute(self, node: Term) -> Number:
        if node.op not in ("index", "apply"):
            return super().compute(node)
        if (value := self.table.get(self.entry(node))) is None:
            raise NoValue
        return value

    def has(self, unknown: Term) -> bool:
        return self.value_of(unknown) is not None

    def value_of(self, node: Term) -> Number | None:
        try:
            return self.value(node)
        except NoValue:
            return None

    def give(self, unknown: Term, value: Number) -> None:
        if not unknown.args:
            self.point, self.known[unknown] = {**self.point, unknown: value}, value
        elif all(map(self.has, unknown.args)):
            self.table[self.entry(unknown)] = value

    def meets(self, facts: Iterable[Term]) -> bool:
        return all(self.holds(fact) or self.is_tie(fact) for fact in facts)

    def is_tie(self, fact: Term) -> bool:
        """Balls cannot confirm a tie, so a fact that allows one passes if its sides are too close to tell."""
        gap = self.value_of(fact.args[0] - fact.args[1]) if fact.op in ("==", "<=", ">=") else None
        return gap is not None and sign(gap) is None and arb(gap).rad() < 1e-15


class Samples:
    def __init__(self, facts: tuple[Term, ...], parent: Samples | None = None) -> None:
        self.facts, self.parent = facts, parent
        self.checkable = [fact for fact in facts if can_be_sampled(fact)]
        # The first facts are assumed; later equations for sums and integrals are consequences.
        self.hypotheses: tuple[Term, ...] = parent.hypotheses if parent and parent.facts else facts
        self.chance = random.Random(len(facts))

    def constrains(self, fact: Term) -> bool:
        """Whether a fact that no sample is tested against may rule samples out."""
        if fact.op in (*RELATIONS, "or"):
            return fact.op != "==" or fact.args[0].bound is None or fact in self.hypotheses
        if fact.op == "ForAll":
            return len(unknowns(fact)) > len(fact.free)
        return fact.op not in ("Converges", "Tends", "Eventually", "Surely", "In", "Independent", "not")

    @cached_property
    def unchecked(self) -> frozenset[str]:
        """Names whose sample values may not be possible ones."""
        return self.tied_to(fact for fact in self.facts if self.constrains(fact))

    @cached_property
    def unchecked_outright(self) -> frozenset[str]:
        """The same for arithmetic, which does not look into a universal fact."""
        return self.tied_to(fact for fact in self.facts if fact.op in (*RELATIONS, "or", "not", "Member"))

    def tied_to(self, facts: Iterable[Term]) -> frozenset[str]:
        names = _names(*(fact for fact in facts if not can_be_sampled(fact)))
        return names and linked(names, map(_names, self.checkable))

    @cached_property
    def points(self) -> list[Point]:
        inherited = self.parent.points if self.parent else []
        earlier = self.parent.checkable if self.parent else []
        added = self.checkable[len(earlier) :]
        if self.parent and not added:
            return inherited
        with precision(BITS):
            if self.parent and self.limits.keys() == self.parent.limits.keys():
                found = [point for point in inherited if point.meets(added)]
                if len(found) == len(inherited) and (found or earlier):
                    return inherited
            else:
                kept = self.parent.limits if self.parent else {}
                extended = (self.completed({u: old.value_of(u) for u in kept}) for old in inherited)
                found = [point for point in extended if point.meets(self.checkable)]
            attempts = (self.completed({}) for _ in range(ATTEMPTS))
            return found + list(islice((p for p in attempts if p.meets(self.checkable)), POINTS - len(found)))

    @cached_property
    def corners(self) -> list[Point]:
        """Points at or next to the limits of their variables, where ratios tend to be largest."""
        with precision(BITS):
            attempts = (self.completed({}, extreme=True) for _ in range(ATTEMPTS))
            return [point for point in attempts if point.meets(self.checkable)]

    @cached_property
    def limits(self) -> dict[Term, list[tuple[str, Term]]]:
        """For each unknown, the facts that have it alone on one side."""
        found: dict[Term, list[tuple[str, Term]]] = {u: [] for fact in self.checkable for u in unknowns(fact)}
        for fact in (fact for fact in self.checkable if fact.op in RELATIONS):
            for op, (side, other) in ((fact.op, fact.args), (MIRRORED[fact.op], fact.args[::-1])):
                if side.op == "Abs" and op in ("<", "<=") and side.args[0] in found:
                    found[side.args[0]] += [(op, other), (MIRRORED[op], -other)]
                if side in found and side not in unknowns(other):
                    found[side].append((op, other))
            if fact.op == "==" and not any(side in found for side in fact.args):
                reals = (v for v in variables(fact) if v.sort is Sort.REAL)
                solved = ((v, root) for v in reals for root in solutions(fact.args[0], fact.args[1], v))
                for variable, root in islice(solved, 1):
                    found[variable].append(("==", root))
        return found

    def completed(self, start: Mapping[Term, Number | None], *, extreme: bool = False) -> Point:
        point = Point({}, [TERMS])
        for unknown, value in start.items():
            if value is not None:
                point.give(unknown, value)
        waiting = [unknown for unknown in self.limits if start.get(unknown) is None]
        self.chance.shuffle(waiting)
        while waiting:
            unknown = min(waiting, key=partial(self.waits_for, waiting=set(waiting)))
            waiting.remove(unknown)
            if not point.has(unknown):
                point.give(unknown, self.pick(unknown, point, extreme))
        return point

    def waits_for(self, unknown: Term, waiting: set[Term]) -> tuple[bool, bool]:
        """Whether its arguments, and whether the formulas that limit it, cannot be computed yet."""
        formulas = [other for op, other in self.limits[unknown] if op == "==" or other.op not in NAMED]
        needs = [not all(map(waiting.isdisjoint, map(unknowns, nodes))) for nodes in (unknown.args, formulas)]
        return needs[0], needs[1]

    def pick(self, unknown: Term, so_far: Point, extreme: bool) -> Number:
        lows: list[fmpq] = []
        highs: list[fmpq] = []
        edges: list[fmpq] = []
        for op, other in self.limits[unknown]:
            if (value := so_far.value_of(other)) is None or op == "!=":
                continue
            if op == "==":
                whole = isinstance(value, fmpq) and value.q == 1
                return value if unknown.sort is Sort.REAL or whole else fmpq(0)
            if (near := value if isinstance(value, fmpq) else dyadic(value)) is not None:
                (lows if op[0] == ">" else highs).append(near)
                edges.append(near if op[1:] else near + fmpq(1 if op == ">" else -1, 2**40))
        low, high = max(lows, default=None), min(highs, default=None)
        edges = [edge for edge in edges if (low is None or edge >= low) and (high is None or edge <= high)]
        if not (extreme and edges and self.chance.random() < 0.85):
            return _within(self.chance, low, high, unknown.sort)
        edge = self.chance.choice(edges)
        if unknown.sort is not Sort.INTEGER:
            return edge
        return fmpq(edge.floor() if high is not None and edge > high - 1 else edge.ceil())

    def at_each(self, node: Term, *, corners: bool = False) -> Iterator[Point]:
        """The points, with values also for the term's unknowns that no fact mentions."""
        wanted = [u for u in (unknowns(node) if not node.binders else variables(node)) if u.is_number]
        for point in self.points + (self.corners if corners else []):
            for unknown in wanted:
                if unknown not in point.known and not point.has(unknown):
                    point.give(unknown, _within(self.chance, None, None, unknown.sort))
            point.terms[0] = TERMS
            yield point

    def break_(self, formula: Term, *, outright: bool = False) -> bool:
        """Whether the formula certainly fails at one of the points."""
        is_partial = len(self.checkable) < len(self.facts)
        unchecked = self.unchecked_outright if outright else self.unchecked
        if is_partial and (not formula.args or unchecked & _names(formula)):
            return False
        with precision(BITS):
            return any(point.holds(formula) is False for point in self.at_each(formula))

    def values(self, node: Term, *, corners: bool = False) -> list[arb]:
        """Its value at each point where it has one."""
        with precision(BITS):
            found = (point.value_of(node) for point in self.at_each(node, corners=corners))
            return [arb(value) for value in found if value is not None]

    def signs(self, node: Term) -> set[int]:
        """The certain signs that it takes; 0 also stands for a tie."""
        return {sign(value) or 0 for value in self.values(node)}
