r"""`a_1 + \dots + a_n` as the sum that it stands for, and likewise products and extremes."""

from dataclasses import replace
from itertools import takewhile

from symbolic_dkl.language.latex.formulas.typeset import names
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    SIGNS,
    Atom,
    Atoms,
    every,
    holds,
    kinds,
    latex,
    sole,
    split,
)

_DOTS = r"\dots"


def spelled_out(atoms: Atoms) -> Atoms | None:
    """With its first dots replaced by a big operator, if what stands around them shows a rule."""
    at = kinds(atoms).index(_DOTS)
    is_sum = kinds(atoms[at - 1 : at + 2]) == ["+", _DOTS, "+"]
    joint = "+" if is_sum else r"\cdot"
    before, after = _operands(atoms[:at][::-1], joint, is_reversed=True), _operands(atoms[at + 1 :], joint)
    if not before or not after:
        return None
    last, reach = after[0]
    alike = [*takewhile(lambda term: _general(term[0], last, atoms[at], []) is not None, before)]
    if not alike:
        return None
    start, shown = at - alike[-1][1], [term for term, _ in reversed(alike)]
    found = _series(r"\sum" if is_sum else r"\prod", shown, last, atoms)
    if found is None or kinds(atoms[start - 1 : start]) in (["-"], ["/"], [r"\pm"], [r"\mp"]):
        return None
    return [*atoms[:start], Atom("(", found[0].offset, ")", parts=[found]), *atoms[at + 1 + reach :]]


def _operands(atoms: Atoms, joint: str, *, is_reversed: bool = False) -> list[tuple[Atoms, int]]:
    """The terms or factors next to the dots, each with the number of atoms up to its far end."""
    found: list[tuple[Atoms, int]] = []
    term: Atoms = []
    for count, atom in enumerate([*atoms, Atom("-", 0)]):
        if term and (atom.kind in SIGNS or joint != "+"):
            found.append((term[::-1] if is_reversed else term, count))
            term = []
        if atom.kind in SIGNS and atom.kind != joint:
            break
        term += [atom] * (atom.kind != joint)
    return found


def listed(head: Atom, bracket: Atom) -> Atoms | None:
    r"""`\max(a_1, \dots, a_n)` with a range below it."""
    items = split(bracket.inside, (",",))
    if len(items) < 3 or kinds(items[-2]) != [_DOTS]:
        return None
    return _series(head.kind, items[:-2], items[-1], [bracket])


def _series(operator: str, shown: list[Atoms], last: Atoms, around: Atoms) -> Atoms | None:
    used = {atom.text for atom in every(around)}
    free = next((letter for letter in "ijklm" if letter not in used), None)
    if free is None or not all(shown):
        return None
    index, ends = names.name(free, around[0].offset, free), list[tuple[Atoms, Atoms]]()
    body = _general(shown[0], last, index, ends)
    if body is None or len({(latex(low), latex(high)) for low, high in ends}) != 1:
        return None
    low, high = ends[0]
    for step, term in enumerate(shown[1:], 1):
        places = list[tuple[Atoms, Atoms]]()
        start, is_alike = sole(low, NUMBER), _general(shown[0], term, index, places) is not None
        expected = str(int(start.text) + step) if start and start.text.isdigit() else f"{latex(low)} + {step}"
        if not is_alike or len(places) != len(ends) or any(latex(found) != expected for _, found in places):
            return None
    # With one term before the dots it may count down, as `A_t \cdots A_s` and `(n - 1) \cdots (n - k)` do.
    is_upwards = holds(high, (NAME,)) and (
        not holds(low, (NAME,)) or (latex(low).endswith("+ 1") and "-" not in latex(high).removesuffix("- 1"))
    )
    if len(shown) == 1 and not is_upwards:
        return None
    head = Atom(operator, index.offset, sub=[index, Atom("=", index.offset), *low], sup=high)
    return [head, Atom("(", index.offset, ")", parts=[body])]


def _general(first: Atoms, last: Atoms, index: Atom, ends: list[tuple[Atoms, Atoms]]) -> Atoms | None:
    """The first term with the index wherever the last differs from it. Those places are added to `ends`."""
    if latex(first) == latex(last):
        return first
    if all(atom.kind in (NAME, NUMBER, *SIGNS) and not atom.has_scripts for atom in (*first, *last)):
        is_index = all(len(term) == 1 for side in (first, last) for term in split(side, SIGNS))
        ends += [(first, last)] * is_index
        return [index] if is_index else None
    if len(first) != len(last):
        return None
    found = []
    for one, other in zip(first, last, strict=True):
        mine, theirs = ([*atom.parts, atom.sub or [], atom.sup or []] for atom in (one, other))
        if (one.kind, one.text, len(mine)) != (other.kind, other.text, len(theirs)):
            return None
        parts = [_general(*pair, index, ends) for pair in zip(mine, theirs, strict=True)]
        if any(part is None for part in parts) or any(
            bool(a) != bool(b) for a, b in zip(mine, theirs, strict=True)
        ):
            return None
        *inside, sub, sup = (part or [] for part in parts)
        found.append(replace(one, parts=inside, sub=sub or None, sup=sup or None))
    return found
