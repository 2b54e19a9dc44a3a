"""Results in a mathematician's words, drawn from the certificates that the core checked."""

from symbolic_dkl.display.explain.explanation import Explanation
from symbolic_dkl.display.explain.verdicts import explain

__all__ = ["Explanation", "explain"]
