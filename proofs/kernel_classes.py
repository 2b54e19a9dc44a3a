"""Classes of kernels: validity, the metrics of Section 5, and the chaos complexity of Definition 3.4.

A class of kernels is a class of functions of pairs. Nothing makes its members valid but `valid`.
"""

import math
from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import Define, Quantity
from symbolic_dkl.written import Abs, And, Eq, Exists, Expectation, ForAll, Sum, Sup, inner, norm, sqrt

from . import finite
from .complexities import signed_sum
from .covers import distance
from .generalities import supremum
from .notation import A, D, F, Ks, P, W, b, h, i, j, k, n, s, sigma, w, x, z
from .objects import item, pair, value
from .samples import Z, inputs

kernel = Define("kernel", (Ks, h, x, z), value(Ks, h, pair(x, z)), "K(x, z), for the kernel with the label h")


def gram(member: Any, first: Any, second: Any) -> Any:
    return kernel(Ks, member, item(D, first), item(D, second))


expansions = value.define(
    "expansions",
    (Ks, h, D, n),
    Sum(item(k, i) * kernel(Ks, h, item(D, i), x), (i, 1, n)),
    "the sums of alpha_i*K(x_i, x), with the list alpha as their label",
)
quadratic = Define(
    "quadratic",
    (Ks, h, D, n, s),
    signed_sum(expansions(Ks, h, D, n), s, D, n, s),
    "the sum of s_i*s_j*K(x_i, x_j)",
)
trace = Define("trace", (Ks, h, D, n), Sum(gram(h, i, i), (i, 1, n)), "the sum of K(x_i, x_i)")

_symmetric = ForAll(ForAll(Eq(kernel(Ks, h, x, z), kernel(Ks, h, z, x)), z), x)
_positive = ForAll(ForAll(ForAll(quadratic(Ks, h, D, n, s) >= 0, s), D), n)
valid = Define(
    "valid",
    Ks,
    ForAll(And(_symmetric, _positive), h),
    "each member is symmetric and positive semidefinite",
    computed=lambda Ks: all(map(models.is_positive_semidefinite, Ks.grams)),
)
diagonal_at_most = Define(
    "diagonal_at_most",
    (Ks, b),
    ForAll(ForAll(kernel(Ks, h, x, x) <= b, x), h),
    "K(x, x) <= b throughout the class",
    computed=lambda Ks, b: Ks.bound <= b,
)


def bounded_kernels(kernels: Any, bound: Any = A) -> list[Any]:
    return [valid.holds(kernels), diagonal_at_most.holds(kernels, bound**2), bound > 0]


KERNELS = bounded_kernels(Ks)

# The Hilbert spaces. That a valid kernel has one is the theorem of Moore and Aronszajn.

section = Quantity("section", "K(., x), in the Hilbert space of the kernel with the label h", vector=True)
combination = Define(
    "combination",
    (Ks, h, D, n, s),
    Sum(item(s, i) * section(Ks, h, item(D, i)), (i, 1, n)),
    "the sum of s_i*K(., x_i)",
)
represents = Define(
    "represents",
    (F, k, W, Ks, h),
    ForAll(Eq(value(F, k, x), inner(W, section(Ks, h, x))), x),
    "the vector W of a kernel's space is that member of F",
)
in_space = Define(
    "in_space",
    (F, k, Ks, h, w),
    Exists(And(norm(W) <= w, represents.holds(F, k, W, Ks, h)), W),
    "the member has norm at most w in that space",
    computed=finite.in_space,
)
in_ball = Define(
    "in_ball",
    (F, Ks, w),
    ForAll(Exists(in_space.holds(F, k, Ks, h, w), h), k),
    "each member of F has norm at most w for some kernel of Ks",
)

# The metrics


def difference(first: Any, second: Any) -> Any:
    return gram(k, first, second) - gram(h, first, second)


largest_difference = Sup(Sup(Abs(difference(i, j)), (j, 1, n)), (i, 1, n))
d_sup = distance.define(
    "d_sup",
    (Ks, n),
    largest_difference,
    "the metric d_inf of Section 5, between kernels on n points",
    computed=lambda Ks, n: finite.Metric(Ks, n, math.inf),
)
squared_differences = Sum(Sum(difference(i, j) ** 2, (i, 1, j - 1)), (j, 1, n))
d_2 = distance.define(
    "d_2",
    (Ks, n),
    sqrt(squared_differences) / n,
    "the metric d_2 of Section 5, between kernels on n points",
    computed=lambda Ks, n: finite.Metric(Ks, n, 2),
)

# Definition 3.4


def chaos_row(place: Any) -> Any:
    return Sum(item(s, i) * gram(h, i, place), (i, 1, place - 1))


chaos_sum = Define(
    "chaos_sum",
    (Ks, h, D, n, s),
    Sum(item(s, j) * chaos_row(j), (j, 1, n)),
    "the sum of s_i*s_j*K(x_i, x_j) over i < j",
)
best_chaos, chaos_bounds = supremum(
    "best_chaos", (Ks, D, n, s), lambda member: Abs(chaos_sum(Ks, member, D, n, s)), "its largest size in Ks"
)
U_D = Define(
    "U_D",
    (Ks, D, n),
    Expectation(best_chaos(Ks, D, n, sigma)) / n,
    "the empirical Rademacher chaos complexity on n points of D (Definition 3.4)",
    computed=lambda Ks, D, n: models.chaos_complexity(Ks, sample=D[:n]),
)
U_n = Define(
    "U_n",
    (Ks, P, n),
    Expectation(U_D(Ks, inputs(Z), n)),
    "the Rademacher chaos complexity, for n draws from P (Definition 3.4)",
    computed=finite.mean_chaos,
)
