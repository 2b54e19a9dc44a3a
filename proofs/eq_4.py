"""Equation (4): the polynomial, Gaussian and Laplacian layers, as functions of the kernel below."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import Eq, exp, sqrt, symbols

from .notation import K, d, gamma

a, b, kappa, mu = symbols("a b kappa mu")


STEPS = [
    Step(
        "eq-4/lap-formula",
        Eq(exp(sqrt(2 * mu**2 * (K - 1))), exp(-mu * sqrt(2 - 2 * K))),
        given=[mu > 0, K >= -1, K <= 1],
        expect="undefined",
        note="The Laplacian layer has no real value for K < 1.",
    ),
    Step(
        "eq-4/lap-formula",
        Eq(exp(-sqrt(2 * mu**2 * (1 - K))), exp(-mu * sqrt(2 - 2 * K))),
        given=[mu > 0, K >= -1, K <= 1],
        variant="repaired",
        note="Two signs change.",
    ),
    Step(
        "eq-4/lap-monotone",
        exp(sqrt(2 * mu**2 * (a - 1))) <= exp(sqrt(2 * mu**2 * (b - 1))),
        given=[mu > 0, a <= b],
        expect="undefined",
        note="It cannot increase where it has no value.",
    ),
    Step(
        "eq-4/lap-monotone",
        exp(-mu * sqrt(2 - 2 * a)) <= exp(-mu * sqrt(2 - 2 * b)),
        given=[mu > 0, a <= b, b <= 1],
        variant="repaired",
    ),
    Step(
        "eq-4/pol-monotone",
        a**d <= b**d,
        given=[d > 1, a <= b],
        expect="refuted",
        note="An even power decreases on negative kernel values.",
    ),
    Step(
        "eq-4/pol-monotone",
        a**d <= b**d,
        given=[d > 1, a >= 0, a <= b],
        variant="repaired",
        note="It increases on non-negative kernel values.",
    ),
    Step(
        "eq-4/gau-monotone",
        kappa * exp(2 * gamma * a) <= kappa * exp(2 * gamma * b),
        given=[kappa > 0, gamma > 0, a <= b],
    ),
]
