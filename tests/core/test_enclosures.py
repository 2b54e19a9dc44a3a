"""Balls, ranges, Taylor coefficients and expansions of random terms, against mpmath."""

import math
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, dyadic, exact, fraction, precision
from symbolic_dkl.core.enclosures.boxes import Cell, Problem
from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.enclosures.taylor import taylor_coefficients
from symbolic_dkl.core.expansions.constants import enclosure
from symbolic_dkl.core.expansions.terms import Expander
from symbolic_dkl.core.syntax.logic import conjuncts, ge, gt, le, lt
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.terms import OO, PI, E, call, term, var

X, Y = var("u"), var("v")
mp = mpmath.mp.clone()
mp.prec = 400
SLACK = mp.mpf(2) ** -250
UNARY = [
    *("exp", "log", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    *("erf", "erfc", "gamma", "factorial", "Abs", "floor", "ceiling", "neg"),
]
REFERENCE = {
    "add": lambda *parts: mp.fsum(parts),
    "mul": lambda *parts: mp.fprod(parts),
    "neg": lambda a: -a,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "Abs": abs,
    "ceiling": mp.ceil,
    "Min": min,
    "Max": max,
    "E": lambda: +mp.e,
    "pi": lambda: +mp.pi,
}
rationals = st.fractions(-4, 4, max_denominator=4)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


class Doubtful(Exception):
    """The term is undefined, or rounding may mislead mpmath."""


def terms(*variables):
    leaves = st.sampled_from(
        [*variables * 4, PI, E, *map(term, (0, 1, 2, -1, Fraction(1, 2), Fraction(-5, 3)))]
    )
    exponents = st.sampled_from([2, 3, -1, -2, Fraction(1, 2), Fraction(-1, 3)])

    def grow(parts):
        return st.one_of(
            st.builds(call, st.sampled_from(UNARY), parts),
            st.builds(call, st.sampled_from(["add", "add", "mul", "div", "pow", "Min", "Max"]), parts, parts),
            st.builds(call, st.just("pow"), parts, exponents),
        )

    return grow(st.recursive(leaves, grow, max_leaves=4))


def real(value):
    return mp.mpf(value) if isinstance(value, float) else mp.mpf(value.numerator) / value.denominator


def reference(node, point):
    if node.value is not None:
        return real(node.value)
    if node in point:
        return point[node]
    args = [reference(arg, point) for arg in node.args]
    if (
        node.op in ("floor", "ceiling")
        and node.args[0].op != "var"
        and abs(args[0] - mp.nint(args[0])) < SLACK
    ):
        raise Doubtful
    try:
        value = (REFERENCE.get(node.op) or getattr(mp, node.op))(*args)
    except (ValueError, ZeroDivisionError, OverflowError):
        raise Doubtful from None
    if not isinstance(value, mp.mpf) or not abs(value) < 1e6 or 0 < abs(value) < 1e-60:
        raise Doubtful
    return value


def encloses(number, value, slack=SLACK):
    with precision(400):
        low, high = (real(fraction(dyadic(end))) for end in (arb(number).lower(), arb(number).upper()))
    return low - slack <= value <= high + slack


def lies_in(value, found):
    low, high = real(found.low), real(found.high)
    on_open_end = (found.low_open and value == low == 0) or (found.high_open and value == high == 0)
    return low - SLACK <= value <= high + SLACK and not on_open_end


@seeded
@given(terms(X, Y), rationals, rationals)
def test_a_ball_encloses_the_value(f, a, b):
    try:
        expected = reference(f, {X: real(a), Y: real(b)})
        with precision(64):
            found = Evaluator({X: exact(a), Y: exact(b)}).value(f)
    except (Doubtful, NoValue):
        return
    assert encloses(found, expected)


@seeded
@given(terms(X, Y), *[st.lists(rationals, min_size=3, max_size=3).map(sorted)] * 2, st.integers(0, 15))
def test_a_range_holds_the_value_at_each_point_of_a_box(f, xs, ys, dropped):
    bounds = [
        fact
        for v, (low, at, high) in ((X, xs), (Y, ys))
        for fact in ((gt if low < at else ge)(v, low), (lt if at < high else le)(v, high))
    ]
    try:
        expected = reference(f, {X: real(xs[1]), Y: real(ys[1])})
    except Doubtful:
        return
    assert lies_in(expected, Ranges(b for i, b in enumerate(bounds) if i != dropped).of(f))


@seeded
@given(terms(X, Y), rationals, rationals)
def test_a_bound_on_a_term_keeps_the_values_of_its_variables_that_meet_it(f, a, b):
    try:
        whole = int(mp.nint(reference(f, {X: real(a), Y: real(b)})))
    except Doubtful:
        return
    assert lies_in(real(a), Ranges([ge(Y, b), le(Y, b + 1), le(f, whole + 1), ge(f, whole - 1)]).of(X))


@settings(seeded, max_examples=150)
@given(terms(X, Y), terms(X, Y), rationals, rationals, st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_a_box_that_holds_a_counterexample_is_not_cleared(f, g, a, b, widths):
    try:
        f_at, g_at = (
            Fraction(int(mp.floor(reference(h, {X: real(a), Y: real(b)}) * 1e9)), 10**9) for h in (f, g)
        )
    except Doubtful:
        return
    left, right, below, above = (Fraction(width**2, 16) for width in widths)
    facts = (ge(X, a - left), le(X, a + right), ge(Y, b - below), le(Y, b + above))
    margin = Fraction(2, 10**9)
    for goal in (le(f, f_at - margin), ge(f, f_at + margin)):
        problem = Problem(goal, (*facts, ge(g + X, g_at + a - margin)), (X, Y))
        with precision(100):
            assert not Cell(problem, problem.root).is_clear()


@pytest.mark.parametrize(
    ("facts", "formula", "shown"),
    [
        ("u**2 + v**2 == 1", "-1 <= u <= 1", True),
        ("u**2 + v**2 == 1", "u < 1", False),
        ("Abs(2*u - 1) < 1", "0 < u < 1", True),
        ("u > 0 and v > 0 and u + v <= 1", "u < 1", True),
        ("u*v <= 0 and v >= 0", "u <= 0", False),
        ("u > 0", "0/v == 0", False),
        ("u >= 0", "0/u == 0", False),
        ("u > 0", "v*v >= 0", True),
        ("u > 0", "gamma(u) > 0.8856", True),
        ("u > 0", "gamma(u) > 0.8857", False),
        ("0 < u <= 1.5", "0 < tan(u) < 15", True),
        ("1 <= u <= 2", "tan(u) < 15", False),
        ("u > -1", "sqrt(u) >= 0", False),
        ("u >= 2", "u**8192 >= 2**8192", True),
        ("u >= 2", "u**8192 > 2**8192", False),
        ("u <= -4", "u**4096 != 2**8192", False),
        ("u >= 1/2", "u**8193 > 0", True),
        ("0 < u <= 1/2", "u**8192 < 2**-8192", False),
        ("0 < u <= 1/2", "u**8193 < 2**-8193", False),
    ],
)
def test_what_ranges_show(facts, formula, shown):
    assert Ranges(conjuncts(template(facts))).holds(template(formula)) is shown


@settings(seeded, max_examples=120)
@given(terms(X), rationals, st.sampled_from([-1, 0, 1]))
def test_taylor_coefficients_enclose_the_derivatives_throughout_the_ball(f, centre, side):
    at, step = real(centre + Fraction(side, 64)), mp.mpf(2) ** -60
    try:
        below, middle, above = (reference(f, {X: at + k * step}) for k in (-1, 0, 1))
        found = taylor_coefficients(f, X, arb(exact(centre)) + arb(0, 1 / 64), 2)
    except (Doubtful, NoValue):
        return
    expected = middle, (above - below) / (2 * step), (above - 2 * middle + below) / (2 * step**2)
    assert all(encloses(ball, value, 1e-20) for ball, value in zip(found, expected, strict=True))


def test_taylor_coefficients_go_past_the_global_cap_and_leave_it_alone():
    cap = ctx.cap
    found = taylor_coefficients(template("exp(v*u)"), X, arb(0), 30, {Y: exact(2)})
    assert encloses(found[30], mp.mpf(2) ** 30 / math.factorial(30)) and found[30] > 0
    assert ctx.cap == cap


@pytest.mark.parametrize(
    "source", ["u/u", "0*log(u)", "sqrt(u**2)", "Abs(u)", "floor(u)", "Max(u, 0)", "gamma(u)"]
)
def test_taylor_coefficients_are_refused_where_a_part_is_not_analytic(source):
    for at in (arb(0), arb(0, 0.1)):
        with pytest.raises(NoValue):
            taylor_coefficients(template(source), X, at, 3)


PLACES = [(term(a), side) for a in (0, 1, -1, Fraction(1, 2)) for side in (1, -1)] + [(OO, 0), (-OO, 0)] * 3


def check_expansion(f, point, side, radius, t, length):
    x = (1 if point is OO else -1) / t if point.value is None else point.value + side * t
    expected = reference(f, {X: real(x)})
    with precision(256):
        expansion = Expander(X, point, side, exact(radius), length, Ranges(())).of(f)
        log, total = -arb(exact(t)).log(), arb(0)
        for monomial, c in expansion:
            scales = (
                enclosure(weight) * ((p * log).exp() * log**m if p or m else log.log())
                for (p, m), weight in monomial.logarithm.items()
            )
            total += enclosure(c) * sum(scales, arb(0)).exp()
    assert encloses(total, expected)


@settings(seeded, max_examples=250)
@given(
    terms(X), st.sampled_from(PLACES), st.sampled_from([2, 4, 16]), st.sampled_from([1, 3]), st.integers(1, 4)
)
def test_an_expansion_encloses_the_value_throughout_its_neighbourhood(f, place, scale, closer, length):
    try:
        check_expansion(f, *place, Fraction(1, scale), Fraction(1, scale * closer), length)
    except (Doubtful, NoValue):
        return


@pytest.mark.parametrize("length", [1, 3, 9])
@pytest.mark.parametrize(
    "source",
    [
        *(
            "gamma(u)",
            "erfc(u)",
            "erf(-u)",
            "atan(-u)",
            "log(log(u))",
            "2**u/u**3",
            "u**4*exp(-u)",
            "floor(u/3)",
        ),
        *(
            "erf(1 + 1/u)",
            "atan(2 - 1/u)",
            "cos(1 + 1/u)",
            "asin(1 - 1/u)",
            "gamma(1/u)",
            "u**(1/u)",
            "tanh(u)",
        ),
    ],
)
def test_expansions_at_infinity(source, length):
    for t in (Fraction(1, 8), Fraction(1, 10)):
        check_expansion(template(source), OO, 0, Fraction(1, 8), t, length)
