"""Theorem 4.3: the risk bound from covering numbers."""

from fractions import Fraction

from symbolic_dkl.derivations import Erratum, Have, Model, Statement, Step, Theorem
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import E, Eq, Probability, exp, log, sqrt

from . import lemma_4_2, lemma_b_2
from .layers import network
from .notation import A, M, P, S, d, delta, gamma, l, n
from .objects import takes_signs
from .samples import Z, costs, fair, iid, margin_gap, worst_gap

CONFIDENCE = [gamma > 0, delta > 0, delta < 1]
PRINTED_HYPOTHESES = [
    *lemma_4_2.PRINTED_LAYERS,
    takes_signs.holds(network(M, l)),
    n >= 1,
    *CONFIDENCE,
    iid.holds(P),
]

# Equation (5), and the bound of Lemma B.2 that it sets equal to delta.
epsilon = sqrt((8 * log(2 / delta) + 8 * l * d * log(4 * l * E * A * n / gamma)) / n)
tail = 2 * (4 * l * E * n * A / gamma) ** (l * d) * exp(-(epsilon**2) * n / 8)
cost_gap, error_gap = (
    worst_gap(costs(network(M, l), gamma), P, Z, n),
    margin_gap(network(M, l), gamma, P, Z, n),
)

_HALF = Fraction(1, 2)
printed = Statement(
    Probability(cost_gap <= epsilon) >= 1 - delta,
    given=PRINTED_HYPOTHESES,
    counterexample=Model(
        "The functions x and -x on two equally likely points, both labelled 1. Every sample has the gap "
        "1/(2*gamma), and this margin, just under 32*e, brings the bound lower still.",
        M=(FunctionClass([[-1, 1], [1, -1]], [-1, 1]),),
        P={(-1, 1): _HALF, (1, 1): _HALF},
        Probability={((-1, 1),): _HALF, ((1, 1),): _HALF},
        l=1,
        d=1,
        A=1,
        n=1,
        delta="1/4",
        gamma="86985/1000",
    ),
    expect="refuted",
)

entropy = log(8 * S * E * A * n / gamma)
deviation = sqrt((8 * log(2 / delta) + 8 * l * d * entropy) / n)
size = (2 * S * E * (2 * n) * A / (gamma / 2)) ** (l * d)
chance = 2 * size * exp(-(deviation**2) * n / 8)

repaired = Statement(
    Probability(error_gap <= deviation) >= 1 - delta,
    given=[
        *lemma_4_2.LAYERS,
        S >= lemma_4_2.growth,
        S > 0,
        gamma <= 4 * S * A,
        *CONFIDENCE,
        iid.holds(P),
        fair.holds(n),
    ],
    proof=[
        Have("entropy", entropy >= 0),
        Have("deviation", deviation > 0, by="entropy"),
        Have("solve", Eq(chance, delta), by="entropy"),
        lemma_4_2.small_cover(eps=gamma / 2, n=2 * n),
        Have(
            "risk",
            Probability(error_gap <= deviation) >= 1 - delta,
            by=["solve", lemma_b_2.repaired(F=network(M, l), N=size, t=deviation)],
        ),
    ],
    note="The functions are real-valued.",
)

STEPS = [
    Step(
        "theorem-4.3/substitute",
        Eq((l * E * (2 * n) * A / (gamma / 2)) ** (l * d), (4 * l * E * n * A / gamma) ** (l * d)),
        given=[l >= 1, n >= 1, d >= 1, A > 0, gamma > 0],
        note="Lemma 4.2 at the radius gamma/2, on 2*n points.",
    ),
    Step(
        "theorem-4.3/eq-5",
        Eq(tail, delta),
        given=[l >= 1, n >= 1, d >= 1, A > 0, gamma > 0, delta > 0, delta < 1],
        expect="undefined",
        note="For a large margin the radicand of epsilon is negative.",
    ),
    Step(
        "theorem-4.3/eq-5",
        Eq(tail, delta),
        given=[l >= 1, n >= 1, d >= 1, A > 0, gamma > 0, delta > 0, delta < 1, gamma <= 4 * l * E * n * A],
        variant="repaired",
        note="Epsilon solves its equation once the radicand is non-negative.",
    ),
]

RESULT = Theorem(
    "theorem-4.3",
    "The risk bound from covering numbers",
    printed,
    repaired=repaired,
    erratum=Erratum(
        "reading",
        "If the inner layers are learned maps, the proof inherits the faults of Lemma 4.2, and the sign at "
        "the last layer has no Lipschitz constant. The repair takes real-valued, rho-Lipschitz layers, "
        "bounds the error rate by the margin error, and has 8*S for 4*l in the logarithm. The model here "
        "shows only a slip, that gamma needs an upper limit; a model for an ordinary margin is too large to "
        "enumerate. With the fixed feature maps of Section 3.1, l >= 2 and gamma <= 1, we know of no "
        "counterexample.",
    ),
    asides=STEPS,
)
