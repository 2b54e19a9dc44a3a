"""Lemma B.1, which the paper cites: covering numbers from the pseudo-dimension."""

from symbolic_dkl.derivations import Cited, Erratum, Model, Statement, Step, Theorem
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import E, Eq

from .function_classes import F, N, highest, lowest, pdim
from .notation import d, eps, n, r

claim = N(eps, F, n) <= (E * n * r / (eps * d)) ** d
hypotheses = [lowest(F) >= 0, highest(F) <= r, r > 0, Eq(pdim(F), d), d >= 1, n >= d, eps > 0]

printed = Statement(
    claim,
    given=hypotheses,
    counterexample=Model(
        "The constants 0 and 1: 1 > e/3.", F=FunctionClass([[0], [1]]), r=1, d=1, n=1, eps=3
    ),
    expect="refuted",
)

repaired = Cited(
    "pseudo-dimension-cover",
    claim,
    given=[*hypotheses, eps <= r],
    source="Anthony & Bartlett (1999), Theorem 12.2, as quoted by the paper; used for eps <= r only",
)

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

RESULT = Theorem(
    "lemma-B.1",
    "Covering numbers from the pseudo-dimension",
    printed,
    repaired=repaired,
    erratum=Erratum(
        "slip", "The customary eps <= r is left out. For a much larger radius the bound falls below 1."
    ),
    asides=STEPS,
)
