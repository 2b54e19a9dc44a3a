"""Sums, products, suprema, limits and integrals, with their variables."""

from dataclasses import replace

from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar import ranges, reach
from symbolic_dkl.language.latex.formulas.grammar.parser import Cursor, Parser
from symbolic_dkl.language.latex.formulas.grammar.tree import (
    ENDS,
    LAW,
    LAWS,
    MEMBERS,
    POINT,
    Node,
    nodes,
    number,
    opaque,
)
from symbolic_dkl.language.latex.formulas.traits import Kind
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import NAME, SIGNS, Atom, every, kinds, latex, sole

_SIDES = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}


def big_operator(parser: Parser, head: Atom, cursor: Cursor) -> Node:
    op, start = symbols.BIG_OPERATORS[head.kind], cursor.position - 1
    with parser.scope():
        try:
            found, side = (
                _approach(parser, head)
                if op.lower().startswith("lim")
                else (_range(parser, head, cursor), "")
            )
        except Unreadable:
            if parser.traits.is_strict:
                raise
            found = None
        if found:
            body = parser.read(reach.body(parser, head, found.letters, cursor), head)
            if found.is_open and any(node.op == "name" and node.args for node in nodes(body)):
                parser.doubts[f"the upper end of `{head.kind}` is taken to be infinite"] = None
            return found.around(op + side, body, cursor.since(start))
    reach.body(parser, head, [atom for atom in head.sub or () if atom.kind == NAME], cursor)
    return parser.frozen(head.kind[1:], cursor.since(start))


def _range(parser: Parser, head: Atom, cursor: Cursor) -> ranges.Ranges:
    if head.sub:
        return ranges.read(parser, head, head.sub, head.sup)
    # With nothing below it, a sum runs over the one free index of its term.
    term = cursor.atoms[cursor.position : reach.term_end(cursor.atoms, cursor.position)]
    scripts = (a for atom in every(term) if atom.kind == NAME for a in atom.sub or ())
    free = {a.text: a for a in scripts if a.is_plain_name and a.text not in parser.bound}
    if len(free) != 1 or parser.traits.is_strict:
        raise head.refusal(f"`{head.kind}` shows no variable")
    return ranges.read(parser, head, [*free.values()], head.sup)


def _approach(parser: Parser, head: Atom) -> tuple[ranges.Ranges, str]:
    condition = head.sub or []
    if kinds(condition) == [NAME] and not parser.traits.is_strict:
        condition = [*condition, Atom(r"\to", head.offset), Atom(r"\infty", head.offset)]
    if len(condition) < 3 or condition[0].kind != NAME or condition[1].kind not in _SIDES or head.sup:
        raise head.refusal(r"`\lim` needs a variable and a point, as in `\lim_{x \to 0}`")
    side, target = _SIDES[condition[1].kind], condition[2:]
    if mark := sole(target[-1].sup, *SIGNS):
        side, target = mark.kind, [*target[:-1], replace(target[-1], sup=None)]
    point = parser.read(target, head)
    return ranges.Ranges(condition[:1], [(ranges.variable(parser, condition[0]), POINT, (point,))]), side


def integral(parser: Parser, head: Atom, cursor: Cursor) -> Node:
    r"""Unless it has two ends, it is against a measure: that of `dx` on a set, or `d\mu(x)`."""
    start = cursor.position - 1
    over = head.parts[1] if head.parts else []
    letters = over[1].inside if kinds(over) == [NAME, "("] else over
    if kinds(letters) != [NAME]:
        if parser.traits.is_strict:
            raise head.refusal(r"an integral needs a differential, as in `\int_a^b f(t) \, dt`")
        cursor.position = cursor.position if head.parts else reach.term_end(cursor.atoms, start)
        return parser.frozen("integral", cursor.since(start))
    limits = [end for end in (head.sub, head.sup) if end]
    is_own = len(limits) == 1 and reach.mentions(limits[0], letters[0])
    if is_own and kinds(limits[0][:2]) in ([NAME, ">"], [NAME, r"\ge"]):
        limits, is_own = [limits[0][2:], [Atom(r"\infty", head.offset)]], False
    with parser.scope():
        ranges.variable(parser, letters[0])
        region = [parser.frozen("region", limits[0])] if is_own else []
    for piece in region:
        piece.args = tuple(arg for arg in piece.args if arg.op != "bound" or arg in parser.bound.values())
    ends = region or [parser.inner(end, head) for end in limits]
    is_plain = len(ends) == 2 and len(over) == 1
    density = [parser.read(over[:1], head)] if over[1:] else []
    with parser.scope():
        variable = ranges.variable(parser, letters[0])
        body = parser.read(head.inside, head) if head.inside else number("1")
    if is_plain:
        return Node("binder", (body, *ends), "Integral", ENDS, variable, [head])
    is_whole = not limits or latex(limits[0]) in (r"\Theta", r"\mathcal{H}")
    if (
        is_whole
        and density
        and density[0].letter in LAWS
        and parser.traits.kind(density[0].symbol) is Kind.LAW
    ):
        return Node(
            "binder", (Node("mean", (body,), "Expectation"), density[0]), "mean", LAW, variable, [head]
        )
    own = "" if reach.mentions(head.inside, letters[0]) else letters[0].text
    measure = opaque(
        "measure", f"{len(ends)} {len(density)} {own}", [*ends, *density], [replace(head, parts=[[], over])]
    )
    return Node("binder", (body, measure), "Integral", MEMBERS, variable, [head])
