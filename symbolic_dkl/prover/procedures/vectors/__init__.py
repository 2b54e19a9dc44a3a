"""Inner products and norms, reduced to the entries of a Gram matrix and what is known of such a matrix."""

from symbolic_dkl.prover.procedures.vectors.reduction import vectors

__all__ = ["vectors"]
