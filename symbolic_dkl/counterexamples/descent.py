"""Local descent on the margin of a relation, for faults that fill only a thin region."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import precision
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, subterms
from symbolic_dkl.counterexamples.examine import OUTSIDE
from symbolic_dkl.counterexamples.numbers import lookalikes, rational, rounded
from symbolic_dkl.counterexamples.points import Sampler
from symbolic_dkl.counterexamples.probe import Point

Vector = list[float]
# Coordinates are logarithms, so this allows factors up to about 10**1000.
_REACH = 2300.0
_DIP_REACH = 8
_DIP_DEPTH = math.log(1e-6)


class _Faulty(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


class Descent:
    """Each moving variable slides towards or away from its nearest bound; the relation may be `True`."""

    def __init__(
        self, sampler: Sampler, start: Point, moving: Sequence[Term], relation: Term, *, relative: bool
    ) -> None:
        self.examiner, self.start, self.relation, self.relative = sampler.examiner, start, relation, relative
        self.anchors = {x: _anchor(sampler, x, start[x]) for x in moving if isinstance(start[x], fmpq)}
        self.strict = 0 not in SIGNS.get(relation.op, {0})
        # Where a run that met no fault came to rest.
        self.rest: Vector | None = None

    def placed(self, coordinates: Vector) -> Point:
        point = dict(self.start)
        for (x, anchor), u in zip(self.anchors.items(), coordinates, strict=True):
            with precision(64):
                factor = rational(arb(max(-_REACH, min(u, _REACH))).exp())
            value = anchor + rounded((self.start[x] - anchor) * factor, 17)
            point[x] = fmpq((value + fmpq(1, 2)).floor()) if x.sort is Sort.INTEGER else value
        return point

    def margin(self, coordinates: Vector) -> tuple[float, bool]:
        self.examiner.spend(1)
        return self.examiner.margin(self.placed(coordinates), self.relation, relative=self.relative)

    def run(self) -> Point:
        """The first faulty point on the way, or else the one with the least margin."""

        def margin_unless_faulty(coordinates: Vector) -> float:
            value, faulty = self.margin(coordinates)
            if faulty and self.examiner.read(point := self.placed(coordinates)).faulty:
                raise _Faulty(point)
            return value

        if not self.anchors:
            return self.start
        try:
            self.rest = _minimise(margin_unless_faulty, len(self.anchors), 25 + 23 * len(self.anchors))
        except _Faulty as found:
            return found.point
        return self.placed(self.rest)

    def named(self, end: Point) -> Iterator[Point]:
        """A strict relation can fail by a tie alone, at a point that has to be named exactly."""
        if self.strict and self.rest:
            names = [[*lookalikes(end[x]), end[x]] if x.sort is Sort.REAL else [end[x]] for x in self.anchors]
            for values in islice(product(*names), 6):
                yield {**end, **dict(zip(self.anchors, values, strict=True))}

    def ended_in_a_tie(self) -> bool:
        """Whether the margin of a strict relation all but vanishes in a dip that the hypotheses allow."""
        punctured = any(part.op == "!=" for given in self.examiner.claim.given for part in subterms(given))
        if not self.strict or not self.rest or punctured or max(map(abs, self.rest)) > _DIP_REACH:
            return False
        bottom = self.margin(self.rest)[0]
        beside = (self.margin([self.rest[0] + step, *self.rest[1:]])[0] for step in (-0.01, 0.01))
        return bottom < _DIP_DEPTH and all(bottom + 5 < margin < OUTSIDE for margin in beside)


def _anchor(sampler: Sampler, x: Term, value: fmpq) -> fmpq:
    low, high = sampler.bounds[x]
    slack = int(x.sort is Sort.INTEGER)
    ends = [end + side * slack for end, side in ((low, -1), (high, 1)) if end is not None]
    return min(ends, key=lambda end: abs(end - value), default=fmpq(0))


def _minimise(f: Callable[[Vector], float], dimension: int, rounds: int) -> Vector:
    """The simplex method of Nelder and Mead (1965), from the origin."""
    corners = [[0.4 * (i == j) for j in range(dimension)] for i in range(-1, dimension)]
    simplex = sorted((f(corner), corner) for corner in corners)
    for _ in range(rounds):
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
