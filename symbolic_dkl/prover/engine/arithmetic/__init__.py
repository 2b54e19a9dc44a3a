"""Z3 on a polynomial abstraction, refined by those facts about the functions that its models break."""

from symbolic_dkl.prover.engine.arithmetic.goals import arithmetic, combine, polynomially
from symbolic_dkl.prover.engine.arithmetic.instances import Instance, atoms, range_bounds
from symbolic_dkl.prover.engine.arithmetic.lemmas import from_few

__all__ = ["Instance", "arithmetic", "atoms", "combine", "from_few", "polynomially", "range_bounds"]
