from fractions import Fraction

import mpmath
import pytest

from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import var
from symbolic_dkl.numerics.evaluator import Numerics, approximate
from symbolic_dkl.numerics.outcomes import CannotTell, Diverges, Undefined
from symbolic_dkl.numerics.solving import solutions


@pytest.mark.parametrize(
    ("source", "closed_form"),
    [
        ("Integral(t**(-99/100), (t, 0, 1))", "100"),
        ("Integral(1/sqrt(1 - t**2), (t, 1, -1))", "-pi"),
        ("Integral(exp(-(t - 500)**2), (t, -oo, oo))", "sqrt(pi)"),
        ("Integral(Abs(t - 1/3), (t, 0, 1))", "5/18"),
        ("Sum(1/k**2, (k, 1, oo))", "pi**2/6"),
        ("Sum((-1)**k/k, (k, 1, oo))", "-log(2)"),
        ("Sum((k - 3)**2/3**k, (k, 0, oo))", "21/2"),
        ("Sum(1/(k*(k + 1)), (k, 1, 10**9))", "1 - 1/(10**9 + 1)"),
        ("Sum(k, (k, 5, 2)) + 1", "1"),
        ("Product(1 - 1/k**2, (k, 2, oo))", "1/2"),
        ("Limit((sin(x) - x)/x**3, x, 0)", "-1/6"),
        ("Limit(x/(x + 10**90), x, oo)", "1"),
        ("Subs(Derivative(gamma(x + 1)/gamma(x), x), x, 2)", "1"),
    ],
)
def test_values_have_the_digits_asked(source, closed_form):
    value, expected = (approximate(parse(text), {}, 12) for text in (source, closed_form))
    assert abs(value - expected) < abs(expected) / 10**12


@pytest.mark.parametrize(
    ("source", "direction"),
    [
        ("Integral(1/(t*log(t)), (t, 2, oo))", 1),
        ("Integral(1/(t - 1), (t, 0, 1))", -1),
        ("Sum(1/k, (k, 1, oo))", 1),
        ("Sum((-1)**k, (k, 1, oo))", 0),
        ("Limit(sin(pi*x), x, oo)", 0),
        ("Limit(Abs(x)/x, x, 0)", 0),
        ("Subs(Derivative(Abs(x), x), x, 0)", 0),
    ],
)
def test_divergence_is_hinted(source, direction):
    with pytest.raises(Diverges) as hint:
        Numerics({}, 10).value(parse(source))
    assert hint.value.direction == direction


@pytest.mark.parametrize(
    ("source", "subterm"),
    [("1 + sqrt(-2)**2", "sqrt(-2)"), ("Integral(1/(t - 1/3)**2, (t, 0, 1))", "1/(t - 1/3)**2")],
)
def test_the_undefined_subterm_is_named(source, subterm):
    with pytest.raises(Undefined) as hint:
        Numerics({}, 10).value(parse(source))
    assert str(hint.value.node) == subterm


@pytest.mark.parametrize("source", ["Integral(sin(t)/t, (t, 0, oo))", "Limit(1/log(x), x, oo)"])
def test_slow_convergence_is_not_called_divergence(source):
    with pytest.raises(CannotTell):
        Numerics({}, 10).value(parse(source))


def test_a_point_is_used_and_the_global_precision_is_left_alone():
    before = mpmath.mp.prec
    assert approximate(parse("x**2"), {var("x"): Fraction(3, 2)}, 50) == 2.25
    assert approximate(parse("1/x"), {var("x"): Fraction(0)}) is None
    assert mpmath.mp.prec == before


@pytest.mark.parametrize(
    "equation", ["2*exp(-3*x**2) == 1/5", "x + 2/x == 5", "x == 1 + 3*sqrt(x)", "log(x)**2 == log(x) + 1"]
)
def test_an_equation_is_solved_exactly(equation):
    x, formula = var("x"), parse(equation)
    roots = solutions(*formula.args, x)
    assert any(Numerics({x: root}, 20).truth(formula) for root in roots)
