"""Remark 6.3: Theorem 5.4 against Theorem 4.3, at l = 3, d = A = gamma = lam = 1 and delta = 1/20."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import E, log, number, sqrt

from .notation import n

chaos_bound = 8 * sqrt(110 * E * 3 * log(3) / n) + 4 / sqrt(n) + sqrt(log(20) / (2 * n)) + 2 / sqrt(n)
covering_bound = sqrt((8 * log(40) + 24 * log(12 * E * n)) / n)

STEPS = [
    Step(
        "remark-6.3/tighter",
        chaos_bound <= covering_bound,
        given=[n >= 1],
        variant="implied",
        expect="refuted",
        note="Theorem 5.4 has the better rate, but not the smaller value at any practical n.",
    ),
    Step(
        "remark-6.3/tighter",
        chaos_bound <= covering_bound,
        given=[n >= number(10) ** 1206],
        variant="repaired",
        note="Past the crossover it is the smaller.",
    ),
]
