"""Lemma 5.2: the risk bound from the Rademacher chaos complexity U."""

from typing import Any

from symbolic_dkl.derivations import Argued, Chain, Cited, Erratum, Have, Link, Statement, Step, Theorem
from symbolic_dkl.written import Abs, And, Eq, Max, Min, Sum, exp, log, sqrt, symbols

from .kernel_classes import Ks, P, U_n, diagonal, quadratic, size
from .notation import A, T, delta, gamma, lam, n
from .ramp_risks import (
    LIKELY,
    F,
    Phi,
    Phi_mean,
    Phi_quantile,
    Q,
    R_cost,
    R_mean,
    Z,
    belongs,
    empirical,
    f,
    in_ball,
    inputs,
    mean_sign,
    only_signs,
    risk,
)

a, b, loss, U, u, w = symbols("a b loss U u w")
i = symbols("i", integer=True)


def ramp(margin: Any) -> Any:
    return Min(1, Max(0, 1 - margin / gamma))


supremum = Cited(
    "supremum",
    risk - empirical <= Phi(F, Q, Z, gamma),
    given=[belongs.holds(f, F), gamma > 0, size(Z) >= 1],
    source="a supremum bounds each of its terms",
)
mcdiarmid = Cited(
    "mcdiarmid",
    Phi_quantile(F, Q, n, gamma, delta) <= Phi_mean(F, Q, n, gamma) + sqrt(log(1 / delta) / (2 * n)),
    given=[gamma > 0, delta > 0, delta < 1, n >= 1],
    source="McDiarmid's inequality, for the largest deviation of costs in [0, 1]; eq (6)",
)
symmetrisation = Cited(
    "symmetrisation",
    Phi_mean(F, Q, n, gamma) <= 2 * R_cost(F, Q, n, gamma, 0),
    given=[gamma > 0, n >= 1],
    source="the symmetrisation inequality; eq (7)",
)
centring = Cited(
    "centring",
    R_cost(F, Q, n, gamma, 0) <= R_cost(F, Q, n, gamma, 1) + mean_sign(n),
    given=[gamma > 0, n >= 1],
    source="the triangle inequality; the first line of eq (8)",
)
contraction = Cited(
    "contraction",
    R_cost(F, Q, n, gamma, 1) <= 2 / gamma * R_mean(F, inputs(Q), n),
    given=[gamma > 0, n >= 1],
    source="the contraction inequality of Ledoux & Talagrand, for the centred cost; eq (8)",
)
random_signs = Cited(
    "random-signs",
    mean_sign(n) <= 1 / sqrt(n),
    given=[n >= 1],
    source="Jensen's inequality, for a mean of n independent signs; eq (8)",
)
means_of_norms = Cited(
    "means-of-norms",
    And(U_n(Ks, P, n) >= 0, quadratic(Ks, P, n) >= 0),
    given=[n >= 1, diagonal(Ks) <= A**2],
    source="Definition 3.4, and positive semidefiniteness: both are means of non-negative numbers",
)
reproducing = Cited(
    "reproducing",
    R_mean(F, P, n) <= w * sqrt(quadratic(Ks, P, n)) / n,
    given=[in_ball.holds(F, Ks, w), w > 0, n >= 1, diagonal(Ks) <= A**2],
    source="the reproducing property, with the inequalities of Cauchy-Schwarz and Jensen; eq (9)",
)
chaos_and_trace = Argued(
    "lemma-5.2/chaos-and-trace",
    quadratic(Ks, P, n) <= 2 * n * U_n(Ks, P, n) + n * A**2,
    given=[diagonal(Ks) <= A**2, n >= 1],
    argument="The sum of e_i e_j K(x_i, x_j) is the trace, which is at most n*A**2, plus twice the sum over"
    " i < j. Bound the latter by its largest absolute value in the class, and average.",
)

chaos = U_n(Ks, inputs(Q), n)
confidence = sqrt(log(1 / delta) / (2 * n))
other_terms = 4 * A / (lam * gamma * sqrt(n)) + confidence + 2 / sqrt(n)
claim = risk <= empirical + 4 / (lam * gamma) * sqrt(2 * chaos / n) + other_terms
SETTING = [*LIKELY, lam > 0, diagonal(Ks) <= A**2, A > 0]

ball_bound = sqrt(2 * chaos / n) / lam + A / (lam * sqrt(n))
mean_bound = 4 / (gamma * lam) * sqrt(2 * chaos / n) + 4 * A / (gamma * lam * sqrt(n)) + 2 / sqrt(n)

repaired = Statement(
    claim,
    given=[*SETTING, in_ball.holds(F, Ks, 1 / lam)],
    proof=[
        means_of_norms(P=inputs(Q)),
        Chain(
            R_mean(F, inputs(Q), n),
            Link(
                "reproduce",
                "<=",
                sqrt(quadratic(Ks, inputs(Q), n)) / (lam * n),
                by=reproducing(P=inputs(Q), w=1 / lam),
            ),
            Link("split", "<=", sqrt(2 * n * chaos + n * A**2) / (lam * n), by=chaos_and_trace(P=inputs(Q))),
            Link("two-roots", "<=", ball_bound),
            name="eq-9",
        ),
        Chain(
            Phi_mean(F, Q, n, gamma),
            Link("eq-7", "<=", 2 * R_cost(F, Q, n, gamma, 0), by=symmetrisation),
            Link("centre", "<=", 2 * (R_cost(F, Q, n, gamma, 1) + mean_sign(n)), by=centring),
            Link(
                "eq-8",
                "<=",
                2 * (2 / gamma * R_mean(F, inputs(Q), n) + 1 / sqrt(n)),
                by=[contraction, random_signs],
            ),
            Link("ball", "<=", 2 * (2 / gamma * ball_bound + 1 / sqrt(n)), by="eq-9"),
            Link("collect", "==", mean_bound),
            name="mean-deviation",
        ),
        Chain(
            risk,
            Link("deviation", "<=", empirical + Phi(F, Q, Z, gamma), by=supremum),
            Link("concentrate", "<=", empirical + Phi_mean(F, Q, n, gamma) + confidence, by=mcdiarmid),
            Link("combine", "<=", empirical + mean_bound + confidence, by="mean-deviation"),
        ),
    ],
    expect="argued",
)

printed = Statement(
    claim,
    given=[*SETTING, only_signs.holds(F)],
    proof=[
        Have(
            "in-ball",
            in_ball.holds(F, Ks, 1 / lam),
            expect="unknown",
            note="The proof is about this ball. No hypothesis ties F to the kernels or to lam.",
        ),
        Have("bound", claim, by=["in-ball", repaired]),
    ],
    expect="gap",
)

STEPS = [
    Step(
        "lemma-5.2/norm",
        w <= 1 / lam,
        given=[lam > 0, w >= 0, loss >= 0, loss + lam * w <= 1],
        note="The norm w of the regularised minimiser.",
    ),
    Step("lemma-5.2/bounded-difference", Abs(ramp(a) - ramp(b)) / n <= 1 / n, given=[gamma > 0, n >= 1]),
    Step(
        "lemma-5.2/eq-6",
        Eq(exp(-2 * sqrt(log(1 / delta) / (2 * n)) ** 2 / (n * (1 / n) ** 2)), delta),
        given=[n >= 1, delta > 0, delta < 1],
        note="McDiarmid's tail, solved for the deviation.",
    ),
    Step("lemma-5.2/ramp-lipschitz", Abs(ramp(a) - ramp(b)) <= Abs(a - b) / gamma, given=[gamma > 0]),
    Step(
        "lemma-5.2/eq-8-constant",
        sqrt((1 / n) * Sum(1, (i, 1, n))) <= 1 / sqrt(n),
        given=[n >= 1],
        expect="refuted",
        note="A typo in the middle term: both ends of (8) hold.",
    ),
    Step(
        "lemma-5.2/eq-8-constant",
        sqrt((1 / n**2) * Sum(1, (i, 1, n))) <= 1 / sqrt(n),
        given=[n >= 1],
        variant="repaired",
        note="The normaliser is 1/n**2.",
    ),
    Step(
        "lemma-5.2/eq-9-split",
        sqrt(Abs(2 * n * u + T)) / n <= sqrt(2 * Abs(u) / n) + sqrt(T) / n,
        given=[n >= 1, T >= 0],
        note="The quadratic form splits into the chaos u and the trace T.",
    ),
    Step(
        "lemma-5.2/eq-9-trace",
        sqrt(T) / (lam * n) <= A / (lam * sqrt(n)),
        given=[n >= 1, lam > 0, A > 0, T >= 0, T <= n * A**2],
    ),
    Step(
        "lemma-5.2/eq-10",
        Eq(
            2 * ((2 / gamma) * (sqrt(2 * U / n) / lam + A / (lam * sqrt(n))) + 1 / sqrt(n)),
            4 / (gamma * lam) * sqrt(2 * U / n) + 4 * A / (gamma * lam * sqrt(n)) + 2 / sqrt(n),
        ),
        given=[n >= 1, lam > 0, gamma > 0, A > 0, U >= 0],
        note="(8) and (9), put into (7).",
    ),
]

RESULT = Theorem(
    "lemma-5.2",
    "Risk from the chaos complexity",
    printed=printed,
    erratum=Erratum(
        "slip",
        "The statement speaks of any class of signs, while its proof is about the real functions of norm at"
        " most 1/lam for some kernel of the class. It holds for those, and they include the regularised"
        " minimiser. The middle term of eq (8) needs 1/n**2, which may be a fault of the transcription.",
    ),
    repaired=repaired,
    asides=STEPS,
)
