"""Claims about sums, products, series, induction and the gamma function, from text to verdict."""

import pytest
from support import verdict

from symbolic_dkl.core.kernel.rules import sequent, verify
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.procedures.special import special_functions
from symbolic_dkl.prover.strategy import new_search

CLOSED_FORMS = [
    ("Sum(k, (k, 1, n)) == n*(n + 1)/2", "n >= 0"),
    ("Sum(a + k*x, (k, m, n)) == (n - m + 1)*(a + x*(m + n)/2)", "n >= m"),
    ("(1 - x)*Sum(x**k, (k, 0, n - 1)) == 1 - x**n", "n >= 0"),
    ("Sum(k*2**k, (k, 1, n)) == (n - 1)*2**(n + 1) + 2", "n >= 1"),
    ("Sum(1/(k*(k + 1)*(k + 2)), (k, 1, oo)) == 1/4",),
    ("Sum(log(1 + 1/k), (k, 1, n)) == log(n + 1)", "n >= 1"),
    ("Sum(k*factorial(k), (k, 1, n)) == factorial(n + 1) - 1", "n >= 1"),
    ("Sum(binomial(n, k), (k, 1, n - 1)) == 2**n - 2", "n >= 1"),
    (
        "Sum((k - n*p)**2*binomial(n, k)*p**k*(1 - p)**(n - k), (k, 0, n)) == n*p*(1 - p)",
        "n >= 1",
        "p >= 0",
        "p <= 1",
    ),
    ("Sum(binomial(n, k)**2, (k, 0, n)) == binomial(2*n, n)", "n >= 0"),
    ("Sum(x**k/factorial(k), (k, 2, oo)) == exp(x) - 1 - x",),
    ("Sum((-1)**k*x**(2*k + 1)/factorial(2*k + 1), (k, 0, oo)) == sin(x)",),
    ("Sum(k*p*(1 - p)**(k - 1), (k, 1, oo)) == 1/p", "p > 0", "p <= 1"),
    ("Sum((-1)**(k + 1)/k, (k, 1, oo)) == log(2)",),
    ("Sum(1/k**4, (k, 2, oo)) == pi**4/90 - 1",),
    ("Sum(1/((2*k + 1)*(2*k + 2)), (k, 0, oo)) == log(2)",),
    ("Sum(x**Abs(k), (k, -oo, oo)) == (1 + x)/(1 - x)", "x > 0", "x < 1"),
    ("Sum(Sum(j, (j, 1, k)), (k, 1, n)) == n*(n + 1)*(n + 2)/6", "n >= 1"),
    ("Sum(cos(k*x), (k, 1, n)) == (sin((n + 1/2)*x) - sin(x/2))/(2*sin(x/2))", "n >= 1", "x > 0", "x < 2*pi"),
    ("Product(k, (k, 1, n)) == factorial(n)", "n >= 1"),
    ("Product(1 - 1/k**2, (k, 2, oo)) == 1/2",),
    ("Product(4*k**2/(4*k**2 - 1), (k, 1, oo)) == pi/2",),
]
BOUNDS = [
    ("Sum(1/(k + 1), (k, 0, 2**n - 1)) >= 0", "n >= 0"),
    ("Sum(binomial(n, k), (k, 0, d)) <= (E*n/d)**d", "d >= 1", "n >= d"),
    ("Sum(1/sqrt(k), (k, 1, n)) <= 2*sqrt(n)", "n >= 1"),
    ("Sum(1/k, (k, 1, n)) <= 1 + log(n)", "n >= 1"),
    ("Sum(1/k, (k, 1, n)) >= log(n + 1)", "n >= 1"),
    ("Sum(1/k, (k, n + 1, 2*n)) >= 1/2", "n >= 1"),
    ("Sum(1/k**2, (k, 1, n)) <= 2 - 1/n", "n >= 1"),
    ("Sum(1/k**2, (k, 1, n)) < pi**2/6", "n >= 1"),
    ("Sum(1/k**2, (k, n + 1, oo)) <= 1/n", "n >= 1"),
    ("Sum(exp(-k**2), (k, 1, oo)) < 0.39",),
    ("Sum(1/(k**3 + 1), (k, 1, oo)) < 0.6866",),
    ("Sum(1/factorial(k), (k, 0, n)) < 3", "n >= 0"),
    ("Sum(1/k, (k, 1, 10**12)) < 28.3",),
    ("Sum(1/k, (k, 1, n)) >= Sum(1/k**2, (k, 1, n))", "n >= 1"),
    ("Sum(1/k, (k, 1, n + 1)) == Sum(1/k, (k, 1, n)) + 1/(n + 1)", "n >= 0"),
    ("Sum(1/(n + 1 - k), (k, 1, n)) == Sum(1/k, (k, 1, n))", "n >= 1"),
    ("Sum(1/k, (k, 1, oo)) == oo",),
    ("Limit(Sum(k**2, (k, 1, n))/n**3, n, oo) == 1/3",),
]
INDUCTION = [
    ("Product((2*k - 1)/(2*k), (k, 1, n)) <= 1/sqrt(3*n + 1)", "n >= 1"),
    ("2**n >= n**2", "n >= 4"),
    ("(1 + x)**n >= 1 + n*x", "n >= 0", "x >= -1"),
]
FALSE = [
    ("Sum((-1)**k*binomial(n, k), (k, 0, n)) == 0", "n >= 0"),
    ("Sum(k, (k, 5, n)) == n*(n + 1)/2 - 10", "n >= 0"),
    ("Sum(1/k**2, (k, 1, oo)) == 1.6449",),
    ("Sum(k**(-1.1), (k, 1, oo)) < 7",),
]
DIVERGENT = [
    ("Sum(1/k, (k, 1, oo)) > 0",),
    ("Sum(3**k, (k, 0, oo)) == -1/2",),
    ("Sum(1/(k*log(k)), (k, 2, oo)) < 10",),
    ("Sum(sin(1/k), (k, 1, oo)) < 10",),
]


def judged(claim):
    return verdict(*claim, integers="n m d r")


@pytest.mark.parametrize("claim", [*CLOSED_FORMS, *BOUNDS, *INDUCTION], ids=str)
def test_a_true_claim_is_proved(claim):
    assert judged(claim) == "proved"


@pytest.mark.parametrize("claim", FALSE, ids=str)
def test_a_false_claim_is_refuted(claim):
    assert judged(claim) == "refuted"


@pytest.mark.parametrize("claim", DIVERGENT, ids=str)
def test_a_divergent_series_has_no_value(claim):
    assert judged(claim) == "undefined"


@pytest.mark.parametrize(
    "goal",
    [
        "gamma(u)*gamma(1 - u) == pi/sin(pi*u)",
        "gamma(u)*gamma(u + 1/2) == 2**(1 - 2*u)*sqrt(pi)*gamma(2*u)",
        "gamma(u + 1/2) <= sqrt(u)*gamma(u)",
        "gamma(u + 1) >= sqrt(2*pi*u)*(u/E)**u*exp(1/(12*u) - 1/(360*u**3))",
    ],
)
def test_facts_about_gamma_are_replayed(goal):
    goal, facts = template(goal), (template("u > 0"), template("u < 1"))
    search = new_search(30_000)
    proof = special_functions(Context(search, search.nothing_known, Effort.THOROUGH).assuming(*facts), goal)
    assert proof is not None
    verify(proof, sequent(goal, *facts))
