"""The gauge integral: the fundamental theorem, its algebra and order, and tests of convergence."""

from symbolic_dkl.core.enclosures.balls import exact, precision
from symbolic_dkl.core.enclosures.quadrature import enclose
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import continuous, derivative, smooth
from symbolic_dkl.core.semantics.meaning import converges, defined, tends, throughout, truth
from symbolic_dkl.core.semantics.theorem import Statement, require, require_real_variable, theorem
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import all_of, between, eq, for_all, gt, le, lt, ne, negation, precedes
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import (
    TRUE,
    Term,
    add,
    bind,
    body_at,
    call,
    fresh,
    infinity,
    substitute,
    subterms,
)

_ELEMENTARY = {
    "var",
    "add",
    "mul",
    "neg",
    "div",
    "pow",
    "Piecewise",
    "and",
    "or",
    "not",
    *RELATIONS,
    *FUNCTIONS,
}


def has_value(integral: Term, value: Term) -> Term:
    return all_of(converges(integral), eq(integral, value))


def over(integral: Term, low: Term, high: Term) -> Term:
    """The integral of the same function between other ends."""
    return integral.with_args((integral.args[0], low, high))


def at_end(integral: Term, end: int, x: Term, value: Term) -> Term:
    """The limit of a term in x, from inside, at the lower (0) or the upper (1) end."""
    require(end in (0, 1), "an integral has two ends")
    point = integral.args[1 + end]
    return bind("Limit", x, value, point, side="" if infinity(point) else "+-"[end])


def remoteness(integral: Term, end: int, x: Term) -> Term:
    """The distance of x from a finite end, or its size near an infinite one."""
    require(end in (0, 1), "an integral has two ends")
    point = integral.args[1 + end]
    if infinity(point):
        return x if infinity(point) > 0 else -x
    return point - x if end else x if point.value == 0 else x - point


def _variable(integral: Term, *avoid: Term) -> Term:
    """A name for the variable of integration that is free in none of the terms."""
    require(integral.op == "Integral", f"{integral} is not an integral")
    assert integral.bound is not None
    return fresh(integral.bound, integral, *avoid)


def _integrand(integral: Term, x: Term) -> Term:
    require(integral.op == "Integral", f"{integral} is not an integral")
    require_real_variable(x, integral)
    return body_at(integral, x)


def _require_finite(*values: Term) -> None:
    require(not any(map(infinity, values)), "a finite value is needed")


def _same_range(integral: Term, *others: Term) -> None:
    alike = all(other.op == "Integral" and other.args[1:] == integral.args[1:] for other in others)
    require(alike, "the integrals are over different ranges")


def _ascending(integral: Term, *, strictly: bool) -> Term:
    return precedes(integral.args[1], integral.args[2], strictly=strictly)


def _inside(integral: Term, x: Term, formula: Term, *, strictly: bool = True) -> Term:
    return for_all(x, between(integral.args[1], x, integral.args[2], strictly=strictly), formula)


def _is_antiderivative(integral: Term, x: Term, primitive: Term) -> Term:
    f = _integrand(integral, x)
    return _inside(integral, x, all_of(smooth(primitive, x), eq(derivative(primitive, x), f)))


def _measurable(f: Term, x: Term) -> Term:
    """Elementary functions are Borel where they are defined; their values elsewhere need not be."""
    elementary = all(part.op in _ELEMENTARY for part in subterms(f) if x in part.free)
    require(elementary and truth(f) is f, f"{f} is not known to be measurable")
    return defined(f)


@theorem
def fundamental_theorem(integral: Term, x: Term, primitive: Term) -> Statement:
    """The fundamental theorem of calculus."""
    inside = _is_antiderivative(integral, x, primitive)
    _, a, b = integral.args
    _require_finite(a, b)
    premises = (le(a, b), _inside(integral, x, continuous(primitive, x), strictly=False), inside)
    return Statement(
        premises, has_value(integral, substitute(primitive, {x: b}) - substitute(primitive, {x: a}))
    )


@theorem
def improper_integral(integral: Term, x: Term, primitive: Term, first: Term, last: Term) -> Statement:
    """The fundamental theorem of calculus, with the antiderivative's limit at each end."""
    inside = _is_antiderivative(integral, x, primitive)
    _require_finite(first, last)
    limits = (tends(at_end(integral, end, x, primitive), value) for end, value in enumerate((first, last)))
    return Statement(
        (_ascending(integral, strictly=True), *limits, inside), has_value(integral, last - first)
    )


@theorem
def divergent_antiderivative(integral: Term, x: Term, primitive: Term, end: int) -> Statement:
    """An integral diverges if an antiderivative has no finite limit at one end."""
    inside = _is_antiderivative(integral, x, primitive)
    no_limit = negation(converges(at_end(integral, end, x, primitive)))
    return Statement((_ascending(integral, strictly=True), no_limit, inside), negation(converges(integral)))


@theorem
def empty_integral(integral: Term) -> Statement:
    """An integral between equal ends is 0."""
    _variable(integral)
    _, a, b = integral.args
    if a is not b:
        _require_finite(a, b)
    return Statement((TRUE if a is b else eq(a, b),), has_value(integral, add()))


@theorem
def integral_reversal(integral: Term) -> Statement:
    """Exchanging the ends changes the sign of an integral."""
    _variable(integral)
    other = over(integral, integral.args[2], integral.args[1])
    return Statement((converges(other),), has_value(integral, -other))


@theorem
def integral_additivity(integral: Term, cut: Term) -> Statement:
    """An integral is the sum of the integrals up to a point and from that point."""
    _variable(integral)
    _require_finite(cut)
    first, second = over(integral, integral.args[1], cut), over(integral, cut, integral.args[2])
    return Statement((converges(first), converges(second)), has_value(integral, first + second))


@theorem
def integral_restriction(integral: Term, low: Term, high: Term) -> Statement:
    """A function that is integrable on an interval is integrable on any part of it."""
    _variable(integral)
    chain = (integral.args[1], low, high, integral.args[2])
    nested = all_of(*(precedes(a, b, strictly=False) for a, b in zip(chain, chain[1:], strict=False)))
    return Statement((nested, converges(integral)), converges(over(integral, low, high)))


@theorem
def integral_linearity(integral: Term, parts: tuple[tuple[Term, Term], ...]) -> Statement:
    """The integral is linear, and depends only on the values between its ends."""
    x = _variable(integral, *(piece for part in parts for piece in part))
    _same_range(integral, *(other for _, other in parts))
    combination = add(*(weight * body_at(other, x) for weight, other in parts))
    premises = (
        _ascending(integral, strictly=False),
        *(converges(other) for _, other in parts),
        _inside(integral, x, eq(body_at(integral, x), combination)),
    )
    return Statement(premises, has_value(integral, add(*(weight * other for weight, other in parts))))


@theorem
def integration_by_substitution(
    integral: Term, x: Term, inner: Term, direction: int, other: Term
) -> Statement:
    """Integration by a smooth, strictly monotone substitution."""
    f = _integrand(integral, x)
    _integrand(other, x)
    require(direction in (1, -1), "the substitution increases or decreases")
    stretch = direction * derivative(inner, x)
    images = other.args[1:][::direction]
    premises = (
        _ascending(integral, strictly=True),
        converges(other),
        *(tends(at_end(integral, end, x, inner), image) for end, image in enumerate(images)),
        _inside(
            integral, x, all_of(smooth(inner, x), gt(stretch, 0), eq(f, body_at(other, inner) * stretch))
        ),
    )
    return Statement(premises, has_value(integral, other))


@theorem
def integrand_comparison(smaller: Term, larger: Term, relation: str) -> Statement:
    """The larger function has the larger integral."""
    x = _variable(smaller, larger)
    _same_range(smaller, larger)
    require(relation in ("<", "<="), "this is not an order")
    pointwise = _inside(smaller, x, call(relation, body_at(smaller, x), body_at(larger, x)))
    premises = (
        _ascending(smaller, strictly=relation == "<"),
        pointwise,
        converges(smaller),
        converges(larger),
    )
    return Statement(premises, call(relation, smaller, larger))


@theorem
def continuous_integrand(integral: Term) -> Statement:
    """A continuous function is integrable on a closed, bounded interval."""
    x = _variable(integral)
    _require_finite(*integral.args[1:])
    inside = _inside(integral, x, continuous(body_at(integral, x), x), strictly=False)
    return Statement((_ascending(integral, strictly=False), inside), converges(integral))


@theorem
def dominated_integrand(integral: Term, larger: Term) -> Statement:
    """The comparison test: a function is integrable if an integrable one bounds its size."""
    x = _variable(integral, larger)
    _same_range(integral, larger)
    f = body_at(integral, x)
    inside = _inside(integral, x, all_of(_measurable(f, x), le(call("Abs", f), body_at(larger, x))))
    return Statement((_ascending(integral, strictly=False), inside, converges(larger)), converges(integral))


@theorem
def power_test(integral: Term, x: Term, ends: tuple[tuple[Term, Term], tuple[Term, Term]]) -> Statement:
    """A continuous function is integrable if at each end it is of the order of an integrable power."""
    f = _integrand(integral, x)
    premises = [_ascending(integral, strictly=True), _inside(integral, x, continuous(f, x))]
    for end, (order, limit) in enumerate(ends):
        require_real_variable(x, order)
        _require_finite(order, limit)
        premises.append(gt(order, 1) if infinity(integral.args[1 + end]) else lt(order, 1))
        weighted = f if order.value == 0 else remoteness(integral, end, x) ** order * f
        premises.append(tends(at_end(integral, end, x, weighted), limit))
    return Statement(tuple(premises), converges(integral))


@theorem
def harmonic_divergence(integral: Term, x: Term, end: int, limit: Term) -> Statement:
    """An integral diverges if at one end the function keeps its sign and is at least of the order of 1/x."""
    f = _integrand(integral, x)
    weighted = at_end(integral, end, x, remoteness(integral, end, x) * f)
    premises = (
        _ascending(integral, strictly=True),
        tends(weighted, limit),
        TRUE if infinity(limit) else ne(limit, 0),
    )
    return Statement(premises, negation(converges(integral)))


@theorem
def quadrature(integral: Term, low: Term, high: Term, bits: int) -> Statement:
    """Numerical integration, with rigorous bounds on the error."""
    x = _variable(integral)
    require(not integral.free and 1 <= bits <= 400, "only a number can be computed, to at most 400 bits")
    is_defined = throughout(integral, _measurable(integral.args[0], x))
    ball = enclose(integral, bits)
    if ball is None or low.value is None or high.value is None:
        raise Refused(f"no rational bounds on {integral} were found")
    with precision(bits + 64):
        require(exact(low.value) <= ball <= exact(high.value), f"quadrature does not bound {integral} so")
    conclusion = all_of(converges(integral), le(low, integral), le(integral, high))
    return Statement((is_defined,), conclusion, ("arb",))
