"""Theorem 5.4: the risk bound from the kernel pseudo-dimension."""

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Statement, Step, Theorem
from symbolic_dkl.written import E, Eq, log, number, sqrt

from . import lemma_5_2, lemma_5_3
from .kernel_balls import chaos_is_not_negative
from .kernel_classes import DEEP, TOP, Ks, diagonal
from .lemma_5_2 import chaos, other_terms
from .notation import A, d, gamma, l, lam, n
from .ramp_risks import LIKELY, F, Q, empirical, in_ball, inputs, risk

excess = 8 / (lam * gamma) * sqrt(110 * E * A**2 * l * d * log(l) / n) + other_terms


def substitution(chaos_bound: Statement, *reasons: str) -> Chain:
    """Lemma 5.3, as printed or as repaired, put into Lemma 5.2."""
    return Chain(
        risk,
        Link(
            "risk",
            "<=",
            empirical + 4 / (lam * gamma) * sqrt(2 * chaos / n) + other_terms,
            by=[*reasons, lemma_5_2.repaired],
        ),
        Link(
            "chaos",
            "<=",
            empirical + 4 / (lam * gamma) * sqrt(2 * (220 * E * A**2 * l * d * log(l)) / n) + other_terms,
            by=chaos_bound(P=inputs(Q)),
        ),
        Link("simplify", "==", empirical + excess),
    )


# The function class of Section 3.1 lies in the unit ball.
AS_PRINTED = [*LIKELY, *DEEP, diagonal(Ks) <= A**2, lam > 0, in_ball.holds(F, Ks, 1)]
AS_REPAIRED = [*LIKELY, *TOP, l >= 2, lam > 0, in_ball.holds(F, Ks, 1 / lam)]

printed = Statement(
    risk <= empirical + excess,
    given=AS_PRINTED,
    proof=[
        chaos_is_not_negative(P=inputs(Q)),
        Have(
            "in-ball",
            in_ball.holds(F, Ks, 1 / lam),
            expect="unknown",
            note="The unit ball lies in this one only if lam <= 1.",
        ),
        substitution(lemma_5_3.printed, "in-ball"),
    ],
    expect="gap",
)
repaired = Statement(
    risk <= empirical + excess,
    given=AS_REPAIRED,
    proof=[chaos_is_not_negative(P=inputs(Q)), substitution(lemma_5_3.repaired)],
    expect="argued",
)

STEPS = [
    Step(
        "theorem-5.4/constant",
        Eq(
            4 / (lam * gamma) * sqrt(number(2) * 220 * E * A**2 * l * d * log(l) / n),
            8 / (lam * gamma) * sqrt(110 * E * A**2 * l * d * log(l) / n),
        ),
        given=[l >= 1, d >= 1, A > 0, n >= 1, lam > 0, gamma > 0],
        note="Lemma 5.3, put into Lemma 5.2.",
    ),
]

RESULT = Theorem(
    "theorem-5.4",
    "Risk of deep multiple kernels",
    printed=printed,
    erratum=Erratum(
        "slip",
        "It inherits the omissions of Lemmas 5.2 and 5.3. Reading eq (2) literally, the printed bound holds "
        "for l >= 2 and for functions of norm at most 1/lam. Without that limit it fails for a large lam. "
        "Take 1000 equally likely points with the label 1, the kernels 0 and [x == x'], identity layers, l "
        "= 3, n = 100, gamma = 0.1, delta = 0.05 and lam = 10**6. The function that is 0.1 on the sample "
        "and 0 elsewhere has norm at most 1, and a gap of at least 0.9 against a bound of 0.323. That model "
        "is too large to enumerate, so the status is gap.",
    ),
    repaired=repaired,
    asides=STEPS,
)
