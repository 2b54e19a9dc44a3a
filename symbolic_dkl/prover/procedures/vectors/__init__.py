"""Inner products and norms, reduced to the entries of a Gram matrix and what is known of such a matrix."""

from symbolic_dkl.prover.procedures.vectors.goals import sums_of_vectors, vectors
from symbolic_dkl.prover.procedures.vectors.iterates import by_a_potential

__all__ = ["by_a_potential", "sums_of_vectors", "vectors"]
