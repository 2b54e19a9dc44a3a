"""All that a worker does for one step: the search for a proof, and that for evidence of a slip."""

from collections.abc import Iterator, Sequence

import numpy as np

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.drafts.jobs import Checked, Job
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.steps.search import NO_TRIALS, Outlook
from symbolic_dkl.drafts.steps.task import answers, opened
from symbolic_dkl.drafts.suspects.case import Case
from symbolic_dkl.drafts.suspects.finder import suspicions


class _InTrials(Outlook):
    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = {id(case.inquiry): case for case in cases}

    def has_trials(self, inquiry: Inquiry) -> bool:
        return bool(self._cases[id(inquiry)].margins)

    def fails(self, inquiry: Inquiry, facts: Sequence[Hypothesis]) -> bool:
        return self._cases[id(inquiry)].tried.fails_on(facts)

    def holds(self, inquiry: Inquiry, facts: Sequence[Hypothesis]) -> bool | None:
        return self._cases[id(inquiry)].outlook(facts)

    def is_bleak(self, inquiry: Inquiry) -> bool:
        case = self._cases[id(inquiry)]
        return bool(case.loose) and not case.seems_to_hold


def examine(job: Job, seconds: float, options: Options = VERDICT_ONLY) -> Iterator[Checked]:
    """Answers for the step, each better than the last. The likelier search comes first."""
    inquiries, checked = opened(job)
    yield checked
    if not inquiries:
        return
    cases = [*map(Case, inquiries)] if job.role == "step" else []
    verdicts = answers(inquiries, checked, seconds, options, _InTrials(cases) if cases else NO_TRIALS)
    with np.errstate(all="ignore"):
        yield from _in_turn(cases, checked, verdicts)


def _in_turn(cases: Sequence[Case], checked: Checked, verdicts: Iterator[Checked]) -> Iterator[Checked]:
    if cases and not cases[0].inquiry.job.has_context and cases[0].fails_on_its_facts:
        if not (cases[0].fails_plainly or cases[0].fails_on_all):
            yield (checked := next(verdicts))
            if not _is_open(checked):
                yield from verdicts
                return
        for checked in suspicions(*cases):
            yield checked
        yield from (one for one in verdicts if not (checked.evidence and _is_open(one)))
        return
    for checked in verdicts:
        yield checked
    if cases and _is_open(checked):
        yield from suspicions(*cases)


def _is_open(checked: Checked) -> bool:
    return checked.result.verdict in ("unknown", "supported")
