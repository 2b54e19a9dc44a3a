"""Lemma C.3 (cited): the chaos complexity is at most an entropy integral."""

from typing import Any

from symbolic_dkl.derivations import Cited, Theorem
from symbolic_dkl.written import And, E, ForAll, Function, Integral, exp, oo

from .covers import covered_on
from .kernel_classes import U_D, bounded_kernels, d_2
from .notation import D, Ks, n, r, t
from .samples import fair

entropy = Function("entropy")


def bounds_the_entropy(bound: Any, radius: Any) -> Any:
    """That log(1 + N) is at most the bound, for the covering number N on the sample at each radius."""
    return ForAll(covered_on.holds(d_2(Ks, n), D, t, exp(bound(t)) - 1), (t, And(t > 0, t <= radius**2)))


_integral = Integral(entropy(t), (t, 0, r**2))
chaining = Cited(
    "lemma-C.3",
    U_D(Ks, D, n) <= r**2 + 24 * E * _integral,
    given=[*bounded_kernels(Ks, r), n >= 1, fair.holds(n), bounds_the_entropy(entropy, r), _integral < oo],
    for_any=[entropy],
    source="Ying & Campbell (2010), Theorem 2, as quoted by the paper",
    note="With r as an upper bound, and any upper bound on the integrand log(1 + N).",
)

RESULT = Theorem("lemma-C.3", "The entropy bound on chaos", printed=chaining)
