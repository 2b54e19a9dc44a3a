"""One row of a display, as its statements and the remarks around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.notes import (
    Note,
    is_bound,
    is_link,
    is_name,
    opens_remark,
    read_note,
    sides_of,
    wording,
)
from symbolic_dkl.language.latex.layout.pieces import Kind, Piece, has_sign, tokens_of

_SEPARATORS = (Kind.STOP, Kind.GAP, Kind.COLUMN)
_INFIX = (Kind.SIGN, Kind.OPERATOR)
_UNCLEAR_GAP = "it is unclear whether the formula goes on after a gap: put an operator or a comma there"
_WORDS = words.TEXTS.union(words.REMARK_SIGNS)
_BIG = words.commands("min max sup inf sum prod")
_LABEL = re.compile(r"\((?:\d+|[ivx]{2,4}|(?:\*|\\star|\\ast|\\dagger)+)\)")


@dataclass
class Row:
    start: int
    end: int
    statements: list[list[Piece]] = field(default_factory=list)  # an arrow is a statement by itself
    notes: list[Note] = field(default_factory=list)
    opening: list[Note] = field(default_factory=list)  # remarks before the first statement
    indented: bool = False  # by a gap
    first_column: bool = False  # it has something before its first `&`, or has none
    columns: int = 0
    linked: bool = False  # it opens with a word such as "and"
    stopped: bool = False  # it closes with a comma or a stop


@dataclass
class _Cell:
    pieces: list[Piece]
    before: list[Piece]  # the separators before it
    remark: bool = False

    def after(self, kind: Kind) -> bool:
        return any(piece.kind is kind for piece in self.before)

    @property
    def is_math(self) -> bool:
        return not self.remark and self.pieces[0].kind is not Kind.ARROW


def read_row(pieces: Sequence[Piece], span: tuple[int, int], source: str, seen: set[str]) -> Row:
    """`seen` holds the letters of the display so far, and gains those of this row."""
    row = Row(*span, columns=sum(piece.kind is Kind.COLUMN for piece in pieces))
    cells = _cells(pieces, source)
    ending = [piece for piece in pieces if piece.kind not in (Kind.GAP, Kind.COLUMN)]
    row.stopped = bool(ending) and ending[-1].kind is Kind.STOP
    if not cells:
        return row
    row.indented = cells[0].after(Kind.GAP) or len(cells[0].pieces[0].space) > 1
    row.first_column = not cells[0].after(Kind.COLUMN)
    start = _opening(cells, row, source)
    current: list[Piece] = []
    related = False  # whether the current statement has a sign, or carries on one that has
    for i in range(start, len(cells)):
        cell = cells[i]
        following = cells[i + 1] if i + 1 < len(cells) else None
        if cell.remark and not (following and following.is_math and _links(cell, source)):
            row.notes.append(_note(cells[i:], source))
            break
        if not cell.is_math:
            row.statements += [] if cell.remark else [cell.pieces]
            current = []
            continue
        aligned = following is not None and following.pieces[0].kind is Kind.SIGN
        if current and _joins(current, related, cell, relates=aligned or has_sign(cell.pieces)):
            current += cell.pieces
        elif (
            current
            and not aligned
            and (_is_range(cells[i : i + 4]) or _is_condition(cell, row.statements[0], seen))
        ):
            row.notes.append(_note(cells[i:], source))
            break
        else:
            if current and _may_be_condition(cell, row.statements[0], seen):
                row.notes.append(Note(prose=_shown(cell.pieces, source), reaches=True))
            current, related = list(cell.pieces), not row.statements and cell.pieces[0].kind is Kind.OPERATOR
            related = related and not row.first_column
            row.statements.append(current)
        related = related or has_sign(cell.pieces)
        seen.update(token.text for token in tokens_of(cell.pieces) if words.is_letter(token.text))
    return row


def _cells(pieces: Sequence[Piece], source: str) -> list[_Cell]:
    cells: list[_Cell] = []
    before: list[Piece] = []
    for i, piece in enumerate(pieces):
        if piece.kind in _SEPARATORS:
            before.append(piece)
            continue
        previous = cells[-1].pieces[-1] if cells else None
        following = i + 1
        while following < len(pieces) and pieces[following].kind in (Kind.COLUMN, Kind.GAP):
            following += 1
        after = pieces[following] if following < len(pieces) else None
        heading = not cells and piece.kind is Kind.TEXT and after is not None and after.kind not in _INFIX
        is_apart = any(skipped.kind is Kind.GAP for skipped in pieces[i + 1 : following])
        heading = heading and (is_apart or wording(piece.tokens, source).endswith(":"))
        remark = heading or _is_remark(piece, previous, after, bool(before), source)
        if piece.kind is Kind.TEXT and not remark and previous and previous.kind is Kind.MATH:
            spaced = re.search(r"(?<![\\\w])\w+\s+[\w}]", _shown([piece], source))
            piece.problem = "words stand inside the formula" if spaced else piece.problem
        if before or remark or piece.kind is Kind.ARROW or not cells or not cells[-1].is_math:
            cells.append(_Cell([piece], before, remark))
        else:
            cells[-1].pieces.append(piece)
        before = []
    return cells


def _is_remark(piece: Piece, previous: Piece | None, after: Piece | None, apart: bool, source: str) -> bool:
    r"""Whether it opens a remark, unlike the text in `\text{Regret} \le 2 \cdot \text{poly}(n)`."""
    if piece.first in words.REMARK_SIGNS:
        return True
    if piece.kind is Kind.TEXT:
        if after and after.kind is Kind.SIGN:
            return False
        keyword = opens_remark(wording(piece.tokens, source))
        if previous and previous.kind in _INFIX:
            return False
        operand = after is not None and (after.kind is Kind.OPERATOR or after.first in ("(", "[", r"\left"))
        bracketed = wording(piece.tokens, source).startswith("(")
        if previous is None:
            return keyword or bracketed or after is None
        return keyword or ((apart or bracketed) and not operand)
    texts = [token.text for token in piece.tokens if token.text not in words.SIZES | {r"\left"}]
    if texts[:1] != ["("] or (previous and previous.kind in _INFIX) or (after and after.kind in _INFIX):
        return False
    worded = not _WORDS.isdisjoint(texts[1:2])
    if previous is None or (after and after.kind is not Kind.STOP):
        return after is None and worded
    if apart:
        return _LABEL.fullmatch(piece.text) is not None or not (_WORDS | words.SIGNS).isdisjoint(texts)
    return bool(piece.space) and (worded or not words.SIGNS.isdisjoint(texts))


def _links(cell: _Cell, source: str) -> bool:
    return cell.pieces[0].kind is Kind.TEXT and is_link(wording(cell.pieces[0].tokens, source))


def _note(cells: Sequence[_Cell], source: str) -> Note:
    pieces = [*cells[0].pieces, *(piece for cell in cells[1:] for piece in (*cell.before, *cell.pieces))]
    note = read_note(tokens_of(pieces), source)
    return note if cells[0].remark or note != Note() else Note(prose=_shown(pieces, source))


def _shown(pieces: Sequence[Piece], source: str) -> str:
    last = pieces[-1].tokens[-1]
    return " ".join(source[pieces[0].offset : last.offset + len(last.text)].split())


def _opening(cells: list[_Cell], row: Row, source: str) -> int:
    r"""Take the remark that opens a row, as `\forall x > 0: ...`, and say where the statements start."""
    if not cells[0].remark or len(cells) == 1:
        return 0
    row.linked = True
    if _links(cells[0], source):
        return 1
    first = cells[0].pieces[0]
    if first.kind is Kind.TEXT and not opens_remark(wording(first.tokens, source)):
        row.opening.append(_note(cells[:1], source))
        return 1
    for i, cell in enumerate(cells[1:], 1):
        if cell.remark and wording(cell.pieces[0].tokens, source).strip(",: ") in ("then", "we have"):
            row.opening.append(_note(cells[:i], source))
            return i + 1
        colon = next((k for k, piece in enumerate(cell.pieces) if piece.text == ":"), None)
        if colon is not None:
            head, rest = cell.pieces[:colon], cell.pieces[colon + 1 :]
            row.opening.append(_note([*cells[:i], _Cell(head, cell.before)], source))
            cells[i] = _Cell(rest or cell.pieces, [])
            return i if rest else i + 1
    # The statement is the last stretch with a sign that a separator sets apart.
    for i in range(len(cells) - 1, 1, -1):
        if not cells[i].is_math or not cells[i - 1].is_math:
            continue
        joined = cells[i].pieces[0].kind in _INFIX or cells[i - 1].pieces[-1].kind in _INFIX
        aligned = i + 1 < len(cells) and cells[i + 1].pieces[0].kind is Kind.SIGN
        short = not aligned and (not has_sign(cells[i].pieces) or is_bound(cells[i].pieces))
        whole = row.start == 0 and row.end == len(source) and has_sign(cells[i].pieces)
        if not joined and (whole or not short):
            row.opening.append(_note(cells[:i], source))
            return i
    row.linked = False
    return 0


def _joins(current: list[Piece], related: bool, cell: _Cell, *, relates: bool) -> bool:
    """Whether the cell goes on with the current statement. If that is unclear, it joins and spoils it."""
    first, stopped = cell.pieces[0], cell.after(Kind.STOP)
    if first.kind is Kind.SIGN or (current[-1].kind in _INFIX and not stopped):
        return True
    if stopped:
        tight = len(cell.before) == 1 and not first.space
        listed = is_name(current[-1:]) and current[-2:-1] != [] and current[-2].kind is Kind.SIGN
        if related and not (tight and (not relates or (listed and is_name(sides_of(cell.pieces)[0])))):
            return False
        if related or not is_name(current[-1:]) or not is_name(sides_of(cell.pieces)[0]):
            first.problem = "a list stands where one expression is expected: write one relation for each"
        current += [piece for piece in cell.before if piece.kind is Kind.STOP]
        return True
    if first.kind is Kind.OPERATOR and not (first.first == "-" and related and relates):
        return True
    if related and relates and (first.kind is not Kind.OPERATOR or cell.after(Kind.COLUMN)):
        return False
    follows_operator = current[-1].first in ("_", "^") and not _BIG.isdisjoint(p.first for p in current[-3:])
    if not follows_operator and (cell.after(Kind.GAP) or (related and has_sign(cell.pieces))):
        first.problem = _UNCLEAR_GAP
    return True


def _is_range(cells: Sequence[_Cell]) -> bool:
    """As `i = 1, ..., n`."""
    return is_bound(cells[0].pieces) and any(cell.pieces[0].first in words.DOTS for cell in cells[1:])


def _may_be_condition(cell: _Cell, first: list[Piece], seen: set[str]) -> bool:
    if is_name(subject := sides_of(cell.pieces)[0]) and subject[0].first in seen:
        return True
    shares = any(token.text in seen for token in tokens_of(cell.pieces))
    return shares and is_bound(cell.pieces) and not is_bound(first)


def _is_condition(cell: _Cell, first: list[Piece], seen: set[str]) -> bool:
    """Whether the rest of the row is a remark with no word to open it, as in `..., x > 0`."""
    if not has_sign(cell.pieces):
        return True
    if not is_bound(cell.pieces) or not _may_be_condition(cell, first, seen):
        return False
    if any(piece.text == "=" or piece.text in words.DEFINES_LEFT for piece in cell.pieces):
        return False
    sides = sides_of(cell.pieces)
    numbers = [side for side in sides if not any(words.is_letter(token.text) for token in tokens_of(side))]
    return bool(numbers) or all(map(is_name, sides)) or any(p.text == r"\in" for p in cell.pieces)
