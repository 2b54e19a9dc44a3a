"""Closed forms of sums and products, their convergence, and bounds on them."""

from symbolic_dkl.prover.procedures.sums.relations import sums

__all__ = ["sums"]
