"""Lemma 4.2: the covering number of l layers."""

from typing import Any

from symbolic_dkl.derivations import (
    Erratum,
    Have,
    Hypothesis,
    Induction,
    Model,
    Show,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import E, Eq, Sum, log

from . import lemma_4_1, lemma_b_1
from .covers import (
    all_within,
    by_the_same_lists,
    close,
    close_at,
    covered,
    covering_number,
    d_inf,
    least_cover,
    wider,
)
from .dimensions import pdim_at_most
from .layers import largest_pdim, layer_pdims, layer_slopes, layer_values, network
from .lemma_d_1 import monotone_map
from .notation import A, D, F, M, S, d, dmax, eps, h, i, j, k, l, n, p, r, rho, u, v, x
from .objects import between, increasing, item, mapped, plus, shifted

PRINTED_LAYERS = [l >= 1, largest_pdim.holds(M, l, d), d >= 1, layer_values.holds(M, l, A), A > 0]
whole = d_inf(network(M, l), n)

printed = Statement(
    covering_number(whole, eps) <= (l * E * n * A / eps) ** (l * d),
    given=[*PRINTED_LAYERS, n >= 1, eps > 0],
    counterexample=Model(
        "One layer, w*x at x = 1 for w = -1, 0, 1. Its range has length 2*A, and 3 > e/0.95.",
        M=(FunctionClass([[-1], [0], [1]]),),
        l=1,
        d=1,
        A=1,
        n=1,
        eps="19/20",
    ),
    expect="refuted",
)

SIZES = [A > 0, d >= 1, n >= d]
LAYERS = [
    l >= 1,
    layer_pdims.holds(M, l, d),
    layer_values.holds(M, l, A),
    layer_slopes.holds(M, l, rho),
    rho > 0,
    *SIZES,
]

layer_bound = (2 * E * n * A / eps) ** d
# Lemma B.1 is about values from 0.
raised, quoted = mapped(plus(A), F), (E * n * (2 * A) / (eps * d)) ** d

one_layer = Statement(
    covered.holds(d_inf(F, n), eps, layer_bound),
    given=[between.holds(F, -A, A), pdim_at_most.holds(F, d), *SIZES, eps > 0, eps <= 2 * A],
    proof=[
        Show("range", between.holds(raised, 0, 2 * A), (k, x), [between.means(F, -A, A), shifted(c=A)]),
        Show("order", increasing.holds(plus(A)), (u, v), [plus.means(A), plus.means(A, u=v)]),
        monotone_map(g=plus(A)),
        lemma_b_1.repaired(F=raised, r=2 * A),
        Have("smaller-base", quoted <= layer_bound),
        by_the_same_lists(
            (d_inf(F, n), eps, layer_bound),
            (d_inf(raised, n), eps, quoted),
            [
                Show(
                    "points",
                    all_within(F, k, h, eps),
                    i,
                    [close_at(F=raised, j=i), shifted(c=A, x=item(D, i)), shifted(c=A, k=h, x=item(D, i))],
                ),
                close,
            ],
        ),
    ],
    name="one-layer",
)


def growth_at(depth: Any) -> Any:
    """The factor that so many layers put on the radius."""
    return Sum(rho**p, (p, 0, depth - 1))


def layer_at(depth: Any) -> list[Any]:
    return [layer_values.means(i=depth), layer_pdims.means(i=depth), one_layer(F=item(M, depth))]


def up_to(depth: Any) -> Any:
    return d_inf(network(M, depth), n)


growth, stretched = growth_at(l), rho * (growth_at(j) * eps) + eps
all_layers = Statement(
    covered.holds(up_to(j), growth_at(j) * eps, layer_bound**j),
    given=[*LAYERS, j >= 1, j <= l, eps > 0, eps <= 2 * A],
    proof=[
        Induction(
            j,
            1,
            base=[
                Have(
                    "first-layer",
                    covered.holds(up_to(1), eps, layer_bound),
                    by=[*layer_at(1), network.starts()],
                ),
                wider(metric=up_to(1), a=growth_at(1) * eps, N=layer_bound**1, b=eps, N1=layer_bound),
            ],
            step=[
                Hypothesis(),
                *layer_at(j + 1),
                layer_slopes.means(i=j + 1),
                Have(
                    "compose",
                    covered.holds(up_to(j + 1), stretched, layer_bound**j * layer_bound),
                    by=[
                        network.means(l=j),
                        lemma_4_1.repaired(
                            G=item(M, j + 1),
                            F=network(M, j),
                            a=growth_at(j) * eps,
                            b=eps,
                            N1=layer_bound**j,
                            N2=layer_bound,
                        ),
                    ],
                ),
                Have("recursion", Eq(growth_at(j + 1), rho * growth_at(j) + 1)),
                Have("radius", stretched <= growth_at(j + 1) * eps, by="recursion"),
                wider(
                    metric=up_to(j + 1),
                    a=growth_at(j + 1) * eps,
                    N=layer_bound ** (j + 1),
                    b=stretched,
                    N1=layer_bound**j * layer_bound,
                ),
            ],
        )
    ],
    name="induction",
)

bound, rescaled = (2 * S * E * n * A / eps) ** (l * d), ((2 * E * n * A / (eps / S)) ** d) ** l
small_cover = Statement(
    covered.holds(whole, eps, bound),
    given=[*LAYERS, S >= growth, S > 0, eps > 0, eps <= 2 * S * A],
    proof=[
        all_layers(eps=eps / S, j=l),
        Have("rescale", growth * (eps / S) <= eps),
        Have("power", Eq(rescaled, bound)),
        Have("size", rescaled <= bound, by="power"),
        wider(metric=whole, a=eps, N=bound, b=growth * (eps / S), N1=rescaled),
    ],
    name="cover",
)
repaired = Statement(
    covering_number(whole, eps) <= bound,
    given=small_cover.given,
    proof=[small_cover, least_cover(metric=whole, N=bound)],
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
        Eq(growth, (rho**l - 1) / (rho - 1)),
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
    repaired=[one_layer, all_layers, small_cover, repaired],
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
