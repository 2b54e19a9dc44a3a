"""The order of the attempts at one step, and the budget of each."""

from collections.abc import Iterator, Sequence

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
_BRIEF, _BRIEF_STEPS = 0.4, 900
# How many selections of facts they try.
_LIKELY = 2
# A reading, its hypotheses, and its weight in the budget.
_Attempt = tuple[Inquiry, list[Hypothesis], float]


class Outlook:
    """How a step fares in trials. This one has none."""

    def has_trials(self, inquiry: Inquiry) -> bool:
        return False

    def fails(self, inquiry: Inquiry, facts: Sequence[Hypothesis]) -> bool:
        """At points that are at hand, and meet all of the facts."""
        return False

    def holds(self, inquiry: Inquiry, facts: Sequence[Hypothesis]) -> bool | None:
        """In trials of just these facts. None if they cannot tell."""
        return None

    def is_bleak(self, inquiry: Inquiry) -> bool:
        """Whether it has a quantity of which no fact speaks, and is not seen to hold all the same."""
        return False


NO_TRIALS = Outlook()


def budget(job: Job, seconds: float) -> int:
    steps = min(STEPS * max(seconds / _USUAL_TIMEOUT, 1), seconds * STEPS_PER_SECOND / 2)
    return int(steps * _SHARES[job.role] * (3 if job.lemmas or job.cases else 1))


def brief_proof(inquiries: Sequence[Inquiry], seconds: float, outlook: Outlook) -> Checked | None:
    """From the likeliest facts, which give nine proofs in ten."""
    steps = int(budget(inquiries[0].job, seconds) * _BRIEF)
    for at, (inquiry, hypotheses, _) in enumerate(attempts := _attempts(inquiries, slice(_LIKELY))):
        share = steps // min(len(attempts) - at, 2)
        # Trials can be wrong, so the first attempt is always made.
        if outlook.fails(inquiry, hypotheses):
            share = 0 if at else min(share, 2 * _GLANCE)
        elif outlook.is_bleak(inquiry):
            share = min(share, 3 * _GLANCE)
        proved, spent = inquiry.prove(hypotheses, min(share, _BRIEF_STEPS)) if share > 0 else (None, 0)
        if proved:
            return proved
        steps -= spent
    return None


def wide_proof(inquiries: Sequence[Inquiry], seconds: float, outlook: Outlook) -> Checked | None:
    """From more facts, where there are no trials to choose among them."""
    untried = [one for one in inquiries if not (outlook.has_trials(one) or outlook.is_bleak(one))]
    steps = int(budget(inquiries[0].job, seconds) * _BRIEF / 2)
    return _first(_attempts(untried, slice(_LIKELY, None)), steps) if untried else None


def likely_proof(inquiries: Sequence[Inquiry], steps: int) -> Checked | None:
    """From the likeliest facts, or with half as many steps from the next."""
    attempts = enumerate(_attempts(inquiries, slice(_LIKELY))[:2], 1)
    return next(filter(None, (one.prove(facts, steps // at)[0] for at, (one, facts, _) in attempts)), None)


def first_proof(inquiries: Sequence[Inquiry], steps: int) -> Checked | None:
    return _first(_attempts(inquiries, slice(None)), steps)


def _attempts(inquiries: Sequence[Inquiry], wanted: slice) -> list[_Attempt]:
    """Every reading from few facts, before any from many."""
    tiers = [list(inquiry.selections()) for inquiry in inquiries]
    tiers[1:] = [some[:1] + some[1:3][-1:] for some in tiers[1:]]
    return [
        (inquiry, some[tier], 1.0 if inquiry is inquiries[0] else 0.5)
        for tier in range(max(map(len, tiers)))[wanted]
        for inquiry, some in zip(inquiries, tiers, strict=True)
        if tier < len(some)
    ]


def _first(attempts: Sequence[_Attempt], steps: int) -> Checked | None:
    """What an attempt leaves goes to the next."""
    for at, (inquiry, hypotheses, weight) in enumerate(attempts):
        # Most that fail do so at once, so the first ones can have more than their share.
        share = weight / min(sum(later for _, _, later in attempts[at:]), _SHARERS)
        proved, spent = inquiry.prove(hypotheses, max(int(steps * share), 0))
        if proved:
            return proved
        steps -= spent
    return None


def long_proof(inquiries: Sequence[Inquiry], seconds: float, outlook: Outlook) -> Checked | None:
    """One attempt, from facts on which the step may hold."""
    steps = int(budget(inquiries[0].job, seconds) * (1 - _BRIEF))
    for inquiry, hypotheses in _hopeful(inquiries, outlook):
        is_likely = outlook.holds(inquiry, hypotheses) or outlook is NO_TRIALS
        proved, spent = proof_at_length(inquiry, hypotheses, steps if is_likely else steps // 2)
        # One that fails at once was not worth it, and leaves the turn to the next.
        if proved or spent > _GLANCE:
            return proved
    return None


def proof_at_length(inquiry: Inquiry, facts: Sequence[Hypothesis], steps: int) -> tuple[Checked | None, int]:
    """With the steps that it took. The signs that it may need are proved first."""
    signs = [*proved_signs(inquiry)]
    reasons, lemmas = (one for sign in signs for one in sign.reasons), [sign.formula for sign in signs]
    return inquiry.prove([*facts, *reasons], steps, lemmas, at_length=True)


def _hopeful(inquiries: Sequence[Inquiry], outlook: Outlook) -> Iterator[tuple[Inquiry, list[Hypothesis]]]:
    """Facts in the step's own terms; then those on which it holds in trials; then the likeliest."""
    for inquiry in inquiries:
        # Where trials cannot tell, bare bounds must not take the turn of the likeliest facts.
        is_more = any(
            not is_bound(one.formula) or one not in inquiry.selections()[0]
            for one in inquiry.closest
            if one.index is not None
        )
        if (holds := outlook.holds(inquiry, inquiry.closest)) or (
            holds is None and is_more and not outlook.is_bleak(inquiry)
        ):
            yield inquiry, inquiry.closest
    yield from (
        (inquiries[0], some) for some in inquiries[0].selections() if outlook.holds(inquiries[0], some)
    )
    yield from ((one, one.selections()[0]) for one in inquiries if not outlook.has_trials(one))
