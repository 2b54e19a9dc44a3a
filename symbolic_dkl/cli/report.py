"""`symbolic-dkl report`. The derivations and the templates are imported late, so that --help is quick."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from symbolic_dkl.checker.files.claims import check_file
from symbolic_dkl.checker.files.json_lines import count_lines
from symbolic_dkl.checker.files.suffixes import DRAFT_SUFFIXES
from symbolic_dkl.checker.options import Options
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT
from symbolic_dkl.cli.common import Jobs, Status, complain, progress, verified
from symbolic_dkl.cli.drafts import Cached, Preambles, pool_for, reviewed_steps
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.display.places import without_folders
from symbolic_dkl.display.plain import printable
from symbolic_dkl.verdicts.result import Result

if TYPE_CHECKING:
    from symbolic_dkl.derivations import Theorem
    from symbolic_dkl.display.drafts.page import DraftSection
    from symbolic_dkl.drafts import Draft
    from symbolic_dkl.drafts.loop.review import Reviewed

# The files that are not Python. Each becomes a section of the page.
_SUFFIXES = (".jsonl", *DRAFT_SUFFIXES)
_TIMEOUT = 60


def report(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER or FILE]", help="Your Python, claim files and drafts, in place of the paper."
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PATH", readable=False, help="The HTML file to write.")
    ] = Path("report.html"),
    title: Annotated[str | None, typer.Option("--title", metavar="TEXT", help="The page's heading.")] = None,
    preambles: Preambles = None,
    jobs: Jobs = 2,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout",
            metavar="SECONDS",
            help=f"The time for each claim (default: {_TIMEOUT}, and {DEFAULT_TIMEOUT:.0f} in a draft).",
        ),
    ] = None,
    cache: Cached = True,
) -> None:
    """Write one HTML file with the graph, every chain and the errata, for the paper or for your own.

    \b
    symbolic-dkl report
    symbolic-dkl report my-paper/ --output my-paper.html
    symbolic-dkl report appendix.tex

    Exit status: 0 the report was written, whatever its verdicts; 2 bad input.
    """
    from symbolic_dkl.display.report import PAPER_TITLE, Section, report_page

    target = _writable(output)
    # A draft's steps get the time that `check` gives them, so that the two commands share their results.
    for_steps, timeout = (DEFAULT_TIMEOUT, _TIMEOUT) if timeout is None else (timeout, timeout)
    files = _files(source) if source else {}
    drafts = _drafts(files.values(), preambles or [])
    files = {name: file for name, file in files.items() if file in drafts or not _is_draft(file)}
    if source and _is_draft(source) and not files:
        raise ClaimError(f"{source} has no step to check")
    # What users' modules and definitions print must not mix with the output.
    with redirect_stdout(sys.stderr):
        theorems = _theorems(source, required=not files)
        sections = [
            Section(name, _claims(name, file, jobs, timeout))
            for name, file in files.items()
            if file not in drafts
        ]
        options = Options(repairs=True)
        drafted = []
        for name, file in files.items():
            if draft := drafts.get(file):
                with pool_for(len(draft.steps), jobs, for_steps, cached=cache) as pool:
                    steps = reviewed_steps(draft, pool, options)
                    drafted.append(_draft_section(name, file, draft, preambles or [], steps))
        reports = verified(theorems, jobs, timeout) if theorems else ()
    title = title or (source.resolve().name if source else PAPER_TITLE)
    with progress("Typesetting", lambda: None):
        page = report_page(title, reports, sections, drafted, of_paper=source is None)
    with _writing(output), TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        new = Path(scratch, target.name)
        new.write_text(page, encoding="utf-8", errors="backslashreplace")
        new.replace(target)
    if unexpected := [report.id for report in reports if not report.as_expected]:
        complain("warning", f"not as expected: {', '.join(unexpected)}")
    print(f"Wrote {printable(str(output))}", flush=True)
    unreadable = any(result.verdict == "error" for section in sections for result in section.results)
    unreadable |= any(section.tally["error"] for section in drafted)
    raise typer.Exit(Status.BAD_INPUT if unreadable else Status.SUCCESS)


def _writable(output: Path) -> Path:
    """Where the page will go. A mistake here should cost neither the wait nor a source file."""
    with _writing(output):
        target = Path(os.path.realpath(output))
        if target.is_dir():
            raise ClaimError(f"cannot write {output}: it is a folder; try {output / 'report.html'}")
        if output.suffix.lower() not in (".html", ".htm"):
            raise ClaimError(f"cannot write {output}: the name of a report ends in .html")
        if not target.parent.is_dir():
            raise ClaimError(f"cannot write {output}: there is no folder {output.parent}")
        if target.exists() and not os.access(target, os.W_OK):
            raise ClaimError(f"cannot write {output}: it is read-only")
        TemporaryFile(dir=target.parent).close()
    return target


@contextmanager
def _writing(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ClaimError(f"cannot write {output}: {error.strerror}") from None


def _files(source: Path) -> dict[str, Path]:
    """Each under its name in the page. Hidden files and folders are left out."""
    if not source.exists():
        raise ClaimError(f"{source}: there is no such file or folder")
    if source.is_dir():
        found = (file for file in source.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file())
        names = {file.relative_to(source).as_posix(): file for file in sorted(found)}
        return {name: file for name, file in names.items() if "/." not in f"/{name}"}
    if source.suffix.lower() in _SUFFIXES:
        return {source.name: source}
    if source.suffix != ".py":
        raise ClaimError(f"{source}: a report is made from a folder, or a .py, .jsonl, .tex or .md file")
    return {}


def _theorems(source: Path | None, required: bool) -> list[Theorem]:
    from symbolic_dkl.derivations.loading import paper_results, results_in

    if source is None:
        return paper_results()
    return results_in(source, required=required) if source.is_dir() or source.suffix == ".py" else []


def _is_draft(file: Path) -> bool:
    return file.suffix.lower() in DRAFT_SUFFIXES and file.is_file()


def _drafts(files: Iterable[Path], preambles: list[Path]) -> dict[Path, Draft]:
    if not (found := list(filter(_is_draft, files))):
        return {}
    from symbolic_dkl.drafts import read_drafts

    with progress("Reading", lambda: None):
        return read_drafts(found, preambles)


def _draft_section(
    name: str, file: Path, draft: Draft, preambles: list[Path], reviewed: Iterable[Reviewed]
) -> DraftSection:
    """With places that start at the report's source."""
    from symbolic_dkl.display.drafts.page import DraftSection

    root = file.parents[name.count("/")]
    places = [place for step in draft.steps for place in (step.place, *step.places)]
    files = {*preambles, *(Path(place.file) for place in {*places, *(place for place, _ in draft.warnings)})}
    # A file outside the source keeps only its name.
    folders = [root, *(one.parent for one in files if not one.resolve().is_relative_to(root.resolve()))]
    spellings = {Path(way) for one in folders for way in (one, one.resolve(), os.path.relpath(one))}
    return DraftSection(name, draft, list(reviewed), partial(without_folders, folders=spellings))


def _claims(name: str, file: Path, jobs: int, timeout: float) -> list[Result]:
    results = []
    with progress("Checking", partial(count_lines, file)) as advance:
        for result in check_file(file, partial(complain, "warning"), jobs=jobs, timeout=timeout):
            if result.verdict == "error":
                complain("error", result.reason)
                result = replace(result, reason=name + result.reason.removeprefix(str(file)))
            results.append(result)
            advance()
    return results
