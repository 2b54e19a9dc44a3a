"""From every outcome to one. The rule `outcome` leads the other way."""

from symbolic_dkl.core.terms import Term
from symbolic_dkl.core.theorem import Statement, require, theorem


@theorem
def this_outcome(sure: Term) -> Statement:
    """What holds at every outcome holds at this one."""
    require(sure.op == "Surely", "this formula does not speak of every outcome")
    return Statement((sure,), sure.args[0])
