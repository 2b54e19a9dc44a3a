"""A chain as steps: one for each sign, between its neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.notes import Formula, read_note
from symbolic_dkl.language.latex.layout.pieces import Kind, Piece, tokens_of
from symbolic_dkl.language.latex.tokens import Token

_SPELLINGS = {
    "<=": r"\le",
    ">=": r"\ge",
    "=<": r"\le",
    r"\not=": r"\ne",
    "==": "=",
    "<<": r"\ll",
    ">>": r"\gg",
}
_SPELLINGS |= {r"\not\in": r"\notin", r"\not\equiv": r"\ne", r"\not\subseteq": r"\nsubseteq"}
_DEFINING_LABELS = ("def", "def.", "df", "defn", r"\Delta", r"\triangle", r"\vartriangle")
_OTHER_RELATIONS = ("d", "D", "p", "P", "L", "law", "dist", "st", "+", ".", r"\cdot", r"\sim", r"\times")
_MARKED = {
    "=": r"\simeq",
    **dict.fromkeys(words.BELOW, r"\precsim"),
    **dict.fromkeys(words.ABOVE, r"\succsim"),
}
_FONT_NAMES = "mathrm rm mathcal mathsf tiny scriptsize scriptstyle scriptscriptstyle mathclap"
_FONTS = words.TEXTS | words.SPACES | words.commands(_FONT_NAMES) | set("{}$")


@dataclass(frozen=True)
class Step:
    offset: int  # of the sign
    left: Formula = ()
    sign: Token | None = None  # None for a part with no relation, which is then all in `left`
    right: Formula = ()
    defines: bool = False  # the left side is defined as the right
    conditions: tuple[Formula, ...] = ()
    qualified: str | None = None  # prose that may govern it, so that it is not asserted as it stands
    unreadable: str | None = None
    span: tuple[int, int] = (0, 0)  # of the rows of its chain
    every: tuple[Formula, ...] = ()  # the names that a quantifier beside it governs
    premise: bool = False  # it opens a chain of implications, which does not assert it
    unbalanced: int | None = None  # the offset of a bracket that has no partner
    reasons: tuple[Formula, ...] = ()  # the relations in remarks on it
    labels: tuple[tuple[Formula, Formula], ...] = ()  # each term under a brace, with the brace's label

    @property
    def tokens(self) -> Formula:
        return (*self.left, *([self.sign] if self.sign else []), *self.right)

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return (self.tokens, *self.conditions, *self.reasons)


def links(
    chain: Sequence[Piece], span: tuple[int, int], labels: Mapping[int, list[Token]], source: str
) -> Iterator[Step]:
    """`labels` are what stands over or under each sign."""
    sides: list[list[Piece]] = [[]]
    signs = []
    for piece in chain:
        if piece.kind is Kind.SIGN:
            signs.append(piece)
            sides.append([])
        else:
            sides[-1].append(piece)
    if not signs:
        yield Step(chain[0].offset, tokens_of(chain), unreadable="there is no relation to check", span=span)
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        label = [token for part in sign.tokens for token in labels.get(part.offset, [])]
        marked = "".join(token.text for token in label if token.text not in _FONTS)
        text = _SPELLINGS.get(sign.text, sign.text)
        if text in words.DEFINES_RIGHT:
            left, right = right, left
        defines = text in words.DEFINES_LEFT | words.DEFINES_RIGHT
        defines = defines or (text == "=" and marked.lower() in map(str.lower, _DEFINING_LABELS))
        spoiled = next((piece for piece in (*left, sign, *right) if piece.problem), None)
        problem = spoiled.problem if spoiled else None
        if sign.first in (r"\xrightarrow", r"\to", r"\rightarrow", r"\longrightarrow") and sign.tokens[1:]:
            text = r"\rightsquigarrow"
        elif marked in _OTHER_RELATIONS and not defines:
            # Equal in law, for one.
            text = _MARKED.get(text, text)
        if not defines and (text not in words.SIGNS or text in (r"\not", r"\mathrel", r"\xleftarrow")):
            problem = f"the relation {text} is outside the language"
        elif not left or not right:
            problem = problem or f"{text} has nothing on one side"
        elif any(all(piece.first in words.DOTS for piece in side) for side in (left, right)):
            problem = "steps are left out here"
        note = read_note(label if not defines else [], source)
        yield Step(
            sign.offset,
            tokens_of(left),
            Token("=" if defines else text, sign.offset),
            tokens_of(right),
            defines,
            note.conditions,
            marked if marked in ("?", "!") else note.prose,
            problem,
            span,
            note.every,
            unbalanced=next(
                (piece.unbalanced for piece in (*left, sign, *right) if piece.unbalanced is not None), None
            ),
            reasons=note.reasons,
        )
