"""Lemma B.1, which the paper cites: covering numbers from the pseudo-dimension."""

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Model, Statement, Step, Theorem
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import E, Eq, Sum, binomial

from .citations import counting
from .covers import covered, covering_number, d_inf, wider
from .dimensions import pdim
from .notation import F, d, eps, j, n, r
from .objects import between

bound = (E * n * r / (eps * d)) ** d

printed = Statement(
    covering_number(d_inf(F, n), eps) <= bound,
    given=[between.holds(F, 0, r), Eq(pdim(F), d), r > 0, d >= 1, n >= d, eps > 0],
    counterexample=Model(
        "The constants 0 and 1: 1 > e/3.", F=FunctionClass([[0], [1]]), r=1, d=1, n=1, eps=3
    ),
    expect="refuted",
)

subsets, count = Sum(binomial(n, j), (j, 0, d)), Sum(binomial(n, j) * (r / eps) ** j, (j, 0, d))

repaired = Statement(
    covered.holds(d_inf(F, n), eps, bound),
    given=[*counting.given, eps <= r],
    proof=[
        Have("sauer", subsets <= (E * n / d) ** d),
        Have("ratio", r / eps >= 1),
        Chain(
            count,
            Link("top-power", "<=", Sum(binomial(n, j) * (r / eps) ** d, (j, 0, d)), by="ratio"),
            Link("factor", "==", (r / eps) ** d * subsets),
            Link("subsets", "<=", (r / eps) ** d * (E * n / d) ** d, by="sauer"),
            Link("collect", "==", bound),
        ),
        counting,
        wider(metric=d_inf(F, n), a=eps, N=bound, b=eps, N1=count),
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
