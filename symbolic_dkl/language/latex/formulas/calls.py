"""Built-in functions, expectations and probabilities, with or without brackets around their argument."""

from symbolic_dkl.core.syntax.terms import NAMED, ONE, ZERO, Term, subterms
from symbolic_dkl.language.latex.formulas import symbols
from symbolic_dkl.language.latex.formulas.atoms import NAME, SEPARATORS, SIGNS, Atom, has_sign, sole, split
from symbolic_dkl.language.latex.formulas.reading import Cursor, Reader

OVER_OUTCOMES = {
    symbols.EXPECTATION: "Expectation",
    symbols.VARIANCE: "Variance",
    symbols.PROBABILITY: "Probability",
}
# What cannot be part of an argument that has no brackets.
_AFTER_ARGUMENT = {"", r"\cdot", r"\int", *SIGNS, *SEPARATORS, *symbols.ELEMENTARY, *symbols.BIG_OPERATORS}


def elementary(reader: Reader, head: Atom, cursor: Cursor) -> Term:
    op, shown = symbols.ELEMENTARY[head.kind], head.text if head.text[0] == "\\" else head.kind
    result = reader.build(head, op, _argument(reader, head, shown, cursor))
    if head.sub is not None:
        if op != "log":
            raise head.refusal(f"`{shown}` takes no subscript")
        result = reader.build(head, "div", result, reader.build(head, op, reader.read(head.sub, head)))
    if head.sup is None:
        return result
    if head.sup and head.sup[0].kind == "-":
        raise head.ambiguity(f"{shown}^{{-1}} x", "the inverse function", f"`1/{shown}(x)`", "rewrite it")
    if sole(head.sup, "("):
        raise head.ambiguity(f"{shown}^{{(k)}} x", "an iterate", "a derivative", "write it out")
    return reader.build(head, "pow", result, reader.read(head.sup, head))


def _argument(reader: Reader, head: Atom, shown: str, cursor: Cursor) -> Term:
    first = cursor.peek()
    if first.kind in symbols.BRACKETS:
        return reader.read(_bracket(head, shown, cursor), first)
    if first.kind in ("", *SIGNS) or (first.kind == "{" and has_sign(first.inside)):
        raise head.refusal(f"`{shown}` needs its argument in brackets here")
    argument = reader.factor(cursor)
    if cursor.peek().kind == "/":
        raise head.ambiguity(f"{shown} x/y", f"`{shown}(x/y)`", f"`{shown}(x)/y`")
    if cursor.peek().kind == r"\prod":
        raise head.ambiguity(rf"{shown} x \prod y", rf"`{shown}(x \prod y)`", rf"`{shown}(x) \prod y`")
    if cursor.peek().kind not in _AFTER_ARGUMENT and cursor.peek().kind not in OVER_OUTCOMES:
        raise head.ambiguity(f"{shown} x y", f"`{shown}(x y)`", f"`{shown}(x) y`")
    return argument


def _bracket(head: Atom, shown: str, cursor: Cursor) -> list[Atom]:
    bracket = cursor.take()
    if bracket.kind not in symbols.BRACKETS:
        raise head.refusal(f"`{shown}` needs its argument in brackets")
    if bracket.sup is not None or cursor.peek().kind == "!":
        after = "!" if bracket.sup is None else "^p"
        raise head.ambiguity(f"{shown}(x){after}", f"`({shown}(x)){after}`", f"`{shown}(x{after})`")
    return inside(bracket)


def inside(bracket: Atom) -> list[Atom]:
    if bracket.sub is not None:
        raise bracket.refusal(
            r"a subscript on a bracket may be a positive part or a component: write `\max\{x, 0\}` or a name"
        )
    if bracket.kind + bracket.text in ("(]", "[)"):
        raise bracket.refusal(f"`{bracket.kind}` is closed by `{bracket.text}`")
    return bracket.inside


def extreme(reader: Reader, head: Atom, cursor: Cursor) -> Term:
    r"""`\max\{a, b\}`."""
    items = split(_bracket(head, head.kind, cursor), (",",))
    if head.sup is not None or len(items) < 2:
        raise head.refusal(f"`{head.kind}` needs a range below it, or a list of two or more numbers")
    op = "Max" if symbols.BIG_OPERATORS[head.kind] == "Sup" else "Min"
    return reader.build(head, op, *(reader.read(item, head) for item in items))


def indicator(reader: Reader, head: Atom, cursor: Cursor) -> Term:
    if head.sup is not None:
        raise head.refusal("an indicator takes no superscript")
    event = _bracket(head, head.kind, cursor) if head.sub is None else head.sub
    return reader.build(head, "Piecewise", ONE, reader.read(event, head), ZERO)


def over_outcomes(reader: Reader, head: Atom, cursor: Cursor) -> Term:
    op, random, first = OVER_OUTCOMES[head.kind], reader.scope.stated.random, cursor.peek()
    source = sole(head.sub, NAME)
    if head.sup is not None or (head.sub is not None and not (source and random == (source.text,))):
        raise head.refusal(
            f"`{head.kind}` with a script may be conditional, or over one source of several:"
            " the language has only that over all random names"
        )
    power = None
    if first.kind == "[" and len(first.inside) == 1 and first.sup:
        # E[X]^2, beside which the other reading would be written E[X^2].
        atoms, power = inside(cursor.take()), reader.read(first.sup, first)
        argument = reader.read(atoms, first)
    elif first.kind in symbols.BRACKETS or op != "Expectation":
        argument = reader.read(_bracket(head, head.kind, cursor), first)
    else:
        argument = _argument(reader, head, head.kind, cursor)
        cursor.open_expectation = head
    goes_on = cursor.peek().kind == "(" if first.kind == "(" else cursor.peek().kind not in ("", *SIGNS)
    if op == "Expectation" and first.kind != "[" and goes_on:
        raise head.refusal(f"it is not clear where `{head.kind}` ends: write `{head.kind}[...]`")
    _require_randomness(reader, head, argument)
    result = reader.build(head, op, argument)
    return result if power is None else reader.build(head, "pow", result, power)


def _require_randomness(reader: Reader, head: Atom, argument: Term) -> None:
    used = [node for node in subterms(argument) if node.op in NAMED]
    if not any(node.random for node in used):
        raise head.refusal(f"nothing in `{head.kind}` is declared random: declare the random names")
    for node in used:
        if not node.random and (letter := node.name.split("_")[0]) in reader.scope.random:
            raise head.refusal(f"{letter} is random, but {node.name} is not: declare it random, or rename it")
