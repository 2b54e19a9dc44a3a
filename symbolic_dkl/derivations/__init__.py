"""The steps of a written proof."""

from symbolic_dkl.derivations.step import Step

__all__ = ["Step"]
