"""A few points that meet some facts, for dropping false subgoals before any work is spent on them."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from flint import arb, fmpq

from symbolic_dkl.checker.isolation import solutions
from symbolic_dkl.core.balls import Evaluator, NoValue, Number, dyadic, precision, sign
from symbolic_dkl.core.logic import MIRRORED
from symbolic_dkl.core.sorts import RELATIONS, Sort
from symbolic_dkl.core.terms import Term, subterms, variables

POINTS, ATTEMPTS, BITS, TERMS = 10, 50, 128, 60
_OPAQUE = ("index", "apply", "norm", "inner", "Expectation", "Variance", "Probability", "Converges", "Tends")


@lru_cache(maxsize=20_000)
def is_elementary(node: Term) -> bool:
    """Whether it is built from numbers and table functions alone."""
    return not node.binders and all(t.op not in _OPAQUE and t.sort is not Sort.VECTOR for t in subterms(node))


def _distance(chance: random.Random) -> fmpq:
    return fmpq(chance.randint(11, 99), 32) * fmpq(2) ** chance.choice(
        (-9, -5, -3, -2, -1, -1, 0, 0, 1, 2, 4, 6)
    )


def _within(chance: random.Random, low: fmpq | None, high: fmpq | None, integer: bool) -> fmpq:
    if low is not None and high is not None:
        share = chance.choice(
            (fmpq(1, 257), fmpq(256, 257), *(fmpq(chance.randint(1, 66), 67) for _ in range(5)))
        )
        value = low + (high - low) * share
    elif low is None and high is None:
        value = chance.choice((-1, 1)) * _distance(chance)
    else:
        value = low + _distance(chance) if low is not None else high - _distance(chance)
    return fmpq((value + fmpq(1, 2)).floor()) if integer else value


class Samples:
    def __init__(self, facts: tuple[Term, ...], parent: Samples | None = None) -> None:
        self.facts, self.parent = facts, parent
        self.checkable = [fact for fact in facts if is_elementary(fact)]
        # The first facts are assumed; later equations for sums and integrals are consequences.
        self.hypotheses: tuple[Term, ...] = parent.hypotheses if parent and parent.facts else facts
        self.chance = random.Random(len(facts))

    @cached_property
    def unchecked(self) -> frozenset[Term]:
        """Variables that a relation constrains in a way that no sample can be tested against."""
        relations = [f for f in self.facts if f.op in (*RELATIONS, "or") and not is_elementary(f)]
        lemmas = [
            f for f in relations if f.op == "==" and f.args[0].bound is not None and f not in self.hypotheses
        ]
        outside = (t for f in relations if f not in lemmas for t in subterms(f, under_binders=False))
        return frozenset(t for t in outside if t.op == "var")

    @cached_property
    def points(self) -> list[Evaluator]:
        inherited = self.parent.points if self.parent else []
        added = self.checkable[len(self.parent.checkable) :] if self.parent else self.checkable
        if self.parent and not added:
            return inherited
        with precision(BITS):
            constrained = frozenset(variables(*self.parent.checkable) if self.parent else ())
            if all(fact.free <= constrained for fact in added):
                found = [point for point in inherited if _meets(point, added)]
                if len(found) == len(inherited) and (found or self.parent and self.parent.checkable):
                    return inherited
            else:
                starts = ({v: point.point[v] for v in constrained} for point in inherited)
                found = [point for start in starts if _meets(point := self.completed(start), added)]
            for _ in range(ATTEMPTS):
                if len(found) >= POINTS:
                    break
                if _meets(point := self.completed({}), self.checkable):
                    found.append(point)
        return found

    @cached_property
    def limits(self) -> dict[Term, list[tuple[str, Term]]]:
        """For each variable, the facts that have it alone on one side."""
        found: dict[Term, list[tuple[str, Term]]] = {v: [] for v in variables(*self.checkable)}
        for fact in self.checkable:
            if fact.op in RELATIONS:
                for op, (side, other) in ((fact.op, fact.args), (MIRRORED[fact.op], fact.args[::-1])):
                    if side.op == "Abs" and op in ("<", "<=") and side.args[0] in found:
                        found[side.args[0]] += [(op, other), (MIRRORED[op], -other)]
                    if side in found and side not in other.free:
                        found[side].append((op, other))
            if fact.op == "==" and not any(side in found for side in fact.args):
                solved = (
                    (v, root)
                    for v in variables(fact)
                    for root in solutions(fact.args[0], fact.args[1], v)[:1]
                )
                for variable, root in islice((pair for pair in solved if pair[0].sort is Sort.REAL), 1):
                    found[variable].append(("==", root))
        return found

    @cached_property
    def corners(self) -> list[Evaluator]:
        """Points at or next to the limits of their variables, where ratios tend to be largest."""
        with precision(BITS):
            attempts = (self.completed({}, extreme=True) for _ in range(ATTEMPTS))
            return [point for point in attempts if _meets(point, self.checkable)]

    def completed(self, start: dict[Term, Number], *, extreme: bool = False) -> Evaluator:
        point = dict(start)
        waiting = [v for v in self.limits if v not in point]
        self.chance.shuffle(waiting)
        while waiting:
            # First those whose formula-valued limits can be computed.
            variable = min(
                waiting,
                key=lambda v: any(
                    (op == "==" or other.args) and not other.free <= point.keys()
                    for op, other in self.limits[v]
                ),
            )
            waiting.remove(variable)
            point[variable] = self.pick(variable, Evaluator(point), extreme)
        return Evaluator(point, [TERMS])

    def pick(self, variable: Term, so_far: Evaluator, extreme: bool) -> Number:
        lows: list[fmpq] = []
        highs: list[fmpq] = []
        edges: list[fmpq] = []
        for op, other in self.limits[variable]:
            try:
                value = so_far.value(other)
            except NoValue:
                continue
            if op == "==" and (variable.sort is Sort.REAL or other.sort is Sort.INTEGER):
                return value
            if op != "!=" and (near := value if isinstance(value, fmpq) else dyadic(value)) is not None:
                (lows if op[0] == ">" else highs).append(near)
                edges.append(near if op[1:] else near + fmpq(1 if op == ">" else -1, 2**40))
        low, high = max(lows, default=None), min(highs, default=None)
        edges = [edge for edge in edges if (low is None or edge >= low) and (high is None or edge <= high)]
        if extreme and edges and self.chance.random() < 0.85:
            edge = self.chance.choice(edges)
            return (
                fmpq(edge.floor() if high is not None and edge > high - 1 else edge.ceil())
                if variable.sort is Sort.INTEGER
                else edge
            )
        return _within(self.chance, low, high, variable.sort is Sort.INTEGER)

    def at_each(self, node: Term, *, corners: bool = False) -> Iterator[Evaluator]:
        """The points, with values also for the term's variables that no fact mentions."""
        for point in self.points + (self.corners if corners else []):
            for variable in variables(node) if not node.free <= point.point.keys() else ():
                if variable not in point.point and variable.sort.fits(Sort.REAL):
                    value = _within(self.chance, None, None, variable.sort is Sort.INTEGER)
                    point.point, point.known[variable] = {**point.point, variable: value}, value
            point.terms[0] = TERMS
            yield point

    def break_(self, formula: Term) -> bool:
        """Whether the formula certainly fails at one of the points."""
        if len(self.checkable) < len(self.facts) and (not formula.free or formula.free & self.unchecked):
            return bool(formula.args) and not formula.free and self.break_closed(formula)
        with precision(BITS):
            return any(point.holds(formula) is False for point in self.at_each(formula))

    def break_closed(self, formula: Term) -> bool:
        with precision(BITS):
            return bool(self.points) and Evaluator({}, [TERMS]).holds(formula) is False

    def values(self, node: Term, *, corners: bool = False) -> list[arb]:
        """Its value at each point where it has one."""
        found = []
        with precision(BITS):
            for point in self.at_each(node, corners=corners):
                try:
                    found.append(arb(point.value(node)))
                except NoValue:
                    continue
        return found

    def signs(self, node: Term) -> set[int]:
        """The certain signs that it takes; 0 also stands for a tie."""
        return {sign(value) or 0 for value in self.values(node)}


def _meets(point: Evaluator, facts: list[Term]) -> bool:
    # Balls cannot confirm a tie, so a fact that allows one passes unless it certainly fails.
    return all(
        (holds := point.holds(fact))
        or (holds is None and fact.op in ("==", "<=", ">=") and _has_values(point, fact))
        for fact in facts
    )


def _has_values(point: Evaluator, fact: Term) -> bool:
    try:
        return all(arb(point.value(side)).rad() < 1e-15 for side in fact.args)
    except NoValue:
        return False
