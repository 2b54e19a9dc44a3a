"""The order in which points are tried, and what is remembered from one effort to the next."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from itertools import count, cycle, islice

from flint import fmpq

from symbolic_dkl.checker.context import Effort, Search
from symbolic_dkl.checker.faults.certify import certify, witnesses
from symbolic_dkl.checker.faults.descent import descend
from symbolic_dkl.checker.faults.examine import Examiner, Reading
from symbolic_dkl.checker.faults.numbers import closed
from symbolic_dkl.checker.faults.points import Sampler, Scale
from symbolic_dkl.checker.faults.probe import Point
from symbolic_dkl.checker.faults.shrink import shrinking
from symbolic_dkl.core.certificate import Certificate, Certified
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.logic import conjuncts, disjuncts, negation
from symbolic_dkl.core.meaning import defined, meaning
from symbolic_dkl.core.sorts import RELATIONS, Sort
from symbolic_dkl.core.terms import TRUE, Term, infinity, subterms

_SEARCH_STEPS = {Effort.QUICK: 40, Effort.ROUTINE: 80, Effort.THOROUGH: 2_500, Effort.EXHAUSTIVE: 7_000}
_ROUTINE_ANALYTIC_STEPS = 300
# For all the proofs that one call attempts.
_PROOF_STEPS = {Effort.QUICK: 300, Effort.ROUTINE: 3_000, Effort.THOROUGH: 6_000, Effort.EXHAUSTIVE: 10_000}
_SHRINKING_STEPS = 1_000
_CANDIDATES = 3
_ABSTRACT = frozenset({"index", "apply", "Expectation", "Variance", "Probability", "Convex", "Independent"})


def find_fault(claim: Claim, search: Search, effort: Effort) -> Certificate | None:
    """A certificate that the claim is false or undefined at some point that meets its hypotheses."""
    hunt = hunt_for(claim, search)
    return hunt and hunt.run(effort)


def suspicion(claim: Claim, search: Search) -> str | None:
    """Where the claim seemed to fail, in the searches so far, without a certificate to show it."""
    hunt = hunt_for(claim, search)
    if hunt is None or not hunt.suspects:
        return None
    point, reading = hunt.suspects[0]
    place = ", ".join(f"{name} = {value}" for name, value in witnesses(claim, point)[0].items())
    fault = "to be undefined" if reading.status == "undefined" else "to fail"
    return f"it seems {fault}{f' at {place}' if place else ''}, but that could not be certified"


def satisfying_point(claim: Claim, search: Search) -> Mapping[Term, Term] | None:
    """Exact values that meet the hypotheses; an equation among them is checked only numerically."""
    hunt = hunt_for(claim, search)
    point = hunt and hunt.satisfying_point()
    return None if point is None else closed(point)


def hunt_for(claim: Claim, search: Search) -> "Hunt | None":
    """None for a claim about more than plain numbers, whose witness would be a whole model."""
    key = ("faults", claim)
    if key not in search.memory:
        nodes = (node for formula in (claim.goal, *claim.given) for node in subterms(formula))
        abstract = any(
            node.op in _ABSTRACT or node.random or node.sort in (Sort.VECTOR, Sort.SET) for node in nodes
        )
        search.memory[key] = None if abstract else Hunt(claim, search)
    hunt: Hunt | None = search.memory[key]
    return hunt


class Hunt:
    def __init__(self, claim: Claim, search: Search) -> None:
        self.claim, self.search = claim, search
        self.examiner = Examiner(claim, search.spend)
        self.sampler = Sampler(claim, self.examiner)
        self.seen: set[Hashable] = set()
        # Points that meet the hypotheses: where the claim holds, seems to fail, and could not be evaluated.
        self.sound: list[Point] = []
        self.suspects: list[tuple[Point, Reading]] = []
        self.unsure: list[Point] = []
        self.efforts: set[Effort] = set()
        # In the current call: the points sent to be certified, and the steps left for proofs.
        self.attempts: list[Reading] = []
        self.proof_steps = 0

    def run(self, effort: Effort) -> Certificate | None:
        thorough = effort >= Effort.THOROUGH
        self.sampler.curious = thorough
        self.examiner.longest_sum = None if effort is Effort.EXHAUSTIVE else 300 if thorough else 40
        self.proof_steps = _PROOF_STEPS[effort]
        steps = max(_SEARCH_STEPS[effort], _ROUTINE_ANALYTIC_STEPS * self.examiner.analytic)
        steps = steps if self.claim.variables else 4 * steps
        self.attempts, points = [], self.points(effort)
        while len(self.attempts) < _CANDIDATES:
            before = self.search.steps
            found = self.next_fault(points, steps, doubt_ties=thorough)
            steps -= before - self.search.steps
            if found is None:
                break
            if certificate := self.pursue(*found, effort):
                return certificate
        self.efforts.add(effort)
        return self.last_resort() if effort is Effort.EXHAUSTIVE else None

    def last_resort(self) -> Certificate | None:
        """The prover at its strongest: on the first suspect, or blindly where numbers say nothing."""
        attempts = [(point, _verdict(reading)) for point, reading in self.suspects[:1]]
        if not self.sound and not self.suspects:
            attempts = [(point, verdict) for point in self.unsure[:2] for verdict in ("refuted", "undefined")]
        return next(filter(None, (self.certify(*attempt, Effort.EXHAUSTIVE) for attempt in attempts)), None)

    def next_fault(
        self, points: Iterator[Point | None], steps: int, *, doubt_ties: bool
    ) -> tuple[Point, Reading] | None:
        with self.search.at_most(max(steps, 0)):
            for point in points:
                self.search.spend(1)
                if point is None or (key := (doubt_ties, frozenset(point.items()))) in self.seen:
                    continue
                # Ties are doubted at every constant, but only at some points, since that is slow.
                doubt = doubt_ties and (
                    not point or len(self.seen) % (16 if self.examiner.analytic else 3) == 0
                )
                reading = self.examiner.read(point, doubt_ties=doubt)
                self.seen.update([key] if point else [])
                # Ties that could not be shown must not crowd out a clear violation.
                if reading.faulty and not (reading.tied and sum(other.tied for other in self.attempts) > 1):
                    return point, reading
                if reading.status in ("holds", "unsure"):
                    (self.sound if reading.status == "holds" else self.unsure).append(point)
        return None

    def pursue(self, point: Point, reading: Reading, effort: Effort) -> Certificate | None:
        """Certify the simplest form of a faulty point; if that one has failed before, the point itself."""
        found = [(point, reading)]
        with self.search.at_most(
            _SHRINKING_STEPS * (1 + (effort > Effort.ROUTINE)) // (1 + len(self.attempts))
        ):
            found.extend(shrinking(self.examiner, point, reading, self.sampler.variables))
        point, reading = suspect = found[0] if found[-1] in self.suspects else found[-1]
        self.suspects.append(suspect)
        self.attempts.append(reading)
        # A clear violation deserves the calculus tactics at once: no search for a proof can succeed.
        return self.certify(
            point, _verdict(reading), effort if reading.tied else max(effort, Effort.THOROUGH)
        )

    def certify(self, point: Point, verdict: Certified, effort: Effort) -> Certificate | None:
        before = self.search.steps
        with self.search.at_most(max(self.proof_steps * 2 // 3, 100)):
            if certificate := certify(self.claim, point, verdict, self.search, effort):
                return certificate
        self.proof_steps -= before - self.search.steps
        return None

    def points(self, effort: Effort) -> Iterator[Point | None]:
        sampler, thorough = self.sampler, effort >= Effort.THOROUGH
        if (every := sampler.every_point(300 if thorough else 10)) is not None:
            yield from every
            return
        gentle = self.examiner.analytic or not thorough
        scales = cycle(map(Scale, (0, 0, 1, 0, 1, 0, 2) if gentle else (0, 1, 0, 2, 1, 3, 0, 1, 2, 3, 4)))
        yield from map(sampler.draw, islice(scales, 12 if not thorough else 20 if gentle else 120))
        if not thorough:
            return
        if effort is Effort.THOROUGH:
            yield self.model(negation(meaning(self.claim.goal)), 600)
            if not self.sound:
                yield self.model(None, 300)
        for turn in count():
            yield from map(sampler.draw, islice(scales, 25))
            yield from self.descent(turn)
            if turn % 4 == 1:
                yield from self.sweep(effort)
            if self.examiner.analytic:
                yield sampler.draw(Scale.HUGE)

    def model(self, wanted: Term | None, steps: int) -> Point | None:
        """Z3's point that meets the hypotheses, and the wanted formula too."""
        from symbolic_dkl.checker.faults.models import model

        given = [part for hypothesis in self.claim.given for part in conjuncts(meaning(hypothesis))]
        return model(self.examiner, self.sampler.variables, [*given, wanted or TRUE], steps)

    @cached_property
    def targets(self) -> list[Term]:
        """The relations whose margins are worth reducing: the goal's, and conditions that it needs."""

        def relations(formula: Term) -> list[Term]:
            parts = (case for part in conjuncts(formula) for case in disjuncts(part)[:1])
            return [p for p in parts if p.op in RELATIONS and p.op != "==" and not any(map(infinity, p.args))]

        conditions = [c for c in relations(defined(self.claim.goal)) if not self.sampler.ranges.holds(c)]
        return relations(self.claim.goal) * (1 + len(conditions)) + conditions

    def descent(self, turn: int) -> Iterator[Point]:
        if not self.targets or not self.sound:
            return
        choose = self.sampler.random
        relation, relative = self.targets[0] if turn == 0 else choose.choice(self.targets), turn % 3 != 2
        # The nearest point is often on its way to a harmless equality, so most starts are chosen less greedily.
        starts = choose.choices(self.sound, k=choose.choice((1, 3, 10)) if turn else 10)
        start = min(starts, key=lambda point: self.examiner.margin(point, relation, relative=relative)[0])
        moving = [x for x in self.sampler.variables if isinstance(start[x], fmpq)]
        if moving and turn % 2:
            moving = choose.sample(moving, choose.choice((1, 1, min(2, len(moving)))))
        yield from descend(self.sampler, start, moving, relation, relative=relative)

    def sweep(self, effort: Effort) -> Iterator[Point]:
        """One integer through its first values, since a fault may lie at only one of them."""
        integers = [
            x for x in self.sampler.variables if x.sort is Sort.INTEGER and x not in self.sampler.defined
        ]
        if integers and self.sound:
            x, start = self.sampler.random.choice(integers), self.sampler.random.choice(self.sound)
            low = self.sampler.bounds[x][0]
            first = fmpq(-20) if low is None else low
            yield from ({**start, x: first + k} for k in range(130 if effort is Effort.EXHAUSTIVE else 45))

    def satisfying_point(self) -> Point | None:
        hypotheses = Examiner(Claim(TRUE, self.claim.given, self.claim.declared), self.search.spend)

        def points() -> Iterator[Point | None]:
            yield from self.sound[:3]
            yield from (self.sampler.draw(Scale(turn % 2)) for turn in range(12))
            yield self.model(None, 300)
            yield from (self.sampler.draw(Scale(turn % 5)) for turn in range(100))

        with self.search.at_most(1_500):
            for point in points():
                if point is not None and hypotheses.read(point, doubt_ties=True).status == "holds":
                    return point
        return None


def _verdict(reading: Reading) -> Certified:
    return "undefined" if reading.status == "undefined" else "refuted"
