import json

import mpmath
import pytest

from symbolic_dkl.kernels.depth import analyse
from symbolic_dkl.kernels.parser import parse_spec

mp = mpmath.mp.clone()
mp.dps = 60


def of(source, *given):
    return analyse(parse_spec(source), given)


def number(text):
    mantissa, _, exponent = text.partition("*10**")
    return mp.mpf(mantissa) * mp.mpf(10) ** int(exponent.strip("()") or 0)


@pytest.mark.parametrize(
    ("source", "constant"),
    [
        ("gaussian(1) >> gaussian(1)", "4"),
        ("matern(3/2, 2)", "3/4"),
        ("matern(5/2, 1)", "5/3"),
        ("rational_quadratic(3, 2)", "1/4"),
        ("arccos(2) >> arccos(2)", "48"),
        ("polynomial(2, 1) >> polynomial(3, 1)", "300"),
        ("exponential(1) >> normalize()", "1"),
        ("gaussian(1)*polynomial(2, 1)", "12"),
        ("laplacian(1)", "oo"),
        ("arccos(0) >> gaussian(1)", "oo"),
        ("0*laplacian(1) + linear()", "1"),
        ("laplacian(0)", "0"),
        ("gaussian(0) >> laplacian(1)", "0"),
        ("arccos(0) >> polynomial(0)", "0"),
        ("0*linear() >> arccos(1)", "0"),
        ("2*laplacian(1) - laplacian(2)", "2"),
        ("3*laplacian(1) - laplacian(2)", "oo"),
        ("arccos(1) - 1/2*linear()", "1/2"),
        ("normalize() >> polynomial(-2, -2)", "2"),
        ("repeat(gaussian(1), 10)", "1024"),
        ("gaussian(1) >> linear()*from_input(gaussian(2))", "6"),
        ("dual(Max(u, 0))", "1/2"),
        ("ntk(arccos(1))", "oo"),
        ("custom(exp(2*s - a - b))", "2"),
        ("0*linear() >> normalize()", None),
        ("polynomial(2, -1)", None),
    ],
)
def test_lipschitz_constant(source, constant):
    found = of(source)
    assert found.lipschitz == constant
    assert found.notes or found.fixed_point
    assert json.loads(json.dumps(found.to_json()))["lipschitz"] == constant


def test_each_slope_is_taken_at_its_own_diagonal():
    diagonal, slope = mp.mpf(1), mp.mpf(1)
    for _ in range(100):
        slope *= 4 / (mp.pi * mp.sqrt(1 + 4 * diagonal))
        diagonal = 2 / mp.pi * mp.asin(2 * diagonal / (1 + 2 * diagonal))
    found = of("repeat(erf(), 100)")
    assert abs(number(found.lipschitz) / slope - 1) < 1e-23
    assert found.fixed_point is None


@pytest.mark.parametrize(
    ("source", "g", "near"),
    [
        ("gaussian(1)", lambda t: mp.exp(2 * t - 2), 0.2),
        ("gaussian(50)", lambda t: mp.exp(100 * t - 100), 0),
        ("laplacian(1)", lambda t: mp.exp(-mp.sqrt(2 - 2 * t)), 0.3),
        ("arccos(0)", lambda t: mp.acos(-t) / mp.pi, 0.79),
        ("polynomial(2, 1/2) >> normalize()", lambda t: ((2 * t + 1) / 3) ** 2, 0.3),
        ("rational_quadratic(1, 1/2)", lambda t: 1 / (5 - 4 * t), 0.3),
    ],
)
def test_chaotic_fixed_point_and_rate(source, g, near):
    point = g(mp.findroot(lambda t: g(t) - t, near))
    found = of(source)
    assert found.regime == "chaotic"
    assert abs(number(found.fixed_point) / point - 1) < 1e-23
    assert abs(number(found.rate) - mp.diff(g, point)) < 1e-11


@pytest.mark.parametrize(
    ("source", "regime", "point", "law"),
    [
        ("gaussian(1/4)", "ordered", "1", "geometrically"),
        ("gaussian(1/2)", "critical", "1", "(2)/L "),
        ("exponential(1) >> normalize()", "critical", "1", "(2)/L "),
        ("matern(3/2, sqrt(3))", "critical", "1", "(9/2)/L**2"),
        ("matern(5/2, sqrt(5/3))", "critical", "1", "(2/3)/L "),
        ("rational_quadratic(3, 1)", "critical", "1", "(3/2)/L "),
        ("arccos(1)", "critical", "1", "pi**2"),
        ("normalize()", "identity", "1/2", "kept"),
        ("polynomial(2)", "chaotic", "0", "fixed point"),
        ("erf() >> normalize()", "chaotic", "0", "fixed point"),
    ],
)
def test_regime(source, regime, point, law):
    found = of(source)
    assert (found.regime, found.fixed_point) == (regime, point)
    assert law in found.collapse


def test_a_tower_of_powers():
    diagonal, slope = mp.mpf(1), mp.mpf(1)
    for _ in range(50):
        diagonal, slope = (diagonal + 1) ** 2, 2 * (diagonal + 1) * slope
    assert abs(number(of("repeat(polynomial(2, 1), 50)").lipschitz) / slope - 1) < 1e-23


def test_symbolic_parameters():
    assert of("gaussian(g)", "g > 0").lipschitz == "2*g"
    assert of("gaussian(g)", "g > 0", "g < 1/2").regime == "ordered"
    assert of("repeat(gaussian(1), L)").lipschitz == "2**L"
    assert of("laplacian(m)", "m > 0").lipschitz == "oo"
    assert of("laplacian(m)", "m >= 0").lipschitz is None
    assert of("gaussian(g)").lipschitz is None
    assert of("gaussian(g)", "g < 0").notes == ("the Lipschitz constant needs g >= 0",)
    assert of("gaussian(g)").notes == ("the Lipschitz constant needs g >= 0; it is then 2*g",)


@pytest.mark.parametrize(
    ("source", "where"),
    [
        ("polynomial(2)", "on [0, 1]"),
        ("linear()*linear()", "on [0, 1]"),
        ("2*linear() >> polynomial(2, 1)", "on [0, 1]"),
        ("polynomial(2, 1) >> arccos(1)", "on [-1, 1]"),
        ("gaussian(1) >> polynomial(2)", "on [-1, 1]"),
    ],
)
def test_monotonicity(source, where):
    assert of(source).monotone == where


def test_a_symbolic_depth_asks_about_the_repeated_block():
    assert of("matern(3/2, 1) >> repeat(arccos(1), L)").regime == "critical"
    assert of("laplacian(1) >> repeat(gaussian(1/4), L)").regime == "ordered"
    assert of("repeat(arccos(1), L) >> gaussian(3)").regime is None
