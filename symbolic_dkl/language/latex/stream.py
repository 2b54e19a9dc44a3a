"""A file as pieces of TeX that know their lines, and the stream from which macros take their arguments."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.places import Place, Source

PARAGRAPH = "\n\n"
# In Markdown, where the page's own syntax ends a formula.
FORMULA_END = "\n$"
# Expansion may make this many pieces at once, and so many more for each piece that is read from a file.
MAX_EXPANSION, EXPANSION_PER_PIECE = 50_000, 30
_MAX_DELIMITED = 10_000

_PIECE = re.compile(
    r"""(?P<verbatim>\\begin[ ]*
            \{(?P<name>(?:[BL]?[vV]erbatim|lstlisting|minted|alltt|comment|filecontents)\*?)\})
      | (?P<quoted>\\(?:verb\*?|lstinline(?:\[[^]\n]{0,200}\])?)(?P<mark>[^A-Za-z\s{])[^\n]{0,500}?(?P=mark)
                 | \\(?:url|href|lstinline)\{[^{}\n]{0,500}\})
      | \\(?P<edge>begin|end)\s*\{(?P<environment>[A-Za-z0-9@*:-]+)\}
      | %[^\n]* | \s+ | \\[A-Za-z@]+ | \\. | \#[1-9\#] | [A-Za-z]{1,40} | .""",
    re.VERBOSE | re.DOTALL,
)


class Piece(NamedTuple):
    """A command, a word, another character, a blank, a comment or a parameter."""

    text: str
    source: Source
    # What was typed for it: itself, or the macro that made it with its arguments.
    start: int
    end: int
    # Not to be interpreted: a command that `\let` saved from redefinition, or a brace with no partner.
    literal: bool = False
    # The macro in the file whose expansion made this piece, and through how many macros.
    origin: "Piece | None" = None
    depth: int = 0

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def is_blank(self) -> bool:
        return self.text[0] in " \n%"


def lex(source: Source, position: int = 0, text: str | None = None) -> list[Piece]:
    r"""The pieces of a file, or of `text` at `position` in it, without what is verbatim.

    `\begin{name}` and `\end{name}` are one piece each.
    """
    pieces: list[Piece] = []
    unclosed: list[int] = []
    text, shift, position = source.text if text is None else text, position, 0
    while match := _PIECE.match(text, position):
        piece, end, literal = match[0], match.end(), False
        if match["verbatim"]:
            closer = f"\\end{{{match['name']}}}"
            found = text.find(closer, end)
            piece, end = (r"\verb", found + len(closer)) if found >= 0 else (r"\verbatim@open", len(text))
        elif match["quoted"]:
            piece = r"\verb"
        elif match["edge"]:
            piece = f"\\{match['edge']}{{{match['environment']}}}"
        elif piece.isspace():
            piece = PARAGRAPH if piece.count("\n") > 1 else "\n" if "\n" in piece else " "
        elif piece == "{":
            unclosed.append(len(pieces))
        elif piece == "}":
            literal = not unclosed
            del unclosed[-1:]
        pieces.append(Piece(piece, source, position + shift, end + shift, literal))
        position = end
    for index in unclosed:
        pieces[index] = pieces[index]._replace(literal=True)
    return pieces


def nesting(piece: Piece) -> int:
    return 0 if piece.literal else (piece.text == "{") - (piece.text == "}")


def spelled(pieces: Iterable[Piece]) -> str:
    """The text of a name or a number."""
    return "".join(piece.text for piece in pieces if piece.text[0] != "%").strip()


def spaced(pieces: Sequence[Piece]) -> list[str]:
    """The text of each piece, with a blank where a command would run into the letters after it."""
    texts = [" " if piece.text[0] == "%" else piece.text for piece in pieces]
    for index, (text, following) in enumerate(zip(texts, texts[1:], strict=False)):
        if text[0] == "\\" and text[-1].isalpha() and following[0].isalpha():
            texts[index] += " "
    return texts


class Stream:
    """What is left of one file, behind what macros have put before it."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._file = iter(pieces)
        self._ahead: list[Piece] = []
        self._credit, self._overruns = MAX_EXPANSION, 0
        # The last piece of the last argument.
        self.last: Piece | None = None

    def take(self) -> Piece | None:
        if self._ahead:
            return self._ahead.pop()
        self._credit += EXPANSION_PER_PIECE
        return next(self._file, None)

    def put(self, pieces: Sequence[Piece]) -> None:
        self._ahead.extend(reversed(pieces))

    def finish(self) -> None:
        self._file, self._ahead = iter(()), []

    def cap_credit(self) -> None:
        """What a long file has saved up must not make a runaway macro slow to stop."""
        if not self._ahead:
            self._credit = min(self._credit, MAX_EXPANSION)

    def afford(self, size: int) -> bool:
        """Pay for work on `size` pieces. This keeps the time linear in the length of the file."""
        self._credit -= size + 1
        if self._credit >= 0:
            return True
        self._overruns += 1
        self._credit = MAX_EXPANSION // (4 * self._overruns)
        return False

    def abandon(self, origin: Piece) -> None:
        """Drop what is left of the expansion of `origin`."""
        while self._ahead and self._ahead[-1].origin is origin:
            self._ahead.pop()

    def peek(self) -> str:
        """The text of the next piece that is not blank."""
        passed = []
        while piece := self.take():
            passed.append(piece)
            if not piece.is_blank or piece.text in (PARAGRAPH, FORMULA_END):
                break
        self.put(passed)
        return piece.text if piece else ""

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.single())

    def single(self) -> Piece:
        """The next command or character."""
        while piece := self.take():
            if not piece.is_blank:
                if len(piece.text) > 1 and piece.text[0].isalpha():
                    cut = None if piece.origin else piece.start + 1
                    self.put([piece._replace(text=piece.text[1:], start=cut or piece.start)])
                    piece = piece._replace(text=piece.text[0], end=cut or piece.end)
                self.last = piece
                return piece
        raise Malformed("an argument is missing")

    def argument(self) -> list[Piece]:
        """A group without its braces, or else one command or character."""
        if (ahead := self.peek()) in ("}", "$", r"\]", PARAGRAPH, FORMULA_END) or ahead.startswith(r"\end{"):
            raise Malformed("an argument is missing")
        first = self.single()
        if first.text != "{":
            return [first]
        found: list[Piece] = []
        depth = nesting(first)
        while depth and (piece := self.take()):
            if not (depth := depth + nesting(piece)):
                self.last = piece
                return found
            found.append(piece)
        self.put([first._replace(literal=True), *found])
        raise Malformed("a { is never closed")

    def optional(self) -> list[Piece] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str) -> list[Piece]:
        """What precedes `closer` outside braces. As in TeX, braces around all of it are removed."""
        found: list[Piece] = []
        depth = outermost = 0
        while depth >= 0 and len(found) < _MAX_DELIMITED and self.afford(0) and (piece := self.take()):
            if piece.text == closer and not depth:
                self.last = piece
                return found[1:-1] if outermost == 1 and found[0].text == "{" else found
            found.append(piece)
            outermost += not depth
            depth += nesting(piece)
        self.put(found)
        raise Malformed(f"a closing {closer} is missing")
