"""The order of the attempts at one step, and the budget of each."""

from collections.abc import Callable, Iterator, Sequence

from symbolic_dkl.checker.decide import STEPS_PER_SECOND
from symbolic_dkl.drafts.jobs import Checked, Job
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import is_bound
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.steps.signs import proved_signs

# The search for one step, in steps of the prover. A timeout above the default raises it in proportion.
STEPS = 6000
_SHARES = {"step": 1.0, "citation": 0.5, "statement": 0.15, "definition": 0.1}
_SHARERS = 2.8
_USUAL_TIMEOUT = 10
# An attempt that ends within so many steps was stopped by a sample.
_GLANCE = 100
# The part of the budget for the brief attempts. Most proofs take under 500 steps.
_BRIEF = 0.4
# Whether the step holds in trials that meet these hypotheses. None if they cannot tell.
Outlook = Callable[[Inquiry, Sequence[Hypothesis]], bool | None]


def budget(job: Job, seconds: float) -> int:
    steps = min(STEPS * max(seconds / _USUAL_TIMEOUT, 1), seconds * STEPS_PER_SECOND / 2)
    return int(steps * _SHARES[job.role] * (3 if job.lemmas or job.cases else 1))


def brief_proof(inquiries: Sequence[Inquiry], seconds: float) -> Checked | None:
    return first_proof(inquiries, int(budget(inquiries[0].job, seconds) * _BRIEF))


def first_proof(inquiries: Sequence[Inquiry], steps: int) -> Checked | None:
    """Every reading from few facts, before any from many. What an attempt leaves goes to the next."""
    tiers = [list(inquiry.selections()) for inquiry in inquiries]
    tiers[1:] = [some[:1] + some[1:3][-1:] for some in tiers[1:]]
    attempts = [
        (inquiry, some[tier], 1.0 if inquiry is inquiries[0] else 0.5)
        for tier in range(max(map(len, tiers)))
        for inquiry, some in zip(inquiries, tiers, strict=True)
        if tier < len(some)
    ]
    for at, (inquiry, hypotheses, weight) in enumerate(attempts):
        # Most that fail do so at once, so the first ones can have more than their share.
        share = weight / min(sum(later for _, _, later in attempts[at:]), _SHARERS)
        proved, spent = inquiry.prove(hypotheses, max(int(steps * share), 0))
        if proved:
            return proved
        steps -= spent
    return None


def long_proof(inquiries: Sequence[Inquiry], seconds: float, outlook: Outlook | None) -> Checked | None:
    """One attempt, from facts on which the step may hold. The signs that it may need are proved first."""
    steps = int(budget(inquiries[0].job, seconds) * (1 - _BRIEF))
    for inquiry, hypotheses in _hopeful(inquiries, outlook or (lambda *_: None)):
        signs = [*proved_signs(inquiry)]
        reasons, lemmas = (one for sign in signs for one in sign.reasons), [sign.formula for sign in signs]
        proved, spent = inquiry.prove([*hypotheses, *reasons], steps, lemmas, at_length=True)
        # One that fails at once was not worth it, and leaves the turn to the next.
        if proved or spent > _GLANCE:
            return proved
    return None


def _hopeful(inquiries: Sequence[Inquiry], outlook: Outlook) -> Iterator[tuple[Inquiry, list[Hypothesis]]]:
    """Facts in the step's own terms; then those on which it holds in trials; then the likeliest."""
    for inquiry in inquiries:
        # Where trials cannot tell, bare bounds must not take the turn of the likeliest facts.
        is_more = any(
            not is_bound(one.formula) or one not in inquiry.selections()[0]
            for one in inquiry.closest
            if one.index is not None
        )
        if (holds := outlook(inquiry, inquiry.closest)) or (holds is None and is_more):
            yield inquiry, inquiry.closest
    yield from ((inquiries[0], some) for some in inquiries[0].selections() if outlook(inquiries[0], some))
    yield from ((one, one.selections()[0]) for one in inquiries if outlook(one, one.selections()[0]) is None)
