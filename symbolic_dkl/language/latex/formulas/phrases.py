"""Runs of atoms that belong together: an integral up to its differential, a quantifier, a word in italics."""

import re
from itertools import groupby

from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.formulas.atoms import NAME, NUMBER, SEPARATORS, SIGNS, TEXT, Atom, kinds
from symbolic_dkl.language.latex.formulas.symbols import DIFFERENTIAL, RELATION_SIGNS

_WORD = re.compile(
    r"""(?=.*[aeiouy]).*[A-Za-z][a-z]{3}.* | [A-Z](?:[aeiou][a-z]|[a-z][aeiou]) | [A-Z]{4,}
      | .*(?:log|exp|max|min|sin|cos|tan|sup|inf) | ln.? | VC.* | .*dim
      | KL|TV|JS|MSE|MMD|ERM|OPT|ALG|UCB|LCB|SGD|AUC|Pr|Tr|tr|Err|err|var|cov|sgn|det|opt|reg|gap|new|old
      | avg|val|est|std|abs|lim|arg|erf|eps | or|and|not|if|iff|for|all|any|the""",
    re.VERBOSE,
)
_FOR_ALL = ("for all", "for every", "for each", "for any")
_TAKE_NO_SCRIPT = {*SIGNS, *SEPARATORS, r"\cdot", "/", r"\forall", r"\neg", r"\over", r"\choose"}
_ENDS_A_TERM = {*SIGNS, *SEPARATORS, DIFFERENTIAL, r"\int", r"\cdot", "/", "."}


def with_phrases(atoms: list[Atom], faults: list[LatexError]) -> list[Atom]:
    if r"\int" in kinds(atoms):
        atoms = _with_integrals(atoms, faults)
    _mark_words(atoms)
    for atom in atoms:
        if atom.has_scripts and atom.kind in _TAKE_NO_SCRIPT:
            faults.append(atom.refusal(f"`{atom.text[:40]}` with a script is outside the language"))
    for digits, letter, sign, power in zip(atoms, atoms[1:], atoms[2:], atoms[3:], strict=False):
        is_tight = power.offset == digits.offset + len(digits.text) + 2 and sign.kind in SIGNS
        if is_tight and (digits.kind, letter.spelling, power.kind) == (NUMBER, "e", NUMBER):
            faults.append(digits.ambiguity("2e-3", r"`2 \cdot 10^{-3}`", "`2e - 3`"))
    return _with_quantifiers(atoms)


def _mark_words(atoms: list[Atom]) -> None:
    """Letters that touch have the same distance between offset and position."""

    def run_of(placed: tuple[int, Atom]) -> int | None:
        position, atom = placed
        return atom.offset - position if atom.kind == NAME and len(atom.spelling) == 1 else None

    for key, placed in groupby(enumerate(atoms), run_of):
        run = [atom for _, atom in placed]
        word = "".join(atom.spelling for atom in run)
        if key is not None and (len(word) > 30 or _WORD.fullmatch(word)):
            for atom in run:
                atom.word = word[:30]


def is_d(atom: Atom) -> bool:
    return not atom.has_scripts and (atom.kind == DIFFERENTIAL or atom.spelling == "d")


def _is_differential(atoms: list[Atom], at: int) -> bool:
    if not is_d(atoms[at]) or kinds(atoms[at + 1 : at + 2]) != [NAME] or atoms[at + 1].sup is not None:
        return False
    if not (after := atoms[at + 2 : at + 3]):
        return True
    if atoms[at].kind == DIFFERENTIAL:
        return after[0].kind != "("
    return after[0].kind in _ENDS_A_TERM or is_d(after[0])


def _with_integrals(atoms: list[Atom], faults: list[LatexError]) -> list[Atom]:
    """Each integral sign takes its integrand and its variable as parts."""
    is_upright = DIFFERENTIAL in kinds(atoms)
    found: list[Atom] = []
    starts: list[int] = []
    at, has_closed = 0, False
    while at < len(atoms):
        atom, variable = atoms[at], None
        if _is_differential(atoms, at) and (atom.kind == DIFFERENTIAL or not is_upright):
            if starts:
                at += 1
                variable = atoms[at]
            elif has_closed:
                faults.append(atom.ambiguity("d", "a factor", "a differential", rf"write `{DIFFERENTIAL}`"))
        elif starts and atom.kind == r"\frac" and len(top := atom.inside) > 1:
            # \frac{dx}{x}, where no other differential follows.
            ends_here = at + 1 == len(atoms) or atoms[at + 1].kind in (*SIGNS, *SEPARATORS, ".")
            if ends_here and _is_differential(top, len(top) - 2):
                variable, atom.parts[0] = top[-1], top[:-2] or [Atom(NUMBER, atom.offset, "1")]
                found.append(atom)
        if variable:
            start, has_closed = starts.pop(), True
            found[start].parts = [found[start + 1 :], [variable]]
            del found[start + 1 :]
        else:
            if atom.kind == r"\int":
                starts.append(len(found))
            elif atom.kind in RELATION_SIGNS:
                starts, has_closed = [], False
            found.append(atom)
        at += 1
    return found


def _with_quantifiers(atoms: list[Atom]) -> list[Atom]:
    r"""Each \forall takes its range as a part: all up to a colon, or to a comma outside `1, \dots, n`."""
    found: list[Atom] = []
    condition: list[Atom] | None = None
    for at, atom in enumerate(atoms):
        if atom.kind == r"\forall" or (atom.kind == TEXT and atom.text in _FOR_ALL):
            condition = []
            found.append(Atom(r"\forall", atom.offset, parts=[condition]))
        elif condition is None:
            found.append(atom)
        elif atom.kind in (":", "\\\\") or (
            atom.kind == "," and r"\dots" not in kinds(atoms[at - 1 : at + 4])
        ):
            condition = None
        else:
            condition.append(atom)
    return found
