"""Probing a claim at rising precision, and measuring how near it comes to failing."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from flint import arb

from symbolic_dkl.checker.faults.probe import NoMeaning, Point, Probe, Session, is_analytic
from symbolic_dkl.core.balls import NoValue, Number, precision
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.logic import SIGNS
from symbolic_dkl.core.terms import Term

Status = Literal["holds", "refuted", "undefined", "outside", "unsure"]
# Bits for Arb and digits for mpmath.
Level = tuple[int, int]
_LEVELS = ((128, 7), (640, 16), (4096, 30))
_CONSTANT_LEVELS = (*_LEVELS, (32768, 45))


@dataclass(frozen=True)
class Reading:
    status: Status
    # Whether it rests on an exact tie, which numbers alone cannot show.
    tied: bool = False

    @property
    def faulty(self) -> bool:
        return self.status in ("refuted", "undefined")


class Examiner:
    def __init__(self, claim: Claim, spend: Callable[[int], None]) -> None:
        self.claim, self.spend = claim, spend
        self.analytic = any(map(is_analytic, (claim.goal, *claim.given)))
        self.levels: tuple[Level, ...] = _LEVELS if claim.variables else _CONSTANT_LEVELS
        self.longest_sum: int | None = 40

    def probe(self, point: Point, level: Level = _LEVELS[0]) -> Probe:
        """To be used under `precision(level[0])`."""
        self.spend(1)
        return Probe(point, Session(self.spend, *level, self.longest_sum))

    def read(self, point: Point, *, doubt_ties: bool = False) -> Reading:
        """A fault is checked at higher precision; a tie that favours the claim only if it is doubted."""
        for level in self.levels:
            with precision(level[0]):
                probe = self.probe(point, level)
                reading = Reading(self.status(probe), probe.session.guessed)
                if reading.faulty:
                    settled = not reading.tied
                else:
                    unsure = reading.status == "unsure" and not probe.session.estimated
                    settled = not (doubt_ties and (reading.tied or unsure))
                if settled:
                    return reading
                if level is self.levels[-1] and reading.tied and probe.is_extreme():
                    return Reading("unsure", tied=True)
        return reading

    def status(self, probe: Probe) -> Status:
        try:
            for variable in probe.values:
                probe.value(variable)
            for hypothesis in self.claim.given:
                if not (met := probe.holds(hypothesis)):
                    return "unsure" if met is None else "outside"
        except (NoMeaning, NoValue):
            return "outside"
        try:
            holds = probe.holds(self.claim.goal)
        except NoMeaning:
            return "undefined"
        return "unsure" if holds is None else "holds" if holds else "refuted"

    def meets(self, point: Point, formulas: Iterable[Term]) -> bool:
        with precision(_LEVELS[0][0]):
            probe = self.probe(point)
            try:
                for variable in point:
                    probe.value(variable)
                return all(map(probe.holds, formulas))
            except (NoMeaning, NoValue):
                return False

    def value(self, point: Point, node: Term, level: Level = _LEVELS[0]) -> Number | None:
        with precision(level[0]):
            try:
                return self.probe(point, level).value(node)
            except (NoMeaning, NoValue):
                return None

    def margin(self, point: Point, relation: Term, *, relative: bool) -> tuple[float, bool]:
        """How safely the relation holds (infinite outside the hypotheses), and whether the claim seems faulty."""
        with precision(_LEVELS[0][0]):
            probe = self.probe(point)
            status = self.status(probe)
            if status != "holds":
                return math.inf, status in ("refuted", "undefined")
            try:
                return _margin(probe, relation, relative), False
            except (NoMeaning, NoValue):
                return math.inf, False


def _margin(probe: Probe, relation: Term, relative: bool) -> float:
    """The logarithm of the gap between the sides, so that no scale overflows a float."""
    left, right = map(probe.value, relation.args)
    gap = abs(arb(left - right))
    parts = [part for side in relation.args for part in (side.args if side.op == "add" else (side,))]
    if relative and sum(part.value != 0 for part in parts) > 1:
        gap /= sum(abs(arb(probe.value(part))) for part in parts)
    if not gap > 0:
        # A tie that the relation allows is no step towards a fault.
        return math.inf if 0 in SIGNS[relation.op] else -1e300
    return max(float(gap.log()), -1e300)
