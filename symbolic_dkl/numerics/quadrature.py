"""Double-exponential quadrature (Takahasi and Mori, 1974), with a watch on both ends."""

from functools import lru_cache

from symbolic_dkl.numerics.outcomes import (
    Arithmetic,
    CannotTell,
    Diverges,
    Estimate,
    Function,
    Real,
    Undefined,
)

# Nodes lie at multiples of 1/_FINEST, out to _FARTHEST: that is about exp(-17000) from an end.
_FINEST = 512
_COARSEST = _FINEST // 2
_FARTHEST = 10 * _FINEST


def integrate(mp: Arithmetic, f: Function, low: Real, high: Real, digits: int) -> Estimate:
    """Over low < high, of which at most one is infinite. f should be smooth between them."""
    rule = _Rule(mp, f, low, high, mp.mpf(10) ** -digits)
    terms = {0: rule.term(0)}
    first, last = (rule.march(terms, side) for side in (-1, 1))
    step, previous = _COARSEST, mp.fsum(terms.values()) * _COARSEST / _FINEST
    change = mp.zero
    while step > (4 if digits < 20 else 1):
        terms.update({u: rule.term(u) for u in range(first + step // 2, last, step)})
        step //= 2
        total = mp.fsum(terms.values()) * step / _FINEST
        mass = mp.fsum(terms.values(), absolute=True) * step / _FINEST
        change, before = abs(total - previous) / (mass or 1), change
        # Once each halving nearly doubles the digits, the last one has gained more than it shows.
        doubling = change**3 <= min(rule.tolerance**2, before**5)
        if change <= rule.tolerance or doubling:
            return Estimate(total, mass * rule.tolerance)
        previous = total
    raise CannotTell


@lru_cache(maxsize=20_000)
def _node(mp: Arithmetic, precision: int, u: int) -> tuple[Real, Real]:
    """exp(s) and ds/du, for s = pi/2*sinh(u)."""
    angle = mp.mpf(u) / _FINEST
    return mp.exp(mp.pi / 2 * mp.sinh(angle)), mp.pi / 2 * mp.cosh(angle)


class _Rule:
    """The integrand after a change of variable that sends the range to the whole line."""

    def __init__(self, mp: Arithmetic, f: Function, low: Real, high: Real, tolerance: Real) -> None:
        self.mp, self.f, self.tolerance = mp, f, tolerance
        self.start, self.end, self.direction = (high, low, -1) if mp.isinf(low) else (low, high, 1)
        self.width = high - low
        self.finite = mp.isfinite(self.width)
        self.scale = self.width if self.finite else self.natural_scale()

    def natural_scale(self) -> Real:
        """A distance from the finite end at which most of the mass lies."""

        def mass(distance: Real) -> Real:
            return abs(self.f(self.start + self.direction * distance)) * distance

        scale = self.mp.one
        best = mass(scale)
        for factor in (4, 0.25):
            for _ in range(40):
                if (further := mass(scale * factor)) <= best:
                    break
                scale, best = scale * factor, further
        return scale

    def term(self, u: int) -> Real:
        growth, speed = _node(self.mp, self.mp.prec, -abs(u) if self.finite else u)
        if self.finite:
            share = growth * growth
            offset = self.width * share / (1 + share)
            weight = 2 * speed * offset / (1 + share)
            anchor, offset = (self.start, offset) if u <= 0 else (self.end, -offset)
        else:
            offset = self.scale * growth
            anchor, offset, weight = self.start, self.direction * offset, speed * offset
        if anchor and self.mp.mag(offset) < self.mp.mag(anchor) - self.mp.prec + 8:
            raise CannotTell
        return weight * self.f(anchor + offset)

    def march(self, terms: dict[int, Real], side: int) -> int:
        """Add coarse terms towards one end until they no longer count, and say where that is."""
        sizes, largest = [terms[0]], max(map(abs, terms.values()))
        for u in range(side * _COARSEST, side * _FARTHEST, side * _COARSEST):
            try:
                terms[u] = value = self.term(u)
            except CannotTell:
                break
            except Undefined:
                # So near an end, rounding may have left the domain.
                if abs(u) < 3 * _FINEST:
                    raise
                break
            largest = max(largest, abs(value))
            negligible = abs(value) <= min(largest * self.tolerance / 100, abs(sizes[-1]))
            if negligible and abs(u) >= (2 if largest else 4) * _FINEST:
                return u
            sizes.append(value)
        if len(sizes) > 3 and abs(sizes[-1]) >= 0.99 * abs(sizes[-2]) >= 0.98 * abs(sizes[-3]) > 0:
            raise Diverges(int(self.mp.sign(sizes[-1])))
        raise CannotTell
