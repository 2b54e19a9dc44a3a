"""The values of Derivative terms: by the rules, or as limits."""

from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.semantics.meaning import converges, eventually, tends, throughout
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import all_of, eq
from symbolic_dkl.core.syntax.terms import Term, add, bind, body_at, fresh, infinity, substitute, var
from symbolic_dkl.core.theorems.limits import variable_of, with_body


def _has_value(slope: Term, value: Term) -> Term:
    return all_of(converges(slope), eq(slope, value))


def difference_quotient(slope: Term) -> Term:
    """The limit that a Derivative stands for."""
    x, point = fresh(variable_of(slope, "Derivative"), slope), slope.args[1]
    return bind("Limit", x, (body_at(slope, x) - body_at(slope, point)) / (x - point), point)


@theorem
def differentiation(slope: Term) -> Statement:
    """The rules of differentiation."""
    x, (f, point) = variable_of(slope, "Derivative"), slope.args
    order = 1
    while f.op == "Derivative" and f.args[1] is x and (f.bound is x or x not in f.args[0].free):
        f, order = body_at(f, x), order + 1
    regular = []
    for _ in range(order):
        regular.append(smooth(f, x))
        f = derivative(f, x)
    at_point = {x: point}
    return Statement((substitute(all_of(*regular), at_point),), _has_value(slope, substitute(f, at_point)))


@theorem
def derivative_from_quotient(slope: Term, value: Term) -> Statement:
    """A finite limit of the difference quotient is the derivative."""
    require(not infinity(value), "the limit is infinite")
    return Statement((tends(difference_quotient(slope), value),), _has_value(slope, value))


@theorem
def quotient_from_derivative(slope: Term) -> Statement:
    """Where there is a derivative, the difference quotient tends to it."""
    return Statement((converges(slope),), tends(difference_quotient(slope), slope))


@theorem
def derivative_of_equal(slope: Term, body: Term) -> Statement:
    """Expressions that agree at and near the point have the same derivative."""
    variable_of(slope, "Derivative")
    other, point = with_body(slope, body), slope.args[1]
    agree = (eq(body_at(slope, point), body_at(other, point)), eventually(slope, eq(slope.args[0], body)))
    return Statement((*agree, converges(other)), _has_value(slope, other))


@theorem
def chain_rule(slope: Term) -> Statement:
    """The chain rule, of which the rules for sums, products and quotients are cases."""
    x, (body, point) = variable_of(slope, "Derivative"), slope.args
    require(body.op in ("add", "neg", "mul", "div", "pow", *FUNCTIONS), "this is not a known function")
    moving = {fresh(var(f"u{place}"), body): arg for place, arg in enumerate(body.args) if x in arg.free}
    names = iter(moving)
    shape = body.with_args(next(names) if x in arg.free else arg for arg in body.args)
    values = {u: substitute(arg, {x: point}) for u, arg in moving.items()}
    slopes = {u: with_body(slope, arg) for u, arg in moving.items()}
    regular = substitute(all_of(*(smooth(shape, u) for u in moving)), values)
    value = add(*(substitute(derivative(shape, u), values) * slopes[u] for u in moving))
    return Statement((regular, *map(converges, slopes.values())), _has_value(slope, value))


@theorem
def derivative_of_sum(slope: Term) -> Statement:
    """A finite sum is differentiated term by term."""
    x, (total, point) = variable_of(slope, "Derivative"), slope.args
    require(total.op == "Sum" and total.bound is not x and total.bound not in point.free, "this is not a sum")
    summand, *ends = total.args
    require(not any(infinity(end) or x in end.free for end in ends), "the ends are not fixed and finite")
    regular = throughout(total, substitute(smooth(summand, x), {x: point}))
    value = total.with_args((substitute(derivative(summand, x), {x: point}), *ends))
    return Statement((regular,), _has_value(slope, value))


@theorem
def derivative_of_integral(slope: Term) -> Statement:
    """The fundamental theorem of calculus: an integral changes with its ends at the rate of its integrand."""
    x, (integral, point) = variable_of(slope, "Derivative"), slope.args
    require(integral.op == "Integral", "this is not an integral")
    t, (f, low, high) = integral.bound, integral.args
    assert t is not None
    require(x is t or x not in f.free, "the integrand moves too")
    ends = [(sign, end) for sign, end in ((1, high), (-1, low)) if x in end.free]
    regular = all_of(*(all_of(smooth(end, x), substitute(smooth(f, t), {t: end})) for _, end in ends))
    value = add(*(sign * body_at(integral, end) * derivative(end, x) for sign, end in ends))
    premises = (substitute(regular, {x: point}), converges(body_at(slope, point)))
    return Statement(premises, _has_value(slope, substitute(value, {x: point})))
