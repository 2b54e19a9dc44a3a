"""Rigorous enclosures of integrals without free variables, whose integrands are defined between the ends.

Arb's Gauss-Legendre routine does the work. It needs to know where the integrand is holomorphic, and it
cannot reach a singular or infinite end: there the integrand's growth bounds what is left out.
"""

import math
from collections.abc import Callable
from functools import lru_cache

from flint import acb, arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, precision
from symbolic_dkl.core.enclosures.growth import Hull, NearZero
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, body_at, infinity, var

_T = var("t")
_MEROMORPHIC = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "gamma")
# How many nodes of the integrand may be evaluated for one piece.
_WORK = 100_000


class _Extension:
    """A function that is holomorphic on a complex box, and equals the term at the box's real points."""

    def __init__(self, box: acb, constants: Evaluator) -> None:
        self.known, self.constants = {_T: box}, constants

    def value(self, node: Term) -> acb:
        if (result := self.known.get(node)) is None:
            result = self.compute(node) if node.free else acb(self.constants.value(node))
            if not result.is_finite():
                raise NoValue
            self.known[node] = result
        return result

    def sign(self, value: acb) -> int:
        if value.real > 0 or value.real < 0:
            return 1 if value.real > 0 else -1
        raise NoValue

    def holds(self, formula: Term) -> bool:
        match formula.op:
            case "and" | "True":
                return all(map(self.holds, formula.args))
            case "or" | "False":
                return any(map(self.holds, formula.args))
            case op if op in SIGNS:
                return self.sign(self.value(formula.args[0]) - self.value(formula.args[1])) in SIGNS[op]
        raise NoValue

    def compute(self, node: Term) -> acb:
        if node.op == "Piecewise":
            branches = zip(node.args[::2], node.args[1::2], strict=False)
            return self.value(
                next((value for value, condition in branches if self.holds(condition)), node.args[-1])
            )
        if node.bound is not None:
            raise NoValue
        z, *others = map(self.value, node.args)
        match node.op:
            case "add":
                return sum(others, z)
            case "mul":
                return math.prod(others, start=z)
            case "neg":
                return -z
            case "div":
                return z / others[0]
            case "pow" if (exponent := node.args[1].value) is not None and exponent.denominator == 1:
                return z**exponent.numerator
            case "pow":
                return (others[0] * z.log(analytic=True)).exp()
            case "log" | "sqrt":
                return getattr(z, node.op)(analytic=True)
            case "asin" | "acos" if abs(z.real) < 1:
                return getattr(z, node.op)()
            case "atan" if abs(z.imag) < 1 or abs(z.real) > 0:
                return z.atan()
            case "factorial":
                return (z + 1).gamma()
            case "Abs":
                return z * self.sign(z)
            case "Min" | "Max":
                for other in others:
                    z = other if (self.sign(other - z) > 0) == (node.op == "Max") else z
                return z
            case "floor" | "ceiling" if (
                whole := z.real.floor() if node.op == "floor" else z.real.ceil()
            ).is_exact():
                return acb(whole)
            case op if op in _MEROMORPHIC:
                return getattr(z, op)()
        raise NoValue


def analytic_sampler(f: Term) -> Callable[[acb, bool], acb]:
    constants = Evaluator({})

    def sample(box: acb, analytic: bool) -> acb:
        try:
            return _Extension(box, constants).value(f)
        except NoValue:
            try:
                return (
                    acb("nan") if analytic or not box.imag.is_zero() else acb(Hull({_T: box.real}).value(f))
                )
            except NoValue:
                return acb("nan")

    return sample


def _gauss(sample: Callable[[acb, bool], acb], end: int, bits: int, size: int) -> arb:
    tolerance = arb(2) ** -bits
    limits = {"eval_limit": _WORK // size, "depth_limit": 4 * bits + 60, "use_heap": True}
    return acb.integral(sample, 0, end, rel_tol=tolerance, abs_tol=tolerance, **limits).real


def _tail(f: Term, bits: int) -> tuple[int, arb] | None:
    """A depth, and the integral from 0 to exp(-depth): the first that is close enough, or else the last."""
    found = None
    for depth in (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256):
        with precision(bits + 64 + 4 * depth):
            try:
                found = depth, NearZero(_T, depth).integral(f)
            except NoValue:
                continue
            if found[1].rad() < arb(2) ** -bits:
                break
    return found


def _from_zero_to_one(f: Term, bits: int) -> arb:
    """Only the end at 0 may be singular."""
    with precision(bits + 64):
        sample = analytic_sampler(f)
        regular = sample(acb(0), True).is_finite()
        if regular or (tail := _tail(f, bits)) is None:
            bounded = regular or sample(acb(arb(0, fmpq(1, 1 << 20))), False).is_finite()
            return _gauss(sample, 1, bits, f.size) if bounded else arb("nan")
    depth, rest = tail
    with precision(bits + 64 + 4 * depth):
        sample = analytic_sampler(f * _T)
        return rest + _gauss(lambda s, analytic: sample((-s).exp(), analytic), depth, bits, f.size)


def _half(integral: Term, end: Term, middle: Term) -> Term:
    """The integrand between the middle and one end, on (0, 1) with that end at 0."""
    if infinity(end):
        return body_at(integral, middle + infinity(end) * (1 / _T - 1)) / _T**2
    return body_at(integral, end + (middle - end) * _T)


@lru_cache(maxsize=256)
def enclose(integral: Term, bits: int) -> arb | None:
    """A ball around the integral, which then converges. Its radius aims at 2**-bits, but may be larger."""
    _, a, b = integral.args
    if infinity(a) > 0 or infinity(b) < 0:
        return None
    middle = (ZERO if infinity(b) else b - 1) if infinity(a) else a + 1 if infinity(b) else (a + b) / 2
    total = arb(0)
    for end, width in ((a, middle - a), (b, b - middle)):
        mean = _from_zero_to_one(_half(integral, end, middle), bits)
        with precision(bits + 64):
            try:
                total += mean * Evaluator({}).value(ONE if infinity(end) else width)
            except NoValue:
                return None
        if not total.is_finite():
            return None
    return total
