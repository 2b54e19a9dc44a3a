"""Results for people, in a terminal. Everything is built as `Text`, so users' text is never markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from symbolic_dkl.display.plain import printable
from symbolic_dkl.verdicts.result import Result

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


def _labelled(lines: list[tuple[Text, Text]]) -> RenderableType:
    if not _console().is_terminal:
        # In a file or a pipe, a formula stays on one line, to be searched for or copied.
        return Text("\n".join(f"{label.plain:<{_LABEL_WIDTH}}{content.plain}" for label, content in lines))
    table = Table.grid()
    table.add_column(width=_LABEL_WIDTH)
    table.add_column(overflow="fold")
    for row in lines:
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
    return block(result.verdict, result.claim or result.reason, [*details, *rows(result, explained)])


def show_rows(details: Iterable[tuple[str, str]]) -> None:
    show(_labelled([_detail(*row) for row in details]))


def rows(result: Result, explained: bool) -> list[tuple[str, str]]:
    lines = str(result.explain()).splitlines() if explained else []
    return [*result.details(), *(("" if number else "why", line) for number, line in enumerate(lines))]


def summary(counts: Mapping[str, int], noun: str) -> Text:
    """One line, such as "3 claims: 2 proved, 1 refuted"."""
    total = sum(counts.values())
    words = [word for word in dict.fromkeys([*STYLES, *counts]) if counts.get(word)]
    parts = (Text(f"{counts[word]} {word}", STYLES.get(word, "")) for word in words)
    return Text(f"{total} {noun}{'s' * (total != 1)}: ") + Text(", ").join(parts)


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
