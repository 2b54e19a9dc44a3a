"""One test, whatever kind of file it comes from: when it passes, and what it says when it fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.display.plain import printable

if TYPE_CHECKING:
    from symbolic_dkl.pytest_plugin.checks import Checks
    from symbolic_dkl.verdicts.result import Result

VERDICT_PROPERTY = "symbolic_dkl_verdict"
_TOLD_ON_SKIP = ("suspect", "reason", "needs")


@dataclass(frozen=True)
class Finding:
    """A verdict or a status, with the labelled lines that explain it."""

    verdict: str
    rows: Sequence[tuple[str, str]]
    # Called only if the test fails.
    repairs: Callable[[], Iterable[str]] = tuple
    # Whether a baseline lets it stay undecided.
    is_accepted: bool = False

    @classmethod
    def of(cls, result: Result, checks: Checks) -> Finding:
        rows = [("claim", result.claim or ""), *result.details()]
        return cls(result.verdict, rows, partial(checks.repairs, result))


@dataclass(frozen=True)
class Case:
    name: str
    # "file:line"
    place: str
    # The verdicts that pass; the first is the one that its author expects.
    expected: tuple[str, ...]
    # Called only if the test is selected. It raises `ClaimError` on bad input.
    find: Callable[[], Finding]
    # Whether it is skipped, rather than failed, if it stays undecided.
    optional: bool = False


class Source(Protocol):
    """A kind of file, under one of the configured paths."""

    def holds(self, file: Path) -> bool: ...

    def cases(self, file: Path) -> Iterable[Case]:
        """The same cases on every call, with nothing checked. An unreadable file raises `ClaimError`."""


def passing(expect: str) -> tuple[str, ...]:
    """What is expected to stay open may pass its spot-checks."""
    return (expect, "supported") if expect == "unknown" else (expect,)


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, allow_supported: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case, self.allow_supported = case, allow_supported

    def runtest(self) -> None:
        try:
            finding = self.case.find()
        except ClaimError as error:
            raise self._failure(str(error)) from None
        self.user_properties.append((VERDICT_PROPERTY, finding.verdict))
        expect, rows = self.case.expected[0], list(finding.rows)
        if finding.verdict in self.case.expected:
            return
        only_sampled = (finding.verdict, expect) == ("supported", "proved")
        if only_sampled and self.allow_supported:
            return
        if (self.case.optional or finding.is_accepted) and finding.verdict in ("supported", "unknown"):
            why = "".join(f"; {label}: {content}" for label, content in rows if label in _TOLD_ON_SKIP)
            message = readable([finding.verdict + why], self.config)
            raise pytest.skip.Exception(message, _use_item_location=True)
        if only_sampled:
            rows.append(("hint", "samples are no proof; --symbolic-dkl-allow-supported accepts them"))
        rows += [("repair", repair) for repair in finding.repairs()]
        raise self._failure(f"{finding.verdict}, not {expect}", rows)

    def _failure(self, headline: str, rows: Iterable[tuple[str, str]] = ()) -> BaseException:
        place = self.case.place
        lines = [
            headline if headline.startswith(place) else f"{place}: {headline}",
            *(f"  {label:<9} {content}" for label, content in rows if content),
        ]
        return pytest.fail.Exception(readable(lines, self.config), pytrace=False)

    def reportinfo(self) -> tuple[str, int, str]:
        file, _, line = self.case.place.rpartition(":")
        # Without the prefix, pytest would show each dot of the name as "::".
        return file, int(line) - 1, f"[symbolic-dkl] {self.name}"


def readable(lines: Iterable[str], config: pytest.Config) -> str:
    """With paths from where pytest was started, and without control characters."""
    start = config.invocation_params.dir.resolve()
    prefix = str(start / "_").removesuffix("_") if start.name else ""
    return "\n".join(printable(line.replace(prefix, "")) for line in lines)
