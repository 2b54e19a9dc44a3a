"""Lemma 5.1: covering numbers of the class of deep kernels."""

from symbolic_dkl.derivations import Argued, Chain, Erratum, Link, Model, Quantity, Statement, Step, Theorem
from symbolic_dkl.written import E, Product, symbols

from . import lemma_c_1, lemma_c_2
from .kernel_classes import DEEP, N_2, TOP, TWO_CONSTANTS, Ks, N_sup, layer
from .notation import A, d, dmax, eps, l, n, r

i = symbols("i", integer=True)

claim_2 = N_2(eps, Ks, n) <= (8 * l**2 * E * A**4 / eps**2) ** (l * d)
claim_inf = N_sup(eps, Ks, n) <= (l * E * n**2 * A**2 / eps) ** (l * d)


def composition(metric: str, N: Quantity) -> Argued:
    return Argued(
        f"lemma-5.1/composition-{metric}",
        N(l * eps, Ks, n) <= Product(N(eps, layer(Ks, i), n), (i, 1, l)),
        given=[*DEEP, eps > 0, n >= 1],
        argument="The paper takes this from Lemma 4.1. In eq (2) it needs no such lemma: the last factor"
        " covers the top class itself, at a radius that is no larger, and every other factor is at least 1.",
    )


composition_2, composition_inf = composition("2", N_2), composition("inf", N_sup)

printed_2 = Statement(
    claim_2,
    given=[*DEEP, eps > 0, n >= 1],
    name="d_2",
    proof=[composition_2(eps=eps / l)],
    counterexample=Model("The constant kernels 0 and 1.", Ks=TWO_CONSTANTS, l=1, d=1, A=1, n=2, eps=5),
    expect="refuted",
)
printed_inf = Statement(
    claim_inf,
    given=[*DEEP, eps > 0, n >= 1],
    name="d_inf",
    proof=[composition_inf(eps=eps / l)],
    counterexample=Model("The constant kernels 0 and 1.", Ks=TWO_CONSTANTS, l=1, d=1, A=1, n=2, eps=11),
    expect="refuted",
)

repaired_2 = Statement(
    claim_2,
    given=[*TOP, l >= 1, n >= 1, eps > 0, eps <= A**2],
    name="d_2",
    proof=[
        Chain(
            N_2(eps, Ks, n),
            Link("top-class-2", "<=", 2 * (4 * E * A**4 / eps**2) ** d, by=lemma_c_1.cover(r=A)),
            Link("one-layer-2", "<=", (8 * E * A**4 / eps**2) ** d),
            Link("all-layers-2", "<=", (8 * l**2 * E * A**4 / eps**2) ** (l * d)),
        )
    ],
)
repaired_inf = Statement(
    claim_inf,
    given=[*TOP, l >= 1, n >= 1, eps > 0, eps <= A**2, d <= n**2],
    name="d_inf",
    proof=[
        Chain(
            N_sup(eps, Ks, n),
            Link("top-class-inf", "<=", (E * n**2 * A**2 / (eps * d)) ** d, by=lemma_c_2.cover(r=A)),
            Link("one-layer-inf", "<=", (E * n**2 * A**2 / eps) ** d),
            Link("all-layers-inf", "<=", (l * E * n**2 * A**2 / eps) ** (l * d)),
        )
    ],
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
    "Covering numbers of deep multiple kernels",
    printed=[printed_2, printed_inf],
    erratum=Erratum(
        "slip",
        "The statement omits the bound on eps that its proof gives, and for large eps both bounds fall below"
        " 1. They hold for eps <= A**2 (the second with the d <= n**2 of Lemma C.2). We read eq (2)"
        " literally, so that the top class holds whole l-layer kernels: Lemmas C.1 and C.2 then apply to it"
        " directly, and Lemma 4.1 is not needed.",
    ),
    repaired=[repaired_2, repaired_inf],
    asides=STEPS,
)
