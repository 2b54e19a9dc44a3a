"""The letters E, P and I, which may be operators or names."""

from dataclasses import replace

from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.pointwise import as_kernel
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    BINARY,
    NAME,
    NUMBER,
    PUNCTUATION,
    Atom,
    Atoms,
    has_sign,
    holds,
    kinds,
    sole,
    split,
)


def as_operator(parser: Parser, atom: Atom, cursor: Cursor) -> Atom:
    """A plain E, P or I is an operator before what only an operator takes, and the E of a set is a name."""
    if atom.kind == symbols.VARIANCE and not atom.has_scripts and cursor.peek().text == "ar":
        # Some set only the V in another font.
        rest = cursor.take()
        atom = replace(atom, sub=rest.sub, sup=rest.sup)
    after = cursor.peek()
    if atom.kind in symbols.OVER_OUTCOMES and (after.kind in ("", *BINARY) or after.kind == "."):
        letter = {symbols.EXPECTATION: "E", symbols.PROBABILITY: "P"}.get(atom.kind, "V")
        return replace(
            names.name(f"{letter}_bb", atom.offset, rf"\mathbb{{{letter}}}"), sub=atom.sub, sup=atom.sup
        )
    if atom.kind == symbols.PROBABILITY and _is_a_kernel(after) and not parser.traits.is_strict:
        return as_kernel(atom) or atom
    if atom.kind == symbols.DIFFERENTIAL:
        return replace(names.name("d", atom.offset, atom.kind, r"\operatorname"), sub=atom.sub, sup=atom.sup)
    if (
        atom.kind == NUMBER
        and atom.text == "1"
        and _is_event(atom.sub, after)
        and (atom.sub or after.kind != "(")
    ):
        return replace(atom, kind=symbols.INDICATOR)
    if atom.kind == symbols.INDICATOR and not _is_event(atom.sub, after):
        is_size = (size := sole(atom.sub, NAME, NUMBER)) and (size.kind == NUMBER or size.text in "dijkKmnNp")
        is_named_event = atom.sub and not is_size and atom.sup is None
        if not is_named_event and not (after.kind in symbols.BRACKETS and not has_sign(after.inside)):
            return replace(names.name("one_bold", atom.offset, r"\mathbf{1}"), sub=atom.sub, sup=atom.sup)
    if atom.kind != NAME or atom.text in parser.bound or "function" in parser.traits.uses(atom.text):
        return atom
    if atom.text in ("P", "p", "P_cal", "P_sf", "Pi", "I", "I_bold", "chi") and _is_event(None, after):
        is_density = atom.text == "p" and holds(after.inside, ("=",))
        return (
            atom
            if is_density
            else replace(atom, kind=symbols.PROBABILITY if atom.text[0] in "Pp" else symbols.INDICATOR)
        )
    if atom.text in ("I", "I_bold", "chi") and atom.sub and _is_event(atom.sub, after):
        return replace(atom, kind=symbols.INDICATOR)
    if atom.text in ("E", "E_sf"):
        is_free = "bare" not in parser.traits.uses("E") and after.kind in (*symbols.BRACKETS, r"\|", "|")
        if after.kind == "[" or is_free or holds(atom.sub, (r"\sim",)):
            return replace(atom, kind=symbols.EXPECTATION)
    return atom


def _is_event(script: Atoms | None, after: Atom) -> bool:
    if script:
        bracket = sole(script, *symbols.BRACKETS)
        is_set = bracket is not None and (
            bracket.kind == r"\{" or holds(bracket.inside, (",", *symbols.RELATIONS))
        )
        return is_set or holds(script, symbols.RELATIONS)
    return after.kind in symbols.BRACKETS and holds(
        split(after.inside, (symbols.GIVEN,))[0], (*symbols.RELATIONS, r"\neg")
    )


def _is_a_kernel(after: Atom) -> bool:
    r"""Whether it follows the P of `P(s' \mid s, a)` or of `P V`, and so is no event."""
    if after.kind != "(" or not holds(after.inside, (symbols.GIVEN,)):
        return after.kind == NAME and after.letter == "V"
    pieces = split(after.inside, PUNCTUATION)
    return all(sole(one, r"\cdot") or (kinds(one) == [NAME] and one[0].text[0].islower()) for one in pieces)
