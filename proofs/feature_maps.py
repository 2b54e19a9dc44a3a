"""Quantities of points in a feature space, and the facts on random signs that D.1 and E.1 share.

S, P and Q are finite lists of feature vectors Phi(x_1), ..., Phi(x_n), and W is a set of weight vectors of
the same space. Expectations are over independent uniform signs y_1, ..., y_n.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product

from symbolic_dkl import models
from symbolic_dkl.derivations import Argued, Cited, Quantity
from symbolic_dkl.written import And, Eq, symbols

Vector = Sequence[int | Fraction]
Vectors = Sequence[Vector]

S, W = symbols("S W")


def dot(u: Vector, v: Vector) -> Fraction:
    return Fraction(sum(a * b for a, b in zip(u, v, strict=True)))


def signed_sums(features: Vectors) -> list[Vector]:
    """The sum of y_i Phi(x_i), for each choice of signs."""
    columns = list(zip(*features, strict=True))
    return [[dot(y, column) for column in columns] for y in product((-1, 1), repeat=len(features))]


def squares(vectors: Vectors) -> list[Fraction]:
    return [dot(v, v) for v in vectors]


def mean(values: Sequence[Fraction]) -> Fraction:
    return sum(values, Fraction(0)) / len(values)


def mean_root(values: Iterable[Fraction]) -> str:
    """As claim text, since the roots are seldom rational."""
    roots = [f"sqrt({value})" for value in values]
    return f"({' + '.join(roots)})/{len(roots)}"


def linear_class(weights: Vectors, features: Vectors) -> models.FunctionClass:
    return models.FunctionClass([dot(w, phi) for phi in features] for w in weights)


points = Quantity("points", "how many points a list has", len, integer=True)
largest_square = Quantity("largest_square", "the largest squared norm in a set", lambda S: max(squares(S)))
total_square = Quantity("total_square", "the sum of K(x_i, x_i)", lambda S: sum(squares(S)))
mean_norm = Quantity(
    "mean_norm", "E of the norm of the sum of y_i Phi(x_i)", lambda S: mean_root(squares(signed_sums(S)))
)
mean_square = Quantity(
    "mean_square", "E of the squared norm of the sum of y_i Phi(x_i)", lambda S: mean(squares(signed_sums(S)))
)

jensen = Cited(
    "jensen-for-a-norm",
    And(mean_norm(S) >= 0, mean_norm(S) ** 2 <= mean_square(S)),
    source="Jensen's inequality, for the square of a norm",
)
cross_terms = Cited(
    "bienayme",
    Eq(mean_square(S), total_square(S)),
    source="Bienaymé's identity: independent centred terms have no cross terms",
)
term_by_term = Argued(
    "sum-of-the-diagonal",
    And(total_square(S) >= 0, total_square(S) <= points(S) * largest_square(S)),
    argument="Each of the terms lies between 0 and the largest.",
)
