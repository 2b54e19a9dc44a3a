"""Enclosures of a term that is known to be defined: on a ball, and as a positive variable tends to 0."""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import (
    Evaluator,
    NoValue,
    Number,
    dyadic,
    exact,
    fraction,
    integer_power,
)
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.terms import ONE, Term, add, call, make, var

_U = var("u")
_LEVEL = (Fraction(0), Fraction(0))
_BOUNDED = {"sin": 1, "cos": 1, "tanh": 1, "erf": 1, "erfc": 2, "atan": 2}


class Hull(Evaluator):
    """Encloses a term's values at those points of the balls at which it is defined."""

    def compute(self, node: Term) -> Number:
        try:
            return super().compute(node)
        except NoValue:
            if node.op == "Piecewise":
                return reduce(arb.union, (arb(self.value(arg)) for arg in (*node.args[:-1:2], node.args[-1])))
            if node.op in ("sqrt", "pow"):
                exponent = arb(self.value(node.args[1]) if node.op == "pow" else fmpq(1, 2))
                if exponent > 0:
                    return arb(self.value(node.args[0])).abs_upper() ** exponent * arb(0, 1)
            if node.op in ("asin", "acos") and abs(inner := arb(self.value(node.args[0]))) > fmpq(1, 2):
                nearest, edge = (inner.lower(), arb(1)) if inner > 0 else (inner.upper(), arb(-1))
                return getattr(nearest, node.op)().union(getattr(edge, node.op)())
            raise


class Growth(NamedTuple):
    """At each t, some point of `size` times t**power * log(1/t)**logs."""

    size: arb
    power: Fraction = Fraction(0)
    logs: Fraction = Fraction(0)

    def times(self, other: "Growth") -> "Growth":
        return Growth(self.size * other.size, self.power + other.power, self.logs + other.logs)

    def raised(self, exponent: Fraction) -> "Growth":
        if exponent.denominator == 1:
            size = arb(integer_power(self.size, exponent.numerator))
        elif self.size > 0:
            size = self.size ** arb(exact(exponent))
        elif exponent > 0:
            size = (self.size.abs_upper() ** arb(exact(exponent))).union(arb(0))
        else:
            raise NoValue
        return Growth(size, self.power * exponent, self.logs * exponent)

    def rank(self) -> tuple[Fraction, Fraction]:
        """Larger for what is larger near 0, and (0, 0) for what is only known to be bounded."""
        return -self.power, self.logs


class NearZero:
    """The growth of terms on 0 < t <= exp(-depth), for a depth of at least 1."""

    def __init__(self, t: Term, depth: int) -> None:
        self.t, self.depth = t, depth
        self.known = {t: Growth(arb(1), Fraction(1))}
        self.closure = Evaluator({t: arb(-depth).exp().union(arb(0))})
        self.origin = Evaluator({t: fmpq(0)})

    def at_edge(self, growth: Growth) -> arb:
        return arb(-self.depth * exact(growth.power)).exp() * arb(self.depth) ** arb(exact(growth.logs))

    def values(self, growth: Growth) -> arb:
        """All the values of something bounded."""
        if growth.rank() == _LEVEL:
            return growth.size
        # The power and the logarithm together increase with t when this holds.
        if growth.power >= 0 and growth.logs <= growth.power * self.depth:
            return growth.size * self.at_edge(growth).union(arb(0))
        raise NoValue

    def integral(self, f: Term) -> arb:
        """The integral of f from 0 to the edge."""
        size, power, logs = self.of(f)
        if power == -1 and logs < -1:
            return size * arb(self.depth) ** arb(exact(logs + 1)) / exact(-logs - 1)
        # log(1/t)**logs is at most its value at the edge times (edge/t)**(logs/depth).
        room = power + 1 - max(logs, Fraction(0)) / self.depth
        if room <= 0:
            raise NoValue
        most = self.at_edge(Growth(size, power + 1, logs)) / exact(room)
        return size * (most.union(arb(0)) if logs else most)

    def of(self, node: Term) -> Growth:
        if node not in self.known:
            if self.t in node.free:
                growth = self.vanishing(node) or self.compute(node)
            else:
                growth = Growth(arb(self.origin.value(node)))
            if not growth.size.is_finite():
                raise NoValue
            self.known[node] = growth
        return self.known[node]

    def vanishing(self, node: Term) -> Growth | None:
        """Taylor's theorem, for a smooth sum or function value that is exactly 0 at 0."""
        if node.op in ("mul", "div", "pow", "neg") or not self.closure.holds(smooth(node, self.t)):
            return None
        order, factorial = 0, 1
        try:
            while order < 4 and self.origin.value(node) == 0:
                node, order, factorial = derivative(node, self.t), order + 1, factorial * (order + 1)
            return Growth(arb(self.closure.value(node)) / factorial, Fraction(order)) if order else None
        except (NoValue, Refused):
            return None

    def compute(self, node: Term) -> Growth:
        args = node.args
        match node.op:
            case "add":
                return self.total([self.of(arg) for arg in args])
            case "mul":
                return reduce(Growth.times, map(self.of, args))
            case "neg":
                return self.of(args[0]).times(Growth(arb(-1)))
            case "Abs":
                return self.of(args[0])._replace(size=abs(self.of(args[0]).size))
            case "div":
                return self.of(args[0]).times(self.reciprocal(args[1]))
            case "sqrt":
                return self.of(args[0]).raised(Fraction(1, 2))
            case "pow" if args[1].value is not None:
                return self.of(args[0]).raised(args[1].value)
            case "pow" if self.of(args[0]).size > 0:
                return self.of(call("exp", args[1] * call("log", args[0])))
            case "log":
                return self.logarithm(args[0])
            case "exp" if self.of(args[0]).rank() > _LEVEL:
                return self.exponential(self.of(args[0]))
            case "Min" | "Max" | "Piecewise":
                return self.one_of(node)
            case op if op in FUNCTIONS and len(args) == 1:
                return self.function(op, self.of(args[0]))
        raise NoValue

    def reciprocal(self, node: Term) -> Growth:
        """An exponential may outgrow every power, and still have a small reciprocal."""
        args = node.args
        try:
            return self.of(node).raised(Fraction(-1))
        except NoValue:
            match node.op:
                case "mul":
                    return reduce(Growth.times, map(self.reciprocal, args))
                case "pow" if args[1].value is not None and args[1].value > 0:
                    return self.reciprocal(args[0]).raised(args[1].value)
                case "exp":
                    return self.of(call("exp", -args[0]))
                case "cosh" | "sinh":
                    falling = call("exp", -args[0])
                    return self.of(2 / (call("exp", args[0]) + (falling if node.op == "cosh" else -falling)))
                case "add":
                    for place, large in enumerate(args):
                        sign, large = (-1, large.args[0]) if large.op == "neg" else (1, large)
                        if large.op == "exp" and self.of(large.args[0]).size > 0:
                            small, others = (
                                call("exp", -large.args[0]),
                                add(*args[:place], *args[place + 1 :]),
                            )
                            return self.of(small).times(self.of(sign + others * small).raised(Fraction(-1)))
            raise

    def on_one_scale(self, parts: list[Growth]) -> tuple[Growth, list[arb]]:
        scale = max(parts, key=Growth.rank)._replace(size=arb(1))
        return scale, [self.values(part.times(scale.raised(Fraction(-1)))) for part in parts]

    def total(self, parts: list[Growth]) -> Growth:
        scale, sizes = self.on_one_scale([part for part in parts if not part.size.is_zero()] or parts)
        return scale._replace(size=sum(sizes, arb(0)))

    def one_of(self, node: Term) -> Growth:
        if node.op == "Piecewise":
            scale, sizes = self.on_one_scale([self.of(arg) for arg in (*node.args[:-1:2], node.args[-1])])
            return scale._replace(size=reduce(arb.union, sizes))
        first, rest = node.args[0], make(node.op, node.args[1:]) if node.args[2:] else node.args[1]
        gap = self.total([self.of(first), self.of(-rest)]).size * (1 if node.op == "Max" else -1)
        if gap > 0 or gap < 0:
            return self.of(first if gap > 0 else rest)
        scale, sizes = self.on_one_scale([self.of(first), self.of(rest)])
        return scale._replace(size=reduce(arb.union, sizes))

    def logarithm(self, inner: Term) -> Growth:
        if inner.op == "add" and inner.args.count(ONE) == 1:
            small = self.of(add(*(arg for arg in inner.args if arg is not ONE)))
            if small.rank() < _LEVEL:
                return small.times(Growth(1 / (1 + self.values(small).union(arb(0)))))
        size, power, logs = self.of(inner)
        if not size > 0:
            raise NoValue
        # With L = log(1/t) at least 1, log(L) lies between 0 and 2*sqrt(L).
        parts = [Growth(size.log()), Growth(arb(exact(-power)), logs=Fraction(1))]
        return self.total([*parts, Growth(arb(1, 1) * exact(logs), logs=Fraction(1, 2))])

    def exponential(self, inner: Growth) -> Growth:
        size, power, logs = inner
        if power == 0 and logs == 1 and (top := dyadic((size * 64).upper().ceil())) is not None:
            return Growth(arb(0).union(arb(1)), -fraction(top) / 64)
        if not (power < 0 <= logs and size < 0):
            raise NoValue
        # exp(size*t**power)/t**n increases with t while n is at most the rate of decay at the edge.
        largest = size.upper() * self.at_edge(Growth(size, power))
        n = next((n for n in (256, 64, 16, 8, 4, 2) if largest * exact(power) >= n), 0)
        return Growth((largest + n * self.depth).exp().union(arb(0)), Fraction(n))

    def function(self, op: str, inner: Growth) -> Growth:
        if inner.rank() > _LEVEL:
            if op not in _BOUNDED:
                raise NoValue
            return Growth(arb(0, _BOUNDED[op]))
        values = self.values(inner)
        if inner.rank() < _LEVEL and op in ("sin", "tan", "asin", "atan", "sinh", "tanh", "erf"):
            # These vanish at 0, so the mean value theorem applies.
            slope = Evaluator({_U: values.union(arb(0))}).value(derivative(call(op, _U), _U))
            return inner.times(Growth(arb(slope)))
        return Growth(arb(Hull({_U: values}).value(call(op, _U))))
