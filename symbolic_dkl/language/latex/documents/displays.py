"""Which pieces open and close a display, and a formula while it is being read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate

from symbolic_dkl.language.latex.documents.items import Comment, Display, Inline, Item, Label, Problem
from symbolic_dkl.language.latex.errors import LatexError, Malformed, Unreadable
from symbolic_dkl.language.latex.macros.expansion import RETRACTION
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.stream import Piece, nesting, spaced

SUPPORTED = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq"
# These are counted, and not read.
UNSUPPORTED = "xalignat|xxalignat|dseries|numcases"
_NAMES = [name + star for name in f"{SUPPORTED}|{UNSUPPORTED}".split("|") for star in ("", "*")]
# What opens a display, with its environment and what closes it.
OPENERS = {
    r"\[": ("displaymath", r"\]"),
    "$$": ("displaymath", "$$"),
    **{f"\\begin{{{name}}}": (name, f"\\end{{{name}}}") for name in _NAMES},
    **{f"\\{name}": (name, f"\\end{name}") for name in _NAMES},
}
CLOSERS = {closer for _, closer in OPENERS.values()}
INLINE = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")


@dataclass
class OpenFormula:
    opener: Piece
    expand: Callable[[str], str]
    pieces: list[Piece] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    # The first thing that keeps it from being read.
    fault: tuple[LatexError, Place] | None = None
    depth: int = 0
    # The environment whose layout it has, if that is not its own.
    laid_out_as: str = ""

    @property
    def environment(self) -> str:
        return self.laid_out_as or OPENERS[self.opener.text][0]

    @property
    def closer(self) -> str:
        return INLINE.get(self.opener.text) or OPENERS[self.opener.text][1]

    def add(self, piece: Piece) -> None:
        if piece.text != RETRACTION:
            self.depth += nesting(piece)
            self.pieces.append(piece)
        elif piece.depth > len(self.pieces):
            self.spoil(Unreadable("it is made by a macro that only TeX could expand"), piece.place)
        elif piece.depth:
            self.depth -= sum(map(nesting, self.pieces[-piece.depth :]))
            del self.pieces[-piece.depth :]

    def spoil(self, error: LatexError, place: Place) -> None:
        self.fault = self.fault or (error, place)

    def closed(self) -> list[Item]:
        texts = spaced(self.pieces)
        source = "".join(texts)
        labels = tuple(Label(found[1].strip(), found.start()) for found in _LABEL.finditer(source))
        if self.fault:
            return [*self.comments, Problem(*self.fault, True, tuple(label.name for label in labels))]
        offsets = list(accumulate(map(len, texts), initial=0))[:-1]
        display = Display(
            source, self.opener.place, self.pieces, offsets, self.expand, self.environment, labels
        )
        return [*self.comments, *[display] * bool(source.strip())]

    def inline(self, *, is_closed: bool = True) -> Inline:
        pieces = self.pieces if is_closed and not self.fault else []
        texts = spaced(pieces)
        offsets = list(accumulate(map(len, texts), initial=0))[:-1]
        return Inline("".join(texts), self.opener.place, pieces, offsets, self.expand)

    def unclosed(self, before: str) -> list[Item]:
        """It has run on through prose, so its comments are those of the next display."""
        error = Malformed(f"{self.opener.text} is not closed by {self.closer} before {before}")
        fault = self.fault if self.fault and isinstance(self.fault[0], Malformed) else None
        return [Problem(*(fault or (error, self.opener.place)), True), *self.comments]
