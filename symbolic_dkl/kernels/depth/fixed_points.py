"""Iterating a valid g with g(1) = 1, which is a probability generating function."""

from collections.abc import Callable

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, Number, dyadic, sign
from symbolic_dkl.kernels.spec import Spec
from symbolic_dkl.kernels.values import enclose

Profile = Callable[[fmpq], Number]
ACCURACY = 100
HALF = fmpq(1, 2)


def profile(spec: Spec) -> Profile:
    return lambda t: enclose(spec, t, fmpq(1), fmpq(1))[0]


def _rational(point: arb) -> fmpq:
    if (value := dyadic(point)) is None:
        raise NoValue
    return value


def smallest_fixed_point(g: Profile) -> Number:
    """For g'(1) > 1. By convexity g(t) > t to its left and g(t) < t to its right, so signs bracket it."""
    start = g(fmpq(0))
    if start == 0:
        return fmpq(0)
    if not start > 0:
        raise NoValue
    # g rises, so the fixed point is at least g(0).
    low, high = _rational(arb(start).lower()), fmpq(1)
    while (high - low) * 2**ACCURACY > low:
        middle = _rational(arb(low * high).sqrt()) if high > 4 * low else (low + high) / 2
        if (side := sign(g(middle) - middle)) is None:
            # The midpoint may be the fixed point itself, in a form that balls cannot recognise.
            middle = (low + 2 * middle) / 3
            side = sign(g(middle) - middle)
        if side is None:
            raise NoValue
        low, high = (middle if side >= 0 else low), (middle if side <= 0 else high)
    return low if low == high else arb(low).union(arb(high))


def slope_at(g: Profile, point: Number) -> arb:
    """g' at a point of [0, 1), from a secant: 0 <= g''(t) <= 2/(1 - t)**3 for a generating function."""
    low, high = (_rational(end) for end in (arb(point).lower(), arb(point).upper()))
    high += (1 - high) / 2**ACCURACY
    secant = arb((g(high) - g(low)) / (high - low))
    error = arb(2 * (high - low) / (1 - high) ** 3)
    return (secant - error).union(secant + error)
