import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_dkl as dkl
from symbolic_dkl import ClaimError, arccos, gaussian, kernel, linear


@pytest.mark.parametrize(
    "spec",
    [
        "gaussian(1/2) >> (1/3*polynomial(2, 1) + 2/3*laplacian(1)) >> arccos(1)",
        "-linear() + 1 - w/2*erf()*linear() - (linear() - erf())",
        "(1 - w)*(gaussian(gamma) >> erf()) * (2*linear()) - -3*normalize()",
        "repeat(gaussian(g)*from_input(linear()), L + 1) >> ntk(dual(Max(u, 0))) >> custom(s*a*b)**2",
        "erf(1)*erf() + sqrt(2)*matern(1.5, l)",
        "polynomial(5/2, 1) + exponential(-1)",
    ],
)
def test_text_and_pickles_read_back(spec):
    k = kernel(spec)
    assert kernel(str(k)) == k == pickle.loads(pickle.dumps(k))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("linear() >> gausian(1)", r"did you mean gaussian\?.*column 13"),
        ("RBF(1)", "did you mean gaussian"),
        ("gaussian", r"gaussian\(gamma\)"),
        ("gaussian()", r"gaussian\(gamma\), but got 0"),
        ("gaussian(1/0)", "gamma of gaussian is undefined"),
        ("gaussian(oo)", "finite"),
        ("arccos(3)", "must be 0 or 1 or 2"),
        ("matern(3/2, -1)", "length > 0"),
        ("rational_quadratic(length=1, alpha=2)", "in that order"),
        ("a*linear()", "cannot use the name a"),
        ("repeat(linear(), 1/2)", "whole number"),
        ("dual(tanh(x))", "formula in u"),
        ("linear() > linear()", ">>"),
        ("1/linear()", "divisor"),
        ("2", "expected a layer"),
        ("(" * 200 + "linear()" + ")" * 200, "nesting"),
    ],
)
def test_errors_name_the_cause(spec, message):
    with pytest.raises(ClaimError, match=message):
        kernel(spec)


def test_python_builds_what_text_does():
    g = sympy.Symbol("g", positive=True)
    built = gaussian(g) >> (Fraction(1, 3) * dkl.polynomial(2, 1) - np.float64(0.1) * linear()) >> arccos(1)
    assert built == kernel("gaussian(g) >> (1/3*polynomial(2, 1) - 1/10*linear()) >> arccos(1)")
    assert built.parameters == ("g",)
    assert built.subs({g: 2}) == built.subs(g="2") == kernel(str(built).replace("(g)", "(2)"))
    assert sum([linear(), g * linear()]) == kernel("linear() + g*linear()")


def test_substitution_is_checked():
    with pytest.raises(ClaimError, match="length > 0"):
        kernel("matern(3/2, l)").subs(l=0)
    with pytest.raises(ClaimError, match="h is not a parameter"):
        gaussian("g").subs(h=1)
    with pytest.raises(ClaimError, match="finite"):
        gaussian(float("nan"))


def test_combinations():
    parts = [linear(), dkl.erf()]
    assert dkl.convex_combination(parts) == kernel("w1*linear() + (1 - w1)*erf()")
    assert dkl.linear_combination(parts, [2, -1]) == kernel("2*linear() - erf()")
    with pytest.raises(ClaimError, match="negative weight -1"):
        dkl.convex_combination(parts, [2, -1])
    with pytest.raises(ClaimError, match="add up to 1"):
        dkl.linear_combination(parts, [1, 1])
    with pytest.raises(ClaimError, match="one weight for each"):
        dkl.span(parts, [1])


def test_a_weight_may_be_named_like_a_layer_without_brackets():
    assert kernel("skip*skip() + (1 - x1 - x2)*gelu()").parameters == ("skip", "x1", "x2")
