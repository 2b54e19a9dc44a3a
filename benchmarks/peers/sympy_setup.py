"""A claim as SymPy objects, with as much of its hypotheses as possible turned into assumptions."""

import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import sympy as sp

from benchmarks.peers.trees import FUNCTIONS, RANGES, Node, Question, Tree

Expr = Any
# A sign among ==, !=, >= and >, and the expression that it compares with zero.
Fact = tuple[str, Expr]
RELATIONS = {"==": sp.Eq, "!=": sp.Ne, "<=": sp.Le, "<": sp.Lt, ">=": sp.Ge, ">": sp.Gt}
_CONSTANTS = {"E": sp.E, "pi": sp.pi, "oo": sp.oo, "True": sp.true}
_HEADS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "neg": operator.neg,
    "tuple": lambda *items: items,
    **RELATIONS,
    **{name: getattr(sp, name) for name in FUNCTIONS},
}


class Bound(NamedTuple):
    is_lower: bool
    value: Expr
    is_strict: bool


class Problem(NamedTuple):
    sign: str
    left: Expr
    right: Expr
    facts: list[Fact]
    symbols: dict[str, Expr]
    assumptions: dict[str, dict[str, bool]]


def _build(tree: Tree, symbols: dict[str, Expr]) -> Expr:
    if isinstance(tree, Fraction):
        return sp.Rational(tree.numerator, tree.denominator)
    if isinstance(tree, str):
        return symbols[tree] if tree in symbols else _CONSTANTS[tree]
    head = tree[0]
    if head in RANGES:
        symbols, spans = dict(symbols), []
        for _, name, *ends in reversed(tree[2:]):
            low, high = (_build(end, symbols) for end in ends)
            kind = {"real" if head == "Integral" else "integer": True}
            if low.is_extended_nonnegative and high.is_extended_nonnegative:
                kind["nonnegative"] = True
            symbols[name] = sp.Dummy(name, **kind)
            spans.append((symbols[name], low, high))
        return getattr(sp, head)(_build(tree[1], symbols), *reversed(spans))
    if head in ("Limit", "Derivative"):
        variable = sp.Dummy(tree[2], real=True)
        body = _build(tree[1], {**symbols, tree[2]: variable})
        if head == "Derivative":
            orders = [_build(order, symbols) for order in tree[3:]]
            return sp.diff(body, variable, *orders).subs(variable, symbols[tree[2]])
        point = _build(tree[3], symbols)
        return sp.Limit(body, variable, point, tree[4] if tree[4:] else "+" if point.is_infinite else "+-")
    return _HEADS[head](*(_build(arg, symbols) for arg in tree[1:]))


def _oriented(relation: Node, symbols: dict[str, Expr]) -> tuple[str, Expr, Expr]:
    sign, left, right = relation[0], _build(relation[1], symbols), _build(relation[2], symbols)
    return (sign.replace("<", ">"), right, left) if "<" in sign else (sign, left, right)


def _bounds(x: Expr, facts: list[Fact]) -> Iterator[Bound]:
    """From the inequalities that are linear in x."""
    for sign, gap in facts:
        if sign in (">", ">=") and gap.has(x) and gap.is_polynomial(x):
            slope = gap.diff(x)
            if not slope.has(x) and (slope.is_positive or slope.is_negative):
                yield Bound(bool(slope.is_positive), sp.expand(-gap.subs(x, 0) / slope), sign == ">")


def _tightness(bound: Bound) -> Expr:
    return sp.oo if bound.value.free_symbols else bound.value if bound.is_lower else -bound.value


def shifts(facts: list[Fact]) -> list[list[tuple[Expr, Expr]]]:
    """Substitutions that write bounded variables through positive ones, and together cover the domain."""
    cases: list[list[tuple[Expr, Expr]]] = [[]]
    variables = sorted({x for _, gap in facts for x in gap.free_symbols}, key=str)
    variables.sort(key=lambda x: not any(bound.value.free_symbols for bound in _bounds(x, facts)))
    for x in variables:
        bounds = list(_bounds(x, facts))
        low = max((bound for bound in bounds if bound.is_lower), key=_tightness, default=None)
        high = max((bound for bound in bounds if not bound.is_lower), key=_tightness, default=None)
        if low and high and len(cases) <= 4:
            new = sp.Dummy("p", positive=True)
            ends = [end.value for end in (low, high) if not end.is_strict]
            values = [(low.value + high.value * new) / (1 + new), *ends]
        elif end := low or high:
            kind = {"positive" if end.is_strict else "nonnegative": True}
            new = sp.Dummy(
                "p", **kind, **({"integer": True} if x.is_integer and end.value.is_integer else {})
            )
            values = [end.value + new if end.is_lower else end.value - new]
        else:
            continue
        cases = [[*case, (x, value)] for case in cases for value in values]
        facts = [fact for fact in facts if not fact[1].has(x)]
    return cases


def _signs(x: Expr, facts: list[Fact]) -> Iterator[str]:
    if any(sign == "!=" and gap in (x, -x) for sign, gap in facts):
        yield "nonzero"
    for is_lower, value, is_strict in _bounds(x, facts):
        distance = value if is_lower else -value
        if distance.is_nonnegative:
            strict, weak = ("positive", "nonnegative") if is_lower else ("negative", "nonpositive")
            yield strict if is_strict or distance.is_positive else weak


def problem_of(question: Question) -> Problem:
    kinds = {name: {"integer" if name in question.integers else "real": True} for name in question.names}
    # The sign of one variable can give that of another.
    for rounds_left in (3, 2, 1, 0):
        symbols = {name: sp.Symbol(name, **kind) for name, kind in kinds.items()}
        facts = [(sign, a - b) for sign, a, b in (_oriented(given, symbols) for given in question.given)]
        for name, x in symbols.items() if rounds_left else ():
            kinds[name] |= dict.fromkeys(_signs(x, facts), True)
    sign, left, right = _oriented(question.claim, symbols)
    for index in range(len(facts)):
        if solution := _solved(*facts[index]):
            left, right = left.subs(*solution), right.subs(*solution)
            facts = [(other, gap.subs(*solution)) for other, gap in facts]
            facts[index] = ("==", sp.S.Zero)
    return Problem(sign, left, right, facts, symbols, kinds)


def _solved(sign: str, gap: Expr) -> tuple[Expr, Expr] | None:
    """A real variable in which this equation is linear, and its value."""
    if sign == "==":
        for x in sorted(gap.free_symbols, key=lambda x: (not gap.diff(x).is_number, str(x))):
            slope = gap.diff(x)
            if not x.is_integer and not slope.has(x) and slope.is_nonzero:
                return x, -gap.subs(x, 0) / slope
    return None
