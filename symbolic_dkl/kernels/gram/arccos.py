"""The arc-cosine layers (Cho and Saul 2009), whose formulas cancel at both ends of the angles, and GELU."""

import math
from functools import partial

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from symbolic_dkl.kernels.gram.estimates import Estimate, Floats, epsilon
from symbolic_dkl.kernels.gram.pairs import Pairs
from symbolic_dkl.kernels.gram.rough import EPS, Rough

# Closer than this to opposite, a series in the missing angle takes over.
_SERIES_ANGLE = 0.25
# The coefficients of angle**(2k + 1).
_SERIES = {
    1: [(-1) ** (k + 1) * 2 * k / math.factorial(2 * k + 1) for k in range(9)],
    2: [(-4) ** k * 2 * max(k - 1, 0) / math.factorial(2 * k + 1) / 3 for k in range(11)],
}


def _bend() -> Floats:
    """The polynomial P with arccos(1) = max(t, 0) + w**1.5*P(w), where w = 1 - |t|.

    It is the integral of the series of acos(1 - w)/pi, cut to rounding error in the Chebyshev basis.
    """
    series = [2**0.5 / math.pi * math.comb(2 * k, k) / 8**k / (2 * k + 1) / (k + 1.5) for k in range(50)]
    short = Polynomial(series).convert(domain=[0, 1], kind=Chebyshev).truncate(16)
    return short.convert(kind=Polynomial).coef


_BEND = _bend()


def relu_by_series(t: Floats) -> Floats:
    """arccos(1) on unit vectors, in place."""
    work = np.asarray(abs(t))
    np.subtract(1, work, out=work)
    value = work * _BEND[-1]
    for coefficient in _BEND[-2::-1]:
        value += coefficient
        value *= work
    value *= np.sqrt(work, out=work)
    value += np.maximum(t, 0, out=work)
    return value


def relu_by_angle(t: Floats) -> Floats:
    sine, value = np.asarray(1 - t), np.asarray(1 + t)
    sine *= value
    np.arccos(np.negative(t, out=value), out=value)
    value *= t
    value += np.sqrt(sine, out=sine)
    value *= 1 / np.pi
    return value


# Only with AVX-512 does NumPy take many arc cosines at once, and then that is faster than the polynomial.
_INSTRUCTIONS = np.show_config(mode="dicts").get("SIMD Extensions", {}).get("found", ())
_relu = relu_by_series if {"AVX512_SKX", "X86_V4"}.isdisjoint(_INSTRUCTIONS) else relu_by_angle


def arccos(order: int, pairs: Pairs) -> Pairs:
    a, b, cosine = pairs.a, pairs.b, pairs.cosine
    rough = cosine is None and isinstance(pairs.s, Rough)
    if order == 1 and cosine is None and pairs.s.value.ndim == 2 and type(pairs.s) is Estimate:
        return Pairs(_order_one_tile(pairs), a, b)
    if order == 0:
        a, b = a.normalized(), b.normalized()
    elif order == 2:
        a, b = a * a * 3, b * b * 3
    scale = pairs.a.root() * pairs.b.root()
    shape = _new_cosine(order, pairs.s / scale if cosine is None else cosine)
    if rough and order:
        return Pairs(shape * (scale if order == 1 else scale * scale * 3), a, b)
    if order == 0:
        return Pairs(shape, a, b, cosine=None if cosine is None else shape)
    zero = pairs.a.is_zero() | pairs.b.is_zero()
    s = a.like(0).where(zero & np.isfinite(a.value + b.value), a.root() * b.root() * shape)
    return Pairs(s, a, b, cosine=None if cosine is None else shape)


def gelu(pairs: Pairs) -> Rough:
    """The catalogue's formula, in place. Its slope is below 1.3 in s, and 0.6*sqrt(b/a) in a."""
    s, a, b = pairs.s.value, pairs.a.value, pairs.b.value
    x, y = 1 / np.sqrt(1 + a), 1 / np.sqrt(1 + b)
    shrink = x * y
    value = np.asarray(s * shrink)
    square = value * value
    sine = np.sqrt(1 - square)
    rounding = 8 * EPS * (1 + 1 / sine.min())
    value = np.arccos(np.negative(value, out=value), out=value)
    value *= s
    square *= shrink
    square /= sine
    value += square
    sine *= a * x
    sine *= b * y
    value += sine
    value *= 1 / (2 * np.pi)
    lengths = 0.6 * (np.max(pairs.a.error) / np.min(a) + np.max(pairs.b.error) / np.min(b))
    return Rough(value, 1.3 * np.max(pairs.s.error) + (lengths + rounding) * np.sqrt(a.max() * b.max()), 0)


def _new_cosine(order: int, cosine: Estimate) -> Estimate:
    if isinstance(cosine, Rough):
        if not cosine.size <= 1 + cosine.error:
            return cosine.unknown()
        if order == 1:
            # Its slope is at most 1.
            inside = cosine.value if cosine.size <= 1 else np.clip(cosine.value, -1, 1)
            return Rough(_relu(inside), cosine.error + 4 * EPS, 0)
        found = cosine.through(partial(_profile, order), -1, 1)
        return Rough(found.value, found.absolute + 2 * EPS, 0, found.ends)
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
    """The commonest layer. Its slope is at most 1 in s, and sqrt(b/a)/(2 pi) in a."""
    (root_a, doubt_a), (root_b, doubt_b) = _length(pairs.a), _length(pairs.b)
    scale = root_a * root_b
    # For a zero vector, any finite cosine gives the limit 0.
    t = pairs.s.value * (1 / np.where(root_a == 0, 1, root_a))
    t = t * (1 / np.where(root_b == 0, 1, root_b))
    if not abs(t).max() <= 1:
        t[abs(t) - 1 > pairs.s.error / scale + 4 * (doubt_a + doubt_b)] = np.nan
        np.clip(t, -1, 1, out=t)
    return Estimate(_relu(t) * scale, (doubt_a + doubt_b) * scale + pairs.s.error)


def _length(square: Estimate) -> tuple[Floats, Floats]:
    """The length, and what it adds to the layer's error relative to sqrt(ab)."""
    relative = np.where(square.error == 0, 0, square.error / square.value)
    return np.sqrt(square.value), relative / 6 + 3 * epsilon(square.value)
