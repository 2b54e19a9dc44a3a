"""The value of a term in a finite model. It shares the terms with the product, and nothing else."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from fuzz.subjects import analysis, chance
from fuzz.subjects.numbers import (
    OPERATIONS,
    RELATIONS,
    Array,
    Unclear,
    compared,
    constant,
    every,
    lacks,
    only_if,
    total,
)
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import is_chain
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, infinity, var

# An array, a frozenset of integers, a distribution's weights by point, or each outcome's cell.
Value = Any
Scope = Mapping[Term, Value]
_LONGEST_RANGE = 40
_MOST_WORK = 6_000
_RULES = {**chance.RULES, **analysis.RULES}
_ON_SETS: dict[str, Callable[..., Value]] = {
    **{"Union": frozenset.union, "Intersection": frozenset.intersection, "Complement": frozenset.difference},
    "card": lambda members: constant(len(members)),
    "Subset": lambda small, large: constant(small <= large),
    "Member": lambda x, members: np.isin(x, list(members)) + 0 * x,
}


class World(ABC):
    def __init__(self, claim: Claim, weights: Array, dimension: int) -> None:
        self.claim, self.weights, self.dimension, self.work = claim, weights, dimension, 0
        # A standard normal variable's value at each outcome, if the outcomes are nodes of a quadrature.
        self.noise: Array | None = None
        # Whether something was taken to hold everywhere because it held at samples.
        self.sampled = False

    @abstractmethod
    def named(self, key: str, use: Term) -> Value: ...

    @abstractmethod
    def function(self, use: Term) -> Callable[..., Array]: ...

    @abstractmethod
    def members(self, name: str, like: Term) -> list[Array]: ...

    @abstractmethod
    def known_values(self) -> list[Value]: ...

    def shape(self, node: Term) -> tuple[int, ...]:
        return tuple(map(self.size, node.shape))

    def size(self, label: str) -> int:
        if not label.isidentifier():
            return int(label or self.dimension)
        return int(self.named(label, var(label, Sort.INTEGER))[0])

    def outcome(self, formula: Term, scope: Scope | None = None) -> bool | None:
        """Whether it holds at every outcome. None if it is undefined at some."""
        with np.errstate(all="ignore"):
            least = self.value(formula, scope or {}).min()
        return None if np.isnan(least) else bool(least)

    def value(self, node: Term, scope: Scope) -> Value:
        self.work += 1
        if self.work > _MOST_WORK or (node.value is not None and abs(node.value) > 1e100):
            raise Unclear
        op = node.op
        if node.value is not None:
            return constant(node.value)
        if op == "var":
            return scope[node] if node in scope else self.named(node.name, node)
        if op in _RULES:
            return _RULES[op](self, node, scope)
        if node.bound is not None:
            return self.folded(node, scope)
        if op in RELATIONS and any(map(infinity, node.args)):
            sides = [
                constant(infinity(x)) + 0 * (self.value(x, scope) if not infinity(x) else 0)
                for x in node.args
            ]
            return compared(op, *sides)
        args = [self.value(arg, scope) for arg in node.args]
        if op in OPERATIONS:
            if self.noise is not None and node.varies:
                chance.require_smooth(node, args)
            return OPERATIONS[op](*args)
        return _ON_SETS[op](*args) if op in _ON_SETS else self.operation(node, args)

    def operation(self, node: Term, args: list[Value]) -> Value:
        match node.op:
            case "==" if not isinstance(args[0], np.ndarray):
                return constant(args[0] == args[1])
            case op if op in RELATIONS:
                return compared(op, *args)
            case "and" if is_chain(node):
                return every(args)
            case "and" | "or":
                # It is read from the left, as far as is needed.
                return reduce(lambda a, b: np.where(a == (node.op == "and"), b, a), args)
            case "index":
                return self.entry(node, args)
            case "Identity" | "Ones" | "ZeroMatrix":
                shape = self.shape(node)
                return constant(
                    np.eye(shape[0]) if node.op == "Identity" else np.full(shape, node.op == "Ones")
                )
            case "size":
                return constant(self.size(node.name))
            case "FiniteSet":
                return frozenset(map(_integer, args))
            case "Integers":
                return frozenset(range(_integer(args[0]), _integer(args[1]) + 1))
        if self.noise is not None and node.varies:
            raise Unclear
        if node.op == "Piecewise":
            cases = reversed(list(zip(args[:-1:2], args[1::2], strict=True)))
            return reduce(
                lambda rest, case: np.where(case[1] == 1, case[0], rest + 0 * case[1]), cases, args[-1]
            )
        if node.op != "apply" or not all(isinstance(arg, np.ndarray) for arg in args):
            raise Unclear
        return only_if(~reduce(np.logical_or, map(lacks, args)), self.function(node)(*args))

    def entry(self, node: Term, indices: list[Array]) -> Value:
        def at(place: tuple[float, ...]) -> Value:
            if all(k.is_integer() for k in place):
                return self.named(f"{node.name}[{', '.join(str(int(k)) for k in place)}]", node)
            if not node.is_number:
                raise Unclear
            return constant(np.nan)

        places = list(zip(*(index.tolist() for index in np.broadcast_arrays(*indices)), strict=True))
        if len(set(places)) == 1:
            return at(places[0])
        values = [*map(at, places)]
        if not isinstance(values[0], np.ndarray):
            raise Unclear
        return np.array([value[w % len(value)] for w, value in enumerate(values)])

    def points(self, binder: Term, scope: Scope) -> list[Array] | None:
        """All that the variable runs through, if that is finite."""
        assert binder.bound is not None
        ends = binder.args[1:]
        if not ends or ends[0].sort is Sort.REGION:
            return None
        if ends[0].sort is Sort.SET:
            return self.members(ends[0].name, binder.bound)
        if ends[0].sort is Sort.FINITE_SET:
            return [*map(constant, sorted(self.value(ends[0], scope)))]
        low, high = (_integer(self.value(end, scope)) for end in ends)
        if high - low > _LONGEST_RANGE:
            raise Unclear
        return [*map(constant, range(low, high + 1))]

    def folded(self, node: Term, scope: Scope) -> Array:
        assert node.bound is not None
        if node.op not in ("Sum", "sum_over", "Product", "product_over", "Sup", "Inf", "ForAll", "Exists"):
            raise Unclear
        if (points := self.points(node, scope)) is None:
            return analysis.over_all_values(self, node, scope)
        values = [self.value(node.args[0], {**scope, node.bound: point}) for point in points]
        match node.op:
            case "Sum" | "sum_over":
                return total([constant(np.zeros(self.shape(node))), *values])
            case "Product" | "product_over":
                return math.prod(values, start=constant(1))
            case "ForAll":
                return every(values)
            case "Exists":
                return 1 - every([1 - value for value in values])
        if self.noise is not None and node.varies:
            raise Unclear
        return reduce(np.maximum if node.op == "Sup" else np.minimum, values) if values else constant(np.nan)


def _integer(value: Array) -> int:
    if (value != value[0]).any() or not float(value[0]).is_integer():
        raise Unclear
    return int(value[0])
