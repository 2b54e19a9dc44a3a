"""Goals about integrals: their convergence, their values and bounds on them."""

from symbolic_dkl.prover.procedures.integrals.relations import integrals

__all__ = ["integrals"]
