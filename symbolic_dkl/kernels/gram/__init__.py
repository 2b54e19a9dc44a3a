"""Gram matrices in float64."""

from symbolic_dkl.kernels.gram.matrix import gram, gram_diagonal, gram_gradient

__all__ = ["gram", "gram_diagonal", "gram_gradient"]
