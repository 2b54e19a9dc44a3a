"""Interval arithmetic with open and infinite ends, under the bounds that some facts give."""

from __future__ import annotations

import copy
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import (
    Evaluator,
    NoValue,
    Number,
    apply_function,
    exact,
    fraction,
    precision,
)
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import MIRRORED, SIGNS
from symbolic_dkl.core.syntax.operators import OPERATORS
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, bits

BITS = 80
_ARITHMETIC = ("E", "pi", "add", "mul", "neg", "div", "pow", "Piecewise")
_HUGE_BITS = 8192
_HUGE = Fraction(2) ** _HUGE_BITS
# A bound on a term up to this size is passed on to its parts.
_SOLVED_SIZE = 16
# Infinite ends are the floats inf and -inf; no other float occurs.
Extended = Fraction | float


class Range(NamedTuple):
    low: Extended = -math.inf
    high: Extended = math.inf
    # Whether the end itself is excluded.
    low_open: bool = True
    high_open: bool = True

    @property
    def width(self) -> Extended:
        return _add(self.high, -self.low)

    def signs(self) -> set[int]:
        possible = {-1: self.low < 0, 0: self.reaches(0), 1: self.high > 0}
        return {sign for sign, occurs in possible.items() if occurs}

    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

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
        if self.low > 0 and other.low > 0:
            low, high = map(_multiply, self.ends(), other.ends())
            return Range(low[0], high[0], low[1], high[1])
        return _hull(_multiply(a, b) for a in self.ends() for b in other.ends())

    def over(self, other: Range) -> Range:
        # Even 0/0 may have any value.
        return ANYTHING if other.reaches(0) else self.times(other.reciprocal())

    def ends(self) -> tuple[End, End]:
        return (self.low, self.low_open), (self.high, self.high_open)

    def size(self) -> Range:
        return (
            _hull((*self.ends(), *self.negated().ends())).meet(NONNEGATIVE)
            if self.low < 0 < self.high
            else (self if self.low >= 0 else self.negated())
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


def _interval(text: str) -> Range:
    low, high = (
        float(end.replace("oo", "inf")) if "oo" in end else Fraction(end) for end in text[1:-1].split(", ")
    )
    return Range(low, high, text[0] == "(", text[-1] == ")")


_IMAGES = {op: _interval(row.values) for op, row in OPERATORS.items() if row.values}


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
    mantissa, exponent = map(int, (value.upper() if side > 0 else value.lower()).man_exp())
    magnitude = mantissa.bit_length() + exponent
    if magnitude > _HUGE_BITS:
        # The value may be _HUGE itself, so that end is closed.
        return (side * math.inf, True) if mantissa * side > 0 else (-side * _HUGE, False)
    if magnitude < -_HUGE_BITS:
        return (side / _HUGE if mantissa * side > 0 else Fraction(0)), True
    return Fraction(mantissa << max(exponent, 0), 1 << max(-exponent, 0)), False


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
        relations = [fact for fact in facts if fact.op in RELATIONS and fact.args[0].is_number]
        self.nonzero = {
            a for fact in relations for a, b in (fact.args, fact.args[::-1]) if _excludes_zero(fact, b)
        }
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
        self.restrict(node, limits if op == "==" else below if op in ("<", "<=") else above)

    def restrict(self, node: Term, limits: Range) -> None:
        """Record that a term lies in a range, and what that says about its parts."""
        old = self.given.get(node, ANYTHING)
        new = old.meet(limits)
        # Facts that contradict each other may be ignored, and an empty range would break the arithmetic.
        if node.value is not None or new.is_empty():
            return
        if new != old:
            self.given[node], self.known = new, {}
        if node.free and node.size <= _SOLVED_SIZE and new != ANYTHING:
            for part, inside in list(self.solved(node, new)):
                self.restrict(part, inside)

    def solved(self, node: Term, inside: Range) -> Iterator[tuple[Term, Range]]:
        """Ranges of a term's arguments, given its own."""
        op, args = node.op, node.args
        if op in ("add", "mul"):
            parts = [self.of(arg) for arg in args]
            for i, arg in enumerate(args):
                others = reduce(Range.plus if op == "add" else Range.times, parts[:i] + parts[i + 1 :])
                yield arg, inside.plus(others.negated()) if op == "add" else inside.over(others)
        elif op == "neg":
            yield args[0], inside.negated()
        elif op == "div" and not self.of(args[1]).reaches(0):
            yield args[0], inside.times(self.of(args[1]))
        elif op == "Abs" or (op == "pow" and args[1].value == 2):
            size = inside.meet(NONNEGATIVE)
            if not size.is_empty():
                with precision(BITS):
                    size = size if op == "Abs" else _monotone("sqrt", size, 1)
                sides = [side.meet(self.of(args[0])) for side in (size, size.negated())]
                if ends := [end for side in sides if not side.is_empty() for end in side.ends()]:
                    yield args[0], _hull(ends)

    def within(self, box: Mapping[Term, Range]) -> Ranges:
        """The same, with these ranges for some variables."""
        smaller = copy.copy(self)
        smaller.given = {**self.given, **box}
        smaller.known = {node: found for node, found in self.known.items() if node.free.isdisjoint(box)}
        return smaller

    def holds(self, formula: Term) -> bool:
        if formula.op in ("and", "True"):
            return all(map(self.holds, formula.args))
        if formula.op == "or":
            return any(map(self.holds, formula.args))
        if formula.op not in RELATIONS or not formula.args[0].is_number:
            return False
        left, right = formula.args
        signs = {0} if left is right else self.of(left).plus(self.of(right).negated()).signs()
        return signs <= SIGNS[formula.op] or (
            formula.op == "!=" and right.value == 0 and self.is_nonzero(left)
        )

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
            self.known[node] = result = computed if result.is_empty() else result
        return result

    def compute(self, node: Term) -> Range:
        op = node.op
        if not node.is_number or not (op in FUNCTIONS or op in _ARITHMETIC):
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
                powers = Counter(node.args).items()
                return reduce(Range.times, (self.of(a).power(n) if n > 1 else self.of(a) for a, n in powers))
            case "neg":
                return parts[0].negated()
            case "div":
                return parts[0].over(parts[1])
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
                return _gamma(parts[0].plus(_point(Fraction(op == "factorial"))))
            case "tan" if not _wave("cos", parts[0]).reaches(0):
                return _monotone(op, parts[0], 1)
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
            return _hull(
                [*_monotone("exp", self.of(exponent).times(off_zero), 1).ends(), (Fraction(0), False)]
            )
        return ANYTHING


@lru_cache(maxsize=512)
def ranges_under(facts: tuple[Term, ...]) -> Ranges:
    return Ranges(facts)


def _excludes_zero(fact: Term, other_side: Term) -> bool:
    return fact.op == "!=" and other_side.value == 0


def _within_domain(op: str, inside: Range) -> bool:
    if op in ("asin", "acos"):
        return inside.low >= -1 and inside.high <= 1
    known = {"log": inside.signs() == {1}, "sqrt": inside.low >= 0, "LambertW": inside.low >= 0}
    return known.get(op, FUNCTIONS[op].domain == "True")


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
    values += [
        (Fraction(1 - 2 * (k % 2)), False) for k in range(math.ceil(first.low), math.floor(last.high) + 1)
    ]
    return _hull(values).meet(_UNIT)


def _gamma(inside: Range) -> Range:
    """On the positive numbers gamma falls, to about 0.8856 near 1.4616, and then rises."""
    if inside.signs() != {1}:
        return ANYTHING
    ends: list[End] = []
    for end, _ in inside.ends():
        if isinstance(end, float) or end == 0:
            ends.append((math.inf, True))
        else:
            ends += _around(arb(exact(end)).gamma()).ends()
    if inside.low < Fraction(14617, 10000) and inside.high > Fraction(14616, 10000):
        ends.append((Fraction(8856031944, 10**10), False))
    return _hull(ends)
