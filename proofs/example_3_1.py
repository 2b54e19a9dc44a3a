"""Example 3.1: a Gaussian layer on top of a kernel K with unit diagonal."""

from symbolic_dkl.derivations import Chain, Link, Statement, Step, Theorem
from symbolic_dkl.written import Eq, exp, number

from .notation import K, gamma

# The squared distance between two features of norm 1 whose inner product is K.
distance = number(1) + 1 - 2 * K
kappa = exp(-2 * gamma)

printed = Statement(
    Eq(exp(-gamma * distance), kappa * exp(2 * gamma * K)),
    given=[gamma > 0, K > 0, K <= 1],
    proof=[
        Chain(
            exp(-gamma * distance),
            Link("unit-diagonal", "==", exp(-2 * gamma * (1 - K))),
            Link("factor", "==", kappa * exp(2 * gamma * K)),
        )
    ],
    note="With the squared distance in the exponent: our transcription has it outside, probably by its own "
    "fault. The formula needs a unit diagonal, so kappa can be dropped at the last layer only.",
)

STEPS = [
    Step(
        "example-3.1/distance",
        Eq(exp(-gamma) * (2 - 2 * K), exp(-2 * gamma * (1 - K))),
        given=[gamma > 0, K > 0, K <= 1],
        variant="transcribed",
        expect="refuted",
        note="The exponent closes too early, probably only in the transcription.",
    ),
    Step(
        "example-3.1/distance",
        Eq(exp(-gamma * (number(1) + 1 - 2 * K)), exp(-2 * gamma * (1 - K))),
        given=[gamma > 0, K > 0, K <= 1],
        variant="repaired",
        note="The squared feature distance belongs in the exponent.",
    ),
    Step(
        "example-3.1/kappa",
        Eq(exp(-2 * gamma * (1 - K)), exp(-2 * gamma) * exp(2 * gamma * K)),
        given=[gamma > 0],
        note="So kappa is exp(-2*gamma).",
    ),
]

RESULT = Theorem(
    "example-3.1",
    "A two-layer Gaussian kernel",
    printed,
    asides=STEPS,
)
