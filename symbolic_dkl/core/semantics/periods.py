"""Periods of terms that are built from sines and cosines."""

import math
from fractions import Fraction

from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import Term


def half_turns(node: Term, x: Term) -> int | None:
    """A whole n such that the term or formula has the period 2*pi*n in x."""
    if x not in node.free:
        return 1
    if node.op in ("sin", "cos") and (slope := _slope(node.args[0], x)) is not None:
        return slope.denominator
    if node is x or node.bound is not None or node.op in OVER_OUTCOMES:
        return None
    periods = [half_turns(arg, x) for arg in node.args]
    return None if None in periods else math.lcm(*filter(None, periods))


def _slope(node: Term, x: Term) -> Fraction | None:
    """The rational c for which node - c*x does not depend on x."""
    if x not in node.free or node is x:
        return Fraction(node is x)
    slopes = [_slope(arg, x) for arg in node.args] if node.op in ("add", "neg", "mul", "div") else [None]
    if None in slopes:
        return None
    total = sum(filter(None, slopes), Fraction(0))
    values = [arg.value for arg in node.args if arg.value is not None]
    match node.op:
        case "add" | "neg":
            return total if node.op == "add" else -total
        case "mul" if len(values) == len(node.args) - 1:
            return math.prod(values, start=total)
        case "div" if divisor := node.args[1].value:
            return total / divisor
    return None
