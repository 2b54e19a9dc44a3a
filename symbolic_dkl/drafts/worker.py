"""All that a worker does for one step: the search for a proof, and then for evidence of a slip."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts.jobs import Checked, Job
from symbolic_dkl.drafts.steps.task import check_step
from symbolic_dkl.drafts.suspects.finder import suspicions


def examine(job: Job, seconds: float, options: Options = VERDICT_ONLY) -> Iterator[Checked]:
    """Answers for the step, each better than the last."""
    for checked in check_step(job, seconds, options):
        yield checked
    if job.role == "step" and checked.result.statement and checked.result.verdict in ("unknown", "supported"):
        # What cannot be stated as a claim gives no evidence.
        with suppress(ClaimError):
            yield from suspicions(job)
