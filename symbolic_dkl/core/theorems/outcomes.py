"""From every outcome to one. The rule `outcome` leads the other way."""

from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.terms import Term


@theorem
def this_outcome(sure: Term) -> Statement:
    """What holds at every outcome holds at this one."""
    require(sure.op == "Surely", "this formula does not speak of every outcome")
    return Statement((sure,), sure.args[0])
