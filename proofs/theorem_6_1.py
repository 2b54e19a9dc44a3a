"""Theorem 6.1: the pseudo-dimension of a ball of radius Lam (proof in D.1).

The class is x -> <w, Phi(x)> for w in W. A bound for the paper's class is one for each subclass, so W is any
set of the weights that the paper allows.
"""

from fractions import Fraction

from symbolic_dkl import models
from symbolic_dkl.derivations import (
    Argued,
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
from symbolic_dkl.written import Abs, Eq, sqrt, symbols

from .feature_maps import (
    S,
    W,
    cross_terms,
    dot,
    jensen,
    largest_square,
    linear_class,
    mean,
    mean_norm,
    mean_square,
    points,
    signed_sums,
    term_by_term,
    total_square,
)
from .notation import T, d, r

Lam, t, v, w = symbols("Lam t v w")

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
correlation = Quantity(
    "correlation",
    "E of the supremum over W of <w, sum of y_i Phi(x_i)>",
    lambda W, S: mean([max(dot(w, total) for w in W) for total in signed_sums(S)]),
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

thresholds_average_out = Argued(
    "thresholds-average-out",
    t * points(S) <= correlation(W, S),
    given=[t > 0, fat_shatters.holds(W, S, t)],
    argument="For each y some w has y_i (<w, Phi(x_i)> - r_i) >= t at every point. Sum over i and average "
    "over y: the thresholds do not depend on y, so each y_i r_i has mean 0.",
)
cauchy_schwarz = Cited(
    "cauchy-schwarz-in-a-ball",
    correlation(W, S) <= Lam * mean_norm(S),
    given=[Lam >= 0, largest_square(W) <= Lam**2],
    source="the Cauchy-Schwarz inequality, for each choice of signs",
)
signs_have_a_margin = Argued(
    "signs-have-a-margin",
    fat_shatters.holds(W, S, t),
    given=[t > 0, shatters.holds(W, S), least_value(W, S) >= t],
    argument="Take every threshold to be 0.",
)

fat_shattering = Statement(
    points(S) <= r**2 * Lam**2 / t**2,
    given=[*in_the_balls, t > 0, points(S) >= 1, fat_shatters.holds(W, S, t)],
    proof=[
        Chain(
            t * points(S),
            Link("sum", "<=", correlation(W, S), by=thresholds_average_out),
            Link("cauchy-schwarz", "<=", Lam * mean_norm(S), by=cauchy_schwarz),
            Link("jensen", "<=", Lam * sqrt(mean_square(S)), by=jensen),
            Link("cross-terms", "==", Lam * sqrt(total_square(S)), by=[cross_terms, term_by_term]),
            Link("diagonal", "<=", Lam * r * sqrt(points(S)), by=term_by_term),
            name="chain",
        ),
        Have("square", points(S) <= r**2 * Lam**2 / t**2, by="chain"),
    ],
    expect="argued",
    name="fat-shattering",
    note="So the fat-shattering dimension at the scale t is at most r**2*Lam**2/t**2.",
)
vc_dimension = Statement(
    points(S) <= r**2 * Lam**2,
    given=[*in_the_balls, points(S) >= 1, least_value(W, S) >= 1, shatters.holds(W, S)],
    proof=[
        Have("unit-margin", points(S) <= r**2 * Lam**2, by=[signs_have_a_margin(t=1), fat_shattering(t=1)])
    ],
    expect="argued",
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
        "scale t. Our source is a transcription, which may have lost a sgn.",
    ),
    asides=STEPS,
)
