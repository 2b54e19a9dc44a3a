"""Drafts on the command line. Messages begin with `file:line:`, which editors can follow."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from symbolic_dkl.checker.options import Options
from symbolic_dkl.checker.workers.processes import CHECK_STEP, Pool, start_early
from symbolic_dkl.cli.common import Status, complain, progress, status_of
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.display.plain import printable
from symbolic_dkl.verdicts.result import Result

if TYPE_CHECKING:
    from symbolic_dkl.drafts import Draft, DraftStep
    from symbolic_dkl.drafts.loop.review import Reviewed
    from symbolic_dkl.drafts.loop.watching import Watch

# Without --jobs, a draft gets a process for so many steps, up to the cores and to this many.
STEPS_PER_JOB, MOST_JOBS = 10, 8


class Show(StrEnum):
    FINDINGS = "findings"
    OPEN = "open"
    ALL = "all"


def _option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, readable=False, help=meaning)


Preambles = Annotated[
    list[Path] | None, _option("--preamble", "PATH", "Macros for a draft. Repeat it for more.")
]
Lines = Annotated[
    list[str] | None, _option("--lines", "[FILE:]A-B", "Only the steps in these lines of a draft.")
]
Labels = Annotated[list[str] | None, _option("--label", "LABEL", "Only the steps under this label.")]
Theorems = Annotated[
    list[str] | None, _option("--theorem", "NAME", "Only one theorem, by its label or title.")
]
Shown = Annotated[
    Show | None, typer.Option("--show", help="Which steps of a draft to list (default: findings).")
]
BaselinePath = Annotated[
    Path | None, _option("--baseline", "PATH", "Fail only on what this file does not accept.")
]
Updates = Annotated[
    bool, typer.Option("--update-baseline", help="Accept the open steps and suspects of today.")
]
Watches = Annotated[bool, typer.Option("--watch", help="Check the draft again whenever it is saved.")]
AsSarif = Annotated[
    bool, typer.Option("--sarif", help="Print a draft's findings as SARIF, and nothing else.")
]
Cached = Annotated[
    bool, typer.Option("--cache/--no-cache", help="Keep and reuse the results of a draft's steps.")
]


def _jobs_for(steps: int) -> int:
    return min(os.cpu_count() or 1, MOST_JOBS, steps // STEPS_PER_JOB + 1)


def pool_for(steps: int, jobs: int | None, timeout: float, *, cached: bool) -> Pool:
    from symbolic_dkl.drafts.loop.cache import CachedPool

    return (CachedPool if cached else Pool)(timeout, jobs or _jobs_for(steps))


def reviewed_steps(
    draft: Draft, pool: Pool, options: Options, *, in_order: bool = True
) -> Generator[Reviewed]:
    """The results, under a progress bar. Warnings and errors go to standard error."""
    from symbolic_dkl.drafts.loop.cache import CachedPool, cache_folder
    from symbolic_dkl.drafts.loop.review import review

    _warn(draft)
    with progress("Checking", lambda: len(draft.steps)) as advance:
        for one in review(pool, draft.steps, options, in_order=in_order):
            if one.standing == "error":
                print(printable(f"{one.step.place}: error: {one.result.reason}"), file=sys.stderr)
            yield one
            advance()
    if isinstance(pool, CachedPool) and pool.store.fault:
        complain("warning", f"results are not kept in {cache_folder()}: {pool.store.fault}")


def _warn(draft: Draft) -> None:
    for place, message in draft.warnings:
        print(printable(f"{place}: warning: {message}"), file=sys.stderr)


@dataclass(frozen=True)
class DraftCheck:
    """`check --file` on a draft."""

    file: Path
    preambles: Sequence[Path]
    jobs: int | None
    timeout: float
    options: Options
    # The flag that chose the form of the output, if any did.
    form: str
    show: Show | None
    choices: tuple[Sequence[str], Sequence[str], Sequence[str]]
    baseline: Path | None
    updates_baseline: bool
    cached: bool
    # Prints a result in the forms that claims have too.
    print_result: Callable[[Result], None]

    def once(self, watch: Watch | None = None) -> Status:
        """Under a watch, it stops as soon as a file is saved again."""
        from symbolic_dkl.drafts.loop.baseline import Baseline
        from symbolic_dkl.drafts.loop.review import deciding_verdicts

        baseline = self.baseline and Baseline(self.baseline, may_be_new=self.updates_baseline)
        with ExitStack() as stack:
            (draft, pool), reviewed = self._read(stack, watch), []
            # A person is told of a finding without waiting for slower steps before it.
            steps = reviewed_steps(draft, pool, self.options, in_order=not self._is_for_people)
            for one in stack.enter_context(closing(steps)):
                if watch and watch.has_changed():
                    return Status.OPEN
                reviewed.append(baseline.applied(self.file, one) if baseline else one)
                self._at_once(reviewed[-1])
        numbers = {id(step): number for number, step in enumerate(draft.steps)}
        reviewed.sort(key=lambda one: numbers[id(one.step)])
        if baseline and self.updates_baseline:
            baseline.update(self.file, reviewed)
            reviewed = [baseline.applied(self.file, one) for one in reviewed]
        self._at_the_end(draft, reviewed)
        return status_of(deciding_verdicts(reviewed))

    def forever(self) -> NoReturn:
        from rich.console import Console

        from symbolic_dkl.drafts.loop.watching import Watch

        while True:
            watch = Watch()
            watch.add([self.file, *self.preambles, *filter(None, [self.baseline])])
            if sys.stdout.isatty() and self._is_for_people:
                Console().clear()
            print(printable(f"Checking {self.file}"), file=sys.stderr, flush=True)
            try:
                self.once(watch)
            except ClaimError as error:
                complain("error", str(error))
            print("Waiting for a change. Ctrl-C stops.", file=sys.stderr, flush=True)
            watch.wait()

    @property
    def _is_for_people(self) -> bool:
        return self.form in ("", "--explain")

    def _read(self, stack: ExitStack, watch: Watch | None) -> tuple[Draft, Pool]:
        from symbolic_dkl.drafts.loop.cache import CachedPool
        from symbolic_dkl.drafts.loop.rereading import reread
        from symbolic_dkl.drafts.text.walk import Walk
        from symbolic_dkl.language.latex.documents.document import read_document
        from symbolic_dkl.language.latex.documents.items import Display

        with progress("Reading", lambda: None):
            document = read_document(self.file, self.preambles)
            displays = sum(isinstance(item, Display) for item, _ in document.walk())
            start_early(CHECK_STEP, min(self.jobs or MOST_JOBS, _jobs_for(displays)))
            unsorted = Walk(document).read()
            chosen = self._chosen(unsorted.bare, watch)
            pool = stack.enter_context(pool_for(len(chosen), self.jobs, self.timeout, cached=self.cached))
            unsorted = unsorted.only(chosen)
            if isinstance(pool, CachedPool):
                return reread(unsorted, pool, self.options), pool
            return unsorted.draft(unsorted.survey()), pool

    def _chosen(self, draft: Draft, watch: Watch | None) -> list[DraftStep]:
        from symbolic_dkl.drafts.loop.selection import selected

        if watch:
            # A file that is missing shows first as a change of its folder.
            is_faulty = any(step.is_error for step in draft.steps)
            watch.add([*draft.files, *(file.parent for file in draft.files if is_faulty)])
        if not draft.steps:
            _warn(draft)
            raise ClaimError(f"{self.file} has no step to check: found {draft}")
        return selected(draft, self.file, *self.choices)

    def _is_listed(self, one: Reviewed) -> bool:
        """Besides findings: what the author asked to see, vouched for in a comment, or has not accepted."""
        show = self.show or (Show.ALL if self.form == "--explain" else Show.FINDINGS)
        if show is Show.ALL or one.is_finding:
            return True
        is_new = bool(self.baseline) and not self.updates_baseline
        asked = show is Show.OPEN or ((is_new or one.step.has_context) and not one.is_accepted)
        return asked and one.standing in ("open", "unread", "suspect")

    def _at_once(self, one: Reviewed) -> None:
        if self.form == "--json" or (self.form == "--explain-latex" and one.standing != "error"):
            self.print_result(one.result)
        elif self._is_for_people and one.is_finding:
            from symbolic_dkl.display.drafts.terminal import show_step

            show_step(one, explained=self.form == "--explain")

    def _at_the_end(self, draft: Draft, reviewed: list[Reviewed]) -> None:
        if self.form == "--sarif":
            from symbolic_dkl.display.drafts.sarif import sarif

            print(sarif(draft, (one for one in reviewed if one.standing == "error" or self._is_listed(one))))
        elif self._is_for_people:
            from symbolic_dkl.display.drafts.terminal import show_step, show_summary

            rest = [one for one in reviewed if self._is_listed(one) and not one.is_finding]
            for one in (rest := [one for one in rest if one.standing != "error"]):
                show_step(one, explained=self.form == "--explain")
            if rest:
                print()
            show_summary(draft, reviewed, hints=not (self.show or self.form or self.baseline))
