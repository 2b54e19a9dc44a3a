"""Theorem 4.3: the risk bound from covering numbers."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import E, Eq, exp, log, sqrt

from .notation import A, d, delta, gamma, l, n

epsilon = sqrt((8 * log(2 / delta) + 8 * l * d * log(4 * l * E * A * n / gamma)) / n)
tail = 2 * (4 * l * E * n * A / gamma) ** (l * d) * exp(-(epsilon**2) * n / 8)

STEPS = [
    Step(
        "theorem-4.3/substitute",
        Eq((l * E * (2 * n) * A / (gamma / 2)) ** (l * d), (4 * l * E * n * A / gamma) ** (l * d)),
        given=[l >= 1, n >= 1, d >= 1, A > 0, gamma > 0],
        note="Lemma 4.2 at the radius gamma/2, on 2*n points.",
    ),
    Step(
        "theorem-4.3/eq-5",
        Eq(tail, delta),
        given=[l >= 1, n >= 1, d >= 1, A > 0, gamma > 0, delta > 0, delta < 1],
        expect="undefined",
        note="For a large margin the radicand of epsilon is negative.",
    ),
    Step(
        "theorem-4.3/eq-5",
        Eq(tail, delta),
        given=[l >= 1, n >= 1, d >= 1, A > 0, gamma > 0, delta > 0, delta < 1, gamma <= 4 * l * E * n * A],
        variant="repaired",
        note="Epsilon solves its equation once the radicand is non-negative.",
    ),
]
