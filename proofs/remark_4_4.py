"""Remark 4.4: up to logarithms, the bound of Theorem 4.3 falls like sqrt(l/n)."""

from typing import Any

from symbolic_dkl.derivations import Erratum, Have, Statement, Theorem
from symbolic_dkl.written import E, Probability, log, sqrt

from . import lemma_4_2, theorem_4_3
from .generalities import more_likely
from .layers import layer_pdims, layer_slopes, layer_values
from .notation import A, M, P, S, d, delta, gamma, l, n
from .samples import fair, iid
from .theorem_4_3 import cost_gap, error_gap


def with_its_rate(gap: Any, factor: int, theorem: Any, deviation: Any, **more: Any) -> Statement:
    logarithm = log(factor * l * E * A * n / gamma)
    rate = sqrt(l * (8 * log(2 / delta) + 8 * d * logarithm) / n)
    return Statement(
        Probability(gap <= rate) >= 1 - delta,
        proof=[
            Have("logarithm", logarithm >= 0),
            Have("rate", deviation <= rate, by="logarithm"),
            theorem,
            more_likely(Y=gap, a=deviation, b=rate),
        ],
        **more,
    )


printed = with_its_rate(
    cost_gap,
    4,
    theorem_4_3.printed,
    theorem_4_3.epsilon,
    given=[*theorem_4_3.PRINTED_HYPOTHESES, gamma <= 4 * l * A],
    expect="gap",
    note="The rate is written out with its logarithms, for margins that keep them positive.",
)
repaired = with_its_rate(
    error_gap,
    8,
    theorem_4_3.repaired(rho=1, S=l),
    theorem_4_3.deviation.subs(S, l),
    given=[
        *(l >= 1, layer_pdims.holds(M, l, d), layer_values.holds(M, l, A), layer_slopes.holds(M, l, 1)),
        *(*lemma_4_2.SIZES, gamma <= 4 * l * A, *theorem_4_3.CONFIDENCE, iid.holds(P), fair.holds(n)),
    ],
)

RESULT = Theorem(
    "remark-4.4",
    "The rate sqrt(l/n)",
    printed,
    repaired=repaired,
    erratum=Erratum(
        "reading",
        "The rate follows from Theorem 4.3 with d, A and gamma held fixed. If the inner layers are learned "
        "maps, it holds when they are 1-Lipschitz. For rho > 1 the repaired theorem gives only l/sqrt(n), "
        "which we have not shown to be necessary.",
    ),
)
