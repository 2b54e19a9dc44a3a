"""Lemma 5.1: covering numbers of the class of deep kernels."""

from typing import Any

from symbolic_dkl.derivations import (
    Argued,
    Chain,
    Cited,
    Erratum,
    ForEvery,
    Have,
    Link,
    Model,
    Quantity,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import And, E, Product, symbols

from . import lemma_c_1, lemma_c_2
from .kernel_classes import DEEP, N_2, TOP, TWO_CONSTANTS, Ks, N_sup, d_k, diagonal, layer, valid_kernels
from .notation import A, d, dmax, eps, l, n, r

i = symbols("i", integer=True)

base_2, base_inf = 8 * l**2 * E * A**4 / eps**2, l * E * n**2 * A**2 / eps
claim_2 = N_2(eps, Ks, n) <= base_2 ** (l * d)
claim_inf = N_sup(eps, Ks, n) <= base_inf ** (l * d)

one_layer = Cited(
    "section-5/one-layer",
    And(d_k(layer(Ks, i)) <= d, diagonal(layer(Ks, i)) <= A**2, valid_kernels.holds(layer(Ks, i))),
    given=[*DEEP, i >= 1, i <= l],
    source="Section 5: d and A are maxima over the layers",
)
not_empty = Cited(
    "definition-3.1/kernels",
    And(N_2(eps, Ks, n) >= 1, N_sup(eps, Ks, n) >= 1),
    given=[eps > 0, n >= 1, d_k(Ks) <= d, diagonal(Ks) <= A**2],
    source="Definition 3.1: a cover has a member",
)


def composition(metric: str, N: Quantity) -> Argued:
    return Argued(
        f"lemma-5.1/composition-{metric}",
        N(eps, Ks, n) <= Product(N(eps / l, layer(Ks, i), n), (i, 1, l)),
        given=[*DEEP, eps > 0, n >= 1],
        argument="The paper takes this from Lemma 4.1. In eq (2) it needs no such lemma: the last factor"
        " covers the top class itself, at a radius that is no larger, and every other factor is at least 1.",
    )


composition_2, composition_inf = composition("2", N_2), composition("inf", N_sup)


def by_layers(
    N: Quantity, base: Any, cover: Cited, quoted: Any, product: Argued, unstated: list[Any]
) -> Statement:
    """The printed proof, which is the same in both metrics. It is sound, given what the statement omits."""
    factor, this_layer = N(eps / l, layer(Ks, i), n), {"eps": eps / l, "Ks": layer(Ks, i)}
    each_layer = [
        one_layer,
        Have("member", factor >= 1, by=not_empty(**this_layer)),
        Chain(
            factor,
            Link("cover", "<=", quoted, by=cover(r=A, **this_layer)),
            Link("loosen", "<=", base**d),
            name="bound",
        ),
        Have("factor", And(factor >= 1, factor <= base**d), by=["member", "bound"]),
    ]
    return Statement(
        N(eps, Ks, n) <= base ** (l * d),
        given=[*DEEP, eps > 0, n >= 1, *unstated],
        name=f"{N.name}-in-range",
        proof=[
            ForEvery("layers", i, where=[i >= 1, i <= l], proof=each_layer),
            Chain(
                N(eps, Ks, n),
                Link("compose", "<=", Product(factor, (i, 1, l)), by=product),
                Link("factors", "<=", Product(base**d, (i, 1, l)), by="layers"),
                Link("power", "==", base ** (l * d)),
            ),
        ],
        expect="argued",
    )


small = eps <= l * A**2
in_range_2 = by_layers(
    N_2, base_2, lemma_c_1.cover, 2 * (4 * E * A**4 / (eps / l) ** 2) ** d, composition_2, [small]
)
in_range_inf = by_layers(
    N_sup,
    base_inf,
    lemma_c_2.cover,
    (E * n**2 * A**2 / (eps / l * d)) ** d,
    composition_inf,
    [small, d <= n**2],
)

printed_2 = Statement(
    claim_2,
    given=[*DEEP, eps > 0, n >= 1],
    name="d_2",
    proof=[in_range_2],
    counterexample=Model("The constant kernels 0 and 1.", Ks=TWO_CONSTANTS, l=1, d=1, A=1, n=2, eps=5),
    expect="refuted",
)
printed_inf = Statement(
    claim_inf,
    given=[*DEEP, eps > 0, n >= 1],
    name="d_inf",
    proof=[in_range_inf],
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
    "Covering deep multiple kernels",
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
