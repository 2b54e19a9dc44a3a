"""Theorem 6.1: the pseudo-dimension of a ball of radius Lam (proof in D.1).

The kernel is the member h of Ks. A bound for the paper's class is one for each subclass, so F is any class of
functions that the paper allows.
"""

from fractions import Fraction
from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import (
    Chain,
    Define,
    Erratum,
    Have,
    Link,
    Model,
    Obtain,
    Show,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.models import FunctionClass, KernelClass
from symbolic_dkl.written import Abs, Eq, Exists, Expectation, ForAll, Sum, norm, sqrt

from . import finite
from .complexities import signed_moments, signed_sum
from .dimensions import clearance, fits, pdim, realises, shatters
from .kernel_classes import diagonal_at_most, in_space, valid
from .kernel_spaces import combined, correlation, length, short_on_average
from .notation import D, F, Ks, Lam, R, T, d, h, i, k, n, r, s, sigma, t, v, w, x
from .objects import constant, dot, item, signs, value
from .samples import fair, fair_signs

in_one_ball = Define(
    "in_one_ball",
    (F, Ks, h, w),
    ForAll(in_space.holds(F, k, Ks, h, w), k),
    "each member of F has norm at most w for the kernel with the label h",
    computed=lambda F, Ks, h, w: all(finite.in_space(F, k, Ks, h, w) for k in range(len(F))),
)
_size = Abs(value(F, k, x))
away_from_zero = Define(
    "away_from_zero",
    F,
    ForAll(ForAll(_size >= 1, x), k),
    "|f(x)| >= 1 throughout F",
    computed=lambda F: min(map(abs, F.values)) >= 1,
)
reaches_one = Define(
    "reaches_one",
    F,
    ForAll(Exists(Eq(_size, 1), x), k),
    "each member of F has |f(x)| = 1 somewhere",
    computed=lambda F: all(1 in map(abs, row) for row in F.rows),
)
fat_shattered = Define(
    "fat_shattered",
    (F, n, t),
    Exists(Exists(shatters.holds(F, D, R, n, t), R), D),
    "F pseudo-shatters some n points with every value at least t from its threshold",
    computed=lambda F, n, t: n <= models.fat_shattering_dimension(F, t),
)
sign_shattered = Define(
    "sign_shattered",
    (F, n),
    Exists(shatters.holds(F, D, constant(0), n, 0), D),
    "the signs of F shatter some n points",
    computed=lambda F, n: n <= models.vc_dimension(F),
)

BALL = [valid.holds(Ks), diagonal_at_most.holds(Ks, r**2), in_one_ball.holds(F, Ks, h, Lam), r >= 0, Lam >= 0]
CANONICAL = [away_from_zero.holds(F), reaches_one.holds(F)]

# As printed


def _products(vectors: Any) -> list[list[Any]]:
    return [[sum(a * b for a, b in zip(one, phi, strict=True)) for phi in _FEATURES] for one in vectors]


_TENTH = Fraction(1, 10)
_FEATURES = ((0, 1, 0, 0), (1, 0, _TENTH, 0), (1, 0, 0, _TENTH))
_FUNCTIONS = FunctionClass(
    _products((1, sign, a, b) for sign in (-1, 1) for a in (0, _TENTH) for b in (0, _TENTH))
)

printed = Statement(
    pdim(F) <= r**2 * Lam**2,
    given=[*BALL, *CANONICAL],
    counterexample=Model(
        "Eight functions pseudo-shatter three points, at the thresholds 0, 1.005 and 1.005.",
        F=_FUNCTIONS,
        Ks=KernelClass([_products(_FEATURES)]),
        h=0,
        r="1.005",
        Lam="1.422",
    ),
    expect="refuted",
    name="statement",
)
margin = Statement(
    fat_shattered.holds(F, n, 1),
    given=[Eq(pdim(F), n), *CANONICAL],
    counterexample=Model("Two of the points have the margin 0.005.", F=_FUNCTIONS, n=3),
    expect="refuted",
    name="margin",
    note="The first three displays of D.1, whatever the thresholds. The repair's chain has the rest.",
)

# Repaired


def _total(entry: Any) -> Any:
    return Sum(item(s, i) * entry, (i, 1, n))


each_choice = Statement(
    t * n <= Lam * norm(combined) - dot(s, R, n),
    given=[in_one_ball.holds(F, Ks, h, Lam), shatters.holds(F, D, R, n, t), signs.holds(s, n), n >= 1],
    proof=[
        shatters.means(),
        Obtain("member", k, by=fits.means()),
        Show("margins", ForAll(clearance(F, k) >= t, (i, 1, n)), i, [realises.means()]),
        in_one_ball.means(w=Lam),
        Chain(
            t * n,
            Link("sum", "<=", _total(value(F, k, item(D, i))) - _total(item(R, i)), by="margins"),
            Link(
                "fold", "==", signed_sum(F, k, D, n, s) - dot(s, R, n), by=[signed_sum.means(), dot.means()]
            ),
            Link("cauchy-schwarz", "<=", Lam * norm(combined) - dot(s, R, n), by=correlation(w=Lam)),
        ),
    ],
    name="each-choice",
)

SHATTERED = [*BALL, n >= 1, fair.holds(n)]
chain_of_d_1 = Statement(
    n <= r**2 * Lam**2 / t**2,
    given=[*SHATTERED, shatters.holds(F, D, R, n, t), t > 0],
    proof=[
        fair_signs,
        Have("thresholds", Eq(Expectation(dot(sigma, R, n)), 0), by=signed_moments),
        short_on_average(A=r),
        Chain(
            t * n,
            Link(
                "average",
                "<=",
                Lam * Expectation(length) - Expectation(dot(sigma, R, n)),
                by=each_choice(s=sigma),
            ),
            Link("jensen", "<=", Lam * r * sqrt(n), by="thresholds"),
            name="chain",
        ),
        Have("square", n <= r**2 * Lam**2 / t**2, by="chain"),
    ],
    name="chain-of-D.1",
)
fat_shattering = Statement(
    n <= r**2 * Lam**2 / t**2,
    given=[*SHATTERED, fat_shattered.holds(F, n, t), t > 0],
    proof=[Obtain("points", D, by=fat_shattered.means()), Obtain("thresholds", R, by="points"), chain_of_d_1],
    name="fat-shattering",
    note="So the fat-shattering dimension at the scale t is at most r**2*Lam**2/t**2.",
)

zeros = constant(0)
by_at_least_one = Statement(
    fits.holds(F, D, zeros, s, n, 1),
    given=[fits.holds(F, D, zeros, s, n, 0), away_from_zero.holds(F), signs.holds(s, n)],
    proof=[
        Obtain("member", k, by=fits.means(R=zeros, t=0)),
        Show(
            "points",
            realises.holds(F, k, D, zeros, s, n, 1),
            i,
            [
                realises.means(R=zeros, t=0),
                constant.means(0),
                signs.means(),
                away_from_zero.means(x=item(D, i)),
            ],
        ),
        fits.met(R=zeros, t=1),
    ],
    name="by-at-least-one",
)
vc_dimension = Statement(
    n <= r**2 * Lam**2,
    given=[*SHATTERED, sign_shattered.holds(F, n), away_from_zero.holds(F)],
    proof=[
        Obtain("points", D, by=sign_shattered.means()),
        Show("margin", shatters.holds(F, D, zeros, n, 1), s, [shatters.means(R=zeros, t=0), by_at_least_one]),
        chain_of_d_1(R=zeros, t=1),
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
        "scale t. Our source is a transcription, which may have lost a sgn.",
    ),
    asides=STEPS,
)
