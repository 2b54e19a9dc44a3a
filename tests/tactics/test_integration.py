import pytest
from support import verdict

TRUE = [
    "Integral(log(A**4/t**2), (t, 0, A**2)) == 2*A**2; A > 0",
    "Integral(exp(-t**2/2), (t, x, oo)) <= exp(-x**2/2)/x; x > 0",
    "Integral(x**n, (x, 0, 1)) == 1/(n + 1); n > -1",
    "Integral(x**3*exp(-a*x), (x, 0, oo)) == 6/a**4; a > 0",
    "Integral(sqrt(d*log(3*R/x)), (x, 0, R)) <= 2*R*sqrt(d); R > 0; d >= 1",
    "Integral(1/x, (x, a, b)) == log(b/a); a > 0; b > 0",
    "Integral(1/((x + p)*(x + q)), (x, 0, oo)) == log(p/q)/(p - q); p > q; q > 0",
    "Integral(1/sqrt(x*(1 - x)), (x, 0, 1)) == pi",
    "Integral(x*atan(x), (x, 0, 1)) == pi/4 - 1/2",
    "Integral(sqrt(exp(x) - 1), (x, 0, log(2))) == 2 - pi/2",
    "Integral(1/cosh(x), (x, -oo, oo)) == pi",
    "Integral(tan(x)**2, (x, 0, pi/4)) == 1 - pi/4",
    "Integral(sin(x)**3*exp(x**2), (x, -1, 1)) == 0",
    "Integral(Abs(x - c), (x, 0, 1)) >= 1/4",
    "Integral(Abs(sin(x)), (x, 0, 2*pi)) == 4",
    "Integral(Min(1, c/x**2), (x, 0, oo)) == 2*sqrt(c); c > 0",
    "Integral(floor(x), (x, 0, 4)) == 6",
    "Integral(sin(x)/x, (x, 0, oo)) == pi/2",
    "Integral(x**(a - 1)/(1 + x), (x, 0, oo)) == pi/sin(pi*a); 0 < a < 1",
    "Integral(x**(a - 1)*(1 - x)**(b - 1), (x, 0, 1)) == gamma(a)*gamma(b)/gamma(a + b); a > 0; b > 0",
    "Integral(Integral(x*y, (y, 0, x)), (x, 0, 1)) == 1/8",
    "Integral(exp(x**2), (x, 0, a)) >= a; a >= 0",
    "Integral(exp(x**2), (x, 0, a)) + Integral(exp(x**2), (x, a, 1)) == Integral(exp(x**2), (x, 0, 1))",
    "Integral(3*exp(x**2) + 1, (x, 0, 1)) == 3*Integral(exp(x**2), (x, 0, 1)) + 1",
    "Integral(exp(4*x**2), (x, 0, 1)) == Integral(exp(x**2), (x, 0, 2))/2",
    "y > 1; y == Integral(exp(x), (x, 0, 1))",
    "Abs(Integral(x**x, (x, 0, 1)) - 0.783430510712134) <= 10**(-14)",
    "Integral(x**2/(1 + x**6), (x, 0, 1)) == pi/12",
    "Integral(exp(a*x), (x, 0, 1)) > 0",
]
FALSE = [
    "Integral(log(A**4/t**2), (t, 0, A**2)) == 4*A**2; A > 0",
    "Integral(exp(-x**2), (x, 0, oo)) == sqrt(pi)",
    "Integral(x**x, (x, 0, 1)) == 0.7834",
    "Integral(x, (x, a, b)) >= 0; a > 0; b > 0",
]
DIVERGENT = [
    "Integral(1/x, (x, 1, oo)) > 0",
    "Integral(1/x, (x, 1, 0)) < 0",
    "Integral(cos(x), (x, 0, oo)) < 2",
    "Integral(1/(x*log(x)), (x, 2, oo)) < 6",
    "Integral(exp(x)/x, (x, 0, 1)) > 0",
    "Integral(tan(x), (x, 0, pi/2)) > 0",
]


def verdict_on(case):
    """The claim, then its hypotheses and its integer names, with semicolons between."""
    claim, *rest = case.split("; ")
    integers = " ".join(part[2:].replace(",", " ") for part in rest if part.startswith("i:"))
    return verdict(claim, *(part for part in rest if not part.startswith("i:")), integers=integers)


@pytest.mark.parametrize("case", TRUE)
def test_a_true_claim_is_proved(case):
    assert verdict_on(case) == "proved"


@pytest.mark.parametrize("case", FALSE)
def test_a_false_claim_is_refuted(case):
    assert verdict_on(case) == "refuted"


@pytest.mark.parametrize("case", DIVERGENT)
def test_a_divergent_integral_is_undefined(case):
    assert verdict_on(case) == "undefined"
