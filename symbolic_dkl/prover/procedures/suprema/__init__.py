"""Suprema and infima, wherever they stand in a goal."""

from symbolic_dkl.prover.procedures.suprema.goals import suprema

__all__ = ["suprema"]
