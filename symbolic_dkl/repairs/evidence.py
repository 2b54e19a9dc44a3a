"""Points at which a claim seems to hold or fail. They sift proposals, and decide nothing."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import cycle, islice

from flint import fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, exact, precision
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.models import model
from symbolic_dkl.core.models.witness import at_witness
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.counterexamples.examine import Examiner, Level, Status
from symbolic_dkl.counterexamples.numbers import rational
from symbolic_dkl.counterexamples.point_order import Itinerary
from symbolic_dkl.counterexamples.points import Sampler, Scale
from symbolic_dkl.counterexamples.probe import NoMeaning, Point, Probe, Value
from symbolic_dkl.prover.engine.context import Effort, Search

FAULTY = ("refuted", "undefined")
_FIRST_LEVEL = (128, 7)
_SCALES = tuple(map(Scale, (0, 1, 0, 1, 2)))
_DRAWS, _DRAWING_STEPS = 40, 900
_HUNTING_STEPS = {Effort.ROUTINE: 250, Effort.THOROUGH: 1_300}


def is_plain(*formulas: Term) -> bool:
    """Whether they speak only of numbers, so that a point gives every name a value."""
    return all(model.is_plain(formula) and formula.op != "Lesssim" for formula in formulas)


class _Recalling(Examiner):
    """Estimates an integral, sum or limit once at each point, for all the variants of a claim."""

    def __init__(self, claim: Claim, search: Search) -> None:
        super().__init__(claim, search.spend)
        self.memory = search.memory

    def probe(self, point: Point, level: Level = _FIRST_LEVEL) -> Probe:
        probe = super().probe(point, level)
        if self.claim.goal.binders:
            key = ("last probe", frozenset(point.items()), level)
            if earlier := self.memory.get(key):
                probe.known.update({node: v for node, v in earlier.known.items() if node.bound is not None})
            self.memory[key] = probe
        return probe


class Evidence:
    """For a claim that is not plain there are no points, and only its model can rule a proposal out."""

    def __init__(self, claim: Claim, search: Search, witness: Mapping[str, str] | None = None) -> None:
        self.claim, self.search = claim, search
        self.plain = is_plain(claim.goal, *claim.given)
        self.model = None if self.plain else witness
        self.good: list[Point] = []
        self.bad: list[Point] = []
        # By the identity of a kept point: its probe, and the hypotheses that were tested there.
        self.tested: dict[int, tuple[Probe, dict[Term, bool]]] = {}
        if self.plain:
            if witness is not None and (point := _point(claim, witness)) is not None:
                self.bad.append(_following_definitions(point, claim))
            self.draw(claim, _DRAWS)

    @property
    def has_a_fault(self) -> bool:
        return bool(self.bad or self.model)

    def draw(self, within: Claim, count: int) -> None:
        """Add points that meet the hypotheses of a variant."""
        with self.search.at_most(min(_DRAWING_STEPS, self.search.steps // 4)):
            sampler = Sampler(within, _Recalling(within, self.search))
            for point in islice(map(sampler.draw, cycle(_SCALES)), count):
                if point is not None:
                    self.add(point)

    def add(self, point: Point) -> None:
        if point in self.good or point in self.bad:
            return
        status = self.status(self.claim, point)
        if status in FAULTY:
            self.bad.append(point)
        # Curves cross by accident, and no hypothesis should be built on that.
        elif status == "holds" and (self.claim.goal.op != "==" or self.holds_around(self.claim, point)):
            self.good.append(point)

    def holds_around(self, variant: Claim, point: Point) -> bool:
        """Whether it still holds when every real variable that no equation determines moves a little."""
        examiner = _Recalling(variant, self.search)
        determined = Sampler(variant, examiner).defined if any(g.op == "==" for g in variant.given) else []
        moved = dict(point)
        for count, x in enumerate(x for x in variant.variables if x.sort is Sort.REAL):
            if x not in determined:
                if (value := rational(examiner.value(point, x))) is None:
                    return False
                moved[x] = value + (abs(value) or 1) * fmpq((-1) ** count, 1009 + 700 * count)
        return moved == point or self.status(variant, moved) == "holds"

    def status(self, variant: Claim, point: Point) -> Status:
        examiner = _Recalling(variant, self.search)
        examiner.longest_sum = 200
        examiner.levels = examiner.levels[:1] if examiner.analytic else examiner.levels
        return examiner.read(_following_definitions(point, variant)).status

    def meets(self, point: Point, hypothesis: Term) -> bool:
        if id(point) not in self.tested:
            self.tested[id(point)] = Examiner(self.claim, self.search.spend).probe(point), {}
        probe, truths = self.tested[id(point)]
        if hypothesis not in truths:
            truths[hypothesis] = False
            probe.session.count(3)
            with precision(_FIRST_LEVEL[0]), suppress(NoMeaning, NoValue):
                truths[hypothesis] = bool(probe.holds(hypothesis))
        return truths[hypothesis]

    def among(self, points: Iterable[Point], hypotheses: Iterable[Term]) -> list[Point]:
        wanted = tuple(hypotheses)
        return [point for point in points if all(self.meets(point, one) for one in wanted)]

    def rules_out(self, variant: Claim) -> bool:
        if self.model:
            self.search.spend(3)
            with suppress(ClaimError, Refused), precision(_FIRST_LEVEL[0]):
                goal, *given = (Evaluator({}).holds(meaning(f)) for f in at_witness(variant, self.model)[1])
                return goal is False and all(given)
        return any(self.status(variant, point) in FAULTY for point in (*self.bad, *self.good[:8]))

    def counterexample(self, variant: Claim, effort: Effort) -> Point | None:
        """A new point at which a variant seems to fail. It is kept for the proposals to come."""
        if not self.plain or not variant.variables:
            return None
        examiner = _Recalling(variant, self.search)
        with self.search.at_most(min(_HUNTING_STEPS[effort], self.search.steps // 3)):
            itinerary = Itinerary(Sampler(variant, examiner))
            for point in itinerary.points(effort):
                self.search.spend(1)
                status = "outside" if point is None else examiner.read(point).status
                if point is not None and status == "holds":
                    itinerary.sound.append(point)
                elif point is not None and status in FAULTY and not _may_be_slow(examiner, point, status):
                    self.add(point)
                    return point
        return None


def _may_be_slow(examiner: Examiner, point: Point, status: Status) -> bool:
    """Very near the edge of convergence, numbers cannot tell slow convergence from divergence."""
    is_extreme = any(isinstance(value, fmpq) and value.height_bits() > 10 for value in point.values())
    return status == "undefined" and examiner.analytic and is_extreme


def _point(claim: Claim, witness: Mapping[str, str]) -> Point | None:
    try:
        values = {x: parse(witness[x.name]) for x in claim.variables}
    except (ClaimError, KeyError):
        return None
    return {x: value if value.value is None else exact(value.value) for x, value in values.items()}


def _following_definitions(point: Point, claim: Claim) -> Point:
    """The point with `x` tied to its formula wherever a hypothesis says `x == formula`."""
    tied: dict[Term, Value] = dict(point)
    for equation in (part for given in claim.given for part in conjuncts(given) if part.op == "=="):
        x, formula = equation.args
        circular = any(v is x or _depends(tied, v, x) for v in formula.free)
        if x in tied and formula.sort.fits(x.sort) and not circular:
            tied[x] = formula
    return tied


def _depends(point: Point, variable: Term, on: Term) -> bool:
    value = point.get(variable)
    return isinstance(value, Term) and any(v is on or _depends(point, v, on) for v in value.free)
