"""Theorem 6.1: the pseudo-dimension of a ball of radius Lam (proof in D.1).

The class is x -> <w, Phi(x)> for w in W. A bound for the paper's class is one for each subclass, so W is any
set of the weights that the paper allows.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import (
    Chain,
    Cited,
    Erratum,
    Have,
    Link,
    Model,
    Quantity,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import Abs, And, Eq, Expectation, ForAll, inner, norm, oo, sqrt, symbols

from .feature_maps import (
    S,
    Vector,
    Vectors,
    W,
    cross_terms,
    dot,
    each_point,
    feature,
    largest_square,
    linear_class,
    points,
    signed_features,
    term_by_term,
    total_square,
)
from .notation import T, d, r
from .random_signs import centred, i, sigma, signed_sum, unit

Lam, t, v, w = symbols("Lam t v w")
u = symbols("u", vector=True)


def _fitting(signs: Vector, weights: Vectors, features: Vectors, thresholds: Vector, margin: Any) -> Any:
    """A weight that takes these signs, each value at least the margin from its threshold; or None."""
    wanted = list(zip(signs, features, thresholds, strict=False))
    return next((w for w in weights if all(y * (dot(w, phi) - r) >= margin for y, phi, r in wanted)), None)


@cache
def _thresholds(weights: Vectors, features: Vectors, margin: Fraction) -> Vector:
    patterns = list(product((-1, 1), repeat=len(features)))
    tried = product(*(sorted({dot(w, phi) + margin for w in weights}) for phi in features))
    return next(rs for rs in tried if all(_fitting(y, weights, features, rs, margin) for y in patterns))


pseudo_dimension = Quantity(
    "linear_dimension",
    "the pseudo-dimension of the class W on the points S",
    lambda W, S: models.pseudo_dimension(linear_class(W, S)),
    integer=True,
)
canonical = Quantity(
    "canonical",
    "whether each function of W has min |f(x)| = 1 over S",
    lambda W, S: all(min(map(abs, row)) == 1 for row in linear_class(W, S).rows),
)
least_value = Quantity(
    "least_value",
    "the least |f(x)| over W and S",
    lambda W, S: min(map(abs, linear_class(W, S).values)),
)
shatters = Quantity(
    "shatters",
    "whether the functions of W take every pattern of signs on S",
    lambda W, S: models.vc_dimension(linear_class(W, S)) == len(S),
)
fat_shatters = Quantity(
    "fat_shatters",
    "whether W pseudo-shatters S with every value at least t from its threshold",
    lambda W, S, t: models.fat_shattering_dimension(linear_class(W, S), t) == len(S),
)
is_weight = Quantity("is_weight", "whether a vector is in W", lambda u, W: u in W)
threshold = Quantity(
    "threshold", "r_i, where W shatters S with the margin t", lambda W, S, t, i: _thresholds(W, S, t)[i - 1]
)
fat_witness = Quantity(
    "fat_witness",
    "a weight of W that takes the random signs, with the margin t from those thresholds",
    lambda outcome, W, S, t: _fitting(outcome[0], W, S, _thresholds(W, S, t), t),
    vector=True,
    random=True,
)
sign_witness = Quantity(
    "sign_witness",
    "a weight of W that takes the random signs",
    lambda outcome, W, S: _fitting(outcome[0], W, S, [0] * len(S), 0),
    vector=True,
    random=True,
)

in_the_balls = [r >= 0, Lam >= 0, largest_square(S) <= r**2, largest_square(W) <= Lam**2]

# As printed

_TENTH = Fraction(1, 10)
_FEATURES = ((0, 1, 0, 0), (1, 0, _TENTH, 0), (1, 0, 0, _TENTH))
_WEIGHTS = tuple((1, sign, a, b) for sign in (-1, 1) for a in (0, _TENTH) for b in (0, _TENTH))

printed = Statement(
    pseudo_dimension(W, S) <= r**2 * Lam**2,
    given=[*in_the_balls, canonical.holds(W, S)],
    counterexample=Model(
        "Eight functions pseudo-shatter three points, at the thresholds 0, 1.005 and 1.005.",
        W=_WEIGHTS,
        S=_FEATURES,
        r="sqrt(101/100)",
        Lam="sqrt(101/50)",
    ),
    expect="refuted",
    name="statement",
)
margin = Statement(
    fat_shatters.holds(W, S, 1),
    given=[Eq(pseudo_dimension(W, S), points(S)), canonical.holds(W, S)],
    counterexample=Model("Two of the points have the margin 0.005.", W=_WEIGHTS, S=_FEATURES),
    expect="refuted",
    name="margin",
    note="The first three displays of D.1, whatever the thresholds. The repair's chain has the rest.",
)

# Repaired

fat_weight, sign_weight = fat_witness(W, S, t), sign_witness(W, S)
fat_margins = ForAll(sigma(i) * (inner(fat_weight, feature(S, i)) - threshold(W, S, t, i)) >= t, each_point)

fat_shattered = Cited(
    "definition-fat-shattering",
    And(is_weight.holds(fat_weight, W), fat_margins),
    given=[t > 0, fat_shatters.holds(W, S, t)],
    source="the definition of shattering with a margin: fixed thresholds, and a weight for any signs",
)
shattered = Cited(
    "definition-shattering",
    And(
        is_weight.holds(sign_weight, W), ForAll(sigma(i) * inner(sign_weight, feature(S, i)) >= 0, each_point)
    ),
    given=[shatters.holds(W, S)],
    source="the definition of shattering: a weight for each choice of signs",
)
largest_weight = Cited(
    "definition-largest-weight",
    norm(u) ** 2 <= Lam**2,
    given=[is_weight.holds(u, W), largest_square(W) <= Lam**2],
    source="the definition of a supremum",
)
least_of_the_values = Cited(
    "definition-least-value",
    ForAll(Abs(inner(u, feature(S, i))) >= least_value(W, S), each_point),
    given=[is_weight.holds(u, W)],
    source="the definition of an infimum",
)

total = signed_features(S, points(S))
jensen = Statement(
    Expectation(norm(total)) <= sqrt(Expectation(norm(total) ** 2)),
    given=[points(S) >= 1],
    proof=[Have("finite", Expectation(norm(total)) < oo, by=cross_terms(n=points(S)))],
    name="jensen",
)


def chain_of_d_1(weight: Any, offset: Any, scale: Any) -> list[Any]:
    """From the steps "weight" and "margins" to the bound. The offsets do not depend on the signs."""
    offsets = signed_sum(offset, points(S))
    return [
        Chain(
            scale * points(S),
            Link("sum", "<=", signed_sum(inner(weight, feature(S, i)) - offset, points(S)), by="margins"),
            Link("linear", "==", inner(weight, total) - offsets),
            Link(
                "cauchy-schwarz", "<=", Lam * norm(total) - offsets, by=["weight", largest_weight(u=weight)]
            ),
            name="each-choice",
        ),
        Have(
            "second-moment", Eq(Expectation(norm(total) ** 2), total_square(S)), by=cross_terms(n=points(S))
        ),
        Have("first-moment", Expectation(norm(total)) <= sqrt(Expectation(norm(total) ** 2)), by=jensen),
        Have("offsets-are-finite", Expectation(offsets) < oo, by=centred(n=points(S))),
        Have("offsets", Eq(Expectation(offsets), 0), by=centred(n=points(S))),
        Chain(
            scale * points(S),
            Link("average", "<=", Lam * Expectation(norm(total)) - Expectation(offsets), by="each-choice"),
            Link("fair-signs", "==", Lam * Expectation(norm(total)), by="offsets"),
            Link("jensen", "<=", Lam * sqrt(Expectation(norm(total) ** 2)), by="first-moment"),
            Link("cross-terms", "==", Lam * sqrt(total_square(S)), by="second-moment"),
            Link("diagonal", "<=", Lam * r * sqrt(points(S)), by=term_by_term),
            name="chain",
        ),
    ]


fat_shattering = Statement(
    points(S) <= r**2 * Lam**2 / t**2,
    given=[*in_the_balls, t > 0, points(S) >= 1, fat_shatters.holds(W, S, t)],
    proof=[
        Have("weight", is_weight.holds(fat_weight, W), by=fat_shattered),
        Have("margins", fat_margins, by=fat_shattered),
        *chain_of_d_1(fat_weight, threshold(W, S, t, i), t),
        Have("square", points(S) <= r**2 * Lam**2 / t**2, by="chain"),
    ],
    name="fat-shattering",
    note="So the fat-shattering dimension at the scale t is at most r**2*Lam**2/t**2.",
)
vc_dimension = Statement(
    points(S) <= r**2 * Lam**2,
    given=[*in_the_balls, points(S) >= 1, least_value(W, S) >= 1, shatters.holds(W, S)],
    proof=[
        Have("weight", is_weight.holds(sign_weight, W), by=shattered),
        Have(
            "margins",
            ForAll(sigma(i) * (inner(sign_weight, feature(S, i)) - 0) >= 1, each_point),
            by=["weight", shattered, least_of_the_values(u=sign_weight), unit(n=points(S))],
        ),
        *chain_of_d_1(sign_weight, 0, 1),
        Have("square", points(S) <= r**2 * Lam**2, by="chain"),
    ],
    name="vc-dimension",
    note="So the printed bound holds for the VC dimension of the signs of the class.",
)

STEPS = [
    Step(
        "theorem-6.1/norm-of-difference",
        Abs(w - v) <= Lam,
        given=[Lam >= 0, Abs(w) <= Lam, Abs(v) <= Lam],
        expect="refuted",
        note="Two weights in the ball can be a diameter apart.",
    ),
    Step(
        "theorem-6.1/norm-of-difference",
        Abs(w - v) <= 2 * Lam,
        given=[Lam >= 0, Abs(w) <= Lam, Abs(v) <= Lam],
        variant="repaired",
    ),
    Step(
        "theorem-6.1/trace",
        Lam * sqrt(T) <= Lam * r * sqrt(d),
        given=[Lam >= 0, r > 0, d >= 1, T >= 0, T <= d * r**2],
    ),
    Step("theorem-6.1/solve", d <= r**2 * Lam**2, given=[Lam >= 0, r > 0, d >= 1, d <= Lam * r * sqrt(d)]),
]

RESULT = Theorem(
    "theorem-6.1",
    "Pseudo-dimension of a ball",
    printed=[printed, margin],
    repaired=[fat_shattering, vc_dimension],
    erratum=Erratum(
        "false",
        "With the pseudo-dimension of Definition 3.2 the bound fails: min |f| = 1 keeps the values away from "
        "0, but not from other thresholds. The same argument gives the printed bound for the VC dimension of "
        "sgn(f), which may be what was meant, and r**2*Lam**2/t**2 for the fat-shattering dimension at the "
        "scale t. Our source is a transcription, which may have lost a sgn. Both repairs are "
        "derived from definitions alone, which are taken as given: shattering with and without a margin, "
        "independent signs, the trace, and the largest norm and least value in a set.",
    ),
    asides=STEPS,
)
