import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy

from symbolic_dkl import ClaimError
from symbolic_dkl import written as w
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.language.sympy_claims import claim_from

x, y, t, H = w.symbols("x y t H")
k, n = w.symbols("k n", integer=True)
f, a = w.Function("f"), w.IndexedBase("a")

CLAIMS = {
    "x/x == 1": w.Eq(x / x, 1),
    "x - x <= 0*log(y)": x - x <= 0 * w.log(y),
    "8.4*x**2*E/y*2 > -x*y": 8.4 * x**2 * w.E / y * 2 > -x * y,
    "1/3 + 0.00001 != 1/x*y": w.Ne(w.number(1) / 3 + 1e-5, 1 / x * y),
    "x/2 < 2/3*(x - (y - 1))": sympy.Rational(1, 2) * x < w.number("2/3") * (x - (y - 1)),
    "3 + log(1 + 1/10**15) <= 3": 3 + w.log(1 + 1 / w.number(10) ** 15) <= 3,
    "Max(y, x, 1, 2) >= Abs(sqrt(x)**2)": w.Max(y, x, 1, 2) >= abs(w.sqrt(x) ** 2),
    "y > 0 and log(y) > 0 or not (y > 0)": w.Or(w.And(y > 0, w.log(y) > 0), w.Not(y > 0)),
    "Piecewise((x, x > 0), (x, True)) == x": w.Eq(w.Piecewise((x, x > 0), (x, True)), x),
    "Integral(t/t, (t, -oo, 0)) > Limit(x, x, 0)": w.Integral(t / t, (t, -w.oo, 0)) > w.Limit(x, x, 0),
    "Sum(a[k + 0], (k, 1, n)) > Derivative(f(x), x)": w.Sum(a[k + 0], (k, 1, n)) > w.Derivative(f(x), x),
    "ForAll(f(t) <= Sup(f(t), (t, H)), (t, H))": w.ForAll(f(t) <= w.Sup(f(t), (t, H)), (t, H)),
    "Convex(f) and Independent(x, y)": w.And(w.Convex(f), w.Independent(x, y)),
    "Probability(x > 1) <= Variance(x)": w.Probability(x > 1) <= w.Variance(x),
}


def as_read(relation):
    return claim_from(relation).record()["claim"]


@pytest.mark.parametrize("source", CLAIMS)
def test_a_claim_arrives_as_it_was_written(source):
    assert isinstance(CLAIMS[source], sympy.Basic)
    assert as_read(CLAIMS[source]) == source


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_of_the_language_is_there(name):
    args = [0] * (FUNCTIONS[name].arity or 2)
    assert name in w.__all__
    assert str(getattr(w, name)(*args)) == f"{name}({', '.join(map(str, args))})"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda expr: pickle.loads(pickle.dumps(expr))])
def test_a_copy_is_not_evaluated(clone):
    expr = w.Max(x / x, 8.4) + w.Sum(a[k] - a[k], (k, 1, n)) + w.Piecewise((f(x), x > 0), (1, True))
    assert str(clone(expr)) == str(expr)


def test_doit_and_simplify_give_ordinary_sympy():
    plain = sympy.Symbol("x", real=True)
    assert (8.4 * x / x + Fraction(3, 5)).doit() == 9
    assert w.Integral(2 * t, (t, 0, x)).doit() == plain**2
    assert sympy.simplify(w.sin(x) ** 2 + w.cos(x) ** 2) == 1
    assert w.log(8.4 * x).subs(x, 1).evalf(6) == sympy.log(sympy.Rational(42, 5)).evalf(6)
    assert (x <= 1).doit() == (plain <= 1)


def test_subs_evaluates_nothing_and_captures_nothing():
    assert as_read((x / y <= w.sqrt(x)).subs(x, y)) == "y/y <= sqrt(y)"
    assert str(w.Sum(x * a[k], (k, 1, n)).subs({n: 3, x: 0})) == "Sum(0*a[k], (k, 1, 3))"
    with pytest.raises(ClaimError, match="t is bound by Integral"):
        w.Integral(x * t, (t, 0, 1)).subs(x, t)


def test_it_prints_with_its_brackets():
    assert sympy.latex(w.log(x**4 / t**2) <= 8.4) == r"\log{\left(\frac{x^{4}}{t^{2}} \right)} \leq 8.4"
    assert sympy.latex(1 / x) == r"\frac{1}{x}"
    assert str(sympy.Pow(x + y, 2)) == "(x + y)**2"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: x ** (1 / 3), r"number\(1\)/3"),
        (lambda: x + float("nan"), "not a short decimal"),
        (lambda: x + "y", "not a number"),
        (lambda: w.number("y"), "not a rational number"),
        (lambda: w.And(x == y, x > 0), r"Eq\(a, b\)"),
        (lambda: w.Piecewise((1, x == x), (2, True)), r"Eq\(a, b\)"),
        (lambda: w.Limit(x, x, 0, "left"), "side"),
    ],
)
def test_what_python_has_already_changed_is_refused(build, message):
    with pytest.raises(ClaimError, match=message):
        build()


def test_a_python_chain_cannot_lose_a_link():
    with pytest.raises(TypeError, match="truth value"):
        claim_from(0 < x < 1)


def test_ordinary_sympy_is_undisturbed_in_any_thread():
    plain = sympy.Symbol("x", real=True)

    def both(m):
        return str(w.Max(m, m + 1) * x / x), sympy.Max(m, m + 1) * plain / plain

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(both, range(2, 60))) == [(f"Max({m}, {m + 1})*x/x", m + 1) for m in range(2, 60)]
