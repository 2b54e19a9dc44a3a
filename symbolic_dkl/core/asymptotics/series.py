"""Arithmetic on finite asymptotic series in a quantity X that tends to infinity.

A *scale* is a positive function of X. The integer k stands for the k-th iterated logarithm of X, so 0 is X.
A tuple of pairs (s, c) stands for exp(sum of c*s), where each s is a scale that tends to infinity, the
fastest first: () is 1 and ((1, a),) is X**a. Two scales are equal, or one is negligible beside the other.

A series stands for any function that, for all large X, differs from the sum of its terms by at most a
constant times its error. Coefficients do not depend on X, and may be zero without looking so.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from itertools import groupby
from math import factorial
from typing import NamedTuple

from symbolic_dkl.core.algebra.normal import Normaliser
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import eq, gt, lt, ne
from symbolic_dkl.core.syntax.terms import Term, add, call, term

Coefficient = Fraction | Term
Scale = int | tuple[tuple["Scale", Coefficient], ...]
Terms = tuple[tuple[Scale, Coefficient], ...]
UNIT: Scale = ()


class Series(NamedTuple):
    # The largest first; each is larger than the error.
    terms: Terms = ()
    # None if the terms are exact.
    error: Scale | None = None


NOTHING, BOUNDED = Series(), Series(error=UNIT)


class TooCoarse(Refused):
    """The error hides what is needed. More terms may show it."""


class Undecided(Refused):
    """The result depends on a condition on the parameters that is not known to hold or to fail."""

    def __init__(self, condition: Term) -> None:
        super().__init__("the expansion depends on a condition that is not given")
        self.condition = condition


def constant(value: Coefficient) -> Series:
    return NOTHING if value == 0 else Series(((UNIT, value),))


def power_of_x(exponent: int) -> Scale:
    return ((1, Fraction(exponent)),)


def logarithm(scale: Scale) -> Terms:
    return ((scale + 1, Fraction(1)),) if isinstance(scale, int) else scale


class Arithmetic:
    """Keeps `order` terms of each series. Results are right wherever the conditions `ask` accepted hold."""

    def __init__(self, order: int, ask: Callable[[Term], bool], spend: Callable[[int], None]) -> None:
        self.order, self.ask, self.spend = order, ask, spend
        self.normaliser = Normaliser(ask, spend)
        self.tidied: dict[Term, Coefficient] = {}
        self.products: dict[tuple[Scale, Scale], Scale] = {}
        self.comparisons: dict[tuple[Scale, Scale], int] = {}
        self.by_size = cmp_to_key(self.compare)

    def tidy(self, value: Coefficient) -> Coefficient:
        if isinstance(value, Fraction):
            return value
        if value not in self.tidied:
            normal = value if value.value is not None else self.normaliser.term(value, "together")
            self.tidied[value] = normal if normal.value is None else normal.value
        return self.tidied[value]

    def sign(self, value: Coefficient) -> int:
        if isinstance(value, Fraction):
            return (value > 0) - (value < 0)
        for sign, relation in ((1, gt), (-1, lt), (0, eq)):
            if self.ask(relation(value, 0)):
                return sign
        raise Undecided(gt(value, 0) if self.ask(ne(value, 0)) else eq(value, 0))

    def is_zero(self, value: Coefficient) -> bool:
        return not (isinstance(value, Term) and self.ask(ne(value, 0))) and self.sign(value) == 0

    def compare(self, a: Scale, b: Scale) -> int:
        """1 if a/b tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        if a == b:
            return 0
        if isinstance(a, int) and isinstance(b, int):
            return 1 if a < b else -1
        if (known := self.comparisons.get((a, b))) is None:
            signs = (self.sign(c) for _, c in logarithm(self.times(a, self.raised(b, Fraction(-1)))))
            known = self.comparisons[a, b] = next(filter(None, signs), 0)
        return known

    def times(self, a: Scale, b: Scale) -> Scale:
        if UNIT in (a, b):
            return b if a == UNIT else a
        if (known := self.products.get((a, b))) is None:
            known = self.products[a, b] = tuple(self.merged(logarithm(a) + logarithm(b)))
        return known

    def raised(self, scale: Scale, exponent: Coefficient) -> Scale:
        return tuple((s, self.tidy(c * exponent)) for s, c in logarithm(scale))

    def merged(self, terms: Iterable[tuple[Scale, Coefficient]]) -> Iterable[tuple[Scale, Coefficient]]:
        """Like terms added up, the largest first."""
        ranked = sorted(terms, key=lambda pair: self.by_size(pair[0]), reverse=True)
        self.spend(1 + len(ranked) // 3)
        for _, group in groupby(ranked, key=lambda pair: self.by_size(pair[0])):
            scales, parts = zip(*group, strict=True)
            exact = all(isinstance(part, Fraction) for part in parts)
            if (total := self.tidy(sum(parts, Fraction(0)) if exact else add(*map(term, parts)))) != 0:
                yield scales[0], total

    def series(self, terms: Iterable[tuple[Scale, Coefficient]], errors: Iterable[Scale | None]) -> Series:
        error = max((e for e in errors if e is not None), key=self.by_size, default=None)
        kept: list[tuple[Scale, Coefficient]] = []
        for scale, value in self.merged(t for t in terms if error is None or self.compare(t[0], error) > 0):
            if len(kept) == self.order:
                return Series(tuple(kept), scale)
            kept.append((scale, value))
        return Series(tuple(kept), error)

    def sum(self, *parts: Series) -> Series:
        return self.series((pair for part in parts for pair in part.terms), (part.error for part in parts))

    def product(self, a: Series, b: Series) -> Series:
        if NOTHING in (a, b):
            return NOTHING
        errors = [self.times(p.error, size(q)) for p, q in ((a, b), (b, a)) if p.error is not None]
        return self.series(((self.times(s, t), c * d) for s, c in a.terms for t, d in b.terms), errors)

    def negated(self, a: Series) -> Series:
        return Series(tuple((scale, self.tidy(-value)) for scale, value in a.terms), a.error)

    def stripped(self, a: Series) -> Series:
        """The same series, exactly zero or with a first coefficient that is not zero."""
        for place, (_, value) in enumerate(a.terms):
            if not self.is_zero(value):
                return Series(a.terms[place:], a.error)
        if a.error is not None:
            raise TooCoarse("the expansion has no leading term")
        return NOTHING

    def eventual_sign(self, a: Series) -> int:
        return next((self.sign(value) for _, value in self.stripped(a).terms), 0)

    def is_small(self, error: Scale | None) -> bool:
        return error is None or self.compare(error, UNIT) < 0

    def split(self, a: Series) -> tuple[Terms, Coefficient, Series]:
        """The terms that grow, the constant, and the rest with the error."""
        ranks = [(self.compare(pair[0], UNIT), pair) for pair in a.terms]
        large, level, small = (tuple(pair for rank, pair in ranks if rank == wanted) for wanted in (1, 0, -1))
        return large, level[0][1] if level else Fraction(0), Series(small, a.error)

    def factored(self, a: Series) -> tuple[Scale, Coefficient, Series]:
        """s, c and a small u such that the series is c*s*(1 + u), with c not zero."""
        a = self.stripped(a)
        require(a.terms, "the expansion is zero")
        scale, value = a.terms[0]
        inverse = Series(((self.raised(scale, Fraction(-1)), self.tidy(1 / value)),))
        return scale, value, self.product(Series(a.terms[1:], a.error), inverse)

    def taylor(self, coefficients: Sequence[Coefficient], small: Series) -> Series:
        """An analytic function of something that tends to 0, from its first Taylor coefficients."""
        parts, power = [], constant(Fraction(1))
        for value in coefficients:
            parts.append(self.product(constant(value), power))
            if (power := self.product(power, small)) == NOTHING:
                return self.sum(*parts)
        return self.sum(*parts, Series(error=size(power)))

    def power(self, a: Series, exponent: Coefficient, *, integer: bool) -> Series:
        scale, value, small = self.factored(a)
        require(integer or self.sign(value) > 0, "the base is negative")
        binomials: list[Coefficient] = [Fraction(1)]
        for k in range(self.order if small != NOTHING else 0):
            binomials.append(self.tidy(binomials[-1] * (exponent - k) / (k + 1)))
        leading = self.series([(self.raised(scale, exponent), term(value) ** exponent)], [])
        return self.product(leading, self.taylor(binomials, small))

    def log(self, a: Series) -> Series:
        scale, value, small = self.factored(a)
        require(self.sign(value) > 0, "the argument of a logarithm is negative")
        mercator = [
            self.tidy(call("log", value)),
            *(Fraction(-((-1) ** k), k) for k in range(1, self.order + 1)),
        ]
        return self.sum(Series(logarithm(scale)), self.taylor(mercator, small))

    def exp(self, a: Series) -> Series:
        large, level, small = self.split(a)
        if self.is_small(a.error):
            inverse_factorials = [Fraction(1, factorial(k)) for k in range(self.order + 1)]
            leading = self.series([(large, call("exp", level))], [])
            return self.product(leading, self.taylor(inverse_factorials, small))
        if a.error is not None and self.compare(a.error, UNIT) == 0:
            return Series(error=large)
        if self.eventual_sign(a) < 0:
            # The exponent ends up below half its leading term.
            return Series(error=self.raised(self.stripped(a).terms[:1], Fraction(1, 2)))
        raise TooCoarse("the error of an exponent is not bounded")


def size(a: Series) -> Scale:
    """A scale that bounds the series, up to a constant."""
    return a.terms[0][0] if a.terms else UNIT if a.error is None else a.error
