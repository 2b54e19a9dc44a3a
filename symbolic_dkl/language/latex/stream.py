"""A file as pieces of TeX that know their lines, and the stream from which macros take their arguments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.places import Place, Source

PARAGRAPH = "\n\n"
# No argument reaches past this: the end of a formula in Markdown, or of a text that is expanded by itself.
FORMULA_END = "\n$"
# Expansion may make this many pieces at once, and so many more for each piece that is read from a file.
MAX_EXPANSION, EXPANSION_PER_PIECE = 50_000, 30
_MAX_DELIMITED, _MAX_LOOKAHEAD = 50_000, 200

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
    # Not to be interpreted: a command that `\let` saved from redefinition, a brace with no partner, or a
    # blank that TeX drops.
    literal: bool = False
    # The call in the file whose expansion made this piece, and through how many macros.
    origin: "Call | None" = None
    depth: int = 0

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def is_blank(self) -> bool:
        return self.text[0] in " \n%"

    @property
    def is_ignored(self) -> bool:
        """Whether TeX never sees it."""
        return self.text[0] == "%" or (self.literal and self.text in (" ", "\n"))


@dataclass(eq=False)
class Call:
    """A macro as it is typed in the file, with what is needed to take its expansion back."""

    use: Piece
    # How many pieces follow it in the stream, were handed out before it, and how many groups,
    # conditionals and braces of a formula were open.
    rest: int
    handed_out: int
    groups: int
    branches: int
    braces: int
    in_formula: bool
    in_math: bool
    arguments: list[list[Piece]] = field(default_factory=list)
    # Whether its expansion has met a command or a condition of which nothing is known.
    is_murky: bool = False
    undecided: int = 0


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
            before = pieces[-1].text if pieces else " "
            literal = before[0] == "%" or (before[0] == "\\" and (before[-1].isalpha() or before[-1] == "@"))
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


def characters(pieces: Iterable[Piece]) -> list[str]:
    """The tokens that TeX would compare: each command and character, and a blank for each blank."""
    seen = (" " if piece.is_blank else piece.text for piece in pieces if not piece.is_ignored)
    return [token for text in seen for token in (text if text.isalpha() else [text])]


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
        self._ahead = list(pieces)[::-1]
        self._unread = len(self._ahead)
        self._credit, self._overruns, self._reach = MAX_EXPANSION, 0, _MAX_DELIMITED
        # The last piece of the last argument.
        self.last: Piece | None = None

    @property
    def rest(self) -> int:
        return len(self._ahead)

    def take(self) -> Piece | None:
        return self._ahead.pop() if self._ahead else None

    def put(self, pieces: Sequence[Piece]) -> None:
        self._ahead.extend(reversed(pieces))

    def drop(self, keep: int = 0) -> list[Piece]:
        """Take all but the last `keep` pieces."""
        dropped = self._ahead[keep:]
        del self._ahead[keep:]
        return dropped[::-1]

    def afford(self, size: int) -> bool:
        """Pay for work on `size` pieces. This keeps the time linear in the length of the file."""
        if (read := self._unread - len(self._ahead)) > 0:
            # What a long file has saved up must not make a runaway macro slow to stop.
            self._credit = min(self._credit + EXPANSION_PER_PIECE * read, MAX_EXPANSION + 3 * read)
            self._unread -= read
        self._credit -= size + 1
        if self._credit >= 0:
            return True
        self._overruns += 1
        self._credit = MAX_EXPANSION // (4 * self._overruns)
        return False

    def peek(self) -> str:
        """The text of the next piece that is not blank."""
        for piece in reversed(self._ahead):
            if not piece.is_blank or piece.text in (PARAGRAPH, FORMULA_END):
                return piece.text
        return ""

    def has_two_groups(self) -> bool:
        """Whether two groups in braces come next. After a very long one, the second is taken on trust."""
        depth = groups = 0
        for piece in islice(reversed(self._ahead), _MAX_LOOKAHEAD):
            if not (depth or piece.is_blank):
                if piece.text != "{" or groups:
                    return piece.text == "{"
                groups += 1
            depth += nesting(piece)
        return depth > 0

    def accept(self, text: str) -> bool:
        ahead = self.peek()
        return (ahead[:1] if ahead.isalpha() else ahead) == text and bool(self.single())

    def single(self, *, blanks: bool = False) -> Piece:
        """The next command or character, which may be a blank if `blanks`."""
        while self._ahead and self._ahead[-1].text != FORMULA_END:
            piece = self._ahead.pop()
            if not (piece.is_ignored if blanks else piece.is_blank):
                self.last = self._first_letter(piece)
                return self.last
        raise Malformed("an argument is missing")

    def _first_letter(self, piece: Piece) -> Piece:
        if len(piece.text) == 1 or not piece.text[0].isalpha():
            return piece
        cut = None if piece.origin else piece.start + 1
        self._ahead.append(piece._replace(text=piece.text[1:], start=cut or piece.start))
        return piece._replace(text=piece.text[0], end=cut or piece.end)

    def argument(self) -> list[Piece]:
        """A group without its braces, or else one command or character."""
        if (ahead := self.peek()) in ("}", "$", r"\]", PARAGRAPH) or ahead.startswith(r"\end{"):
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

    def until(self, *closer: str, opener: str = "") -> list[Piece]:
        """What precedes the tokens `closer` outside braces. As in TeX, braces around all of it are removed.

        Each `opener` on the way takes a closer of its own.
        """
        found: list[Piece] = []
        # Outside braces: each token, and where it is in `found`.
        seen: list[str] = []
        places: list[int] = []
        depth = nested = 0
        by_letters = any(token.isalpha() for token in closer)
        while depth >= 0 and len(found) < self._reach and self._ahead:
            piece = self._first_letter(self._ahead.pop()) if by_letters else self._ahead.pop()
            found.append(piece)
            if piece.text == FORMULA_END:
                break
            if not (depth or piece.is_ignored):
                seen.append(" " if piece.is_blank else piece.text)
                places.append(len(found) - 1)
                nested += piece.text == opener
                if (
                    seen[-1] == closer[-1]
                    and tuple(seen[-len(closer) :]) == closer
                    and (nested := nested - 1) < 0
                ):
                    self.last = piece
                    del found[places[-len(closer)] :]
                    return found[places[0] + 1 : -1] if seen[: -len(closer)] == ["{"] else found
            depth += nesting(piece)
        self.put(found)
        if not self.afford(len(found)):
            # Searching the same pieces again and again would take quadratic time.
            self._reach = max(self._reach // 2, 200)
        raise Malformed(f"a closing {''.join(closer)} is missing")
