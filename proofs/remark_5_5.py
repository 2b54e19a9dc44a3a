"""Remark 5.5: the rate of Theorem 5.4 is sqrt(l*log(l)/n)."""

from typing import Any

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Statement, Theorem
from symbolic_dkl.written import E, log, sqrt

from . import theorem_5_4
from .notation import A, d, delta, gamma, l, lam, n
from .ramp_risks import empirical, risk

# What the O hides. Neither l nor n occurs in it, but d does.
leading = 8 / (lam * gamma) * sqrt(110 * E * A**2 * d)
others = 4 * A / (lam * gamma) + sqrt(log(1 / delta) / 2) + 2
rate = sqrt(l * log(l) / n)

claim = risk <= empirical + (leading + others) * rate


def proof(theorem: Statement) -> list[Any]:
    return [
        Have("slowest", 1 / sqrt(n) <= rate),
        Chain(
            risk,
            Link("bound", "<=", empirical + theorem_5_4.excess, by=theorem),
            Link("factor", "==", empirical + leading * rate + others * (1 / sqrt(n))),
            Link("rate", "<=", empirical + (leading + others) * rate, by="slowest"),
        ),
    ]


printed = Statement(
    claim,
    given=[*theorem_5_4.AS_PRINTED, l >= 2],
    proof=proof(theorem_5_4.printed),
    expect="gap",
    note="A rate speaks of large l, so l = 1 is left out. Remark 6.3 has the comparison with Theorem 4.3.",
)
repaired = Statement(claim, given=theorem_5_4.AS_REPAIRED, proof=proof(theorem_5_4.repaired), expect="argued")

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
