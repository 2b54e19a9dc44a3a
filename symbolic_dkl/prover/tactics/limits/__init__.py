"""Limits, derivatives, and what holds near a point."""

from symbolic_dkl.prover.tactics.limits.goals import limit_of, limits

__all__ = ["limit_of", "limits"]
