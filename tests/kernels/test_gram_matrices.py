"""Gram matrices against rigorous values, known values and their own error estimates."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.kernels.gram import gram, gram_diagonal, matrix, sources
from symbolic_dkl.kernels.gram.arccos import relu_by_angle, relu_by_series
from symbolic_dkl.kernels.parser import parse_spec
from symbolic_dkl.kernels.values import value

LAYERS = [
    *("linear()", "normalize()", "polynomial(3)", "polynomial(2, 1)", "exponential(1/4)", "gaussian(2)"),
    *("laplacian(1)", "matern(1/2, 2)", "matern(3/2, 1)", "matern(5/2, 3)", "rational_quadratic(1/2, 2)"),
    *("arccos(0)", "arccos(1)", "arccos(2)", "erf()", "gelu()"),
]
COMBINED = [
    "ard([1/3, 2, 5]) >> arccos(1) + gaussian(1)",
    "ntk(ard([1, 2, 3]) >> repeat(skip() + gelu(), 2))",
    "(1/3*polynomial(2, 1) + 2/3*laplacian(1)) >> arccos(1)",
    "(gaussian(1) + 2*laplacian(2)) >> laplacian(1)",
    "linear() + 2*gaussian(1)*polynomial(2, 1) >> erf()",
    "arccos(1) - 1/2*linear()",
    "repeat(gaussian(1/2)*from_input(gaussian(1/2)), 4)",
    "repeat(gaussian(1), 0)",
    "normalize() >> polynomial(-2, -2)",
    "gaussian(1) >> polynomial(1/2)",
    "custom(cos(s) + a*tanh(s) + Max(s, 0))",
    "custom(exp(-sqrt(a + b - 2*s)))",
    "custom(2)",
    "dual(Max(u, 0))",
    "ntk(repeat(arccos(1), 3))",
    "ntk(erf() >> erf())",
    "repeat(erf(), 50)",
    "repeat(laplacian(1), 8)",
    "repeat(gaussian(2), 30)",
    "repeat(arccos(0), 10)",
    "repeat(gaussian(1/8), 35) >> repeat(laplacian(1), 15)",
    "repeat(polynomial(2), 12) >> normalize()",
]
# A point, and others identical, nearly identical, parallel, opposite, almost opposite and orthogonal to it.
AWKWARD = np.array(
    [
        [0.25, 1.75, 0.75],
        [0.25, 1.75, 0.75],
        [0.25 + 2**-30, 1.75, 0.75],
        [0.75, 5.25, 2.25],
        [-0.25, -1.75, -0.75],
        [-0.2501, -1.75, -0.75],
        [-0.35, -1.75, -0.75],
        [3, 0, -1],
        [0.3, -1.2, 0.5],
    ]
)


def K(spec, *data, **options):
    return gram(parse_spec(spec), *data, **options)


def rigorous(spec, X, Y):
    X, Y = ([[Fraction(c) for c in row] for row in table] for table in (X, Y))
    return [[float(value(parse_spec(spec), x, y, 15)) for y in Y] for x in X]


def assert_close(got, want):
    np.testing.assert_allclose(got, want, rtol=1e-9, atol=1e-299, equal_nan=False)


@pytest.mark.parametrize("spec", LAYERS + [f"{layer} >> laplacian(1/64)" for layer in LAYERS] + COMBINED)
def test_awkward_points(spec):
    want = rigorous(spec, AWKWARD[:1], AWKWARD)
    assert_close(K(spec, AWKWARD)[:1], want)
    assert_close(K(spec, AWKWARD[:1], AWKWARD), want)
    assert_close(gram_diagonal(parse_spec(spec), AWKWARD), K(spec, AWKWARD).diagonal())


@pytest.mark.parametrize(
    ("spec", "x", "y", "want"),
    [
        ("gaussian(1)", [1e8, 1e8 + 1], [1e8 + 1, 1e8], math.exp(-2)),
        ("arccos(1)", [1, 0], [-1, 1e-6], 1.06103295394533e-19),
        ("exponential(1) >> normalize()", [30, 10], [30.5, 9], math.exp(-0.625)),
        ("exponential(1) >> normalize()", [3000, 10], [3000.5, 9], math.exp(-0.625)),
        ("normalize()", [3e-200, 4e-200], [4e200, 3e200], 0.96),
        ("arccos(1)", [3e-200, 4e-200], [3e100, 4e100], 25e-100),
        ("linear()", [1e20, 1, -1e20], [1, 1, 1], 1),
        ("arccos(1)", [0, 0], [1, 2], 0),
        ("arccos(2)", [0, 0], [1, 2], 0),
        ("exponential(1)", [30, 0], [0.5, 1], math.exp(15)),
    ],
)
def test_known_values(spec, x, y, want):
    assert_close(K(spec, [x], [y]), [[want]])


def test_complement_keeps_a_gap_that_rounds_away():
    X = [[0, 0], [1e-20, 0]]
    assert K("repeat(gaussian(1/8), 40)", X)[0, 1] == 1
    gap = 1e-40 / 2 / 4**40
    assert_close(K("repeat(gaussian(1/8), 40)", X, complement=True), [[0, gap], [gap, 0]])
    assert_close(K("normalize()", [[1, 0]], [[1, 1e-20], [-1, 0]], complement=True), [[5e-41, 2]])


@pytest.mark.parametrize("spec", ["repeat(arccos(1), 3)", "repeat(laplacian(1), 5)", "custom(a + s)"])
def test_tiles_join_up(spec, monkeypatch):
    X = np.vstack([AWKWARD, AWKWARD[::-1], AWKWARD[:1]])
    whole = K(spec, X, X)
    monkeypatch.setattr(matrix, "TILE", 4)
    monkeypatch.setattr(matrix, "BATCH", 5)
    assert_close(K(spec, X), whole)
    assert_close(K(spec, X[:6], X), whole[:6])


def test_symmetry_and_unit_diagonal_are_exact():
    got = K("arccos(1) >> repeat(laplacian(1), 8)", np.random.default_rng(0).normal(size=(200, 5)))
    assert (got == got.T).all() and (got.diagonal() == 1).all()


@pytest.mark.parametrize("features", [1, 10])
@pytest.mark.parametrize("spec", LAYERS + ["ntk(repeat(arccos(1), 3))", "repeat(arccos(0), 10)"])
def test_ordinary_data_needs_no_arb(spec, features, monkeypatch):
    X = np.random.default_rng(1).normal(size=(30, features))
    want = rigorous(spec, X[:1], X[:6])
    monkeypatch.delattr(matrix, "value")
    assert_close(K(spec, X)[:1, :6], want)


def test_kinds_of_table():
    class Frame:
        def __array__(self, dtype=None, copy=None):
            return np.array(rows, dtype=object)

    rows = [[100, 0], [1, 127], [3, 4]]
    want = [[sum(p * q for p, q in zip(x, y, strict=True)) for y in rows] for x in rows]
    for table in (rows, np.int8(rows), np.float32(rows), np.asfortranarray(rows), Frame()):
        got = K("linear()", table)
        assert got.dtype == np.float64 and got.tolist() == want
    assert K("gaussian(1)", np.empty((0, 2)), rows).shape == (0, 3)


@pytest.mark.parametrize(
    ("spec", "data", "message"),
    [
        ("linear()", ([[1, 2], [3, np.nan]],), "row 1 of X has nan in column 1"),
        ("linear()", ([[1, 2]], [[np.inf, 2]]), "row 0 of Y has inf"),
        ("linear()", (np.ma.masked_equal([[1, 2]], 2),), "row 0 of X has nan"),
        ("linear()", ([[1, 2]], [[1, 2, 3]]), "2 features, and those of Y 3"),
        ("linear()", ([1, 2],), "reshape"),
        ("linear()", ([[1, 2], [3]],), "rows of one length"),
        ("linear()", ([[1j]],), "real numbers"),
        ("linear()", ([["a"]],), "real numbers"),
        ("normalize()", ([[1, 2], [0, 0]],), "row 1 of X is zero.*normalize"),
        ("normalize() >> polynomial(0, 1) >> gaussian(1)", ([[0, 0]],), "row 0 of X is zero.*normalize"),
        ("normalize() >> gaussian(1)", ([[0, 0]],), "row 0 of X is zero.*normalize"),
        ("arccos(0)", ([[1, 2]], [[1, 1], [0, 0]]), "row 1 of Y is zero.*arccos"),
        ("polynomial(1/2)", ([[1], [-1]],), "row 0 of X and row 1 of X.*polynomial"),
        ("exponential(-1) >> arccos(1)", ([[1, 0], [-1, 0]],), "row 0 of X and row 1 of X.*arccos"),
        ("gaussian(g) >> w*linear()", ([[1]],), "a number for g, w"),
        ("exponential(1)", ([[1], [30]],), "row 1 of X.*exponential.*overflows"),
        ("repeat(exponential(1), 6)", ([[1]],), "row 0 of X.*exponential"),
    ],
)
def test_errors_name_the_place(spec, data, message):
    with pytest.raises(ClaimError, match=message):
        K(spec, *data)


def test_a_smooth_dual_without_a_closed_form(monkeypatch):
    X = np.array([[0.6, 0.8], [1, 0.25], [-0.5, 0.1]])
    z, weights = np.polynomial.hermite_e.hermegauss(150)
    first, *_ = features = [np.tanh(x[0] * z[:, None] + x[1] * z) for x in X]
    want = [[weights @ (first * feature) @ weights / (2 * np.pi) for feature in features]]
    monkeypatch.delattr(matrix, "value")
    assert_close(K("dual(tanh(u))", X)[:1], want)
    assert_close(gram_diagonal(parse_spec("dual(tanh(u))"), X[:1]), want[0][:1])


def test_arccos_one_is_right_to_rounding_at_every_angle():
    angle = np.linspace(0, 3, 500)
    got = K("arccos(1)", [[1, 0]], np.column_stack([np.cos(angle), np.sin(angle)]))[0]
    assert abs(got - (np.sin(angle) + (np.pi - angle) * np.cos(angle)) / np.pi).max() < 1.5e-15


@pytest.mark.parametrize(
    "spec",
    [
        "erf()",
        "exponential(1/2)*polynomial(99) >> normalize()",
        "repeat(arccos(2) + polynomial(2, 1), 8) >> normalize()",
    ],
)
def test_a_plain_double_for_longdouble_sends_no_ordinary_entry_to_arb(spec, monkeypatch):
    X = np.random.default_rng(2).normal(size=(40, 784))
    X[1] -= X[0] * (X[0] @ X[1]) / (X[0] @ X[0]) * (1 - 1e-5)
    want = rigorous(spec, X[:1], X[:3])
    monkeypatch.setattr(sources, "EXTENDED", np.float64)
    monkeypatch.delattr(matrix, "value")
    assert_close(K(spec, X)[:1, :3], want)


@pytest.mark.parametrize("activation", ["tanh(u)", "u/(1 + exp(-u))", "log(1 + exp(u))"])
def test_a_smooth_dual_needs_no_arb_at_any_angle_or_depth(activation, monkeypatch):
    X = [[2, 0], [0, 2], [-2, 0], [4, 0], [2, 1e-4], [0, 0]]
    want = [float(value(parse_spec(f"dual({activation})"), X[0], y, 10)) for y in ([1, 2], X[0])]
    monkeypatch.delattr(matrix, "value")
    np.testing.assert_allclose(K(f"dual({activation})", X[:1], [[1, 2], *X])[0, :2], want, rtol=1e-9)
    assert np.linalg.eigvalsh(K(f"repeat(dual({activation}), 6)", X)).min() > -1e-12


@pytest.mark.parametrize("relu", [relu_by_angle, relu_by_series])
def test_each_form_of_the_relu_layer_keeps_to_its_stated_error(relu):
    ends = 1 - np.logspace(-16, 0, 40)
    cosines = np.concatenate([np.linspace(-1, 1, 101), ends, -ends])
    with mpmath.workdps(40):
        exact = [(mpmath.sqrt(1 - t * t) + t * mpmath.acos(-t)) / mpmath.pi for t in map(mpmath.mpf, cosines)]
    assert abs(relu(cosines) - np.array(exact, dtype=float)).max() <= 3 * np.finfo(float).eps
