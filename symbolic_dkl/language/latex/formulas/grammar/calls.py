"""Built-in functions, expectations and probabilities, with or without brackets around their argument."""

from contextlib import suppress
from dataclasses import replace

from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar import dots, ranges, reach
from symbolic_dkl.language.latex.formulas.grammar.arithmetic import ENDS_A_PRODUCT
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.tree import LAW, Node, call, joined, number, opaque
from symbolic_dkl.language.latex.formulas.grammar.usage import holds_arguments, is_letter_t, is_transposed
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    SIGNS,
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
from symbolic_dkl.language.latex.formulas.typeset.grouping import grouped
from symbolic_dkl.language.latex.tokens import tokenize

# What cannot be part of an argument that has no brackets.
_AFTER_ARGUMENT = {*ENDS_A_PRODUCT, r"\cdot", *SEPARATORS, *symbols.ELEMENTARY, *symbols.OVER_OUTCOMES}
_AFTER_ARGUMENT |= {*symbols.INTEGRALS, *symbols.BIG_OPERATORS} - {r"\prod"}
_CONDITIONING = (symbols.GIVEN, symbols.AGAINST)


def elementary(parser: Parser, head: Atom, cursor: Cursor) -> Node:
    start, op = cursor.position - 1, symbols.ELEMENTARY[head.kind]
    shown = head.text if head.text[0] == "\\" else head.kind
    if (first := cursor.peek()).kind in symbols.BRACKETS:
        argument, outer = _bracketed(parser, head, shown, cursor)
    elif first.kind in ("", *SIGNS) or (
        first.kind == "{" and has_sign(first.inside) and parser.traits.is_strict
    ):
        raise head.refusal(f"`{shown}` needs its argument in brackets here")
    else:
        argument, outer = _bare(parser, head, shown, cursor), None
    source = cursor.since(start)
    result = Node("call", (argument,), op, source=source)
    is_marked = bool(head.sup) and (head.sup or [])[0].kind in ("-", "(", "+", "*", r"\prime")
    if is_marked or (head.sub is not None and (op != "log" or sole(head.sub, "+"))):
        result = opaque(op, latex([head]), [argument, *parser.frozen("mark", [head]).args], source)
    else:
        if head.sub is not None:
            result = Node("div", (result, call(op, parser.inner(head.sub, head))))
        if head.sup is not None:
            result = Node("pow", (result, parser.inner(head.sup, head)))
    return result if outer is None else Node("pow", (result, outer))


def _bracketed(parser: Parser, head: Atom, shown: str, cursor: Cursor) -> tuple[Node, Node | None]:
    """The argument, and a power that applies to the function's value."""
    bracket = cursor.peek()
    is_factorial = cursor.peek(1).kind == "!"
    if not bracket.has_scripts and not is_factorial:
        return parser.inner(cursor.take().inside, bracket), None
    if bracket.sub is None and not is_factorial and not is_transposed(bracket):
        prefer = head.kind != r"\log" or not has_sign(bracket.inside) and bool(sole(bracket.sup, NUMBER))
        if parser.choose(head, f"{shown}(x)^p", f"`({shown}(x))^p`", f"`{shown}(x^p)`", prefer=prefer):
            return parser.inner(cursor.take().inside, bracket), parser.inner(bracket.sup or [], bracket)
    elif is_factorial:
        parser.choose(head, f"{shown}(x)!", f"`{shown}(x!)`", f"`({shown}(x))!`", natural=False)
    return _bare(parser, head, shown, cursor), None


def _bare(parser: Parser, head: Atom, shown: str, cursor: Cursor) -> Node:
    is_number = cursor.peek().kind == NUMBER
    factors = [parser.factor(cursor)]
    after = cursor.peek()
    if after.kind not in (*_AFTER_ARGUMENT, "/"):
        is_slight = (
            after.kind == NAME and cursor.peek(1).kind != "(" and cursor.peek(-1).kind in (NAME, NUMBER)
        )
        prefer = is_slight or (head.kind in (r"\tr", r"\det")) != (after.kind == r"\prod")
        natural = after.kind not in (r"\|", r"\langle", symbols.INDICATOR, r"\nabla")
        if parser.choose(
            head, f"{shown} x y", f"`{shown}(x y)`", f"`{shown}(x) y`", prefer=prefer, natural=natural
        ):
            factors.append(parser.factor(cursor))
            while cursor.peek().kind not in (*_AFTER_ARGUMENT, "/"):
                factors.append(parser.factor(cursor))
    argument = joined("mul", factors)
    if cursor.peek().kind == "/":
        natural = cursor.peek(1).kind not in symbols.ELEMENTARY
        if parser.choose(
            head, f"{shown} x/y", f"`{shown}(x/y)`", f"`{shown}(x)/y`", prefer=is_number, natural=natural
        ):
            cursor.take()
            return Node("div", (argument, parser.factor(cursor)))
    return argument


def extreme(parser: Parser, head: Atom, cursor: Cursor) -> Node:
    r"""`\max\{a, b\}`, `\sup\{f(x) : x > 0\}`, or another operator with nothing below it."""
    start, bracket, op = cursor.position - 1, cursor.peek(), symbols.BIG_OPERATORS[head.kind]
    if op in ("Sup", "Inf") and head.sup is None and bracket.kind in symbols.BRACKETS and bracket.sub is None:
        items = split(bracket.inside, (",",))
        found = None
        if holds(bracket.inside, (":", symbols.GIVEN)):
            found = ranges.over_set_builder(parser, op, bracket)
        elif len(items) > 1 and not holds(bracket.inside, (r"\dots",)):
            found = call("Max" if op == "Sup" else "Min", *(parser.inner(item, head) for item in items))
        elif explicit := dots.listed(head, bracket):
            found = parser.read(explicit, head)
        if found:
            cursor.take()
            return Node("pow", (found, parser.inner(bracket.sup, head))) if bracket.sup else found
    if parser.traits.is_strict or bracket.kind in ENDS_A_PRODUCT:
        raise head.refusal(f"`{head.kind}` needs a range below it, or a list of two or more numbers")
    cursor.position = reach.term_end(cursor.atoms, cursor.position)
    return parser.frozen(head.kind[1:], cursor.since(start))


def indicator(parser: Parser, head: Atom, cursor: Cursor) -> Node:
    start, bracket = cursor.position - 1, cursor.peek()
    if head.sup is not None:
        raise head.refusal("an indicator takes no superscript")
    if head.sub is None:
        event = parser.inner(cursor.take().inside, bracket)
        value = Node("cases", (number("1"), event, number("0")))
        return Node("pow", (value, parser.inner(bracket.sup, head))) if bracket.sup else value
    event = parser.inner(head.sub, head)
    if not event.is_relation and bracket.kind == "(" and holds_arguments(bracket):
        sides = parser.inner(cursor.take().inside, head), ranges.collection(parser, head.sub, head)
        event = Node("relation", sides, r"\in", source=cursor.since(start))
    return Node("cases", (number("1"), event, number("0")))


def over_outcomes(parser: Parser, head: Atom, cursor: Cursor) -> Node:
    op, start = symbols.OVER_OUTCOMES[head.kind], cursor.position - 1
    power = head.sup if sole(head.sup, NUMBER) else None
    head = _with_its_variable(parser, head, cursor)
    with parser.scope():
        draws = _draws(parser, head)
        atoms, outer = _argument(parser, head, cursor, draws.letters if draws else [])
        body, *given = split(atoms, _CONDITIONING)
        conditions = [_history(parser, item, head) for part in given for item in _conditions(part)]
        marks = [] if draws else head.sub or []
        if marks := [*marks, *(head.sup or [] if power is None else [])]:
            conditions.append(_measure(parser, head, marks))
        result = Node("mean", (parser.inner(body, head), *conditions), op, source=cursor.since(start))
        if draws:
            result = draws.around("mean", result, cursor.since(start))
    for exponent in filter(None, (power, outer)):
        is_turned = is_transposed(replace(head, sup=exponent)) or is_letter_t(exponent)
        result = (
            Node("transpose", (result,)) if is_turned else Node("pow", (result, parser.inner(exponent, head)))
        )
    return result


def _with_its_variable(parser: Parser, head: Atom, cursor: Cursor) -> Atom:
    r"""`\mathbb{E}_\rho L(h)` is over h, in a draft that has `h \sim \rho`."""
    law = head.sub[0] if head.sub and kinds(head.sub) == [NAME] and not head.sup else None
    if not law or not (typed := parser.traits.get("drawn", law.text)):
        return head
    (letter,) = grouped(tokenize(typed))
    term = cursor.atoms[cursor.position : reach.term_end(cursor.atoms, cursor.position)]
    is_free = letter.text not in parser.bound and reach.mentions(term, letter)
    return replace(head, sub=[letter, Atom(r"\sim", head.offset), law]) if is_free else head


def _draws(parser: Parser, head: Atom) -> ranges.Ranges | None:
    r"""The variables of `x \sim P, y \sim Q`, if the subscript says no more than that."""
    items = [item for row in split(head.sub or [], ("\\\\",)) for item in split(row, (",",)) if item]
    is_plain = all(
        kinds(item[:1]) in ([NAME], ["("]) and kinds(item[1:2]) in ([], [r"\sim"]) for item in items
    )
    if not items or not is_plain or not items[-1][2:]:
        return None
    outer = dict(parser.bound)
    with suppress(Unreadable):
        found = ranges.read(parser, head, head.sub)
        if all(kind == LAW for _, kind, _ in found.variables) and not found.conditions:
            return found
    parser.bound = outer
    return None


def _conditions(atoms: Atoms) -> list[Atoms]:
    return [atoms] if holds(atoms, (r"\dots", *symbols.QUANTIFIERS)) else split(atoms, (",", ";"))


def _history(parser: Parser, atoms: Atoms, head: Atom) -> Node:
    r"""`X_1, \dots, X_t` is a filtration at time t."""
    first, last = atoms[:1], atoms[-1:]
    is_run = [kind for kind in kinds(atoms) if kind != ","][-2:] == [
        r"\dots",
        NAME,
    ] and not parser.traits.is_strict
    members = [atom for atom in atoms if atom.kind not in (",", r"\dots")]
    if (
        is_run
        and all(one.text == last[0].text and one.sub and not one.sup for one in members)
        and (latex(first[0].sub) in ("0", "1"))
    ):
        return Node("name", (parser.inner(last[0].sub or [], head),), f"F_cal_{last[0].text}", "_")
    return parser.inner(atoms, head)


def _measure(parser: Parser, head: Atom, marks: Atoms) -> Node:
    """What a script holds fixed or averages over. Either way the mean is a conditional one."""
    letters = [atom for atom in every(marks) if atom.kind == NAME]
    averaged = {atom.text for atom in marks if atom.kind == NAME}
    if (
        len(averaged) == 1
        and averaged == parser.traits.stated_random()
        and (marks[0].sub is None or marks[1:])
    ):
        return Node("everything")
    is_time = len(letters) == 1 and letters[0].text in ("t", "k", "n", "s", "i", "j", "m", "tau")
    if is_time and not letters[0].has_scripts and kinds(marks[1:]) in ([], ["+", NUMBER], ["-", NUMBER]):
        return Node("name", (parser.read(marks, head),), "F_cal_E", "_")
    return Node("measure", (parser.frozen("rest", marks),), source=marks)


def _argument(parser: Parser, head: Atom, cursor: Cursor, letters: Atoms) -> tuple[Atoms, Atoms | None]:
    """The atoms that the operator governs, and a power of its value."""
    first, after, shown = cursor.peek(), cursor.peek(1), head.kind
    if first.kind in ENDS_A_PRODUCT - {"-"}:
        raise head.refusal(f"`{shown}` needs its argument in brackets here")
    is_mean = head.kind == symbols.EXPECTATION
    if first.kind in symbols.BRACKETS and first.sub is None:
        rest = cursor.atoms[cursor.position + 1 : reach.term_end(cursor.atoms, cursor.position)]
        goes_on = is_mean and any(reach.mentions(rest, letter) for letter in letters)
        if is_mean and first.kind == "(" and not goes_on and not holds(first.inside, _CONDITIONING):
            if after.kind == "(" or (first.sup and after.kind not in (*ENDS_A_PRODUCT, "/")):
                goes_on = parser.choose(head, f"{shown}(X)(Y)", f"`{shown}[X Y]`", f"`{shown}[X] Y`")
            elif first.sup:
                prefer = len(first.inside) > 1
                goes_on = parser.choose(
                    head, f"{shown}(X)^p", f"`{shown}[X^p]`", f"`{shown}[X]^p`", prefer=prefer
                )
        elif is_mean and first.sup and has_sign(first.inside) and not goes_on:
            goes_on = parser.choose(
                head, f"{shown}[X - Y]^p", f"`{shown}[(X - Y)^p]`", f"`({shown}[X - Y])^p`"
            )
        if not goes_on:
            return cursor.take().inside, first.sup
    return reach.body_of_mean(parser, head, letters, cursor), None
