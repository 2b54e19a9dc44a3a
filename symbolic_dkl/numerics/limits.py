"""Limits, read from values very far out or very close in."""

from symbolic_dkl.numerics.outcomes import Arithmetic, CannotTell, Diverges, Estimate, Function, Real


def limit(
    mp: Arithmetic, f: Function, point: Real, sides: tuple[int, ...], digits: int, reach: int, *, waves: bool
) -> Estimate:
    """From above (side 1), below (-1) or both. Only a function with waves or steps may keep oscillating."""
    found: list[Estimate] = []
    directions = []
    for side in sides:
        try:
            found.append(_one_sided(mp, f, point, side, digits, reach, waves))
        except Diverges as divergence:
            directions.append(divergence.direction)
    if directions:
        raise Diverges(directions[0] if not found and len(set(directions)) == 1 else 0)
    if abs(found[0].value - found[-1].value) > 10 * (found[0].error + found[-1].error):
        raise Diverges
    return found[0]


def _one_sided(
    mp: Arithmetic, f: Function, point: Real, side: int, digits: int, reach: int, waves: bool
) -> Estimate:
    tolerance = mp.mpf(10) ** -digits
    a, b, c, d = (_sample(mp, f, point, side, (digits + 10 + 2 * reach) * n, tolerance) for n in (1, 2, 4, 5))
    if abs(d - c) <= abs(d) * tolerance and abs(c - b) <= abs(b - a) + abs(d) * tolerance:
        return Estimate(d, abs(d) * tolerance)
    if abs(d) <= abs(c) <= abs(b) / 10**6 and abs(b) <= abs(a) / 10**3:
        return Estimate(mp.zero, mp.zero)
    monotone = a < b < c < d or a > b > c > d
    if monotone and abs(c - b) >= 0.99 * abs(b - a) and abs(d) > 2 + abs(a) / 2:
        raise Diverges(1 if d > a else -1)
    if waves and abs(d - c) > (abs(c - b) / 4 if monotone else abs(b - a) / 100):
        raise Diverges
    raise CannotTell


def _sample(mp: Arithmetic, f: Function, point: Real, side: int, exponent: int, tolerance: Real) -> Real:
    """The value about 10**exponent away or near, once two precisions agree on it."""
    previous = None
    if mp.isfinite(point) and mp.mag(point) > exponent:
        raise CannotTell
    for factor in (2, 4, 8):
        with mp.workdps(factor * exponent + 30):
            # Not a round number, where a periodic function could hide.
            far = mp.mpf(10) ** exponent * 1.2345 + mp.sqrt(exponent + 0.1)
            value = f(mp.sign(point) * far if mp.isinf(point) else point + side / far)
        if (
            previous is not None
            and abs(value - previous) <= abs(value) * tolerance
            and (value or factor == 8)
        ):
            return value
        previous = value
    raise CannotTell
