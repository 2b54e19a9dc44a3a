"""Derivatives and gradients. One that is not plainly of a function at a point is opaque."""

from dataclasses import replace

from symbolic_dkl.language.latex.formulas.grammar import ranges, reach, variables
from symbolic_dkl.language.latex.formulas.grammar.arithmetic import ENDS_A_PRODUCT
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.tree import ENDS, LAWS, POINT, Node, opaque
from symbolic_dkl.language.latex.formulas.grammar.usage import is_letter_t, is_transposed
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    Atom,
    Atoms,
    every,
    has_sign,
    holds,
    kinds,
    latex,
    sole,
    split,
)
from symbolic_dkl.language.latex.formulas.typeset.phrases import is_d

_NO_SCRIPTS = Atom("", 0)


def is_derivative(fraction: Atom) -> bool:
    top, bottom = fraction.parts
    if not top or len(bottom) < 2:
        return False
    if top[0].kind == bottom[0].kind == r"\partial":
        return True
    if has_sign(top[1:]):
        return False
    starts_with_d = top[0].kind == symbols.DIFFERENTIAL or top[0].spelling == "d"
    return starts_with_d and kinds(bottom[1:]) in ([NAME], [symbols.PROBABILITY]) and is_d(bottom[0])


def derivative(parser: Parser, head: Atom, cursor: Cursor) -> Node:
    start, (top, (_, letter, *others)) = cursor.position - 1, head.parts
    laws = [*top[1:], letter, *others]
    is_density = kinds(laws) == [NAME, NAME] and {law.letter for law in laws} <= LAWS
    if (
        is_density
        and top[0].kind != r"\partial"
        and cursor.peek().kind == "("
        and not cursor.peek().has_scripts
    ):
        bracket = cursor.take()
        return Node("div", tuple(parser.read([law, bracket], head) for law in laws))
    if len(top) > 1:
        if top[0].spelling == "d":
            parser.choose(head, r"\frac{dy}{dx}", "a derivative", "a quotient", natural=False)
        body = [*top[1:], *([cursor.take()] if cursor.peek().kind == "(" and len(top) == 2 else [])]
        is_shown = letter.kind == NAME and kinds(body) != [NAME] and reach.mentions(body, letter)
        if not is_shown or body[-1].sup or _hides_a_dependence(body, letter):
            return parser.frozen("derivative", cursor.since(start))
    elif cursor.peek().kind in ENDS_A_PRODUCT:
        raise head.refusal("nothing follows the sign of a derivative")
    else:
        body = cursor.until(reach.term_end(cursor.atoms, cursor.position))
    is_one_factor = len(body) == 1 or (len(body) == 2 and kinds(body) != [NAME, NAME])
    if len(top) == 1 and not sole(body, *symbols.BRACKETS) and (cursor.peek().kind or not is_one_factor):
        parser.choose(
            head, "d/dx a b", "the derivative of the product", "that of its first factor", natural=False
        )
        parser.doubts["a derivative is taken to govern the product that follows it"] = None
    if others or letter.has_scripts or top[0].has_scripts or head.has_scripts or letter.kind != NAME:
        return parser.frozen("derivative", cursor.since(start))
    point = parser.bound.get(letter.text) or Node("name", text=letter.text)
    with parser.scope():
        variable = ranges.variable(parser, letter)
        return Node(
            "binder", (parser.read(body, head), point), "Derivative", POINT, variable, cursor.since(start)
        )


def _hides_a_dependence(body: Atoms, letter: Atom) -> bool:
    r"""In `\partial f(x, y) / \partial x` all is in sight, but not in `\partial f(g) / \partial x`."""
    return kinds(body) == [NAME, "("] and not any(
        sole(piece, NAME) and piece[0].text == letter.text for piece in split(body[1].inside, (",", ";"))
    )


def evaluated(parser: Parser, bar: Atom) -> Node:
    r"""`\left. \frac{d}{dx} (...) \right|_{x = a}`."""
    condition = bar.sub or []
    if kinds(condition[:2]) == [NAME, "="] and bar.sup is None:
        inner = parser.inner(bar.inside, bar)
        if inner.text == "Derivative" and inner.variable and inner.variable.text == condition[0].text:
            return replace(inner, args=(inner.args[0], parser.inner(condition[2:], bar)))
    is_named = kinds(condition[:2]) == [NAME, "="]
    letters = (
        condition[:1] if is_named else [one for one in parser.integrated if reach.mentions(bar.inside, one)]
    )
    if len({letter.text for letter in letters}) == 1 and has_two_ends(bar):
        top = bar.sup or []
        ends = condition[2 * is_named :], top[2 * (kinds(top[:2]) == [NAME, "="]) :]
        points = [parser.inner(end, bar) for end in ends]
        with parser.scope():
            variable = ranges.variable(parser, letters[0])
            return Node("binder", (parser.inner(bar.inside, bar), *points), "Increase", ENDS, variable, [bar])
    return parser.frozen("evaluated", [bar])


def has_two_ends(atom: Atom) -> bool:
    """As `[F(x)]_a^b` has, unlike `[x]_+^2` and `[A]_{ij}^2`."""
    if not atom.sub or not atom.sup:
        return False
    is_entry = all(one.text in ("i", "j", "k", "l") or one.kind in (",", "+", "-") for one in atom.sub)
    return atom.kind == symbols.EVALUATED or not (is_entry or holds(atom.inside, (",",)))


def gradient(parser: Parser, sign: Atom, cursor: Cursor) -> tuple[Node, Atom]:
    """The node, and an atom with the scripts that still apply to it."""
    start, function, bracket = cursor.position - 1, cursor.peek(), cursor.peek(1)
    if function.kind in (*ENDS_A_PRODUCT, "/", r"\cdot"):
        return parser.frozen("nabla", [replace(sign, sup=None)]), replace(sign, sub=None)
    is_score = function.kind == r"\log" and not (function.has_scripts or sign.sup or parser.traits.is_strict)
    if is_score and kinds([bracket, cursor.peek(2)]) == [NAME, "("]:
        cursor.take()
        found, carrier = gradient(parser, sign, cursor)
        if found.op == "gradient":
            return Node("div", (found, found.args[0])), carrier
        cursor.position = start + 1
    if function.kind == NAME and bracket.kind == "(" and _is_a_coordinate(sign, bracket):
        whole, carrier = gradient(parser, replace(sign, kind=r"\nabla", sub=None), cursor)
        return opaque(
            "component", ",", [whole, parser.read(sign.sub or [], sign)], cursor.since(start)
        ), carrier
    if function.kind == NAME and bracket.kind == "(" and not function.sup:
        cursor.position += 2
        source = cursor.since(start)
        called = (
            parser.read([function, replace(bracket, sub=None, sup=None)], sign)
            if "bare" not in parser.traits.uses(function.text)
            else None
        )
        if called is None or not called.is_called:
            shape, passed = variables.arguments(parser, bracket)
            own = parser.read([function], sign)
            called = (
                replace(own, args=(*own.args, *passed), shape=own.shape + shape)
                if own.op == "name" and not own.is_opaque
                else opaque("value", shape, [own, *passed], source)
            )
        is_a_gradient = sign.kind == r"\nabla" and not sign.spelling and latex(sign.sup) in ("", "2")
        if is_a_gradient and called.is_called and _is_its_parameter(sign, function, bracket):
            return Node("gradient", (called,), "hessian" if sign.sup else "grad", "0", source=source), bracket
        position = _position(sign, bracket) if called.is_called and not {"·", "…"} & {*called.shape} else None
        if position is None or not is_a_gradient:
            mark = parser.frozen("mark", [sign])
            is_plain = sign.sub is None or _position(sign, bracket) is not None
            node = opaque(
                f"nabla_{called.text}", f"{latex([sign])} {called.shape}", [*mark.args, *called.args], source
            )
            return node if is_plain else parser.frozen("gradient", source), bracket
        at = len(called.args) - len(split(bracket.inside, (",", ";", symbols.GIVEN))) + position
        return Node(
            "gradient", (called,), "hessian" if sign.sup else "grad", str(max(at, 0)), source=source
        ), bracket
    parser.factor(cursor)
    *operand, last = cursor.since(start)
    is_power = last.sup is not None and (is_transposed(last) or is_letter_t(last.sup))
    frozen = parser.frozen("gradient", [*operand, replace(last, sup=None) if is_power else last])
    return frozen, replace(last, sub=None) if is_power else _NO_SCRIPTS


def _is_a_coordinate(sign: Atom, bracket: Atom) -> bool:
    r"""As the i of `\nabla_i f(x)` is."""
    is_index = (letter := sole(sign.sub, NAME)) is not None and letter.text in ("i", "j")
    return is_index and not (sign.sup or sign.spelling) and not holds(bracket.inside, (",", ";"))


def _is_its_parameter(sign: Atom, function: Atom, bracket: Atom) -> bool:
    r"""Whether `\nabla_\theta f_{\theta_t}(x)` differentiates in the subscript alone."""
    if kinds(sign.sub) != [NAME] or kinds(function.sub) != [NAME]:
        return False
    letter, parameter = (sign.sub or [])[0].letter, (function.sub or [])[0]
    return (
        parameter.letter == letter
        and not parameter.font
        and all(a.letter != letter for a in every(bracket.inside))
    )


def _position(sign: Atom, bracket: Atom) -> int | None:
    r"""Which argument `\nabla_w f(w_t, z)` differentiates in: the one that is spelled with its letter."""
    if sign.sub is None:
        return 0
    pieces = split(bracket.inside, (",", ";", symbols.GIVEN))
    letter = sign.sub[0].letter if kinds(sign.sub) == [NAME] else None
    found = [at for at, piece in enumerate(pieces) if kinds(piece) == [NAME] and piece[0].letter == letter]
    return found[0] if len(found) == 1 else None
