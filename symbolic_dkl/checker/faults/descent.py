"""Local descent on the margin of a relation, for faults that fill only a thin region."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from flint import arb, fmpq

from symbolic_dkl.checker.faults.numbers import lookalikes, rational, rounded
from symbolic_dkl.checker.faults.points import Sampler
from symbolic_dkl.checker.faults.probe import Point
from symbolic_dkl.core.balls import precision
from symbolic_dkl.core.logic import SIGNS
from symbolic_dkl.core.sorts import Sort
from symbolic_dkl.core.terms import Term

Vector = list[float]
# Coordinates are logarithms, so this allows factors up to about 10**1000.
_REACH = 2300.0


class _Faulty(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


def descend(
    sampler: Sampler, start: Point, moving: Sequence[Term], relation: Term, *, relative: bool
) -> Iterator[Point]:
    """Points that may be faulty. Each moving variable slides towards or away from its nearest bound."""
    anchors = {x: _anchor(sampler, x, start[x]) for x in moving if isinstance(start[x], fmpq)}

    def placed(coordinates: Vector) -> Point:
        point = dict(start)
        for (x, anchor), u in zip(anchors.items(), coordinates, strict=True):
            with precision(64):
                factor = rational(arb(max(-_REACH, min(u, _REACH))).exp())
            value = anchor + rounded((start[x] - anchor) * factor, 17)
            point[x] = fmpq((value + fmpq(1, 2)).floor()) if x.sort is Sort.INTEGER else value
        return point

    def margin(coordinates: Vector) -> float:
        point = placed(coordinates)
        sampler.examiner.spend(1)
        value, faulty = sampler.examiner.margin(point, relation, relative=relative)
        if faulty and sampler.examiner.read(point).faulty:
            raise _Faulty(point)
        return value

    try:
        best = placed(_minimise(margin, len(anchors), 50 + 45 * len(anchors))) if anchors else None
    except _Faulty as found:
        yield found.point
        return
    if best is not None and 0 not in SIGNS[relation.op]:
        # A strict relation can fail by a tie alone, at a point that has to be named exactly.
        names = [[*lookalikes(best[x]), best[x]] if x.sort is Sort.REAL else [best[x]] for x in anchors]
        for values in islice(product(*names), 6):
            yield {**best, **dict(zip(anchors, values, strict=True))}


def _anchor(sampler: Sampler, x: Term, value: fmpq) -> fmpq:
    low, high = sampler.bounds[x]
    slack = int(x.sort is Sort.INTEGER)
    ends = [end + side * slack for end, side in ((low, -1), (high, 1)) if end is not None]
    return min(ends, key=lambda end: abs(end - value), default=fmpq(0))


def _minimise(f: Callable[[Vector], float], dimension: int, rounds: int) -> Vector:
    """The simplex method of Nelder and Mead (1965), from the origin."""
    corners = [[0.4 * (i == j) for j in range(dimension)] for i in range(-1, dimension)]
    simplex = sorted((f(corner), corner) for corner in corners)
    for _ in range(rounds // 2):
        (best, at_best), (worst, at_worst) = simplex[0], simplex[-1]
        if math.dist(at_best, at_worst) < 1e-9 or best == worst or max(map(abs, at_best)) > _REACH:
            break
        centre = [
            sum(column) / dimension for column in zip(*(corner for _, corner in simplex[:-1]), strict=True)
        ]

        def towards(origin: Vector, target: Vector, share: float) -> tuple[float, Vector]:
            corner = [a + share * (b - a) for a, b in zip(origin, target, strict=True)]
            return f(corner), corner

        trial = towards(centre, at_worst, -1)
        if trial[0] < best:
            trial = min(trial, towards(centre, at_worst, -2))
        elif trial[0] >= simplex[-2][0]:
            trial = towards(centre, at_worst, -0.5 if trial[0] < worst else 0.5)
        if trial[0] < worst:
            simplex[-1] = trial
        else:
            simplex[1:] = [towards(at_best, corner, 0.5) for _, corner in simplex[1:]]
        simplex.sort()
    return simplex[0][1]
