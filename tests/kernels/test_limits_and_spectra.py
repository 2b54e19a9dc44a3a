"""Against quadrature, iteration and Cauchy's integral, written out here."""

import numpy as np
import pytest

from symbolic_dkl import ClaimError, kernel
from symbolic_dkl.core.enclosures.balls import Evaluator
from symbolic_dkl.core.syntax.parser import parse

Z = np.linspace(-12, 12, 2401)
WEIGHTS = np.exp(-(Z**2) / 2) / np.exp(-(Z**2) / 2).sum()
ACTIVATIONS = {
    "tanh(u)": (np.tanh, lambda u: 1 - np.tanh(u) ** 2),
    "atan(u)": (np.arctan, lambda u: 1 / (1 + u * u)),
    "cos(u)": (np.cos, np.sin),
    "log(1 + exp(u))": (lambda u: np.logaddexp(0, u), lambda u: 1 / (1 + np.exp(-u))),
}


def number(text):
    return float(Evaluator({}).value(parse(text)))


def mean_field(activation, weight, bias):
    (f, slope), q = ACTIVATIONS[activation], 1.0
    for _ in range(600):
        q = weight * WEIGHTS @ f(q**0.5 * Z) ** 2 + bias
    return q, weight * WEIGHTS @ slope(q**0.5 * Z) ** 2


@pytest.mark.parametrize(
    ("activation", "weight", "bias"),
    [("tanh(u)", 3, 0.2), ("atan(u)", 1, 0.5), ("cos(u)", 2, 0), ("log(1 + exp(u))", 1, 0.1)],
)
def test_a_limit_is_where_iteration_leads(activation, weight, bias):
    found, (q, chi) = (
        kernel(f"{weight}*dual({activation}) + {bias}").limit(),
        mean_field(activation, weight, bias),
    )
    assert (number(found.diagonal), number(found.chi)) == pytest.approx((q, chi), rel=1e-11)
    assert found.regime == ("ordered" if chi < 1 else "chaotic")


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("4/5*arccos(1) + 1/10", ("1/2", "4/5", "ordered")),
        ("dual(tanh(u))", ("0", "1", "critical")),
        ("2*laplacian(1)", ("2", "oo", "chaotic")),
        ("arccos(1)/2 + from_input(linear())", ("2", "1/2", "ordered")),
        # The fixed points 2 and 2.001 lie between two points of the search's grid.
        ("(polynomial(2) + 4.002)/4.001", ("2", "4000/4001", "ordered")),
    ],
)
def test_exact_limits(spec, expected):
    assert tuple(kernel(spec).limit().to_json().values()) == expected


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("skip() + arccos(1)", "grows"),
        ("arccos(2)", "growing"),
        ("-linear()", "validity"),
        ("w*erf()", "number for w"),
    ],
)
def test_a_missing_limit_has_a_reason(spec, reason):
    with pytest.raises(ClaimError, match=reason):
        kernel(spec).limit()


def test_the_edge_of_chaos():
    weight = number(kernel("w*dual(atan(u)) + 1/5").critical("w"))
    assert mean_field("atan(u)", weight, 0.2)[1] == pytest.approx(1, abs=1e-9)
    assert kernel("matern(3/2, l)").critical("l") == "sqrt(3)"
    with pytest.raises(ClaimError, match="no c from"):
        kernel("erf()/2 + c").critical("c")


def relu(t):
    return (np.sqrt(1 - t * t) + t * np.arccos(-t)) / np.pi


def matern(t):
    r = np.sqrt(6 - 6 * t)
    return (1 + r) * np.exp(-r)


def atan_dual(t):
    z, w = np.polynomial.hermite_e.hermegauss(200)
    h = np.polynomial.hermite_e.hermevander(z, 80) / np.sqrt(np.cumprod([1.0, *range(1, 81)]))
    return np.polynomial.polynomial.polyval(t, ((w * np.arctan(z / 2)) @ h) ** 2 / (2 * np.pi))


@pytest.mark.parametrize(
    ("spec", "g", "dimension", "decay"),
    [
        ("ntk(skip() + arccos(1))", lambda t: t + relu(t) + t * np.arccos(-t) / np.pi, 6, "6"),
        ("arccos(1)*polynomial(2, 1)", lambda t: relu(t) * (1 + t) ** 2, 2, "4"),
        ("matern(3/2, 1) >> arccos(0)", lambda t: np.arccos(-matern(t)) / np.pi, 3, "3"),
        ("arccos(1) >> matern(3/2, 1)", lambda t: matern(relu(t)), 30, "32"),
        ("custom(1/(1 + a + b - 2*s))", lambda t: 1 / (3 - 2 * t), 4, None),
        ("gaussian(1) >> dual(atan(u/2))", lambda t: atan_dual(np.exp(2 * t - 2)), 3, None),
    ],
)
def test_a_spectrum(spec, g, dimension, decay):
    found = kernel(spec).spectrum(dimension, 6)
    taylor = np.fft.fft(g(np.exp(2j * np.pi * np.arange(128) / 128) / 2)).real[:6] / 128 * 2.0 ** np.arange(6)
    assert list(map(number, found.taylor)) == pytest.approx(taylor, rel=1e-10, abs=1e-13)
    x, w = np.polynomial.legendre.leggauss(60)
    t, w = np.cos(np.pi * (x + 1) / 2), w * np.sin(np.pi * (x + 1) / 2) ** (dimension - 2)
    # Gram-Schmidt gives the orthogonal polynomials, and a last row their values at t = 1.
    powers = np.vander([*t, 1], 6, increasing=True)
    basis = powers @ np.linalg.inv(np.linalg.qr(powers[:-1] * np.sqrt(w)[:, None])[1])
    mercer = (w * g(t)) @ (basis[:-1] / basis[-1]) / w.sum()
    assert list(map(number, found.mercer)) == pytest.approx(mercer, rel=2e-9, abs=1e-14)
    assert found.decay == decay and bool(found.notes) == (decay is None)


@pytest.mark.parametrize(
    ("spec", "decay"),
    [
        ("arccos(0) >> laplacian(1)", "5/2"),
        ("2*laplacian(1) - laplacian(2)", "5"),
        ("dual(Max(u, 0)**3)", "9"),
        ("custom(exp(-(a + b - 2*s)**(3/4)))", "7/2"),
        ("0*laplacian(1) + matern(5/2, 2)", "7"),
    ],
)
def test_the_decay_is_that_of_the_eigenvalues(spec, decay):
    found = kernel(spec).spectrum(3, 25)
    assert found.decay == decay
    assert np.log(number(found.mercer[12]) / number(found.mercer[24])) / np.log(24.5 / 12.5) == pytest.approx(
        number(decay), rel=0.1
    )
