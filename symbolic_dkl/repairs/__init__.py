"""Proved variants of a claim that is false or undefined. Numbers propose them, and the core checks each."""

from symbolic_dkl.repairs.hypotheses import Completion
from symbolic_dkl.repairs.plan import missing_hypotheses, repairs

__all__ = ["Completion", "missing_hypotheses", "repairs"]
