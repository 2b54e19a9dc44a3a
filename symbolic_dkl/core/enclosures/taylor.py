"""Rigorous Taylor coefficients of a term over a ball, where every part of it is certainly analytic."""

import math
from collections.abc import Mapping
from types import MappingProxyType

from flint import arb, arb_series, ctx, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, precision, sign
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.terms import Term

MAX_ORDER = 200
_NO_POINT: Mapping[Term, Number] = MappingProxyType({})


def taylor_coefficients(
    f: Term, x: Term, at: arb, order: int, point: Mapping[Term, Number] = _NO_POINT
) -> list[arb]:
    """Balls for f, f', f''/2!, ... up to the derivative of this order, valid for every x in `at`.

    `point` gives the other variables. Works at the current precision, and raises `NoValue` unless f is
    analytic in x near each point of the ball.
    """
    return Taylor(x, at, order, Evaluator(point)).coefficients(f)


class Taylor:
    """The series of several terms over one ball, which share the work on common parts."""

    def __init__(self, x: Term, at: arb, order: int, constants: Evaluator) -> None:
        if not (0 <= order <= MAX_ORDER and at.is_finite()):
            raise NoValue
        self.x, self.length, self.constants = x, order + 1, constants
        self.known: dict[Term, arb_series] = {x: arb_series([at, 1][: self.length], prec=self.length)}

    def coefficients(self, f: Term) -> list[arb]:
        # Flint cuts every series at a global length, which the lock on the precision guards as well.
        with precision(ctx.prec):
            cap, ctx.cap = ctx.cap, self.length
            try:
                series = self.series(f)
            finally:
                ctx.cap = cap
        found = series.coeffs()
        if series.prec < self.length or not all(c.is_finite() for c in found):
            raise NoValue
        return [*found, *[arb(0)] * (self.length - len(found))]

    def series(self, node: Term) -> arb_series:
        if (result := self.known.get(node)) is None:
            result = self.compute(node) if self.x in node.free else self.constant(self.constants.value(node))
            if not result[0].is_finite():
                raise NoValue
            self.known[node] = result
        return result

    def constant(self, value: Number) -> arb_series:
        return arb_series([arb(value)], prec=self.length)

    def compute(self, node: Term) -> arb_series:
        op, args = node.op, node.args
        if node.bound is not None or not args:
            raise NoValue
        if op == "Piecewise":
            pieces = zip(args[::2], args[1::2], strict=False)
            return self.series(next((value for value, when in pieces if self.holds(when)), args[-1]))
        first, *rest = map(self.series, args)
        match op:
            case "add":
                return sum(rest, first)
            case "mul":
                return math.prod(rest, start=first)
            case "neg":
                return -first
            case "div":
                return first * _reciprocal(rest[0])
            case "pow":
                return self.power(first, args[1])
            case "Min" | "Max":
                for other in rest:
                    first = other if _sign(other - first) == (1 if op == "Max" else -1) else first
                return first
            case "floor" | "ceiling" if not first[0].contains_integer():
                return self.constant(first[0].floor() if op == "floor" else first[0].ceil())
        return _function(op, first)

    def power(self, base: arb_series, exponent: Term) -> arb_series:
        n = None if self.x in exponent.free else self.constants.value(exponent)
        if isinstance(n, fmpq) and n.q == 1 and abs(n) < 1 << 20:
            # Flint's own power is NaN on a series that is zero.
            result, factor = self.constant(fmpq(1)), base if n >= 0 else _reciprocal(base)
            for bit in f"{abs(int(n.p)):b}":
                result = result * result * factor if bit == "1" else result * result
            return result
        return (self.series(exponent) * _function("log", base)).exp()

    def holds(self, condition: Term) -> bool:
        """Its truth value, which must be the same near every point of the ball."""
        op, args = condition.op, condition.args
        if self.x not in condition.free and (verdict := self.constants.holds(condition)) is not None:
            return verdict
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.holds, args))
        if op not in SIGNS:
            raise NoValue
        return _sign(self.series(args[0]) - self.series(args[1])) in SIGNS[op]


def _sign(series: arb_series) -> int:
    if not (found := sign(series[0])):
        raise NoValue
    return found


def _reciprocal(series: arb_series) -> arb_series:
    _sign(series)
    return series.inv()


def _function(op: str, u: arb_series) -> arb_series:
    match op:
        case "exp" | "sin" | "cos" | "atan" | "erf" | "erfc":
            return getattr(u, op)()
        case "log" | "sqrt" if u[0] > 0:
            return getattr(u, op)()
        case "asin" | "acos" if abs(u[0]) < 1:
            return getattr(u, op)()
        case "tan" if sign(u[0].cos()):
            return u.tan()
        case "gamma" if u[0] > 0:
            # Through the logarithm, which loses far less on a wide ball.
            return u.lgamma().exp()
        case "gamma" if not u[0].contains_integer():
            return u.gamma()
        case "factorial":
            return _function("gamma", u + 1)
        case "sinh" | "cosh":
            return (u.exp() + (-u).exp() * (1 if op == "cosh" else -1)) / 2
        case "tanh":
            side = -1 if u[0] < 0 else 1
            return (2 * _reciprocal(1 + (-2 * side * u).exp()) - 1) * side
        case "Abs":
            return u * _sign(u)
    raise NoValue
