"""What a draft holds: formulas, prose, comments, and what could not be read."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.stream import Piece


class Label(NamedTuple):
    name: str
    offset: int


class Typed(NamedTuple):
    place: Place
    text: str


@dataclass(frozen=True, eq=False)
class Formula:
    """Mathematics with its macros expanded and without its comments."""

    source: str
    start: Place
    pieces: Sequence[Piece] = field(repr=False)
    # Where each piece begins in `source`.
    offsets: Sequence[int] = field(repr=False)
    # Expands any text with the macros that hold at its start, or raises a LatexError.
    expand: Callable[[str], str] = field(repr=False)

    def place(self, offset: int) -> Place:
        """Where the character at `offset` was typed. The body of a macro is placed at its use."""
        if not self.pieces:
            return self.start
        piece, start, _ = self._span(max(bisect_right(self.offsets, offset) - 1, 0), offset, offset)
        return piece.source.place(start)

    def line(self, offset: int) -> str:
        """The line of the file on which the character at `offset` was typed."""
        piece = self.pieces[max(bisect_right(self.offsets, offset) - 1, 0)]
        return piece.source.line(piece.place.line)

    def typed(self, start: int, end: int) -> Typed | None:
        """What was typed for `source[start:end]`. None if that also made other parts of the formula."""
        inside = range(max(bisect_right(self.offsets, start) - 1, 0), bisect_left(self.offsets, end))
        spans = [self._span(at, start, end) for at in inside if not self.pieces[at].is_blank]
        if len({piece.source for piece, _, _ in spans}) != 1:
            return None
        file, low, high = spans[0][0].source, min(span[1] for span in spans), max(span[2] for span in spans)
        for at, piece in enumerate(self.pieces):
            is_whole = start <= self.offsets[at] and self.offsets[at] + len(piece.text) <= end
            is_typed_there = piece.source is file and low <= piece.start < piece.end <= high
            if is_typed_there and not (is_whole or piece.is_blank):
                return None
        return Typed(file.place(low), file.text[low:high])

    def _span(self, at: int, start: int, end: int) -> tuple[Piece, int, int]:
        """A run of letters is one piece, of which a part may be meant."""
        piece, offset = self.pieces[at], self.offsets[at]
        if piece.origin or not piece.text.isalpha():
            return piece, piece.start, piece.end
        return piece, piece.start + max(start - offset, 0), min(piece.start + end - offset, piece.end)


@dataclass(frozen=True, eq=False)
class Display(Formula):
    """Displayed mathematics, without its outer environment."""

    # With its star. `\[`, `$$` and a math fence are "displaymath".
    environment: str
    labels: tuple[Label, ...]


@dataclass(frozen=True, eq=False)
class Inline(Formula):
    """Mathematics within a sentence. Its source is empty if it is malformed."""

    def __str__(self) -> str:
        return f"${self.source}$"


class Word(NamedTuple):
    """A word, a number or one mark of punctuation."""

    text: str
    place: Place

    def __str__(self) -> str:
        return self.text


class Reference(NamedTuple):
    labels: tuple[str, ...]
    place: Place

    def __str__(self) -> str:
        return f"\\ref{{{','.join(self.labels)}}}"


class Citation(NamedTuple):
    keys: tuple[str, ...]
    place: Place

    def __str__(self) -> str:
        return f"\\cite{{{','.join(self.keys)}}}"


Part = Word | Inline | Reference | Citation


@dataclass(frozen=True, eq=False)
class Prose:
    """Text up to the next display, block or paragraph."""

    parts: tuple[Part, ...] = ()
    opens_paragraph: bool = True

    def __str__(self) -> str:
        return " ".join(map(str, self.parts))


@dataclass(frozen=True)
class Comment:
    """A comment without its marks. One inside a display is handed out just before that display."""

    text: str
    place: Place
    # Expands any text with the macros that hold at this comment, or raises a LatexError.
    expand: Callable[[str], str] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Problem:
    error: LatexError
    place: Place
    # Whether it stands for a display, and so uses up the comments before it.
    is_display: bool = False
    labels: tuple[str, ...] = ()


Item = Display | Comment | Problem
