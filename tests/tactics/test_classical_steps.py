"""Kinds of step that appendices lean on."""

import pytest
from support import proves

COINS = ["0 < r < 1", "0 < s < 1"]
ENTROPY = "(r*log(r/s) + (1 - r)*log((1 - r)/(1 - s)))"
SHARES = ["N >= 1", "ForAll(0 <= w[i] <= 1, (i, 1, N))"]
STEPS = {
    "power mean": ("(x + y)**r <= 2**r*(x**r + y**r)/2", ["x >= 0", "y > 0", "r >= 1"]),
    "weighted power mean": (
        "(w*x + (1 - w)*y)**r >= w*x**r + (1 - w)*y**r",
        ["x > 0", "y > 0", "0 < w < 1", "0 < r < 1"],
    ),
    "a term of a sequence as a number": ("cosh(c*w[N]) <= exp(c**2*w[N]**2/2)", []),
    "power of a size": ("Abs(x - y)**r <= 2**(r - 1)*(Abs(x)**r + Abs(y)**r)", ["r >= 1"]),
    "Pinsker under a root": (f"s - r <= sqrt({ENTROPY}/2)", COINS),
    "entropy in a hypothesis": ("s <= 2*r + 3*B", [*COINS, f"{ENTROPY} <= B"]),
    "bounded terms": ("Sum(3*c*w[i], (i, 1, N)) <= 3*c*N", ["c > 0", *SHARES]),
    "one factor frozen": ("Sum(r**(N - i)/sqrt(i), (i, 1, N)) <= 1/(1 - r)", ["0 < r < 1", "N >= 1"]),
    "birthdays": ("Product(1 - i/M, (i, 0, N - 1)) <= exp(-N*(N - 1)/(2*M))", ["1 <= N <= M"]),
    "product of a sequence": ("Product(1 + w[i]/2, (i, 1, N)) <= exp(Sum(w[i], (i, 1, N))/2)", SHARES),
    "moment generating functions": (
        "Product(cosh(c*w[i]), (i, 1, N)) <= exp(c**2*Sum(w[i]**2, (i, 1, N))/2)",
        ["N >= 1"],
    ),
    "union bound": ("1 - Product(1 - w[i], (i, 1, N)) <= Sum(w[i], (i, 1, N))", SHARES),
    "adaptive step sizes": (
        "Sum(w[i]/sqrt(1 + Sum(w[j], (j, 1, i))), (i, 1, N)) <= 2*sqrt(1 + Sum(w[i], (i, 1, N))) - 2",
        SHARES,
    ),
    "entropy integral": ("Integral(sqrt(log(B/x)), (x, 0, r)) <= r*sqrt(log(B/r)) + r", ["0 < r <= B"]),
    "logarithm in an integrand": ("Integral(log(1 + x**3)*exp(-c*x), (x, 0, oo)) <= 6/c**4", ["c > 0"]),
}


@pytest.mark.parametrize("kind", STEPS)
def test_the_step_is_proved(kind):
    claim, given = STEPS[kind]
    assert proves(claim, *given, integers="N M" if "M" in claim else "N" if "N" in claim else "")
