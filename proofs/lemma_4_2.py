"""Lemma 4.2: the covering number of l layers."""

from symbolic_dkl.derivations import (
    Chain,
    Erratum,
    Have,
    Hypothesis,
    Induction,
    Link,
    Model,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import E, Eq, Sum, log, symbols

from . import lemma_4_1, lemma_b_1
from .function_classes import (
    F,
    N,
    after,
    below,
    cover_not_empty,
    depth,
    highest,
    lower_layers,
    lowest,
    max_lipschitz,
    max_pdim,
    max_value,
    min_pdim,
    only_layer,
    pdim,
    peel,
    shift,
    shifted,
    top,
    top_layer,
    wider_cover,
)
from .notation import A, S, d, dmax, eps, l, n, r, rho

k = symbols("k", integer=True)

# What the paper assumes of an l-layer class.
PRINTED_LAYERS = [
    Eq(depth(F), l),
    l >= 1,
    min_pdim(F) >= 1,
    Eq(max_pdim(F), d),
    d >= 1,
    max_value(F) <= A,
    A > 0,
]

printed = Statement(
    N(eps, F, n) <= (l * E * n * A / eps) ** (l * d),
    given=[*PRINTED_LAYERS, n >= 1, eps > 0],
    counterexample=Model(
        "One layer, w*x at x = 1 for w = -1, 0, 1. Its range has length 2*A, and 3 > e/0.95.",
        F=FunctionClass([[-1], [0], [1]]),
        l=1,
        d=1,
        A=1,
        n=1,
        eps="19/20",
    ),
    expect="refuted",
)

# The bound on one layer, and the factors that l and l + 1 layers put on the radius.
layer_bound = (2 * E * n * A / eps) ** d
growth = Sum(rho**k, (k, 0, l - 1))
next_growth = Sum(rho**k, (k, 0, l + 1 - 1))

SIZES = [A > 0, d >= 1, n >= d]
LAYERS = [
    Eq(depth(F), l),
    l >= 1,
    min_pdim(F) >= 1,
    max_pdim(F) <= d,
    max_value(F) <= A,
    max_lipschitz(F) <= rho,
    rho > 0,
    *SIZES,
]

one_layer = Statement(
    N(eps, F, n) <= layer_bound,
    given=[lowest(F) >= -A, highest(F) <= A, Eq(pdim(F), k), k >= 1, k <= d, *SIZES, eps > 0, eps <= 2 * A],
    proof=[
        Chain(
            N(eps, F, n),
            Link(
                "range",
                "<=",
                (E * n * (2 * A) / (eps * k)) ** k,
                by=[shift(a=A), lemma_b_1.repaired(F=shifted(F, A), r=2 * A, d=k)],
            ),
            Link("smaller-base", "<=", (2 * E * n * A / eps) ** k),
            Link("larger-exponent", "<=", layer_bound),
        )
    ],
    expect="argued",
    name="one-layer",
)
last_layer = [top_layer, one_layer(F=top(F), k=pdim(top(F)))]

all_layers = Statement(
    N(growth * eps, F, n) <= layer_bound**l,
    given=[*LAYERS, eps > 0, eps <= 2 * A],
    proof=[
        Induction(
            l,
            1,
            base=[
                Chain(
                    N(Sum(rho**k, (k, 0, 0)) * eps, F, n),
                    Link(
                        "first-radius",
                        "<=",
                        N(eps, F, n),
                        by=wider_cover(a=eps, b=Sum(rho**k, (k, 0, 0)) * eps),
                    ),
                    Link("first-layer", "<=", layer_bound, by=[only_layer, *last_layer]),
                )
            ],
            step=[
                Have("positive", growth > 0),
                Have("recursion", Eq(next_growth, rho * growth + 1)),
                Chain(
                    N(next_growth * eps, F, n),
                    Link(
                        "radius",
                        "<=",
                        N(rho * (growth * eps) + eps, F, n),
                        by=[
                            "positive",
                            "recursion",
                            wider_cover(a=rho * (growth * eps) + eps, b=next_growth * eps),
                        ],
                    ),
                    Link(
                        "peel",
                        "==",
                        N(rho * (growth * eps) + eps, after(top(F), below(F)), n),
                        by=["positive", peel(eps=rho * (growth * eps) + eps)],
                    ),
                    Link(
                        "compose",
                        "<=",
                        N(growth * eps, below(F), n) * N(eps, top(F), n),
                        by=[
                            "positive",
                            lower_layers,
                            lemma_4_1.repaired(G=top(F), F=below(F), a=growth * eps, b=eps),
                        ],
                    ),
                    Link(
                        "lower-layers",
                        "<=",
                        layer_bound**l * N(eps, top(F), n),
                        by=[lower_layers, Hypothesis(F=below(F)), cover_not_empty(F=top(F))],
                    ),
                    Link("last-layer", "<=", layer_bound**l * layer_bound, by=last_layer),
                    Link("product", "==", layer_bound ** (l + 1)),
                ),
            ],
        )
    ],
    expect="argued",
    name="induction",
)

repaired = Statement(
    N(eps, F, n) <= (2 * S * E * n * A / eps) ** (l * d),
    given=[*LAYERS, S >= growth, S > 0, eps > 0, eps <= 2 * S * A],
    proof=[
        Have("growth", growth > 0),
        Chain(
            N(eps, F, n),
            Link(
                "rescale",
                "<=",
                N(growth * (eps / S), F, n),
                by=["growth", wider_cover(a=growth * (eps / S), b=eps)],
            ),
            Link("layers", "<=", ((2 * E * n * A / (eps / S)) ** d) ** l, by=all_layers(eps=eps / S)),
            Link("power", "==", (2 * S * E * n * A / eps) ** (l * d)),
        ),
    ],
    expect="argued",
    name="bound",
)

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

RESULT = Theorem(
    "lemma-4.2",
    "The covering number of l layers",
    printed,
    repaired=[one_layer, all_layers, repaired],
    erratum=Erratum(
        "reading",
        "If the inner layers are learned maps, as the composition in Section 4 has them, the proof inherits "
        "the fault of Lemma 4.1, and the factor l on the radius becomes S = 1 + rho + ... + rho**(l - 1). "
        "There are also two slips: values in [-A, A] have a range of 2*A, and a large eps takes the bound "
        "below 1. The model here shows the first slip only. With the fixed feature maps of Section 3.1, "
        "l >= 2 and eps <= A, we know of no counterexample. In the third line of the induction, the last "
        "radius should be (l - 2)*eps and not eps, which may be the transcription's typo.",
    ),
    asides=STEPS,
)
