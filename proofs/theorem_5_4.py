"""Theorem 5.4: the risk bound from the kernel pseudo-dimension."""

from typing import Any

from symbolic_dkl.derivations import Chain, Erratum, Have, Link, Statement, Step, Theorem
from symbolic_dkl.written import E, Eq, Probability, log, number, sqrt

from . import lemma_5_2, lemma_5_3
from .generalities import more_likely
from .kernel_balls import mean_chaos
from .kernel_classes import U_n, in_ball
from .lemma_5_1 import DEEP, TOP, top
from .lemma_5_2 import LIKELY, largest_gap, other_terms
from .notation import A, F, P, d, delta, gamma, l, lam, n


def excess_at(chaos: Any) -> Any:
    return 4 / (lam * gamma) * sqrt(2 * chaos / n) + other_terms


def substitution(kernels: Any, chaos_bound: Any, bound: Any, result: Any) -> list[Any]:
    """A bound on the chaos complexity, put into Lemma 5.2."""
    chaos = U_n(kernels, P, n)
    return [
        Have("sign", chaos >= 0, by=mean_chaos(Ks=kernels)),
        Chain(
            excess_at(chaos),
            Link("chaos", "<=", excess_at(bound), by=["sign", chaos_bound]),
            Link("simplify", "==", result),
        ),
        lemma_5_2.repaired(Ks=kernels),
        more_likely(Y=largest_gap, a=excess_at(chaos), b=result),
    ]


excess = 8 / (lam * gamma) * sqrt(110 * E * A**2 * l * d * log(l) / n) + other_terms
claim = Probability(largest_gap <= excess) >= 1 - delta

# The function class of Section 3.1 lies in the unit ball.
AS_PRINTED = [*DEEP, lam > 0, in_ball.holds(F, top, 1), *LIKELY]
AS_REPAIRED = [*TOP, l >= 2, lam > 0, in_ball.holds(F, top, 1 / lam), *LIKELY]

printed = Statement(
    claim,
    given=AS_PRINTED,
    expect="gap",
    note="Its proof puts Lemma 5.3 into Lemma 5.2, whose ball holds the unit ball only if lam <= 1.",
)
repaired = Statement(
    claim,
    given=AS_REPAIRED,
    proof=substitution(top, lemma_5_3.repaired, lemma_5_3.stated_bound, excess),
    note="F is the class that is learned, from n draws. M lists the layers, l is the depth, gamma the "
    "margin, lam the regularisation weight and delta the chance of failure.",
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
