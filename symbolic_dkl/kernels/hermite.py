"""Rigorous values of a dual without a closed form, from the Hermite series of its activation.

The dual is the sum of h_j(a)*h_j(b)*t**j, where t is the correlation (Mehler's formula). Parseval's identity
bounds what the sum leaves out, and the ball also covers the error of quadrature and of cutting off the range.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from flint import acb, arb, ctx, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, exact, precision
from symbolic_dkl.core.enclosures.quadrature import analytic_sampler
from symbolic_dkl.core.enclosures.ranges import ranges_under
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.terms import ZERO, Term, call, substitute, subterms
from symbolic_dkl.kernels.spec import T, U

MAX_BITS = 224
MAX_TERMS = 512
MAX_PANELS = 4000
_BOUNDED = {"sin": 1, "cos": 1, "tanh": 1, "erf": 1, "erfc": 2, "atan": 2}


class Envelope(NamedTuple):
    """A function is defined everywhere, and is at most size*exp(rate*|u|) in absolute value."""

    size: arb
    rate: arb


def envelope(activation: Term) -> Envelope | None:
    """If there is one, the activation is square integrable under every Gaussian."""
    try:
        return _envelope(activation)
    except NoValue:
        return None


def _envelope(node: Term) -> Envelope:
    if U not in node.free:
        return Envelope(abs(arb(Evaluator({}).value(node))), arb(0))
    if node is U:
        return Envelope(arb(1), arb(1))
    if node.op in ("exp", "sinh", "cosh"):
        return _exponential(node)
    # The sides of a condition need only be defined; counting them in does no harm.
    parts = [_envelope(arg) for arg in node.args]
    size, rate = sum((part.size for part in parts), arb(0)), sum((part.rate for part in parts), arb(0))
    match node.op:
        case "add" | "neg" | "Abs" | "Min" | "Max" | "Piecewise" | "<" | "<=" | ">" | ">=" | "and" | "or":
            return Envelope(size, rate)
        case "mul":
            return Envelope(math.prod((part.size for part in parts), start=arb(1)), rate)
        case "div":
            return Envelope(parts[0].size / _least(call("Abs", node.args[1])), parts[0].rate)
        case "log":
            return Envelope(size + 1 / _least(node.args[0]), rate)
        case "sqrt" if ranges_under(()).of(node.args[0]).low >= 0:
            return Envelope(size + 1, rate)
        case "pow" if (power := node.args[1].value) is not None and power.denominator == 1:
            if power < 0:
                return Envelope(_least(call("Abs", node.args[0])) ** int(power), arb(0))
            return Envelope((parts[0].size + 1) ** int(power), rate * int(power))
        case op if op in _BOUNDED:
            return Envelope(arb(_BOUNDED[op]), arb(0))
    raise NoValue


def _exponential(node: Term) -> Envelope:
    (inner,) = node.args
    bound = _envelope(inner)
    if bound.rate == 0:
        return Envelope(bound.size.exp(), arb(0))
    if node.op == "exp" and ranges_under(()).of(inner).high <= 0:
        return Envelope(arb(1), arb(0))
    if any(U in part.free and part.op not in ("var", "add", "mul", "neg", "div") for part in subterms(inner)):
        raise NoValue
    if U in (slope := derivative(inner, U)).free:
        raise NoValue
    return Envelope(_envelope(substitute(inner, {U: ZERO})).size.exp(), _envelope(slope).size)


def _least(node: Term) -> arb:
    """A positive lower bound."""
    if U not in node.free:
        low = arb(Evaluator({}).value(node))
    else:
        end = ranges_under(()).of(node).low
        low = arb(end) if isinstance(end, float) else arb(exact(end))
    if not low > 0:
        raise NoValue
    return low


def enclose_dual(activation: Term, s: Number, a: Number, b: Number) -> arb:
    """A ball around the dual. It aims at the current precision, and is wider where the series is slow."""
    bits = min(ctx.prec, MAX_BITS)
    if a == 0 or b == 0:
        if s != 0:
            raise NoValue
        t = arb(0)
    elif a > 0 and b > 0:
        t = arb(1) if s is a is b or s == a == b else arb(s) / arb(a * b).sqrt()
    else:
        raise NoValue
    if abs(t) > 1:
        raise NoValue
    if s is a is b or s == a == b:
        series = hermite_series(activation, a, 0, bits)
        return series.square + arb(0, (series.cut**2).upper())
    # A correlation is at most 1, so only that part of its ball matters.
    ratio = abs(t).upper().min(arb(1))
    needed = 1 + math.ceil(bits / max(-math.log2(float(ratio) + 1e-300), 1e-3))
    count = min(MAX_TERMS, 1 << (needed - 1).bit_length())
    f, g = (hermite_series(activation, variance, count, bits) for variance in (a, b))
    total = arb(0)
    for left, right in zip(reversed(f.coefficients), reversed(g.coefficients), strict=True):
        total = total * t + left * right
    unsummed = ratio**count * _root(f.rest) * _root(g.rest)
    cut = f.cut * (_root(g.square) + g.cut) + _root(f.square) * g.cut
    return total + arb(0, (unsummed + cut).upper())


def _root(value: arb) -> arb:
    return value.abs_upper().sqrt()


class Series(NamedTuple):
    """Of an activation that is set to 0 far out; `cut` bounds the norm of that change."""

    coefficients: list[arb]
    square: arb
    rest: arb
    cut: arb


def hermite_series(activation: Term, variance: Number, count: int, bits: int) -> Series:
    ball = arb(variance)
    if not ball.is_finite():
        raise NoValue
    return _series(activation, ball.mid().man_exp(), ball.rad().man_exp(), count, bits)


@lru_cache(maxsize=64)
def _series(
    activation: Term, middle: tuple[int, int], radius: tuple[int, int], count: int, bits: int
) -> Series:
    """Many points share one variance, whose ball is given by mantissas and exponents."""
    variance = arb(middle, radius)
    bound, scale = _envelope(activation), variance.sqrt()
    drift = (2 * bound.rate * scale).upper()
    if not drift < 200:
        raise NoValue
    reach = math.ceil(float(drift) + math.sqrt(float(drift) ** 2 + 2.8 * bits))
    cut = bound.size * ((drift**2 / 2).exp() * ((reach - drift) / arb(2).sqrt()).erfc()).sqrt()
    sample = analytic_sampler(substitute(activation, {U: T}))
    # The recurrence of the Hermite polynomials loses less than a bit a step.
    with precision(bits + count + 64):
        rule = _Rule(lambda z, analytic: sample(scale * z, analytic), count, bits)
        rule.cover(reach)
        coefficients = [
            sum(map(mul, rule.weighted, row), arb(0, rule.error.upper()))
            for row in _hermite(rule.nodes, count)
        ]
        rest = rule.square - sum((h * h for h in coefficients), arb(0))
    return Series(coefficients, rule.square, rest, cut)


def _hermite(nodes: list[arb], count: int) -> Iterator[list[arb]]:
    """The orthonormal Hermite polynomials at the nodes."""
    before, row = [arb(0)] * len(nodes), [arb(1)] * len(nodes)
    for j in range(count):
        yield row
        down, up = arb(j).sqrt(), arb(j + 1).rsqrt()
        before, row = row, [(x * h - down * g) * up for x, h, g in zip(nodes, row, before, strict=True)]


@lru_cache(maxsize=256)
def _legendre(points: int, bits: int) -> list[tuple[arb, arb]]:
    with precision(bits):
        return [arb.legendre_p_root(points, k, weight=True) for k in range(points)]


class _Rule:
    """One composite Gauss-Legendre rule for f*h_j under the Gaussian, for each j < count, and for f**2."""

    def __init__(self, f: Callable[[acb, bool], acb], count: int, bits: int) -> None:
        self.f, self.tolerance = f, arb(2) ** -bits
        # By Mehler's formula at 15/16, h_j times the density is below growth*exp(8*y**2 - x**2/4) at x + i*y.
        self.growth = arb(fmpq(16, 15)).sqrt() ** count
        self.nodes: list[arb] = []
        self.weighted: list[arb] = []
        self.error, self.square = arb(0), arb(0)

    def cover(self, reach: int) -> None:
        panels = [(arb(2 * k + 1) / 4, arb(1) / 4) for k in range(-2 * reach, 2 * reach)]
        for _ in range(MAX_PANELS):
            if not panels:
                return
            middle, radius = panels.pop()
            if not self.add(middle, radius):
                panels += [(middle + side * radius / 2, radius / 2) for side in (-1, 1)]
        raise NoValue

    def add(self, middle: arb, radius: arb) -> bool:
        """False if the panel is too wide. Bounds hold on a box around the Bernstein ellipse of ratio 4."""
        x, y = arb(middle, 17 * radius / 8), 15 * radius / 8
        size = abs(self.f(acb(x, arb(0, y)), True)).upper()
        decay = self.growth * (8 * y * y - x.abs_lower() ** 2 / 4).exp()
        if size.is_finite():
            error = radius * size * (1 + size) * decay
            points = 2 + max(0, math.ceil(float(((error / self.tolerance).upper() + 1).log()) / math.log(16)))
            if points > MAX_BITS:
                return False
            self.integrate(middle, radius, points)
            # Trefethen, Approximation Theory and Approximation Practice, Theorem 19.3.
            error /= arb(16) ** (points - 1)
        else:
            # At a kink the panel shrinks until it no longer matters.
            size = abs(self.f(acb(arb(middle, radius)), False)).upper()
            error = 2 * radius * size * (1 + size) * decay
            if not error < 1024 * self.tolerance:
                return False
        self.error += error
        self.square += arb(0, error.upper())
        return True

    def integrate(self, middle: arb, radius: arb, points: int) -> None:
        unit = radius / (2 * arb.pi()).sqrt()
        for root, weight in _legendre(points, ctx.prec):
            z = middle + radius * root
            value = self.f(acb(z), False).real
            self.nodes.append(z)
            self.weighted.append(unit * weight * (-z * z / 2).exp() * value)
            self.square += self.weighted[-1] * value
