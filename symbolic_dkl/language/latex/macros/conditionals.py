r"""`\if... \else ... \fi`. A condition that only TeX could decide has both of its branches read."""

import operator
import re

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.macros.meanings import Macro, Macros
from symbolic_dkl.language.latex.stream import Piece, Stream, spelled

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def opens_conditional(command: str, stream: Stream) -> bool:
    r"""Tests that take their branches in braces, such as `\ifthenelse`, have no `\fi`."""
    if not command.startswith(r"\if") or command in (r"\iff", r"\ifthenelse"):
        return False
    return command in (r"\iffalse", r"\iftrue", r"\ifmmode") or stream.peek() != "{"


def decide(command: str, stream: Stream, macros: Macros, in_math: bool) -> bool | None:
    if command == r"\ifnum":
        return _compare(stream, macros)
    for _ in range({r"\ifx": 2, r"\ifdefined": 1}.get(command, 0)):
        # These look at commands without expanding them.
        stream.single()
    if command == r"\if" and stream.accept("0"):
        # The idiom for leaving text out: it compares 0 with whatever follows.
        return None if macros.get(stream.peek()) or stream.peek() == "0" else False
    return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": in_math}.get(command)


def _compare(stream: Stream, macros: Macros) -> bool | None:
    taken: list[Piece] = []
    text = ""
    while len(taken) < 20 and (piece := stream.take()):
        taken.append(piece)
        meaning = macros.get(piece.text)
        part = spelled(meaning.body[:20]) if isinstance(meaning, Macro) else piece.text
        found = re.fullmatch(r"\s*([0-9]+)\s*([<=>])\s*([0-9]+)", text)
        if found and (piece.is_blank or piece.text == r"\relax" or part[:1].isalpha()):
            stream.put([piece])
            return bool(_COMPARISONS[found[2]](int(found[1]), int(found[3])))
        text += part
    stream.put(taken)
    return None


def skip_branch(stream: Stream, macros: Macros) -> bool:
    r"""Pass over a branch that is not taken. True if it ends with `\else`, and False with `\fi`."""
    depth, previous = 0, ""
    while piece := stream.take():
        text, meaning = piece.text, macros.get(piece.text)
        is_switch = isinstance(meaning, Macro) and len(meaning.body) == 1 and meaning.body[0].literal
        if isinstance(meaning, Macro) and is_switch:
            text = meaning.body[0].text
        if text in (r"\fi", r"\else") and not depth:
            return text == r"\else"
        if text == r"\fi":
            depth -= 1
        elif is_switch or (previous != r"\newif" and not isinstance(meaning, Macro)):
            depth += opens_conditional(text, stream)
        previous = previous if piece.is_blank else text
    raise Malformed(r"this conditional has no \fi, so the rest of the file is skipped")
