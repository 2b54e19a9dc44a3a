"""One claim, from reading to verdict, in this process and with no clock."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from symbolic_dkl.checker.context import Context, Effort, OutOfSteps, Search
from symbolic_dkl.checker.faults import describe_fault, find_fault, satisfying_point
from symbolic_dkl.checker.methods import method_of
from symbolic_dkl.checker.prover import new_search
from symbolic_dkl.checker.result import Result
from symbolic_dkl.checker.sampling import can_be_sampled, is_elementary
from symbolic_dkl.core.certificate import Certificate, accept, proof_to_json
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.logic import conjuncts
from symbolic_dkl.core.meaning import defined, meaning
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.terms import FALSE, Term

T = TypeVar("T")
STEPS_PER_SECOND = 7000
# The part of the whole budget that each stage may use: looking for a fault, then for a proof.
SHARES = {Effort.ROUTINE: (0.05, 0.2), Effort.THOROUGH: (0.1, 0.5), Effort.EXHAUSTIVE: (0.15, 1.0)}


def decide(claim: Claim, seconds: float) -> Iterator[Result]:
    """Results for the claim, each better than the last. `seconds` sets the budget of steps.

    Spot-checks come before the last and longest search, so that their result stands if the clock ends it.
    """
    steps = int(seconds * STEPS_PER_SECOND)
    search = new_search(steps)
    for effort, (for_fault, for_proof) in SHARES.items():
        certificate = _within(search, int(steps * for_fault), partial(find_fault, claim, search, effort))
        if certificate is None:
            if effort is Effort.EXHAUSTIVE:
                yield _left_open(claim, search, steps)
            certificate = _establish(claim, search, effort, int(steps * for_proof), steps // 10)
        if certificate:
            yield certified(claim, certificate)
            return


def _within(search: Search, steps: int, work: Callable[[], T | None]) -> T | None:
    with suppress(OutOfSteps), search.at_most(steps):
        return work()
    return None


def hypotheses(claim: Claim, search: Search, effort: Effort) -> Context:
    return Context(search, search.nothing_known, effort).assuming(*map(meaning, claim.given))


def _establish(
    claim: Claim, search: Search, effort: Effort, steps: int, for_vacuity: int
) -> Certificate | None:
    context = hypotheses(claim, search, effort)
    proof = _within(search, steps, lambda: context.prove(meaning(claim.goal)))
    if proof:
        search.steps = for_vacuity

    def contradiction() -> Proof | None:
        is_met = not claim.given or (all(map(can_be_sampled, claim.given)) and context.samples.points)
        if is_met or satisfying_point(claim, search) is not None:
            return None
        # No point is ever found for abstract hypotheses, so its absence is no reason to try hard.
        usual = Effort.THOROUGH if proof else effort
        return hypotheses(
            claim, search, usual if all(map(is_elementary, claim.given)) else Effort.QUICK
        ).prove(FALSE)

    if absurd := _within(search, for_vacuity, contradiction):
        return Certificate("vacuous", absurd)
    return Certificate("proved", proof) if proof else None


def certified(claim: Claim, certificate: Certificate) -> Result:
    """The only way to a verdict that needs evidence: the core replays it here."""
    trusts = accept(claim, certificate)
    evidence = proof_to_json(certificate.proof)
    verdict = certificate.verdict
    if verdict in ("proved", "vacuous"):
        method = method_of(certificate.proof)
        reason = "it is defined and true wherever the hypotheses hold"
        reason = "the hypotheses contradict each other" if verdict == "vacuous" else reason
        return Result(claim, verdict, reason, method, trusts=trusts, certificate=evidence)
    reason, sides, subterm = describe_fault(claim, certificate)
    witness = dict(certificate.witness)
    return Result(
        claim, verdict, reason, "witness", witness, sides, subterm, trusts=trusts, certificate=evidence
    )


def _open_goal(claim: Claim, search: Search) -> Term:
    """The first part of the claim's meaning that no attempt proved."""
    context = hypotheses(claim, search, Effort.QUICK)
    for part in conjuncts(meaning(claim.goal)):
        if not context.knows(part):
            if not context.known.proof_of(part):
                return part
            context = context.assuming(part)
    return claim.goal


def _left_open(claim: Claim, search: Search, steps: int) -> Result:
    from symbolic_dkl.checker.spot_checks import spot_check, suspicion

    goal = _open_goal(claim, search)
    is_condition = goal in conjuncts(defined(claim.goal))
    reason = f"no proof was found that {goal}" + (", which it needs to be defined" if is_condition else "")
    remaining, search.steps = search.steps, steps // 3
    support = _within(search, search.steps, lambda: spot_check(claim, search))
    search.steps = remaining
    if support:
        return Result(claim, "supported", reason, "spot-checks", support=support)
    doubt = suspicion(claim, search)
    return Result(claim, "unknown", f"{reason}; {doubt}" if doubt else reason)
