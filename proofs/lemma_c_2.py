"""Lemma C.2 (cited): covering a class of kernels in d_inf."""

from symbolic_dkl.derivations import Cited, Theorem
from symbolic_dkl.written import E

from .kernel_classes import Ks, N_sup, d_k, diagonal
from .notation import d, eps, n, r

cover = Cited(
    "lemma-C.2",
    N_sup(eps, Ks, n) <= (E * n**2 * r**2 / (eps * d)) ** d,
    given=[d_k(Ks) <= d, d >= 1, d <= n**2, diagonal(Ks) <= r**2, r > 0, eps > 0, eps <= r**2, n >= 1],
    source="Srebro & Ben-David (2006), Lemma 3, as quoted by the paper",
    note="With the paper's range of eps, and with r and d as upper bounds. We add the customary d <= n**2:"
    " at n = eps = r = 1 and d = 3 the bound is below 1.",
)

RESULT = Theorem("lemma-C.2", "Covering kernels in d_inf", printed=cover)
