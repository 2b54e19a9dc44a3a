"""Conditioning, distributions and concentration: a sample of benchmarks/cases/probability.jsonl."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.display.explain import explain
from symbolic_dkl.verdicts.certification import prove_within

LINES = (Path(__file__).parents[2] / "benchmarks" / "cases" / "probability.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
STEPS = 2000
# Each case, and the theorems that its proof must cite.
PROVED = {
    **dict.fromkeys(
        """doob-martingale-step noise-over-pulled-rounds total-variance sgd-in-expectation minibatch-variance
        martingale-second-moment fresh-sample-gradient importance-weighting independent-noise-drops
        mgf-factorises bad-hypothesis-survives weak-law exponential-supermartingale swap-posterior-and-data
        swap-one-law nested-monotone vector-points mean-of-empirical-risk shift-of-bounded-loss
        gaussian-eighth-moment gaussian-average normal-median union-of-tails maximum-of-sub-gaussians
        """.split(),  # noqa: SIM905
        (),
    ),
    "finite-class": ("concentration.hoeffding_lemma",),
    "bernstein-for-a-mean": ("concentration.bernstein",),
    "azuma-with-confidence": ("concentration.azuma",),
    "mcdiarmid-for-a-function": ("concentration.mcdiarmid",),
    "mcdiarmid-uniform-deviation": ("concentration.mcdiarmid_for_suprema",),
    "massart-for-an-average": ("rademacher.massart",),
    "pinsker-through-a-reference": ("divergences.pinsker",),
    "pac-bayes-event": ("divergences.donsker_varadhan",),
}


@pytest.mark.parametrize("name", PROVED)
def test_a_step_is_proved_and_explained(name):
    *_, result = decide(read_claim(CASES[name]), 5, A_PROOF_STEP)
    assert result.verdict == "proved"
    assert tuple(theorem["name"] for theorem in result.cites) == PROVED[name]
    assert replay({**CASES[name], "verdict": "proved", "certificate": result.certificate}) == result.trusts
    assert str(explain(result)).count("\n")


@pytest.mark.parametrize(
    ("name", "without"),
    [
        ("predictable-step-size", "Known"),
        ("differences-orthogonal", "s < t"),
        ("independent-noise-drops", "Independent"),
        ("fresh-sample-gradient", "Independent"),
        ("swap-posterior-and-data", "ForAll"),
        ("sub-gaussian-sum", "Independent"),
        ("azuma-with-confidence", "Known"),
    ],
)
def test_a_step_needs_its_hypothesis(name, without):
    claim = read_claim(CASES[name])
    assert prove_within(claim, STEPS) is not None
    kept = tuple(given for given in claim.given if without not in str(given))
    assert len(kept) < len(claim.given) and prove_within(replace(claim, given=kept), STEPS) is None
