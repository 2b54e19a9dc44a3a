"""Claims through a worker, with every verdict replayed from JSON and shown to the reference."""

import json
import logging
import traceback
from collections.abc import Iterator
from random import Random
from unittest.mock import patch

from fuzz.generation import claim_from
from fuzz.reference import judge
from fuzz.trial import Trial, mishaps
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.files.json_lines import Line
from symbolic_dkl.checker.options import Options
from symbolic_dkl.checker.workers.claims import result_of
from symbolic_dkl.checker.workers.processes import REPLAY, Pool
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.verdicts.certification import prove_within
from symbolic_dkl.verdicts.result import Result

# The search gets the steps of this timeout. The pool's clock is much longer, and detects hangs.
BUDGET_SECONDS = 0.5
_STEPS_FOR_A_FALSE_PROOF = 400
# Repairs cost several times what a verdict does.
_SEEDS_PER_REPAIR = 5


class Raise(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        cause = traceback.format_exc().strip().splitlines()[-1]
        raise RuntimeError(f"{cause}: {record.getMessage()}")


def decide_task(claim: Claim, repairs: bool) -> Iterator[Result]:
    """Runs in the worker. A fault that the product would log and survive ends the task."""
    logging.getLogger("symbolic_dkl").handlers = [Raise(logging.ERROR)]
    return decide(claim, BUDGET_SECONDS, Options(repairs=repairs))


def prove_task(claim: Claim) -> Iterator[bool]:
    """Runs in the worker, on a faulty claim. Samples would hide a false theorem, so none is consulted."""
    with patch.object(Context, "plausible", return_value=True):
        yield prove_within(claim, _STEPS_FOR_A_FALSE_PROOF) is not None


def checked(pool: Pool, claim: Claim, *, repairs: bool = False) -> tuple[Result, list[tuple[str, str]]]:
    outcome = pool.run("fuzz.claims:decide_task", claim, repairs)
    return result_of(claim, outcome, pool.timeout), mishaps(outcome)


def trial(pool: Pool, seed: int) -> Trial:
    claim = claim_from(seed)
    result, problems = checked(pool, claim, repairs=seed % _SEEDS_PER_REPAIR == 0)
    if result.verdict in ("refuted", "undefined"):
        attempt = pool.run("fuzz.claims:prove_task", claim)
        problems += mishaps(attempt)
        if attempt.value:
            problems.append(("contradiction", f"{result.verdict}, but the core accepts a proof too"))
    line = result.to_json()
    if result.certificate:
        replayed = pool.run(REPLAY, Line("fuzz", seed, line))
        problems += mishaps(replayed)
        if replayed.value and replayed.value[0]:
            problems.append(("contradiction", f"replay refused: {replayed.value[0]}"))
    record, random = json.loads(line), Random(seed)
    compared, objection = judge(record, random)
    if objection:
        # `supported` promises nothing, so a fault behind it is a weakness of the search.
        problems.append(("missed fault" if result.verdict == "supported" else "contradiction", objection))
    for repair in record["repairs"]:
        if objection := judge({**repair, "verdict": "proved"}, random)[1]:
            problems.append(
                ("contradiction", f"the repair {repair['claim']} {repair['given']} is {objection}")
            )
    return Trial(json.dumps(claim.record()), result.verdict, problems, compared, len(result.repairs))
