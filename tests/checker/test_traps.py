"""Ways in which SymPy, mpmath, Arb and Z3 are known to mislead, each with a claim that would fall for it."""

import pytest
from support import claim_of, verdict

from symbolic_dkl.checker.decide import decide

# Each entry is a claim and its hypotheses; n is an integer.
TRUE = {
    "tiny-logarithm-rounds-to-zero": ["log(1 + exp(-150)) > 0"],
    "acos-near-one-rounds-to-zero": ["acos(1 - 1e-20) > 0"],
    "floor-just-below-an-integer": ["floor(log(2**50 - 1)/log(2)) == 49"],
    "decimals-are-not-binary-floats": ["0.1 + 0.2 == 0.3"],
    "a-float-third-is-too-small": ["3*((1/3)*x) >= x"],
    "names-that-sympy-reserves": ["I**2 + N**2 + beta**2 >= 0"],
    "equals-denies-an-identity-with-kinks": ["Abs(x - y) == Max(x, y) - Min(x, y)"],
    "equals-samples-non-integers": ["floor(n + 1/2) + ceiling(n - 1/3) == 2*n"],
    "reversed-sum-is-empty": ["Sum(k**2, (k, 7, 3)) == 0"],
    "reversed-product-is-empty": ["Product(k + 1, (k, 6, 2)) == 1"],
    "finite-sum-with-a-late-peak": ["Sum(exp(-(k - 40)**2), (k, 0, 90)) > 1"],
    "one-sided-limit-of-a-power": ["Limit(5**(1/x), x, 0, '-') == 0"],
    "limit-extrapolated-from-small-values": ["Limit(x/(x + 10**12), x, oo) == 1"],
    "square-of-a-ball-around-zero": ["(log(6) - log(2) - log(3))**2 >= 0"],
    "integral-across-a-kink": ["Integral(Abs(t), (t, -2, 4)) == 10"],
    "integral-of-a-function-with-a-cut": ["Integral(sqrt(t), (t, 1, 16)) == 42"],
    "negative-power-of-an-integer": ["2**n > 0"],
}
FALSE = {
    "rounding-noise-of-a-zero": ["(log(14) - log(2) - log(7))**2 > 0"],
    "absolute-tolerance": ["exp(-90) == exp(-95)"],
    "near-integer": ["(1 + sqrt(2))**80 == ceiling((1 + sqrt(2))**80)"],
    "guessed-closed-form": ["2 + exp(-80) == 2"],
    "forced-denesting": ["sqrt(x**4*y**2) == x**2*y"],
    "forced-inverse": ["acos(cos(x)) == x"],
    "inequality-solved-on-one-period": ["cos(x) >= 0", "x >= 13", "x <= 16"],
    "solve-misses-roots": ["sin(x) != 0", "x > 4"],
    "solve-assumes-a-generic-parameter": ["x == 2", "a*x == 2*a"],
    "monotone-across-a-pole": [
        "tan(x) <= tan(y)",
        "1 <= x",
        "x <= y",
        "y <= 2",
        "cos(x) != 0",
        "cos(y) != 0",
    ],
    "sides-meet-where-several-names-vanish": ["n*(y - x)**3 != y + x*y + 8*n**3"],
    "range-omits-an-end": ["x**3*exp(-x) > 0", "x >= 0"],
    "rational-integral-vanishes": ["Integral(1/(t**2 + a), (t, 0, 3)) == 0", "a > 0"],
    "integral-of-abs-of-a-wave": ["Integral(Abs(cos(t)), (t, -pi/2, 0)) == -1"],
    "integral-of-max-of-a-wave": ["Integral(Max(sin(t), 0), (t, 0, 4*pi)) == 2"],
    "integral-on-the-wrong-branch": ["Integral(sqrt(7 - t)*sqrt(1/(7 - t)), (t, 0, 2)) == -2"],
    "integral-with-the-wrong-sign": ["Integral(sin(t)/t, (t, -2, 0)) < 0"],
    "quadrature-misses-a-distant-peak": ["Integral(exp(-(t - 300)**2), (t, -oo, oo)) < 1/10"],
    "quadrature-misses-a-spike": ["Integral(exp(-10**8*(t - 2/7)**2), (t, 0, 1)) < 1e-10"],
    "quadrature-misses-a-strong-singularity": ["Integral(t**(-199/200), (t, 0, 1)) < 100"],
    "sum-at-a-special-value": ["Sum((-1)**k*binomial(n - 2, k), (k, 0, n)) == 0", "n >= 2"],
    "series-stops-at-a-zero-term": ["Sum((k - 4)**2/2**k, (k, 0, oo)) < 21.8"],
    "slow-series": ["Sum(k**(-21/20), (k, 1, oo)) < 12"],
    "closed-form-of-a-truncated-sum": ["Sum(k*binomial(4, k), (k, 0, n)) == 32", "n >= 2"],
    "limit-at-a-special-value": ["Limit(a*x/(a*x + 5), x, oo) == 1"],
    "limit-ignores-the-order-of-rates": ["Limit((exp(-a*x) + exp(-x))*exp(x), x, oo) == 1", "a >= 1"],
    "derivative-at-a-join": ["Subs(Derivative(Piecewise((0, x == 0), (2*x, True)), x), x, 0) == 0"],
    "integer-division-truncates": ["n/2 <= 2", "n <= 5"],
    "integers-near-a-multiple-of-pi": ["Abs(sin(n)) >= 1e-4", "n >= 1"],
    "integers-near-an-odd-multiple-of-pi": ["cos(3*n) > -1 + 1e-12", "n <= -1"],
    "iterated-logarithm-is-unbounded": ["sqrt(x*log(log(x))) <= 100*sqrt(x)", "x >= 3"],
}
UNDEFINED = {
    "quotient-cancels": ["(x - 2)/(x - 2) == 1"],
    "root-cancels": ["sqrt(x - 1)**2 == x - 1"],
    "logarithm-cancels": ["exp(log(x)) == x"],
    "zeroth-power-hides-its-base": ["log(x)**0 == 1"],
    "detour-through-complex-numbers": ["sqrt(-3)*sqrt(-12) == -6"],
    "detour-through-infinity": ["1/(1 + 1/x) < 1", "x >= 0"],
    "division-by-a-hidden-zero": ["1/(log(10) - log(2) - log(5)) != 0"],
    "pole-of-the-tangent": ["tan(pi/2) > 0"],
    "generic-simplification": ["(x**3 - 1)/(x - 1) == x**2 + x + 1"],
    "factorials-cancel": ["factorial(n)/factorial(n - 2) == n*(n - 1)", "n >= 1"],
    "pole-of-gamma": ["gamma(x)**2 > 0"],
    "derivative-at-a-kink": ["Subs(Derivative(Abs(x - 1), x), x, 1) == 0"],
    "divergent-integrals-cancel": ["Integral(1/t**2, (t, 0, 1)) - Integral(1/t**2, (t, 0, 1)) == 0"],
    "integral-across-a-pole": ["Integral(1/t**4, (t, -1, 1)) == -2/3"],
    "pole-placed-by-a-parameter": ["Integral(1/(t + a)**2, (t, 0, 2)) == 1/a - 1/(a + 2)", "a < 0", "a > -2"],
    "antiderivative-at-a-special-value": ["Integral(exp(a*t), (t, 0, 1)) == (exp(a) - 1)/a"],
    "principal-value": ["Integral(t/(4 + t**2), (t, -oo, oo)) == 0"],
    "oscillating-integral": ["Integral(sin(t), (t, 0, oo)) < 3"],
    "slowly-divergent-integral": ["Integral(1/(t*log(t)), (t, 3, oo)) < 10"],
    "sum-telescopes-over-a-pole": ["Sum(1/((k - 4)*(k - 3)), (k, 0, oo)) == -1/4"],
    "fractional-end-of-a-sum": ["Sum(k, (k, 1, 3/2)) == 15/8"],
    "divergent-series-is-given-a-value": ["Sum(2**k, (k, 0, oo)) == -1"],
    "limit-taken-from-one-side": ["Limit(Abs(x - 1)/(x - 1), x, 1) == 1"],
    "limit-outside-the-domain": ["Limit(x*sqrt(x), x, 0, '-') == 0"],
    "limit-substituted-into-a-jump": ["Limit(Piecewise((0, x < 2), (3, True)), x, 2) == 3"],
    "limit-sampled-at-integers": ["Limit(cos(2*pi*x), x, oo) == 1"],
    "z3-divides-by-zero": ["0*(x/y) == 0"],
    "z3-gives-zero-a-negative-power": ["x**(-4) >= 0"],
    "z3-roots-a-negative-number": ["sqrt(x - 3) >= 0"],
    "z3-takes-a-real-cube-root": ["x**(1/3) == -3", "x == -27"],
    "defining-a-root-empties-the-hypotheses": ["sqrt(x) > 50", "x < 0"],
}
# No certificate is found for these yet. They must not be given a wrong verdict, nor be called supported.
OPEN = {"iterated-logarithm-is-unbounded"}


@pytest.mark.parametrize("trap", TRUE)
def test_a_true_claim_is_proved(trap):
    assert verdict(*TRUE[trap], integers="n") == "proved"


@pytest.mark.parametrize("trap", [trap for trap in FALSE if trap not in OPEN])
def test_a_false_claim_is_refuted(trap):
    assert verdict(*FALSE[trap], integers="n") == "refuted"


@pytest.mark.parametrize("trap", [trap for trap in UNDEFINED if trap not in OPEN])
def test_an_undefined_claim_is_caught(trap):
    assert verdict(*UNDEFINED[trap], integers="n") == "undefined"


@pytest.mark.parametrize("trap", sorted(OPEN))
def test_a_fault_without_a_certificate_is_not_supported(trap):
    claim = claim_of(*(FALSE | UNDEFINED)[trap], integers="n")
    assert next(decide(claim, 2)).verdict in ("unknown", "refuted" if trap in FALSE else "undefined")
