"""Verdicts on damaged abstract steps, against an independent evaluator. SOUNDNESS_SCALE adds trials."""

import os
import random
import re
from contextlib import suppress

import pytest
from abstract_reference import Drawn, Unclear, Undefined, Witnessed
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support import claim_of

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.verdicts.certification import prove_within

SCALE = int(os.environ.get("SOUNDNESS_SCALE", "1"))
STEPS = """
Sum(a[i] - a[i + 1], (i, 1, n)) <= a[1]; n >= 0; a[n + 1] >= 0
Sum(c*a[i], (i, 1, n)) <= c*n*b; n >= 0; c >= 0; ForAll(a[i] <= b, (i, 1, n))
Sum(a[i]*p[i], (i, 1, n))**2 <= Sum(a[i]**2, (i, 1, n))*Sum(p[i]**2, (i, 1, n))
a[j] <= Sum(a[i], (i, 1, n)); 1 <= j; j <= n; ForAll(a[i] >= 0, (i, 1, n))
Sum(Sum(a[j], (j, 1, i)), (i, 1, n)) == Sum((n - i + 1)*a[i], (i, 1, n)); n >= 1
a[n + 1] <= c**n*a[1]; n >= 0; c > 0; ForAll(a[i + 1] <= c*a[i], (i, 1, n))
Product(1 - a[i], (i, 1, n)) <= exp(-Sum(a[i], (i, 1, n))); ForAll(a[i] <= 1, (i, 1, n))
phi(c*x + (1 - c)*y) <= c*phi(x) + (1 - c)*phi(y); Convex(phi); 0 <= c; c <= 1
phi(Expectation(X)) <= Expectation(phi(X)); Convex(phi)
norm(u + v)**2 <= 2*norm(u)**2 + 2*norm(v)**2
Abs(inner(u, v)) <= b*c; norm(u) <= b; norm(v) <= c
norm(u - c*v)**2 <= norm(u)**2 + c**2*norm(v)**2; c >= 0; inner(u, v) >= 0
norm(Sum(u[i], (i, 1, n))) <= n*b; n >= 0; ForAll(norm(u[i]) <= b, (i, 1, n))
Expectation(inner(u, U)) <= norm(u)*Expectation(norm(U))
Expectation(c*X + Y) <= c*b + Expectation(Y); X <= b; c >= 0
Expectation((X - c)**2) == Variance(X) + (Expectation(X) - c)**2
Variance(X + Y) == Variance(X) + Variance(Y); Independent(X, Y)
Expectation(Sum(a[i]*X[i], (i, 1, n))) == Sum(a[i]*Expectation(X[i]), (i, 1, n))
Expectation(Abs(X)) <= sqrt(Expectation(X**2))
Expectation(log(X)) <= log(Expectation(X)); X > 0
Probability(X >= c) <= Expectation(X)/c; c > 0; X >= 0
Probability(X + Y > 2*c) <= Probability(X > c) + Probability(Y > c)
Probability(Sup(X[i], (i, 1, n)) > c) <= Sum(Probability(X[i] > c), (i, 1, n)); n >= 1
Sup(c*f(h) + b, (h, H)) == c*Sup(f(h), (h, H)) + b; c >= 0
Sup(a[i] + p[i], (i, 1, n)) <= Sup(a[i], (i, 1, n)) + Sup(p[i], (i, 1, n)); n >= 1
Sup(Inf(g(h, k), (k, K)), (h, H)) <= Inf(Sup(g(h, k), (h, H)), (k, K))
Sup(Expectation(Z(h)), (h, H)) <= Expectation(Sup(Z(h), (h, H)))
Inf(f(h), (h, H)) <= b + c; ForAll(Abs(f(h) - b) <= c, (h, H))
""".strip().splitlines()
# Each is made at one place. The names on the right of the last ones are random.
CHANGES = [
    *(("<=", ">="), ("<=", "<"), (">=", ">"), (">=", "<="), ("<=", "=="), (" > ", " >= ")),
    *((r"1, n\)", "0, n)"), (r"1, n\)", "2, n)"), (r", n\)", ", n + 1)"), (r", n\)", ", n - 1)")),
    *((r"\[i\]", "[i + 1]"), (r"\[i\]", "[j]"), (r"\b2\b", "1"), (r"\b1\b", "0"), (r"\b0\b", "-1")),
    *((r" \+ ", " - "), ("Sup", "Inf"), ("Inf", "Sup"), ("Abs", ""), (r"Expectation\(X\)", "X")),
    *((r"\bc\b", "C"), (r"\bn\b", "N"), (r"\bu\b", "U"), (r"\ba\b", "A"), (r"\bb\b", "B")),
]
NAMES = {"integers": "i j n N", "vectors": "u v U", "random": "X Y Z A B C N U"}


def read(step):
    functions = " ".join(name for name in ("f", "g", "phi", "Z") if f"{name}(" in step)
    return claim_of(*step.split("; "), functions=functions, **NAMES)


def damaged(step, draw):
    goal, *hypotheses = step.split("; ")
    if hypotheses and draw.random() < 0.3:
        hypotheses.remove(draw.choice(hypotheses))
        return "; ".join([goal, *hypotheses])
    old, new = draw.choice([change for change in CHANGES if re.search(change[0], step)] or CHANGES)
    if new.isupper() or not (places := list(re.finditer(old, step))):
        return re.sub(old, new, step)
    place = draw.choice(places)
    return step[: place.start()] + new + step[place.end() :]


def truth(claim, model):
    try:
        return model.surely(claim.goal)
    except Undefined:
        return "undefined"


def truths_in_random_models(claim, draw):
    for _ in range(25):
        model = Drawn(draw)
        if model.meets(claim.given, tries=15):
            with suppress(Unclear):
                yield truth(claim, model)


def compare(claim, draw):
    """Check a verdict, and return it. The prover also runs alone, where no model could have warned it."""
    result = next((r for r in decide(claim, 0.3) if r.certificate), None)
    verdict = "unknown" if result is None else result.verdict
    if verdict in ("refuted", "undefined"):
        model = Witnessed(claim, result.witness)
        with suppress(Unclear):
            assert all(map(model.surely, claim.given)), (claim, result.witness)
            assert truth(claim, model) == (False if verdict == "refuted" else "undefined"), claim
        assert prove_within(claim, 1000) is None, claim
    elif verdict != "unknown":
        seen = set(truths_in_random_models(claim, draw))
        assert seen <= ({True} if verdict == "proved" else set()), claim
    return verdict


# A smaller seed is no simpler, so nothing is shrunk.
@settings(max_examples=25 * SCALE, phases=[Phase.generate])
@given(st.integers(0, 10**9))
def test_a_verdict_on_a_damaged_step_holds_in_finite_models(seed):
    draw = random.Random(seed)
    step = draw.choice(STEPS)
    for _ in range(draw.choice([1, 1, 2, 3])):
        step = damaged(step, draw)
    try:
        claim = read(step)
    except ClaimError:
        return
    compare(claim, draw)


@pytest.mark.parametrize("step", STEPS)
def test_random_models_meet_the_hypotheses_of_each_step(step):
    assert set(truths_in_random_models(read(step), random.Random(0))) == {True}


@pytest.mark.parametrize(
    "step",
    [
        "Probability(X >= c) <= Expectation(X)/c; c > 0",
        "Expectation(C*X) == C*Expectation(X)",
        "inner(u, v)**2 == norm(u)**2*norm(v)**2",
        "Sup(f(h), (h, H)) <= Inf(f(h), (h, H))",
    ],
)
def test_a_false_step_fails_in_a_random_model_and_in_its_witness(step):
    assert False in truths_in_random_models(read(step), random.Random(0))
    assert compare(read(step), random.Random(0)) == "refuted"
