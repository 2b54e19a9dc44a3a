"""Sums, products, series and induction."""

from symbolic_dkl.checker.tactics.sums.goals import sums
from symbolic_dkl.checker.tactics.sums.inductions import induction

__all__ = ["induction", "sums"]
