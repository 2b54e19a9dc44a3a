"""Lemma 5.1: covering numbers of the class of deep kernels."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import E

from .notation import A, d, dmax, eps, l, n, r

STEPS = [
    Step("lemma-5.1/base-2", r**4 / eps**2 >= 1, given=[r > 0, eps > 0, eps <= r**2]),
    Step("lemma-5.1/base-inf", E * n**2 * r**2 / eps >= 1, given=[r > 0, eps > 0, eps <= r**2, n >= 1]),
    Step(
        "lemma-5.1/absorb-2",
        2 * (4 * E * r**4 / eps**2) ** d <= (8 * E * r**4 / eps**2) ** d,
        given=[r > 0, eps > 0, eps <= r**2, d >= 1],
    ),
    Step(
        "lemma-5.1/drop-d",
        (E * n**2 * r**2 / (eps * d)) ** d <= (E * n**2 * r**2 / eps) ** d,
        given=[r > 0, eps > 0, eps <= r**2, d >= 1, n >= 1],
    ),
    Step(
        "lemma-5.1/max-exponent",
        (8 * E * r**4 / (eps / l) ** 2) ** d <= (8 * l**2 * E * A**4 / eps**2) ** dmax,
        given=[r > 0, A >= r, eps > 0, l >= 1, eps <= l * r**2, d >= 1, dmax >= d],
    ),
    Step(
        "lemma-5.1/statement-2",
        (8 * l**2 * E * A**4 / eps**2) ** (l * d) >= 1,
        given=[l >= 1, d >= 1, A > 0, eps > 0],
        variant="implied",
        expect="refuted",
        note="A covering number is at least 1. The statement omits the proof's bound on eps.",
    ),
    Step(
        "lemma-5.1/statement-2",
        (8 * l**2 * E * A**4 / eps**2) ** (l * d) >= 1,
        given=[l >= 1, d >= 1, A > 0, eps > 0, eps <= l * A**2],
        variant="repaired",
    ),
    Step(
        "lemma-5.1/statement-inf",
        (l * E * n**2 * A**2 / eps) ** (l * d) >= 1,
        given=[l >= 1, d >= 1, A > 0, eps > 0, n >= 1],
        variant="implied",
        expect="refuted",
        note="The same omission.",
    ),
    Step(
        "lemma-5.1/statement-inf",
        (l * E * n**2 * A**2 / eps) ** (l * d) >= 1,
        given=[l >= 1, d >= 1, A > 0, eps > 0, n >= 1, eps <= l * A**2],
        variant="repaired",
    ),
]
