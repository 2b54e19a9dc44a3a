"""The top level of a display: signs, separators, and mathematics with each bracket kept whole."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.marks import partners
from symbolic_dkl.language.latex.tokens import Token

UNCLEAR_BREAK = "it is unclear whether a row continues the one before: start it with its operator or sign"
_UNPAIRED = "a bracket has no partner"
_LAYOUT = words.GAPS | {"&", "\\\\"}
_FACTORS = words.SIZES | words.commands("left frac dfrac sqrt log ln exp sum mathbb hat |") | {"("}
_BARS = (r"\lvert", r"\rvert"), (r"\lVert", r"\rVert")


class Kind(Enum):
    MATH = auto()
    OPERATOR = auto()
    SIGN = auto()
    ARROW = auto()
    TEXT = auto()
    STOP = auto()
    GAP = auto()
    COLUMN = auto()
    ROW_END = auto()


_KINDS = {
    **dict.fromkeys(words.OPERATORS, Kind.OPERATOR),
    **dict.fromkeys(words.SIGNS, Kind.SIGN),
    **dict.fromkeys(words.ARROWS, Kind.ARROW),
    **dict.fromkeys(words.TEXTS, Kind.TEXT),
    **dict.fromkeys(words.GAPS, Kind.GAP),
    **dict.fromkeys(",;.", Kind.STOP),
    "&": Kind.COLUMN,
    "\\\\": Kind.ROW_END,
}


@dataclass
class Piece:
    kind: Kind
    tokens: list[Token]
    space: Sequence[Token] = ()  # the thin spaces before it
    problem: str | None = None  # why a side that holds it cannot be read
    unbalanced: int | None = None  # the offset of the bracket to blame for that

    @property
    def text(self) -> str:
        return "".join(token.text for token in self.tokens)

    @property
    def first(self) -> str:
        return self.tokens[0].text

    @property
    def offset(self) -> int:
        return self.tokens[0].offset


def tokens_of(pieces: Iterable[Piece]) -> tuple[Token, ...]:
    found: list[Token] = []
    for piece in pieces:
        found += [*(piece.space if found else ()), *piece.tokens]
    return tuple(found)


def has_sign(pieces: Iterable[Piece]) -> bool:
    return any(piece.kind is Kind.SIGN for piece in pieces)


def pieces_of(tokens: Sequence[Token]) -> list[Piece]:
    return _join_signs(_join_brackets(_join_broken_sizes(_atoms(tokens))))


def _atoms(tokens: Sequence[Token]) -> list[Piece]:
    """Tokens, each with the group, script or delimiter that belongs to it."""
    closes = partners(tokens)
    found: list[Piece] = []
    space: list[Token] = []
    i = 0
    while i < len(tokens):
        text = tokens[i].text
        following = tokens[i + 1].text if i + 1 < len(tokens) else ""
        kind, end = _KINDS.get(text, Kind.MATH), closes.get(i, i) + 1
        if text in words.SPACES:
            space.append(tokens[i])
        elif (text, following) == ("{", "}") and (not found or found[-1].kind is not Kind.MATH):
            pass
        else:
            takes_next = text in words.SIZES or text in ("^", "_", r"\left", r"\right", r"\middle", r"\not")
            takes_group = kind is Kind.TEXT or text in (r"\mathrel", r"\xrightarrow", r"\xleftarrow")
            if following and (takes_next or (takes_group and following == "{")):
                end = closes.get(i + 1, i + 1) + 1
            after_digit = i > 0 and tokens[i - 1].text.isdigit()
            if following.isdigit() and (text == "." or (text == "," and after_digit)):
                kind = Kind.MATH if text == "." or tokens[i + 1].offset == tokens[i].offset + 1 else kind
            elif text == "." and found and found[-1].kind is Kind.MATH and _multiplies(tokens, i):
                kind = Kind.OPERATOR
            piece = Piece(kind, list(tokens[i:end]), space)
            if kind is Kind.TEXT and piece.text.removeprefix(text) in ("{.}", "{,}", "{;}", "{}"):
                piece.kind = Kind.STOP if len(piece.tokens) == 4 else Kind.GAP
            if text in ("^", "_") and found and found[-1].kind in (Kind.SIGN, Kind.TEXT, Kind.OPERATOR):
                found[-1].tokens += piece.tokens
                found[-1].kind = Kind.SIGN if found[-1].kind is Kind.SIGN else Kind.MATH
            else:
                found.append(piece)
            space = []
        i = end
    while len(found) > 1 and found[-1].text == "{}":
        found.pop()
    return [
        piece
        for piece, following in zip(found, [*found[1:], None], strict=False)
        if piece.text != "{}" or following is None or following.kind is Kind.MATH
    ]


def _multiplies(tokens: Sequence[Token], at: int) -> bool:
    """Whether a full stop stands for `\\cdot`, and neither ends a statement nor shortens a word."""
    earlier, before, _, after, later = (
        tokens[i].text if 0 <= i < len(tokens) else "" for i in range(at - 2, at + 3)
    )
    is_a_word = before.isalpha() and after.isalpha() and "." in (earlier, later)
    opens_a_factor = words.is_letter(after) or after in _FACTORS
    return opens_a_factor and not is_a_word and before not in words.SPACES and later not in words.SIGNS


def _join_broken_sizes(atoms: list[Piece]) -> list[Piece]:
    r"""Drop the `\right.` and `\left.` that carry a bracket over the end of a row."""
    found: list[Piece] = []
    carried = 0
    for atom in atoms:
        if atom.text == r"\right." and found and not found[-1].first.startswith("\\begin{"):
            carried += 1
        elif atom.text == r"\left." and carried:
            carried -= 1
        else:
            found.append(atom)
    return found


def _delimiter(atom: Piece) -> str:
    return atom.tokens[-1].text if atom.first in words.SIZES else atom.first


def _join_brackets(atoms: list[Piece]) -> list[Piece]:
    """Any closing bracket ends any opening one, as in `[0, 1)`. A stray one spoils its part of the row."""
    closes, unclosed, stray = {}, list[int](), set()
    counts = Counter(map(_delimiter, atoms))
    # Some type `\lvert` on both sides, or for "given".
    plain = {bar for pair in _BARS if counts[pair[0]] != counts[pair[1]] for bar in pair}
    for i, atom in enumerate(atoms):
        if _delimiter(atom) in plain:
            continue
        if _delimiter(atom) in words.OPENING:
            unclosed.append(i)
        elif _delimiter(atom) in words.CLOSING:
            if unclosed:
                closes[unclosed.pop()] = i
            else:
                stray.add(i)
    stray.update(unclosed)
    found: list[Piece] = []
    i = sound_from = 0
    spoiled: int | None = None
    while i < len(atoms):
        piece = _bracket(atoms[i : closes[i] + 1]) if i in closes else atoms[i]
        found.append(piece)
        if piece.kind is Kind.ROW_END:
            sound_from, spoiled = len(found), None
        elif i in stray and _delimiter(piece) in words.CLOSING:
            for earlier in found[sound_from:]:
                earlier.problem, earlier.unbalanced = _UNPAIRED, piece.offset
            sound_from = len(found)
        elif i in stray or spoiled is not None:
            spoiled = piece.offset if spoiled is None else spoiled
            piece.problem, piece.unbalanced = _UNPAIRED, spoiled
        i = closes.get(i, i) + 1
    return found


def _bracket(atoms: list[Piece]) -> Piece:
    """One piece for a bracket, which may run over rows."""
    kept: list[Piece] = []
    problem, broken = None, False
    for atom in atoms:
        if atom.first in _LAYOUT:
            broken = broken or atom.kind is Kind.ROW_END
            continue
        if broken and repeats(kept[-1], atom):
            broken = False
            continue
        if broken and Kind.MATH is atom.kind is kept[-1].kind:
            at_edge = _delimiter(atom) in words.CLOSING or _delimiter(kept[-1]) in words.OPENING
            problem = problem if at_edge else UNCLEAR_BREAK
        kept.append(atom)
        broken = False
    if sum((atom.first == r"\left") - (atom.first == r"\right") for atom in kept):
        problem = _UNPAIRED
    return Piece(Kind.MATH, list(tokens_of(kept)), atoms[0].space, problem)


def repeats(last: Piece, first: Piece) -> bool:
    """Whether a row opens with the operator or sign that closed the one before."""
    products = (r"\times", r"\cdot")
    same = last.text == first.text or (last.text in products and first.text in products)
    return same and last.kind in (Kind.OPERATOR, Kind.SIGN)


def _join_signs(pieces: list[Piece]) -> list[Piece]:
    """One piece for `:=`, `=:` or `<<`, and no sign for the ends of `<x, y>`."""
    found: list[Piece] = []
    less: Piece | None = None
    comma: Piece | None = None
    for piece in pieces:
        last = found[-1] if found else None
        if piece.first in (r"\colon", r"\vcentcolon"):
            piece.tokens[0] = Token(":", piece.offset)
        if piece.text == ">" and less and comma:
            for part in (less, comma, piece):
                part.kind, part.problem = Kind.MATH, r"write an inner product with \langle and \rangle"
        if piece.kind is Kind.STOP and less:
            comma = piece
        elif piece.kind not in (Kind.MATH, Kind.OPERATOR) or (comma and piece.space) or piece.problem:
            less, comma = piece if piece.text == "<" and piece.kind is Kind.SIGN else None, None
        if last and len(last.tokens) == 1 and {last.text, piece.text} == {":", "="}:
            last.tokens += piece.tokens
            last.kind = Kind.SIGN
        elif last and last.kind is piece.kind is Kind.SIGN:
            last.tokens += piece.tokens
        else:
            found.append(piece)
    return found
