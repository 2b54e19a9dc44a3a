"""Lemma B.2, which the paper cites: uniform convergence from a covering number."""

from symbolic_dkl.derivations import Cases, Erratum, Have, Show, Statement, Theorem
from symbolic_dkl.written import ForAll, Probability, number

from .citations import random_swaps
from .covers import covered, not_empty
from .ghost_sample import differs, ghost_sample, within
from .notation import D2, D, F, N, P, gamma, n, t
from .samples import Z, costs, fair, iid, worst_gap
from .swaps import after_swaps, decay, on_both, rarely_different

SETTING = [covered.holds(on_both, gamma / 2, N), iid.holds(P), n >= 1, gamma > 0, t > 0]

printed = Statement(
    Probability(worst_gap(costs(F, gamma), P, Z, n) >= t) <= 2 * N * decay,
    given=[*SETTING, t < 1],
    expect="gap",
    note="Quoted from Anthony & Bartlett (1999), Theorem 10.1. Read uniformly over F, as Theorem 4.3 uses "
    "it.",
)

repaired = Statement(
    within >= 1 - 2 * N * decay,
    given=[*SETTING, fair.holds(n)],
    proof=[
        Cases(
            "sample-size",
            n * t**2 >= 2,
            [
                Show("samples", ForAll(ForAll(after_swaps <= N * decay, D2), D), (D, D2), [rarely_different]),
                Have(
                    "bound",
                    within >= 1 - 2 * N * decay,
                    by=[ghost_sample, random_swaps(event=differs, b=N * decay)],
                ),
            ],
            [
                Have("slow-decay", decay >= number(3) / 4),
                Have(
                    "trivial", 2 * N * decay >= 1, by=["slow-decay", not_empty(metric=on_both, eps=gamma / 2)]
                ),
                Have("a-probability", within >= 0),
            ],
        )
    ],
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
