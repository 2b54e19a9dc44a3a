import pytest
from flint import arb

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.enclosures.quadrature import enclose
from symbolic_dkl.core.syntax.parser import parse


@pytest.mark.parametrize(
    ("integral", "value"),
    [
        ("sqrt(x), (x, 1, 9)", "52/3"),
        ("x**(1/2), (x, 9, 1)", "-52/3"),
        ("Abs(x), (x, -1, 3)", "5"),
        ("Max(sin(x), 0), (x, 0, 6*pi)", "6"),
        ("floor(x), (x, 0, 7/2)", "9/2"),
        ("Piecewise((1, x < 1/3), (x, True)), (x, 0, 1)", "7/9"),
        ("atan(x), (x, 0, 10)", "10*atan(10) - log(101)/2"),
        ("asin(x), (x, 0, 1)", "pi/2 - 1"),
        ("x**(-99/100), (x, 0, 1)", "100"),
        ("1/sqrt(1 - x**2), (x, -1, 1)", "pi"),
        ("log(x)*log(1 - x), (x, 0, 1)", "2 - pi**2/6"),
        ("sqrt(log(1/x)), (x, 0, 1)", "sqrt(pi)/2"),
        ("log(sin(x)), (x, 0, pi/2)", "-pi*log(2)/2"),
        ("log(1 + 1/x**2), (x, 0, oo)", "pi"),
        ("x**5*exp(-x), (x, 0, oo)", "120"),
        ("x/(exp(x) - 1), (x, 0, oo)", "pi**2/6"),
        ("1/cosh(x), (x, -oo, oo)", "pi"),
        ("exp(x), (x, -oo, 2)", "E**2"),
        ("Min(1, 1/x**2), (x, 0, oo)", "2"),
        ("exp(-(x - 500)**2), (x, -oo, oo)", "sqrt(pi)"),
        ("exp(-10**8*(x - 1/3)**2), (x, 0, 1)", "sqrt(pi)*(erf(10**4/3) + erf(2*10**4/3))/(2*10**4)"),
    ],
)
@pytest.mark.parametrize("bits", [2, 24])
def test_an_enclosure_is_narrow_and_holds_the_value(integral, value, bits):
    ball = enclose(parse(f"Integral({integral})"), bits)
    with precision(200):
        exact = arb(Evaluator({}).value(parse(value)))
        assert ball.overlaps(exact)
        assert ball.rad() < arb(2) ** (8 - bits) * (1 + abs(exact))


@pytest.mark.parametrize(
    "integral",
    [
        "1/x, (x, 0, 1)",
        "1/x, (x, -1, 1)",
        "1/(x - 1/3)**2, (x, 0, 1)",
        "x/(1 + x**2), (x, -oo, oo)",
        "1/(x*log(x)), (x, 2, oo)",
        "sin(x), (x, 0, oo)",
        "exp(1/x), (x, 0, 1)",
        "exp(-log(x)), (x, 1, oo)",
        "tan(x), (x, 0, pi/2)",
    ],
)
def test_a_divergent_integral_has_no_enclosure(integral):
    assert enclose(parse(f"Integral({integral})"), 8) is None
