"""Untrusted values of scalar terms, by mpmath. They guide searches and spot-checks, and never decide."""

from symbolic_dkl.checker.numerics.evaluator import Numerics, approximate
from symbolic_dkl.checker.numerics.outcomes import CannotTell, Diverges, Undefined

__all__ = ["CannotTell", "Diverges", "Numerics", "Undefined", "approximate"]
