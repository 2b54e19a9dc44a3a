"""A draft's steps in a terminal. Each begins with `file:line:column:`, which editors can follow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.text import Text

from symbolic_dkl.display import terminal
from symbolic_dkl.display.plain import printable
from symbolic_dkl.drafts import Draft
from symbolic_dkl.drafts.loop.review import FINDINGS, UNDECIDED, Reviewed, by_theorem, tally

# In the order in which a summary lists them.
_STYLES = {
    "proved": "bold green",
    **dict.fromkeys(FINDINGS, "bold red"),
    **dict.fromkeys(UNDECIDED, "bold yellow"),
    "error": "bold magenta",
    "accepted": "",
}
_QUOTED, _HEADING = 96, 60


def show_step(one: Reviewed, *, explained: bool = False) -> None:
    result, standing = one.result, one.standing
    word = f"{result.role} ({result.verdict})" if standing == "stated" else standing
    message = "" if result.verdict == "proved" or (standing == "stated" and result.claim) else one.message
    heading = Text.assemble(printable(f"{one.step.place.exact}: "), (word, _STYLES.get(standing, "")))
    terminal.show(heading.append(printable(f": {message}" * bool(message) + " (accepted)" * one.is_accepted)))
    if standing in FINDINGS and one.source_line:
        terminal.show(_quotation(one.source_line, one.step.place.line, one.step.place.column))
    if result.claim:
        terminal.show_rows(list(_rows(one, explained)))
    if standing in FINDINGS:
        terminal.show(terminal.BLANK)


def _rows(one: Reviewed, explained: bool) -> Iterator[tuple[str, str]]:
    result, suspect = one.result, one.result.suspect
    if suspect and (edit := suspect.edit) and edit.line != result.line:
        yield "edit", f"in line {edit.line}"
    yield "reading", result.claim or ""
    yield from (("where", f"{piece.name} is {piece.latex}") for piece in result.opaque)
    for number, use in enumerate(result.uses):
        yield "" if number else "given", f"{use.claim}  ({Path(use.file).name}:{use.line})"
    # The heading has the reason, and what is needed.
    told = {"reason", "needs", *(["given"] if result.uses else [])}
    yield from (row for row in terminal.rows(result, explained) if row[0] not in told)
    if suspect and suspect.witness:
        yield "fails at", ", ".join(f"{name} = {value}" for name, value in suspect.witness.items())


def _quotation(line: str, number: int, column: int) -> Text:
    """A long line is cut to the part around the column."""
    start = min(max(column - 1 - _QUOTED // 2, 0), max(len(line) - _QUOTED, 0))
    before = "..." * bool(start) + line[start : column - 1].replace("\t", " ")
    after = line[column - 1 : start + _QUOTED].replace("\t", " ") + "..." * (start + _QUOTED < len(line))
    margin, lead = f"{number:>7} | ", Text(printable(before.lstrip()))
    pointer = Text.assemble((f"{'|':>{len(margin) - 1}} ", "dim"), " " * lead.cell_len, ("^", "bold red"))
    return Text.assemble((margin, "dim"), lead, printable(after), "\n", pointer)


def _counted(counts: Counter[str]) -> Text:
    total, rest = counts.total(), [word for word in _STYLES if counts[word] and word != "proved"]
    proved = Text(f"{counts['proved']} of {total} step{'s' * (total != 1)} proved")
    proved.stylize(_STYLES["proved"] if counts["proved"] == total else "")
    return Text(", ").join([proved, *(Text(f"{counts[word]} {word}", _STYLES[word]) for word in rest)])


def show_summary(draft: Draft, reviewed: Sequence[Reviewed], *, hints: bool) -> None:
    """How much of each theorem's proof is checked, and of the whole."""
    groups, counts = by_theorem(reviewed), tally(reviewed)
    names = {
        block: printable(f"{block.heading[:_HEADING]}, {Path(block.place.file).name}:{block.place.line}")
        if block
        else "Outside proofs"
        for block in groups
    }
    width = max(map(len, names.values()), default=0)
    lines = [Text(f"{names[block]:<{width}}  ") + _counted(groups[block]) for block in groups if any(groups)]
    stated = len(reviewed) - counts.total()
    lines += [terminal.BLANK] * bool(lines)
    lines.append(Text(f"Found {draft}."))
    lines.append(Text("In all: ") + _counted(counts) if counts else Text("The text derives no step."))
    if stated:
        lines.append(Text(f"Not counted: {stated} that the text states, defines or cites."))
    if hints and any(counts[word] for word in UNDECIDED):
        lines.append(Text("Add --show open to list the open and unread steps, with what each needs.", "dim"))
    terminal.show(Text("\n").join(lines))
