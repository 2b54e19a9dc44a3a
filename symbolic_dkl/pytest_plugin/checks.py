"""The claims of one pytest run. Each is checked when a test first needs it, and then remembered."""

from __future__ import annotations

import hashlib
import json
import os
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from symbolic_dkl.checker.options import A_PROOF_STEP, VERDICT_ONLY, Options

if TYPE_CHECKING:
    from symbolic_dkl.core.semantics.claim import Claim
    from symbolic_dkl.drafts.jobs import Checked, Job
    from symbolic_dkl.verdicts.result import Result


class Checks:
    """`shared` is a private folder, which lasts for one run, where xdist's workers leave their results."""

    def __init__(self, timeout: float, shared: Path | None = None) -> None:
        self.timeout, self._shared = timeout, shared
        self._known: dict[tuple[Claim, float, Options], Result] = {}

    def one(self, claim: Claim, options: Options = VERDICT_ONLY) -> Result:
        return self._result(claim, self.timeout, options)

    def step(self, job: Job) -> Checked:
        from symbolic_dkl.drafts.jobs import run_job
        from symbolic_dkl.drafts.loop.cache import CachedPool

        with CachedPool(self.timeout) as pool:
            return run_job(pool, job)

    def repairs(self, result: Result) -> list[str]:
        """They take longer than the verdict did, so only a failing test asks."""
        from symbolic_dkl.verdicts.result import as_a_repair

        if result.statement is None or result.verdict not in ("refuted", "undefined"):
            return []
        return [*map(as_a_repair, self.one(result.statement, Options(repairs=True)).repairs)]

    def many(self, claims: Sequence[Claim], seconds: float) -> list[Result]:
        # What another worker has begun comes last, and is usually done by then. Nobody waits for anybody.
        for claim in claims:
            file = self._file(claim, seconds, A_PROOF_STEP)
            if not (file and file.with_suffix(".begun").exists()):
                self._result(claim, seconds, A_PROOF_STEP)
        return [self._result(claim, seconds, A_PROOF_STEP) for claim in claims]

    def _result(self, claim: Claim, seconds: float, options: Options) -> Result:
        if (key := (claim, seconds, options)) not in self._known:
            self._known[key] = self._fetched(*key)
        return self._known[key]

    def _fetched(self, claim: Claim, seconds: float, options: Options) -> Result:
        from symbolic_dkl.checker.workers.claims import check_all

        if file := self._file(claim, seconds, options):
            if file.exists():
                found: Result = pickle.loads(file.read_bytes())
                if found.statement == claim:
                    return found
            file.with_suffix(".begun").touch()
        (result,) = check_all([claim], timeout=seconds, options=options)
        if file:
            unfinished = file.with_suffix(f".{os.getpid()}")
            unfinished.write_bytes(pickle.dumps(result))
            unfinished.replace(file)
        return result

    def _file(self, claim: Claim, seconds: float, options: Options) -> Path | None:
        if self._shared is None:
            return None
        question = json.dumps([claim.record(), seconds, repr(options)])
        return self._shared / hashlib.sha256(question.encode()).hexdigest()
