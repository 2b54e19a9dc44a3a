"""Theorem 6.2: the kernel pseudo-dimension with m base kernels (proof in D.2).

A bound for a span is one for each of its subsets, so a model may use just some of the weights.
"""

from fractions import Fraction
from typing import Any

from sympy import Matrix

from symbolic_dkl.derivations import Define, Erratum, Model, Statement, Step, Theorem
from symbolic_dkl.models import KernelClass
from symbolic_dkl.written import And, E, Exists, ForAll, Sum, log, symbols

from . import lemma_5_3
from .citations import span, vector_space
from .dimensions import pdim, pdim_at_most, smaller_class
from .finite import DeepKernels
from .kernel_classes import U_n, bounded_kernels, valid
from .layers import domain
from .lemma_5_1 import top
from .lemma_d_1 import monotone_map
from .notation import A, F, G, K, Ks, M, P, g, i, j, k, l, m, n, x
from .objects import increasing, item, mapped, same, subclass, value
from .samples import fair

K2 = symbols("K2")

stated_bound = 220 * E * A**2 * l * log(l) * m

# As printed


def _rank(*classes: KernelClass) -> int:
    return int(Matrix([row for kernels in classes for row in kernels.on_pairs().rows]).rank())


spans = value.define(
    "spans",
    (Ks, m),
    Sum(item(item(k, 1), i) * value(Ks, item(item(k, 2), i), x), (i, 1, m)),
    "the linear combinations of any m members of Ks",
)
in_spans = Define(
    "in_spans",
    (G, Ks, m),
    subclass.holds(G, spans(Ks, m)),
    "each member of G is a linear combination of m members of Ks",
    computed=lambda G, Ks, m: _rank(G, Ks) == _rank(Ks) <= m,
)
monotone_spans = Define(
    "monotone_spans",
    (M, l, m),
    And(
        ForAll(Exists(same.holds(item(M, 1), k, item(M, 1), j), (j, 1, m)), k),
        ForAll(
            Exists(
                And(increasing.holds(g), subclass.holds(domain(M, j), mapped(g, spans(domain(M, j - 1), m)))),
                g,
            ),
            (j, 2, l),
        ),
    ),
    "there are m base kernels, and each layer applies one non-decreasing g to combinations of m kernels "
    "below",
    computed=lambda M, l, m: len(M.layers[0]) <= m and M.has_monotone_spans(m),
)


def _two_to_the(value: Fraction) -> Any:
    """The g_Gau of eq (4) with kappa = 1 and gamma = log(2)/2."""
    return Fraction(2) ** value


_IDENTITY = KernelClass([[[1, 0], [0, 1]]])
_CORNERS = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]

dimension = Statement(
    pdim(top) <= m,
    given=[monotone_spans.holds(M, l, m), valid.holds(top), l >= 2],
    counterexample=Model(
        "One base kernel, the identity on two points, and g = 2**K. At layer 3, (K(x, x'), K(x, x)) takes "
        "the values (2, 2), (2, 16), (4, 4) and (4, 16): two pairs are shattered, at the thresholds 3 and 8.",
        M=DeepKernels(_IDENTITY, ([[0], [1], [2]], _two_to_the), ([[1], [2]], _two_to_the)),
        m=1,
        l=3,
    ),
    expect="refuted",
    name="dimension",
)
eq_12 = Statement(
    pdim(G) <= pdim(Ks),
    given=[in_spans.holds(G, Ks, m), valid.holds(G), valid.holds(Ks)],
    counterexample=Model(
        "Two kernels have the dimension 1, and their combinations the dimension 2.",
        Ks=KernelClass(_CORNERS),
        G=KernelClass([[[a, 0], [0, b]] for a in (0, 1) for b in (0, 1)]),
        m=2,
    ),
    expect="refuted",
    name="eq-12",
    note="The third inequality of (12). The first holds by definition, and the second is Lemma D.1.",
)
chaos = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[monotone_spans.holds(M, l, m), *bounded_kernels(top), l >= 1, n >= 1],
    counterexample=Model(
        "One layer, one kernel.", M=DeepKernels(_IDENTITY), P={(0, 1): 1}, n=2, m=1, l=1, A=1
    ),
    expect="refuted",
    name="chaos",
    note="It fails at l = 1, as Lemma 5.3 does. From l = 3 we know neither a proof nor a counterexample.",
)

# Repaired: the members 1 to m of F are the inputs of layer l, and they are not learned.


def fixed_inputs(count: Any) -> list[Any]:
    return [subclass.holds(top, mapped(g, span(F, count))), increasing.holds(g)]


repaired_dimension = Statement(
    pdim_at_most.holds(top, m),
    given=[*fixed_inputs(m), m >= 1],
    proof=[
        vector_space,
        monotone_map(F=span(F, m), d=m),
        smaller_class(G=top, F=mapped(g, span(F, m)), d=m),
    ],
    name="dimension",
    note="The layer may use any part of the span, so the convex and the linear combinations of (11) are "
    "included.",
)
repaired_chaos = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[*repaired_dimension.given, *bounded_kernels(top), l >= 2, n >= 1, fair.holds(n)],
    proof=[repaired_dimension, lemma_5_3.repaired(d=m)],
    name="chaos",
)

STEPS = [
    Step(
        "theorem-6.2/base-dimension",
        2**m <= m,
        given=[m >= 1],
        variant="implied",
        expect="refuted",
        note="To shatter m pairs takes 2**m kernels, so m kernels have a dimension below m.",
    ),
    Step(
        "theorem-6.2/non-decreasing",
        2**K <= 2**K2,
        given=[K <= K2],
        variant="implied",
        note="The counterexample's g is non-decreasing everywhere, not only on the model's values.",
    ),
]

RESULT = Theorem(
    "theorem-6.2",
    "Pseudo-dimension of spans",
    printed=[dimension, eq_12, chaos],
    repaired=[repaired_dimension, repaired_chaos],
    erratum=Erratum(
        "false",
        "We read the domain as (2) and (12) do: a layer may combine any m kernels of the layer below. Then "
        "the dimension bound holds at layer 2 and fails from layer 3, even with the paper's Gaussian g, "
        "since combining kernels can raise the dimension. It holds at every layer whose g and m inputs are "
        "fixed, that is, if lower layers are not learned. The chaos bound then follows for l >= 2; at l = 1 "
        "it has the slip of Lemma 5.3. With fixed inputs the depth only loosens that bound.",
    ),
    asides=STEPS,
)
