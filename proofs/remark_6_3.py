"""Remark 6.3: one base kernel, and Theorem 5.4 against Theorem 4.3."""

from symbolic_dkl.derivations import Erratum, Have, Model, Statement, Step, Theorem
from symbolic_dkl.models import KernelClass
from symbolic_dkl.written import E, Eq, Limit, log, number, oo, sqrt

from . import theorem_6_2
from .kernel_classes import Ks, P, U_n, depth, diagonal_max, layer
from .kernel_spans import B, Hs, SpanDomain, g, in_span, kernel_count, monotone_spans, non_decreasing
from .notation import A, l, n
from .theorem_6_2 import bounded_kernels, top

stated_bound = 220 * E * A**2 * l * log(l)

printed = Statement(
    U_n(Ks, P, n) <= stated_bound,
    given=[
        *(Eq(depth(Ks), l), l >= 1, Eq(kernel_count(layer(Ks, 1)), 1), monotone_spans.holds(Ks, 1)),
        *(diagonal_max(Ks) <= A**2, A > 0, n >= 1),
    ],
    counterexample=Model(
        "The constant kernel 1.", Ks=SpanDomain(KernelClass([[[1]]])), P={0: 1}, n=2, l=1, A=1
    ),
    expect="refuted",
)

repaired = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[
        *(Eq(kernel_count(B), 1), in_span.holds(Hs, B), non_decreasing.holds(g, Hs)),
        *(*bounded_kernels, l >= 2, n >= 1),
    ],
    proof=[Have("one-kernel", U_n(top, P, n) <= stated_bound, by=theorem_6_2.repaired_chaos(m=1))],
    note="B holds the one kernel of layer l - 1, and Hs its multiples, or that kernel alone.",
)

# The printed bounds at l = 3, d = A = gamma = lam = 1 and delta = 1/20.
chaos_bound = 8 * sqrt(110 * E * 3 * log(3) / n) + 4 / sqrt(n) + sqrt(log(20) / (2 * n)) + 2 / sqrt(n)
covering_bound = sqrt((8 * log(40) + 24 * log(12 * E * n)) / n)

STEPS = [
    Step(
        "remark-6.3/rate",
        Eq(Limit(chaos_bound / covering_bound, n, oo), 0),
        variant="implied",
        note="The comparison of rates in n holds.",
    ),
    Step(
        "remark-6.3/tighter",
        chaos_bound <= covering_bound,
        given=[n >= 1],
        variant="implied",
        expect="refuted",
        note="Theorem 5.4 has the better rate, but not the smaller value at any practical n.",
    ),
    Step(
        "remark-6.3/tighter",
        chaos_bound <= covering_bound,
        given=[n >= number(10) ** 1206],
        variant="repaired",
        note="Past the crossover it is the smaller.",
    ),
]

RESULT = Theorem(
    "remark-6.3",
    "Chaos with one base kernel",
    printed=printed,
    repaired=repaired,
    erratum=Erratum(
        "slip",
        "The bound is 0 at l = 1, which the proof of Lemma 5.3 excludes. It holds for l >= 2 when the layers "
        "are fixed, as in Section 3.1. Theorem 5.4 has the better rate in n, as the remark says; which "
        "bound is smaller at a given n depends on lam and on the two dimensions.",
    ),
    asides=STEPS,
)
