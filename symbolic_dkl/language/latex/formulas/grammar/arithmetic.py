"""Sums and products of factors, and the operators that the language lacks between them."""

from dataclasses import replace

from symbolic_dkl.language.latex.formulas.grammar import dots
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.tree import Node, joined, opaque
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    BINARY,
    COMMAND,
    NAME,
    NUMBER,
    SIGNS,
    UNKNOWN,
    Atom,
    Atoms,
    has_sign,
    holds,
    kinds,
    latex,
    sole,
)

_MOST_DOTS = 4
ENDS_A_PRODUCT = frozenset({"", *SIGNS, *symbols.INFIXES})


def expression(parser: Parser, atoms: Atoms) -> Node:
    if r"\dots" in kinds(atoms) and len(atoms) > 1:
        if kinds(atoms).count(r"\dots") <= _MOST_DOTS and (explicit := dots.spelled_out(atoms)):
            return expression(parser, explicit)
        if parser.traits.is_strict:
            raise atoms[0].refusal(r"`\dots` leaves terms out: write them with `\sum` or `\prod`")
        return parser.frozen("dots", atoms)
    for before, atom, after in zip(atoms, atoms[1:], atoms[2:], strict=False):
        if _may_be_an_operator(atom) and before.kind not in BINARY and after.kind not in BINARY:
            if parser.traits.is_strict:
                raise atom.refusal(f"`{latex([atom])}` is unknown or out of place")
            # Nothing says how tightly it binds.
            return parser.frozen("piece", atoms)
    cursor = Cursor(atoms)
    terms = [_infixes(parser, cursor)]
    while cursor.peek().kind:
        sign = cursor.take()
        cursor.term_start = cursor.position - (sign.kind == "-")
        terms.append(signed(sign, _infixes(parser, cursor)))
    return joined("add", terms)


def _may_be_an_operator(atom: Atom) -> bool:
    is_marked = atom.kind in (*SIGNS, "/", r"\cdot") and atom.has_scripts
    return is_marked or (atom.font == UNKNOWN and atom.kind == NAME and not atom.has_scripts)


def signed(sign: Atom, term: Node) -> Node:
    if sign.kind in (r"\pm", r"\mp"):
        term = joined("mul", [opaque("pm", "", [], [sign]), term])
    return Node("neg", (term,)) if sign.kind in ("-", r"\mp") else term


def _infixes(parser: Parser, cursor: Cursor) -> Node:
    start, operands, operators = cursor.position, [_product(parser, cursor)], []
    while cursor.peek().kind in symbols.INFIXES:
        operators.append(cursor.take())
        operands.append(_product(parser, cursor))
    if not operators:
        return operands[0]
    source, names = cursor.since(start), {latex([operator]) for operator in operators}
    if names == {"*"} and parser.choose(operators[0], "a * b", r"`a \cdot b`", "a convolution"):
        return joined("mul", operands)
    if names <= {r"\land", r"\lor"} and has_sign(cursor.atoms):
        parser.doubts[f"`{latex(operators[:1])}` is taken to bind more tightly than a sum"] = None
    if len(names) == 1 and not operators[0].has_scripts:
        return Node("infix", tuple(operands), operators[0].kind, source=source)
    scripts = [parser.frozen("mark", [operator]) for operator in operators if operator.has_scripts]
    return opaque("combined", latex(operators), operands + scripts, source)


def _product(parser: Parser, cursor: Cursor) -> Node:
    factors, joints = [parser.factor(cursor)], ""

    def so_far() -> Node:
        return Node("mul", tuple(factors), joints) if joints else factors[0]

    while (atom := cursor.peek()).kind not in ENDS_A_PRODUCT:
        if atom.kind == "/":
            cursor.take()
            factors, joints = [Node("div", (so_far(), _divisor(parser, atom, cursor)))], ""
            continue
        if atom.kind == NUMBER and atom.text[0] == "." and not parser.traits.is_strict:
            # After a factor, `.2` is a point that multiplies.
            at, joints = cursor.position, joints + "."
            cursor.atoms = [*cursor.atoms[:at], replace(atom, text=atom.text[1:]), *cursor.atoms[at + 1 :]]
        elif atom.kind == r"\cdot" or (atom.kind == "." and not parser.traits.is_strict):
            joints += "x" if cursor.take().text == r"\times" else "."
        elif _is_mixed_number(parser, cursor.peek(-1), atom):
            factors[-1] = joined("add", [factors[-1], parser.factor(cursor)])
            continue
        else:
            # Some take a gradient for a row, as in `\nabla f(x) (y - x)`.
            joints += "." if factors[-1].text == "grad" and atom.kind == "(" and not atom.sup else " "
        factors.append(parser.factor(cursor))
    return so_far()


def _divisor(parser: Parser, slash: Atom, cursor: Cursor) -> Node:
    factors = [parser.factor(cursor)]
    if (after := cursor.peek()).kind in (*ENDS_A_PRODUCT, "/", r"\cdot"):
        return factors[0]
    is_slight = after.kind in (NAME, r"\sqrt") and cursor.peek(1).kind != "(" and not after.has_font("bold")
    is_apart = after.kind in (*symbols.BIG_OPERATORS, *symbols.OVER_OUTCOMES, *symbols.INTEGRALS)
    if parser.choose(slash, "a/bc", "`a/(bc)`", "`(a/b) c`", prefer=is_slight, natural=not is_apart):
        while cursor.peek().kind not in (*ENDS_A_PRODUCT, "/", r"\cdot"):
            factors.append(parser.factor(cursor))
    return joined("mul", factors)


def _is_mixed_number(parser: Parser, left: Atom, right: Atom) -> bool:
    """Other neighbours that may not be a product are refused."""
    if left.kind == NUMBER and not left.has_scripts:
        if right.kind == NUMBER and right.sup is None:
            raise right.refusal(r"`2 3` is ambiguous: it may mean `23` or `2 \cdot 3`")
        if right.kind == r"\frac" and all(sole(part, NUMBER) for part in right.parts):
            return not parser.choose(left, r"2\frac{1}{2}", r"`2 \cdot \frac{1}{2}`", r"`2 + \frac{1}{2}`")
    if left.is_plain_name and right.kind == NUMBER and not right.has_scripts:
        parser.choose(left, "x2", r"`x \cdot 2`", "`x_2`", natural=False)
    if right.kind == COMMAND and right.font == UNKNOWN and holds(right.inside, symbols.RELATIONS):
        raise right.refusal(f"`{right.text}` is unknown or out of place")
    return False
