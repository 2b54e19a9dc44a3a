"""Capitals that are written as matrices are. Read as numbers, they would make `AB = BA` true."""

from collections.abc import Iterator
from itertools import pairwise

from symbolic_dkl.language.latex.formulas.atoms import NAME, SIGNS, Atom, every, kinds, sole, split
from symbolic_dkl.language.latex.formulas.symbols import EXPECTATION
from symbolic_dkl.language.latex.formulas.vectors import is_transposed

# The other capitals are mostly constants and counts.
_MATRIX_LETTERS = (*"ABDGHJMPQSUVWX", "Sigma", "Lambda", "Phi")
_VECTOR_LETTERS = tuple("uvwxyz")


def likely_matrices(formula: list[Atom]) -> Iterator[Atom]:
    """An inequality compares numbers, so apart from a transpose only equations give a sign of one."""
    yield from (atom for atom in every(formula) if _is_capital(atom) and is_transposed(atom))
    if "=" not in kinds(formula):
        return
    lists = list(_outside_fractions(formula))
    pairs = [(a, b) for atoms in lists for a, b in pairwise(atoms) if _is_capital(a) and b.kind == NAME]
    orders = {(a.text, b.text) for a, b in pairs if a.text != b.text}
    only_capitals = (
        all(_is_capital(atom) and not atom.sub for atom in every(formula) if atom.kind == NAME)
        and EXPECTATION not in kinds(formula)
        and any(_letter(left) in _MATRIX_LETTERS for left, _ in pairs)
    )
    for left, right in pairs:
        if only_capitals or (right.text, left.text) in orders:
            yield from (left, right)
        elif _letter(left) in _MATRIX_LETTERS:
            is_inverse = kinds(left.sup)[:1] == ["-"]
            if is_inverse or (left.sup is None and _letter(right) in _VECTOR_LETTERS):
                yield left
    for atoms in lists:
        # A call before a letter, as in J(w)d and p(A)u.
        for head, bracket, after in zip(atoms, atoms[1:], atoms[2:], strict=False):
            if (head.kind, bracket.kind, after.kind) == (NAME, "(", NAME) and _letter(after) in (
                "d",
                *_VECTOR_LETTERS,
            ):
                named = filter(None, (head, sole(bracket.inside, NAME)))
                yield from (atom for atom in named if _is_capital(atom) and _letter(atom) in _MATRIX_LETTERS)
        capitals = [atom for atom in atoms if _is_capital(atom) and _letter(atom) in _MATRIX_LETTERS]
        lone = (sole(term, NAME) for term in split(atoms, SIGNS))
        if capitals and (identity := next((a for a in lone if a and a.text == "I"), None)):
            yield from (identity, *capitals)


def _letter(name: Atom) -> str:
    return name.text.partition("_")[0]


def _is_capital(atom: Atom) -> bool:
    return atom.kind == NAME and atom.text[0].isupper() and not atom.font and not atom.word


def _outside_fractions(atoms: list[Atom]) -> Iterator[list[Atom]]:
    yield atoms
    for atom in atoms:
        if atom.kind in ("(", "[", "|"):
            yield from _outside_fractions(atom.inside)
