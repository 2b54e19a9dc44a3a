"""Z3 on a polynomial abstraction, refined by those facts about the functions that its models break."""

from symbolic_dkl.checker.tactics.arithmetic.instances import Instance, atoms, range_bounds
from symbolic_dkl.checker.tactics.arithmetic.refinement import arithmetic, combine, polynomially

__all__ = ["Instance", "arithmetic", "atoms", "combine", "polynomially", "range_bounds"]
