"""A spec, applied to many pairs of points at once."""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce

import numpy as np

from symbolic_dkl.core.syntax.terms import Term, var
from symbolic_dkl.kernels.catalogue import diagonal, formula, on_diagonal
from symbolic_dkl.kernels.gram.arccos import arccos, gelu
from symbolic_dkl.kernels.gram.estimates import Estimate, rounded
from symbolic_dkl.kernels.gram.formulas import evaluate
from symbolic_dkl.kernels.gram.mehler import Mehler
from symbolic_dkl.kernels.gram.pairs import Pairs
from symbolic_dkl.kernels.gram.rough import EPS, Rough
from symbolic_dkl.kernels.gram.sources import Scales, Source
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.spec import A, Ard, B, Dual, Layer, Product, S, Sum

# The squared distance, in formulas.
GAP = var("_gap")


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
    """`point` has the values of the spec's symbols."""

    # Each intermediate result is as large as the input.
    remembers = False

    def __init__(
        self,
        source: Source,
        point: Mapping[Term, float],
        series: Mehler,
        numbers: dict[object, dict[Term, Estimate]],
    ) -> None:
        super().__init__(source.pairs())
        self.source, self.series = source, series
        like = self.origin.a
        if (kind := (type(like), like.value.dtype)) not in numbers:
            numbers[kind] = {
                name: like.like(Estimate(*np.array([x, 0], kind[1]))) for name, x in point.items()
            }
        self.point = numbers[kind]

    def number(self, parameter: Term) -> Estimate:
        return evaluate(parameter, self.point, self.origin.a)

    def evaluated(self, formula: Term, known: dict[Term, Estimate], like: Estimate) -> Estimate:
        """`known` has the parts of the triple. Constants are worked out once, for all tiles."""
        for part in _constants(formula):
            known[part] = self.number(part)
        return evaluate(formula, known, like)

    def rescaled(self, node: Ard) -> Pairs:
        lengths = list(map(self.number, node.lengths))
        error = np.max([length.error / abs(length.value) for length in lengths]) + EPS
        return self.source.pairs(Scales(tuple(float(length.value) for length in lengths), float(error)))

    def layer(self, node: Layer, state: Pairs) -> Pairs:
        if node.name in ("linear", "skip"):
            return state
        if node.name == "arccos":
            return arccos(int(node.parameters[0].value or 0), state)
        if node.name == "gelu" and isinstance(state.s, Rough):
            return Pairs(gelu(state), *self.diagonals(diagonal(node), state))
        if node.name in RADIAL:
            return _radial(
                RADIAL[node.name](state.squared_distance(), *map(self.number, node.parameters)), state
            )
        s = self.entries(formula(node), state)
        if node.name == "normalize":
            return Pairs(s, state.a.normalized(), state.b.normalized(), cosine=state.cosine)
        return Pairs(s, *self.diagonals(diagonal(node), state))

    def entries(self, expression: Term, pairs: Pairs) -> Estimate:
        return self.evaluated(expression, {S: pairs.s, A: pairs.a, B: pairs.b}, pairs.s)

    def diagonals(self, expression: Term, pairs: Pairs) -> tuple[Estimate, Estimate]:
        a, b = (self.evaluated(expression, {A: square}, square) for square in (pairs.a, pairs.b))
        return a, b

    def custom(self, formula: Term, state: Pairs) -> Pairs:
        return Pairs(self.entries(formula, state), *self.diagonals(on_diagonal(formula), state))

    def integral(self, node: Dual, state: Pairs) -> Pairs:
        f = node.activation
        return Pairs(
            self.series.mean_product(f, f, state), *(self.series.mean(f * f, q) for q in (state.a, state.b))
        )

    def combined(self, node: Sum | Product, states: list[Pairs]) -> Pairs:
        return reduce(_added if isinstance(node, Sum) else _multiplied, states)

    def scaled(self, weight: Term, state: Pairs) -> Pairs:
        factor = self.number(weight)
        gap = None if state.gap is None else state.gap * factor
        cosine = state.cosine if factor.value > factor.error else None
        return Pairs(state.s * factor, state.a * factor, state.b * factor, gap, cosine)


@lru_cache(maxsize=1024)
def _constants(formula: Term) -> tuple[Term, ...]:
    if formula.free.isdisjoint({S, A, B, GAP}):
        return (formula,)
    return tuple(dict.fromkeys(part for arg in formula.args for part in _constants(arg)))


def one_minus(pairs: Pairs) -> Estimate:
    one = pairs.s.like(1)
    if pairs.gap is None:
        return one - pairs.s
    return ((pairs.gap + (one - pairs.a) + (one - pairs.b)) / 2).or_better(one - pairs.s)


def _radial(logarithm: Estimate, pairs: Pairs) -> Pairs:
    if isinstance(logarithm, Rough):
        return Pairs(logarithm.exp(), pairs.a.one(), pairs.b.one())
    new_gap = -2 * np.expm1(logarithm.value)
    slope = 2 * np.exp(logarithm.value + logarithm.error)
    error = slope * np.minimum(logarithm.error, 1)
    return Pairs(logarithm.exp(), pairs.a.one(), pairs.b.one(), rounded(new_gap, error, units=2))


def _added(p: Pairs, q: Pairs) -> Pairs:
    gap = None if p.gap is None or q.gap is None else p.gap + q.gap
    return Pairs(p.s + q.s, p.a + q.a, p.b + q.b, gap)


def _multiplied(p: Pairs, q: Pairs) -> Pairs:
    return Pairs(p.s * q.s, p.a * q.a, p.b * q.b)
