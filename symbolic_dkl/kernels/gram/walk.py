"""A spec, applied to many pairs of points at once."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.catalogue import diagonal, formula, on_diagonal
from symbolic_dkl.kernels.gram.arccos import arccos
from symbolic_dkl.kernels.gram.estimates import Estimate, rounded
from symbolic_dkl.kernels.gram.formulas import evaluate
from symbolic_dkl.kernels.gram.mehler import dual
from symbolic_dkl.kernels.gram.pairs import Pairs
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.spec import A, B, Dual, Layer, Product, S, Spec, Sum


def _matern(gap: Estimate, order: Estimate, length: Estimate) -> Estimate:
    r = (gap * order * 2).root() / length
    if order.value < 1:
        return -r
    return (r if order.value < 2 else r + r * r / 3).through(np.log1p) - r


# The logarithm of a layer, from the squared distance and the parameters: expm1 then keeps a small 1 - k.
# Every other layer is evaluated from its formula in the catalogue.
RADIAL: dict[str, Callable[..., Estimate]] = {
    "gaussian": lambda gap, gamma: gap * -gamma,
    "laplacian": lambda gap, mu: gap.root() * -mu,
    "matern": _matern,
    "rational_quadratic": lambda gap, alpha, length: (
        (gap / (alpha * length * length * 2)).through(np.log1p) * -alpha
    ),
}


class Walk(Recursion[Pairs]):
    """Keeps only about `remembered` intermediate results, since each is as large as the input."""

    def __init__(self, origin: Pairs, remembered: int) -> None:
        super().__init__(origin)
        self.remembered = remembered

    def through(self, node: Spec, state: Pairs) -> Pairs:
        if len(self.known) < self.remembered or (node, id(state)) in self.known:
            return super().through(node, state)
        return self.visit(node, state)

    def layer(self, node: Layer, state: Pairs) -> Pairs:
        if node.name in ("linear", "skip"):
            return state
        if node.name == "arccos":
            return arccos(int(node.parameters[0].value or 0), state)
        if node.name in RADIAL:
            return _radial(node, state)
        result = _by_formula(formula(node), diagonal(node), state)
        if node.name == "normalize":
            return Pairs(result.s, state.a.normalized(), state.b.normalized(), cosine=state.cosine)
        return result

    def custom(self, formula: Term, state: Pairs) -> Pairs:
        return _by_formula(formula, on_diagonal(formula), state)

    def integral(self, node: Dual, state: Pairs) -> Pairs:
        return dual(node.activation, state)

    def combined(self, node: Sum | Product, states: list[Pairs]) -> Pairs:
        return reduce(_added if isinstance(node, Sum) else _multiplied, states)

    def scaled(self, weight: Term, state: Pairs) -> Pairs:
        factor = evaluate(weight, {}, state.s)
        gap = None if state.gap is None else state.gap * factor
        cosine = state.cosine if factor.value > factor.error else None
        return Pairs(state.s * factor, state.a * factor, state.b * factor, gap, cosine)


def one_minus(pairs: Pairs) -> Estimate:
    one = pairs.s.like(1)
    if pairs.gap is None:
        return one - pairs.s
    return ((pairs.gap + (one - pairs.a) + (one - pairs.b)) / 2).or_better(one - pairs.s)


def _radial(layer: Layer, pairs: Pairs) -> Pairs:
    gap = pairs.a + pairs.b - pairs.s * 2 if pairs.gap is None else pairs.gap
    logarithm = RADIAL[layer.name](gap, *(evaluate(value, {}, gap) for value in layer.parameters))
    new_gap = -2 * np.expm1(logarithm.value)
    slope = 2 * np.exp(logarithm.value + logarithm.error)
    error = slope * np.minimum(logarithm.error, 1)
    return Pairs(logarithm.exp(), pairs.a.one(), pairs.b.one(), rounded(new_gap, error, units=2))


def _by_formula(expression: Term, of_square: Term, pairs: Pairs) -> Pairs:
    s = evaluate(expression, {S: pairs.s, A: pairs.a, B: pairs.b}, pairs.s)
    a, b = (evaluate(of_square, {A: square}, square) for square in (pairs.a, pairs.b))
    return Pairs(s, a, b)


def _added(p: Pairs, q: Pairs) -> Pairs:
    gap = None if p.gap is None or q.gap is None else p.gap + q.gap
    return Pairs(p.s + q.s, p.a + q.a, p.b + q.b, gap)


def _multiplied(p: Pairs, q: Pairs) -> Pairs:
    return Pairs(p.s * q.s, p.a * q.a, p.b * q.b)
