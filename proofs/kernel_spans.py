"""Spans of kernels, and a map g applied to them (Section 6.2).

`B` and `Hs` are sets of symmetric functions, which need not be valid kernels, and `g` is one fixed map.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product

from sympy import Matrix

from symbolic_dkl.derivations import Quantity
from symbolic_dkl.models import KernelClass
from symbolic_dkl.written import symbols

from .feature_maps import dot
from .kernel_classes import DeepKernels, Layer

B, Hs, g = symbols("B Hs g")
m = symbols("m", integer=True)


@dataclass(frozen=True, init=False, repr=False)
class SpanDomain(DeepKernels):
    """A domain of eq (2) that keeps the weights and the map of each layer."""

    above: tuple[Layer, ...]

    def __init__(self, base: KernelClass, *above: Layer) -> None:
        super().__init__(base, *above)
        object.__setattr__(self, "above", above)

    def __repr__(self) -> str:
        layers = (f"({list(weights)}, {outer.__name__})" for weights, outer in self.above)
        return f"SpanDomain({', '.join([repr(self.layers[0]), *layers])})"


def _rank(*classes: KernelClass) -> int:
    return int(Matrix([row for kernels in classes for row in kernels.on_pairs().rows]).rank())


def _keeps_order(outer: Callable[[Fraction], Fraction], values: Iterable[Fraction]) -> bool:
    return all(a <= b for a, b in pairwise(map(outer, sorted(values))))


def _monotone_spans(domain: SpanDomain, inputs: int) -> bool:
    for below, (weights, outer) in zip(domain.layers, domain.above, strict=False):
        if any(len(mix) != inputs for mix in weights):
            return False
        columns = zip(*below.on_pairs().rows, strict=True)
        chosen = [values for column in columns for values in product(column, repeat=inputs)]
        if not _keeps_order(outer, {dot(mix, values) for mix in weights for values in chosen}):
            return False
    return True


kernel_count = Quantity("kernel_count", "how many kernels a set has", len, integer=True)
span_dimension = Quantity("span_dimension", "the dimension of the span of a set", _rank, integer=True)
in_span = Quantity(
    "in_span", "whether the first set lies in the span of the second", lambda Hs, B: _rank(Hs, B) == _rank(B)
)
composed = Quantity("composed", "the functions g(K) for K in a set", lambda g, Hs: Hs.map(g, indefinite=True))
non_decreasing = Quantity(
    "non_decreasing",
    "whether g is non-decreasing on the values that a set takes",
    lambda g, Hs: _keeps_order(g, Hs.on_pairs().values),
)
monotone_spans = Quantity(
    "monotone_spans",
    "whether each layer of eq (2) applies one non-decreasing g to linear combinations of m kernels",
    _monotone_spans,
)
