"""`symbolic-dkl replay`."""

import json
import sys
from collections import Counter
from functools import partial
from typing import Annotated

import typer

from symbolic_dkl.checker.files.json_lines import count_lines
from symbolic_dkl.checker.files.results import Replayed, replay_file
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT
from symbolic_dkl.cli.common import AsJson, Jobs, Status, Timeout, complain, progress
from symbolic_dkl.core.kernel.rows import CITED


def replay(
    file: Annotated[
        str, typer.Argument(metavar="PATH", help="What `check --json` printed; - is standard input.")
    ],
    jobs: Jobs = 1,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Check saved certificates again, with the core alone.

    Exit status: 0 none rejected; 1 some rejected; 2 bad input.
    """
    counts: Counter[str] = Counter()
    with progress("Replaying", partial(count_lines, file)) as advance:
        for answer in replay_file(file, jobs=jobs, timeout=timeout):
            counts[_word(answer)] += 1
            if answer.accepted is not None:
                _show(answer, as_json)
            advance()
    if set(counts) == {"skipped"}:
        print("Nothing to replay: no line has a verdict that comes with a certificate.", file=sys.stderr)
    elif not as_json:
        from symbolic_dkl.display import terminal

        terminal.show(terminal.summary(counts, "line"))
    raise typer.Exit(Status.BAD_INPUT if counts["error"] else Status.FAULT if counts["rejected"] else 0)


def _word(answer: Replayed) -> str:
    return (
        "error"
        if answer.unreadable
        else {True: "accepted", False: "rejected", None: "skipped"}[answer.accepted]
    )


def _show(answer: Replayed, as_json: bool) -> None:
    if answer.unreadable:
        complain("error", answer.reason)
    if as_json:
        fields = ("id", "accepted", "line", "reason", "trusts", *["granted"] * bool(answer.granted))
        print(json.dumps({field: getattr(answer, field) for field in fields}), flush=True)
    elif not answer.unreadable:
        from symbolic_dkl.display import terminal

        details = [("reason", answer.reason)] if answer.reason else []
        details += [
            ("cites", trust.removeprefix(CITED)) for trust in answer.trusts if trust.startswith(CITED)
        ]
        details += [("granted", theorem) for theorem in answer.granted]
        terminal.show(terminal.block(_word(answer), terminal.place(answer.id, answer.line), details))
