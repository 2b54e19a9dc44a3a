"""Sums, products, series and induction."""

from symbolic_dkl.prover.tactics.sums.goals import sums
from symbolic_dkl.prover.tactics.sums.inductions import induction, running_totals

__all__ = ["induction", "running_totals", "sums"]
