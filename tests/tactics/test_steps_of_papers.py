"""Abstract steps that mix areas, each within a budget of steps."""

import pytest

from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.verdicts.certification import prove_within

EACH = "(i, 1, n)"
MARGIN = f"n*c <= norm(Sum(y[i]*x[i], {EACH})) | n >= 1 | ForAll(y[i]*inner(u, x[i]) >= c, {EACH})"
SIGN = "Expectation(exp(t*X)) <= exp(t**2/2) | Abs(X) == 1"
SECOND_ORDER = "Expectation(exp(-t*X)) <= exp(-t*Expectation(X) + t**2*Expectation(X**2)/2) | t > 0"
SHIFTED = "Probability(X >= t) <= (Expectation(X**2) + c**2)/(t + c)**2 | t > 0 | c >= 0"
PERTURBED = "Abs(inner(u, v) - inner(w, z)) <= 2*R*c | norm(u) <= R | norm(u - w) <= c | norm(v - z) <= c"

STEPS = {
    "margin": (f"{MARGIN} | norm(u) <= 1", 8000),
    "fair sign": (f"{SIGN} | Probability(X == 1) == 1/2", 35_000),
    "biased coin": ("Expectation(3*X) == 1 | X**2 == X | Probability(X == 0) == 2/3", 8000),
    "second order": (f"{SECOND_ORDER} | X >= 0", 20_000),
    "shifted Markov": (f"{SHIFTED} | Expectation(X) == 0", 8000),
    "perturbed kernel": (f"{PERTURBED} | norm(z) <= R", 5000),
    "potential": (
        f"Sum(Min(1, a[i]), {EACH}) <= 2*log(Product(1 + a[i], {EACH})) | ForAll(a[i] >= 0, {EACH})",
        8000,
    ),
    "best iterate": (
        f"Inf(norm(x[i])**2, {EACH}) <= C/Sum(h[i], {EACH}) | n >= 1 | ForAll(h[i] > 0, {EACH})"
        f" | Sum(h[i]*norm(x[i])**2, {EACH}) <= C",
        12_000,
    ),
    "maximal inequality": (
        f"exp(t*Expectation(Sup(Z[i], {EACH}))) <= Sum(Expectation(exp(t*Z[i])), {EACH}) | t > 0 | n >= 1",
        12_000,
    ),
}


def claim_from(goal, given):
    names = {"integers": ["n"], "vectors": list("uvwxz"), "random": ["X", "Z"]}
    return read_claim({"claim": goal, "given": given, **names})


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_proved(name):
    text, steps = STEPS[name]
    goal, *given = text.split(" | ")
    certificate = prove_within(claim_from(goal, given), steps)
    assert certificate and certificate.verdict == "proved"


@pytest.mark.parametrize("name", ["margin", "biased coin"])
def test_no_proof_is_found_without_the_last_hypothesis(name):
    goal, *given = STEPS[name][0].split(" | ")
    assert prove_within(claim_from(goal, given[:-1]), 1000) is None
