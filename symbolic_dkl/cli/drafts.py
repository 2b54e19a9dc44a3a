"""What `check` and `report` share for drafts. Messages begin with `file:line:`, which editors can follow."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.cli.common import progress
from symbolic_dkl.display.plain import printable
from symbolic_dkl.verdicts.result import Result

if TYPE_CHECKING:
    from symbolic_dkl.drafts import Draft

Preambles = Annotated[
    list[Path] | None,
    typer.Option(
        "--preamble", metavar="PATH", readable=False, help="Macros for a draft. Repeat it for more."
    ),
]


def checked_steps(
    draft: Draft, jobs: int, timeout: float, options: Options = VERDICT_ONLY
) -> Iterator[Result]:
    """The results, under a progress bar. Warnings and errors go to standard error."""
    from symbolic_dkl.drafts import check_draft

    for place, message in draft.warnings:
        print(printable(f"{place}: warning: {message}"), file=sys.stderr)
    with progress("Checking", lambda: len(draft.steps)) as advance:
        for result in check_draft(draft, jobs=jobs, timeout=timeout, options=options):
            if result.verdict == "error":
                print(printable(f"{result.file}:{result.line}: error: {result.reason}"), file=sys.stderr)
            yield result
            advance()
