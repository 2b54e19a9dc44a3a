"""All that a worker does for one step: the search for a proof, and that for evidence of a slip."""

from collections.abc import Iterator

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.drafts.jobs import Checked, Job
from symbolic_dkl.drafts.steps.task import check_step
from symbolic_dkl.drafts.suspects.finder import cases_of, fails_plainly, suspicions


def examine(job: Job, seconds: float, options: Options = VERDICT_ONLY) -> Iterator[Checked]:
    """Answers for the step, each better than the last. The likelier search comes first."""
    answers = check_step(job, seconds, options)
    yield (checked := next(answers))
    cases = cases_of(job) if job.role == "step" and checked.result.statement else []
    if cases and not job.has_context and fails_plainly(cases[0]):
        for checked in suspicions(*cases):
            yield checked
        yield from (one for one in answers if not (checked.evidence and _is_open(one)))
        return
    for checked in answers:
        yield checked
    if cases and _is_open(checked):
        yield from suspicions(*cases)


def _is_open(checked: Checked) -> bool:
    return checked.result.verdict in ("unknown", "supported")
