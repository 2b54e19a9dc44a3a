"""`symbolic-dkl verify`. The derivations are imported late, so that --help loads neither SymPy nor Rich."""

from __future__ import annotations

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symbolic_dkl.cli.common import Jobs, Status, Timeout, verified

if TYPE_CHECKING:
    from collections.abc import Iterator

    from rich.text import Text

    from symbolic_dkl.derivations import Theorem
    from symbolic_dkl.derivations.lemmas import Foundation
    from symbolic_dkl.derivations.reports import Report

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ID or FOLDER]...",
        help="Results, steps, citations or definitions to show, and folders or files of Python to run in "
        "place of the paper.",
    ),
]


def verify(
    targets: Targets = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object only.")] = False,
    jobs: Jobs = 2,
    timeout: Timeout = 60,
) -> None:
    """Check the results of Zhang & Zhang (2023), or your own, as printed and as repaired.

    \b
    symbolic-dkl verify
    symbolic-dkl verify lemma-5.3 theorem-4.3/eq-5 mcdiarmid
    symbolic-dkl verify my-paper/

    Exit status: 0 every verdict is the expected one, known errors included; 1 otherwise; 2 bad input.
    """
    # What users' modules and definitions print must not mix with the report.
    with redirect_stdout(sys.stderr):
        theorems, ids, stated = _chosen(targets or [])
        reports = verified(theorems, jobs, timeout) if theorems else ()
    ids = _resolved(ids, reports)
    if as_json:
        named = {"stated": [*map(_record, stated)]} if stated else {}
        print(json.dumps({"results": [report.to_json() for report in reports], **named}), flush=True)
    else:
        from symbolic_dkl.display.terminal import show

        for line in _lines(reports, ids, stated):
            show(line)
    raise typer.Exit(Status.SUCCESS if all(report.as_expected for report in reports) else Status.FAULT)


def _chosen(targets: list[str]) -> tuple[list[Theorem], list[str], list[Foundation]]:
    """The results to verify, the ids of the results and steps that were named, and what else was."""
    from symbolic_dkl.derivations.lemmas import foundations
    from symbolic_dkl.derivations.loading import known_id, paper_results, results_in

    paths = [target for target in targets if Path(target).exists() or target.endswith((".py", "/"))]
    found = [theorem for path in dict.fromkeys(map(Path, paths)) for theorem in results_in(path)]
    theorems = found or paper_results()
    known = [theorem.id for theorem in theorems]
    names = [target.partition("/") for target in targets if target not in paths]
    others = {} if all(result in known for result, *_ in names) else foundations(theorems)
    ids, stated = [], []
    for result, slash, step in names:
        name = known_id(result, [*others, *known])
        if name in known:
            ids.append(name + slash + step)
        else:
            stated.append(others[name])
    wanted = {name.partition("/")[0] for name in ids}
    return [theorem for theorem in theorems if not names or theorem.id in wanted], ids, stated


def _record(part: Foundation) -> dict[str, Any]:
    from symbolic_dkl.derivations.definitions import Defined

    if isinstance(part, Defined):
        return {"id": part.name, "definition": part.shown, "meaning": part.meaning}
    origin = {name: getattr(part, name) for name in ("source", "argument") if hasattr(part, name)}
    return {"id": part.id, **part.as_read.record(), **origin}


def _resolved(ids: list[str], reports: tuple[Report, ...]) -> list[str]:
    """Steps get their ids in the reports, so they can be looked up only now."""
    from symbolic_dkl.derivations.loading import known_id

    found = [(report, step) for report in reports for v in report.versions.values() for step in v.steps]
    steps = [
        *(step.id for _, step in found),
        *(f"{report.id}/{step.lemma}" for report, step in found if step.lemma),
    ]
    return [known_id(name, steps) if "/" in name else name for name in ids]


def _lines(reports: tuple[Report, ...], ids: list[str], stated: list[Foundation]) -> Iterator[Text]:
    from symbolic_dkl.display import paper
    from symbolic_dkl.display.terminal import BLANK

    for part in stated:
        yield from (*paper.foundation(part), BLANK)
    if not reports:
        return
    if not ids:
        yield from paper.overview(reports)
        yield from (*paper.surprises(reports), BLANK)
    for report in reports:
        if report.id in ids:
            yield from (*paper.chain(report), BLANK)
        elif ids:
            yield from (*paper.named_steps(report, ids), *paper.surprises([report]), BLANK)
    yield from paper.conclusion(reports)
