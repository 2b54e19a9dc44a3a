"""One claim, from reading to verdict, in this process and with no clock."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symbolic_dkl.checker.hints import guide_for
from symbolic_dkl.checker.incomplete import without_blame
from symbolic_dkl.checker.open_goals import open_goal
from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.core.kernel.certificate import Certificate
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import PROOF_SHARES, certified, establish, proof_context, within
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.standard_form import for_the_claim, standard_form

STEPS_PER_SECOND = 7000
# The part of the whole budget that the search for a fault may use at each effort.
FAULT_SHARES = {Effort.ROUTINE: 0.05, Effort.THOROUGH: 0.1, Effort.EXHAUSTIVE: 0.15}
LEMMA_SHARE = 0.4
STEPS_FOR_AN_EASY_PROOF = 1200
# The part of what a verdict leaves that goes to repairs or unused hypotheses. The rest is a margin, since a
# worker that the clock kills must be started again.
FOLLOW_UP_SHARE = 0.6


def decide(claim: Claim, seconds: float, options: Options = VERDICT_ONLY) -> Iterator[Result]:
    """Results for the claim, each better than the last. `seconds` sets the budget of steps.

    Spot-checks come before the last and longest search, so that their result stands if the clock ends it.
    """
    if options.incomplete:
        results = decide(claim, seconds, replace(options, incomplete=False, repairs=False))
        yield from without_blame(results, int(seconds * STEPS_PER_SECOND))
        return
    inquiry = _Inquiry(claim, int(seconds * STEPS_PER_SECOND), options)
    certificate = inquiry.ordinary_search() or inquiry.fault(Effort.EXHAUSTIVE)
    if certificate is None:
        yield inquiry.left_open()
        if (certificate := inquiry.proof(Effort.EXHAUSTIVE)) is None:
            return
    yield (result := inquiry.result(certificate))
    steps = int(max(inquiry.search.steps, 0) * FOLLOW_UP_SHARE)
    if options.repairs and result.verdict in ("refuted", "undefined"):
        yield from _with_repairs(result, steps)
    if options.unused and result.verdict == "proved":
        for unused in _unused(claim, steps, options):
            yield replace(result, unused=tuple(map(str, unused)))


def _with_repairs(result: Result, steps: int) -> Iterator[Result]:
    from symbolic_dkl.repairs import repairs

    for repair in repairs(result, steps):
        result = replace(result, repairs=(*result.repairs, repair))
        yield result


def _unused(claim: Claim, steps: int, options: Options) -> Iterator[tuple[Term, ...]]:
    """Growing lists of hypotheses, such that the claim was proved again without all those in a list."""
    unused: tuple[Term, ...] = ()
    yield unused
    distinct = tuple(dict.fromkeys(claim.given))
    for hypothesis in distinct:
        kept = tuple(other for other in distinct if other is not hypothesis and other not in unused)
        inquiry = _Inquiry(replace(claim, given=kept), steps // len(distinct), options)
        if (certificate := inquiry.ordinary_search()) and inquiry.result(certificate).verdict == "proved":
            unused += (hypothesis,)
            yield unused


class _Inquiry:
    """The searches for one claim, which share a budget and what they have learned."""

    def __init__(self, claim: Claim, steps: int, options: Options) -> None:
        self.claim, self.standard, self.steps = claim, standard_form(claim), steps
        self.search, self.proof_first = new_search(steps), options.proof_first
        self.guide = guide_for(self.standard, options, self.search, int(steps * LEMMA_SHARE))

    def ordinary_search(self) -> Certificate | None:
        for effort in (Effort.ROUTINE, Effort.THOROUGH):
            is_likely = self.proof_first or self.is_easy(effort)
            first, second = (self.proof, self.fault) if is_likely else (self.fault, self.proof)
            if certificate := first(effort) or second(effort):
                return certificate
        return None

    def is_easy(self, effort: Effort) -> bool:
        """Whether a brief search finds a proof, which spares the search for a fault."""
        # What fails for want of steps must not be remembered as failed. What is proved stays proved.
        brief = new_search(min(STEPS_FOR_AN_EASY_PROOF, self.steps // 20))
        brief.nothing_known, brief.points = self.search.nothing_known, self.search.points
        prove = partial(proof_context(self.standard, brief, effort).prove, meaning(self.standard.goal))
        # With sums or means, a thorough search is seldom brief.
        is_hard = self.claim.goal.op == "Lesssim" or (
            effort > Effort.ROUTINE and not is_elementary(self.claim.goal)
        )
        return not is_hard and bool(within(brief, brief.steps, prove))

    def fault(self, effort: Effort) -> Certificate | None:
        steps = int(self.steps * FAULT_SHARES[effort])
        return within(self.search, steps, partial(find_fault, self.standard, self.search, effort))

    def proof(self, effort: Effort) -> Certificate | None:
        steps = int(self.steps * PROOF_SHARES[effort])
        return establish(self.standard, self.search, effort, steps, self.steps // 10, self.guide.prove)

    def result(self, certificate: Certificate) -> Result:
        result = certified(
            self.claim, for_the_claim(self.claim, self.standard, certificate), self.search.cited
        )
        return replace(result, notes=(*result.notes, *self.guide.notes))

    def left_open(self) -> Result:
        from symbolic_dkl.checker.spot_checks import spot_check, suspicion

        search, standard = self.search, self.standard
        context = proof_context(standard, search, Effort.THOROUGH)
        with search.on_credit(self.steps // 3):
            support = within(search, search.steps, partial(spot_check, standard, search))
        with search.on_credit(self.steps // 10):
            goal = open_goal(self.claim, standard, self.guide, context)
        result = Result(self.claim, "unknown", goal.reason, open_goal=goal, notes=self.guide.notes)
        if support:
            return replace(result, verdict="supported", method="spot-checks", support=support)
        doubt = suspicion(standard, search)
        return replace(result, reason=f"{goal.reason}; {doubt}") if doubt else result
