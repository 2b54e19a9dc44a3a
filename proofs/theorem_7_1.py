"""Theorem 7.1: the lower bound on the Rademacher complexity."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import Eq, sqrt, symbols

from .notation import A, T, n

c = symbols("c")


STEPS = [
    Step(
        "theorem-7.1/last-equality",
        Eq(c * sqrt(T) / n, c * A / sqrt(n)),
        given=[c > 0, n >= 1, A > 0, T >= 0, T <= n * A**2],
        expect="refuted",
        note="The class bounds the diagonal only from above.",
    ),
    Step(
        "theorem-7.1/last-equality",
        Eq(c * sqrt(n * A**2) / n, c * A / sqrt(n)),
        given=[c > 0, n >= 1, A > 0],
        variant="repaired",
        note="With a diagonal equal to A**2.",
    ),
]
