"""Monomials in t, their order of growth as t tends to 0, and their bounds for t up to a radius."""

from __future__ import annotations

from collections.abc import Mapping

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue
from symbolic_dkl.core.expansions.constants import Coefficient, Constants, enclosure

# With L = log(1/t), the scale (p, m) is L**m/t**p, for p, m >= 0; but (0, 0) is log(L).
# A larger pair grows faster.
Scale = tuple[fmpq, fmpq]
LOG: Scale = (fmpq(0), fmpq(1))
LOG_LOG: Scale = (fmpq(0), fmpq(0))


class Monomial:
    """A positive function of t, given by its logarithm: a combination of scales with exact coefficients."""

    def __init__(self, logarithm: dict[Scale, Coefficient], growth: tuple[tuple[float, ...], ...]) -> None:
        self.logarithm = logarithm
        # A sort key. Rounding in it can lose a bound, but cannot give a false one.
        self.growth = growth
        self.products: dict[Monomial, Monomial] = {}
        self.ratios: dict[Monomial, arb] = {}


class Monomials:
    """Makes monomials, so that equal ones are one object."""

    def __init__(self, radius: fmpq, constants: Constants) -> None:
        self.constants = constants
        self.least_log = -arb(radius).log()
        if not self.least_log > 0:
            raise NoValue
        self.known: dict[object, Monomial] = {}
        self.one = self.exp({})

    def exp(self, logarithm: Mapping[Scale, Coefficient]) -> Monomial:
        parts = (
            (scale, self.constants.settled(logarithm[scale])) for scale in sorted(logarithm, reverse=True)
        )
        kept = {scale: c for scale, c in parts if c != 0}
        growth = (*(_growth(scale, float(arb(enclosure(c)))) for scale, c in kept.items()), (0.0,))
        monomial = self.known.setdefault(growth, Monomial(kept, growth))
        if monomial.logarithm.keys() != kept.keys():
            raise NoValue
        for scale, c in kept.items():
            other = monomial.logarithm[scale]
            if other is not c and self.constants.settled(c + other * fmpq(-1)) != 0:
                raise NoValue
        return monomial

    def product(self, a: Monomial, b: Monomial) -> Monomial:
        if (result := a.products.get(b)) is None:
            total = dict(a.logarithm)
            for scale, c in b.logarithm.items():
                total[scale] = total[scale] + c if scale in total else c
            result = a.products[b] = b.products[a] = self.exp(total)
        return result

    def power(self, a: Monomial, exponent: Coefficient) -> Monomial:
        return self.exp({scale: c * exponent for scale, c in a.logarithm.items()})

    def of_scale(self, scale: Scale) -> Monomial:
        return self.exp({LOG: scale[0], LOG_LOG: scale[1]})

    def as_scale(self, a: Monomial) -> Scale:
        p, m = (self.constants.rational(a.logarithm.get(scale, fmpq(0))) for scale in (LOG, LOG_LOG))
        if not a.logarithm.keys() <= {LOG, LOG_LOG} or min(p, m) < 0 or (p, m) == LOG_LOG:
            raise NoValue
        return p, m

    def ratio(self, a: Monomial, b: Monomial) -> arb:
        """Every value of a/b, for an a that grows no faster than b."""
        if a is b:
            return arb(1)
        if (result := a.ratios.get(b)) is None:
            quotient = self.product(a, self.power(b, fmpq(-1)))
            if self.one not in quotient.ratios:
                quotient.ratios[self.one] = self.values(quotient)
            result = a.ratios[b] = quotient.ratios[self.one]
        return result

    def values(self, a: Monomial) -> arb:
        if not a.logarithm:
            return arb(1)
        # The logarithm is its leading scale, which increases with L, times a factor that must be negative.
        (leading, first), *rest = ((scale, arb(enclosure(c))) for scale, c in a.logarithm.items())
        factor = sum((c * self.scale_ratio(scale, leading) for scale, c in rest), first)
        if not factor < 0:
            raise NoValue
        least = self.least_log.log() if leading == LOG_LOG else _scale_at(leading, self.least_log)
        return (least * factor).upper().exp().union(arb(0))

    def scale_ratio(self, scale: Scale, larger: Scale) -> arb:
        start = self.least_log
        if scale == LOG_LOG:
            # log(L)/L rises until L = E and then falls towards 0.
            values = (start.log() / start).union(arb(0))
            values = values if start > arb.const_e() else values.union(arb(-1).exp())
            return values if larger == LOG else values * self.scale_ratio(LOG, larger)
        p, m = scale[0] - larger[0], scale[1] - larger[1]
        if p > 0 or (p == 0 and m > 0):
            # Only LOG can get here, over a fractional power of L.
            raise NoValue
        peak = start.max(arb(-m / p)) if m > 0 else start
        return _scale_at((p, m), peak).union(arb(0))


def _scale_at(scale: Scale, log: arb) -> arb:
    return (scale[0] * log + scale[1] * log.log()).exp()


def _growth(scale: Scale, c: float) -> tuple[float, ...]:
    side = 1.0 if c > 0 else -1.0
    return side, side * float(scale[0]), side * float(scale[1]), c
