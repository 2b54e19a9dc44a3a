"""Verdicts counted against labels, as Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

OURS, ANY_PEER = "symbolic-dkl", "any peer"
_FAULTS = ("refuted", "undefined")


class Row(NamedTuple):
    """One case: its label, and each system's verdict."""

    id: str
    truth: str
    ours: str
    peers: Mapping[str, str]

    def verdicts(self, column: str) -> list[str]:
        if column == ANY_PEER:
            return list(self.peers.values())
        return [self.ours if column == OURS else self.peers[column]]

    def is_settled_by(self, column: str) -> bool:
        right = ("proved",) if self.truth == "true" else _FAULTS
        return any(verdict in right for verdict in self.verdicts(column))

    def is_misjudged_by(self, column: str) -> bool:
        wrong = ("vacuous", "error", *(_FAULTS if self.truth == "true" else ("proved",)))
        return any(verdict in wrong for verdict in self.verdicts(column))

    @property
    def is_loss(self) -> bool:
        return self.is_settled_by(ANY_PEER) and not self.is_settled_by(OURS)


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """The first `labels` columns are words, and the others are figures."""
    rule = ["---"] * labels + ["--:"] * (len(header) - labels)
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in (header, rule, *rows))


def counts(files: Mapping[str, Sequence[Row]], peers: Sequence[str]) -> str:
    columns = [*peers, *([ANY_PEER] if peers else []), OURS]
    lines: list[list[object]] = []
    for name, rows in files.items():
        true = [row for row in rows if row.truth == "true"]
        faulty = [row for row in rows if row.truth != "true"]
        for label, outcome, group in ((f"`{name}`", "proved", true), ("", "caught", faulty)):
            settled = (sum(row.is_settled_by(column) for row in group) for column in columns)
            lines.append([label, f"{outcome}, of {len(group)}", *settled])
        lines.append(["", "wrong", *(sum(row.is_misjudged_by(column) for row in rows) for column in columns)])
    return markdown(["File", "Claims", *columns], lines, labels=2)


def losses(name: str, rows: Sequence[Row], *, with_ids: bool) -> str:
    """One item of a list: the claims that a peer settles and the product does not."""
    lost = [row for row in rows if row.is_loss]
    listed = (f"`{row.id}` ({', '.join(filter(row.is_settled_by, row.peers))})" for row in lost)
    return f"- `{name}`: {len(lost)}" + (f". {', '.join(listed)}" if with_ids and lost else "")


def publish(text: str, page: Path | None, section: str) -> None:
    """Print the text, and put it between the page's two marks for this section."""
    print(text)
    if page:
        mark = f"<!-- {section} -->"
        parts = page.read_text(encoding="utf-8").split(mark)
        if len(parts) != 3:
            raise SystemExit(f"{page} must hold {mark} twice")
        page.write_text(f"{parts[0]}{mark}\n\n{text}\n\n{mark}{parts[2]}", encoding="utf-8")
