"""`verify`: check every step, let the core derive each statement, and compute the statuses."""

from collections.abc import Iterable, Iterator

from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.checker.workers.claims import check_all
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.derivations import circularity
from symbolic_dkl.derivations.reports import Reports
from symbolic_dkl.derivations.runs import Progress, Run
from symbolic_dkl.derivations.statements import Theorem
from symbolic_dkl.derivations.statuses import Judge
from symbolic_dkl.verdicts.result import Result


def verify(
    results: Iterable[Theorem],
    *,
    jobs: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Reports:
    """One report for each result. What they rest on is verified too, listed or not.

    The timeout is for each step. `progress` is told how many claims are done, of how many so far. A
    malformed or circular derivation raises `ClaimError` before anything is checked.
    """
    theorems = tuple(results)

    def checker(claims: Iterable[Claim], seconds: float) -> Iterator[Result]:
        return check_all(claims, jobs=jobs, timeout=seconds, options=A_PROOF_STEP)

    run = Run(checker, timeout, progress)
    for theorem in theorems:
        for parts in theorem.versions.values():
            for part in parts:
                run.prepare(part)
    circularity.require_distinct_ids(theorems, run.statements)
    circularity.require_no_cycle(run.dependencies())
    run.check_everything([aside for theorem in theorems for aside in theorem.asides])
    judge = Judge(run)
    judge.judge_everything()
    return Reports(map(judge.report, theorems))
