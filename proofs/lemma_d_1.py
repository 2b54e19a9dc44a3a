"""Lemma D.1: a non-decreasing map does not raise the pseudo-dimension."""

from symbolic_dkl.derivations import Cited, Theorem

from .kernel_classes import d_k
from .kernel_spans import Hs, composed, g, non_decreasing

monotone_map = Cited(
    "lemma-D.1",
    d_k(composed(g, Hs)) <= d_k(Hs),
    given=[non_decreasing.holds(g, Hs)],
    source="Anthony & Bartlett (1999), Theorem 11.3, as quoted by the paper",
    note="For one fixed g. A family of maps, such as Gaussian layers with a learned rate, is not covered.",
)

RESULT = Theorem("lemma-D.1", "Pseudo-dimension after a non-decreasing map", printed=monotone_map)
