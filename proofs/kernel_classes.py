"""Classes of kernels, and their measures of complexity (eq (2), Definitions 3.1, 3.4 and 3.5).

`Ks` is a class of valid kernels, `P` a distribution on its points, and `D` a sample of them.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod
from typing import Any

from symbolic_dkl.derivations import Quantity
from symbolic_dkl.models import (
    KernelClass,
    chaos_complexity,
    covering_number,
    is_positive_semidefinite,
    kernel_pseudo_dimension,
)
from symbolic_dkl.written import Eq, symbols

from .notation import A, d, l

Ks, P, D = symbols("Ks P D")

# The weights that the combination h may take, and the map g.
Layer = tuple[Sequence[Sequence[Fraction | int]], Callable[[Fraction], Fraction]]


@dataclass(frozen=True, init=False, repr=False)
class DeepKernels(KernelClass):
    """The top class of eq (2), with the class of every layer."""

    layers: tuple[KernelClass, ...]

    def __init__(self, base: KernelClass, *above: Layer) -> None:
        layers = [base]
        for weights, g in above:
            layers.append(_combinations(layers[-1], weights).map(g))
        super().__init__(layers[-1].grams, base.points)
        object.__setattr__(self, "layers", tuple(layers))


def _combinations(kernels: KernelClass, weights: Sequence[Sequence[Fraction | int]]) -> KernelClass:
    places = range(len(kernels.points))
    grams = (
        [[sum(w * gram[i][j] for w, gram in zip(mix, chosen, strict=True)) for j in places] for i in places]
        for mix in weights
        for chosen in product(kernels.grams, repeat=len(mix))
    )
    return KernelClass(grams, kernels.points, indefinite=True)


def samples(distribution: Mapping[Any, Fraction], n: int) -> Iterator[tuple[tuple[Any, ...], Fraction]]:
    """Every sample of n independent draws, up to order, with its probability."""
    for sample in combinations_with_replacement(distribution, n):
        shares = (Fraction(distribution[z]) ** k / factorial(k) for z, k in Counter(sample).items())
        yield sample, prod(shares, start=Fraction(factorial(n)))


size = Quantity("size", "the number of points in a sample", len, integer=True)
diagonal = Quantity("diagonal", "the supremum of K(x, x) over a class of kernels", lambda Ks: Ks.bound)
valid_kernels = Quantity(
    "valid_kernels",
    "whether each member of a set is positive semidefinite",
    lambda Ks: all(map(is_positive_semidefinite, Ks.grams)),
)
VALID = valid_kernels.holds(Ks)
d_k = Quantity("d_k", "the kernel pseudo-dimension", kernel_pseudo_dimension, integer=True)

N_D = Quantity(
    "N_D",
    "the covering number of a class of kernels in d_2, on one sample",
    lambda eps, Ks, D: covering_number(Ks, eps, sample=D, p=2),
    integer=True,
)
N_2 = Quantity(
    "N_2",
    "the uniform covering number of a class of kernels in d_2",
    lambda eps, Ks, n: covering_number(Ks, eps, n=n, p=2),
    integer=True,
)
N_sup = Quantity(
    "N_sup",
    "the uniform covering number of a class of kernels in d_inf",
    lambda eps, Ks, n: covering_number(Ks, eps, n=n),
    integer=True,
)

U_D = Quantity(
    "U_D", "the empirical Rademacher chaos complexity", lambda Ks, D: chaos_complexity(Ks, sample=D)
)
U_n = Quantity(
    "U_n",
    "the Rademacher chaos complexity, for n draws from P",
    lambda Ks, P, n: chaos_complexity(Ks, n=n, distribution=P),
)

depth = Quantity("depth", "the number of layers in eq (2)", lambda Ks: len(Ks.layers), integer=True)
layer = Quantity("layer", "the class of kernels of layer i", lambda Ks, i: Ks.layers[i - 1])
d_k_min = Quantity(
    "d_k_min",
    "the least kernel pseudo-dimension of a layer",
    lambda Ks: min(map(kernel_pseudo_dimension, Ks.layers)),
    integer=True,
)
d_k_max = Quantity(
    "d_k_max",
    "the largest kernel pseudo-dimension of a layer",
    lambda Ks: max(map(kernel_pseudo_dimension, Ks.layers)),
    integer=True,
)
diagonal_max = Quantity(
    "diagonal_max", "the supremum of K(x, x) over all layers", lambda Ks: max(k.bound for k in Ks.layers)
)

# What Section 5 asks of a domain of l-layer kernels.
DEEP = [
    *(Eq(depth(Ks), l), l >= 1),
    *(Eq(d_k_max(Ks), d), d_k_min(Ks) >= 1, d >= 1),
    *(diagonal_max(Ks) <= A**2, A > 0, VALID),
]
# What the repairs ask: only the top class matters, since in eq (2) it holds whole l-layer kernels.
TOP = [d_k(Ks) <= d, d >= 1, diagonal(Ks) <= A**2, A > 0, VALID]

# The constant kernels 0 and 1, as a domain of one layer.
TWO_CONSTANTS = DeepKernels(KernelClass([[[0, 0], [0, 0]], [[1, 1], [1, 1]]]))
