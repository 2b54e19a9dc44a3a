"""The steps of one display: each relation between neighbours, with what governs it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.chains import chains_of
from symbolic_dkl.language.latex.layout.links import Step, links
from symbolic_dkl.language.latex.layout.marks import Marked, unmark
from symbolic_dkl.language.latex.layout.notes import letters_in, read_note
from symbolic_dkl.language.latex.layout.pieces import Kind, Piece, pieces_of
from symbolic_dkl.language.latex.layout.rows import Row, read_row
from symbolic_dkl.language.latex.layout.scopes import (
    with_brace_names,
    with_implications,
    with_intertexts,
    with_remarks,
)
from symbolic_dkl.language.latex.tokens import tokenize


def steps(source: str, environment: str = "") -> list[Step]:
    r"""The steps in reading order. Raises Malformed if TeX would reject the groups of the display.

    >>> for step in steps(r"a &= b \\ &\quad + c \\ &\le d && \text{by Jensen}"):
    ...     print(*(token.text for token in step.tokens))
    a = b + c
    b + c \le d
    """
    return list(_steps(source, environment))


@lru_cache(maxsize=2048)
def _steps(source: str, environment: str) -> list[Step]:
    marked = unmark(tokenize(source))
    rows = list(_rows(pieces_of(marked.tokens), source))
    starts = [row.start for row in rows]

    def row_at(offset: int) -> Row:
        return rows[bisect_right(starts, offset) - 1]

    for offset, tag in marked.tags:
        row_at(offset).notes.append(read_note(tag, source, in_text=True))
    found: list[Step] = []
    for chain in chains_of(rows, environment):
        first = chain.pieces[0]
        span = row_at(first.offset).start, row_at(chain.pieces[-1].offset).end
        if chain.is_arrow:
            reason = "the statements on its two sides are not plain"
            found.append(Step(first.offset, sign=first.tokens[0], unreadable=reason, span=span))
        elif chain.related or first.first not in words.DOTS or len(chain.pieces) > 1:
            found += links(chain.pieces, span, marked.sign_labels, source)
    if not found and any(row.notes or row.opening for row in rows) and marked.tokens:
        found = [
            Step(marked.tokens[0].offset, unreadable="there is no relation to check", span=(0, len(source)))
        ]
    found = with_intertexts(with_remarks(found, rows), list(_intertexts(marked, source)))
    return with_implications(
        _with_labels(with_brace_names(found, _brace_names(marked, source)), marked), source
    )


def _with_labels(found: list[Step], marked: Marked) -> list[Step]:
    if not marked.brace_labels:
        return found
    labels = {
        token.offset: (tuple(term), tuple(label)) for term, label in marked.brace_labels for token in term[:2]
    }
    return [
        replace(
            step, labels=tuple(dict.fromkeys(labels[t.offset] for t in step.tokens if t.offset in labels))
        )
        for step in found
    ]


def _rows(pieces: Sequence[Piece], source: str) -> Iterator[Row]:
    seen: set[str] = set()
    start = first = 0
    for i, piece in enumerate(pieces):
        if piece.kind is Kind.ROW_END:
            yield read_row(pieces[first:i], (start, piece.offset), source, seen)
            start, first = piece.offset, i + 1
    yield read_row(pieces[first:], (start, len(source)), source, seen)


def _intertexts(marked: Marked, source: str) -> Iterator[tuple[int, str]]:
    for offset, tokens in marked.intertexts:
        note = read_note(tokens, source, in_text=True)
        if note.prose or note.conditions:
            yield offset, note.prose or source[tokens[0].offset : tokens[-1].offset + len(tokens[-1].text)]


def _brace_names(marked: Marked, source: str) -> Iterator[str]:
    r"""The letters that labels bring in, as in `\underbrace{x + y}_{=: s}`."""
    for term, label in marked.brace_labels:
        inside = {token.text for token in term}
        yield from letters_in(label, source) - inside
