"""A claim at a witness: every name is given a value, and closed formulas remain."""

from collections.abc import Mapping

from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.logic import all_of
from symbolic_dkl.core.meaning import defined, specialised
from symbolic_dkl.core.parser import parse
from symbolic_dkl.core.terms import NAMED, Term, subterms
from symbolic_dkl.core.theorem import require

Witness = Mapping[str, str]


def at_witness(claim: Claim, witness: Witness) -> tuple[Term, list[Term]]:
    """The condition that the witness's values exist; then the goal and each hypothesis at them."""
    missing = [variable.name for variable in claim.variables if variable.name not in witness]
    require(not missing, f"the witness gives no value to {', '.join(missing)}")
    values = {variable: parse(witness[variable.name]) for variable in claim.variables}
    formulas = [specialised(formula, values) for formula in (claim.goal, *claim.given)]
    for closed in (*values.values(), *formulas):
        opaque = any(node.op in NAMED and node.args for node in subterms(closed))
        require(not closed.free and not opaque, f"the witness leaves {closed} open")
    return all_of(*map(defined, values.values())), formulas
