"""One factor of a product: a number, a name, a group or a command, with its scripts."""

from dataclasses import replace

from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar import (
    binders,
    calls,
    derivatives,
    groups,
    operators,
    pointwise,
    variables,
)
from symbolic_dkl.language.latex.formulas.grammar.arithmetic import ENDS_A_PRODUCT, signed
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.tree import Node, call, number, opaque
from symbolic_dkl.language.latex.formulas.grammar.usage import (
    holds_arguments,
    is_a_positive_part,
    is_letter_t,
    is_transposed,
)
from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    BINARY,
    COMMAND,
    NAME,
    NUMBER,
    SIGNS,
    TEXT,
    UNKNOWN,
    Atom,
    Atoms,
    holds,
    kinds,
    latex,
    sole,
    split,
)

_ADVICE = {r"\dots": r"write the terms with `\sum` or `\prod`", ",": "a list cannot stand here"}
_LONE_SIGNS = {r"\emptyset": "empty", r"\cdot": "blank", r"\dots": "dots", r"\bot": "bottom", "*": "star"}
_LONE_SIGNS |= {r"\star": "star", r"\bullet": "blank", r"\top": "top"}


def factor(parser: Parser, cursor: Cursor) -> Node:
    if not parser.traits.is_strict:
        pointwise.spell_out(parser, cursor)
    start, atom = cursor.position, operators.as_operator(parser, cursor.take(), cursor)
    kind = atom.kind
    if kind in SIGNS:
        return signed(atom, parser.factor(cursor))
    if kind in symbols.ELEMENTARY:
        return calls.elementary(parser, atom, cursor)
    if kind in symbols.OVER_OUTCOMES:
        return calls.over_outcomes(parser, atom, cursor)
    if kind == symbols.INDICATOR:
        return calls.indicator(parser, atom, cursor)
    if kind in symbols.BIG_OPERATORS:
        return (binders.big_operator if atom.sub or kind in (r"\sum", r"\prod") else calls.extreme)(
            parser, atom, cursor
        )
    if kind in symbols.INTEGRALS:
        return binders.integral(parser, atom, cursor)
    if kind == symbols.EVALUATED or (kind == "[" and derivatives.has_two_ends(atom)):
        return derivatives.evaluated(parser, atom)
    if kind == r"\frac" and derivatives.is_derivative(atom):
        return derivatives.derivative(parser, atom, cursor)
    if kind in (r"\nabla", r"\partial"):
        base, carrier = derivatives.gradient(parser, atom, cursor)
    elif kind == NAME:
        base, carrier = variables.named(parser, atom, cursor)
    else:
        base, carrier = _primary(parser, atom, cursor)
    return _with_postfixes(parser, base, atom, carrier, cursor, start)


def _with_postfixes(
    parser: Parser, base: Node, first: Atom, carrier: Atom, cursor: Cursor, start: int
) -> Node:
    """`carrier` has the scripts that are not read yet."""
    while True:
        if carrier.sub is not None:
            base = _subscripted(parser, base, carrier.sub, cursor.since(start))
        if carrier.sup is not None:
            base = _raised(parser, base, first, carrier, cursor, cursor.since(start))
        after = cursor.peek()
        if after.kind == "!":
            carrier = cursor.take()
            if is_double := cursor.peek().kind == "!":
                parser.choose(carrier, "n!!", "the double factorial", "`(n!)!`", natural=False)
                carrier = cursor.take()
            base = (
                opaque("double_factorial", "", [base], cursor.since(start))
                if is_double
                else call("factorial", base)
            )
        elif after.kind in ("(", "[") and _is_applied(base, cursor.peek(-1), after):
            carrier = cursor.take()
            shape, arguments = variables.arguments(parser, carrier)
            base = opaque("value", shape, [base, *arguments], cursor.since(start))
        else:
            return base


def _is_applied(base: Node, last: Atom, bracket: Atom) -> bool:
    """As in `(f + g)(x)` and `Q(s)[j]`. Brackets around a lone name are seldom a factor."""
    has_no_names = base.op in ("num", "constant") or last.kind in (NUMBER, r"\sqrt", "!", "|", r"\|")
    return (
        not has_no_names
        and bracket.sup is None
        and not is_a_positive_part(bracket)
        and holds_arguments(bracket)
        and not sole(bracket.inside, NUMBER)
    )


def unexpected(atom: Atom) -> Unreadable:
    if not atom.kind:
        return atom.refusal("the formula ends where a number or a name should follow")
    shown = rf"\text{{{atom.text[:40]}}}" if atom.kind == TEXT else atom.text or atom.kind
    advice = f": {_ADVICE[atom.kind]}" if atom.kind in _ADVICE else ""
    return atom.refusal(f"`{shown}` is unknown or out of place{advice}")


def _primary(parser: Parser, atom: Atom, cursor: Cursor) -> tuple[Node, Atom]:
    kind = atom.kind
    if kind == r"\|" or (kind == "|" and latex(atom.sub) in ("1", "2", "p", r"\infty", "F")):
        return groups.norm(parser, atom), replace(atom, sub=None)
    if kind == r"\langle":
        return groups.inner_product(parser, atom), replace(atom, sub=None)
    if kind in symbols.BRACKETS and holds(atom.sub, symbols.RELATIONS):
        return parser.frozen("family", [atom]), Atom("", atom.offset)
    if kind in groups.KINDS:
        return groups.group(parser, atom, cursor), atom
    if kind == NUMBER:
        return _number(parser, atom, cursor), atom
    if kind == r"\infty":
        return Node("constant", text="oo"), atom
    if kind in (r"\frac", r"\binom", r"\sqrt"):
        parts = tuple(parser.inner(part, atom) for part in atom.parts)
        op = {r"\frac": "div", r"\binom": "binomial"}.get(kind, "root" if parts[1:] else "sqrt")
        return Node("div", parts) if op == "div" else call(op, *parts), atom
    is_lenient, is_last = not parser.traits.is_strict, cursor.peek().kind in ("", *BINARY)
    if kind == COMMAND and (is_lenient or atom.font != UNKNOWN):
        if atom.font == UNKNOWN:
            return parser.frozen(atom.text[1:], [replace(atom, sub=None, sup=None)]), atom
        parts = tuple(parser.inner(part, atom) for part in atom.parts)
        return opaque(symbols.ACCENTS.get(atom.text, "marked"), atom.text, [*parts], [atom]), atom
    if kind in _LONE_SIGNS and is_last and (is_lenient or kind == r"\emptyset"):
        return opaque(_LONE_SIGNS[kind], "", [], [replace(atom, sub=None, sup=None)]), atom
    if kind == TEXT and is_lenient and is_last and cursor.peek(-2).kind in ("", *BINARY):
        return parser.frozen("words", [atom]), Atom("", atom.offset)
    if kind == r"\#" and not is_last:
        start = cursor.position - 1
        return Node("call", (parser.factor(cursor),), "card", source=cursor.since(start)), atom
    raise unexpected(atom)


def _number(parser: Parser, atom: Atom, cursor: Cursor) -> Node:
    whole, point, decimals = atom.text.partition(".")
    if len(whole) > 1 and whole[0] == "0":
        raise atom.refusal("a number starts with 0: write thousands without a separator")
    literal = number((whole or "0") + point + decimals)
    letter, sign, power = (cursor.peek(ahead) for ahead in range(3))
    is_tight = power.offset == atom.offset + len(atom.text) + 2 and sign.kind in SIGNS
    if (
        is_tight
        and letter.spelling == "e"
        and power.kind == NUMBER
        and parser.choose(atom, "2e-3", r"`2 \cdot 10^{-3}`", "`2e - 3`")
    ):
        cursor.position += 3
        return Node("mul", (literal, Node("pow", (number("10"), signed(sign, number(power.text))))), ".")
    return literal


def _subscripted(parser: Parser, base: Node, script: Atoms, source: Atoms) -> Node:
    if base.op == "num" and base.text == "0":
        return base
    if sole(script, "+"):
        return call("Max", base, number("0"))
    if names.is_word(script):
        return opaque("part", latex(script), [base], source)
    indices = variables.indices(parser, script, source[0])
    return opaque("component", "," * len(indices), [base, *indices], source)


def _raised(parser: Parser, base: Node, first: Atom, carrier: Atom, cursor: Cursor, source: Atoms) -> Node:
    exponent = carrier.sup or []
    if is_transposed(carrier):
        return Node("transpose", (base,))
    if kinds(exponent[:1]) == ["-"] and is_transposed(replace(carrier, sup=exponent[1:])):
        return Node("transpose", (Node("pow", (base, Node("neg", (number("1"),)))),))
    if is_letter_t(exponent) and _may_be_transposed(parser, base, first, cursor):
        return Node("transpose", (base, parser.read(exponent, carrier)))
    if (
        sole(exponent, "+")
        and first.kind in ("(", "[")
        and parser.choose(carrier, "(x)^+", r"`\max\{x, 0\}`", "a pseudo-inverse")
    ):
        return call("Max", base, number("0"))
    if names.is_word(exponent) or set(kinds(exponent)) <= {r"\prime", "*", r"\star", r"\dagger"}:
        return opaque("marked", latex(exponent), [base], source)
    if (
        first.kind == r"\frac"
        and base.op == "div"
        and not parser.choose(first, r"\frac{a}{b}^p", r"`(\frac{a}{b})^p`", r"`\frac{a^p}{b}`")
    ):
        return Node("div", (Node("pow", (base.args[0], parser.inner(exponent, carrier))), base.args[1]))
    if (
        base.symbol == ("E", "")
        and "i" not in parser.bound
        and any(a.text == "i" for a in exponent if not a.sub)
    ):
        parser.choose(carrier, "e^{ix}", "a complex number", "a real power", natural=False)
        return opaque("complex_exp", "", [parser.inner(exponent, carrier)], source)
    return Node("pow", (base, parser.inner(exponent, carrier)), source=source)


def _may_be_transposed(parser: Parser, base: Node, first: Atom, cursor: Cursor) -> bool:
    """`x^T` is still a power if x turns out to be a number."""
    has_number = first.kind == "(" and any(sole(term, NUMBER) for term in split(first.inside, SIGNS))
    if has_number or base.op in ("num", "constant") or first.kind in ("|", r"\|"):
        return False
    is_known = "T" in parser.bound or "bare" in parser.traits.uses("T") or parser.traits.is_integer(("T", ""))
    is_last = cursor.peek().kind in (*ENDS_A_PRODUCT, r"\cdot", "/")
    return not (is_known and is_last) or (not parser.traits.is_strict and first.text[:1].isupper())
