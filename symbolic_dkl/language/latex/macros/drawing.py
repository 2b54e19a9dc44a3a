"""Commands that only place ink. Spacing is dropped, and a macro that draws a symbol is that symbol."""

import re

from symbolic_dkl.language.latex.stream import Piece, Stream

# With these a macro builds a glyph of its own, or computes.
DRAWS = re.compile(
    r"\\(?:setbox|sbox|savebox|usebox|[ov]?[oi]align|halign|v(?:box|center|top|rule)|hrule|[lr]lap|raise|lower"
    r"|mathaccent|mathchar|tikz|begin\{(?:tikz)?picture\}|rotatebox|reflectbox|includegraphics|fontdimen"
    r"|futurelet|afterassignment|catcode|ThisStyle|pgf[a-z]+|(?=[A-Za-z]*@)[A-Za-z@]{2,})"
)
# What a drawn symbol of such a name is.
_KNOWN = {
    **dict.fromkeys((r"\defeq", r"\coloneqq", r"\coloneq", r"\eqdef", r"\defn"), r"\coloneqq"),
    r"\widebar": r"\overline",
    r"\widecheck": r"\check",
}
SPACES = {r"\mkern", r"\kern", r"\mskip", r"\hskip"}
# How many arguments come before the content of a box.
BOXES = {r"\raisebox": 1, r"\scalebox": 1, r"\resizebox": 2}
_DIMENSION = re.compile(r"[-+]*(?:[\d.,]*(?:mu|pt|em|ex|mm|cm|in|sp|bp|pc)|[\d.]*\\[A-Za-z@]+)")


def symbol_for(name: str, *, is_drawn: bool = False) -> str:
    """A command that no reader of formulas knows, so that it is given no meaning."""
    if is_drawn and name in _KNOWN:
        return _KNOWN[name]
    return r"\Unknown" + re.sub("[^A-Za-z]", lambda other: in_letters(ord(other[0])), name[1:])


def in_letters(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "ABCDEFGHIJ"))


def skip_dimension(stream: Stream) -> bool:
    taken: list[Piece] = []
    while len(taken) < 12 and stream.peek() not in ("", "{", "}", "$") and not stream.peek().startswith("\n"):
        taken.append(stream.single())
        if _DIMENSION.fullmatch("".join(piece.text for piece in taken)):
            return True
    stream.put(taken)
    return False
