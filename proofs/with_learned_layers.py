"""Section 5 on its other reading: the kernels of depth l are a composite of l layers, as in Section 4.

The first layer is a class of kernels, and each later one a class of real maps g that are learned too. Here d
bounds the dimension of each layer and not that of the composite, so the depth cannot be left out.
"""

from typing import Any

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Show, Statement, Theorem
from symbolic_dkl.written import And, E, Eq, Probability, log

from . import lemma_4_2, lemma_5_1, lemma_5_3, theorem_5_4
from .covers import covered, covering_number, wider
from .kernel_classes import U_n, bounded_kernels, d_2, d_sup, in_ball
from .kernel_metrics import cover_in_d_2, cover_in_d_sup
from .layers import layer_pdims, layer_slopes, layer_values, network
from .lemma_5_2 import LIKELY, largest_gap
from .lemma_5_3 import integrated, on_average, power, small_covers
from .notation import A, F, M, P, S, b, c, d, delta, eps, l, lam, n, rho, t
from .samples import fair

kernels = network(M, l)
LAYERS = [l >= 1, layer_pdims.holds(M, l, d), layer_values.holds(M, l, A**2), d >= 1, A > 0]
SMOOTH = [*LAYERS, layer_slopes.holds(M, l, rho), rho > 0, S >= lemma_4_2.growth, S >= 1, n**2 >= d]
VALID = bounded_kernels(kernels)[:-1]
ONE_INPUT = (
    " It is for layers with one input, whose maps are rho-Lipschitz; S is 1 + rho + ... + rho**(l - 1)."
    " For layers that combine m learned inputs we have no bound."
)


def size(radius: Any) -> Any:
    return (2 * S * E * n**2 * A**2 / radius) ** (l * d)


covers = Statement(
    And(covered.holds(d_2(kernels, n), eps, size(eps)), covered.holds(d_sup(kernels, n), eps, size(eps))),
    given=[*SMOOTH, n >= 1, eps > 0, eps <= A**2],
    proof=[
        lemma_4_2.small_cover(n=n**2, A=A**2),
        cover_in_d_2(Ks=kernels, N=size(eps)),
        cover_in_d_sup(Ks=kernels, N=size(eps)),
    ],
)
COVERS = Theorem(
    "composed-5.1",
    "Lemma 5.1, for learned layers",
    Statement(
        And(
            covering_number(d_2(kernels, n), eps) <= lemma_5_1.bound_2,
            covering_number(d_sup(kernels, n), eps) <= lemma_5_1.bound_inf,
        ),
        given=[*LAYERS, *VALID, n >= 1, eps > 0, eps <= A**2],
        expect="gap",
        note="Its proof uses Lemma 4.1 as printed.",
    ),
    repaired=covers,
    erratum=Erratum(
        "reading",
        "Section 5 also writes its kernels as a composite of layers. Read so, the proof of Lemma 5.1 "
        "inherits the fault of Lemma 4.1, and does not cover the combination h. The repair has 2*S for l in "
        "the d_inf bound, and uses that bound for d_2 too: the printed d_2 bound, which has no n, is not "
        "reached." + ONE_INPUT,
    ),
)

doubling = Statement(
    b**d <= c**d - 1,
    given=[b >= 1, c >= 2 * b, d >= 1],
    proof=[
        Have("at-least-one", b**d >= 1),
        Chain(
            2 * b**d,
            Link("factor", "<=", 2**d * b**d),
            Link("power", "==", (2 * b) ** d),
            Link("base", "<=", c**d),
        ),
    ],
    name="doubling",
)
constant = 4 * S * E * n**2
chaos_bound = E * A**2 * l * d * (106 + 24 * log(S * n**2))
chaos = Statement(
    U_n(kernels, P, n) <= chaos_bound,
    given=[*SMOOTH, *VALID, n >= 1, fair.holds(n)],
    proof=[
        Have("exponent", l * d >= 1),
        Have("at-least-one", S * n**2 >= 1),
        Show(
            "covers",
            small_covers.holds(kernels, n, A, constant, l * d),
            t,
            [
                Have("base", 2 * S * E * n**2 * A**2 / t >= 1, by="at-least-one"),
                Have(
                    "absorb",
                    size(t) <= power(constant, l * d) - 1,
                    by=doubling(b=2 * S * E * n**2 * A**2 / t, c=constant * A**4 / t**2, d=l * d),
                ),
                covers(eps=t),
                wider(metric=d_2(kernels, n), a=t, N=power(constant, l * d) - 1, b=t, N1=size(t)),
            ],
        ),
        Have("logarithm", Eq(log(constant), log(4 * E) + log(S * n**2))),
        Chain(
            U_n(kernels, P, n),
            Link(
                "integrate", "<=", integrated(constant, l * d), by=on_average(Ks=kernels, c=constant, d=l * d)
            ),
            Link(
                "split", "==", A**2 + 24 * E * l * d * A**2 * (log(4 * E) + log(S * n**2) + 2), by="logarithm"
            ),
            Link("round", "<=", chaos_bound, by="exponent"),
        ),
    ],
)
CHAOS = Theorem(
    "composed-5.3",
    "Lemma 5.3, for learned layers",
    Statement(
        U_n(kernels, P, n) <= lemma_5_3.stated_bound,
        given=[*LAYERS, *VALID, l >= 3, n >= 1, fair.holds(n)],
        expect="gap",
        note="With the l >= 3 of its proof, which needs the d_2 bound of Lemma 5.1.",
    ),
    repaired=chaos,
    erratum=Erratum(
        "reading",
        "For a composite of learned layers the bound grows like l*log(S): as l*log(l) if rho <= 1, which is "
        "the printed order, and as l**2 if rho > 1. It also has a log(n) that the printed bound lacks. We "
        "have not shown that either is necessary." + ONE_INPUT,
    ),
)

excess = theorem_5_4.excess_at(chaos_bound)
BALL = [lam > 0, in_ball.holds(F, kernels, 1 / lam), *LIKELY]
RISK = Theorem(
    "composed-5.4",
    "Theorem 5.4, for learned layers",
    Statement(
        theorem_5_4.claim,
        given=[*LAYERS, *VALID, l >= 3, *BALL],
        expect="gap",
        note="With the l >= 3 and the ball of its proof, which needs Lemma 5.3.",
    ),
    repaired=Statement(
        Probability(largest_gap <= excess) >= 1 - delta,
        given=[*SMOOTH, *VALID, *BALL],
        proof=theorem_5_4.substitution(kernels, chaos, chaos_bound, excess),
    ),
    erratum=Erratum(
        "reading",
        "For a composite of learned layers the rate is sqrt(l*log(l*n)/n) if rho <= 1. If rho > 1 it is "
        "l/sqrt(n) up to logarithms, and not the square root of the depth." + ONE_INPUT,
    ),
)
