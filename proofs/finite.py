"""The definitions in finite models, where a quantifier over all lists cannot be evaluated as it stands.

A class is a `FunctionClass` or a `KernelClass`, and a label is the number of a row. A list is a tuple, and a
distribution maps each labelled point (x, y) to its probability. The tests compare these with the definitions.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product
from typing import Any

from symbolic_dkl import models
from symbolic_dkl.models import FunctionClass, KernelClass, is_positive_semidefinite

Class = FunctionClass | KernelClass
Law = Mapping[tuple[Any, int], Fraction]
# The weights that the combination h may take, and the map g.
Layer = tuple[Sequence[Sequence[Fraction | int]], Callable[[Fraction], Fraction]]


def functions(members: Class) -> FunctionClass:
    return members.on_pairs() if isinstance(members, KernelClass) else members


def value(members: Class, label: int, point: Any) -> Fraction:
    if isinstance(members, KernelClass):
        return members.grams[label][members.points.index(point[0])][members.points.index(point[1])]
    return members.rows[label][members.points.index(point)]


def between(members: Class, low: Fraction, high: Fraction) -> bool:
    return all(low <= entry <= high for entry in functions(members).values)


def network(layers: Sequence[Class], depth: int) -> Class:
    def after(inner: Class, outer: Any) -> Class:
        if isinstance(inner, FunctionClass):
            return FunctionClass.after(outer, inner)
        maps = (dict(zip(outer.points, row, strict=True)).__getitem__ for row in outer.rows)
        grams = (gram for g in maps for gram in inner.map(g, indefinite=True).grams)
        return KernelClass(grams, inner.points, indefinite=True)

    return reduce(after, layers[:depth])


@dataclass(frozen=True)
class Metric:
    """d_p between the members of a class, on n points."""

    members: Class
    n: int
    p: float

    def covering_number(self, radius: Fraction, sample: Sequence[Any] | None = None) -> int:
        if sample is None:
            return models.covering_number(self.members, radius, n=self.n, p=self.p)
        return models.covering_number(self.members, radius, sample=sample[: self.n], p=self.p)


def losses(members: FunctionClass, loss: Callable[[Fraction], Fraction | int]) -> FunctionClass:
    """The loss of y*f(x), as a class on the labelled points. Rows keep their order, unless they coincide."""
    labelled = list(product(members.points, (1, -1)))
    rows = ([loss(y * value(members, k, x)) for x, y in labelled] for k in range(len(members)))
    return FunctionClass(rows, labelled)


def ramp(margin: Fraction, signed: Fraction) -> Fraction:
    return min(Fraction(1), max(Fraction(0), 1 - Fraction(signed) / margin))


def risk(members: FunctionClass, label: int, law: Law) -> Fraction:
    return Fraction(sum(mass * value(members, label, point) for point, mass in law.items()))


def worst_gap(members: FunctionClass, law: Law, sample: Sequence[Any], n: int) -> Fraction:
    def gap(label: int) -> Fraction:
        return risk(members, label, law) - Fraction(sum(value(members, label, z) for z in sample[:n]), n)

    return max(map(gap, range(len(members))))


def mean_chaos(kernels: KernelClass, law: Law, n: int) -> Fraction:
    inputs = {x: sum(mass for point, mass in law.items() if point[0] == x) for x, _ in law}
    return models.chaos_complexity(kernels, n=n, distribution=inputs)


def in_space(members: FunctionClass, label: int, kernels: KernelClass, kernel: int, radius: Fraction) -> bool:
    # The norm of f is at most w exactly if w**2 K(x, y) - f(x) f(y) is a kernel.
    f, gram = members.rows[label], kernels.grams[kernel]
    places = range(len(f))
    return is_positive_semidefinite([radius**2 * gram[i][j] - f[i] * f[j] for j in places] for i in places)


@dataclass(frozen=True, init=False, repr=False)
class DeepKernels(KernelClass):
    """The top class of eq (2), with the class of every layer and the weights and map that made it."""

    layers: tuple[KernelClass, ...]
    above: tuple[Layer, ...]

    def __init__(self, base: KernelClass, *above: Layer) -> None:
        layers = [base]
        for weights, g in above:
            layers.append(combinations(layers[-1], weights).map(g))
        super().__init__(layers[-1].grams, base.points)
        object.__setattr__(self, "layers", tuple(layers))
        object.__setattr__(self, "above", above)

    def __repr__(self) -> str:
        layers = (f"({list(weights)}, {outer.__name__})" for weights, outer in self.above)
        return f"DeepKernels({', '.join([repr(self.layers[0]), *layers])})"

    def has_monotone_spans(self, inputs: int) -> bool:
        for below, (weights, outer) in zip(self.layers, self.above, strict=False):
            taken = combinations(below, weights).on_pairs().values
            if any(len(mix) != inputs for mix in weights) or any(
                a > b for a, b in pairwise(map(outer, taken))
            ):
                return False
        return True


def combinations(kernels: KernelClass, weights: Sequence[Sequence[Fraction | int]]) -> KernelClass:
    places = range(len(kernels.points))
    grams = (
        [[sum(w * gram[i][j] for w, gram in zip(mix, chosen, strict=True)) for j in places] for i in places]
        for mix in weights
        for chosen in product(kernels.grams, repeat=len(mix))
    )
    return KernelClass(grams, kernels.points, indefinite=True)


# The constant kernels 0 and 1, as a domain of one layer.
TWO_CONSTANTS = DeepKernels(KernelClass([[[0, 0], [0, 0]], [[1, 1], [1, 1]]]))
