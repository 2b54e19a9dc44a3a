"""Z3 on a polynomial abstraction, refined by those facts about the functions that its models break."""

from symbolic_dkl.prover.engine.arithmetic.instances import Instance, atoms, range_bounds
from symbolic_dkl.prover.engine.arithmetic.lemmas import from_few
from symbolic_dkl.prover.engine.arithmetic.posing import arithmetic, combine, polynomially

__all__ = ["Instance", "arithmetic", "atoms", "combine", "from_few", "polynomially", "range_bounds"]
