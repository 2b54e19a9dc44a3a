"""Remark 5.5: the rate of Theorem 5.4 is sqrt(l*log(l)/n)."""

from typing import Any

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Statement, Theorem
from symbolic_dkl.written import E, Probability, log, sqrt

from . import theorem_5_4
from .generalities import more_likely
from .lemma_5_2 import largest_gap
from .notation import A, d, delta, gamma, l, lam, n

# What the O hides. Neither l nor n occurs in it, but d does.
leading = 8 / (lam * gamma) * sqrt(110 * E * A**2 * d)
others = 4 * A / (lam * gamma) + sqrt(log(1 / delta) / 2) + 2
rate = sqrt(l * log(l) / n)

claim = Probability(largest_gap <= (leading + others) * rate) >= 1 - delta


def proof(theorem: Statement) -> list[Any]:
    return [
        Have("slowest", 1 / sqrt(n) <= rate),
        Chain(
            theorem_5_4.excess,
            Link("factor", "==", leading * rate + others * (1 / sqrt(n))),
            Link("rate", "<=", (leading + others) * rate, by="slowest"),
        ),
        theorem,
        more_likely(Y=largest_gap, a=theorem_5_4.excess, b=(leading + others) * rate),
    ]


printed = Statement(
    claim,
    given=[*theorem_5_4.AS_PRINTED, l >= 2],
    proof=proof(theorem_5_4.printed),
    expect="gap",
    note="A rate speaks of large l, so l = 1 is left out. Remark 6.3 has the comparison with Theorem 4.3.",
)
repaired = Statement(claim, given=theorem_5_4.AS_REPAIRED, proof=proof(theorem_5_4.repaired))

RESULT = Theorem(
    "remark-5.5",
    "The rate of Theorem 5.4",
    printed=printed,
    erratum=Erratum(
        "slip",
        "The rate follows from the repaired Theorem 5.4. Its constant grows with the kernel pseudo-dimension"
        " d, so it is a rate in l where d stays bounded as layers are added, which is the subject of"
        " Theorem 6.2.",
    ),
    repaired=repaired,
)
