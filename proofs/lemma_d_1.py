"""Lemma D.1: a non-decreasing map does not raise the pseudo-dimension."""

from symbolic_dkl.derivations import Cited, Theorem

from .dimensions import pdim_at_most
from .notation import F, d, g
from .objects import increasing, mapped

monotone_map = Cited(
    "lemma-D.1",
    pdim_at_most.holds(mapped(g, F), d),
    given=[increasing.holds(g), pdim_at_most.holds(F, d)],
    source="Anthony & Bartlett (1999), Theorem 11.3, as quoted by the paper",
    note="For one fixed g. A family of maps, such as Gaussian layers with a learned rate, is not covered.",
)

RESULT = Theorem("lemma-D.1", "Pseudo-dimension after a non-decreasing map", printed=monotone_map)
