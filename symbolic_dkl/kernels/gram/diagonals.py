"""k(x, x) alone, in float64, for many lengths of x at once."""

import operator
from collections.abc import Mapping
from functools import reduce

import numpy as np

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.catalogue import diagonal, on_diagonal
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats
from symbolic_dkl.kernels.gram.formulas import evaluate
from symbolic_dkl.kernels.gram.mehler import Mehler
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.spec import A, Dual, Layer, Product, Spec, Sum


def diagonals(spec: Spec, squares: Floats, point: Mapping[Term, float]) -> Estimate:
    """For each value of <x, x>, with these values of the symbols."""
    with np.errstate(all="ignore"):
        origin = Estimate(np.asarray(squares, float), np.zeros(np.shape(squares)))
        found = _Diagonals(origin, Mehler(point)).through(spec, origin)
        return Estimate(*np.broadcast_arrays(found.value, found.error, origin.value)[:2])


class _Diagonals(Recursion[Estimate]):
    def __init__(self, origin: Estimate, series: Mehler) -> None:
        super().__init__(origin)
        self.series = series

    def at(self, formula: Term, state: Estimate) -> Estimate:
        return evaluate(formula, {**self.series.point, A: state}, state)

    def layer(self, node: Layer, state: Estimate) -> Estimate:
        return self.at(diagonal(node), state)

    def custom(self, formula: Term, state: Estimate) -> Estimate:
        return self.at(on_diagonal(formula), state)

    def integral(self, node: Dual, state: Estimate) -> Estimate:
        return self.series.mean(node.activation**2, state)

    def combined(self, node: Sum | Product, states: list[Estimate]) -> Estimate:
        return reduce(operator.add if isinstance(node, Sum) else operator.mul, states)

    def scaled(self, weight: Term, state: Estimate) -> Estimate:
        return state * self.at(weight, state)
