"""Claims decided in worker processes, so that a slow or crashing one loses no other."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.checker.workers.processes import DECIDE, DEFAULT_TIMEOUT, Outcome, Pool
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.verdicts.result import Result


def check_all(
    claims: Iterable[Claim],
    *,
    jobs: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    options: Options = VERDICT_ONLY,
) -> Iterator[Result]:
    """One result for each claim, in order, as soon as it is ready. The timeout is for each claim."""
    with Pool(timeout, jobs) as pool:
        yield from pool.map(partial(check_in, pool, options=options), claims)


def check_in(pool: Pool, claim: Claim, options: Options) -> Result:
    return result_of(claim, pool.run(DECIDE, claim, pool.timeout, options), pool.timeout)


def result_of(claim: Claim | None, outcome: Outcome, timeout: float) -> Result:
    """A verdict that was reached stands, whatever became of its worker afterwards."""
    result: Result = Result(claim, "unknown") if outcome.value is None else outcome.value
    if result.verdict == "unknown" and outcome.timed_out:
        reason = "; ".join(filter(None, (f"no verdict within the timeout of {timeout:g} s", result.reason)))
        result = replace(result, timed_out=True, reason=reason)
    elif result.verdict == "unknown" and outcome.failure:
        result = replace(result, reason=f"the check stopped: {outcome.failure}")
    return replace(result, seconds=outcome.seconds)
