"""The eigenvalues on the sphere: the means of g(t) times Gegenbauer polynomials (Funk and Hecke).

The tanh-sinh rule copes with the roots that g has at t = 1 and t = -1. Its step is halved until two results
agree far beyond the digits shown, which is evidence and not a proof.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, dyadic, precision
from symbolic_dkl.kernels.decimals import decimal_or_zero
from symbolic_dkl.kernels.recursion import has_integral
from symbolic_dkl.kernels.spec import Spec
from symbolic_dkl.kernels.values import enclose

DIGITS = 10
_HALVINGS = 8


def mercer(spec: Spec, dimension: int, terms: int) -> list[str]:
    # Quadrature within quadrature is slow, and gives fewer bits.
    bits, places = (112, 20) if has_integral(spec) else (256 + 12 * terms, 30 + terms)
    # In many dimensions, t is near 0.
    step = 1 / arb(max(4, int(dimension**0.5)))
    with precision(2 * bits + 64):
        totals, mass, before = [arb(0)] * terms, arb(0), None
        for level in range(_HALVINGS):
            for t, weight in _nodes(step.mid() / 2**level, level, dimension, bits):
                with precision(bits if has_integral(spec) else 2 * bits + 64):
                    value = weight * enclose(spec, t, fmpq(1), fmpq(1))[0]
                totals = [
                    total + value * p
                    for total, p in zip(totals, _gegenbauer(arb(t), dimension), strict=False)
                ]
                mass += weight
            means = [total / mass for total in totals]
            with suppress(NoValue):
                if before:
                    lost = arb(2) ** -bits * max(mean.abs_upper() for mean in means)
                    balls = (
                        m + arb(0, (abs(m - old) + lost).abs_upper())
                        for m, old in zip(means, before, strict=True)
                    )
                    return [decimal_or_zero(ball, DIGITS, places) for ball in balls]
            before = means
    raise NoValue


def _nodes(step: arb, level: int, dimension: int, bits: int) -> Iterator[tuple[fmpq, arb]]:
    """Those that are new at this level, with weights in proportion to the density of t."""
    for k in count(1, 2) if level else count():
        inner = (k * step).sinh() * arb.pi() / 2
        weight = (k * step).cosh() / inner.cosh() ** (dimension - 1)
        if weight < arb(2) ** -bits or (t := dyadic(inner.tanh())) is None:
            return
        yield from ((side * t, weight) for side in ((1, -1) if k else (1,)))


def _gegenbauer(t: arb, dimension: int) -> Iterator[arb]:
    """Scaled to be 1 at t = 1."""
    before, now = arb(1), t
    for k in count(1):
        yield before
        before, now = now, ((2 * k + dimension - 2) * t * now - k * before) / (k + dimension - 2)
