"""What the reference has against a verdict."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from fuzz.subjects.drawn import Drawn
from fuzz.subjects.numbers import Unclear, constant
from fuzz.subjects.witnessed import NoModel, Witnessed
from fuzz.subjects.world import World
from symbolic_dkl.core.kernel.certificate import proof_from_json
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import conjunction, gt, le
from symbolic_dkl.core.syntax.terms import Term, var
from symbolic_dkl.verdicts.result import Result

# Whether the reference could say anything, and its objection.
Judgement = tuple[bool, str | None]
_MOST_MODELS, _ENOUGH_MODELS, _MOST_WORK = 40, 8, 2_500


def judge(result: Result, random: Random) -> Judgement:
    assert result.statement is not None
    claim = result.statement
    if result.verdict in ("refuted", "undefined"):
        return judge_witness(claim, result.verdict, result.witness or {})
    if result.verdict not in ("proved", "vacuous", "supported"):
        return False, None
    if claim.goal.op == "Lesssim" and result.verdict != "vacuous":
        if not result.certificate or (proof := proof_from_json(result.certificate)).rule != "factor":
            return False, None
        (factor,) = proof.args
        assert isinstance(factor, Term)
        if not {x.name for x in factor.free} <= {*claim.declared.constants, "C1", "C2", "C3"}:
            return True, f"the factor {factor} depends on more than the constants"
        return _in_models(claim, _with_factor(claim.goal, factor), random)
    compared, objection = _in_models(claim, None if result.verdict == "vacuous" else claim.goal, random)
    return compared or result.verdict == "vacuous", objection


def _with_factor(rate: Term, factor: Term) -> Term:
    return conjunction(gt(factor, 0), le(rate.args[0], factor * rate.args[1]))


def _with_given_factors(claim: Claim) -> Claim:
    """A result names them C1, C2, ..., in the order of the hypotheses' text."""
    rates = sorted({given for given in claim.given if given.op == "Lesssim"}, key=str)
    given = (_with_factor(h, var(f"C{rates.index(h) + 1}")) if h in rates else h for h in claim.given)
    return replace(claim, given=tuple(given))


def outcomes(
    claim: Claim, goal: Term | None, random: Random, tries: int = _MOST_MODELS
) -> Iterator[tuple[bool | None, Drawn]]:
    """The goal's truth in models of the hypotheses. No goal is a false one."""
    work, claim = 0, _with_given_factors(claim)
    for _ in range(tries):
        world = Drawn(claim, random)
        with suppress(Unclear):
            if world.meets():
                yield goal is not None and world.outcome(goal), world
        if (work := work + world.work) > _MOST_WORK:
            return


def seems_false(claim: Claim, random: Random) -> bool:
    """At first sight. A rate always may be."""
    return claim.goal.op == "Lesssim" or not all(truth for truth, _ in outcomes(claim, claim.goal, random, 4))


def _in_models(claim: Claim, goal: Term | None, random: Random) -> Judgement:
    count = 0
    for count, (truth, world) in enumerate(outcomes(claim, goal, random), 1):
        # Samples can miss the one value that an `Exists` or a denied `ForAll` needs.
        if not truth and not (world.sampled and goal is not None and "Exists" in str(goal)):
            values = {
                key: getattr(value, "tolist", lambda v=value: v)() for key, value in world.values.items()
            }
            return (
                True,
                f"it is {truth} at {values}, with weights {world.weights[:8]}",
            )
        if count == _ENOUGH_MODELS:
            break
    return count > 0, None


def judge_witness(claim: Claim, verdict: str, witness: Mapping[str, str]) -> Judgement:
    plain = _with_given_factors(claim)
    try:
        if claim.goal.op == "Lesssim" and "Limit" in witness:
            return _judge_path(plain, witness)
        world = Witnessed(plain, witness, {})
        if broken := [h for h in plain.given if not world.outcome(h)]:
            return (
                (False, None)
                if "Exists" in str(broken[0]) and world.sampled
                else (True, f"{witness} breaks {broken[0]}")
            )
        world.sampled = False
        truth = (
            _for_some_factor(world, claim.goal) if claim.goal.op == "Lesssim" else world.outcome(claim.goal)
        )
    except Unclear:
        return False, None
    except NoModel:
        return True, f"{witness} is no model"
    if truth is (False if verdict == "refuted" else None):
        return True, None
    return (False, None) if world.sampled else (True, f"at {witness} the claim is {truth}")


def _sides(world: World, rate: Term) -> tuple[float, float]:
    with np.errstate(all="ignore"):
        left, right = (world.value(side, {}) for side in rate.args)
    if len(left) > 1 or len(right) > 1 or np.isinf(left + right).any():
        raise Unclear
    return float(left[0]), float(right[0])


def _for_some_factor(world: World, rate: Term) -> bool | None:
    left, right = _sides(world, rate)
    return None if np.isnan(left + right) else right > 0 or left < 0 or left == right == 0


def _judge_path(claim: Claim, witness: Mapping[str, str]) -> Judgement:
    """Far along the path the hypotheses hold, and the ratio grows."""
    ratios = []
    for step in (30, 300, 1e5, 1e12):
        with suppress(Unclear):
            world = Witnessed(claim, witness, {witness["Limit"]: constant(step)})
            left, right = _sides(world, claim.goal)
            ratios.append(left / right if right > 0 and all(map(world.outcome, claim.given)) else np.nan)
    if len(ratios) < 3:
        return False, None
    return True, None if ratios[-1] > ratios[-2] else f"along {witness} the ratios are {ratios}"
