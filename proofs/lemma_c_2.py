"""Lemma C.2 (cited): covering a class of kernels in d_inf."""

from itertools import product

from symbolic_dkl.derivations import Cited, Erratum, Model, Statement, Theorem
from symbolic_dkl.models import KernelClass
from symbolic_dkl.written import E, Eq

from .kernel_classes import VALID, Ks, N_sup, d_k, diagonal
from .notation import d, eps, n, r

claim = N_sup(eps, Ks, n) <= (E * n**2 * r**2 / (eps * d)) ** d
setting = [VALID, d >= 1, diagonal(Ks) <= r**2, r > 0, eps > 0, eps <= r**2, n >= 1]
_DIAGONAL = KernelClass([[a, 0, 0], [0, b, 0], [0, 0, c]] for a, b, c in product((0, 1), repeat=3))

printed = Statement(
    claim,
    given=[Eq(d_k(Ks), d), *setting],
    counterexample=Model("The diagonal 0/1 kernels on three points.", Ks=_DIAGONAL, d=3, n=1, r=1, eps=1),
    expect="refuted",
    note="With the range of eps that the paper gives just before it.",
)
cover = Cited(
    "lemma-C.2",
    claim,
    given=[d_k(Ks) <= d, d <= n**2, *setting],
    source="Srebro & Ben-David (2006), Lemma 3, as quoted by the paper",
)

RESULT = Theorem(
    "lemma-C.2",
    "Covering kernels in d_inf",
    printed,
    repaired=cover,
    erratum=Erratum(
        "slip",
        "The customary d <= n**2 is left out. For a sample that is smaller, the bound can fall below 1.",
    ),
)
