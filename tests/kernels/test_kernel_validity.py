from functools import partial

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_dkl import ClaimError, gaussian, kernel, linear, polynomial, repeat, span
from symbolic_dkl.kernels.parser import parse_spec
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.kernels.validity.facts import follows
from symbolic_dkl.kernels.validity.proofs import Prover

mp = mpmath.mp.clone()
mp.dps = 100


def of(source, *hypotheses):
    return validity(parse_spec(source), hypotheses)


def is_proved(source):
    return Prover(partial(follows, given=())).proves(parse_spec(source))


@pytest.mark.parametrize(
    ("valid", "invalid"),
    [
        ("2*laplacian(1) - laplacian(2)", "2*laplacian(1) - 1.01*laplacian(2)"),
        ("8*matern(3/2, 2) - matern(3/2, 1)", "matern(3/2, 1) - 1/100*matern(3/2, 2)"),
        ("arccos(1) - 1/2*linear()", "arccos(1) - 0.501*linear()"),
        ("arccos(0) - 1/2", "arccos(1) - 1/100"),
        ("exponential(1) - exponential(-1)", "exponential(1) - 1/1000*exponential(-1.01)"),
        ("exponential(2) - exponential(1)", "exponential(2) - 3*linear()*exponential(1)"),
        ("exponential(1) - linear()", "exponential(1) - 0.51*polynomial(2)"),
        ("gaussian(1) >> polynomial(1/2)", "gaussian(1) >> polynomial(-1/2)"),
        ("rational_quadratic(1, 1) >> polynomial(1/3)", "arccos(0) >> polynomial(1/3)"),
        ("normalize() >> polynomial(-2, -2)", "polynomial(-2, -2)"),
        ("gaussian(1) >> polynomial(-2, -2)", "3*gaussian(1) >> polynomial(-2, -2)"),
        ("gaussian(1) >> -polynomial(-1, -2)", "gaussian(1) >> polynomial(-1, -2)"),
        ("normalize() >> gaussian(1) - 1/10", "gaussian(1) - 1/10"),
        ("polynomial(2, -1) + 2*linear()", "polynomial(2, -1) + linear()"),
        ("polynomial(1, -1) >> gaussian(1)", "polynomial(2, -1) >> gaussian(1)"),
        ("custom(exp(2*s - a - b))", "custom(exp(-(a + b - 2*s)**2))"),
        ("normalize() >> gaussian(1) - 1/10", "normalize() >> from_input(gaussian(1) - 1/10)"),
        ("gaussian(1) >> polynomial(-2, -2)", "gaussian(1) >> repeat(3*polynomial(-2, -2), 2)"),
        ("dual(tanh(u))", "dual(1/u)"),
    ],
)
def test_proofs_stop_where_validity_does(valid, invalid):
    assert of(valid).verdict == "proved"
    assert of(valid).rests_on
    assert not is_proved(invalid)


@pytest.mark.parametrize(
    ("source", "function", "most"),
    [
        ("polynomial(5/2, 1)", lambda s, d2: (s + 1) ** 2.5, 5),
        ("polynomial(21/2, 1)", lambda s, d2: (s + 1) ** 10.5, 13),
        ("exponential(1) - 101/100*linear()", lambda s, d2: mp.exp(s) - 101 * s / 100, 2),
        ("gaussian(1) >> polynomial(2, -1/2)", lambda s, d2: (mp.exp(-d2) - 0.5) ** 2, 3),
        ("gaussian(1) >> polynomial(5/2, 1)", lambda s, d2: (mp.exp(-d2) + 1) ** 2.5, 20),
        ("gaussian(1) - 1/10", lambda s, d2: mp.exp(-d2) - mp.mpf(1) / 10, 11),
        ("-linear()", lambda s, d2: -s, 1),
    ],
)
def test_witnesses_have_a_negative_eigenvalue(source, function, most):
    found = of(source).to_json()
    assert found["verdict"] == "refuted"
    points = [mp.matrix([mp.mpf(c) for c in point]) for point in found["points"]]
    gram = mp.matrix([[function(mp.fdot(x, y), mp.fdot(x - y, x - y)) for y in points] for x in points])
    assert min(mp.eigsy(gram, eigvals_only=True)) < -1e-70
    assert len(points) <= most


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(-3, 9), st.integers(0, 2), st.integers(-3, 3)), min_size=2, max_size=4))
def test_a_proved_exponential_polynomial_has_no_negative_coefficient(terms):
    if is_proved(" + ".join(f"({c})*polynomial({k})*exponential({beta})" for c, k, beta in terms)):
        for n in range(70):
            assert sum(c * mp.ff(n, k) * beta ** (n - k) for c, k, beta in terms if k <= n) >= 0


def test_conditions_are_checked_or_reported():
    source = "w*gaussian(g) + (1 - w)*linear()"
    assert of(source, "0 <= w <= 1", "g > 1").verdict == "proved"
    found = of(source, "w > 0", "g > 1")
    assert (found.verdict, found.missing) == ("unknown", ("1 - w >= 0",))
    assert found.conditions == ("w >= 0", "g >= 0")
    assert of("arccos(1) - w*linear()", "w <= 1/2").verdict == "proved"
    assert of("polynomial(p, 1)", "p > 1").verdict == "unknown"


def test_contradictory_hypotheses_are_an_error():
    with pytest.raises(ClaimError, match="contradict"):
        of("gaussian(g)", "g > 1", "g < 0")


@pytest.mark.parametrize(
    "source", ["custom(Abs(x - y))", "custom(exp(-r))", "custom(s + x1*y1)", "(x - y)**2*linear()"]
)
def test_inputs_are_not_taken_for_parameters(source):
    with pytest.raises(ClaimError, match="s = <x, y>"):
        kernel(source)


def test_a_name_that_may_be_a_distance_gets_a_note():
    assert "d is read as a parameter" in kernel("custom(s*exp(-d**2))").closed_form().notes[0]


def test_what_sympy_assumes_of_a_symbol_is_a_hypothesis():
    g, p = sympy.Symbol("g", positive=True), sympy.Symbol("p", integer=True, nonnegative=True)
    for k in (
        repeat(gaussian(g), 2),
        g + linear() / g,
        span([linear()], [g]),
        polynomial(p),
        gaussian("h").subs(h=g),
    ):
        assert k.validity().verdict == "proved"
    assert gaussian(g).analysis().lipschitz == "2*g"
    for k in (gaussian(g - 1), gaussian(g).subs(g="g - 1"), gaussian(sympy.Symbol("g"))):
        assert k.validity().verdict == "unknown"


@pytest.mark.parametrize(
    ("valid", "invalid"),
    [
        ("1/(1 + D)", "1/(1 + D**2)"),
        ("1/sqrt(4 + D)", "sqrt(4 + D)"),
        ("1 - D/(D + 2)", "1 - D/(D - 2)"),
        ("(1 + D**(1/3))**(-2)", "(1 + D**(4/3))**(-2)"),
        ("(1 + sqrt(D) + D/3)*exp(-sqrt(D))", "(1 + sqrt(D) + D/2)*exp(-sqrt(D))"),
        ("1/cosh(sqrt(D))", "1/cosh(D)"),
        ("s/(a + b - s)", "s/(a + b - 3*s)"),
        ("sqrt(a) + sqrt(b) - sqrt(D)", "sqrt(a) + sqrt(b) - 2*sqrt(D)"),
        ("1 - acos(C)/pi", "1 - 3*acos(C)/pi"),
        ("sqrt(a*b)*(sin(acos(C)) + (pi - acos(C))*C)", "sqrt(a*b)*(sin(acos(C)) - acos(C)*C)"),
        ("Min(a, b)", "Max(a, b)"),
        ("exp(-(a - b)**2)", "exp(-(a + b)**2)"),
        ("1/(2 - C)", "1/(1/2 - C)"),
        ("-log(1 - C/2)", "log(1 + C/2)"),
        ("a*b*2**(-D)", "a*b**2*2**(-D)"),
    ],
)
def test_textbook_formulas_are_proved_and_their_neighbours_are_not(valid, invalid):
    good, bad = (
        f"custom({f.replace('D', '(a + b - 2*s)').replace('C', '(s/sqrt(a*b))')})" for f in (valid, invalid)
    )
    assert is_proved(good) and not is_proved(bad)


def test_a_formula_names_what_it_needs_of_its_symbols():
    assert of("custom(1/sqrt(c + a + b - 2*s))").missing == ("c >= 0",)
    assert of("custom(a**H + b**H - (a + b - 2*s)**H)", "0 < H < 1").verdict == "proved"
    assert of("custom(a**H + b**H - (a + b - 2*s)**H)", "0 < H < 2").verdict == "unknown"
