"""Probing a claim at rising precision, and measuring how near it comes to failing."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from flint import arb

from symbolic_dkl.core.enclosures.balls import NoValue, Number, precision
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import SIGNS, conjuncts
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.counterexamples.probe import NoMeaning, Point, Probe, Session, is_analytic

Status = Literal["holds", "refuted", "undefined", "outside", "unsure"]
# Bits for Arb and digits for mpmath.
Level = tuple[int, int]
_LEVELS = ((128, 7), (640, 16), (4096, 30))
_CONSTANT_LEVELS = (*_LEVELS, (32768, 45))
OUTSIDE = 1e4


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
        self.relations = [part for given in claim.given for part in conjuncts(given) if part.op in SIGNS]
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
                    # Seeming divergence is often slow convergence.
                    hasty = reading.status == "undefined" and probe.session.estimated and level is _LEVELS[0]
                    settled = not (reading.tied or hasty)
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
        """How safely the relation holds, and whether the claim seems faulty.

        Outside the hypotheses it is above `OUTSIDE`, and falls as they come nearer to being met.
        """
        with precision(_LEVELS[0][0]):
            probe = self.probe(point)
            status = self.status(probe)
            with suppress(NoMeaning, NoValue):
                if status == "holds":
                    return (_margin(probe, relation, relative) if relation.args else 0), False
                if status == "outside":
                    unmet = [part for part in self.relations if not probe.holds(part)]
                    misses = (math.exp(min(_margin(probe, part, True), 9)) for part in unmet)
                    return OUTSIDE + 1 + sum(misses) if unmet else math.inf, False
            return math.inf, status in ("refuted", "undefined")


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
    return max(-1e300, min(float(gap.log()), OUTSIDE - 1))
