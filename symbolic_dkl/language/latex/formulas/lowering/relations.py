"""Relations and events. One that the language lacks is an opaque predicate of its sides."""

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.infinite import arithmetic_with_infinity
from symbolic_dkl.core.syntax.logic import conjunction, implies, is_integer
from symbolic_dkl.core.syntax.notation import about, applied, ranged
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    NAMED,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    fresh,
    infinity,
    make,
    mul,
    subterms,
    var,
)
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar.tree import Node, nodes
from symbolic_dkl.language.latex.formulas.inference.looks import simplex_size
from symbolic_dkl.language.latex.formulas.lowering.context import SORTS, Context, named, stem
from symbolic_dkl.language.latex.formulas.lowering.optima import optimality, same_optimum
from symbolic_dkl.language.latex.formulas.traits import Kind
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex

_MIRRORED = {r"\ni": r"\in", r"\gtrsim": r"\lesssim", r"\gg": r"\ll", "=:": ":="}
_MIRRORED |= {r"\succ": r"\prec", r"\succeq": r"\preceq", r"\supset": r"\subset", r"\supseteq": r"\subseteq"}
_WORDS = {
    "<": "below",
    r"\le": "at_most",
    ">": "above",
    r"\ge": "at_least",
    r"\in": "member",
    r"\to": "tends",
}


def both(*parts: Term) -> Term:
    kept = [part for part in parts if part is not TRUE]
    return conjunction(*kept) if kept[1:] else kept[0] if kept else TRUE


def relation(context: Context, node: Node) -> Term:
    sign, (left, right, *marks) = node.text, node.args
    if sign in _MIRRORED:
        sign, left, right = _MIRRORED[sign], right, left
    found = None
    try:
        found = same_optimum(context, node) if node.shape and context.is_step else None
        found = found or (None if marks else _known(context, sign, left, right))
    except Unreadable:
        raise
    except ClaimError as error:
        if sign in symbols.COMPARISONS and {*map(context.inference.kind, (left, right))} != {Kind.MATRIX}:
            context.clash(str(error))
    if found is None:
        if context.traits.is_strict:
            raise Unreadable(
                f"`{node.text}` between these sides is no relation that can be checked", context.offset
            )
        word = _WORDS.get(sign, sign[1:] if sign[1:].isalpha() else "equal")
        return context.predicate(word, sign, [*map(context.value, (left, right, *marks))], sign)
    return found


def _known(context: Context, sign: str, left: Node, right: Node) -> Term | None:
    kinds = {context.inference.kind(side) for side in (left, right)}
    if (
        not context.is_step
        and sign in ("=", ":=", r"\gets", r"\in")
        and (facts := optimality(context, left, right))
    ):
        named_so = [] if sign == r"\in" else [applied("==", context.value(left), context.value(right))]
        return both(*named_so, *facts)
    if sign in (r"\in", r"\notin"):
        found = membership(context, context.value(left.args[0] if left.op == "listed" else left), right)
        if (size := simplex_size(right)) and left.op == "name" and not context.bound:
            found = both(found, *_weights(context.value(left), context.value(size)))
        return found if sign == r"\in" else make("not", (found,))
    if sign == r"\sim":
        return _distributed(context, left, right)
    if Kind.EVENT in kinds and (
        sign in (r"\subset", r"\subseteq")
        or (symbols.COMPARISONS.get(sign) == "==" and Kind.NUMBER not in kinds and not _adds(left, right))
    ):
        one, other = context.formula(left), context.formula(right)
        return (
            implies(one, other)
            if sign in symbols.INCLUSIONS
            else both(implies(one, other), implies(other, one))
        )
    if sign in (r"\subset", r"\subseteq"):
        return applied("Subset", context.term(left), context.term(right))
    if sign in (r"\prec", r"\preceq"):
        low, high = context.value(left), context.value(right)
        return applied(
            "PD" if sign == r"\prec" else "PSD",
            high if low.value == 0 else -low if high.value == 0 else high - low,
        )
    if rate := _rate(context, sign, left, right):
        return rate
    one, other = context.value(left), context.value(right)
    if sign == r"\gets" and one not in subterms(other):
        return applied("==", one, other)
    compared = applied(symbols.COMPARISONS[sign], one, other) if sign in symbols.COMPARISONS else None
    return None if compared and arithmetic_with_infinity(compared) else compared


def _weights(point: Term, size: Term) -> list[Term]:
    """That a vector's entries are a distribution."""
    if point.sort is not Sort.VECTOR or size.sort is not Sort.INTEGER:
        return []
    index = fresh(named("i", sort=Sort.INTEGER), point, size)
    weight = make("entry", (point, index))
    return [
        ranged("ForAll", index, applied(">=", weight, ZERO), ONE, size),
        applied("==", ranged("Sum", index, weight, ONE, size), ONE),
    ]


def _adds(*sides: Node) -> bool:
    """A sum is a number, though its terms have events in them."""
    return any(side.op == "add" or (side.op == "binder" and side.text == "Sum") for side in sides)


def _distributed(context: Context, left: Node, right: Node) -> Term:
    subject = context.value(left)
    if right.text in ("N", "N_cal") and right.shape == "(,)~" and subject.is_number:
        return applied("Normal", subject, *map(context.value, right.args))
    return applied("Distributed", subject, context.fitted(right, Sort.DISTRIBUTION))


def _growth(context: Context, side: Node, word: str) -> tuple[list[Term], list[Term]]:
    """The terms of a sum that have no `O(...)`, and those that have, with that taken off and no sign."""
    plain, bounded = [], []
    for part in side.args if side.op == "add" else [side]:
        body = part.args[0] if part.op == "neg" else part
        factors = body.args if body.op == "mul" else (body,)
        if sum(one.op == "call" and one.text == word for one in factors) == 1:
            bounded.append(
                mul(
                    *(
                        context.number(one.args[0] if one.op == "call" and one.text == word else one)
                        for one in factors
                    )
                )
            )
        else:
            plain.append(context.number(part))
    return plain, bounded


def _rate(context: Context, sign: str, left: Node, right: Node) -> Term | None:
    r"""`a \lesssim b`, `a = O(b)`, `a \le c + O(b)`, `a \ge c - O(b)` or `a = \Omega(b)`."""
    words = {node.text for node in nodes(right) if node.op == "call"} & {"O", "Omega"}
    if sign != r"\lesssim" and not (words and symbols.COMPARISONS.get(sign, "!=") != "!="):
        return None
    word = "Omega" if words == {"Omega"} else "O"
    (own, own_bounded), (offset, bounded) = (_growth(context, side, word) for side in (left, right))
    op, value = symbols.COMPARISONS.get(sign), add(*own, *own_bounded)
    if sign == r"\lesssim":
        return applied("Lesssim", value, add(*offset, *bounded))
    if not bounded or (own_bounded and offset):
        return None
    if word == "Omega":
        return (
            applied("Lesssim", add(*bounded), value)
            if not offset and right.op != "neg" and op not in ("<", "<=")
            else None
        )
    if not offset:
        return (
            applied("Lesssim", value, add(*bounded)) if op not in (">", ">=") and right.op != "neg" else None
        )
    gap = add(*offset) - value if op in (">", ">=") else value - add(*offset)
    return applied("Lesssim", applied("Abs", gap) if op == "==" else gap, add(*bounded))


def membership(context: Context, member: Term, members: Node) -> Term:
    if members.op in ("interval", "integers") and member.is_number:
        low, high = map(context.number, members.args)
        above = applied("<" if members.text[:1] == "(" else "<=", low, member)
        below = applied("<" if members.text[1:] == ")" else "<=", member, high)
        links = [link for link, end in ((above, -infinity(low)), (below, infinity(high))) if end != 1]
        chain = make("and", tuple(links)) if links[1:] else both(*links)
        return both(chain, is_integer(member) if members.op == "integers" else TRUE)
    if members.op == "listed" and member.is_number:
        options = tuple(applied("==", member, context.number(item)) for item in members.args)
        return make("or", options) if options[1:] else options[0]
    if members.op == "numbers" and len(member.shape) == len(members.args):
        return _among_numbers(context, member, members) if member.is_number else TRUE
    kind, whole = context.inference.kind(members), context.value(members)
    # What is never computed with may as well be an integer.
    is_index = member.sort is Sort.INTEGER or (
        member.is_number
        and member.op in NAMED
        and "operand" not in context.traits.uses(stem(member.name), "#_" in member.name)
    )
    if whole.sort is Sort.FINITE_SET and is_index:
        return applied("Member", member, whole)
    is_fixed = members.op == "name" and not members.args and kind in (Kind.SET, Kind.FINITE_SET)
    if is_fixed and (plain := plain_set(member, members)):
        return applied("Member", member, plain)
    return context.predicate("member", "", [member, whole], r"\in")


def plain_set(member: Term, members: Node) -> Term | None:
    """A set of the language holds one sort of thing."""
    if members.is_opaque or not (member.is_number or member.shape):
        return None
    return var(members.text if member.sort is Sort.REAL else f"{members.text}#{member.sort}", Sort.SET)


def _among_numbers(context: Context, member: Term, numbers: Node) -> Term:
    signs = {"+": ">=", r"\ge0": ">=", ">0": ">", "++": ">", r"\ge1": ">"}
    sign = signs.get(numbers.shape) or (">=" if numbers.text == "N" else None)
    if numbers.text == "N" and numbers.shape == "+":
        sign = ">"
    elif numbers.shape == "+" or (numbers.text == "N" and not numbers.shape):
        context.doubts[f"`{latex(numbers.source)}` may leave out 0"] = None
    elif numbers.shape and numbers.shape not in signs:
        context.doubts[f"`{latex(numbers.source)}` is read as a larger set"] = None
    return both(
        is_integer(member) if numbers.text != "R" else TRUE, applied(sign, member, ZERO) if sign else TRUE
    )


def function_property(context: Context, node: Node) -> Term:
    if node.text == "maps":
        return TRUE
    subject, *constants = node.args
    try:
        if node.text in ("Independent", "Symmetric"):
            return applied(node.text, *map(context.value, node.args))
        if subject.op == "name" and not subject.is_opaque:
            variable, body = as_function(context, subject)
            if node.text == "Convex" and not subject.args:
                return make("Convex", (body.with_args([ZERO]),))
            return about(node.text, variable, body, *map(context.number, constants))
    except ClaimError as error:
        context.clash(str(error))
    return context.predicate(node.text.lower(), "", [*map(context.value, node.args)], latex(node.source))


def as_function(context: Context, name: Node) -> tuple[Term, Term]:
    """A variable, and the function's value there."""
    shape = f"{name.shape}()"
    kind = context.inference.recorded(Node("name", text=name.text, shape=f"{shape}0"))
    placeholder = Node("bound", text="_")
    variable = named("v", sort=SORTS.get(kind or Kind.NUMBER, Sort.REAL))
    variable = fresh(variable, *map(context.value, name.args))
    with context.binding(placeholder, variable):
        return variable, context.value(Node("name", (*name.args, placeholder), name.text, shape))
