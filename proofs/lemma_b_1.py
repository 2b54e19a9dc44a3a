"""Lemma B.1, which the paper cites: covering numbers from the pseudo-dimension."""

from symbolic_dkl.derivations import Chain, Cited, Erratum, Have, Link, Model, Statement, Step, Theorem
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import E, Eq, Sum, binomial, symbols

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

j = symbols("j", integer=True)
subsets = Sum(binomial(n, j), (j, 0, d))

counting = Cited(
    "pseudo-dimension-cover",
    N(eps, F, n) <= Sum(binomial(n, j) * (r / eps) ** j, (j, 0, d)),
    given=hypotheses,
    source="Sauer's lemma for several values (Haussler & Long, 1995), the count behind Theorem 12.2 of"
    " Anthony & Bartlett (1999), which the paper quotes; neither was opened",
)

repaired = Statement(
    claim,
    given=[*hypotheses, eps <= r],
    proof=[
        Have("sauer", subsets <= (E * n / d) ** d),
        Chain(
            N(eps, F, n),
            Link("count", "<=", Sum(binomial(n, j) * (r / eps) ** j, (j, 0, d)), by=counting),
            Link("top-power", "<=", Sum(binomial(n, j) * (r / eps) ** d, (j, 0, d))),
            Link("factor", "==", (r / eps) ** d * subsets),
            Link("subsets", "<=", (r / eps) ** d * (E * n / d) ** d, by="sauer"),
            Link("collect", "==", (E * n * r / (eps * d)) ** d),
        ),
    ],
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
