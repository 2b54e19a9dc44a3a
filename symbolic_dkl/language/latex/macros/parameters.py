r"""How a macro takes its arguments, as `\def`, `\newcommand` and `\NewDocumentCommand` specify it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.places import Source
from symbolic_dkl.language.latex.stream import Piece, Stream, characters


def _constant(text: str) -> tuple[Piece, ...]:
    return (Piece(text, Source("", ""), 0, 0, literal=True),)


NO_VALUE, TRUE, FALSE = _constant(r"\NoValue"), _constant(r"\BooleanTrue"), _constant(r"\BooleanFalse")


class Parameter(NamedTuple):
    kind: Literal["required", "prefix", "delimited", "optional", "flag", "scripts"]
    # The tokens that it looks for.
    marks: tuple[str, ...] = ()
    default: tuple[Piece, ...] = ()

    def take(self, stream: Stream) -> Sequence[Sequence[Piece]]:
        """Its arguments, each a list if it was typed and a tuple if it is a default."""
        match self.kind:
            case "required":
                return [stream.argument()]
            case "delimited":
                return [stream.until(*self.marks)]
            case "flag":
                return [TRUE if stream.accept(self.marks[0]) else FALSE]
            case "optional" if self.marks[0] == "{":
                return [stream.argument() if stream.peek() == "{" else self.default]
            case "optional":
                opener = self.marks[0] if self.marks[0] != self.marks[1] and self.marks[2:] else ""
                return [
                    stream.until(self.marks[1], opener=opener)
                    if stream.accept(self.marks[0])
                    else self.default
                ]
            case "scripts":
                given: dict[str, Sequence[Piece]] = {}
                while (mark := stream.peek()) in self.marks and mark not in given and stream.accept(mark):
                    given[mark] = stream.argument()
                return [given.get(mark, NO_VALUE) for mark in self.marks]
        if missing := next((mark for mark in self.marks if mark != " " and not stream.accept(mark)), None):
            raise Malformed(f"{missing} is missing")
        return []


REQUIRED = Parameter("required")


def bracketed(default: Sequence[Piece]) -> Parameter:
    return Parameter("optional", ("[", "]"), tuple(default))


def of_pattern(pattern: Sequence[Piece]) -> list[Parameter]:
    r"""From what stands between the name and the body of a `\def`."""
    delimiters: list[list[str]] = [[]]
    for token in characters(pattern):
        if re.fullmatch("#[1-9]", token):
            delimiters.append([])
        elif token[0] == "#":
            raise Unreadable("has a parameter that ends at a brace")
        else:
            delimiters[-1].append(token)
    prefix = [Parameter("prefix", tuple(delimiters[0]))] if delimiters[0] else []
    return prefix + [Parameter("delimited", tuple(marks)) if marks else REQUIRED for marks in delimiters[1:]]


def of_specification(pieces: Sequence[Piece], ending: str = "") -> list[Parameter]:
    """From the letters of xparse, whose brackets nest. The body of an environment runs up to `ending`."""
    stream, found = Stream(pieces), []
    while stream.peek():
        letter = stream.single().text
        if letter in "dDrR":
            marks = (stream.single().text, stream.single().text, "nested")
        else:
            marks = ("{", "}", "nested") if letter in "gG" else ("[", "]", "nested")
        if letter in "oOdDrRgG":
            found.append(
                Parameter("optional", marks, tuple(stream.argument()) if letter.isupper() else NO_VALUE)
            )
        elif letter in "st":
            found.append(Parameter("flag", ("*" if letter == "s" else stream.single().text,)))
        elif letter == "e":
            found.append(
                Parameter("scripts", tuple(mark for mark in characters(stream.argument()) if mark != " "))
            )
        elif letter == "m":
            found.append(REQUIRED)
        elif letter == "b" and ending:
            found.append(Parameter("delimited", (ending,)))
        elif letter not in "+!":
            raise Unreadable(f"has an argument of type {letter}")
    return found
