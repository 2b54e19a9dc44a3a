"""One or two claims for each way of proving an inequality between elementary terms."""

import pytest
from support import decided, verdict

PROBABILITIES = ("p > 0", "p < 1", "q > 0", "q < 1")
TRUE = {
    "tangent": ("x*y <= x*log(x) - x + exp(y)", "x > 0"),
    "same function": ("exp(-mu*sqrt(2 - 2*a)) <= exp(-mu*sqrt(2 - 2*b))", "mu > 0", "a <= b", "b <= 1"),
    "base that may be zero": ("a**p <= b**p", "0 <= a", "a <= b", "p > 0"),
    "logarithms of both sides": ("(exp(-d)/(1 - d)**(1 - d))**m <= exp(-m*d**2/2)", "0 < d < 1", "m > 0"),
    "hypothesis that defines": ("B**2/(2*h) + h/2 == B", "B > 0", "h*B == B**2"),
    "absolute values": ("log(cosh(x)) >= Abs(x) - log(2)",),
    "anchor at another variable": (
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2",
        *PROBABILITIES,
    ),
    "constant derivative": ("asin(x) == atan(x/sqrt(1 - x**2))", "-1 < x < 1"),
    "concavity": ("exp(-h*t) <= 1 - (1 - exp(-h))*t", "h > 0", "0 <= t <= 1"),
    "tight only in the limit": ("a*log(1 + x/a) <= x - x**2/(2*(a + x))", "a > 0", "x > 0"),
    "stationary point": ("x >= a*log(x)", "a > 0", "x > 0", "x >= 2*a*log(a)"),
    "dominant term": ("(8*v)**m + 1 <= (8.4*v)**m", "v >= E", "m >= 1"),
    "equation with a function": ("log(2*x) == y", "2*x == exp(y)"),
    "exponents over a sum": ("b**(q/(q - 1)) == b*b**(1/(q - 1))", "b > 0", "q > 1"),
    "conjugate exponents": ("a*b <= a**p/p + b**q/q", "a > 0", "b > 0", "p > 1", "1/p + 1/q == 1"),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_inequality_is_proved(name):
    assert verdict(*TRUE[name]) == "proved"


def test_an_identity_is_settled_by_simplification_alone():
    result = decided("exp(-g*(2 - 2*K)) == exp(-2*g)*exp(2*g*K)")
    assert (result.method, result.trusts) == ("simplification", ())


def test_universal_hypotheses_are_used_only_on_their_range():
    given = ("n >= 3", "ForAll(a[t + 1] > 0, (t, 1, n))")
    assert verdict("a[3] + a[n + 1] > 0", *given, integers="n") == "proved"
    assert verdict("a[1] > 0", *given, integers="n") != "proved"


def test_a_declared_function_is_a_number_to_the_calculus():
    assert verdict("log(1 + f(x)) >= 2*f(x)/(2 + f(x))", "f(x) >= 0", functions="f") == "proved"


def test_contradictory_abstract_hypotheses_are_vacuous():
    assert verdict("g(x) <= 0", "f(x) <= 0", "f(x) >= 1", functions="f g") == "vacuous"


@pytest.mark.parametrize("body", ["tan(x)/x**2", "sin(x)/sin(x) - 1"])
def test_a_limit_with_isolated_gaps_is_undefined(body):
    assert verdict(f"Limit({body}, x, oo) == 0") == "undefined"


@pytest.mark.parametrize(
    "claim",
    [
        ("Sum(sin(k**2), (k, 1, n)) <= Sum(sin(k**2), (k, 1, m))", "m == n"),
        ("2*Sum(sin(k**2), (k, 1, n)) <= 1 + Sum(sin(k**2), (k, 1, n))**2",),
        ("x >= 1", "x >= 1 + Sum(sin(k**2), (k, 1, n))**2"),
    ],
)
def test_arithmetic_is_asked_about_a_sum_that_has_no_closed_form(claim):
    assert verdict(*claim, integers="m n") == "proved"
