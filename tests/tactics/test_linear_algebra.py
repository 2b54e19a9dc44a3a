"""A quick sample of benchmarks/cases/matrices.jsonl, and the guards of the theorems about matrices."""

import json
from pathlib import Path

import pytest

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import FALSE, TRUE
from symbolic_dkl.display.explain import explain

LINES = (Path(__file__).parents[2] / "benchmarks/cases/matrices.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
SAMPLE = """
    push-through sherman-morrison-update ridge-from-sums inverse-reverses-order shrinkage-contracts
    weyl-least-eigenvalue congruence-keeps-order leverage-by-determinants potential-of-a-design
    fixed-design-bias-variance entrywise-to-operator trace-young young-with-dual-norm reverse-triangle
    robust-margin optimistic-index cocoercivity expected-descent sum-of-smooth proximal-three-point
    gradient-of-least-squares smooth-loss-of-a-round lipschitz-loss-of-a-number client-drift whitened-vector
"""
SHAPES = {"A": ["d", "d"], "B": ["d", "d"], "Z": ["d", "d"], "X": ["n", "d"], "u": ["d"], "v": ["d"]}


def formula(text):
    return read_claim({"claim": text, "shapes": SHAPES, "random": ["Z"]}).goal


def decided(record):
    return next(result for result in decide(read_claim(record), 5) if result.certificate)


def value(text):
    return formula(f"{text} == {text}").args[0]


@pytest.mark.parametrize("name", SAMPLE.split())
def test_a_case_is_proved_and_explained(name):
    result = decided(CASES[name])
    assert result.verdict == "proved"
    assert str(explain(result)).strip()


def test_the_elliptical_potential_is_cited():
    result = decided(CASES["potential-of-a-design"])
    assert [cited["name"] for cited in result.cites] == ["determinants.elliptical_potential"]


def test_idle_hypotheses_do_not_hide_a_step():
    idle = ["PSD(B)", "norm(B) <= R", "Trace(B) <= 3", "norm(X @ v) <= R", "Symmetric(Z)", "norm(v) == 1"]
    claim = "inner(u, Inverse(A) @ u) <= norm(u)**2/lam"
    given = ["lam > 0", "PSD(A - lam*Identity(d))", *idle]
    assert decided({"claim": claim, "given": given, "shapes": SHAPES}).verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "Transpose(A @ B) == Transpose(B) @ Transpose(A)",
        "Trace(Transpose(X) @ X @ A) == Trace(X @ A @ Transpose(X))",
        "outer(u, v) @ u == inner(u, v)*u",
        "Inverse(2*A) == Inverse(A)/2",
        "norm(A, 'fro')**2 == Trace(A @ Transpose(A))",
    ],
)
def test_regrouping_knows_a_law(text):
    assert state("regrouping", (TRUE, formula(text), ())).conclusion is formula(text)


@pytest.mark.parametrize(
    "text",
    [
        "A @ B == B @ A",
        "Transpose(A) == A",
        "Transpose(Inverse(A)) == Inverse(A)",
        "inner(u, A @ v) == inner(v, A @ u)",
        "Trace(A @ B @ Z) == Trace(B @ A @ Z)",
        "outer(u, v) == outer(v, u)",
        "A @ Inverse(A) == Identity(d)",
        "Inverse(A + B) == Inverse(A) + Inverse(B)",
        "Trace(Identity(d)) == Trace(Identity(n))",
        "norm(-2*A) == -2*norm(A)",
    ],
)
def test_regrouping_refuses_what_is_no_law(text):
    with pytest.raises(Refused):
        state("regrouping", (TRUE, formula(text), ()))


def test_a_random_condition_holds_at_one_outcome_alone():
    conditions = (formula("Z == A"),)
    state("regrouping", (TRUE, formula("Trace(Z) == Trace(A)"), conditions))
    with pytest.raises(Refused):
        state("regrouping", (TRUE, formula("Expectation(Trace(Z)) == Expectation(Trace(A))"), conditions))


def test_a_combination_leaves_its_coefficients_to_be_shown():
    statement = state("combination_of_equations", (formula("c*A == A"), (), ()))
    assert [str(premise) for premise in statement.premises] == ["c - 1 == 0"]


def test_the_spectral_theorem_asks_for_symmetry_and_for_each_domain():
    statement = state("spectral_mapping", (value("lambda_max(Inverse(A) @ sqrt(A))"), value("A"), FALSE))
    assert set(map(str, statement.premises)) >= {"Symmetric(A)", "Determinant(A) != 0", "PSD(A)"}


@pytest.mark.parametrize("extreme", ["lambda_max(A @ B)", "lambda_min(A + outer(u, u))", "Trace(A)"])
def test_the_spectral_theorem_is_about_functions_of_one_matrix(extreme):
    with pytest.raises(Refused):
        state("spectral_mapping", (value(extreme), value("A"), FALSE))


def test_a_linear_map_goes_through_a_mean_that_exists():
    statement = state("linear_map_of_mean", (value("Expectation(Z)"), value("B"), value("Trace(A @ B)")))
    assert [str(premise) for premise in statement.premises] == ["Converges(Expectation(Z))"]
    assert conjuncts(statement.conclusion)[0] is formula(
        "Trace(A @ Expectation(Z)) == Expectation(Trace(A @ Z))"
    )


@pytest.mark.parametrize("image", ["B @ B", "Inverse(B)", "norm(B)", "Trace(B) + 1", "Z @ B"])
def test_no_other_map_does(image):
    with pytest.raises(Refused):
        state("linear_map_of_mean", (value("Expectation(Z)"), value("B"), value(image)))


def test_an_inverse_that_need_not_exist_is_undefined():
    record = {"claim": "A @ Inverse(A) == Identity(d)", "given": ["PSD(A)"], "shapes": SHAPES}
    assert decided(record).verdict == "undefined"
