r"""Functions that are combined before they are applied, as in `(f - g)(x)` and `[P V](s, a)`."""

from dataclasses import replace

from symbolic_dkl.language.latex.formulas.grammar.application import FUNCTION_LETTERS
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.usage import holds_arguments
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    PUNCTUATION,
    SIGNS,
    Atom,
    Atoms,
    every,
    holds,
    kinds,
    sole,
    split,
)

_WEIGHTS = ("alpha", "beta", "gamma", "eta", "lam")
_VALUE_FUNCTIONS = ("Q", "U", "V", "W")
_NEXT = "next_state"


def spell_out(parser: Parser, cursor: Cursor) -> None:
    """Puts the values in the place of what the cursor stands before, if that is such a combination."""
    first, second, third = cursor.peek(), cursor.peek(1), cursor.peek(2)
    if _is_point(third) and (mean := _transition(first, second, third)):
        width, inside = 3, mean
    elif first.kind in ("(", "[") and _is_point(second) and (terms := _at(parser, first, second)):
        width, inside = 2, terms
    else:
        return
    whole = replace(_bracket(inside), sup=cursor.peek(width - 1).sup or (first.sup if width == 2 else None))
    cursor.atoms = [*cursor.atoms[: cursor.position], whole, *cursor.atoms[cursor.position + width :]]


def _bracket(inside: Atoms) -> Atom:
    return Atom("(", inside[0].offset, ")", parts=[inside])


def _is_point(bracket: Atom) -> bool:
    if bracket.kind != "(" or bracket.sub or holds(bracket.inside, (r"\cdot", *symbols.RELATIONS)):
        return False
    return holds_arguments(replace(bracket, sup=None)) and not sole(bracket.inside, NUMBER)


def _terms(atoms: Atoms) -> list[tuple[Atoms, Atoms]]:
    """Each with its sign."""
    signs = [[], *([atom] for atom in atoms if atom.kind in SIGNS)]
    return [(sign, term) for sign, term in zip(signs, split(atoms, SIGNS), strict=True) if term]


def _at(parser: Parser, bracket: Atom, point: Atom) -> Atoms | None:
    is_marked = bracket.sub or (bracket.sup and (point.sup or not sole(bracket.sup, NUMBER)))
    if is_marked or not bracket.inside[1:]:
        return None
    point, found = replace(point, sup=None), list[Atom]()
    is_function = holds(point.inside, PUNCTUATION) or point.inside[0].text == _NEXT
    for sign, term in _terms(bracket.inside):
        *weights, last = term
        if weights and _transition(weights[-1], last, point):
            weights, is_function = weights[:-1], True
        elif last.kind == NAME:
            is_called = any(use.startswith("takes") for use in parser.traits.uses(last.text, bool(last.sub)))
            if not (is_called or last.letter in (*FUNCTION_LETTERS, *_VALUE_FUNCTIONS)):
                return None
            is_function |= is_called
        elif last.kind not in (NUMBER, "("):
            return None
        if not all(one.kind in (NUMBER, r"\frac", r"\cdot") or one.letter in _WEIGHTS for one in weights):
            return None
        found += [*sign, *term, *[point] * (last.kind != NUMBER)]
    return found if is_function else None


def as_kernel(atom: Atom) -> Atom | None:
    r"""A P of any font, as a name."""
    if atom.kind == symbols.PROBABILITY:
        return replace(names.name("P_bb", atom.offset, r"\mathbb{P}"), sub=atom.sub, sup=atom.sup)
    return atom if atom.kind == NAME and atom.letter == "P" else None


def _transition(operator: Atom, function: Atom, point: Atom) -> Atoms | None:
    r"""`P V(s, a)` is the mean of V under `P(\cdot \mid s, a)`."""
    if function.kind not in (NAME, "(") or (
        function.kind == "(" and holds(function.inside, symbols.RELATIONS)
    ):
        return None
    is_sum = operator.kind in ("(", "[") and not operator.has_scripts
    terms = _terms(operator.inside) if is_sum else [([], [operator])]
    letter = next((atom.letter for atom in every([function]) if atom.kind == NAME), "")
    state, point = names.name(_NEXT, point.offset, "s'"), replace(point, sup=None)
    found: Atoms = []
    for sign, term in terms:
        if not (kernel := as_kernel(term[0])) or kinds(term[1:]):
            return None
        is_sure = kernel.has_font("bb") or (letter == "V" and (kernel.sup or holds(point.inside, (",",))))
        if not is_sure or letter not in (*_VALUE_FUNCTIONS, "f"):
            return None
        given = _bracket([Atom(r"\cdot", point.offset), Atom(symbols.GIVEN, point.offset), *point.inside])
        mean = Atom(
            symbols.EXPECTATION, point.offset, sub=[state, Atom(r"\sim", point.offset), kernel, given]
        )
        found += [*sign, mean, replace(_bracket([function, _bracket([state])]), kind="[", text="]")]
    return found or None
