"""Any formula, over estimates. What has no rule here is unknown, and so is left to Arb."""

import math
import operator
from collections.abc import Callable
from functools import reduce

import numpy as np

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats, rounded

_MONOTONE_OR_CONVEX: dict[str, Callable[[Floats], Floats]] = {
    "log": np.log,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "Abs": np.abs,
    "erf": lambda x: np.vectorize(math.erf, otypes=[float])(x)[()],
    "erfc": lambda x: np.vectorize(math.erfc, otypes=[float])(x)[()],
}


def evaluate(formula: Term, known: dict[Term, Estimate], like: Estimate) -> Estimate:
    """The formula, in the precision of `like`. `known` has its variables, and gains its parts."""
    if formula not in known:
        if formula.value is not None:
            known[formula] = like.like(formula.value)
        elif formula.bound is not None:
            known[formula] = like.unknown()
        else:
            args = [evaluate(arg, known, like) for arg in formula.args]
            known[formula] = like.like(_apply(formula, args, like))
    return known[formula]


def _smallest_first(args: list[Estimate]) -> list[Estimate]:
    """So that numbers, rows and columns meet each other before they meet a whole tile."""
    return sorted(args, key=lambda arg: (arg.value.size, arg.value.shape))


def _apply(node: Term, args: list[Estimate], like: Estimate) -> Estimate:
    match node.op, args:
        case "pi", []:
            return like.pi()
        case "E", []:
            return like.like(1).exp()
        case "add", _:
            return reduce(operator.add, _smallest_first(args))
        case "mul", _:
            return reduce(operator.mul, _smallest_first(args))
        case "neg", [x]:
            return -x
        case "div", [x, y]:
            return x / y
        case "pow", [x, y]:
            exponent = node.args[1].value
            if exponent is not None and exponent.denominator == 1 and abs(exponent) < 2**53:
                return _whole_power(x, exponent.numerator)
            return (y * x.through(np.log)).exp()
        case "exp", [x]:
            return x.exp()
        case "sqrt", [x]:
            return x.root()
        case "sin" | "cos", [x]:
            return rounded(getattr(np, node.op)(x.value), x.error, units=2)
        case "Min" | "Max", _:
            choose = np.minimum if node.op == "Min" else np.maximum
            return Estimate(reduce(choose, [x.value for x in args]), sum(x.error for x in args))
        case "<" | "<=" | ">" | ">=", [x, y]:
            # A condition is a number that is positive where it holds.
            return x - y if node.op.startswith(">") else y - x
        case "Piecewise", [*cases, result]:
            for value, condition in reversed(list(zip(cases[::2], cases[1::2], strict=True))):
                result = value.where(condition.value > 0, result)
                result = result.where(abs(condition.value) > condition.error, like.unknown())
            return result
        case op, [x] if op in _MONOTONE_OR_CONVEX:
            return x.through(_MONOTONE_OR_CONVEX[op])
    return like.unknown()


def _whole_power(base: Estimate, exponent: int) -> Estimate:
    if exponent < 0:
        return base.like(1) / _whole_power(base, -exponent)
    if exponent <= 1:
        return base if exponent else base.one()
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half
