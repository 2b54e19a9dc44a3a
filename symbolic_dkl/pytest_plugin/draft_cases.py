"""A LaTeX or Markdown draft as tests: one for each step."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts import DraftStep
from symbolic_dkl.drafts.loop.baseline import Baseline
from symbolic_dkl.drafts.loop.review import Reviewed
from symbolic_dkl.pytest_plugin.cases import Case, Finding
from symbolic_dkl.pytest_plugin.collection import Collection


class Drafts:
    def __init__(self, path: Path, collection: Collection) -> None:
        self.checks, self._drafts = collection.checks, collection.drafts
        try:
            self._baselines = [*map(Baseline, collection.config.getini("symbolic_dkl_baseline"))]
        except ClaimError as error:
            raise pytest.UsageError(str(error)) from None

    def holds(self, file: Path) -> bool:
        return file in self._drafts

    def cases(self, file: Path) -> Iterator[Case]:
        draft = self._drafts[file]
        for place, message in draft.warnings:
            warnings.warn_explicit(message, pytest.PytestCollectionWarning, place.file, place.line)
        for step in draft.steps:
            home = Path(step.place.file)
            name = f"{'line' if home == file else home.stem}-{step.place.line}"
            is_optional = not (step.has_context or self._baselines) or step.role != "step"
            yield Case(name, str(step.place), ("proved",), partial(self._find, file, step), is_optional)

    def _find(self, file: Path, step: DraftStep) -> Finding:
        if step.is_error:
            raise ClaimError(step.reason)
        one = Reviewed(step, step.result(self.checks.step))
        finding = Finding.of(one.result, self.checks)
        is_accepted = any(baseline.applied(file, one).is_accepted for baseline in self._baselines)
        if not one.result.suspect:
            return replace(finding, is_accepted=is_accepted)
        if not (self._baselines or step.has_context):
            # Without a baseline it is skipped, as any open step is.
            warnings.warn_explicit(f"suspect: {one.message}", UserWarning, step.place.file, step.place.line)
        return replace(finding, rows=[("suspect", one.message), *finding.rows], is_accepted=is_accepted)
