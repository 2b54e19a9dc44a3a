"""Lemma C.1 (cited): covering a class of kernels in d_2."""

from symbolic_dkl.derivations import Cited, Theorem
from symbolic_dkl.written import E

from .kernel_classes import N_2, VALID, Ks, d_k, diagonal
from .notation import d, eps, n, r

cover = Cited(
    "lemma-C.1",
    N_2(eps, Ks, n) <= 2 * (4 * E * r**4 / eps**2) ** d,
    given=[d_k(Ks) <= d, d >= 1, diagonal(Ks) <= r**2, r > 0, eps > 0, eps <= r**2, n >= 1, VALID],
    source="Ying & Campbell (2010), Theorem 3, as quoted by the paper",
    note="With the range of eps that the paper gives just before it, and with r and d as upper bounds.",
)

RESULT = Theorem("lemma-C.1", "Covering kernels in d_2", printed=cover)
