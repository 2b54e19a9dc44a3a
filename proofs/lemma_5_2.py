"""Lemma 5.2: the risk bound from the Rademacher chaos complexity U."""

from typing import Any

from symbolic_dkl.derivations import (
    Argued,
    Chain,
    Cited,
    Erratum,
    ForEvery,
    Have,
    Link,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import Abs, Eq, Expectation, Max, Min, Sum, exp, log, oo, sqrt, symbols

from .kernel_balls import ball_complexity, chaos_is_not_negative
from .kernel_classes import VALID, Ks, U_n, diagonal, size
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
    cost,
    empirical,
    f,
    in_ball,
    inputs,
    mean_sign,
    only_signs,
    risk,
)
from .random_signs import centred, draw, i, independent, k, largest, sigma, signed_sum, unit

a, b, loss, U, u, w = symbols("a b loss U u w")


def ramp(margin: Any) -> Any:
    return Min(1, Max(0, 1 - margin / gamma))


supremum = Cited(
    "definition-largest-deviation",
    Abs(risk - empirical) <= Phi(F, Q, Z, gamma),
    given=[belongs.holds(f, F), gamma > 0, size(Z) >= 1],
    source="the definition of Phi in C.2: a supremum bounds each of its terms",
)
mcdiarmid = Argued(
    "mcdiarmid",
    Phi_quantile(F, Q, n, gamma, delta) <= Phi_mean(F, Q, n, gamma) + sqrt(log(1 / delta) / (2 * n)),
    given=[gamma > 0, delta > 0, delta < 1, n >= 1],
    argument="McDiarmid's inequality, for the largest deviation of costs in [0, 1]; eq (6)",
)
symmetrisation = Argued(
    "symmetrisation",
    Phi_mean(F, Q, n, gamma) <= 2 * R_cost(F, Q, n, gamma, 0),
    given=[gamma > 0, n >= 1],
    argument="the symmetrisation inequality; eq (7)",
)
contraction = Argued(
    "contraction",
    R_cost(F, Q, n, gamma, 1) <= 2 / gamma * R_mean(F, inputs(Q), n),
    given=[gamma > 0, n >= 1],
    argument="the contraction inequality of Ledoux & Talagrand, for the centred cost; eq (8)",
)


def signed_cost(shift: Any) -> Any:
    return signed_sum(cost(F, k, draw(Q, i), gamma) - shift)


def cost_sum(shift: Any) -> Any:
    return Abs(signed_cost(shift) / n)


sign_sum = Sum(sigma(i), (i, 1, n))
cost_complexity = Cited(
    "definition-3.3-costs",
    Eq(R_cost(F, Q, n, gamma, a), Expectation(largest(cost_sum(a)))),
    given=[gamma > 0, n >= 1],
    source="Definition 3.3 of the paper, for the costs less a constant",
)
absolute_mean = Cited(
    "definition-mean-sign",
    Eq(mean_sign(n), Expectation(Abs(sign_sum / n))),
    given=[n >= 1],
    source="the definition of the last term in the first line of eq (8)",
)

centring = Statement(
    R_cost(F, Q, n, gamma, 0) <= R_cost(F, Q, n, gamma, 1) + mean_sign(n),
    given=[gamma > 0, n >= 1],
    proof=[
        cost_complexity(a=0),
        cost_complexity(a=1),
        absolute_mean,
        ForEvery(
            "each",
            k,
            [],
            [
                Have("linear", Eq(signed_cost(0), signed_cost(1) + sign_sum)),
                Have("triangle", cost_sum(0) <= cost_sum(1) + Abs(sign_sum / n), by="linear"),
            ],
        ),
        Have("supremum", largest(cost_sum(0)) <= largest(cost_sum(1)) + Abs(sign_sum / n), by="each"),
        Have(
            "average",
            Expectation(largest(cost_sum(0)))
            <= Expectation(largest(cost_sum(1))) + Expectation(Abs(sign_sum / n)),
            by="supremum",
        ),
    ],
    name="centring",
)
random_signs = Statement(
    mean_sign(n) <= 1 / sqrt(n),
    given=[n >= 1],
    proof=[
        absolute_mean,
        Have("bounded", Abs(sign_sum) <= n, by=unit),
        Have("finite", Expectation(sign_sum**2) < oo, by="bounded"),
        Have("variance", Eq(Expectation(sign_sum**2), n), by=[unit, centred, independent]),
        Chain(
            mean_sign(n),
            Link("unfold", "==", Expectation(Abs(sign_sum / n))),
            Link("jensen", "<=", sqrt(Expectation(sign_sum**2)) / n),
            Link("root", "==", 1 / sqrt(n), by="variance"),
        ),
    ],
    name="random-signs",
)

chaos = U_n(Ks, inputs(Q), n)
confidence = sqrt(log(1 / delta) / (2 * n))
other_terms = 4 * A / (lam * gamma * sqrt(n)) + confidence + 2 / sqrt(n)
claim = risk <= empirical + 4 / (lam * gamma) * sqrt(2 * chaos / n) + other_terms
SETTING = [*LIKELY, lam > 0, diagonal(Ks) <= A**2, A > 0, VALID]

ball_bound = sqrt(2 * chaos / n) / lam + A / (lam * sqrt(n))
mean_bound = 4 / (gamma * lam) * sqrt(2 * chaos / n) + 4 * A / (gamma * lam * sqrt(n)) + 2 / sqrt(n)

repaired = Statement(
    claim,
    given=[*SETTING, in_ball.holds(F, Ks, 1 / lam)],
    proof=[
        chaos_is_not_negative(P=inputs(Q)),
        Chain(
            R_mean(F, inputs(Q), n),
            Link(
                "split",
                "<=",
                sqrt(2 * n * chaos + n * A**2) / (lam * n),
                by=ball_complexity(P=inputs(Q), w=1 / lam),
            ),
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
        " minimiser. The middle term of eq (8) needs 1/n**2, which may be a fault of the transcription."
        " The repair assumes eqs (6) to (8), and cites"
        " the Moore-Aronszajn theorem with its reproducing property. It takes as given"
        " Definitions 3.3 and 3.4, that these means exist for bounded kernels, and the definitions of"
        " independent signs, the ball and a supremum.",
    ),
    repaired=repaired,
    asides=STEPS,
)
