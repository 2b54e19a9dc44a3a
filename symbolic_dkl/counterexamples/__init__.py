"""The search for a point at which a claim is false or undefined."""

from symbolic_dkl.counterexamples.faults import describe_fault, find_fault
from symbolic_dkl.counterexamples.search import satisfying_point, suspicion

__all__ = ["describe_fault", "find_fault", "satisfying_point", "suspicion"]
