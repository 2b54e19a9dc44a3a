"""Theorem 6.2: the kernel pseudo-dimension with m base kernels (proof in D.2).

A bound for a span is one for each of its subsets, so a model may use just some of the weights.
"""

from fractions import Fraction
from typing import Any

from symbolic_dkl.derivations import Chain, Cited, Erratum, Have, Link, Model, Statement, Step, Theorem
from symbolic_dkl.models import KernelClass
from symbolic_dkl.written import E, Eq, log, symbols

from . import lemma_5_3
from .kernel_classes import Ks, P, U_n, d_k, depth, diagonal, diagonal_max, layer, valid_kernels
from .kernel_spans import (
    B,
    Hs,
    SpanDomain,
    composed,
    g,
    in_span,
    kernel_count,
    m,
    monotone_spans,
    non_decreasing,
    span_dimension,
)
from .lemma_d_1 import monotone_map
from .notation import A, K, l, n

i = symbols("i", integer=True)
K2 = symbols("K2")

stated_bound = 220 * E * A**2 * l * log(l) * m

# As printed

span_domain = [Eq(depth(Ks), l), l >= 1, Eq(kernel_count(layer(Ks, 1)), m), monotone_spans.holds(Ks, m)]


def _two_to_the(value: Fraction) -> Any:
    """The g_Gau of eq (4) with kappa = 1 and gamma = log(2)/2."""
    return Fraction(2) ** value


_IDENTITY = KernelClass([[[1, 0], [0, 1]]])
_CORNERS = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]

dimension = Statement(
    d_k(layer(Ks, i)) <= m,
    given=[*span_domain, i >= 2, i <= l],
    counterexample=Model(
        "One base kernel, the identity on two points, and g = 2**K. At layer 3, (K(x, x'), K(x, x)) takes "
        "the values (2, 2), (2, 16), (4, 4) and (4, 16): two pairs are shattered, at the thresholds 3 and 8.",
        Ks=SpanDomain(_IDENTITY, ([[0], [1], [2]], _two_to_the), ([[1], [2]], _two_to_the)),
        m=1,
        l=3,
        i=3,
    ),
    expect="refuted",
    name="dimension",
)
eq_12 = Statement(
    d_k(Hs) <= d_k(B),
    given=[in_span.holds(Hs, B), valid_kernels.holds(Hs), valid_kernels.holds(B)],
    counterexample=Model(
        "Two kernels have the dimension 1, and their combinations the dimension 2.",
        B=KernelClass(_CORNERS),
        Hs=KernelClass([[[a, 0], [0, b]] for a in (0, 1) for b in (0, 1)]),
    ),
    expect="refuted",
    name="eq-12",
    note="The third inequality of (12). The first holds by definition, and the second is Lemma D.1.",
)
chaos = Statement(
    U_n(Ks, P, n) <= stated_bound,
    given=[*span_domain, diagonal_max(Ks) <= A**2, A > 0, n >= 1],
    counterexample=Model("One layer, one kernel.", Ks=SpanDomain(_IDENTITY), P={0: 1}, n=2, m=1, l=1, A=1),
    expect="refuted",
    name="chaos",
    note="It fails at l = 1, as Lemma 5.3 does. From l = 3 we know neither a proof nor a counterexample.",
)

# Repaired: B holds the m inputs of a layer, and they are not learned.

vector_space = Cited(
    "dimension-of-a-vector-space",
    d_k(Hs) <= span_dimension(Hs),
    source="the pseudo-dimension of a vector space of functions is its dimension, as quoted by the paper",
)
spanning_set = Cited(
    "steinitz",
    span_dimension(Hs) <= kernel_count(B),
    given=[in_span.holds(Hs, B)],
    source="Steinitz's exchange lemma",
)

fixed_inputs = [Eq(kernel_count(B), m), in_span.holds(Hs, B), non_decreasing.holds(g, Hs)]
top = composed(g, Hs)
bounded_kernels = [valid_kernels.holds(top), diagonal(top) <= A**2, A > 0]

repaired_dimension = Statement(
    d_k(top) <= m,
    given=fixed_inputs,
    proof=[
        Chain(
            d_k(top),
            Link("monotone-map", "<=", d_k(Hs), by=monotone_map),
            Link("vector-space", "<=", span_dimension(Hs), by=vector_space),
            Link("eq-11", "<=", m, by=spanning_set),
        )
    ],
    name="dimension",
    note="Hs is any part of the span, so the convex and the linear combinations of (11) are included.",
)
repaired_chaos = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[*fixed_inputs, *bounded_kernels, m >= 1, l >= 2, n >= 1],
    proof=[
        Have(
            "substitute",
            U_n(top, P, n) <= stated_bound,
            by=[repaired_dimension, lemma_5_3.repaired(Ks=top, d=m)],
        )
    ],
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
        "it has the slip of Lemma 5.3.",
    ),
    asides=STEPS,
)
