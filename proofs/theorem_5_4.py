"""Theorem 5.4: the risk bound from the kernel pseudo-dimension."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import E, Eq, log, number, sqrt

from .notation import A, d, gamma, l, lam, n

STEPS = [
    Step(
        "theorem-5.4/constant",
        Eq(
            4 / (lam * gamma) * sqrt(number(2) * 220 * E * A**2 * l * d * log(l) / n),
            8 / (lam * gamma) * sqrt(110 * E * A**2 * l * d * log(l) / n),
        ),
        given=[l >= 1, d >= 1, A > 0, n >= 1, lam > 0, gamma > 0],
        note="Lemma 5.3, put into Lemma 5.2.",
    ),
]
