"""A quick sample of benchmarks/cases/sets.jsonl, and the guards of the axioms about integrals."""

import json
from pathlib import Path

import pytest
from support import decided, proves, verdict

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.display.explain import explain

LINES = (Path(__file__).parents[2] / "benchmarks/cases/sets.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
TRUE = """
    softmax-at-most-one few-large-gaps majorities-meet leave-one-out pigeonhole cover-has-a-near-point
    pulls-add-up weights-factor disjoint-groups-add time-average-cauchy-schwarz
    log-of-average rescaled-time sum-below-integral iterated-either-way polynomial-tail-mean dissipated-energy
    second-moment-as-tail-integral exp3-tuned rates-compose determinant-logarithm bernstein-lower-order
    exponential-beats-a-power digamma-step harmonic-as-a-sum
"""
FALSE = "subset-sum-without-signs witness-in-an-empty-set ends-not-ordered logarithm-not-absorbed"


def result_of(name):
    return next(result for result in decide(read_claim(CASES[name]), 5) if result.certificate)


@pytest.mark.parametrize("name", TRUE.split())
def test_a_true_claim_is_proved_replayed_and_explained(name):
    result = result_of(name)
    assert result.verdict == "proved"
    assert replay(json.loads(result.to_json())) == result.trusts
    assert explain(result).lines and "nth" not in str(explain(result))


@pytest.mark.parametrize("name", FALSE.split())
def test_a_false_claim_is_refuted(name):
    assert result_of(name).verdict == "refuted"


def test_a_factor_may_hold_only_the_constants():
    record = json.loads(decided("Lesssim(L/n, 1/n)", "n >= 1", "L > 0", constants="L").to_json())
    assert record["verdict"] == "proved"
    with pytest.raises(Refused, match="more than the constants"):
        replay(record | {"constants": []})


def test_a_hypothesis_makes_a_member_an_integer():
    result = decided("a[j] <= Sup(a[k], (k, S))", "Member(j, S)", finite_sets="S")
    assert result.verdict == "proved" and "j" in result.statement.declared.integers
    assert verdict("floor(j) == j", "not Member(j, S)", finite_sets="S") == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "Sup(x*(1 - x), (x, 0 <= x <= 1)) == 1/4",
        "Inf(a/x + x, (x, x > 0)) == 2*sqrt(a)",
        "Exists(a < x < a + 1, x)",
    ],
)
def test_a_point_is_found_from_a_condition(claim):
    assert proves(claim, "a > 0")


def test_integration_by_parts():
    claim = "Integral(t*Derivative(f(t), t), (t, 0, 1)) == f(1) - Integral(f(t), (t, 0, 1))"
    assert proves(claim, "Differentiable(f)", functions="f")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        # Each is an axiom of `integration` at functions that break a guard, where no finite model does.
        ("Integral(1/t, (t, 0, 1)) < oo", []),
        ("Integral(t*0, (t, 0, 1)) + Integral(t*1, (t, 0, 1)) == 1*1 - 0*0", []),
        ("Expectation(X) <= 0 + Integral(0, (t, 0, oo))", ["X >= 0"]),
        ("Derivative(Abs(x), x) < oo", []),
    ],
)
def test_an_axiom_about_integrals_fails_without_its_guard(claim, given):
    assert verdict(claim, *given, random="X") in ("refuted", "undefined")
