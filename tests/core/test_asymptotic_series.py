"""Expansions against mpmath: far out, what the terms leave over is within a constant times the error."""

from fractions import Fraction

import mpmath
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from symbolic_dkl.core.asymptotics.expansion import approaching
from symbolic_dkl.core.asymptotics.series import Arithmetic, TooCoarse, Undecided
from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import term

mp = mpmath.mp.clone()
mp.dps = 400
OPERATIONS = {
    "add": lambda *parts: mp.fsum(parts),
    "mul": lambda *parts: mp.fprod(parts),
    "neg": lambda u: -u,
    "div": lambda u, v: u / v,
    "pow": lambda u, v: u**v,
    "E": lambda: +mp.e,
    "pi": lambda: +mp.pi,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "ceiling": mp.ceil,
}
GROWING = (
    "exp",
    "sinh",
    "cosh",
    "tanh",
    "sin",
    "cos",
    "tan",
    "erf",
    "erfc",
    "gamma",
    "pow",
    "floor",
    "ceiling",
)


def value_of(node, x=None):
    if isinstance(node, Fraction) or node.value is not None:
        exact = term(node).value
        return mp.mpf(exact.numerator) / exact.denominator
    if node.op == "var":
        return x
    args = [value_of(arg, x) for arg in node.args]
    if node.op in GROWING and abs(args[-1]) > 10**100:
        raise OverflowError
    return (OPERATIONS.get(node.op) or getattr(mp, node.op))(*args)


def scale_at(scale, far):
    if isinstance(scale, int):
        return mp.log(scale_at(scale - 1, far)) if scale else far
    return mp.exp(mp.fsum(value_of(c) * scale_at(s, far) for s, c in scale))


def expand(source, order, *facts, integers=()):
    limit = parse(source, Declarations(integers=integers))
    arithmetic = Arithmetic(order, Ranges(map(parse, facts)).holds, lambda _: None)
    return limit.args[0], approaching(arithmetic, limit, -1 if limit.name == "-" else 1)


def assert_within_error(source, order):
    body, expansion = expand(source, order)
    series, far = expansion.of(body), mp.mpf(10) ** 20 * mp.sqrt(2)
    point = parse(source).args[1]
    x = far if point.op == "oo" else value_of(point) + (-1 if "'-'" in source else 1) / far
    actual = value_of(body, x)
    terms = [value_of(c) * scale_at(s, far) for s, c in series.terms]
    rounding = mp.mpf(10) ** -250 * (1 + mp.fsum(map(abs, terms)))
    error = 0 if series.error is None else scale_at(series.error, far)
    assert mp.im(actual) == 0
    assert abs(actual - mp.fsum(terms)) <= 10**7 * error + rounding


UNARY = [
    "exp",
    "log",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "atan",
    "asin",
    "acos",
    "sinh",
    "cosh",
    "tanh",
    "erf",
    "erfc",
    "Abs",
    "floor",
    "ceiling",
]
BINARY = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "({})**({})", "Max({}, {})", "Min({}, {})"]
bodies = st.recursive(
    st.sampled_from(["x", "x", "(1/x)", "(x - 1)", "1", "2", "(1/2)"]),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(UNARY), inner)
        | st.builds(str.format, st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=5,
)
POINTS = ["oo", "0, '+'", "0, '-'", "1, '+'", "1, '-'"]


@settings(max_examples=80, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(bodies.filter(lambda body: "x" in body.replace("exp", "").replace("Max", "")), st.data())
def test_random_terms_stay_within_the_error(body, data):
    source = f"Limit({body}, x, {data.draw(st.sampled_from(POINTS))})"
    assume(all(map(is_real_constant, constants(parse(source).args[0]))))
    try:
        assert_within_error(source, data.draw(st.integers(1, 4)))
    except (Refused, OverflowError):
        assume(False)


def constants(node):
    return [found for arg in node.args for found in constants(arg)] + ([] if node.free else [node])


def is_real_constant(node):
    try:
        return mp.im(value := value_of(node)) == 0 and mp.isfinite(value)
    except (ZeroDivisionError, OverflowError):
        return False


@pytest.mark.parametrize(
    "limit",
    [
        "gamma(x), x, oo",
        "gamma(x), x, -2, '+'",
        "factorial(x), x, 1, '-'",
        "erfc(x)*exp(x**2), x, oo",
        "erfc(-x), x, oo",
        "erf(1/x), x, 0, '-'",
        "erf(x), x, 1, '+'",
        "atan(1/x), x, 0, '-'",
        "asin(x), x, -1, '+'",
        "acos(x), x, 1, '-'",
        "acos(x), x, 1/2, '-'",
        "tan(x), x, pi/2, '+'",
        "(1 + 1/x)**x, x, oo",
        "log(log(x + exp(x))), x, oo",
    ],
)
@pytest.mark.parametrize("order", [1, 3, 7])
def test_each_table_entry_stays_within_the_error(limit, order):
    try:
        assert_within_error(f"Limit({limit})", order)
    except TooCoarse:
        assert order == 1


@pytest.mark.parametrize(
    "limit",
    [
        "sin(pi*x), x, oo",
        "cos(pi*n), n, oo",
        "sin(pi*n/2), n, oo",
        "sin(pi*sqrt(n)), n, oo",
        "n/2 - floor(n/2), n, oo",
        "x - floor(x), x, oo",
        "(-1)**x/x, x, oo",
        "log(x), x, 0, '-'",
        "sqrt(x), x, 0, '-'",
        "asin(x), x, 1, '+'",
        "1/(x - x), x, oo",
        "1/(x*sin(x)), x, oo",
        "exp(x*sin(x)), x, oo",
        "gamma(-x), x, oo",
        "binomial(x, 2)/x**2, x, oo",
        "Piecewise((1, sin(x) > 0), (0, True)), x, oo",
    ],
)
def test_no_limit_is_given_where_there_is_none(limit):
    body, expansion = expand(f"Limit({limit})", 4, integers=("n",))
    with pytest.raises(Refused):
        expansion.limit(body)


def test_the_sign_of_a_parameter_is_asked_for():
    body, expansion = expand("Limit(a*x/(a*x + 3), x, oo)", 2, "a >= 0")
    with pytest.raises(Undecided) as undecided:
        expansion.limit(body)
    assert undecided.value.condition is parse("a == 0")


@pytest.mark.parametrize(
    ("body", "value"), [("floor(erf(x))", 0), ("ceiling(erf(-x))", 0), ("floor(tanh(x))", 0)]
)
def test_a_gap_that_mpmath_rounds_away_still_decides_a_jump(body, value):
    body, expansion = expand(f"Limit({body}, x, oo)", 3)
    assert expansion.limit(body) is term(value)
