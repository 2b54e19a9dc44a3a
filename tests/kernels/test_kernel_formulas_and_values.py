import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, fmpq

from symbolic_dkl import ClaimError, kernel, repeat
from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import var
from symbolic_dkl.kernels.values import enclose

mp = mpmath.mp.clone()
mp.dps = 80
X, Y = ["0.3", "-1.2", "0.5"], ["1.1", "0.4", "-0.7"]
HUNDREDTHS = {"s": -50, "a": 178, "b": 186}
S, A, B = (mp.mpf(n) / 100 for n in HUNDREDTHS.values())


def by_steps(form, **parameters):
    """The printed steps, read back and evaluated at X and Y."""
    point = {var(name): fmpq(n, 100) for name, n in HUNDREDTHS.items()}
    point |= {var(name): fmpq(number) for name, number in parameters.items()}
    with precision(300):
        for step in form.steps:
            last = point[var(step.name)] = Evaluator(point).value(parse(step.expr))
        return mp.mpf(arb(last).str(70, radius=False))


def close(got, want):
    return abs(mp.mpf(str(got)) - want) <= abs(want) * mp.mpf("1e-48")


def iterated(layer, depth):
    triple = first = (S, A, B)
    for _ in range(depth):
        s, a, b = triple
        triple = layer(s, a, b, first), layer(a, a, a, (A,) * 3), layer(b, b, b, (B,) * 3)
    return triple[0]


def arc(order):
    def layer(s, a, b, _):
        angle = mp.acos(min(1, s / mp.sqrt(a * b)))
        sine, cosine, rest = mp.sin(angle), mp.cos(angle), mp.pi - angle
        shape = [rest, sine + rest * cosine, 3 * sine * cosine + rest * (1 + 2 * cosine**2)][order]
        return mp.sqrt(a * b) ** order * shape / mp.pi

    return layer


def radial(profile):
    return lambda s, a, b, _: profile(mp.sqrt(a + b - 2 * s))


LAYERS = {
    "arccos(0)": arc(0),
    "arccos(1)": arc(1),
    "arccos(2)": arc(2),
    "erf()": lambda s, a, b, _: 2 / mp.pi * mp.asin(s / mp.sqrt((a + 0.5) * (b + 0.5))),
    "laplacian(2)": radial(lambda d: mp.exp(-2 * d)),
    "matern(1/2, 2)": radial(lambda d: mp.exp(-d / 2)),
    "matern(3/2, sqrt(3))": radial(lambda d: (1 + d) * mp.exp(-d)),
    "matern(5/2, sqrt(5))": radial(lambda d: (1 + d + d * d / 3) * mp.exp(-d)),
    "rational_quadratic(2, 3)": radial(lambda d: (1 + d * d / 36) ** -2),
    "exponential(1/4) >> normalize()": radial(lambda d: mp.exp(-d * d / 8)),
    "polynomial(2, 1)/4 - linear()*linear()/8 + 1": lambda s, a, b, _: (s + 1) ** 2 / 4 - s * s / 8 + 1,
    "custom(sinh(s)/(1 + a*b))": lambda s, a, b, _: mp.sinh(s) / (1 + a * b),
    "gaussian(1)*from_input(polynomial(2, 1))": lambda s, a, b, x: mp.exp(2 * s - a - b) * (x[0] + 1) ** 2,
    "dual(sin(u))": lambda s, a, b, _: mp.exp(-(a + b) / 2) * mp.sinh(s),
}


@pytest.mark.parametrize("spec", LAYERS)
def test_formula_and_value_follow_the_recursion(spec):
    k, want = repeat(spec, 3), iterated(LAYERS[spec], 3)
    assert close(k(X, Y, 50), want)
    assert close(by_steps(k.closed_form()), want)


@pytest.mark.parametrize(
    ("spec", "x", "y", "want"),
    [
        ("erf() >> repeat(laplacian(1), 60)", X, X, 1),
        ("pi*arccos(1) >> polynomial(3) >> repeat(arccos(0), 60)", [1, 7], [3, 21], 1),
        ("arccos(2)", [1, 7], [-3, -21], 0),
        ("arccos(1) >> arccos(2)", [0, 0], [1, 2], 0),
        ("gaussian(1) - gaussian(1)", X, Y, 0),
        ("repeat(erf(), 0)", X, Y, Decimal("-0.5")),
    ],
)
def test_edges_are_exact(spec, x, y, want):
    assert kernel(spec)(x, y) == want


def test_precision_rises_until_the_digits_are_right():
    gap = Fraction(1, 10**200)
    want = mp.mpf(10) ** -200
    for _ in range(12):
        loss = -mp.expm1(-want)
        want = mp.sqrt(2 * loss)
    assert close(repeat("laplacian(1)", 12)([1], [1 + gap], 50), 1 - loss)


def test_a_ball_that_reaches_the_edge_is_enclosed():
    with precision(64):
        entry, _, _ = enclose(kernel("arccos(1) >> laplacian(1)").spec, arb(1, 1e-12), fmpq(1), fmpq(1))
    assert entry.contains(1) and entry.rad() < 0.01


@pytest.mark.parametrize(
    ("spec", "x", "message"),
    [
        ("linear() >> normalize()", [0, 0], r"normalize\(\) \(layer 2\).*zero vector for x"),
        ("arccos(0)", [0, 0], "zero vector for x"),
        ("linear()", [1], "x has 1 coordinates, but y has 2"),
        ("linear()", [1, math.nan], r"x\[1\]"),
        ("gaussian(g)", [1, 1], "number for g"),
        ("repeat(exponential(1), 6)", [1, 0], r"exponential\(1\) \(layer 5\) overflows"),
        ("repeat(polynomial(2, 1), 90)", [1, 0], r"polynomial\(2, 1\) \(layer \d+\) overflows"),
        ("-linear() >> laplacian(1)", [0, 1], r"laplacian\(1\).*undefined"),
    ],
)
def test_no_value_is_an_error_that_says_why(spec, x, message):
    with pytest.raises(ClaimError, match=message):
        kernel(spec)(x, [1, 0])


def test_length_is_linear_in_depth():
    mixture = "1/3*polynomial(2, 1) + 1/3*gaussian(1) + 1/3*arccos(1)"
    short, long = (len(str(repeat(mixture, depth).closed_form())) for depth in (10, 100))
    assert long <= 13 * short


def test_two_gaussians_give_kappa():
    form = kernel("gaussian(g) >> gaussian(h)").closed_form()
    assert form.kappa is parse("exp(-2*h)")
    assert form.latex.count("&=") == 2
    assert kernel("erf() >> gaussian(h)").closed_form().kappa is None


def test_short_forms():
    s, t = sympy.symbols("s t")
    assert kernel("polynomial(2, -1) + 2*linear()").closed_form().sympy == s**2 + 1
    assert kernel("polynomial(2, 1) >> normalize()").on_sphere().sympy.equals((t + 1) ** 2 / 4)
    assert repeat("arccos(1)", 5).closed_form().expression is None


def test_derivative_follows_the_diagonal_too():
    k = kernel("w*erf() + exponential(w/9) >> arccos(2) >> gaussian(1/w)")
    step = Fraction(1, 10**30)
    high, low = (mp.mpf(str(k.subs(w=2 + d)(X, Y, 80))) for d in (step, -step))
    assert close(by_steps(k.derivative("w"), w=2), (high - low) * mp.mpf(10) ** 30 / 2)


@pytest.mark.parametrize(
    "layer", ["polynomial(3)", "c*linear()", "rational_quadratic(1, 1)", "rational_quadratic(1, c)"]
)
def test_solved_depths(layer):
    form = repeat(layer, "L").closed_form()
    assert not form.is_recurrence
    for c in (1, 2):
        want = repeat(layer.replace("c*", f"{c}*").replace("c)", f"{c})"), 4)(X, Y, 60)
        assert close(by_steps(form, L=4, c=c), mp.mpf(str(want)))


def test_other_depths_give_the_recurrence():
    assert str(repeat("polynomial(2, 1)", "L").closed_form()).splitlines() == [
        "k1[0] = s",
        "k1[l1 + 1] = (k1[l1] + 1)**2",
        "k2 = k1[L]",
    ]


def test_a_step_never_takes_the_name_of_a_parameter():
    k = kernel("gaussian(k1) >> polynomial(2, k1)")
    assert close(by_steps(k.closed_form(), k1=2), mp.mpf(str(k.subs(k1=2)(X, Y, 60))))


def test_a_dual_has_a_value_on_the_diagonal():
    # Half the sixth moment of a Gaussian.
    k = kernel("dual(Max(u, 0)**3)")
    assert close(k(X, X, 50), 15 * A**3 / 2)
    assert close(k([1, 1], [2, 2], 50), mp.mpf(15) * 4**3 / 2)


@pytest.mark.parametrize("depth", [10, "L"])
def test_a_deep_tangent_kernel_is_a_recursion_in_latex(depth):
    latex = kernel(f"ntk(repeat(arccos(1), {depth}))").closed_form().latex
    assert r"\Theta^{(\ell + 1)} &=" in latex and rf"\Theta^{{({depth})}}" in latex
    assert max(map(len, latex.splitlines())) < 250


def test_a_missing_expression_has_a_reason():
    with pytest.warns(UserWarning, match="recurrence"):
        assert kernel("repeat(erf(), L)").closed_form().sympy is None
