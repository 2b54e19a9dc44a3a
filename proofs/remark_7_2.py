"""Remark 7.2: what the lower bound of Theorem 7.1 says of the upper bounds."""

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Quantity, Statement, Theorem
from symbolic_dkl.written import log, sqrt

from . import theorem_7_1
from .complexities import rademacher
from .notation import A, D, F, S, d, delta, gamma, l, n
from .theorem_4_3 import CONFIDENCE, deviation, entropy

# A limit, so no finite model computes it.
gap_constant = Quantity(
    "gap_constant",
    "the lower limit of sqrt(n) times the largest expected generalisation gap of a class, over distributions",
)

printed = Statement(
    gap_constant(F) > 0,
    given=theorem_7_1.DEEP_KERNEL_MACHINES,
    expect="gap",
    note="The lower bound of order 1/sqrt(n) on generalisation, read as a worst case. No proof is given.",
)

logarithms = 8 * log(2 / delta) + 8 * l * d * entropy
factor = 2 * sqrt(2 * logarithms) / A

repaired = Statement(
    deviation <= factor * rademacher(F, D, n),
    given=[*theorem_7_1.repaired.given, *CONFIDENCE, l >= 1, d >= 1, S > 0, gamma <= 4 * S * A],
    proof=[
        Have("entropy", entropy >= 0),
        Have("logarithms", logarithms > 0, by="entropy"),
        Chain(
            deviation,
            Link("factor", "==", factor * (A / (2 * sqrt(2 * n))), by="logarithms"),
            Link("lower-bound", "<=", factor * rademacher(F, D, n), by=["logarithms", theorem_7_1.repaired]),
        ),
    ],
    note="The deviation of the repaired Theorem 4.3 is within this factor of the Rademacher complexity.",
)

RESULT = Theorem(
    "remark-7.2",
    "How tight the bounds are",
    printed=printed,
    repaired=repaired,
    erratum=Erratum(
        "reading",
        "Read as a comparison of rates in n, the remark holds for the repaired bounds: they differ by a "
        "factor of order sqrt(log(n)). Theorem 7.1 has neither l nor d, so it shows no tightness in them. "
        "A lower bound on the generalisation gap needs a further argument: for a distribution on one "
        "labelled point the complexity is positive, and every gap is 0.",
    ),
)
