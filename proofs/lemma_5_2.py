"""Lemma 5.2: the risk bound from the Rademacher chaos complexity U."""

from typing import Any

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Show, Statement, Step, Theorem
from symbolic_dkl.written import (
    Abs,
    And,
    Eq,
    Expectation,
    ForAll,
    Max,
    Min,
    Probability,
    Sum,
    exp,
    log,
    sqrt,
    symbols,
)

from .citations import symmetrisation
from .complexities import as_a_mean, rademacher
from .generalities import mean_of_a_root, outside_the_tail
from .kernel_balls import ball_complexity, bounded_chaos, mean_chaos, on_the_draws
from .kernel_classes import KERNELS, U_D, U_n, in_ball
from .kernel_spaces import bounded_ball
from .margin_costs import UNIT_LOSS, concentration, confidence, contracted, largest, loss, lowering
from .minimisers import minimiser
from .notation import A, D, F, G, Ks, P, T, a, b, delta, gamma, h, i, lam, n, u, w
from .objects import takes_signs
from .samples import (
    Z,
    costs_are_bounded,
    deviation,
    each_deviation,
    fair,
    gap,
    gap_bounds,
    iid,
    inputs,
    worst_gap,
)

cost, U = symbols("cost U")


def ramp(margin: Any) -> Any:
    return Min(1, Max(0, 1 - margin / gamma))


one_side = Statement(
    worst_gap(G, P, D, n) <= largest(D),
    given=UNIT_LOSS,
    proof=[
        Show("each", ForAll(gap(G, h) <= largest(D), h), h, [each_deviation(k=h)]),
        gap_bounds(b=largest(D)),
    ],
    name="one-side",
)

BALL = [*KERNELS, lam > 0, in_ball.holds(F, Ks, 1 / lam), gamma > 0, n >= 1, fair.holds(n)]
factor = 2 / (gamma * lam * n)


def by_chaos(complexity: Any) -> Any:
    return factor * sqrt(2 * n * complexity + n * A**2) + 1 / sqrt(n)


_on_a_sample, _of_the_ball = rademacher(loss, D, n), rademacher(F, inputs(D), n)
one_sample = Statement(
    And(_on_a_sample >= 0, _on_a_sample <= by_chaos(U_D(Ks, inputs(D), n))),
    given=BALL,
    proof=[
        *(bounded_ball(w=1 / lam), costs_are_bounded, lowering(G=loss)),
        Have("sign", _on_a_sample >= 0, by=as_a_mean(F=loss, B=1)),
        Chain(
            _on_a_sample,
            Link("eq-8", "<=", 2 / gamma * _of_the_ball + 1 / sqrt(n), by=contracted(B=1 / lam * A)),
            Link("eq-9", "<=", by_chaos(U_D(Ks, inputs(D), n)), by=ball_complexity(D=inputs(D), w=1 / lam)),
        ),
    ],
    name="one-sample",
)

chaos = U_n(Ks, P, n)
two_roots = Statement(
    2 * by_chaos(U) <= 4 / (lam * gamma) * sqrt(2 * U / n) + 4 * A / (lam * gamma * sqrt(n)) + 2 / sqrt(n),
    given=[U >= 0, A > 0, n >= 1, lam > 0, gamma > 0],
    proof=[Have("split", sqrt(2 * n * U + n * A**2) / n <= sqrt(2 * U / n) + A / sqrt(n))],
    name="two-roots",
)
mean_bound = 4 / (lam * gamma) * sqrt(2 * chaos / n) + 4 * A / (lam * gamma * sqrt(n)) + 2 / sqrt(n)
mean_deviation, mean_complexity = Expectation(deviation(loss, P, Z, n)), Expectation(rademacher(loss, Z, n))

on_average = Statement(
    mean_deviation <= mean_bound,
    given=[*BALL, iid.holds(P)],
    proof=[
        *(costs_are_bounded, lowering(G=loss), mean_chaos, bounded_chaos(D=inputs(Z)), one_sample(D=Z)),
        Chain(
            mean_deviation,
            Link("eq-7", "<=", 2 * mean_complexity, by=symmetrisation(G=loss, B=1)),
            Link(
                "jensen",
                "<=",
                2 * by_chaos(Expectation(on_the_draws)),
                by=mean_of_a_root(
                    X=on_the_draws,
                    Y=rademacher(loss, Z, n),
                    B=n * A**2,
                    a=2 * n,
                    t=n * A**2,
                    c=factor,
                    b=1 / sqrt(n),
                ),
            ),
            Link("fold", "==", 2 * by_chaos(chaos)),
            Link("split", "<=", mean_bound, by=two_roots(U=chaos)),
        ),
    ],
    name="eq-10",
)

other_terms = 4 * A / (lam * gamma * sqrt(n)) + confidence + 2 / sqrt(n)
excess, largest_gap = 4 / (lam * gamma) * sqrt(2 * chaos / n) + other_terms, worst_gap(loss, P, Z, n)
claim = Probability(largest_gap <= excess) >= 1 - delta
LIKELY = [gamma > 0, delta > 0, delta < 1, n >= 1, iid.holds(P), fair.holds(n)]

repaired = Statement(
    claim,
    given=[*KERNELS, lam > 0, in_ball.holds(F, Ks, 1 / lam), *LIKELY],
    proof=[
        *(costs_are_bounded, concentration(G=loss), one_side(G=loss, D=Z)),
        Have("combine", mean_deviation + confidence <= excess, by=on_average),
        outside_the_tail(X=deviation(loss, P, Z, n), Y=largest_gap, a=mean_deviation + confidence, b=excess),
    ],
)

printed = Statement(
    claim,
    given=[*KERNELS, lam > 0, takes_signs.holds(F), *LIKELY],
    proof=[
        Have(
            "in-ball",
            in_ball.holds(F, Ks, 1 / lam),
            expect="unknown",
            note="The proof is about this ball. No hypothesis ties F to the kernels or to lam.",
        ),
        repaired,
    ],
    expect="gap",
)

STEPS = [
    Step(
        "lemma-5.2/norm",
        w <= 1 / lam,
        given=[lam > 0, w >= 0, cost >= 0, cost + lam * w <= 1],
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
    repaired=[repaired, minimiser],
    asides=STEPS,
)
