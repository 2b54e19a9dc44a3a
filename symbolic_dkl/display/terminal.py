"""Results for people, in a terminal. Everything is built as `Text`, so users' text is never markup."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from symbolic_dkl.display.plain import printable
from symbolic_dkl.verdicts.result import Result

if TYPE_CHECKING:
    from symbolic_dkl.drafts import Draft

# In the order in which a summary lists them.
STYLES = {
    **dict.fromkeys(("proved", "accepted"), "bold green"),
    **dict.fromkeys(("argued", "cited"), "bold cyan"),
    **dict.fromkeys(("refuted", "undefined", "vacuous", "rejected"), "bold red"),
    **dict.fromkeys(("gap", "supported", "unknown", "skipped"), "bold yellow"),
    "error": "bold magenta",
}
BLANK = Text()
_LABEL_WIDTH = 12


@cache
def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def show(view: RenderableType) -> None:
    """Print on standard output; above the progress bar, if there is one."""
    console = _console()
    with console.capture() as captured:
        console.print(view, soft_wrap=isinstance(view, Text))
    # Through `sys.stdout`, which a running progress bar has taken over.
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def block(verdict: str, heading: str, details: Iterable[tuple[str, str]]) -> RenderableType:
    """A verdict and what it is about, above labelled lines."""
    first = (Text(verdict, STYLES.get(verdict, "bold")), Text(printable(heading), "bold"))
    return _labelled([first, *(_detail(*row) for row in details)])


def _detail(label: str, content: str) -> tuple[Text, Text]:
    return Text(f"  {label}", "dim"), Text(printable(content))


def _labelled(rows: list[tuple[Text, Text]]) -> RenderableType:
    if not _console().is_terminal:
        # In a file or a pipe, a formula stays on one line, to be searched for or copied.
        return Text("\n".join(f"{label.plain:<{_LABEL_WIDTH}}{content.plain}" for label, content in rows))
    table = Table.grid()
    table.add_column(width=_LABEL_WIDTH)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def place(name: object, line: int | None) -> str:
    """A claim's id and line, as far as it has them."""
    if line is None:
        return "" if name is None else str(name)
    return f"line {line}" if name is None else f"{name} (line {line})"


def result_view(result: Result, *, explained: bool = False) -> RenderableType:
    where = place(result.id, result.line)
    details = [("from", where)] if where else []
    return block(result.verdict, result.claim or result.reason, [*details, *_rows(result, explained)])


def show_step(result: Result, *, explained: bool = False) -> None:
    """A step of a draft, under `file:line: verdict`. One that was not read takes only that line."""
    place = printable(f"{result.file}:{result.line}: ")
    heading = Text.assemble(place, (result.verdict, STYLES[result.verdict]))
    if result.claim is None:
        show(heading.append(printable(f" (not read): {result.reason}"), "dim"))
        return
    show(heading)
    show(_labelled([_detail(*row) for row in [("reading", result.claim), *_rows(result, explained)]]))


def _rows(result: Result, explained: bool) -> list[tuple[str, str]]:
    lines = str(result.explain()).splitlines() if explained else []
    return [*result.details(), *(("" if number else "why", line) for number, line in enumerate(lines))]


def summary(counts: Mapping[str, int], noun: str) -> Text:
    """One line, such as "3 claims: 2 proved, 1 refuted"."""
    total = sum(counts.values())
    words = [word for word in dict.fromkeys([*STYLES, *counts]) if counts.get(word)]
    parts = (Text(f"{counts[word]} {word}", STYLES.get(word, "")) for word in words)
    return Text(f"{total} {noun}{'s' * (total != 1)}: ") + Text(", ").join(parts)


def draft_summary(draft: "Draft", verdicts: Counter[str]) -> Text:
    """What was found, what was checked and what was not."""
    unchecked = Counter("error" if step.is_error else "unknown" for step in draft.steps if step.job is None)
    checked = verdicts - unchecked
    lines = [BLANK, Text(f"Found {draft}.")]
    lines.append(Text("Checked ") + summary(checked, "step") if checked else Text("Checked no step."))
    if unchecked:
        causes = {"unknown": "outside the language or ambiguous", "error": "with errors"}
        parts = (f"{unchecked[verdict]} {cause}" for verdict, cause in causes.items() if unchecked[verdict])
        lines.append(Text(f"Not checked: {', '.join(parts)}"))
    if checked["unknown"] and not any(step.has_context for step in draft.steps):
        lines.append(
            Text(r"To state hypotheses, put a comment such as `% given: n \ge 1` above a display.", "dim")
        )
    return Text("\n").join(lines)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[[], None]]:
    """A bar on standard error, gone when the work ends. Gives a function to call after each item."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    count = [] if total is None else [MofNCompleteColumn()]
    with Progress(
        label,
        BarColumn(),
        *count,
        TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # Output to a file or a pipe must go there, and not to the bar's terminal.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        yield partial(bar.advance, bar.add_task(label, total=total))
