"""The claims of one pytest run. Each is checked when a test first needs it, and then remembered."""

from __future__ import annotations

import hashlib
import json
import os
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symbolic_dkl.checker.result import Result
    from symbolic_dkl.core.claim import Claim


class Checks:
    """`shared` is a private folder, which lasts for one run, where xdist's workers leave their results."""

    def __init__(self, timeout: float, shared: Path | None = None) -> None:
        self.timeout, self._shared = timeout, shared
        self._known: dict[tuple[Claim, float], Result] = {}

    def one(self, claim: Claim) -> Result:
        return self._result(claim, self.timeout)

    def many(self, claims: Sequence[Claim], seconds: float) -> list[Result]:
        # What another worker has begun comes last, and is usually done by then. Nobody waits for anybody.
        for claim in claims:
            if not ((file := self._file(claim, seconds)) and file.with_suffix(".begun").exists()):
                self._result(claim, seconds)
        return [self._result(claim, seconds) for claim in claims]

    def _result(self, claim: Claim, seconds: float) -> Result:
        if (claim, seconds) not in self._known:
            self._known[claim, seconds] = self._fetched(claim, seconds)
        return self._known[claim, seconds]

    def _fetched(self, claim: Claim, seconds: float) -> Result:
        from symbolic_dkl.checker.workers import check_all

        if file := self._file(claim, seconds):
            if file.exists():
                found: Result = pickle.loads(file.read_bytes())
                if found.statement == claim:
                    return found
            file.with_suffix(".begun").touch()
        (result,) = check_all([claim], timeout=seconds)
        if file:
            unfinished = file.with_suffix(f".{os.getpid()}")
            unfinished.write_bytes(pickle.dumps(result))
            unfinished.replace(file)
        return result

    def _file(self, claim: Claim, seconds: float) -> Path | None:
        if self._shared is None:
            return None
        return self._shared / hashlib.sha256(json.dumps([claim.record(), seconds]).encode()).hexdigest()
