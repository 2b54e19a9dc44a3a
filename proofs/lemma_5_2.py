"""Lemma 5.2: the risk bound from the Rademacher chaos complexity U."""

from typing import Any

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import Abs, Eq, Max, Min, Sum, exp, log, sqrt, symbols

from .notation import A, T, delta, gamma, lam, n

a, b, loss, U, u, w = symbols("a b loss U u w")
i = symbols("i", integer=True)


def ramp(margin: Any) -> Any:
    return Min(1, Max(0, 1 - margin / gamma))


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
