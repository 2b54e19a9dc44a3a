"""A claim file as tests: one for each line."""

import json
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, get_args

import pytest

from symbolic_dkl.checker.files.claims import check_record, field_warnings
from symbolic_dkl.checker.files.json_lines import Line, identifier, read_lines
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.pytest_plugin.cases import Case, Finding, passing
from symbolic_dkl.pytest_plugin.collection import Collection
from symbolic_dkl.verdicts.result import Verdict

_VERDICTS = tuple(verdict for verdict in get_args(Verdict) if verdict != "error")


class ClaimFiles:
    def __init__(self, path: Path, collection: Collection) -> None:
        self.checks = collection.checks

    def holds(self, file: Path) -> bool:
        return not file.name.startswith(".")

    def cases(self, file: Path) -> Iterator[Case]:
        reported: set[str] = set()
        for line in read_lines(file):
            record: dict[str, Any] = {}
            name, expect = None, "proved"
            # A bad line fails when its own test runs.
            with suppress(ClaimError):
                record = line.record()
                name = identifier(record)
                expect = _expected(record)
            for message in field_warnings(record, reported):
                warnings.warn_explicit(message, pytest.PytestCollectionWarning, line.file, line.number)
            expected = (expect, "proved") if expect == "supported" else passing(expect)
            label = f"line-{line.number}" if name in (None, "") else str(name)
            yield Case(label, line.place, expected, partial(self._find, line))

    def _find(self, line: Line) -> Finding:
        record = line.record()
        identifier(record)
        _expected(record)
        return Finding.of(check_record(record, self.checks.one), self.checks)


def _expected(record: dict[str, Any]) -> str:
    expect = "proved" if record.get("expect") is None else record["expect"]
    if expect not in _VERDICTS:
        raise ClaimError(f'"expect" is one of {", ".join(_VERDICTS)}, not {json.dumps(expect)}')
    return str(expect)
