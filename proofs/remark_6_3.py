"""Remark 6.3: one base kernel, and Theorem 5.4 against Theorem 4.3."""

from symbolic_dkl.derivations import Erratum, Model, Statement, Step, Theorem
from symbolic_dkl.models import KernelClass
from symbolic_dkl.written import E, Eq, Limit, log, number, oo, sqrt

from . import theorem_6_2
from .finite import DeepKernels
from .kernel_classes import U_n, bounded_kernels
from .lemma_5_1 import top
from .notation import A, M, P, l, n
from .samples import fair
from .theorem_6_2 import fixed_inputs, monotone_spans

stated_bound = 220 * E * A**2 * l * log(l)

printed = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[monotone_spans.holds(M, l, 1), *bounded_kernels(top), l >= 1, n >= 1],
    counterexample=Model(
        "The constant kernel 1.", M=DeepKernels(KernelClass([[[1]]])), P={(0, 1): 1}, n=2, l=1, A=1
    ),
    expect="refuted",
)

repaired = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[*fixed_inputs(1), *bounded_kernels(top), l >= 2, n >= 1, fair.holds(n)],
    proof=[theorem_6_2.repaired_chaos(m=1)],
    note="The member 1 of F is the one kernel of layer l - 1. Layer l may use its multiples, or it alone.",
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
