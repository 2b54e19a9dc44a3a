"""Infinite and very long sums: the first terms one by one, and the rest by the shape that they show."""

from fractions import Fraction
from functools import cache
from itertools import pairwise

from symbolic_dkl.numerics.outcomes import (
    Arithmetic,
    CannotTell,
    Diverges,
    Estimate,
    Function,
    Real,
    Undefined,
)
from symbolic_dkl.numerics.quadrature import integrate

_MOST_TERMS = 1500


def add_up(
    mp: Arithmetic, f: Function, low: Real, high: Real, digits: int, reach: int, *, smooth: bool
) -> Estimate:
    """From a finite low to high, which may be infinite. A smooth f has no kink, jump or wave."""
    tolerance = mp.mpf(10) ** -digits
    terms: list[Real] = []
    for count in (2 * digits + 20, 8 * digits + 100, _MOST_TERMS):
        terms += [f(low + k) for k in range(len(terms), count) if low + k <= high]
        rest = low + len(terms)
        total, error = mp.fsum(terms), mp.fsum(terms, absolute=True) * tolerance
        if rest > high or (max(map(abs, terms[-8:])) * count <= error and _stays_small(f, rest, high, error)):
            return Estimate(total, error)
        if mp.isinf(high):
            _require_vanishing_terms(mp, f, rest + 100**reach)
        if mp.isinf(high) and all(a * b < 0 for a, b in pairwise(terms[-12:])):
            tail = _alternating_tail(f, rest, digits)
        elif smooth and abs(terms[-1]) >= 0.8 * abs(terms[-2]):
            tail = _smooth_tail(mp, f, rest, high, digits, error)
        else:
            continue
        if tail.error <= 2 * (error + abs(tail.value) * tolerance):
            return Estimate(total + tail.value, error + tail.error)
    raise CannotTell


def _stays_small(f: Function, start: Real, high: Real, error: Real) -> bool:
    gaps = (4**n + n for n in (*range(1, 11), 15, 20))
    return all(abs(f(start + gap)) * gap <= error for gap in gaps if start + gap <= high)


def _require_vanishing_terms(mp: Arithmetic, f: Function, start: Real) -> None:
    near, far = ([f(start * 10**n + k) for k in range(3)] for n in (4, 10))
    if max(map(abs, far)) >= 0.9 * max(map(abs, near)) > 0:
        signs = {int(mp.sign(value)) for value in near + far}
        raise Diverges(signs.pop() if len(signs) == 1 else 0)


def _alternating_tail(f: Function, start: Real, digits: int) -> Estimate:
    """Euler's method: average neighbouring partial sums, again and again."""
    sums = [0 * start]
    for k in range(digits + 10):
        sums.append(sums[-1] + f(start + k))
    while len(sums) > 2:
        sums = [(a + b) / 2 for a, b in pairwise(sums)]
    return Estimate(sums[0], abs(sums[0] - sums[1]))


@cache
def _gregory(n: int) -> Fraction:
    """The coefficient of x**n in x/log(1 + x)."""
    if n == 0:
        return Fraction(1)
    return sum((_gregory(k) * (-1) ** (n - k + 1) / (n - k + 1) for k in range(n)), Fraction(0))


def _smooth_tail(
    mp: Arithmetic, f: Function, start: Real, high: Real, digits: int, allowed: Real
) -> Estimate:
    """Gregory's formula: an integral, corrected by differences at each finite end."""
    value = error = mp.zero
    try:
        for end, direction in ((start, 1), (high, -1))[: 1 if mp.isinf(high) else 2]:
            row = [f(end + direction * k) for k in range(digits + 4)]
            for n in range(1, len(row) + 1):
                correction = row[0] * _gregory(n).numerator / _gregory(n).denominator
                value += correction
                row = [b - a for a, b in pairwise(row)]
            error += abs(correction)
        if error > allowed or start == high:
            return Estimate(value, mp.inf)
        integral = integrate(mp, f, start, high, digits)
    except Diverges:
        raise
    except Undefined:
        # The summand need not have a value between the integers.
        return Estimate(value, mp.inf)
    return Estimate(value + integral.value, error + integral.error)
