"""One claim, from reading to verdict, in this process and with no clock."""

from collections.abc import Iterator
from functools import partial

from symbolic_dkl.checker.context import Effort, Search
from symbolic_dkl.checker.faults import find_fault
from symbolic_dkl.checker.prover import new_search
from symbolic_dkl.checker.result import Result
from symbolic_dkl.checker.verdicts import certified, establish, hypotheses, within
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.logic import conjuncts
from symbolic_dkl.core.meaning import defined, meaning
from symbolic_dkl.core.terms import Term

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
        certificate = within(search, int(steps * for_fault), partial(find_fault, claim, search, effort))
        if certificate is None:
            if effort is Effort.EXHAUSTIVE:
                yield _left_open(claim, search, steps)
            certificate = establish(claim, search, effort, int(steps * for_proof), steps // 10)
        if certificate:
            yield certified(claim, certificate)
            return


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
    support = within(search, search.steps, lambda: spot_check(claim, search))
    search.steps = remaining
    if support:
        return Result(claim, "supported", reason, "spot-checks", support=support)
    doubt = suspicion(claim, search)
    return Result(claim, "unknown", f"{reason}; {doubt}" if doubt else reason)
