"""The order of a function's values, from the sign of its derivative."""

from symbolic_dkl.core.derivatives import continuous, derivative, smooth
from symbolic_dkl.core.logic import all_of, for_all, le, lt
from symbolic_dkl.core.terms import ZERO, Term, call, substitute
from symbolic_dkl.core.theorem import Statement, require, require_real_variable, theorem


@theorem
def mean_value(f: Term, x: Term, a: Term, b: Term, relation: str) -> Statement:
    """The mean value theorem: f(b) - f(a) has the sign that the derivative has between a and b."""
    require_real_variable(x, a, b)
    require(relation in ("<", "<=", "==", ">=", ">"), "this is not a sign")
    ends = (substitute(f, {x: b}), substitute(f, {x: a}))
    has_sign = all_of(smooth(f, x), call(relation, derivative(f, x), ZERO))
    premises = (
        lt(a, b) if relation in ("<", ">") else le(a, b),
        for_all(x, all_of(le(a, x), le(x, b)), continuous(f, x)),
        for_all(x, all_of(lt(a, x), lt(x, b)), has_sign),
    )
    return Statement(premises, call(relation, *ends))
