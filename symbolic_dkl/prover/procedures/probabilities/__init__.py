"""Probabilities: the algebra of events, the union bound, and tail bounds from moments."""

from symbolic_dkl.prover.procedures.probabilities.bounds import probabilities

__all__ = ["probabilities"]
