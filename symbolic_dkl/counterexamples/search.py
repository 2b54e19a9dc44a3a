"""Finding, shrinking and certifying a fault, and what is remembered from one effort to the next."""

from collections.abc import Hashable, Iterator, Mapping

from symbolic_dkl.core.kernel.certificate import Certificate, Certified
from symbolic_dkl.core.models.model import needs_a_model
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.rates import at_one_point
from symbolic_dkl.core.syntax.terms import TRUE, Term, subterms
from symbolic_dkl.counterexamples.certify import certify, witnesses
from symbolic_dkl.counterexamples.examine import Examiner, Reading
from symbolic_dkl.counterexamples.numbers import closed
from symbolic_dkl.counterexamples.point_order import Itinerary
from symbolic_dkl.counterexamples.points import Sampler
from symbolic_dkl.counterexamples.probe import Point
from symbolic_dkl.counterexamples.shrink import shrinking
from symbolic_dkl.prover.engine.context import Effort, Search

_SEARCH_STEPS = {Effort.QUICK: 40, Effort.ROUTINE: 80, Effort.THOROUGH: 2_500, Effort.EXHAUSTIVE: 7_000}
_ROUTINE_ANALYTIC_STEPS = 300
# For the first point that a call tries to certify; each further one gets half as many.
_PROOF_STEPS = {Effort.QUICK: 300, Effort.ROUTINE: 1_500, Effort.THOROUGH: 4_000, Effort.EXHAUSTIVE: 7_000}
_SHRINKING_STEPS = 1_200
_CANDIDATES = 3
_FAULTS: tuple[Certified, ...] = ("refuted", "undefined")


def suspicion(claim: Claim, search: Search) -> str | None:
    """Where the claim seemed to fail, in the searches so far, without a certificate to show it."""
    hunt = hunt_for(claim, search)
    if hunt is None:
        return None
    if hunt.suspects:
        point, reading = hunt.suspects[0]
        fault = "to be undefined" if reading.status == "undefined" else "to fail"
        return f"it seems {fault}{_place('at', claim, point)}, but that could not be certified"
    for point in hunt.itinerary.close_calls:
        return f"two quantities that must differ seem to meet{_place('near', claim, point)}"
    return None


def _place(preposition: str, claim: Claim, point: Point) -> str:
    values = ", ".join(f"{name} = {value}" for name, value in witnesses(claim, point)[0].items())
    return f" {preposition} {values}" if values else ""


def satisfying_point(claim: Claim, search: Search) -> Mapping[Term, Term] | None:
    """Exact values that meet the hypotheses; an equation among them is checked only numerically."""
    hunt = hunt_for(claim, search)
    point = None if hunt is None else hunt.satisfying_point()
    return None if point is None else closed(point)


def hunt_for(claim: Claim, search: Search) -> "Hunt | None":
    """None for a claim about more than plain numbers, or about rates, whose witness is more than a point."""
    key = ("faults", claim)
    if key not in search.memory:
        search.memory[key] = (
            None if needs_a_model(claim) or at_one_point(claim) is not claim else Hunt(claim, search)
        )
    hunt: Hunt | None = search.memory[key]
    return hunt


class Hunt:
    def __init__(self, claim: Claim, search: Search) -> None:
        self.claim, self.search = claim, search
        self.examiner = Examiner(claim, search.spend)
        self.sampler = Sampler(claim, self.examiner)
        self.itinerary = Itinerary(self.sampler)
        self.seen: set[Hashable] = set()
        # Points that meet the hypotheses: where the claim seems to fail, and where it could not be evaluated.
        self.suspects: list[tuple[Point, Reading]] = []
        self.unsure: list[Point] = []
        self.efforts: set[Effort] = set()
        # The points sent to be certified in the current call.
        self.attempts: list[tuple[Point, Reading]] = []

    def run(self, effort: Effort) -> Certificate | None:
        self.attempts = self.suspects[:1] if effort is Effort.EXHAUSTIVE else []
        for point, reading in self.attempts:
            if certificate := self.certify(point, _verdict(reading), effort):
                return certificate
        if certificate := self.explore(effort):
            return certificate
        self.efforts.add(effort)
        if effort is not Effort.EXHAUSTIVE or self.suspects:
            return None
        # Numbers say nothing here, or miss a limit's isolated gaps; the prover may see more.
        has_limit = any(node.op == "Limit" for node in subterms(self.claim.goal))
        points = [] if self.itinerary.sound else self.unsure[:1]
        if has_limit and not points and (plain := self.satisfying_point()) is not None:
            points = [plain]
        guesses = (self.certify(point, verdict, effort) for point in points for verdict in _FAULTS)
        return next(filter(None, guesses), None)

    def explore(self, effort: Effort) -> Certificate | None:
        steps = max(_SEARCH_STEPS[effort], _ROUTINE_ANALYTIC_STEPS * self.examiner.analytic)
        # Some of the caller's budget is kept for shrinking and proof.
        steps = min(steps if self.claim.variables else 4 * steps, self.search.steps * 2 // 3)
        points = self.itinerary.points(effort)
        for _ in range(_CANDIDATES):
            before = self.search.steps
            found = self.next_fault(points, steps, doubt_ties=effort >= Effort.THOROUGH)
            steps -= before - self.search.steps
            if found is None:
                break
            if certificate := self.pursue(*found, effort):
                return certificate
        return None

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
                self.seen.update([key] if point and reading.status != "unsure" else [])
                # Ties that could not be shown must not crowd out a clear violation.
                if reading.faulty and not (
                    reading.tied and sum(other.tied for _, other in self.attempts) > 1
                ):
                    return point, reading
                if reading.status in ("holds", "unsure"):
                    (self.itinerary.sound if reading.status == "holds" else self.unsure).append(point)
        return None

    def pursue(self, point: Point, reading: Reading, effort: Effort) -> Certificate | None:
        """Certify the simplest form of a faulty point; if that one has just failed, the point itself."""
        found = [(point, reading)]
        with self.search.at_most(min(_SHRINKING_STEPS // (1 + len(self.attempts)), self.search.steps // 3)):
            found.extend(shrinking(self.examiner, point, reading, self.sampler.variables))
        suspect = next((form for form in (found[-1], found[0]) if form not in self.attempts), None)
        if suspect is None:
            return None
        self.suspects.append(suspect)
        self.attempts.append(suspect)
        point, reading = suspect
        # A clear violation deserves the calculus tactics at once: no search for a proof can succeed.
        needed = effort if reading.tied else max(effort, Effort.THOROUGH)
        return self.certify(point, _verdict(reading), needed)

    def certify(self, point: Point, verdict: Certified, effort: Effort) -> Certificate | None:
        with self.search.at_most(
            min(_PROOF_STEPS[effort] >> len(self.attempts[1:]), self.search.steps * 3 // 4)
        ):
            return certify(self.claim, point, verdict, self.search, effort)
        return None

    def satisfying_point(self) -> Point | None:
        hypotheses = Examiner(Claim(TRUE, self.claim.given, self.claim.declared), self.search.spend)

        with self.search.at_most(1_500):
            for point in self.itinerary.satisfying():
                if point is not None and hypotheses.read(point, doubt_ties=True).status == "holds":
                    return point
        return None


def _verdict(reading: Reading) -> Certified:
    return "undefined" if reading.status == "undefined" else "refuted"
