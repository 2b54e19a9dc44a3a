"""A derivation module as tests: one for each step, and one for the status of each statement."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pytest

from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.derivations import Statement, Theorem
from symbolic_dkl.derivations.items import listed
from symbolic_dkl.derivations.loading import Folder
from symbolic_dkl.derivations.planning import Line
from symbolic_dkl.derivations.stepwise import Stepwise
from symbolic_dkl.pytest_plugin.cases import Case, Finding, passing
from symbolic_dkl.pytest_plugin.collection import Collection


class Derivations:
    def __init__(self, path: Path, collection: Collection) -> None:
        self.path, self.checks = path, collection.checks
        self.folder = Folder(path if path.is_dir() else path.parent)
        self.stepwise = Stepwise(self.checks.many, self.checks.timeout)
        self._report = cache(self.stepwise.report)
        # Pytest may collect a file more than once.
        self._results = cache(self._read)

    def holds(self, file: Path) -> bool:
        return file == self.path or file in self.folder.modules

    def _read(self, file: Path) -> list[Theorem]:
        theorems = self.folder.results_of(file)
        if not theorems and file == self.path:
            raise ClaimError(f"{file} has no results: assign a Theorem to a name at its top level")
        self.stepwise.add(theorems)
        return theorems

    def cases(self, file: Path) -> Iterator[Case]:
        for theorem in self._results(file):
            for version in theorem.versions:
                yield from self._version_cases(theorem, version)
            for aside in listed(theorem.asides):
                find = partial(self._aside, aside.statement())
                yield Case(aside.name, aside.place, passing(aside.expect), find)
        for statement in self.folder.defined_by(file, Statement):
            if not self._is_used(statement):
                where, _, line = statement.place.rpartition(":")
                message = "this Statement is not tested: no Theorem holds it or rests on it"
                warnings.warn_explicit(message, pytest.PytestCollectionWarning, where, int(line))

    def _is_used(self, statement: Statement) -> bool:
        for file in filter(self.holds, self.folder.modules):
            if not self.stepwise.uses(statement):
                # A broken module reports its own error.
                with suppress(ClaimError):
                    self._results(file)
        return self.stepwise.uses(statement)

    def _version_cases(self, theorem: Theorem, version: str) -> Iterator[Case]:
        suffix = f":{version}" if theorem.repaired else ""
        parts = theorem.versions[version]
        for name, step in dict.fromkeys(step for part in parts for step in self.stepwise.steps(part)):
            expected = passing(step.expect or "proved")
            yield Case(f"{theorem.id}/{name}{suffix}", step.place, expected, partial(self._step, step))
        for index, part in enumerate(parts):
            own = part.name if isinstance(part, Statement) else getattr(part, "id", "")
            name = theorem.id if own in ("", theorem.id) else f"{theorem.id}/{own}"
            find = partial(self._status, theorem, version, index)
            yield Case(f"{name}{suffix}:status", part.place, (part.expect,), find)

    def _step(self, step: Line) -> Finding:
        finding = Finding.of(self.stepwise.outcome(step), self.checks)
        rows = [*finding.rows, ("by", ", ".join(step.by)), ("note", step.note)]
        if finding.verdict == "unknown" and step.claims[-1].declared.functions:
            rows.append(
                ("hint", "of a quantity, the step knows only what is given here; is a `by=` missing?")
            )
        return replace(finding, rows=rows)

    def _aside(self, claim: Claim) -> Finding:
        return Finding.of(self.checks.one(claim, A_PROOF_STEP), self.checks)

    def _status(self, theorem: Theorem, version: str, index: int) -> Finding:
        part = self._report(theorem).versions[version].parts[index]
        # The other steps have tests of their own.
        for step in part.steps:
            has_no_test = step.role in ("instance", "counterexample")
            if has_no_test and not step.as_expected and part.status == part.expect:
                raise ClaimError(f"{step.id} ({step.place}) is {step.verdict}, not {step.expect}")
        # The check of the statement as a whole, or of its model, comes after the steps of its proof.
        whole = part.steps[-1].result if part.steps and part.status in ("refuted", "supported") else None
        details = () if whole is None else whole.details()
        evidence = [row for row in details if row[0] in ("witness", "value", "at fault", "samples")]
        rows = [("claim", part.claim), ("given", ", ".join(part.given)), *evidence, ("reason", part.reason)]
        return Finding(part.status, rows)
