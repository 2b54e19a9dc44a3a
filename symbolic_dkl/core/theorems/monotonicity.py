"""The order of a function's values, from the sign of its derivative."""

from symbolic_dkl.core.semantics.derivatives import continuous, derivative, smooth
from symbolic_dkl.core.semantics.theorem import Statement, require, require_real_variable, theorem
from symbolic_dkl.core.syntax.logic import all_of, any_of, for_all, le, lt
from symbolic_dkl.core.syntax.terms import ZERO, Term, call, substitute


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


@theorem
def concave_function(f: Term, x: Term, a: Term, b: Term, point: Term) -> Statement:
    """A concave function is least at an end of its interval."""
    require_real_variable(x, a, b)
    slope = derivative(f, x)
    bends_down = all_of(smooth(f, x), smooth(slope, x), le(derivative(slope, x), 0))
    premises = (
        all_of(le(a, point), le(point, b)),
        for_all(x, all_of(le(a, x), le(x, b)), continuous(f, x)),
        for_all(x, all_of(lt(a, x), lt(x, b)), bends_down),
    )
    at_point, *at_ends = (substitute(f, {x: value}) for value in (point, a, b))
    return Statement(premises, any_of(*(le(at_end, at_point) for at_end in at_ends)))
