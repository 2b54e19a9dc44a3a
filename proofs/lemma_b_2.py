"""Lemma B.2, which the paper cites: uniform convergence from a covering number."""

from symbolic_dkl.derivations import Argued, Erratum, Statement, Theorem
from symbolic_dkl.written import exp

from .function_classes import F, N
from .margin_risks import P, error_tail, psi_tail, t
from .notation import gamma, n

bound = 2 * N(gamma / 2, F, 2 * n) * exp(-(t**2) * n / 8)

printed = Statement(
    psi_tail(F, P, n, gamma, t) <= bound,
    given=[n >= 1, gamma > 0, t > 0, t < 1],
    expect="gap",
    note="Quoted from Anthony & Bartlett (1999), Theorem 10.1. Read uniformly over F, as Theorem 4.3 uses "
    "it.",
)

repaired = Argued(
    "margin-bound",
    error_tail(F, P, n, gamma, t) <= bound,
    given=[n >= 1, gamma > 0, t > 0],
    argument="This is the textbook margin bound, with ties arranged for the closed covers of Definition 3.1. "
    "If n*t**2 < 2 the bound exceeds 1. Otherwise a second sample replaces the risk, at the cost of a factor "
    "2 and of t/2. Let c be within gamma/2 of f on both samples. Then y*f <= 0 gives y*c <= gamma/2, which "
    "gives y*f <= gamma, so it is enough to compare how often y*c <= gamma/2 in the two samples. Swap their "
    "points at random: Hoeffding's inequality gives exp(-t**2*n/8) for each c, and a union bound ends the "
    "proof.",
)

RESULT = Theorem(
    "lemma-B.2",
    "Uniform convergence from a covering number",
    printed,
    repaired=repaired,
    erratum=Erratum(
        "reading",
        "The lemma holds for one fixed f, and for sign-valued classes with gamma < 1, which is how the paper "
        "means to use it. Read uniformly over a real-valued class, with the margin cost on both sides, it "
        "does not follow: all maps into {0, gamma/2, gamma} are covered by one function, yet fit any sample. "
        "That class is too large to enumerate here. The repair compares the error rate with the share of "
        "the sample whose margin is at most gamma.",
    ),
)
