"""Interval arithmetic with open and infinite ends, under the bounds that some facts give."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from symbolic_dkl.core.balls import Evaluator, NoValue, Number, apply_function, dyadic, exact, fraction, precision
from symbolic_dkl.core.functions import FUNCTIONS
from symbolic_dkl.core.logic import MIRRORED, SIGNS
from symbolic_dkl.core.sorts import RELATIONS, Sort
from symbolic_dkl.core.terms import Term, bits, call

BITS = 80
_HUGE = Fraction(2) ** 8192
# Infinite ends are the floats inf and -inf; no other float occurs.
Extended = Fraction | float


class Range(NamedTuple):
    low: Extended = -math.inf
    high: Extended = math.inf
    # Whether the end itself is excluded.
    low_open: bool = True
    high_open: bool = True

    def signs(self) -> set[int]:
        possible = {-1: self.low < 0, 0: self.reaches(0), 1: self.high > 0}
        return {sign for sign, occurs in possible.items() if occurs}

    def reaches(self, point: int) -> bool:
        above = self.low < point or (self.low == point and not self.low_open)
        return above and (self.high > point or (self.high == point and not self.high_open))

    def meet(self, other: Range) -> Range:
        low = max((self.low, self.low_open), (other.low, other.low_open))
        high = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Range(low[0], high[0], low[1], not high[1])

    def negated(self) -> Range:
        return Range(-self.high, -self.low, self.high_open, self.low_open)

    def plus(self, other: Range) -> Range:
        low, high = _add(self.low, other.low), _add(self.high, other.high)
        return Range(low, high, self.low_open or other.low_open, self.high_open or other.high_open)

    def times(self, other: Range) -> Range:
        return _hull(_multiply(a, b) for a in self.ends() for b in other.ends())

    def ends(self) -> tuple[End, End]:
        return (self.low, self.low_open), (self.high, self.high_open)

    def size(self) -> Range:
        return _hull((*self.ends(), *self.negated().ends())).meet(NONNEGATIVE) if self.low < 0 < self.high else (
            self if self.low >= 0 else self.negated()
        )

    def reciprocal(self) -> Range:
        if self.signs() == {-1}:
            return self.negated().reciprocal().negated()
        if self.signs() != {1}:
            return ANYTHING
        low = Fraction(0) if self.high == math.inf else 1 / self.high
        return Range(low, 1 / self.low if self.low else math.inf, self.high_open, self.low_open)

    def power(self, n: int) -> Range:
        if n <= 0:
            return self.power(-n).reciprocal() if n else _point(Fraction(1))
        base = self if n % 2 else self.size()
        low, high = (_power_of_end(end, n, side) for end, side in ((base.low, -1), (base.high, 1)))
        return Range(low[0], high[0], base.low_open or low[1], base.high_open or high[1])


End = tuple[Extended, bool]
ANYTHING = Range()
NONNEGATIVE = Range(Fraction(0), math.inf, low_open=False)
_UNIT = Range(Fraction(-1), Fraction(1), False, False)
# What each function's values lie in, on its domain.
_IMAGES = {
    "exp": Range(Fraction(0)),
    "sqrt": NONNEGATIVE,
    "cosh": Range(Fraction(1), low_open=False),
    "tanh": Range(Fraction(-1), Fraction(1)),
    "erf": Range(Fraction(-1), Fraction(1)),
    "erfc": Range(Fraction(0), Fraction(2)),
    "atan": Range(Fraction(-15707963268, 10**10), Fraction(15707963268, 10**10)),
    "sin": _UNIT,
    "cos": _UNIT,
    "norm": NONNEGATIVE,
}


def _point(value: Fraction) -> Range:
    return Range(value, value, False, False)


def _add(a: Extended, b: Extended) -> Extended:
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


def _multiply(a: End, b: End) -> End:
    if a[0] == 0 or b[0] == 0:
        return Fraction(0), not ((a[0] == 0 and not a[1]) or (b[0] == 0 and not b[1]))
    if isinstance(a[0], float) or isinstance(b[0], float):
        return math.inf if (a[0] > 0) == (b[0] > 0) else -math.inf, True
    return a[0] * b[0], a[1] or b[1]


def _hull(ends: Iterable[End]) -> Range:
    ends = list(ends)
    low, high = min(ends), max((value, not is_open) for value, is_open in ends)
    return Range(low[0], high[0], low[1], not high[1])


def _rounded(value: Number, side: int) -> End:
    """An end at or beyond the value: above it (side 1) or below it (side -1)."""
    if isinstance(value, fmpq):
        return fraction(value), False
    if not value.is_finite():
        return side * math.inf, True
    end = value.upper() if side > 0 else value.lower()
    if abs(end) > arb(2) ** 8192:
        return (side * math.inf if end * side > 0 else -side * _HUGE), True
    if not end.is_zero() and abs(end) < arb(2) ** -8192:
        return (side / _HUGE if end * side > 0 else Fraction(0)), True
    return fraction(dyadic(end)), False


def _around(value: Number) -> Range:
    low, high = _rounded(value, -1), _rounded(value, 1)
    return Range(low[0], high[0], low[1], high[1])


def _power_of_end(end: Extended, n: int, side: int) -> End:
    if isinstance(end, float):
        return end, True
    if end == 0 or bits(end) * n <= 4096:
        return end**n, False
    size = arb(exact(abs(end))) ** n
    return _rounded(-size if end < 0 else size, side)


def _monotone(op: str, inside: Range, direction: int) -> Range:
    """The image of a range under a strictly monotone function whose domain contains it."""
    ends: list[End] = []
    for (end, is_open), side in zip(inside.ends()[::direction], (-1, 1), strict=True):
        if isinstance(end, float) or (op == "log" and end == 0):
            ends.append((side * math.inf, True))
        else:
            value = apply_function(op, exact(end))
            rounded, beyond = _rounded(value, side)
            ends.append((rounded, is_open or beyond))
    return Range(ends[0][0], ends[1][0], ends[0][1], ends[1][1]).meet(_IMAGES.get(op, ANYTHING))


class Ranges:
    """Where terms can lie, given facts. Each fact bounds either of its sides by the range of the other."""

    def __init__(self, facts: Iterable[Term]) -> None:
        self.given: dict[Term, Range] = {}
        self.known: dict[Term, Range] = {}
        relations = [fact for fact in facts if fact.op in RELATIONS and fact.args[0].sort is not Sort.VECTOR]
        self.nonzero = {a for fact in relations for a, b in (fact.args, fact.args[::-1]) if _excludes_zero(fact, b)}
        for fact in relations * 2:
            left, right = fact.args
            self.narrow(left, fact.op, right)
            self.narrow(right, MIRRORED[fact.op], left)

    def narrow(self, node: Term, op: str, other: Term) -> None:
        if node.value is not None or op == "!=":
            return
        limits = self.of(other)
        below = Range(high=limits.high, high_open=limits.high_open or op == "<")
        above = Range(low=limits.low, low_open=limits.low_open or op == ">")
        old = self.given.get(node, ANYTHING)
        new = old.meet(limits if op == "==" else below if op in ("<", "<=") else above)
        # Facts that contradict each other may be ignored, and an empty range would break the arithmetic.
        if new != old and new.signs() and new.low <= new.high:
            self.given[node], self.known = new, {}

    def holds(self, formula: Term) -> bool:
        if formula.op in ("and", "True"):
            return all(map(self.holds, formula.args))
        if formula.op == "or":
            return any(map(self.holds, formula.args))
        if formula.op not in RELATIONS or formula.args[0].sort is Sort.VECTOR:
            return False
        left, right = formula.args
        signs = {0} if left is right else self.of(left).plus(self.of(right).negated()).signs()
        return signs <= SIGNS[formula.op] or (formula.op == "!=" and right.value == 0 and self.is_nonzero(left))

    def is_nonzero(self, node: Term) -> bool:
        if node in self.nonzero or not self.of(node).reaches(0):
            return True
        if node.op == "pow" and node.args[1].sort is Sort.INTEGER:
            return self.is_nonzero(node.args[0])
        return node.op in ("mul", "div", "neg", "Abs") and all(map(self.is_nonzero, node.args))

    def of(self, node: Term) -> Range:
        if node.value is not None:
            return _point(node.value)
        if (result := self.known.get(node)) is None:
            with precision(BITS):
                result = computed = self.compute(node)
            if node in self.given:
                result = computed.meet(self.given[node])
            if node in self.nonzero:
                result = result.meet(Range(Fraction(0)) if result.low == 0 else ANYTHING)
            if node.sort is Sort.INTEGER:
                result = _integers_in(result)
            self.known[node] = result = result if result.signs() and result.low <= result.high else computed
        return result

    def compute(self, node: Term) -> Range:
        op = node.op
        if node.sort is Sort.VECTOR or node.bound is not None or op in ("norm", "inner", "apply", "index"):
            return _IMAGES.get(op, ANYTHING)
        if not node.free:
            try:
                return _around(Evaluator({}, [1000]).value(node))
            except NoValue:
                pass
        parts = [self.of(arg) for arg in node.args if arg.sort is not Sort.FORMULA]
        match op:
            case "add":
                return reduce(Range.plus, parts)
            case "mul":
                return reduce(Range.times, parts)
            case "neg":
                return parts[0].negated()
            case "div":
                return parts[0].times(parts[1].reciprocal())
            case "pow":
                return self.power(*node.args)
            case "Abs":
                return parts[0].size().meet(Range(Fraction(0)) if self.is_nonzero(node.args[0]) else ANYTHING)
            case "Piecewise":
                return _hull(end for part in parts for end in part.ends())
            case "Min" | "Max":
                return _largest(parts) if op == "Max" else _largest([p.negated() for p in parts]).negated()
            case "floor" | "ceiling":
                slack = Range(Fraction(-1), Fraction(0), high_open=False)
                return parts[0].plus(slack if op == "floor" else slack.negated())
            case "cosh":
                return _monotone(op, parts[0].size(), 1)
            case "gamma" | "factorial":
                return Range(Fraction(22, 25)) if self.holds(call(">", node.args[0], int(op == "gamma") - 1)) else ANYTHING
            case "sin" | "cos":
                return _wave(op, parts[0])
            case _ if op in FUNCTIONS and FUNCTIONS[op].direction and _within_domain(op, parts[0]):
                return _monotone(op, parts[0], FUNCTIONS[op].direction)
        return ANYTHING

    def power(self, base: Term, exponent: Term) -> Range:
        inside = self.of(base)
        if exponent.value is not None and exponent.value.denominator == 1:
            result = inside.power(exponent.value.numerator)
            if exponent.value % 2 == 0 and self.is_nonzero(base):
                result = result.meet(Range(Fraction(0)))
            return result
        if inside.signs() == {1}:
            return _monotone("exp", self.of(exponent).times(_monotone("log", inside, 1)), 1)
        if inside.low == 0 < inside.high and self.of(exponent).signs() == {1}:
            off_zero = _monotone("log", inside._replace(low_open=True), 1)
            return _hull([*_monotone("exp", self.of(exponent).times(off_zero), 1).ends(), (Fraction(0), False)])
        return ANYTHING


def _excludes_zero(fact: Term, other_side: Term) -> bool:
    return fact.op == "!=" and other_side.value == 0


def _within_domain(op: str, inside: Range) -> bool:
    if op in ("asin", "acos"):
        return inside.low >= -1 and inside.high <= 1
    return {"log": inside.signs() == {1}, "sqrt": inside.low >= 0}.get(op, FUNCTIONS[op].domain == "True")


def _integers_in(real: Range) -> Range:
    low, high = real.low, real.high
    if not isinstance(low, float):
        low = Fraction(math.floor(low) + 1 if real.low_open else math.ceil(low))
    if not isinstance(high, float):
        high = Fraction(math.ceil(high) - 1 if real.high_open else math.floor(high))
    return Range(low, high, isinstance(low, float), isinstance(high, float))


def _largest(parts: list[Range]) -> Range:
    low = max(part.ends()[0] for part in parts)
    high = max((part.high, not part.high_open) for part in parts)
    return Range(low[0], high[0], low[1], not high[1])


def _wave(op: str, inside: Range) -> Range:
    """Sine or cosine: between its values at the ends, unless a peak or a trough may lie between them."""
    if isinstance(inside.low, float) or isinstance(inside.high, float) or inside.high - inside.low > 7:
        return _UNIT
    ends = [arb(exact(end)) for end in (inside.low, inside.high)]
    values = [end for point in ends for end in _around(getattr(point, op)()).ends()]
    # Extremes lie at whole numbers of half turns: peaks at the even ones.
    first, last = (_around(point / arb.pi() - (fmpq(1, 2) if op == "sin" else 0)) for point in ends)
    if isinstance(first.low, float) or isinstance(last.high, float) or last.high - first.low > 3:
        return _UNIT
    values += [(Fraction(1 - 2 * (k % 2)), False) for k in range(math.ceil(first.low), math.floor(last.high) + 1)]
    return _hull(values).meet(_UNIT)
