"""Claims as plain trees. The peers share no code with the product, so its faults cannot become theirs."""

import ast
import random
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

# A node is its head followed by its arguments.
Node = tuple[Any, ...]
Tree = Fraction | str | Node
CONSTANTS = ("E", "pi", "oo", "True")
RANGES = ("Integral", "Sum", "Product")
_NAMES = (
    "log exp sqrt Abs Min Max floor ceiling factorial binomial gamma sin cos tan asin acos atan "
    "sinh cosh tanh erf erfc Piecewise And Or"
)
FUNCTIONS = tuple(_NAMES.split())
_CALLS = (*FUNCTIONS, *RANGES, "Limit", "Derivative", "Eq", "Ne")
_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.LtE: "<=", ast.Lt: "<", ast.GtE: ">=", ast.Gt: ">"}
_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.BitAnd: "And",
    ast.BitOr: "Or",
}
_REALS = "1 2 1/2 3 0 -1 1/10 10 3/2 -2 -1/2 5 9/10 1/4 100 1/100 -10 1000"
_INTEGERS = "1 2 3 0 4 5 10 -1 7 20 -2 100"
_POINTS = 300


class Unsupported(Exception):
    """The peer has no way to say this."""


class Question(NamedTuple):
    claim: Node
    given: list[Node]
    integers: set[str]

    @property
    def names(self) -> list[str]:
        return sorted(free(self.claim).union(*map(free, self.given)))


def question(record: dict[str, Any]) -> Question:
    """The label and the witness never reach a peer."""
    integers = set(record.get("integers", []))
    given = [_tightened(_relation(text), integers) for text in record.get("given", [])]
    return Question(_relation(record["claim"]), given, integers)


def _relation(text: str) -> Node:
    text = text.strip()
    if not isinstance(tree := _tree(ast.parse(text, mode="eval").body, text), tuple):
        raise Unsupported(text)
    return tree


def _tree(node: ast.expr, text: str) -> Tree:
    def parts(*children: ast.expr) -> list[Tree]:
        return [_tree(child, text) for child in children]

    match node:
        case ast.Constant(bool() | str() as value):
            return str(value)
        case ast.Constant():
            return Fraction(ast.get_source_segment(text, node) or "")
        case ast.Name(name):
            return name
        case ast.UnaryOp(ast.UAdd(), operand):
            return _tree(operand, text)
        case ast.UnaryOp(ast.USub(), operand):
            return ("neg", *parts(operand))
        case ast.BinOp(left, op, right):
            return (_OPERATORS[type(op)], *parts(left, right))
        case ast.Compare(left, [sign], [right]):
            return (_RELATIONS[type(sign)], *parts(left, right))
        case ast.Tuple(items):
            return ("tuple", *parts(*items))
        case ast.Call(ast.Name(name), args, keywords) if name in _CALLS:
            head = {"Eq": "==", "Ne": "!="}.get(name, name)
            return (head, *parts(*args, *(keyword.value for keyword in keywords)))
    raise Unsupported(type(node).__name__)


def _tightened(relation: Node, integers: set[str]) -> Node:
    """For an integer n and a whole number c, n > c becomes n >= c + 1, and likewise for <."""
    if relation[0] in ("<", ">"):
        small, big = relation[1:] if relation[0] == "<" else relation[:0:-1]
        if big in integers and isinstance(small, Fraction) and small.denominator == 1:
            return (">=", big, small + 1)
        if small in integers and isinstance(big, Fraction) and big.denominator == 1:
            return ("<=", small, big - 1)
    return relation


def free(tree: Tree) -> set[str]:
    if isinstance(tree, Fraction):
        return set()
    if isinstance(tree, str):
        return set() if tree in CONSTANTS else {tree}
    if tree[0] in RANGES:
        names = free(tree[1])
        for _, bound, low, high in tree[2:]:
            names = (names - {bound}) | free(low) | free(high)
        return names
    if tree[0] == "Limit":
        return (free(tree[1]) - {tree[2]}) | free(tree[3])
    return set().union(*map(free, tree[1:]))


def small_points(names: Sequence[str], integers: set[str]) -> list[dict[str, Fraction]]:
    """The values that a person would try by hand, in a fixed order."""
    pools = [list(map(Fraction, (_INTEGERS if name in integers else _REALS).split())) for name in names]
    choose = random.Random(0).choice
    draws = (
        tuple(choose(pool[:4] if draw < _POINTS // 4 else pool) for pool in pools)
        for draw in range(3 * _POINTS)
    )
    return [dict(zip(names, values, strict=True)) for values in list(dict.fromkeys(draws))[:_POINTS]]
