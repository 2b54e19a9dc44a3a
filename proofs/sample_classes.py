"""Classes of functions on one sample: Definition 3.3, and the class G of E.1.

P and Q list the features of two kernels on the sample. In a model, a function is its row of values.
"""

from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import (
    Cited,
    ForEvery,
    Have,
    Quantity,
    Statement,
)
from symbolic_dkl.written import Abs, Eq, Expectation, ForAll, Sum, inner, norm, sqrt, symbols

from .feature_maps import (
    S,
    dot,
    feature,
    points,
    signed_features,
    total_square,
)
from .notation import n
from .random_signs import i, j, k, labelled, largest, sigma, signed_sum

F, H, P, Q, f = symbols("F H P Q f")
c, alpha = symbols("c alpha")

rademacher = Quantity(
    "empirical_rademacher",
    "the empirical Rademacher complexity of a class on the sample of n points (Definition 3.3)",
    lambda F, n: models.rademacher_complexity(F, sample=F.points[:n]),
)
bounded = Quantity("bounded", "whether a class is bounded on the sample", lambda F: True)
subclass = Quantity(
    "subclass",
    "whether each function of the first class is in the second, on the sample",
    lambda H, F: H.points == F.points and set(H.rows) <= set(F.rows),
)
is_in = Quantity("is_in", "whether a function is in a class, on the sample", lambda f, F: f in F.rows)
member = Quantity("member", "the function labelled k", lambda F, k: labelled(F.rows, k))
value = Quantity("value", "f(x_i)", lambda f, i: f[i - 1])
coefficient = Quantity("coefficient", "alpha_i", lambda alpha, i: alpha[i - 1])
scaled_signs = Quantity(
    "scaled_signs", "the signs times c", lambda outcome, c: tuple(c * y for y in outcome[0]), random=True
)
expansion = Quantity(
    "expansion",
    "the function that is the sum of alpha_i K_Q(x, x_i)",
    lambda alpha, Q: tuple(dot(alpha, [dot(phi, at) for phi in Q]) for at in Q),
)
# Infinite, so that no finite model lists it.
G = Quantity("G", "the sums of alpha_i K_Q(x, x_i) with alpha' K_P alpha <= 1 and alpha' K_Q alpha <= 1")


def fit(function: Any) -> Any:
    return Abs(signed_sum(value(function, i)) / n)


def best_fit(functions: Any) -> Any:
    return largest(fit(member(functions, k)))


def combination(coefficients: Any, features: Any, count: Any = n) -> Any:
    """Its squared norm is alpha' K alpha."""
    return Sum(coefficient(coefficients, j) * feature(features, j), (j, 1, count))


on_the_sample = [n >= 1, Eq(points(P), n), Eq(points(Q), n)]

complexity = Cited(
    "definition-3.3-empirical",
    Eq(rademacher(F, n), Expectation(best_fit(F))),
    given=[n >= 1, bounded.holds(F)],
    source="Definition 3.3 of the paper, for a bounded class",
)
supremum = Cited(
    "definition-3.3-supremum",
    fit(f) <= best_fit(F),
    given=[n >= 1, bounded.holds(F), is_in.holds(f, F)],
    source="the supremum in Definition 3.3 is over the whole class, so it bounds the term of each function",
)
labels = Cited(
    "definition-labels", is_in.holds(member(F, k), F), source="a label names a member of the class"
)
inclusion = Cited(
    "definition-subclass",
    is_in.holds(f, F),
    given=[subclass.holds(H, F), is_in.holds(f, H)],
    source="the definition of a subset",
)
class_g = Cited(
    "definition-G",
    is_in.holds(expansion(alpha, Q), G(P, Q)),
    given=[*on_the_sample, norm(combination(alpha, P)) ** 2 <= 1, norm(combination(alpha, Q)) ** 2 <= 1],
    source="the definition of G in E.1",
)
expansion_values = Cited(
    "definition-expansion",
    ForAll(Eq(value(expansion(alpha, Q), i), inner(combination(alpha, Q), feature(Q, i))), (i, 1, n)),
    given=[Eq(points(Q), n)],
    source="the form of the functions in G, with the kernel as an inner product of features",
)
signs_as_coefficients = Cited(
    "definition-scaled-signs",
    Eq(coefficient(scaled_signs(c), j), c * sigma(j)),
    given=[j >= 1],
    source="the definition of a multiple of a list",
)
khintchine_kahane = Cited(
    "khintchine-kahane",
    Expectation(norm(signed_features(S))) >= sqrt(total_square(S) / 2),
    given=[Eq(points(S), n)],
    source="the Khintchine-Kahane inequality, as quoted by the paper; its best constant, 1/sqrt(2), is due "
    "to Latała and Oleszkiewicz",
)

larger_class = Statement(
    rademacher(F, n) >= rademacher(H, n),
    given=[n >= 1, subclass.holds(H, F), bounded.holds(H), bounded.holds(F)],
    proof=[
        complexity,
        complexity(F=H),
        ForEvery("each", k, [], [labels(F=H), inclusion(f=member(H, k)), supremum(f=member(H, k))]),
        Have("supremum", best_fit(H) <= best_fit(F), by="each"),
        Have("average", Expectation(best_fit(H)) <= Expectation(best_fit(F)), by="supremum"),
    ],
    name="larger-class",
)
