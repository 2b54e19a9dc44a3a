"""Lemma C.1 (cited): covering a class of kernels in d_2."""

from symbolic_dkl.derivations import Cited, Theorem
from symbolic_dkl.written import E

from .covers import covered
from .dimensions import pdim_at_most
from .kernel_classes import bounded_kernels, d_2
from .notation import Ks, d, eps, n, r

cover = Cited(
    "lemma-C.1",
    covered.holds(d_2(Ks, n), eps, 2 * (4 * E * r**4 / eps**2) ** d),
    given=[*bounded_kernels(Ks, r), pdim_at_most.holds(Ks, d), d >= 1, eps > 0, eps <= r**2, n >= 1],
    source="Ying & Campbell (2010), Theorem 3, as quoted by the paper",
    note="With the range of eps that the paper gives just before it, and with r and d as upper bounds.",
)

RESULT = Theorem("lemma-C.1", "Covering kernels in d_2", printed=cover)
