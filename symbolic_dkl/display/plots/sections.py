"""A claim's sides in floating point, at one point or along one variable. None of this is evidence."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, exact, precision
from symbolic_dkl.core.models.model import needs_a_model
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.rates import at_one_point
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, infinity
from symbolic_dkl.counterexamples.examine import Examiner, Status
from symbolic_dkl.counterexamples.numbers import literal
from symbolic_dkl.counterexamples.points import Sampler, Scale
from symbolic_dkl.counterexamples.probe import NoMeaning, Point, Probe, Value
from symbolic_dkl.verdicts.result import Result

_LEVEL = (256, 7)
_STEPS = 60_000
_LARGEST = 1e150
_MOST_VARIABLES = 10
_SIDES = ("left", "right")


class OverBudget(Exception):
    """The picture would take too long."""


@dataclass(frozen=True)
class Sample:
    status: Status
    # NaN where a side has no value that can be drawn.
    left: float = math.nan
    right: float = math.nan

    @property
    def fails(self) -> bool:
        return self.status in ("refuted", "undefined")


@dataclass(frozen=True)
class Section:
    """Samples along a variable, through a point at which it is `centre`."""

    variable: Term
    centre: float
    samples: dict[float, Sample]

    @property
    def interest(self) -> tuple[bool, bool, bool]:
        """Best is to see where failure starts, then a failing region, then a side that moves."""
        inside = [sample for sample in self.samples.values() if sample.status != "outside"]
        failing = sum(sample.fails for sample in inside)
        moves = any(len({v for s in inside if math.isfinite(v := getattr(s, side))}) > 1 for side in _SIDES)
        return moves and 1 < failing < len(inside) - 1, moves and failing < len(inside), moves


def has_numbers(claim: Claim) -> bool:
    """Whether numbers for its variables give values to the sides of a relation."""
    abstract = needs_a_model(claim) or at_one_point(claim) is not claim
    return bool(claim.goal.free and _relations(claim)) and not abstract


def written(value: Value) -> Term:
    """A slider's value as the decimal that it shows."""
    if isinstance(value, Term):
        return value
    decimal = f"{float(arb(value)):.15g}"
    return parse(decimal) if "e" not in decimal and exact(Fraction(decimal)) == value else literal(value)


def _relations(claim: Claim) -> list[Term]:
    return [part for part in conjuncts(claim.goal) if part.op in RELATIONS]


class Gauge:
    """Reads a claim near a starting point, within a budget of steps."""

    def __init__(self, result: Result) -> None:
        assert result.statement
        self.claim, self.steps = result.statement, _STEPS
        self.examiner = Examiner(self.claim, self.spend)
        self.examiner.longest_sum = 300
        self.followers = _definitions(self.claim)
        self.movable = [x for x in self.claim.variables if x not in self.followers]
        witness = result.witness
        self.start = {x: parse(witness[x.name]) for x in self.claim.variables} if witness else self.plain()
        # Of a chain, the link that fails.
        links = _relations(self.claim)
        self.relation = next((r for r in links if not self.examiner.meets(self.start, [r])), links[0])

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OverBudget

    def refill(self) -> None:
        self.steps = _STEPS

    def plain(self) -> Point:
        """Small values that meet the hypotheses, if a short search finds any."""
        sampler = Sampler(self.claim, self.examiner)
        attempts = (sampler.draw(scale, on_edges=0) for scale in [Scale.PLAIN] * 20 + [Scale.ORDINARY] * 20)
        return next(filter(None, attempts), None) or dict.fromkeys(self.claim.variables, fmpq(1))

    def number(self, point: Point, node: Term) -> float:
        with precision(_LEVEL[0]):
            return _number(self.examiner.probe(point, _LEVEL), node)

    def moved(self, point: Point, x: Term, value: float) -> Point:
        """With a decimal for one variable. Those that an equation defines follow it."""
        decimal = Fraction(round(value)) if x.sort is Sort.INTEGER else Fraction(f"{value:.15g}")
        return {**point, x: exact(decimal), **self.followers}

    def unmet(self, point: Point) -> list[Term]:
        return [given for given in self.claim.given if not self.examiner.meets(point, [given])]

    def sample(self, point: Point) -> Sample:
        with precision(_LEVEL[0]):
            probe = self.examiner.probe(point, _LEVEL)
            if (status := self.examiner.status(probe)) == "outside":
                return Sample(status)
            return Sample(status, *(_number(probe, side) for side in self.relation.args))

    def section(self, point: Point, x: Term, low: float, high: float, count: int) -> Section:
        centre = self.number(point, x)
        samples = {at: self.sample(self.moved(point, x, at)) for at in _grid(x, low, high, count)}
        samples[centre] = self.sample(point)
        return Section(x, centre, dict(sorted(samples.items())))

    def window(self, point: Point, x: Term, zoom: float = 1) -> tuple[float, float] | None:
        """A range about the point, cut to the hypotheses. None if they pin the variable."""
        centre = self.number(point, x)
        if not math.isfinite(centre):
            return None
        least = 6 if x.sort is Sort.INTEGER else 3 if abs(centre) > 0.05 or not centre else 0
        reach = max(2 * abs(centre), least) * zoom
        for _ in range(4):
            grid = _grid(x, centre - reach, centre + reach, 61)
            inside = [at for at in grid if self.examiner.meets(self.moved(point, x, at), self.claim.given)]
            if len(inside) > (1 if x.sort is Sort.INTEGER else 4):
                return min(centre, *inside), max(centre, *inside)
            reach /= 10
        return None

    def surveys(self) -> Iterator[Section]:
        """Coarse sections through the start: along each variable, and then wider and narrower."""
        variables = [x for x in self.movable if x in self.relation.free or self.followers]
        for zoom in (1, 10, 0.1, 0.005):
            for x in variables[:_MOST_VARIABLES]:
                if ends := self.window(self.start, x, zoom):
                    yield self.section(self.start, x, *ends, 7 if self.examiner.analytic else 17)

    def most_telling(self) -> Section | None:
        """A coarse section. An equation fails almost everywhere, so its first moving one will do."""
        found: list[Section] = []
        enough = 2 if self.relation.op in ("==", "!=") and self.sample(self.start).status == "refuted" else 0
        with suppress(OverBudget):
            for section in self.surveys():
                found.append(section)
                if section.interest[enough]:
                    break
        self.refill()
        return max(found, key=lambda section: section.interest, default=None)

    def finely(self, point: Point, x: Term, low: float, high: float) -> Section:
        return self.section(point, x, low, high, 25 if self.examiner.analytic else 121)


def _number(probe: Probe, node: Term) -> float:
    with suppress(NoMeaning, NoValue):
        if not infinity(node) and abs(value := arb(probe.value(node))) < _LARGEST:
            return float(value)
    return math.nan


def _grid(x: Term, low: float, high: float, count: int) -> list[float]:
    places = (low + (high - low) * i / (count - 1) for i in range(count))
    return sorted({float(round(at) if x.sort is Sort.INTEGER else f"{at:.15g}") for at in places})


def _definitions(claim: Claim) -> dict[Term, Value]:
    """The variables that a hypothesis such as `q == 1 - p` gives in terms of others."""
    found: dict[Term, Term] = {}
    for equation in (part for given in claim.given for part in conjuncts(given) if part.op == "=="):
        for x, value in (equation.args, equation.args[::-1]):
            used = value.free.union(*(other.free for other in found.values()))
            if x.op == "var" and x not in found and x not in used and value.sort.fits(x.sort):
                found[x] = value
                break
    return dict(found)
