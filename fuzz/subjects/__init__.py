"""Claims of every subject, with each verdict replayed from JSON and shown to an evaluator of its own."""

import json
import logging
from collections.abc import Iterator
from random import Random
from unittest.mock import patch

from fuzz.claims import Raise
from fuzz.subjects.generation import claim_from
from fuzz.subjects.judging import judge, seems_false
from fuzz.trial import Trial, mishaps
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified, establish, within
from symbolic_dkl.verdicts.result import Result

# For a proof and for a fault, by whether the reference finds the claim false. The search that can only end in
# a wrong verdict is short, since it spends all its steps.
_STEPS = {True: (60, 60), False: (160, 15)}


def quick_result(claim: Claim, proof_steps: int, fault_steps: int) -> Result:
    """One short search of each kind. The prover consults no sample, which would hide a false rule."""
    search = new_search(10_000)

    def fault() -> Result | None:
        found = within(search, fault_steps, lambda: find_fault(claim, search, Effort.ROUTINE))
        return certified(claim, found) if found else None

    def proof() -> Result | None:
        with patch.object(Context, "plausible", return_value=True):
            found = establish(claim, search, Effort.THOROUGH, proof_steps, 10)
        return certified(claim, found) if found else None

    results = (attempt() for attempt in (proof, fault))
    return next((result for result in results if result is not None), Result(claim, "unknown"))


def task(seed: int) -> Iterator[Trial]:
    """Runs in the worker."""
    logging.getLogger("symbolic_dkl").handlers = [Raise(logging.ERROR)]
    subject, claim = claim_from(seed)
    result = quick_result(claim, *_STEPS[seems_false(claim, Random(seed))])
    compared, objection = judge(result, Random(seed))
    try:
        if result.certificate and seed % 5 == 0:
            replay(json.loads(result.to_json()))
    except Refused as refusal:
        objection = f"replay refused: {refusal}"
    problems = [("contradiction", objection)] if objection else []
    yield Trial(_shown(claim), result.verdict, problems, compared, group=subject)


def _shown(claim: Claim) -> str:
    return "; ".join(map(str, (claim.goal, *claim.given))) + f"  (random: {' '.join(claim.declared.random)})"


def trial(pool: Pool, seed: int) -> Trial:
    outcome = pool.run("fuzz.subjects:task", seed)
    if isinstance(outcome.value, Trial):
        return outcome.value
    subject, claim = claim_from(seed)
    return Trial(_shown(claim), "failed", mishaps(outcome), group=subject)
