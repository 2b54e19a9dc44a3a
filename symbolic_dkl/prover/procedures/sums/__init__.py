"""Sums, products, series and induction."""

from symbolic_dkl.prover.procedures.sums.goals import sums
from symbolic_dkl.prover.procedures.sums.inductions import induction, running_totals

__all__ = ["induction", "running_totals", "sums"]
