"""The arc-cosine layers (Cho and Saul 2009), whose formulas cancel at both ends of the range of angles."""

import math
from functools import partial

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from symbolic_dkl.kernels.gram.estimates import Estimate, Floats, epsilon
from symbolic_dkl.kernels.gram.pairs import Pairs

# Closer than this to opposite, a series in the missing angle takes over.
_SERIES_ANGLE = 0.25
# The coefficients of angle**(2k + 1).
_SERIES = {
    1: [(-1) ** (k + 1) * 2 * k / math.factorial(2 * k + 1) for k in range(9)],
    2: [(-4) ** k * 2 * max(k - 1, 0) / math.factorial(2 * k + 1) / 3 for k in range(11)],
}


def _bend() -> Floats:
    """The polynomial P with arccos(1) = max(t, 0) + w**1.5*P(w), where w = 1 - |t|: faster than acos.

    It is the integral of the series of acos(1 - w)/pi, cut to rounding error in the Chebyshev basis.
    """
    series = [2**0.5 / math.pi * math.comb(2 * k, k) / 8**k / (2 * k + 1) / (k + 1.5) for k in range(50)]
    short = Polynomial(series).convert(domain=[0, 1], kind=Chebyshev).truncate(16)
    return short.convert(kind=Polynomial).coef


_BEND = _bend()


def arccos(order: int, pairs: Pairs) -> Pairs:
    a, b, cosine = pairs.a, pairs.b, pairs.cosine
    if order == 1 and cosine is None and pairs.s.value.ndim == 2:
        return Pairs(_order_one_tile(pairs), a, b)
    if order == 0:
        a, b = a.normalized(), b.normalized()
    elif order == 2:
        a, b = a * a * 3, b * b * 3
    shape = _new_cosine(order, pairs.s / (pairs.a.root() * pairs.b.root()) if cosine is None else cosine)
    if order == 0:
        return Pairs(shape, a, b, cosine=None if cosine is None else shape)
    zero = _is_zero(pairs.a) | _is_zero(pairs.b)
    s = a.like(0).where(zero & np.isfinite(a.value + b.value), shape * a.root() * b.root())
    return Pairs(s, a, b, cosine=None if cosine is None else shape)


def _is_zero(square: Estimate) -> Floats:
    return (square.value == 0) & (square.error == 0)


def _new_cosine(order: int, cosine: Estimate) -> Estimate:
    shape = cosine.through(partial(_profile, order), -1, 1)
    cancelled = np.where(
        cosine.value < -math.cos(_SERIES_ANGLE), 1e-15 * shape.value, 2 * epsilon(shape.value)
    )
    # An invalid kernel can have cosines beyond 1, and then there is no angle.
    error = np.where(abs(cosine.value) - cosine.error > 1, np.nan, shape.error + cancelled)
    parallel = (cosine.value == 1) & (cosine.error == 0)
    return cosine.where(parallel, Estimate(shape.value, error))


def _profile(order: int, t: Floats) -> Floats:
    """The layer on unit vectors, scaled to be 1 at t = 1."""
    angle, pi = np.arccos(-t), np.arccos(t.dtype.type(-1))
    if order == 0:
        return angle / pi
    sine = np.sqrt((1 - t) * (1 + t))
    value = np.asarray(sine + t * angle if order == 1 else t * sine + (1 + 2 * t * t) * angle / 3)
    near = angle < _SERIES_ANGLE
    value[near] = angle[near] * np.polynomial.polynomial.polyval(angle[near] ** 2, _SERIES[order])
    return value / pi


def _order_one_tile(pairs: Pairs) -> Estimate:
    """The commonest layer, in place. Its slope is at most 1 in s, and sqrt(b/a)/(2 pi) in a."""
    (root_a, doubt_a), (root_b, doubt_b) = _length(pairs.a), _length(pairs.b)
    scale = root_a * root_b
    # For a zero vector, any finite cosine gives the limit 0.
    t = pairs.s.value * (1 / np.where(root_a == 0, 1, root_a))
    t = t * (1 / np.where(root_b == 0, 1, root_b))
    work = abs(t)
    np.subtract(1, work, out=work)
    if not work.min() >= 0:
        t[-work > pairs.s.error / scale + 4 * (doubt_a + doubt_b)] = np.nan
        np.maximum(work, 0, out=work)
    value = work * _BEND[-1]
    for coefficient in _BEND[-2::-1]:
        value += coefficient
        value *= work
    value *= np.sqrt(work, out=work)
    value += np.maximum(t, 0, out=t)
    value *= scale
    np.add(doubt_a, doubt_b, out=work)
    work *= scale
    work += pairs.s.error
    return Estimate(value, work)


def _length(square: Estimate) -> tuple[Floats, Floats]:
    """The length, and what it adds to the layer's error relative to sqrt(ab)."""
    relative = np.where(square.error == 0, 0, square.error / square.value)
    return np.sqrt(square.value), relative / 6 + 3 * epsilon(square.value)
