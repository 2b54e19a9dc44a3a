"""Boxes of values, and the enclosures that show that a box holds no counterexample."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, exact, sign
from symbolic_dkl.core.enclosures.ranges import Range, Ranges
from symbolic_dkl.core.enclosures.taylor import Taylor
from symbolic_dkl.core.syntax.logic import SIGNS, all_of, any_of, conjuncts, ge, le, negation
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import Term, make, replace, subterms, term

BITS = 160
TAYLOR_ORDER = 14
Box = dict[Term, Range]
# The centre and the half width of each side of a bounded box.
Sides = dict[Term, tuple[fmpq, fmpq]]


def halves(box: Box, x: Term) -> tuple[Box, Box]:
    """Two boxes that cover the box, or its points with an integer x."""
    side, cut = box[x], middle(box[x])
    below, above = (Fraction(math.floor(cut) + k) for k in (0, 1)) if x.sort is Sort.INTEGER else (cut, cut)
    return {**box, x: side._replace(high=below, high_open=False)}, {
        **box,
        x: side._replace(low=above, low_open=False),
    }


def middle(side: Range) -> Fraction:
    """A short number inside: near the mean, or near the geometric mean of ends that differ by magnitudes."""
    low, high = side.low, side.high
    if low < 0 < high and (isinstance(low, float) or isinstance(high, float) or high - low > 64):
        return Fraction(0)
    if isinstance(low, float) or (high <= 0 and low < 0):
        return -middle(side.negated())
    if isinstance(high, float):
        return Fraction(math.floor(low) + 2) ** 2
    if high > 64 * (start := low or Fraction(1)) > 0:
        return Fraction(2) ** ((_magnitude(start) + _magnitude(high)) // 2)
    unit = Fraction(2) ** (_magnitude(high - low) - 3)
    return round((low + high) / 2 / unit) * unit


def _magnitude(value: Fraction) -> int:
    return value.numerator.bit_length() - value.denominator.bit_length()


@lru_cache(maxsize=1000)
def without_kinks(formula: Term, cases: int = 3) -> Term:
    """An equivalent formula, in which the outermost Abs, Min and Max are split into their smooth cases."""
    if formula.op in ("and", "or"):
        return formula.with_args(without_kinks(arg, cases) for arg in formula.args)
    kinks = [t for t in subterms(formula, under_binders=False) if t.op in ("Abs", "Min", "Max") and t.free]
    # Putting a case's value inside an expectation would confuse one outcome with all.
    if not (cases and kinks) or formula.op not in SIGNS or not all(map(_is_numeric, subterms(formula))):
        return formula
    kink = kinks[-1]
    first, *rest = kink.args
    second = -first if not rest else make(kink.op, tuple(rest)) if rest[1:] else rest[0]
    wins = le if kink.op == "Min" else ge
    branches = (all_of(wins(a, b), replace(formula, kink, a)) for a, b in ((first, second), (second, first)))
    return any_of(*(without_kinks(branch, cases - 1) for branch in branches))


def _is_numeric(node: Term) -> bool:
    return node.bound is None and node.op not in OVER_OUTCOMES


def is_bound(formula: Term) -> bool:
    """Whether a formula only compares variables with constants."""
    if formula.op in ("and", "or"):
        return all(map(is_bound, formula.args))
    return [side.op for side in formula.args if side.free] in ([], ["var"])


class Problem:
    """The constraints that a counterexample meets, and a box that holds every counterexample."""

    def __init__(self, goal: Term, facts: Sequence[Term], variables: Sequence[Term]) -> None:
        self.ranges = Ranges(facts)
        self.root: Box = {x: self.ranges.of(x) for x in variables}
        self.denial = without_kinks(negation(goal))
        bare = Ranges(()).within(self.root)
        self.facts = [
            without_kinks(part) for fact in facts for part in conjuncts(fact) if not bare.holds(part)
        ]
        # How many nodes were evaluated with balls, or the like, for a caller that counts its work.
        self.work = 0
        # Parts without variables are then worked out once.
        self.ranges.holds(goal)


class Cell:
    """One box of a problem. All of this works at the current precision."""

    def __init__(self, problem: Problem, box: Box) -> None:
        self.problem, self.box = problem, box
        self.series: dict[tuple[object, ...], Taylor] = {}

    @cached_property
    def ranges(self) -> Ranges:
        return self.problem.ranges.within(self.box)

    @cached_property
    def sides(self) -> Sides:
        bounded = (
            (x, r) for x, r in self.box.items() if not (isinstance(r.low, float) or isinstance(r.high, float))
        )
        return {
            x: (exact(Fraction(r.low + r.high) / 2), exact(Fraction(r.high - r.low) / 2)) for x, r in bounded
        }

    def is_clear(self) -> bool:
        """Whether some constraint certainly fails at each point."""
        constraints = (*self.problem.facts, self.problem.denial)
        if not any(radius for _, radius in self.sides.values()):
            point = Evaluator({x: centre for x, (centre, _) in self.sides.items()}, [2000])
            if any(point.holds(constraint) is False for constraint in constraints):
                return True
        clear = any(self.ranges.holds(negation(constraint)) for constraint in constraints)
        self.problem.work += 6 * len(self.ranges.known)
        return clear or self.fails(self.problem.denial, combined=True) or any(map(self.fails, self.undecided))

    @cached_property
    def undecided(self) -> list[Term]:
        """Facts that derivatives may refute. Plain bounds are left to the ranges."""
        return [fact for fact in self.problem.facts if not is_bound(fact)]

    def fails(self, constraint: Term, combined: bool = False) -> bool:
        op = constraint.op
        if op in ("and", "or"):
            parts = (self.ranges.holds(negation(p)) or self.fails(p, combined) for p in constraint.args)
            return any(parts) if op == "and" else all(parts)
        if not self.is_smooth_kind(constraint):
            return False
        strict = 0 in SIGNS[op]
        for f in _margins(constraint):
            if self.is_positive(f, self.sides, strict):
                return True
            if combined and any(self.is_positive(g, self.sides, strict) for g in self.combinations(f)):
                return True
        return False

    def is_smooth_kind(self, constraint: Term) -> bool:
        return constraint.op in ("<", "<=", ">", ">=", "==") and constraint.free <= self.sides.keys()

    def combinations(self, f: Term) -> Iterator[Term]:
        """f plus the multiple of a fact's margin that makes it flattest, as with Lagrange multipliers."""
        for fact in self.undecided:
            if len(fact.free) > 1 and self.is_smooth_kind(fact):
                g = _margins(fact)[0]
                try:
                    df, dg = self.slopes(f, self.sides), self.slopes(g, self.sides)
                except NoValue:
                    continue
                along = sum((df[x].mid() * dg[x].mid() for x in dg if x in df), arb(0))
                weight = float(-along / sum((slope.mid() * slope.mid() for slope in dg.values()), arb(0)))
                if math.isfinite(weight) and (weight > 0 or (weight and fact.op == "==")):
                    yield f + term(Fraction(weight)) * g

    def coefficients(self, f: Term, x: Term, sides: Sides, order: int) -> list[arb]:
        key = (x, order, *sides.values())
        if key not in self.series:
            point: dict[Term, Number] = {v: arb(c) + arb(0, r) if r else c for v, (c, r) in sides.items()}
            self.series[key] = Taylor(x, arb(point.pop(x)), order, Evaluator(point, [2000]))
        series = self.series[key]
        before = len(series.known)
        try:
            return series.coefficients(f)
        finally:
            self.problem.work += (len(series.known) - before + 3) * (2 + order // 3)

    def slopes(self, f: Term, sides: Sides) -> dict[Term, arb]:
        """How far f can move from the centre along each side."""
        return {
            x: self.coefficients(f, x, sides, 1)[1] * r for x, (_, r) in sides.items() if r and x in f.free
        }

    def is_positive(self, f: Term, sides: Sides, strict: bool) -> bool:
        """By an enclosure about the centre, or else by a move to the face where f is least."""
        with suppress(NoValue):
            value = Evaluator({x: centre for x, (centre, _) in sides.items()}, [2000]).value(f)
            self.problem.work += min(f.size, 200) // 2
            if value < 0 or not any(sides[x][1] for x in f.free):
                return _above_zero(value, strict)
            for values, slopes in self.enclosures(f, sides, value):
                if _above_zero(values, strict):
                    return True
                signs = {x: found for x, slope in slopes.items() if (found := sign(slope))}
                face = {x: (sides[x][0] - found * sides[x][1], fmpq(0)) for x, found in signs.items()}
                if face:
                    return self.is_positive(f, {**sides, **face}, strict)
        return False

    def enclosures(self, f: Term, sides: Sides, at_centre: Number) -> Iterator[tuple[arb, dict[Term, arb]]]:
        """Values and slopes: the mean value form, or with one variable a Taylor model of each order."""
        x, *others = (x for x, (_, radius) in sides.items() if radius and x in f.free)
        if others:
            slopes = self.slopes(f, sides)
            yield at_centre + sum(arb(0, 1) * slope for slope in slopes.values()), slopes
            return
        centre = {v: (c, fmpq(0)) for v, (c, _) in sides.items()}
        exactly, throughout = (self.coefficients(f, x, where, TAYLOR_ORDER) for where in (centre, sides))
        yield from ((values, {x: slope}) for values, slope in _models(exactly, throughout, sides[x][1]))


def _above_zero(value: Number, strict: bool) -> bool:
    return bool(value > 0 if strict else value >= 0)


@lru_cache(maxsize=1000)
def _margins(relation: Term) -> tuple[Term, ...]:
    """Terms that are never positive where the relation holds, and negative if it is strict."""
    left, right = relation.args
    return tuple(f for f, side in ((left - right, 1), (right - left, -1)) if side not in SIGNS[relation.op])


def _models(at_centre: list[arb], throughout: list[arb], radius: fmpq) -> Iterator[tuple[arb, arb]]:
    """Enclosures of a function and of its derivative, from Taylor's theorem at each order."""
    values, slopes, size, previous = at_centre[0], arb(0), arb(1), arb(1)
    for k in range(1, len(throughout)):
        size *= radius
        power = size.union(-size if k % 2 else arb(0))
        yield values + throughout[k] * power, slopes + k * throughout[k] * previous
        values, slopes, previous = values + at_centre[k] * power, slopes + k * at_centre[k] * previous, power
