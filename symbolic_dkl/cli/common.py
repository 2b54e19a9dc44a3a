"""Options, exit statuses and output that commands share. Rich is imported only when a person is looking."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated

import typer

from symbolic_dkl.display.plain import printable

if TYPE_CHECKING:
    from symbolic_dkl.derivations import Theorem
    from symbolic_dkl.derivations.reports import Report

Jobs = Annotated[
    int, typer.Option("--jobs", metavar="N", min=1, max=256, help="How many processes work at once.")
]
Timeout = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", help="The time allowed for each claim.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON only, one object a line.")]
OneJson = Annotated[bool, typer.Option("--json", help="Print one JSON object only.")]
SpecText = Annotated[
    str, typer.Argument(metavar="SPEC", help="A kernel, such as 'gaussian(1) >> arccos(1)'.")
]


class Status(IntEnum):
    SUCCESS = 0
    FAULT = 1
    BAD_INPUT = 2
    OPEN = 3
    CRASH = 70
    # What a shell reports for a program that SIGPIPE ended.
    BROKEN_PIPE = 141


def status_of(verdicts: Collection[str]) -> Status:
    if "error" in verdicts:
        return Status.BAD_INPUT
    if any(verdict in verdicts for verdict in ("refuted", "undefined", "vacuous")):
        return Status.FAULT
    return Status.SUCCESS if all(verdict == "proved" for verdict in verdicts) else Status.OPEN


def complain(kind: str, message: str) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


@contextmanager
def progress(label: str, count: Callable[[], int | None]) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each item. The bar shows only when standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from symbolic_dkl.display.terminal import progress_bar

    with progress_bar(label, count()) as advance:
        yield advance


def verified(theorems: list[Theorem], jobs: int, timeout: float) -> tuple[Report, ...]:
    from symbolic_dkl import derivations

    with progress("Verifying", lambda: None) as advance:
        return derivations.verify(theorems, jobs=jobs, timeout=timeout, progress=lambda *_: advance())
