"""Lemma C.3 (cited): the chaos complexity is at most an entropy integral."""

from symbolic_dkl.derivations import Cited, Quantity, Theorem
from symbolic_dkl.written import E

from .kernel_classes import U_D, VALID, D, Ks, diagonal, size
from .notation import r

entropy = Quantity("entropy", "the integral of log(1 + N_D(t, Ks, D)) over t from 0 to b")
has_zero = Quantity("has_zero", "the class holds the zero kernel")

chaining = Cited(
    "lemma-C.3",
    U_D(Ks, D) <= r**2 + 24 * E * entropy(Ks, D, r**2),
    given=[diagonal(Ks) <= r**2, r > 0, size(D) >= 1, VALID],
    source="Ying & Campbell (2010), Theorem 2, as quoted by the paper",
    note="With r as an upper bound.",
)

with_zero = Cited(
    "lemma-C.3/zero-kernel",
    U_D(Ks, D) <= 24 * E * entropy(Ks, D, r**2),
    given=[*chaining.given, has_zero.holds(Ks)],
    source="the same theorem, as the paper applies it to a class that holds the zero kernel",
    note="No repair rests on this form: a class of Gaussian kernels has no zero.",
)

RESULT = Theorem("lemma-C.3", "The entropy bound on chaos", printed=[chaining, with_zero])
