"""Lemma C.2 (cited): covering a class of kernels in d_inf."""

from itertools import product

from symbolic_dkl.derivations import Cited, Erratum, Model, Statement, Theorem
from symbolic_dkl.models import KernelClass
from symbolic_dkl.written import E, Eq

from .covers import covered, covering_number
from .dimensions import pdim, pdim_at_most
from .kernel_classes import bounded_kernels, d_sup
from .notation import Ks, d, eps, n, r

bound = (E * n**2 * r**2 / (eps * d)) ** d
SETTING = [*bounded_kernels(Ks, r), d >= 1, eps > 0, eps <= r**2, n >= 1]
_DIAGONAL = KernelClass([[a, 0, 0], [0, b, 0], [0, 0, c]] for a, b, c in product((0, 1), repeat=3))

printed = Statement(
    covering_number(d_sup(Ks, n), eps) <= bound,
    given=[Eq(pdim(Ks), d), *SETTING],
    counterexample=Model("The diagonal 0/1 kernels on three points.", Ks=_DIAGONAL, d=3, n=1, r=1, eps=1),
    expect="refuted",
    note="With the range of eps that the paper gives just before it.",
)
cover = Cited(
    "lemma-C.2",
    covered.holds(d_sup(Ks, n), eps, bound),
    given=[pdim_at_most.holds(Ks, d), d <= n**2, *SETTING],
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
