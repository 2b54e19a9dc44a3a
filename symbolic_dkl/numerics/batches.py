"""Terms about plain numbers in floating point, at many points at once. Such values only steer a search."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.terms import Term, infinity, var
from symbolic_dkl.numerics.outcomes import CannotTell

# One number for each point, or one for all. It is NaN where the term is undefined.
Column = NDArray[np.float64]
# Sides that differ by less, relative to their size, are equal.
TIE = 1e-7
_TINY = 1e-6
_BUMPS, _TERMS = 4, 120
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)


def _pointwise(function: Callable[[float], float]) -> Callable[[Column], Column]:
    def guarded(x: float) -> float:
        try:
            return function(x)
        except (OverflowError, ValueError):
            return math.nan

    return np.vectorize(guarded, otypes=[float])


_gamma = _pointwise(math.gamma)
_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "add": lambda *xs: reduce(np.add, xs),
    "mul": lambda *xs: reduce(np.multiply, xs),
    "Min": lambda *xs: reduce(np.minimum, xs),
    "Max": lambda *xs: reduce(np.maximum, xs),
    "div": lambda x, y: np.where(y == 0, np.nan, x / y),
    "log": lambda x: np.where(x == 0, np.nan, np.log(x)),
    "E": lambda: math.e,
    "pi": lambda: math.pi,
    "gamma": _gamma,
    "factorial": lambda n: _gamma(n + 1),
    "binomial": lambda n, k: np.nan_to_num(_gamma(n + 1) / _gamma(k + 1) / _gamma(n - k + 1)),
    **{"erf": _pointwise(math.erf), "erfc": _pointwise(math.erfc)},
    **{"neg": np.negative, "pow": np.power, "Abs": np.abs, "ceiling": np.ceil},
    **{"asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "asinh": np.arcsinh, "atanh": np.arctanh},
    **{name: getattr(np, name) for name in ("exp", "sqrt", "floor", "sign", "sin", "cos", "tan")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh")},
}


def coefficients(function: str) -> list[Term]:
    """An unknown function is a sum of smooth positive bumps, with these heights."""
    return [var(f"{function} bump {k}") for k in range(_BUMPS)]


@cache
def _directions(function: str, arity: int) -> Column:
    return np.random.default_rng(zlib.crc32(function.encode())).normal(0, 0.8, (_BUMPS, 1 + arity))


class Batch:
    """Use it under `np.errstate(all="ignore")`."""

    def __init__(self, value_of: Callable[[Term], Column], aliases: Mapping[Term, Term]) -> None:
        """An alias is a variable that stands for a term."""
        self._value_of, self._aliases = value_of, aliases
        self._values: dict[Term, Column] = {}
        self._margins: dict[Term, Column] = {}

    def value(self, node: Term) -> Column:
        if (known := self._values.get(node)) is None:
            known = self._values[node] = np.asarray(self._computed(node), dtype=float)
        return known

    def margin(self, formula: Term) -> Column:
        """From -1 to 1: how far it is from failing, relative to its sides. An equation that holds has 0."""
        if (known := self._margins.get(formula)) is None:
            known = self._margins[formula] = np.asarray(self._margin(formula), dtype=float)
        return known

    def holds(self, formula: Term) -> NDArray[np.bool_]:
        return self.margin(formula) > -TIE

    def _computed(self, node: Term) -> Any:
        if node.value is not None:
            return float(node.value) if abs(node.value) < 1e300 else math.nan
        if node.op == "var":
            return self.value(self._aliases[node]) if node in self._aliases else self._value_of(node)
        if node.op == "Piecewise":
            *cases, otherwise = node.args
            result = self.value(otherwise)
            for value, test in zip(cases[-2::-2], cases[::-2], strict=True):
                result = np.where(self.holds(test), self.value(value), result)
            return result
        if node.op == "Integral" and not any(map(infinity, node.args)):
            low, high = map(self.value, node.args[1:])
            heights = self._along(node, low + (high - low) * (_NODES[:, None, None] + 1) / 2)
            return (high - low) / 2 * np.squeeze(np.tensordot(_WEIGHTS, heights, 1))
        if node.op == "Sum" and infinity(node.args[2]) and not infinity(node.args[1]):
            terms = self._along(node, self.value(node.args[1]) + np.arange(_TERMS)[:, None, None])
            has_settled = abs(terms[-1]) < TIE / 1000 * abs(terms).max(axis=0)
            return np.squeeze(np.where(has_settled, terms.sum(axis=0), np.nan))
        if node.op == "apply":
            args = [np.arcsinh(self.value(arg)) for arg in node.args]
            places = (
                row[0] + sum(map(np.multiply, row[1:], args)) for row in _directions(node.name, len(args))
            )
            return sum(
                self.value(c) / (1 + x**2) for c, x in zip(coefficients(node.name), places, strict=True)
            )
        if node.op not in _OPERATIONS:
            raise CannotTell
        return _OPERATIONS[node.op](*map(self.value, node.args))

    def _along(self, binder: Term, points: Column) -> Column:
        """The body, with a first axis for the points."""
        if binder.args[0].binders:
            raise CannotTell
        inner = Batch(lambda x: points if x is binder.bound else self.value(x), {})
        return inner.value(binder.args[0]) + np.zeros_like(points)

    def _margin(self, formula: Term) -> Any:
        op, args = formula.op, formula.args
        if op in ("True", "False"):
            return 1 if op == "True" else -1
        if op in ("and", "or"):
            return reduce(np.minimum if op == "and" else np.fmax, map(self.margin, args))
        if op == "not":
            return -2 * TIE - self.margin(args[0])
        if op not in SIGNS:
            raise CannotTell
        if any(map(infinity, args)):
            return 1 if np.sign(infinity(args[0]) - infinity(args[1])) in SIGNS[op] else -1
        gap, size = self.gap(*args)
        gap = gap / size
        distance = {"==": -abs(gap), "!=": abs(gap)}.get(op, sum(SIGNS[op]) * gap)
        return distance - 2 * TIE * (0 not in SIGNS[op])

    def gap(self, left: Term, right: Term) -> tuple[Column, Column]:
        """The difference, and the size of the terms that make it. A term of both sides would only hide it."""
        terms = Counter(_summands(left))
        terms.subtract(_summands(right))
        # What cancels must still be defined.
        values = [count * self.value(part) for part, count in terms.items()]
        size = reduce(np.add, map(abs, values))
        if (size < _TINY).any():
            # A product with a factor that a fact makes 0 is as large as the terms that cancel in it.
            scale = reduce(np.add, (abs(count) * self._scale(part) for part, count in terms.items()))
            size = np.where(size < _TINY * scale, scale, size)
        return reduce(np.add, values), size + 1e-9

    def _scale(self, node: Term) -> Any:
        if node.op in ("add", "mul", "neg"):
            return reduce(np.multiply if node.op == "mul" else np.add, map(self._scale, node.args))
        return abs(self.value(node))


def _summands(side: Term) -> list[Term]:
    return [part for arg in side.args for part in _summands(arg)] if side.op == "add" else [side]
