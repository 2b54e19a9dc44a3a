"""Expansion alone, one step at a time: what TeX does to commands before it carries any out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import ClassVar

from symbolic_dkl.language.latex.errors import LatexError, Malformed, Unreadable
from symbolic_dkl.language.latex.macros.meanings import Macro, Macros, Meaning, Opaque
from symbolic_dkl.language.latex.places import Source
from symbolic_dkl.language.latex.stream import FORMULA_END, Call, Piece, Stream, lex

MAX_DEPTH, MAX_NESTING = 1000, 40
# The state of a conditional: its test is being read, or came out, or only TeX could tell.
TESTING, DECIDED, UNDECIDED = range(3)


class Undecided(Unreadable):
    """Only TeX could tell what this expands to."""


class Changing(Undecided):
    """And it may be another thing at each use, as a counter is."""


class Runaway(Malformed):
    pass


@cache
def _lexed(text: str) -> list[Piece]:
    return [piece._replace(literal=piece.literal or piece.text[0] == "\\") for piece in lex(Source("", text))]


def made_by(use: Piece, pieces: Iterable[Piece] | str) -> list[Piece]:
    """The pieces as the expansion of `use`. The commands in a text keep their standard meaning."""
    _, source, start, end, _, origin, depth = use
    made = _lexed(pieces) if isinstance(pieces, str) else pieces
    return [Piece(piece.text, source, start, end, piece.literal, origin, depth + 1) for piece in made]


Primitive = Callable[["Machine", Piece], None]


class Machine:
    # The built-in commands that expand. Each takes its arguments from the stream, and puts its result there.
    primitives: ClassVar[Mapping[str, Primitive]]

    def __init__(self, pieces: Iterable[Piece], macros: Macros) -> None:
        self.stream, self.macros = Stream(pieces), macros
        self.in_formula = self.in_math = False
        # Within a formula, for each open brace, whether mathematics goes on after it.
        self.modes: list[bool] = []
        self.branches: list[int] = []
        self.undecided = 0
        self.handed_out = 0
        # How deep it is in expansions whose result is needed at once.
        self.nesting = 0

    def meaning(self, piece: Piece) -> Meaning:
        return None if piece.literal else self.macros.get(piece.text)

    def primitive(self, piece: Piece) -> Primitive | None:
        return self.primitives.get(piece.text)

    def expand_once(self, piece: Piece) -> bool:
        """Put its expansion on the stream. False if it has none."""
        if piece.text[0] != "\\":
            return False
        meaning = self.meaning(piece)
        if isinstance(meaning, Macro):
            self.call(piece, meaning)
        elif piece.text in (r"\else", r"\or", r"\fi") and self.branches[-1:] == [TESTING]:
            return False
        elif (meaning is None or piece.text.startswith(r"\if")) and (primitive := self.primitive(piece)):
            primitive(self, piece)
        elif isinstance(meaning, Opaque) and self.nesting:
            raise Undecided(f"{piece.text} cannot be expanded without running TeX: {meaning.reason}")
        else:
            return False
        return True

    def token(self) -> Piece:
        """The next character, blank or command that does not expand."""
        self._nest()
        try:
            while self.expand_once(piece := self.stream.single(blanks=True)):
                pass
            return piece
        finally:
            self.nesting -= 1

    def expanded(self, use: Piece, pieces: Sequence[Piece]) -> list[Piece]:
        r"""As by `\edef`. An error leaves the stream as it was."""
        self._nest()
        rest, branches, found = self.stream.rest, len(self.branches), []
        try:
            self.put(use, [*pieces, use._replace(text=FORMULA_END)])
            while (piece := self.stream.take()) and piece.text != FORMULA_END:
                meaning = self.meaning(piece)
                if piece.text == r"\unexpanded":
                    self.stream.put([self.token()])
                if piece.text in (r"\noexpand", r"\protect", r"\unexpanded"):
                    found += self.stream.argument()
                elif (isinstance(meaning, Macro) and meaning.is_robust) or not self.expand_once(piece):
                    found.append(piece)
            return found
        except LatexError as error:
            self.stream.drop(rest)
            self.end_branches(branches)
            raise error if isinstance(error, Undecided | Runaway) else Undecided(str(error)) from None
        finally:
            self.nesting -= 1

    def _nest(self) -> None:
        if self.nesting >= MAX_NESTING:
            raise Runaway("its expansions are nested too deeply")
        self.nesting += 1

    def end_branches(self, keep: int) -> None:
        self.undecided -= self.branches[keep:].count(UNDECIDED)
        del self.branches[keep:]

    def put(self, use: Piece, pieces: Sequence[Piece]) -> None:
        if not self.stream.afford(len(pieces)):
            name = use.origin.use.text if use.origin else use.text
            raise Runaway(f"the expansion of {name} is too long: it is recursive or grows too fast")
        self.stream.put(pieces)

    def begin_call(self, use: Piece) -> Piece:
        """`use`, as a part of the call in the file that it comes from or is."""
        self.stream.last = None
        if use.origin:
            return use
        counts = (self.stream.rest, self.handed_out, self.macros.depth, len(self.branches), len(self.modes))
        return use._replace(origin=Call(use, *counts, self.in_formula, self.in_math))

    def call(self, use: Piece, macro: Macro) -> None:
        if use.depth >= MAX_DEPTH:
            raise Runaway(f"the macro {use.text} is recursive: its expansion never ends")
        use = self.begin_call(use)
        try:
            taken = [argument for parameter in macro.parameters for argument in parameter.take(self.stream)]
        except Malformed as error:
            raise Malformed(f"after {use.text}, {error}") from None
        use = self.widened(use, taken)
        arguments = {
            f"#{number}": pieces if isinstance(pieces, list) else made_by(use, pieces)
            for number, pieces in enumerate(taken, start=1)
        }
        expansion: list[Piece] = []
        for piece in made_by(use, macro.body):
            if piece.text[0] != "#":
                if piece.text.isdecimal() and expansion and expansion[-1].text == "#":
                    # ##1 is the first parameter of a definition within this macro.
                    piece = piece._replace(text=expansion.pop().text + piece.text)
                expansion.append(piece)
            elif piece.text == "##":
                is_second = bool(expansion) and expansion[-1].text == "#"
                expansion.append(
                    expansion.pop()._replace(text="##") if is_second else piece._replace(text="#")
                )
            else:
                expansion += arguments.get(piece.text, [piece])
                if len(expansion) > 1_000_000:
                    break
        self.put(use, expansion)

    def widened(self, use: Piece, taken: Iterable[Sequence[Piece]] = ()) -> Piece:
        """`use`, and its call, with the arguments that it has just taken from beyond that call."""
        call, last = use.origin, self.stream.last
        if call and self.stream.rest <= call.rest and last and last.source is use.source:
            beyond = (one for one in taken if isinstance(one, list) and one and one[0].origin is not call)
            call.arguments += [one for one in beyond if one not in call.arguments]
            call.rest = self.stream.rest
            return use._replace(end=max(use.end, last.end))
        return use
