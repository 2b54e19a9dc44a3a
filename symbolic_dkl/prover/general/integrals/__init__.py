"""Integrals of functions that are known only by what the hypotheses say of them."""

from symbolic_dkl.prover.general.integrals.convergence import integrable
from symbolic_dkl.prover.general.integrals.identities import by_an_identity, by_unit_steps
from symbolic_dkl.prover.general.integrals.inequalities import by_an_inequality
from symbolic_dkl.prover.general.integrals.integrands import by_bounding_integrands, by_integrands
from symbolic_dkl.prover.general.integrals.pieces import by_orientation
from symbolic_dkl.prover.general.integrals.tails import by_tails

__all__ = [
    "by_bounding_integrands",
    "by_an_identity",
    "by_an_inequality",
    "by_unit_steps",
    "by_integrands",
    "by_orientation",
    "by_tails",
    "integrable",
]
