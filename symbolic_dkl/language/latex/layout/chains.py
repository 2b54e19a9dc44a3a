"""Join the rows of a display into chains of relations."""

from dataclasses import dataclass, field

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.pieces import UNCLEAR_BREAK, Kind, Piece, has_sign, repeats
from symbolic_dkl.language.latex.layout.rows import Row

_LEFT_OUT = "steps are left out here"
_WHICH_CHAIN = "the row before has several statements, and it is unclear which one this continues"


@dataclass
class Chain:
    pieces: list[Piece] = field(default_factory=list)
    related: bool = False  # whether it has a sign
    left_alone: bool = False  # whether its left side has a row to itself

    @property
    def is_arrow(self) -> bool:
        return self.pieces[0].kind is Kind.ARROW

    def extend(self, pieces: list[Piece]) -> None:
        self.pieces += pieces
        self.related = self.related or has_sign(pieces)


def chains_of(rows: list[Row], environment: str) -> list[Chain]:
    rows = [row for row in rows if row.statements]
    chains: list[Chain] = []
    several = False
    for i, row in enumerate(rows):
        first, *others = row.statements
        if all(piece.first in words.DOTS for piece in first):
            first[0].problem = _LEFT_OUT
        following = rows[i + 1].statements[0] if i + 1 < len(rows) else None
        if several and first[0].kind in (Kind.SIGN, Kind.OPERATOR) and not row.first_column:
            several = row.columns > 2 or bool(others)
            for piece in first if several or first[0].kind is Kind.OPERATOR else first[:1]:
                piece.problem = _WHICH_CHAIN
        else:
            several = bool(others) and not any(part[0].kind is Kind.ARROW for part in row.statements)
        if chains and _continues(chains[-1], rows[i - 1], row, following, environment.rstrip("*")):
            if repeats(chains[-1].pieces[-1], first[0]):
                chains[-1].pieces.pop()
            chains[-1].extend(first)
        else:
            chains.append(Chain(list(first), has_sign(first), not has_sign(first)))
        chains += [Chain(list(part), has_sign(part)) for part in others]
    return chains


def _continues(chain: Chain, before: Row, row: Row, following: list[Piece] | None, environment: str) -> bool:
    """Whether the row goes on with the chain. If that is unclear, it does, and spoils the side they share."""
    pieces = row.statements[0]
    first, last = pieces[0], chain.pieces[-1]
    if chain.is_arrow or first.kind is Kind.ARROW or row.linked:
        return False
    if first.kind is Kind.SIGN or last.kind in (Kind.SIGN, Kind.OPERATOR):
        return True
    if before.stopped or first.problem == _LEFT_OUT or last.problem == _LEFT_OUT:
        return False
    relates = has_sign(pieces)
    starts_chain = relates or (following is not None and following[0].kind is Kind.SIGN)
    flush = row.first_column or (not row.indented and (relates or chain.left_alone))
    if first.kind is Kind.OPERATOR:
        if first.first != "-" or not starts_chain or not chain.related or environment == "multline":
            return True
        if not flush or not (relates or row.first_column):
            return True
        if row.first_column and (row.columns or before.columns):
            return False
    elif chain.related and starts_chain and environment != "multline" and flush:
        return False
    elif not row.first_column and not relates and (row.indented or not starts_chain):
        return True
    first.problem = first.problem or UNCLEAR_BREAK
    return True
