"""What the prose or a comment says that a name is."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from symbolic_dkl.language.latex.errors import LatexError, Unreadable
from symbolic_dkl.language.latex.formulas.grammar.usage import labelled
from symbolic_dkl.language.latex.formulas.traits import ANY_SHAPE, Kind, Traits, shape_of_chance
from symbolic_dkl.language.latex.formulas.typeset import names
from symbolic_dkl.language.latex.formulas.typeset.atoms import NAME, Atom, kinds, sole, split
from symbolic_dkl.language.latex.formulas.typeset.grouping import grouped
from symbolic_dkl.language.latex.tokens import Token, tokenize

_KINDS = {kind.value: kind for kind in Kind} | {"integer": Kind.NUMBER}


class Declaration(NamedTuple):
    """`kind` is integer, function, nonlinear, object, variable, random, fixed, constant, or a `Kind`.

    With no name it is the norm that plain bars stand for. A stated one wins over all else.
    """

    kind: str
    name: str | Sequence[Token]
    stated: bool = False


def _atoms(typed: str | Sequence[Token]) -> tuple[Atom, Atom | None]:
    """The name, and the bracket of its arguments."""
    atoms = grouped(tokenize(typed) if isinstance(typed, str) else typed)
    if atoms and atoms[0].kind == r"\nabla" and kinds(atoms[1:]) == [NAME]:
        return names.name(f"nabla_{atoms[1].text}", 0, ""), None
    if kinds(atoms) not in ([NAME], [NAME, "("]):
        raise Unreadable("expected a name")
    return atoms[0], atoms[1] if atoms[1:] else None


def name_of(typed: str) -> str:
    r"""A declared name is typed as in the formula, `\lambda`, or as in its reading, `lam`."""
    if typed.isidentifier() and typed.isascii():
        return typed
    with suppress(LatexError):
        atom, bracket = _atoms(typed)
        if (
            bracket is None
            and (atom.sub is None or names.label(atom.sub))
            and (atom.sup is None or sole(atom.sup, "("))
        ):
            return names.with_label(atom, atom.sub).text if atom.sub else atom.text
    raise Unreadable(f"`{typed}` is not a name")


def declare(declarations: Iterable[Declaration], traits: Traits) -> None:
    for kind, typed, is_stated in declarations:
        if not typed:
            traits.own["bars", "", kind] = "yes"
            continue
        with suppress(LatexError):
            if is_stated and isinstance(typed, str):
                _state(kind, name_of(typed), traits)
                continue
            atom, bracket = _atoms(typed)
            atom = labelled(atom, traits)
            if is_stated:
                _state(kind, atom.text, traits)
            else:
                _suggest(kind, atom.text, _shape(atom, bracket), traits)


def _shape(atom: Atom, bracket: Atom | None) -> str:
    lower = atom.sub or []
    count = len(lower) if all(one.is_plain_name for one in lower) else len(split(lower, (",",)))
    upper = (
        len(split(inner.inside, (",",)))
        if (inner := sole(atom.sup, "("))
        else int(bool(sole(atom.sup, NAME)))
    )
    called = f"({',' * (len(split(bracket.inside, (',', ';'))) - 1)})" if bracket else ""
    return "_" * count + "^" * upper + called


def _state(kind: str, name: str, traits: Traits) -> None:
    """`x_t` declares the family x, if the formulas have that family."""
    family, _, last = name.rpartition("_")
    is_member = family and traits.get("family", family) and not names.is_label(last)
    if is_member and kind in _KINDS:
        _suggest(kind, family, "_", traits)
        return
    name = family if is_member else name
    if kind in _KINDS:
        traits.own["stated", name, ANY_SHAPE] = _KINDS[kind]
    if kind in ("integer", "number", "constant", "matrix"):
        traits.own["plain", name, ""] = "yes"
    if kind in ("integer", "function", "constant"):
        traits.own[kind, name, ANY_SHAPE if kind == "integer" else ""] = "yes"
    if kind == "random":
        traits.own["source", "", ""] = " ".join(sorted({name, *traits.stated_random()}))
    if kind in ("fixed", "constant"):
        traits.own.update({("random", name, shape): "no" for shape in ("", "_", "(")})


def _suggest(kind: str, name: str, shape: str, traits: Traits) -> None:
    if kind in _KINDS:
        traits.own["kind", name, shape] = _KINDS[kind]
    if kind == "variable":
        traits.own["variable", name, ""] = "yes"
    if kind in ("object", "set", "distribution", "number", "vector", "matrix"):
        traits.own["object", name, shape] = "yes" * (kind in ("object", "set", "distribution"))
    # It is never a factor, even where it is written as one.
    if kind == "nonlinear":
        traits.own["function", name, ""] = "yes"
    if kind == "integer":
        traits.own["integer", name, shape] = "declared"
    if kind in ("function", "number", "integer", "constant"):
        key = "use", name, "_" * shape.startswith("_")
        uses = {
            *traits.own.get(key, "").split(),
            *(["called"] if kind == "function" or "(" in shape else ["bare", "number"]),
        }
        traits.own[key] = " ".join(sorted(uses))
    if kind in ("number", "integer", "constant", "matrix") and not shape.strip("_"):
        traits.own["plain", name, shape[:1]] = "yes"
    if kind in ("random", "fixed", "constant"):
        for form in {shape_of_chance(shape), *["("] * (kind == "random" and not shape)}:
            traits.own["random", name, form] = "said" if kind == "random" else "no"
    if kind == "constant":
        traits.own["constant", name, ""] = "yes"
