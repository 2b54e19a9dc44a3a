"""Sums, products, series and induction."""

from symbolic_dkl.checker.tactics.sums.goals import sums
from symbolic_dkl.checker.tactics.sums.inductions import induction, running_totals

__all__ = ["induction", "running_totals", "sums"]
