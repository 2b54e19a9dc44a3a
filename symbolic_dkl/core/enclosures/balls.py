"""Rigorous values of terms at a point: exact rationals where possible, and Arb balls otherwise."""

import math
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import TypeAlias

from flint import arb, ctx, fmpq, fmpz

from symbolic_dkl.core.semantics.meaning import instance, own_domain
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import MAX_BITS, Term

Number: TypeAlias = fmpq | arb
MAX_PRECISION = 1 << 17
MAX_TERMS = 200_000
_precision_lock = threading.RLock()


class NoValue(Exception):
    """The term is undefined at the point, or cannot be enclosed there."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is global, so one thread at a time sets it and puts it back."""
    with _precision_lock, ctx.workprec(min(max(bits, 16), MAX_PRECISION)):
        yield


def exact(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def dyadic(point: arb) -> fmpq | None:
    """The midpoint of a finite ball as a rational, unless it is absurdly large or small."""
    mantissa, exponent = point.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent) if abs(exponent) <= MAX_BITS else None


def sign(value: Number) -> int | None:
    """None when a ball does not decide. A comparison of balls is True only if it is certain."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


def integer_power(base: Number, exponent: int) -> Number:
    if exponent < 0:
        if not sign(base):
            raise NoValue
        return 1 / integer_power(base, -exponent)
    if isinstance(base, fmpq) and (base.height_bits() - 1) * exponent <= MAX_BITS // 8:
        return base ** (exponent if abs(base) not in (0, 1) else min(exponent, 2 + exponent % 2))
    ball = arb(base)
    if sign(ball):
        size = abs(ball) ** arb(fmpz(exponent))
        return -size if ball < 0 and exponent % 2 else size
    # Arb's own power is NaN on a ball that contains 0.
    if ball.is_zero() or exponent == 0:
        return fmpq(exponent == 0)
    top = (ball.abs_upper() ** arb(fmpz(exponent))).upper()
    return top.union(-top if exponent % 2 else arb(0))


class Evaluator:
    """Values at one point, at the current precision. The point may give balls for its variables."""

    def __init__(self, point: Mapping[Term, Number], terms: list[int] | None = None) -> None:
        self.point = point
        self.known: dict[Term, Number] = dict(point)
        # How many more terms of sums may be visited; shared with the evaluators of inner bodies.
        self.terms = [MAX_TERMS] if terms is None else terms

    def value(self, node: Term) -> Number:
        """A number that encloses the term; only where the term is certainly defined."""
        if (result := self.known.get(node)) is None:
            result = exact(node.value) if node.value is not None else self.compute(node)
            if isinstance(result, fmpq):
                result = arb(result) if node.value is None and result.height_bits() > MAX_BITS else result
            elif not result.is_finite():
                raise NoValue
            elif result.is_exact() and (rational := dyadic(result)) is not None:
                result = rational
            self.known[node] = result
        return result

    def holds(self, formula: Term) -> bool | None:
        """True or False when that is certain, and None otherwise."""
        op, args = formula.op, formula.args
        try:
            if op in RELATIONS:
                return self.compare(op, *args)
            if op == "ForAll":
                return _every(inner.holds(args[0]) for inner in self.over_range(formula))
        except NoValue:
            return None
        match op:
            case "and" | "True":
                return _every(map(self.holds, args))
            case "or" | "False":
                return _not(_every(_not(self.holds(arg)) for arg in args))
            case "not":
                return _not(self.holds(args[0]))
        return None

    def compare(self, op: str, left: Term, right: Term) -> bool | None:
        a, b = self.value(left), self.value(right)
        gap = a - b
        possible = {
            s for s, excluded in ((-1, gap >= 0), (0, gap > 0 or gap < 0), (1, gap <= 0)) if not excluded
        }
        possible = {0} if left is right else possible
        return True if possible <= SIGNS[op] else False if possible.isdisjoint(SIGNS[op]) else None

    def integer(self, node: Term) -> int:
        value = self.value(node)
        if not isinstance(value, fmpq) or value.q != 1:
            raise NoValue
        return int(value.p)

    def at(self, variable: Term, value: Number) -> "Evaluator":
        return type(self)({**self.point, variable: value}, self.terms)

    def over_range(self, binder: Term) -> Iterator["Evaluator"]:
        if len(binder.args) != 3 or binder.bound is None:
            raise NoValue
        low, high = map(self.integer, binder.args[1:])
        if high - low >= self.terms[0]:
            raise NoValue
        self.terms[0] -= max(high - low + 1, 0)
        return (self.at(binder.bound, fmpq(k)) for k in range(low, high + 1))

    def compute(self, node: Term) -> Number:
        op, args = node.op, node.args
        match op:
            case "E" | "pi":
                return arb.const_e() if op == "E" else arb.pi()
            case "add":
                return sum(map(self.value, args[1:]), self.value(args[0]))
            case "mul":
                return math.prod(map(self.value, args[1:]), start=self.value(args[0]))
            case "neg":
                return -self.value(args[0])
            case "div":
                return self.value(args[0]) * integer_power(self.value(args[1]), -1)
            case "pow":
                return _power(self.value(args[0]), self.value(args[1]))
            case "Piecewise":
                for value, condition in zip(args[::2], args[1::2], strict=False):
                    if (chosen := self.holds(condition)) is None:
                        raise NoValue
                    if chosen:
                        return self.value(value)
                return self.value(args[-1])
            case "Sum" | "Product":
                return _fold(op, (inner.value(args[0]) for inner in self.over_range(node)))
            case "Sup" | "Inf" if values := [inner.value(args[0]) for inner in self.over_range(node)]:
                return _extreme("Max" if op == "Sup" else "Min", values)
            case "binomial":
                return _binomial(self.integer(args[0]), self.integer(args[1]))
            case _ if op in FUNCTIONS:
                values = [self.value(arg) for arg in args]
                if FUNCTIONS[op].domain != "True" and not self.holds(own_domain(node)):
                    raise NoValue
                if definition := FUNCTIONS[op].definition:
                    return self.value(instance(definition, *args))
                return _extreme(op, values) if op in ("Min", "Max") else apply_function(op, values[0])
        raise NoValue


def _not(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict


def _every(verdicts: Iterator[bool | None]) -> bool | None:
    result: bool | None = True
    for verdict in verdicts:
        if verdict is False:
            return False
        result = result and verdict
    return result


def _fold(op: str, values: Iterator[Number]) -> Number:
    total: Number = fmpq(op == "Product")
    for value in values:
        total = total + value if op == "Sum" else total * value
        if isinstance(total, fmpq) and total.height_bits() > MAX_BITS // 8:
            total = arb(total)
    return total


def _extreme(op: str, values: list[Number]) -> Number:
    best = values[0]
    for value in values[1:]:
        gap = value - best if op == "Max" else best - value
        if gap >= 0:
            best = value
        elif not gap <= 0:
            best = arb(best).max(arb(value)) if op == "Max" else arb(best).min(arb(value))
    return best


def _root(value: fmpq, degree: int) -> fmpq | None:
    root = fmpq(value.p.root(degree), value.q.root(degree)) if degree <= 64 else None
    return root if root is not None and root**degree == value else None


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return integer_power(base, int(exponent.p))
    if base == 0 and exponent > 0:
        return fmpq(0)
    if not base > 0:
        raise NoValue
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and (root := _root(base, int(exponent.q))):
        return integer_power(root, int(exponent.p))
    return (arb(exponent) * apply_function("log", base)).exp()


def _binomial(n: int, k: int) -> Number:
    if n < 0:
        raise NoValue
    if not 0 <= k <= n:
        return fmpq(0)
    if min(k, n - k) * n.bit_length() <= MAX_BITS // 4:
        return fmpq(math.comb(n, k))
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def apply_function(op: str, value: Number) -> Number:
    """A table function of one argument, inside its domain."""
    rational = isinstance(value, fmpq)
    match op:
        case "Abs":
            return abs(value)
        case "floor" | "ceiling":
            rounded = value.floor() if op == "floor" else value.ceil()
            return fmpq(rounded) if rational else rounded
        case "factorial":
            return apply_function("gamma", value + 1)
        case "harmonic" if rational and value.q == 1 and 0 <= value <= 5000:
            return fmpq.harmonic(int(value.p))
        case "harmonic":
            return apply_function("digamma", value + 1) + arb.const_euler()
        case "gamma" if rational and value.q == 1 and 0 < value <= 5000:
            return fmpq(fmpz.fac_ui(int(value.p) - 1))
        case "sqrt" if rational and (root := _root(value, 2)) is not None:
            return root
        case "log" if rational and abs(value - 1) < fmpq(1, 2):
            return arb(value - 1).log1p()
    if (method := FUNCTIONS[op].arb) is None:
        raise NoValue
    return getattr(arb(value), method)()
