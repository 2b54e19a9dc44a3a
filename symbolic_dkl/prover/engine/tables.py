"""Terms in floating point, over a table that draws each value when it is first read."""

import math
import operator
import random
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.sorts import NAMED, Sort
from symbolic_dkl.core.syntax.terms import Term

LONGEST_RANGE = 6
# A vector of the plane is a complex number.
Value = Any
# The values of bound variables, by name.
Scope = dict[str, Value]


def _power(base: float, exponent: float) -> float:
    """A root would turn an underflow into a large error, and a true goal would seem false."""
    if (value := math.pow(base, exponent)) == 0 and base:
        raise FloatingPointError
    return value


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "neg": operator.neg,
    "div": operator.truediv,
    "not": operator.not_,
    "Abs": abs,
    "norm": abs,
    "inner": lambda u, v: (u * v.conjugate()).real,
    "Min": min,
    "Max": max,
    "ceiling": math.ceil,
    "pow": _power,
    **{name: getattr(math, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tanh", "cosh", "floor")},
}
_CONSTANTS = {"E": math.e, "pi": math.pi, "True": True, "False": False, "Converges": True, "size": 2}
_FOLDS: dict[str, Callable[..., Value]] = {
    "Sum": sum,
    "Product": math.prod,
    "Sup": max,
    "Inf": min,
    "ForAll": all,
}


class Unclear(Exception):
    """No world can tell."""


class Table:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        # There are two outcomes, which are numbered `w`.
        self.weights = (0.5, 0.5) if seed % 2 else (0.3, 0.7)
        self.entries: dict[Hashable, Value] = {}
        self.read: dict[Hashable, Sort] = {}
        self.reads = 0

    def draw(self, sort: Sort) -> Value:
        if sort is Sort.VECTOR:
            return complex(self.draw(Sort.REAL), self.chance.uniform(-1, 1))
        if sort not in (Sort.REAL, Sort.INTEGER):
            raise Unclear
        size = (
            self.chance.choice((1, 2, 2, 3)) if sort is Sort.INTEGER else math.exp(self.chance.uniform(-2, 1))
        )
        return size if sort is Sort.INTEGER or self.chance.random() < 0.65 else -size

    def entry(self, key: Hashable, sort: Sort) -> Value:
        self.reads += 1
        self.read[key] = sort
        if (value := self.entries.get(key)) is None:
            value = self.entries[key] = self.draw(sort)
        return value

    def points(self, binder: Term, scope: Scope, w: int) -> Sequence[Value]:
        assert binder.bound is not None
        ends = binder.args[1:]
        if len(ends) == 1 and ends[0].sort is Sort.SET:
            return self.members(ends[0], binder.bound.sort)
        if binder.bound.sort is not Sort.INTEGER or len(ends) == 1:
            raise Unclear
        low, high = (self.value(end, scope, w) for end in ends) if ends else (0, LONGEST_RANGE - 1)
        if high - low > LONGEST_RANGE:
            raise Unclear
        return range(math.ceil(low), math.floor(high) + 1)

    def members(self, members: Term, sort: Sort) -> list[Value]:
        return [self.entry((members.name, sort, place), sort) for place in range(2)]

    def value(self, node: Term, scope: Scope, w: int) -> Value:
        return _compiled(node)(self, scope, w)

    def key(self, use: Term, scope: Scope, w: int) -> Hashable:
        key: Hashable = _key(use)(self, scope, w)
        return key


Code = Callable[[Table, Scope, int], Value]


@lru_cache(maxsize=20_000)
def _key(use: Term) -> Code:
    name, is_random, args = f"{use.name} {use.sort.name}", use.random, [*map(_compiled, use.args)]

    def of_a_family(table: Table, scope: Scope, w: int) -> Hashable:
        indices = [arg(table, scope, w) for arg in args]
        if not all(0 <= index.real < LONGEST_RANGE for index in indices):
            # Universal facts are not mended that far out.
            raise Unclear
        return name, is_random and w, *indices

    def of_a_function(table: Table, scope: Scope, w: int) -> Hashable:
        points = (arg(table, scope, w) for arg in args)
        return name, is_random and w, *((round(z.real, 9), round(z.imag, 9)) for z in points)

    return (
        (of_a_family if use.op == "index" else of_a_function)
        if args
        else lambda _, __, w: (name, is_random and w)
    )


@lru_cache(maxsize=20_000)
def _compiled(node: Term) -> Code:
    """Worlds read a fact thousands of times."""
    op, name, sort = node.op, node.name, node.sort
    if node.value is not None or op in _CONSTANTS:
        constant = _CONSTANTS.get(op) if node.value is None else float(node.value)
        return lambda *_: constant
    if op in NAMED:
        key = _key(node)
        if op == "var":
            return lambda t, s, w: s[name] if name in s else t.entry(key(t, s, w), sort)
        return lambda t, s, w: t.entry(key(t, s, w), sort)
    args = [*map(_compiled, node.args)]
    if op in _OPERATIONS:
        operation = _OPERATIONS[op]
        return lambda t, s, w: operation(*[arg(t, s, w) for arg in args])
    if op in SIGNS:
        return lambda t, s, w: _compares(op, args[0](t, s, w), args[1](t, s, w))
    if op in _FOLDS and node.bound is not None:
        fold, k = _FOLDS[op], node.bound.name
        return lambda t, s, w: fold(args[0](t, {**s, k: x}, w) for x in t.points(node, s, w))
    return lambda t, s, w: _other(node, args, t, s, w)


def _compares(op: str, left: Value, right: Value) -> bool:
    is_tie = abs(left - right) <= (1e-9 * (1 + abs(left)) if 0 in SIGNS[op] else 0)
    return (0 if is_tie else 1 if op in ("==", "!=") or left > right else -1) in SIGNS[op]


def _other(node: Term, args: list[Code], table: Table, scope: Scope, w: int) -> Value:
    match op := node.op:
        case "and" | "or":
            return (all if op == "and" else any)(arg(table, scope, w) for arg in args)
        case "Piecewise":
            cases = (x for x, test in zip(args[::2], args[1::2], strict=False) if test(table, scope, w))
            return next(cases, args[-1])(table, scope, w)
        case "Expectation" | "Probability" | "Variance" | "Surely":
            (p, q), x, y = table.weights, args[0](table, scope, 0), args[0](table, scope, 1)
            return (
                x and y if op == "Surely" else p * q * abs(x - y) ** 2 if op == "Variance" else p * x + q * y
            )
        case "In":
            return args[0](table, scope, w) in table.members(node.args[1], node.args[0].sort)
    raise Unclear
