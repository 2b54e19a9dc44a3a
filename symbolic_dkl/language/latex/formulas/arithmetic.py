"""Sums and products of factors."""

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term
from symbolic_dkl.language.latex.formulas.atoms import NAME, NUMBER, SIGNS, Atom, sole
from symbolic_dkl.language.latex.formulas.reading import Cursor, Reader
from symbolic_dkl.language.latex.formulas.symbols import EXPECTATION


def expression(reader: Reader, atoms: list[Atom]) -> Term:
    cursor = Cursor(atoms)
    terms = [_product(reader, cursor)]
    while cursor.peek().kind:
        sign, expectation = cursor.take(), cursor.open_expectation
        cursor.term_start = cursor.position - (sign.kind == "-")
        term = _product(reader, cursor)
        if expectation and term.varies:
            raise expectation.ambiguity(
                f"{EXPECTATION} X + Y", f"`{EXPECTATION}[X + Y]`", f"`{EXPECTATION}[X] + Y`"
            )
        terms.append(term if sign.kind == "+" else reader.build(sign, "neg", term))
    return reader.joined(atoms[0], "add", terms)


def _product(reader: Reader, cursor: Cursor) -> Term:
    first, factors, is_juxtaposed = cursor.peek(), [reader.factor(cursor)], False
    while (atom := cursor.peek()).kind not in ("", *SIGNS):
        if atom.kind == "/":
            cursor.take()
            factors = [reader.build(atom, "div", reader.joined(first, "mul", factors), reader.factor(cursor))]
            if cursor.peek().kind not in ("", "/", r"\cdot", *SIGNS):
                raise atom.ambiguity("a/bc", "`a/(bc)`", "`(a/b) c`")
        elif atom.kind == r"\cdot":
            cursor.take()
            right = reader.factor(cursor)
            if factors[-1].sort is right.sort is Sort.VECTOR and atom.text != r"\times":
                right = reader.build(atom, "inner", factors.pop(), right)
            factors.append(right)
        else:
            _require_a_product(cursor.peek(-1), atom)
            factors.append(reader.factor(cursor))
            is_juxtaposed = True
    if is_juxtaposed and any(factor.sort is Sort.VECTOR for factor in factors):
        for factor in factors:
            if name := _possible_matrix(reader, factor):
                advice = rf"write `{name} \cdot x` if it is a number"
                raise first.ambiguity(f"{name} x", "a multiple of a vector", "a matrix times it", advice)
    return reader.joined(first, "mul", factors)


def _require_a_product(left: Atom, right: Atom) -> None:
    if left.kind == NUMBER and not left.has_scripts:
        if right.kind == NUMBER:
            raise right.ambiguity("2 3", "`23`", r"`2 \cdot 3`")
        if right.kind == r"\frac" and all(sole(part, NUMBER) for part in right.parts):
            raise left.ambiguity(r"2\frac{1}{2}", r"`2 + \frac{1}{2}`", r"`2 \cdot \frac{1}{2}`")
    if left.is_plain_name and right.kind == NUMBER and not right.has_scripts:
        raise left.ambiguity("x2", "`x_2`", r"`x \cdot 2`")
    if left.spelling == r"\Delta" and not left.has_scripts and right.kind == NAME:
        raise left.ambiguity(r"\Delta x", "a difference", r"`\Delta \cdot x`", r"write that, or `\Delta_x`")


def _possible_matrix(reader: Reader, factor: Term) -> str | None:
    """A capital letter in a coefficient that nothing shows to be a number."""
    if factor.sort is not Sort.REAL:
        return None
    if factor.op in NAMED:
        return factor.name if factor.name[0].isupper() and factor.name not in reader.scope.numbers else None
    parts = {"add": factor.args, "mul": factor.args}.get(factor.op, ())
    parts = factor.args[:1] if factor.op in ("neg", "pow", "div", "Sum", "Product", "Expectation") else parts
    return next(filter(None, (_possible_matrix(reader, part) for part in parts)), None)
