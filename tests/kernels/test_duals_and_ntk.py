import math

import numpy as np
import pytest
from flint import arb, fmpq

from symbolic_dkl import ClaimError, kernel
from symbolic_dkl.core.enclosures.balls import precision
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.kernels import hermite
from symbolic_dkl.kernels.duals import dual_spec
from symbolic_dkl.kernels.spec import Dual

X, Y = [0.3, -0.8], [0.9, 0.6]
erf = np.vectorize(math.erf)


def gauss(low, high):
    nodes, weights = np.polynomial.legendre.leggauss(80)
    return low + (high - low) * (nodes + 1) / 2, weights * (high - low) / 2


def by_quadrature(f, s, a, b):
    """In polar coordinates, with the circle cut wherever u or v is 0."""
    angle = math.acos(min(1, s / math.sqrt(a * b)))
    cuts = sorted((shift + turn * math.pi / 2) % (2 * math.pi) for shift in (0, angle) for turn in (1, 3))
    r, dr = gauss(0, 12)
    total = 0
    for low, high in zip(cuts, [*cuts[1:], cuts[0] + 2 * math.pi], strict=True):
        t, dt = gauss(low, high)
        u, v = np.outer(r, math.sqrt(a) * np.cos(t)), np.outer(r, math.sqrt(b) * np.cos(t - angle))
        total += (dr * r * np.exp(-r * r / 2)) @ (f(u) * f(v)) @ dt
    return total / (2 * math.pi)


def relu(u):
    return np.maximum(u, 0)


def triple():
    return np.dot(X, Y), np.dot(X, X), np.dot(Y, Y)


CLOSED = {
    "Piecewise((1, u > 0), (0, True))": lambda u: 1.0 * (u > 0),
    "Piecewise((-1, u < 0), (2, True))": lambda u: np.where(u < 0, -1.0, 2.0),
    "Max(u, 0)": relu,
    "Min(3*u, 0)": lambda u: np.minimum(3 * u, 0),
    "Abs(u)": np.abs,
    "Max(u, u/10)": lambda u: np.maximum(u, u / 10),
    "Max(u, 0)**2": lambda u: relu(u) ** 2,
    "Max(u, 0)**3 - Abs(u) + u**4 + 1": lambda u: relu(u) ** 3 - abs(u) + u**4 + 1,
    "u*Abs(u) + Piecewise((1, u > 0), (0, True))": lambda u: u * abs(u) + (u > 0),
    "3*erf(u)": lambda u: 3 * erf(u),
    "erf(2*u) - erfc(u/2) + u**3": lambda u: erf(2 * u) - 1 + erf(u / 2) + u**3,
    "u*(1 + erf(u/sqrt(2)))/2": lambda u: u * (1 + erf(u / 2**0.5)) / 2,
    "3*u*erf(2*u) - u": lambda u: 3 * u * erf(2 * u) - u,
    "sin(u)": np.sin,
    "cos(2*u + 1) + u**2": lambda u: np.cos(2 * u + 1) + u**2,
    "exp(u/2)*sin(u) - cosh(u)": lambda u: np.exp(u / 2) * np.sin(u) - np.cosh(u),
    "exp(u)": np.exp,
    "u**3 - u + 1": lambda u: u**3 - u + 1,
}
OPEN = {
    "tanh(u)": np.tanh,
    "log(1 + exp(u))": lambda u: np.logaddexp(0, u),
    "Piecewise((u, u > 0), (exp(u) - 1, True))": lambda u: np.where(u > 0, u, np.expm1(u)),
}


@pytest.mark.parametrize("activation", [*CLOSED, *OPEN])
def test_a_dual_agrees_with_quadrature(activation):
    f, k, (s, a, b) = (CLOSED | OPEN)[activation], kernel(f"dual({activation})"), triple()
    assert isinstance(dual_spec(k.spec), Dual) == (activation in OPEN)
    assert float(k(X, Y, 12)) == pytest.approx(by_quadrature(f, s, a, b), rel=1e-10)
    assert float(k(X, X, 12)) == pytest.approx(by_quadrature(f, a, a, a), rel=1e-10)


def test_a_symbolic_leak_has_a_closed_form():
    general = kernel("dual(Max(u, 0) + c*Min(u, 0))")
    expected = by_quadrature(lambda u: np.maximum(u, u / 4), *triple())
    point = dict(zip("sab", triple(), strict=True), c=0.25)
    assert float(general.closed_form().sympy.subs(point)) == pytest.approx(expected)


def test_the_ball_of_a_slow_series_is_wide_but_right(monkeypatch):
    monkeypatch.setattr(hermite, "MAX_TERMS", 8)
    with precision(64):
        t = fmpq(9, 10)
        ball = hermite.enclose_dual(parse("Max(u, 0)"), t, fmpq(1), fmpq(1))
        assert ball.contains((arb(1 - t * t).sqrt() + t * arb(-t).acos()) / (2 * arb.pi()))
        assert 1e-6 < ball.rad() < 1e-2


@pytest.mark.parametrize(
    "activation", ["exp(u**2)", "exp(u*Abs(u))", "1/u", "u/u", "log(u)", "sqrt(u)", "tan(u)"]
)
def test_an_undefined_or_wild_activation_has_no_value(activation):
    assert hermite.envelope(parse(activation)) is None
    assert isinstance(dual_spec(Dual(parse(activation))), Dual)


@pytest.mark.parametrize(
    ("layer", "f", "slope"),
    [
        ("arccos(1)", lambda u: 2**0.5 * relu(u), lambda u: 2**0.5 * (u > 0)),
        ("arccos(2)", lambda u: 2**0.5 * relu(u) ** 2, lambda u: 8**0.5 * relu(u)),
        ("erf()", erf, lambda u: 2 * np.exp(-u * u) / math.sqrt(math.pi)),
        ("dual(Abs(u))", np.abs, np.sign),
        ("dual(sin(u))", np.sin, np.cos),
    ],
)
def test_the_ntk_follows_its_recursion(layer, f, slope):
    s, a, b = triple()
    tangent = s
    for _ in range(3):
        following = [by_quadrature(f, *entries) for entries in ((s, a, b), (a, a, a), (b, b, b))]
        tangent = following[0] + tangent * by_quadrature(slope, s, a, b)
        s, a, b = following
    assert float(kernel(f"ntk(repeat({layer}, 3))")(X, Y, 12)) == pytest.approx(tangent, rel=1e-9)


@pytest.mark.parametrize(
    "layer",
    [
        "normalize()",
        "polynomial(3, 1)",
        "matern(3/2, 2)",
        "matern(5/2, 2)",
        "rational_quadratic(2, 3)",
        "custom(s**3*a*b)",
        "2*gaussian(1/3)*linear() + (exponential(1/2) >> erf())",
    ],
)
def test_the_ntk_of_one_layer_uses_its_slope(layer):
    k, (s, a, b), h = kernel(layer), triple(), 1e-5

    def at(s):
        return float(k([a**0.5, 0], [s / a**0.5, (b - s * s / a) ** 0.5]))

    assert float(kernel(f"ntk({layer})")(X, Y)) == pytest.approx(
        at(s) + s * (at(s + h) - at(s - h)) / (2 * h)
    )


def test_the_relu_ntk_has_a_diagonal_that_grows_with_depth():
    assert kernel("ntk(repeat(arccos(1), 10))")([1, 1], [1, 1]) == 22


@pytest.mark.parametrize("layer", ["arccos(0)", "laplacian(1)", "dual(Piecewise((1, u > 0), (0, True)))"])
def test_an_infinite_slope_has_no_ntk(layer):
    with pytest.raises(ClaimError, match="slope is infinite"):
        kernel(f"ntk({layer})")(X, Y)


def gelu(u):
    return u * (1 + erf(u / 2**0.5)) / 2


def gelu_slope(u):
    return (1 + erf(u / 2**0.5)) / 2 + u * np.exp(-u * u / 2) / math.sqrt(2 * math.pi)


def test_a_residual_network_trains_each_layer_of_its_branch_and_not_its_skip():
    def dense(entries, tangent):
        s, a, b = entries
        after = np.array([by_quadrature(gelu, *each) for each in ((s, a, b), (a, a, a), (b, b, b))])
        return after, after[0] + tangent * by_quadrature(gelu_slope, s, a, b)

    entries, tangent = np.array(triple()), triple()[0]
    for _ in range(2):
        branch, own = dense(*dense(entries, tangent))
        entries, tangent = entries / 2 + 3 * branch + 0.1, tangent / 2 + 3 * own + 0.1
    k = kernel("ntk(repeat(skip()/2 + 3*(gelu() >> gelu()) + 1/10, 2))")
    assert float(k(X, Y)) == pytest.approx(tangent, rel=1e-9)
    assert not k.closed_form().notes


@pytest.mark.parametrize("branch", ["linear()", "1/2*linear()", "custom(s)", "polynomial(1, 1)"])
def test_a_trained_skip_gets_a_note(branch):
    assert "write skip()" in kernel(f"ntk(repeat({branch} + arccos(1), 2))").closed_form().notes[0]


def test_a_weight_of_one_changes_no_tangent_kernel():
    assert kernel("ntk(1*repeat(erf(), 2))")(X, Y) == kernel("ntk(repeat(erf(), 2))")(X, Y)
