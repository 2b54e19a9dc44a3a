"""Lemma B.1, which the paper cites: covering numbers from the pseudo-dimension."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import E

from .notation import d, eps, n, r

STEPS = [
    Step(
        "lemma-B.1/statement",
        (E * n * r / (eps * d)) ** d >= 1,
        given=[d >= 1, n >= d, r > 0, eps > 0],
        variant="implied",
        expect="refuted",
        note="A covering number is at least 1, and for large eps the bound is not.",
    ),
    Step(
        "lemma-B.1/statement",
        (E * n * r / (eps * d)) ** d >= 1,
        given=[d >= 1, n >= d, r > 0, eps > 0, eps <= r],
        variant="repaired",
    ),
]
