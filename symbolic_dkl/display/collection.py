"""The verified results of a paper, for looking at one by one."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TypeVar

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations import Model, Statement, Theorem, verify
from symbolic_dkl.derivations.loading import known_id, paper_results, results_in
from symbolic_dkl.derivations.planning import Plan
from symbolic_dkl.derivations.reports import Report
from symbolic_dkl.derivations.statements import HOMES, Proposition
from symbolic_dkl.display.graph import graph_svg
from symbolic_dkl.display.plots.canvas import Picture
from symbolic_dkl.verdicts.result import Result

_Item = TypeVar("_Item")


class Results:
    """Made by `load`. `results["lemma-5.3"]` is the report of one result."""

    def __init__(self, theorems: Sequence[Theorem], reports: Sequence[Report]) -> None:
        self._theorems = {theorem.id: theorem for theorem in theorems}
        self._reports = {report.id: report for report in reports}

    def __getitem__(self, id: str) -> Report:
        return self._reports[known_id(id, self._reports)]

    def __iter__(self) -> Iterator[Report]:
        return iter(self._reports.values())

    def __len__(self) -> int:
        return len(self._reports)

    def __repr__(self) -> str:
        return f"<Results: {', '.join(self._reports)}>"

    def graph(self, focus: str | None = None) -> Picture:
        """The dependency graph of all the results, or of one and what it rests on."""
        return Picture(graph_svg(self, focus), f"Dependency graph of {focus or ', '.join(self._reports)}")

    def step(self, id: str, variant: str | None = None) -> Result:
        """A checked step. Where an id is used twice, `variant` is its variant or its version."""
        report = self[id.partition("/")[0]]
        steps = [
            (step.id, step.variant or name, step.result)
            for name, version in report.versions.items()
            for step in version.steps
            if step.result is not None
        ]
        id = known_id(id, [name for name, _, _ in steps])
        found = {label: result for name, label, result in steps if name == id}
        return _one(found, variant, id, "variant")

    def model(self, id: str, name: str | None = None) -> Model:
        """The counterexample given for a printed statement. `name` picks one of several parts."""
        theorem = self._theorems[self[id].id]
        parts = theorem.versions["printed"]
        found = {getattr(part, "name", ""): part.counterexample for part in parts if part.counterexample}
        if not found:
            raise ClaimError(f"{theorem.id} has no counterexample")
        return _one(found, name, theorem.id, "name")


def load(*ids: str, path: str | PathLike[str] | None = None, jobs: int = 2, timeout: float = 60) -> Results:
    """Verify the paper, or run and verify the Python file or folder at `path`.

    With ids, only those results and the ones that they rest on are verified.
    """
    theorems = paper_results() if path is None else results_in(Path(path).expanduser())
    if ids:
        theorems = _with_premises(ids, {theorem.id: theorem for theorem in theorems})
    return Results(theorems, verify(theorems, jobs=jobs, timeout=timeout))


def _with_premises(ids: Sequence[str], theorems: Mapping[str, Theorem]) -> list[Theorem]:
    wanted: set[str] = set()

    def add(id: str) -> None:
        if id in theorems and id not in wanted:
            wanted.add(id)
            for parts in theorems[id].versions.values():
                for part in parts:
                    visit(part)

    @cache
    def visit(statement: Proposition) -> None:
        add(HOMES.get(statement, ""))
        if isinstance(statement, Statement) and statement.proof:
            for line in Plan(statement).instances:
                visit(line.premise)

    for id in ids:
        add(known_id(id, theorems))
    return [theorem for id, theorem in theorems.items() if id in wanted]


def _one(found: Mapping[str, _Item], key: str | None, id: str, kind: str) -> _Item:
    if key is None and len(found) == 1:
        return next(iter(found.values()))
    if key is None or key not in found:
        raise ClaimError(f"for {id}, the {kind} must be one of: {', '.join(map(repr, found))}")
    return found[key]
