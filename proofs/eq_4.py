"""Equation (4): the polynomial, Gaussian and Laplacian layers, as functions of the kernel below."""

from symbolic_dkl.derivations import Erratum, Have, Model, Statement, Step, Theorem
from symbolic_dkl.written import Eq, exp, sqrt, symbols

from .notation import K, d, gamma

a, b, kappa, mu = symbols("a b kappa mu")

gaussian = kappa * exp(2 * gamma * a) <= kappa * exp(2 * gamma * b)
laplacian = exp(sqrt(2 * mu**2 * (a - 1))) <= exp(sqrt(2 * mu**2 * (b - 1)))
real_laplacian = exp(-mu * sqrt(2 - 2 * a)) <= exp(-mu * sqrt(2 - 2 * b))

# Each layer is said to be non-decreasing.
printed = [
    Statement(
        a**d <= b**d,
        given=[d > 1, a <= b],
        counterexample=Model("The square, on two values of the linear kernel.", d=2, a=-1, b=0),
        expect="refuted",
        name="polynomial",
    ),
    Statement(gaussian, given=[kappa > 0, gamma > 0, a <= b], proof=[Have("gau", gaussian)], name="gaussian"),
    Statement(
        laplacian,
        given=[mu > 0, a > 0, a <= b, b <= 1],
        proof=[Have("lap", laplacian, expect="undefined")],
        expect="refuted",
        name="laplacian",
    ),
]

repaired = [
    Statement(
        a**d <= b**d, given=[d > 1, a >= 0, a <= b], proof=[Have("pol", a**d <= b**d)], name="polynomial"
    ),
    Statement(
        real_laplacian, given=[mu > 0, a <= b, b <= 1], proof=[Have("lap", real_laplacian)], name="laplacian"
    ),
]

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

RESULT = Theorem(
    "eq-4",
    "The polynomial, Gaussian and Laplacian layers are non-decreasing",
    printed,
    repaired=repaired,
    erratum=Erratum(
        "slip",
        "The Laplacian layer is not real for K < 1; with two signs changed it is exp(-mu*sqrt(2 - 2*K)), "
        "which increases. The transcription may be at fault, so compare the PDF. The polynomial layer needs "
        "K >= 0 or an odd degree. The Gaussian layer is right.",
    ),
    asides=STEPS,
)
