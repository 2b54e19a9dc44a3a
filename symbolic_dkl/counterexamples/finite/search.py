"""Shapes in turn, each searched as a claim about plain numbers. Only the core's check of the model counts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, takewhile, zip_longest

from flint import fmpq

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.certificate import Certificate, Certified
from symbolic_dkl.core.models.model import is_plain
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.premises import assumed_finite
from symbolic_dkl.core.syntax.logic import all_of, negation
from symbolic_dkl.core.syntax.terms import ZERO, infinity, subterms
from symbolic_dkl.counterexamples.certify import certify_one_of
from symbolic_dkl.counterexamples.examine import Reading
from symbolic_dkl.counterexamples.finite.choices import Choices, Frontier, Haphazard
from symbolic_dkl.counterexamples.finite.lessons import Lessons, asserted
from symbolic_dkl.counterexamples.finite.sketch import Resketch, Sketch
from symbolic_dkl.counterexamples.finite.spelling import Spelling
from symbolic_dkl.counterexamples.numbers import closed
from symbolic_dkl.counterexamples.points import Scale
from symbolic_dkl.counterexamples.probe import Point
from symbolic_dkl.counterexamples.search import Hunt
from symbolic_dkl.counterexamples.shrink import shrinking
from symbolic_dkl.prover.engine.context import Effort, Search

# For all shapes together, and for one of them.
_STEPS = {Effort.QUICK: 200, Effort.ROUTINE: 900, Effort.THOROUGH: 4_000, Effort.EXHAUSTIVE: 8_000}
_SHAPE_STEPS = {Effort.QUICK: 60, Effort.ROUTINE: 130, Effort.THOROUGH: 350, Effort.EXHAUSTIVE: 400}
_SOLVER_STEPS = 150
# With more square roots than this, Z3 does work that it fails to count.
_MOST_ROOTS = 2
_SHRINKING_STEPS = 1_000
_PROOF_STEPS = 2_500
_MOST_FAILED_PROOFS = 4
# Written out, and counting each distinct subterm once.
_LARGEST_CLAIM, _MOST_PARTS = 30_000, 1_500
_LONGEST_SUM = 200
_MORE_ROUNDS = 6
_FEWEST_SHAPES = 3
_HAPHAZARD_SHAPES = 40
_FEW_UNKNOWNS = range(4, 15)
_SCALES = tuple(map(Scale, (0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 2)))


def find_model(claim: Claim, search: Search, effort: Effort) -> Certificate | None:
    key = ("models", claim)
    if key not in search.memory:
        search.memory[key] = _ModelHunt(claim, search)
    hunt: _ModelHunt = search.memory[key]
    return hunt.run(effort)


def models_passed(claim: Claim, search: Search) -> int:
    """In how many models the claim was seen to hold. 0 if the search saw a fault, or too little variety."""
    hunt: _ModelHunt | None = search.memory.get(("models", claim))
    if hunt is None or hunt.failed_proofs or hunt.is_partly_blind:
        return 0
    counts = [len(shape.hunt.itinerary.sound) for shape in hunt.shapes]
    # In the first shape most inequalities are equalities.
    return sum(counts) if sum(map(bool, counts[1:])) >= min(len(counts) - 1, _FEWEST_SHAPES) else 0


@dataclass(frozen=True)
class _Shape:
    sketch: Sketch
    hunt: Hunt


class _ModelHunt:
    def __init__(self, claim: Claim, search: Search) -> None:
        self.claim, self.search = claim, search
        self.lessons, self.frontier = Lessons(claim), Frontier()
        self.shapes: list[_Shape] = []
        self.failed_proofs = 0
        # The constants by which hypotheses bound something else, as the s of `Variance(X) <= s**2`.
        bounds = (part for given in claim.given for part in asserted(given) if part.op in ("<=", ">="))
        sides = (side for part in bounds if not is_plain(part) for side in part.args if is_plain(side))
        self.slack = frozenset().union(*(side.free for side in sides))
        # Whether even a small shape could not be written out.
        self.is_partly_blind = False
        # An integral or an endless supremum that the claim takes to exist is no fault where it does not.
        self.assumes_limits = any(
            p.op == "Integral" or any(map(infinity, p.args)) for p in assumed_finite(claim)
        )

    def run(self, effort: Effort) -> Certificate | None:
        stop = max(self.search.steps - _STEPS[effort], 0)
        for shape in self.widely(stop) if effort is Effort.EXHAUSTIVE else self.in_turn(stop):
            if self.search.steps <= stop or self.failed_proofs >= _MOST_FAILED_PROOFS:
                break
            points = self.points(shape.hunt, effort)
            found = shape.hunt.next_fault(points, _SHAPE_STEPS[effort], doubt_ties=False)
            if found is None or (found[1].status == "undefined" and self.assumes_limits):
                continue
            # A fault in hand is worth more than what is left of this round.
            with self.search.on_credit(_SHRINKING_STEPS + _PROOF_STEPS):
                certificate = self.pursue(shape, *found)
            if certificate:
                return certificate
            self.failed_proofs += 1
        return None

    def in_turn(self, stop: int) -> Iterator[_Shape]:
        yield from self.shapes[:]
        yield from self.new_shapes(stop)

    def new_shapes(self, stop: int) -> Iterator[_Shape]:
        while self.search.steps > stop and (choices := self.frontier.peek()):
            shape = self.shaped(choices)
            self.frontier.advance(choices)
            if shape:
                self.shapes.append(shape)
                yield shape

    def widely(self, stop: int) -> Iterator[_Shape]:
        """By turns a new shape, a haphazard one, and one of middling size again."""
        seeds = takewhile(lambda _: self.search.steps > stop, range(_HAPHAZARD_SHAPES))
        haphazard = (self.shaped(Haphazard(seed)) for seed in seeds)
        middling = [shape for shape in self.shapes if len(shape.sketch.unknowns) in _FEW_UNKNOWNS]
        again = self.shapes[:1] + (middling or self.shapes[1:]) * _MORE_ROUNDS
        return filter(None, chain.from_iterable(zip_longest(self.new_shapes(stop), haphazard, again)))

    def shaped(self, choices: Choices) -> _Shape | None:
        try:
            return self.sketched(choices)
        except (ClaimError, Refused):
            self.is_partly_blind |= sum(choices.levels.values()) < 2
            return None

    def sketched(self, choices: Choices) -> _Shape | None:
        coins = 1
        while True:
            self.search.spend(3)
            sketch = Sketch(self.claim, choices, self.lessons, coins)
            try:
                plain = sketch.plain_claim()
            except Resketch:
                coins = max(coins, len(sketch.coins))
                continue
            finally:
                self.search.spend(sketch.work // 10)
            if plain is None or (whole := all_of(plain.goal, *plain.given)).size > _LARGEST_CLAIM:
                return None
            self.search.spend(5 + sum(h.size for h in plain.given) // 3)
            if len(list(subterms(whole))) > _MOST_PARTS:
                return None
            return _Shape(sketch, Hunt(plain, self.search))

    def points(self, hunt: Hunt, effort: Effort) -> Iterator[Point | None]:
        """Z3 meets tight hypotheses and finds thin regions, where draws do neither."""
        sampler, itinerary = hunt.sampler, hunt.itinerary
        if not hunt.claim.variables:
            yield {}
            return
        hunt.examiner.longest_sum = _LONGEST_SUM if effort >= Effort.THOROUGH else hunt.examiner.longest_sum
        if effort is Effort.THOROUGH and _roots(hunt.claim) <= _MOST_ROOTS:
            yield itinerary.model(negation(meaning(hunt.claim.goal)), _SOLVER_STEPS)
        for turn, scale in enumerate(_SCALES):
            yield sampler.draw(scale)
            yield sampler.draw_coarsely(self.slack)
            yield from islice(itinerary.corners(), turn == 1)
        if effort is Effort.EXHAUSTIVE:
            for turn in range(4):
                yield from itinerary.descent(turn)
                yield from map(sampler.draw, _SCALES)
                yield from (sampler.draw_coarsely(self.slack) for _ in _SCALES)

    def pursue(self, shape: _Shape, point: Point, reading: Reading) -> Certificate | None:
        found = [(point, reading)]
        with self.search.at_most(_SHRINKING_STEPS):
            found.extend(_simpler(shape, point, reading))
        for point, reading in (found[-1], found[0])[: len(found)]:
            verdict: Certified = "undefined" if reading.status == "undefined" else "refuted"
            with self.search.at_most(_PROOF_STEPS // 2), suppress(Resketch, Refused):
                values = closed(point)
                tidy, raw = (Spelling(shape.sketch, values, tidy=way).witness() for way in (True, False))
                tests = [values.get(x, ZERO) for x in shape.sketch.tests]
                spellings = [raw] if tidy == raw else [tidy, raw]
                if certificate := certify_one_of(
                    self.claim, spellings, verdict, self.search, Effort.THOROUGH, tests
                ):
                    return certificate
        return None


def _roots(claim: Claim) -> int:
    return len({node for f in (claim.goal, *claim.given) for node in subterms(f) if node.op == "sqrt"})


def _simpler(shape: _Shape, point: Point, reading: Reading) -> Iterator[tuple[Point, Reading]]:
    """A function reads best with few terms, so its coefficients are first put to 0."""
    examiner, zeros = shape.hunt.examiner, []
    for x in (x for x in shape.sketch.coefficients if x in point):
        trial = {**point, x: fmpq(0)}
        if (found := examiner.read(trial, doubt_ties=True)).faulty and (reading.tied or not found.tied):
            point, reading = trial, found
            zeros.append(x)
            yield point, reading
    yield from shrinking(
        examiner, point, reading, [x for x in shape.hunt.sampler.variables if x not in zeros]
    )
