"""Lemma 5.1: covering numbers of the class of deep kernels, with eq (2) read literally."""

from typing import Any

from symbolic_dkl.derivations import Chain, Define, Erratum, Link, Model, Statement, Step, Theorem
from symbolic_dkl.written import And, E, ForAll

from . import lemma_c_1, lemma_c_2
from .covers import covered, covering_number, least_cover, wider
from .dimensions import pdim_at_most
from .finite import TWO_CONSTANTS
from .kernel_classes import bounded_kernels, d_2, d_sup, diagonal_at_most, valid
from .layers import domain, domain_pdims
from .notation import A, M, b, d, dmax, eps, i, l, n, r

top = domain(M, l)
domain_diagonals = Define(
    "domain_diagonals",
    (M, l, b),
    ForAll(And(valid.holds(domain(M, i)), diagonal_at_most.holds(domain(M, i), b)), (i, 1, l)),
    "the kernels of each depth up to l are valid, with K(x, x) <= b",
)
# What Section 5 asks of a domain of l-layer kernels.
DEEP = [l >= 1, domain_pdims.holds(M, l, d), d >= 1, domain_diagonals.holds(M, l, A**2), A > 0]
# What the repairs ask: only the top class matters, since in eq (2) it holds whole l-layer kernels.
TOP = [*bounded_kernels(top), pdim_at_most.holds(top, d), d >= 1]

bound_2, bound_inf = (8 * l**2 * E * A**4 / eps**2) ** (l * d), (l * E * n**2 * A**2 / eps) ** (l * d)


def as_printed(name: str, metric: Any, bound: Any, radius: int) -> Statement:
    return Statement(
        covering_number(metric(top, n), eps) <= bound,
        given=[*DEEP, eps > 0, n >= 1],
        name=name,
        counterexample=Model(
            "The constant kernels 0 and 1.", M=TWO_CONSTANTS, l=1, d=1, A=1, n=2, eps=radius
        ),
        expect="refuted",
    )


def from_the_top_class(name: str, metric: Any, cover: Any, bounds: list[Any], *unstated: Any) -> Statement:
    quoted, one_layer, bound = bounds
    return Statement(
        And(covered.holds(metric(top, n), eps, bound), covering_number(metric(top, n), eps) <= bound),
        given=[*TOP, l >= 1, n >= 1, eps > 0, eps <= A**2, *unstated],
        name=name,
        proof=[
            cover(Ks=top, r=A),
            Chain(quoted, Link("one-layer", "<=", one_layer), Link("all-layers", "<=", bound)),
            wider(metric=metric(top, n), a=eps, N=bound, b=eps, N1=quoted),
            least_cover(metric=metric(top, n), N=bound),
        ],
    )


printed_2, printed_inf = as_printed("d_2", d_2, bound_2, 5), as_printed("d_inf", d_sup, bound_inf, 11)
repaired_2 = from_the_top_class(
    "d_2", d_2, lemma_c_1.cover, [2 * (4 * E * A**4 / eps**2) ** d, (8 * E * A**4 / eps**2) ** d, bound_2]
)
repaired_inf = from_the_top_class(
    "d_inf",
    d_sup,
    lemma_c_2.cover,
    [(E * n**2 * A**2 / (eps * d)) ** d, (E * n**2 * A**2 / eps) ** d, bound_inf],
    d <= n**2,
)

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

RESULT = Theorem(
    "lemma-5.1",
    "Covering deep multiple kernels",
    printed=[printed_2, printed_inf],
    erratum=Erratum(
        "slip",
        "The statement omits the bound on eps that its proof gives, and for large eps both bounds fall "
        "below 1. They hold for eps <= A**2 (the second with the d <= n**2 of Lemma C.2). We read eq (2) "
        "literally, so that the top class holds whole l-layer kernels: Lemmas C.1 and C.2 then apply to it "
        "directly, and Lemma 4.1 is not needed. The depth then only loosens the bound; composed-5.1 has the "
        "other reading.",
    ),
    repaired=[repaired_2, repaired_inf],
    asides=STEPS,
)
