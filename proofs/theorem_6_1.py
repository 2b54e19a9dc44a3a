"""Theorem 6.1: the pseudo-dimension of a ball of radius Lam."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import Abs, sqrt, symbols

from .notation import T, d, r

Lam, v, w = symbols("Lam v w")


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
