"""`symbolic-dkl verify`."""

from __future__ import annotations

from collections import Counter
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer

from symbolic_dkl.checker.workers import check_all
from symbolic_dkl.cli.common import Jobs, Status, Timeout, progress
from symbolic_dkl.core.errors import ClaimError

if TYPE_CHECKING:
    from symbolic_dkl.derivations import Step


def verify(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Results or steps; by default all of them.")
    ] = None,
    jobs: Jobs = 2,
    timeout: Timeout = 60,
) -> None:
    """Check the steps of Zhang & Zhang (2023), as printed and as repaired.

    \b
    symbolic-dkl verify
    symbolic-dkl verify lemma-5.3 theorem-4.3/eq-5

    Exit status: 0 every verdict is the expected one, known errors included; 1 otherwise; 2 bad input.
    """
    # Here, so that --help loads neither SymPy nor Rich.
    from symbolic_dkl.display import paper, terminal

    steps = _chosen(import_module("symbolic_dkl.proofs").STEPS, ids or [])
    results = check_all((step.statement() for step in steps), jobs=jobs, timeout=timeout)
    verdicts: Counter[str] = Counter()
    unexpected, section = [], None
    with progress("Verifying", lambda: len(steps)) as advance:
        for step, result in zip(steps, results, strict=True):
            if step.result_id != section:
                section = step.result_id
                terminal.show(paper.heading(section))
            terminal.show(paper.step_view(step, result))
            terminal.show(terminal.BLANK)
            verdicts[result.verdict] += 1
            unexpected += [step] if result.verdict != step.expect else []
            advance()
    terminal.show(paper.conclusion(verdicts, unexpected))
    raise typer.Exit(Status.FAULT if unexpected else Status.SUCCESS)


def _chosen(steps: list[Step], ids: list[str]) -> list[Step]:
    def is_named(step: Step, name: str) -> bool:
        return name.lower() in (step.result_id.lower(), step.id.lower(), step.name.lower())

    for name in ids:
        if not any(is_named(step, name) for step in steps):
            siblings = [step.id for step in steps if is_named(step, name.partition("/")[0])]
            known = dict.fromkeys(siblings or (step.result_id for step in steps))
            raise ClaimError(f"there is no result or step {name}: choose from {', '.join(known)}")
    return [step for step in steps if not ids or any(is_named(step, name) for name in ids)]
