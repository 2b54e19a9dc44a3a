"""Lemma 4.2: the covering number of l layers."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import E, Eq, Sum, log, symbols

from .notation import A, S, d, dmax, eps, l, n, r, rho

k = symbols("k", integer=True)


STEPS = [
    Step(
        "lemma-4.2/drop-d",
        (E * n * r / (eps * d)) ** d <= (E * n * r / eps) ** d,
        given=[d >= 1, n >= d, r > 0, eps > 0],
    ),
    Step(
        "lemma-4.2/max-exponent",
        (l * E * n * r / eps) ** d <= (l * E * n * A / eps) ** dmax,
        given=[l >= 1, n >= 1, d >= 1, dmax >= d, r > 0, A >= r, eps > 0],
        expect="refuted",
        note="A larger exponent gives a larger power only if the base is at least 1.",
    ),
    Step(
        "lemma-4.2/max-exponent",
        (l * E * n * r / eps) ** d <= (l * E * n * A / eps) ** dmax,
        given=[l >= 1, n >= 1, d >= 1, dmax >= d, r > 0, A >= r, eps > 0, eps <= l * E * n * A],
        variant="repaired",
    ),
    Step(
        "lemma-4.2/log-power",
        Eq(l * log((l * E * n * A / eps) ** d), log((l * E * n * A / eps) ** (l * d))),
        given=[l >= 1, n >= 1, d >= 1, A > 0, eps > 0],
    ),
    Step(
        "lemma-4.2/statement",
        (l * E * n * A / eps) ** (l * d) >= 1,
        given=[l >= 1, n >= 1, d >= 1, A > 0, eps > 0],
        variant="implied",
        expect="refuted",
        note="A covering number is at least 1, and for large eps the bound is not.",
    ),
    Step(
        "lemma-4.2/statement",
        (2 * S * E * n * A / eps) ** (l * d) >= 1,
        given=[l >= 1, n >= 1, d >= 1, A > 0, eps > 0, S >= 1, eps <= 2 * S * A],
        variant="repaired",
        note="The range has length 2*A, and the radius grows by the factor S.",
    ),
    Step(
        "lemma-4.2/induction-sum",
        Eq(Sum(rho**k, (k, 0, l - 1)), (rho**l - 1) / (rho - 1)),
        given=[rho > 1, l >= 1],
        variant="repaired",
        note="The factor S that l layers put on the radius.",
    ),
    Step(
        "lemma-4.2/induction-log",
        log((rho**l - 1) / (rho - 1)) <= log(l) + (l - 1) * log(rho),
        given=[rho > 1, l >= 1],
        variant="repaired",
        note="So log(S) grows linearly with the depth.",
    ),
]
