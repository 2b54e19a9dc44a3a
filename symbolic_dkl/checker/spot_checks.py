"""Evidence for a claim that has no proof: mpmath at many points that meet its hypotheses."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.terms import Term, bits, subterms
from symbolic_dkl.counterexamples import suspicion
from symbolic_dkl.counterexamples.finite.search import models_passed
from symbolic_dkl.counterexamples.points import Scale
from symbolic_dkl.counterexamples.probe import Point, as_term
from symbolic_dkl.counterexamples.search import Hunt, hunt_for
from symbolic_dkl.prover.engine.context import Effort, Search
from symbolic_dkl.verdicts.result import Support

__all__ = ["spot_check", "suspicion"]

POINTS = 30
_MOST_DRAWS = 300
_MOST_POINTS = 100
# Digits of the evaluations that must agree with each other, and with the search's own first reading:
# without and with integrals, limits and series.
_DIGITS: dict[bool, tuple[int, ...]] = {False: (20, 50), True: (13,)}
_CONSTANT_DIGITS: dict[bool, tuple[int, ...]] = {False: (100, 1000), True: (20, 40)}
# The fewest of the search's own reading, which is all that a finite model gets.
_MODEL_DIGITS = 7
_SMALL_FOR_SYMPY = 40


def spot_check(claim: Claim, search: Search) -> Support | None:
    """None unless the search for a fault saw nothing, and every point that could be evaluated passed."""
    hunt = hunt_for(claim, search)
    if hunt is None:
        models = models_passed(claim, search)
        return Support(models, _MODEL_DIGITS) if models >= POINTS else None
    for effort in (Effort.THOROUGH, Effort.EXHAUSTIVE):
        if suspicion(claim, search) or (effort not in hunt.efforts and hunt.run(effort)):
            return None
    hunt.examiner.longest_sum = None
    every = hunt.sampler.every_point(_MOST_POINTS)
    digits = (_DIGITS if claim.variables else _CONSTANT_DIGITS)[hunt.examiner.analytic]
    passed = None if suspicion(claim, search) else _count_passes(hunt, every, digits)
    if not passed or (every is None and passed < POINTS):
        return None
    return Support(passed, digits[-1], every is not None, _sympy_agrees(claim))


def _count_passes(hunt: Hunt, every: list[Point] | None, digits: tuple[int, ...]) -> int | None:
    """None after a failure, or once too many points could not be evaluated to trust the rest."""
    passed = skipped = 0
    for point in _distinct_points(hunt) if every is None else every:
        status = hunt.examiner.read(point, doubt_ties=not hunt.examiner.analytic)
        if status.status == "outside":
            continue
        outcome = _outcome(hunt, point, digits) if status.status == "holds" else None
        if status.faulty:
            hunt.suspects.append((point, status))
        # Where Arb has separated the sides, a failure in mpmath is its own rounding.
        if status.faulty or (outcome is False and (status.tied or hunt.examiner.analytic)):
            return None
        passed, skipped = passed + bool(outcome), skipped + (not outcome)
        if skipped > (POINTS // 2 if every is None else 0):
            return None
        if every is None and passed == POINTS:
            break
    return passed


def _distinct_points(hunt: Hunt) -> Iterator[Point]:
    scales = (Scale.PLAIN, Scale.ORDINARY, Scale.ORDINARY, Scale.ORDINARY, Scale.WIDE)
    seen = set()
    for turn in range(_MOST_DRAWS):
        point = hunt.sampler.draw(scales[turn % len(scales)], on_edges=0.15)
        if point is not None:
            key = tuple(str(hunt.examiner.value(point, x))[:30] for x in hunt.claim.variables)
            if key not in seen:
                seen.add(key)
                yield point


def _outcome(hunt: Hunt, point: Point, digits: tuple[int, ...]) -> bool | None:
    """Whether the hypotheses and the claim hold in mpmath; None unless all precisions say the same."""
    from symbolic_dkl.numerics.evaluator import Numerics
    from symbolic_dkl.numerics.outcomes import CannotTell, Undefined

    values = {x: as_term(value) for x, value in point.items()}
    outcomes = set()
    for n in digits:
        numerics = Numerics(values, n, hunt.search.spend)
        try:
            if not all(map(numerics.truth, hunt.claim.given)):
                return None
            outcomes.add(numerics.truth(hunt.claim.goal))
        except Undefined:
            outcomes.add(False)
        except CannotTell:
            return None
    return outcomes.pop() if len(outcomes) == 1 else None


def _sympy_agrees(claim: Claim) -> bool | None:
    """Whether SymPy simplifies the difference of a small identity's sides to 0; None if it is not asked."""
    goal = claim.goal
    if (
        goal.op != "=="
        or goal.binders
        or goal.size > _SMALL_FOR_SYMPY
        or not all(map(_is_tame, subterms(goal)))
    ):
        return None
    if any(hypothesis.op == "==" for hypothesis in claim.given):
        return None
    import sympy

    from symbolic_dkl.language.sympy_terms import to_sympy

    with suppress(ArithmeticError, ClaimError, TypeError, ValueError):
        return bool(sympy.simplify(to_sympy(goal.args[0] - goal.args[1], evaluate=True)) == 0)
    return None


def _is_tame(node: Term) -> bool:
    """SymPy can run for ever on large numbers, high powers and factorials."""
    if node.op == "pow":
        base, exponent = node.args
        return (
            (abs(exponent.value) <= 4 and base.depth <= 3)
            if exponent.value is not None
            else bool(exponent.free)
        )
    return node.op not in ("gamma", "factorial", "binomial", "oo") and (
        node.value is None or bits(node.value) <= 20
    )
