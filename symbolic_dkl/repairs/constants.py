"""An inequality with another constant: one of its own numbers, or a new factor on a side."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import fmpq

from symbolic_dkl.core.enclosures.balls import exact
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import eq, negation
from symbolic_dkl.core.syntax.terms import Term, infinity, subterms
from symbolic_dkl.counterexamples.probe import Point, as_term
from symbolic_dkl.repairs.evidence import FAULTY
from symbolic_dkl.repairs.places import Place, places
from symbolic_dkl.repairs.thresholds import crossing, decimal, exact_forms
from symbolic_dkl.repairs.trials import Proposal, Trials
from symbolic_dkl.verdicts.result import Result

_MOST_CONSTANTS, _ROUNDS = 5, 6
# A constant that has to move further than this factor is not the fault.
_FURTHEST = 1000


@dataclass(frozen=True)
class Constant:
    place: Place
    # Whether it is a factor 1 that is not written, in front of the place.
    is_new: bool = False

    @property
    def value(self) -> fmpq:
        number = self.place.node.value
        return fmpq(1) if self.is_new or number is None else exact(number)

    @property
    def is_linear(self) -> bool:
        return all(
            parent.op in ("add", "neg", "mul") or (parent.op == "div" and at == 0)
            for parent, at in list(self.place.ancestors)[:-1]
        )

    @property
    def digits(self) -> int:
        """As many as it was written with, and at least three."""
        written = "" if self.is_new else str(self.place.node).replace(".", "").lstrip("-0")
        return min(max(len(written), 3), 6)

    @property
    def is_rounded(self) -> bool:
        """Whether it is a decimal that scales or shifts a side."""
        return not self.is_new and self.is_linear and _has_decimal(self.place.node)

    def set_to(self, claim: Claim, number: Term) -> Claim:
        return self.place.claim_with(claim, number * self.place.node if self.is_new else number)


def has_rounded_constant(claim: Claim) -> bool:
    return any(constant.is_rounded for constant in _constants(claim))


def _has_decimal(formula: Term) -> bool:
    return any(node.op == "num" and "." in node.name for node in subterms(formula))


def other_constant(trials: Trials) -> Iterator[Result]:
    if not trials.evidence.bad:
        return trials.first(_usual_factors(trials.claim))
    undecided = len(trials.undecided)
    for constant in _constants(trials.claim)[:_MOST_CONSTANTS]:
        with trials.search.at_most(trials.search.steps * 2 // 3), suppress(ClaimError):
            if result := _tuned(trials, constant):
                return iter([result])
        if len(trials.undecided) > undecided:
            break
    return iter(())


def _usual_factors(claim: Claim) -> Iterator[Proposal]:
    """With no point to measure the fault at, the larger side is doubled."""
    larger = int(claim.goal.op[0] == "<")
    if not infinity(side := claim.goal.args[larger]) and side.value != 0:
        doubled = Place((claim.goal, side), (larger,)).claim_with(claim, 2 * side)
        yield Proposal(doubled, f"a constant that works is 2, as a factor of {side}")


def _constants(claim: Claim) -> list[Constant]:
    """Decimals are the likeliest to be wrong; then coefficients, the right side's first."""
    goal = claim.goal
    numbers = [
        Constant(place)
        for formula in (goal, *filter(_has_decimal, claim.given))
        for place in places(formula)
        if place.node.value is not None and not place.is_under_a_binder
        if not any(parent.bound is not None or parent.op in ("index", "pow") for parent, _ in place.ancestors)
        if formula is goal or _has_decimal(place.node)
    ]
    scaled = {
        c.place.path[0] for c in numbers if _is_whole_factor(c) and c.is_linear and c.place.chain[0] is goal
    }
    factors = [
        Constant(place, is_new=True)
        for place in places(goal)
        if not place.path[1:] and place.node.value is None and not infinity(place.node)
    ]

    def rank(constant: Constant) -> tuple[bool, ...]:
        is_left = constant.place.path[0] == 0
        return not constant.is_rounded, not constant.is_linear, is_left, constant.is_new

    return sorted([*numbers, *(c for c in factors[:1] if c.place.path[0] not in scaled)], key=rank)


def _is_whole_factor(constant: Constant) -> bool:
    above = list(constant.place.ancestors)[:-1]
    return all(parent.op in ("mul", "neg", "div") for parent, _ in above)


def _tuned(trials: Trials, constant: Constant) -> Result | None:
    """Move the constant past every known fault and round it, more coarsely each time that is not enough."""
    claim, evidence, start = trials.claim, trials.evidence, constant.value
    stride = abs(start) / 16 or fmpq(1, 16)

    def passes(point: Point, value: fmpq) -> bool:
        return evidence.status(constant.set_to(claim, as_term(value)), point) in ("holds", "outside")

    def moved(point: Point, value: fmpq, direction: int) -> fmpq | None:
        # A constant keeps its sign, so towards 0 it is its reciprocal that grows.
        if direction * start < 0:
            far = crossing(
                lambda v: passes(point, 1 / v), 1 / value, -direction / abs(16 * value), whole=False
            )
            return None if far is None or abs(far * start) > _FURTHEST else 1 / far
        far = crossing(lambda v: passes(point, v), value, direction * stride, whole=False)
        return None if far is None or abs(far) > 16 * _FURTHEST * stride else far

    worst = evidence.bad[0]
    ways = ((way, edge) for way in (1, -1) if (edge := moved(worst, start, way)) is not None)
    direction, edge = next(ways, (0, start))
    if not direction and constant.is_rounded:
        # The fault lies too far out to be evaluated, so the rounding itself is the only suspect.
        loosening = (w for w in (1, -1) if all(passes(p, start + 8 * w * stride) for p in evidence.good[:4]))
        guesses = (decimal(start, way, 3) for way in loosening)
        return next(filter(None, (_attempt(trials, constant, number, worst) for number in guesses)), None)
    undecided = len(trials.undecided)
    for turn in range(_ROUNDS if direction else 0):
        for point in evidence.bad[::-1]:
            if evidence.status(constant.set_to(claim, as_term(edge)), point) in FAULTY:
                if (further := moved(point, edge, direction)) is None:
                    return None
                worst, edge = point, further
        known = len(evidence.bad)
        fine = [*exact_forms(edge)][:1] + [decimal(edge, direction, (constant.digits, 2, 1)[turn // 2])]
        doubled = edge * fmpq(2) ** (direction if edge > 0 else -direction)
        for number in (*fine, decimal(edge, direction, 1), decimal(doubled, direction, 1)):
            # After one hard proof, the next constant gets more slack.
            if number in fine and len(trials.undecided) > undecided:
                continue
            if result := _attempt(trials, constant, number, worst):
                return result
            if len(evidence.bad) > known:
                break
        else:
            break
    return None


def _attempt(trials: Trials, constant: Constant, number: Term, worst: Point) -> Result | None:
    claim = trials.claim
    if number.value == 0 and not (constant.place.node.value and not constant.place.path[1:]):
        return None
    variant = constant.set_to(claim, number)
    where = (
        f"as a factor of {constant.place.node}" if constant.is_new else f"in place of {constant.place.node}"
    )
    result = trials.attempt(Proposal(variant, f"a constant that works is {number}, {where}"))
    if result and constant.is_linear and variant.goal is not claim.goal:
        # The gap is linear in the constant. If it is 0 where the claim failed, no nearer constant works.
        with trials.search.at_most(trials.search.steps):
            if trials.shows_at(worst, (*claim.given, negation(claim.goal), eq(*variant.goal.args))):
                return replace(result, reason=f"the best constant is {number}, {where}")
    return result
