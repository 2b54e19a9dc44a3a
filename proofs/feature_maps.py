"""Quantities of points in a feature space, and the facts on random signs that D.1 and E.1 share.

S, P and Q are finite lists of feature vectors Phi(x_1), ..., Phi(x_n), and W is a set of weight vectors of
the same space. Expectations are over independent uniform signs.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import Chain, Cited, Have, Link, Quantity, Statement
from symbolic_dkl.written import Eq, Expectation, ForAll, Sum, norm, oo, symbols

from .notation import n
from .random_signs import centred, i, independent, signed_sum, unit

Vector = Sequence[int | Fraction]
Vectors = Sequence[Vector]

S, W = symbols("S W")


def dot(u: Vector, v: Vector) -> Fraction:
    return Fraction(sum(a * b for a, b in zip(u, v, strict=True)))


def squares(vectors: Vectors) -> list[Fraction]:
    return [dot(v, v) for v in vectors]


def linear_class(weights: Vectors, features: Vectors) -> models.FunctionClass:
    return models.FunctionClass([dot(w, phi) for phi in features] for w in weights)


points = Quantity("points", "how many points a list has", len, integer=True)
largest_square = Quantity("largest_square", "the largest squared norm in a set", lambda S: max(squares(S)))
total_square = Quantity("total_square", "the sum of K(x_i, x_i)", lambda S: sum(squares(S)))
feature = Quantity("feature", "Phi(x_i), the i-th vector of a list", lambda S, i: S[i - 1], vector=True)


def signed_features(features: Any, count: Any = n) -> Any:
    return signed_sum(feature(features, i), count)


each_point = (i, 1, points(S))

trace = Cited(
    "definition-trace",
    Eq(total_square(S), Sum(norm(feature(S, i)) ** 2, each_point)),
    source="the definition of the trace of a Gram matrix",
)
largest_feature = Cited(
    "definition-largest-feature",
    ForAll(norm(feature(S, i)) ** 2 <= largest_square(S), each_point),
    source="the definition of a maximum",
)

term_by_term = Statement(
    total_square(S) <= points(S) * largest_square(S),
    given=[points(S) >= 1],
    proof=[
        Chain(
            total_square(S),
            Link("unfold", "==", Sum(norm(feature(S, i)) ** 2, each_point), by=trace),
            Link("terms", "<=", points(S) * largest_square(S), by=largest_feature),
        )
    ],
    name="diagonal",
)
cross_terms = Statement(
    Eq(Expectation(norm(signed_features(S)) ** 2), total_square(S)),
    given=[n >= 1, Eq(points(S), n)],
    proof=[
        Have("bounded", norm(signed_features(S)) <= Sum(norm(feature(S, i)), (i, 1, n)), by=unit),
        Have("finite", Expectation(norm(signed_features(S)) ** 2) < oo, by="bounded"),
        Chain(
            Expectation(norm(signed_features(S)) ** 2),
            Link(
                "cross-terms", "==", Sum(norm(feature(S, i)) ** 2, (i, 1, n)), by=[unit, centred, independent]
            ),
            Link("fold", "==", total_square(S), by=trace),
        ),
    ],
    name="bienayme",
)
