"""Any formula, over estimates. What has no rule here is unknown, and so is left to Arb."""

import operator
from collections.abc import Callable
from functools import reduce

import numpy as np

from symbolic_dkl.core.syntax.terms import Term, subterms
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
}


def evaluate(formula: Term, known: dict[Term, Estimate], like: Estimate) -> Estimate:
    """The formula, given estimates of its variables, in the precision of `like`."""
    values = dict(known)
    for node in subterms(formula):
        if node.value is not None:
            values[node] = like.like(node.value)
        elif node not in values:
            values[node] = _apply(node, [values[arg] for arg in node.args], like)
    return values[formula]


def _apply(node: Term, args: list[Estimate], like: Estimate) -> Estimate:
    match node.op, args:
        case "pi", []:
            return like.pi()
        case "E", []:
            return like.like(1).exp()
        case "add", _:
            return reduce(operator.add, args)
        case "mul", _:
            return reduce(operator.mul, args)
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
