"""Limits, derivatives, and what holds near a point."""

from symbolic_dkl.prover.procedures.limits.tendencies import limit_of, limits

__all__ = ["limit_of", "limits"]
