"""Goals about integrals: their convergence, their values and bounds on them."""

from symbolic_dkl.prover.tactics.integrals.goals import integrals

__all__ = ["integrals"]
