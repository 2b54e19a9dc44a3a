"""Remark 4.4: up to logarithms, the bound of Theorem 4.3 falls like sqrt(l/n)."""

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Statement, Theorem
from symbolic_dkl.written import E, Eq, log, sqrt

from . import lemma_4_2, theorem_4_3
from .function_classes import F, depth, max_lipschitz, max_pdim, max_value, min_pdim
from .margin_risks import TYPICAL, D, P, error_rate, f, margin_error, psi_empirical, psi_risk
from .notation import A, S, d, delta, gamma, l, n

printed_rate = sqrt(l * (8 * log(2 / delta) + 8 * d * log(4 * l * E * A * n / gamma)) / n)

printed = Statement(
    psi_risk(f, P, gamma) <= psi_empirical(f, D, gamma) + printed_rate,
    given=[*theorem_4_3.PRINTED_HYPOTHESES, gamma <= 4 * l * A],
    proof=[
        Have("logarithm", log(4 * l * E * A * n / gamma) >= 0),
        Chain(
            psi_risk(f, P, gamma),
            Link(
                "theorem",
                "<=",
                psi_empirical(f, D, gamma) + theorem_4_3.epsilon,
                by=["logarithm", theorem_4_3.printed],
            ),
            Link("rate", "<=", psi_empirical(f, D, gamma) + printed_rate, by="logarithm"),
        ),
    ],
    expect="gap",
    note="The rate is written out with its logarithms, for margins that keep them positive.",
)

rate = sqrt(l * (8 * log(2 / delta) + 8 * d * log(8 * l * E * A * n / gamma)) / n)

repaired = Statement(
    error_rate(f, P) <= margin_error(f, D, gamma) + rate,
    given=[
        *(Eq(depth(F), l), l >= 1, min_pdim(F) >= 1, max_pdim(F) <= d, max_value(F) <= A),
        max_lipschitz(F) <= 1,
        *lemma_4_2.SIZES,
        gamma <= 4 * l * A,
        *theorem_4_3.CONFIDENCE,
        *TYPICAL,
    ],
    proof=[
        Have("logarithm", log(8 * l * E * A * n / gamma) >= 0),
        Chain(
            error_rate(f, P),
            Link(
                "theorem",
                "<=",
                margin_error(f, D, gamma) + theorem_4_3.deviation.subs(S, l),
                by=["logarithm", theorem_4_3.repaired(rho=1, S=l)],
            ),
            Link("rate", "<=", margin_error(f, D, gamma) + rate, by="logarithm"),
        ),
    ],
    expect="argued",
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
