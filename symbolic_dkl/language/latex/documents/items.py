"""What a draft holds, as `document.read` hands it out."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.places import Place


class Label(NamedTuple):
    name: str
    offset: int


@dataclass(frozen=True)
class Display:
    """Displayed mathematics, with its macros expanded and without its comments and outer environment."""

    source: str
    # With its star. `\[`, `$$` and a math fence are "displaymath".
    environment: str
    labels: tuple[Label, ...]
    start: Place
    # Each offset from which the source comes from another line.
    lines: tuple[tuple[int, Place], ...] = field(repr=False)

    def place(self, offset: int) -> Place:
        """Where the character at `offset` was typed. The body of a macro is placed at its use."""
        passed = bisect_right(self.lines, offset, key=lambda entry: entry[0])
        return self.lines[passed - 1][1] if passed else self.start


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
