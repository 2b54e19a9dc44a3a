"""A statement that holds almost surely for each value of a name may fail, at every outcome, for some value:
a uniform draw differs from each number, but not from itself."""

from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import Term

# What may jump or be strict, and so can fail on a different null set for each value.
_NOT_CLOSED = ("<", ">", "!=", "not", "Piecewise", "floor", "ceiling")


def fragile_names(node: Term) -> set[Term]:
    """The variables on which the null set of a formula may depend."""
    # That a random term equals a constant is how a null event is written: its indicator is 0.
    is_fragile = node.op in _NOT_CLOSED or (node.op == "==" and not all(side.varies for side in node.args))
    if node.varies and is_fragile:
        return set(node.free)
    if node.op in OVER_OUTCOMES and node.op != "Surely":
        return set()
    return set().union(*map(fragile_names, node.args)) - {node.bound}
