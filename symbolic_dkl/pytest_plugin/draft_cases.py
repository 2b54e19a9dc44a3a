"""A LaTeX or Markdown draft as tests: one for each step."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts import DraftStep
from symbolic_dkl.pytest_plugin.cases import Case, Finding
from symbolic_dkl.pytest_plugin.collection import Collection


class Drafts:
    def __init__(self, path: Path, collection: Collection) -> None:
        self.checks, self._drafts = collection.checks, collection.drafts

    def holds(self, file: Path) -> bool:
        return file in self._drafts

    def cases(self, file: Path) -> Iterator[Case]:
        draft = self._drafts[file]
        for place, message in draft.warnings:
            warnings.warn_explicit(message, pytest.PytestCollectionWarning, place.file, place.line)
        for step in draft.steps:
            home = Path(step.place.file)
            name = f"{'line' if home == file else home.stem}-{step.place.line}"
            is_optional = not step.has_context or step.role != "step"
            yield Case(name, str(step.place), ("proved",), partial(self._find, step), is_optional)

    def _find(self, step: DraftStep) -> Finding:
        if step.is_error:
            raise ClaimError(step.reason)
        return Finding.of(step.result(self.checks.step), self.checks)
