"""Taylor coefficients at t = 0, by carrying a power series of balls through the spec."""

import math
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, reduce
from typing import Any, NamedTuple

from flint import arb, arb_series, ctx, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, precision, sign
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels import catalogue, hermite
from symbolic_dkl.kernels.decimals import decimal_or_zero
from symbolic_dkl.kernels.recursion import Recursion, has_integral
from symbolic_dkl.kernels.spec import A, B, Dual, Layer, Product, S, Spec, Sum
from symbolic_dkl.kernels.values import enclose_diagonal

DIGITS = 12
Series = Any
_FUNCTIONS: Mapping[str, Callable[[Series], Series]] = {
    **{name: operator.methodcaller(name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "gamma")},
    **{name: operator.methodcaller(name) for name in ("asin", "acos", "atan", "erf", "erfc")},
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "neg": operator.neg,
}


def taylor(spec: Spec, terms: int) -> list[str]:
    """Certified decimals, or `NoValue`."""
    # A ball cannot show that a coefficient is 0, only that it is 0 to many places.
    for bits, places in [(80, 16), (160, 30)] if has_integral(spec) else [(1024, 100), (8192, 100)]:
        with precision(bits), suppress(NoValue, ValueError, ZeroDivisionError):
            cap, ctx.cap = ctx.cap, terms
            try:
                origin = _State(arb_series([0, 1], prec=terms), fmpq(1))
                found = _Expansions(origin).through(spec, origin).series
            finally:
                ctx.cap = cap
            return [decimal_or_zero(found[n], DIGITS, places) for n in range(terms)]
    raise NoValue


class _State(NamedTuple):
    series: Series
    diagonal: Number


class _Expansions(Recursion[_State]):
    def layer(self, node: Layer, state: _State) -> _State:
        return _State(_expanded(catalogue.formula(node), state), enclose_diagonal(node, state.diagonal))

    def custom(self, formula: Term, state: _State) -> _State:
        diagonal = Evaluator({A: state.diagonal}).value(catalogue.on_diagonal(formula))
        return _State(_expanded(formula, state), diagonal)

    def integral(self, node: Dual, state: _State) -> _State:
        """Mehler's series in the correlation, which has no negative coefficient."""
        cosine, terms = state.series / arb(state.diagonal), ctx.cap
        start, bits = abs(cosine[0]).upper(), min(ctx.prec, hermite.MAX_BITS)
        if not start < 1:
            raise NoValue
        # Within this distance of its start, the correlation stays below the radius.
        radius = (1 + 3 * start) / 4
        count = (
            terms if start == 0 else min(hermite.MAX_TERMS, 2 * terms + int(bits / -math.log2(float(radius))))
        )
        found = hermite.hermite_series(node.activation, state.diagonal, count, bits)
        total = reduce(lambda sum_, h: sum_ * cosine + h * h, reversed(found.coefficients), arb_series([0]))
        # Cauchy's estimate bounds the derivatives of the terms left out, and of the effect of the cut.
        cut = found.cut * (2 * found.square.abs_upper().sqrt() + found.cut)
        step = cosine - cosine[0]
        step = arb_series([0, *(step[n].abs_upper() for n in range(1, terms))], prec=terms)
        error = cut / (1 - step / (1 - start))
        if start != 0:
            error += found.rest.abs_upper() * radius**count / (1 - step / (radius - start))
        total += arb_series([arb(0, error[n].abs_upper()) for n in range(terms)], prec=terms)
        return _State(total, enclose_diagonal(node, state.diagonal))

    def combined(self, node: Sum | Product, states: list[_State]) -> _State:
        join = operator.add if isinstance(node, Sum) else operator.mul
        return _State(*(reduce(join, parts) for parts in zip(*states, strict=True)))

    def scaled(self, weight: Term, state: _State) -> _State:
        factor = Evaluator({}).value(weight)
        return _State(state.series * arb(factor), factor * state.diagonal)


def _expanded(formula: Term, state: _State) -> Series:
    constants = Evaluator({A: state.diagonal, B: state.diagonal})

    @cache
    def of(node: Term) -> Series:
        if S not in node.free:
            return arb_series([arb(constants.value(node))])
        if node is S:
            return state.series
        if node.bound is not None:
            raise NoValue
        first, *others = map(of, node.args)
        match node.op:
            case "add" | "mul":
                return reduce(getattr(operator, node.op), others, first)
            case "div" if sign(others[0][0]):
                return first / others[0]
            case "pow" if (power := node.args[1].value) is not None and power.denominator == 1:
                whole = _power(first, abs(power.numerator))
                if power >= 0 or sign(first[0]):
                    return whole if power >= 0 else 1 / whole
            case "pow":
                return (others[0] * first.log()).exp()
            case "Abs" if side := sign(first[0]):
                return first * side
            case name if name in _FUNCTIONS:
                return _FUNCTIONS[name](first)
        raise NoValue

    return of(formula)


def _power(base: Series, exponent: int) -> Series:
    """Arb's own power needs a constant term that is not 0."""
    if exponent <= 1:
        return base if exponent else arb_series([1])
    half = _power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half
