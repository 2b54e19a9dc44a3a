"""The fuzzers run, and their reference objects to wrong verdicts."""

import json
from fractions import Fraction
from random import Random

import pytest
from support import claim_of

from fuzz import reference
from fuzz.__main__ import main
from fuzz.generation import STEPS, claim_from
from fuzz.subjects import quick_result
from fuzz.subjects.generation import step_of


@pytest.mark.parametrize(
    ("fuzzer", "seeds"),
    [
        ("claims", 12),
        ("derivations", 16),
        ("drafts", 20),
        ("reader", 100),
        ("replay", 25),
        ("subjects", 36),
        ("models", 30),
        ("spellings", 9),
    ],
)
def test_a_short_run_finds_nothing_and_can_be_resumed(fuzzer, seeds, tmp_path):
    log = tmp_path / "log.jsonl"
    for stop in (seeds // 2, seeds):
        assert main([fuzzer, "0", str(stop), "--log", str(log)]) == 0
    assert [json.loads(line)["seed"] for line in log.read_text().splitlines()] == list(range(seeds))


def test_a_seed_fixes_its_claim():
    claims = [claim_from(seed) for seed in range(20)]
    assert claims == [claim_from(seed) for seed in range(20)] and len(set(claims)) > 15


def test_no_step_is_broken_without_the_table_of_known_values():
    for step in STEPS:
        points = list(reference.admissible_points(step, Random(0), 4))
        assert points and all(reference.outcome(step.goal, p, {}) in (True, None) for p in points), step


@pytest.mark.parametrize(
    ("verdict", "witness", "source"),
    [
        ("proved", None, ["exp(x) >= 1 + x + 1e-30", "x >= 0", "x <= 0"]),
        ("proved", None, ["log(6) < log(2) + log(3)"]),
        ("proved", None, ["x/x == 1", "Abs(x) < 1/5"]),
        ("proved", None, ["Integral(log(t), (t, 0, 1)) == -1 + 1e-30"]),
        ("proved", None, ["Integral(t**3, (t, 2, 0)) == 4"]),
        ("proved", None, ["Integral(1/t, (t, -1, 1)) == 0"]),
        ("proved", None, ["Sum(3**(-k), (k, 0, oo)) == 1/2"]),
        ("proved", None, ["Limit(sin(2*t)/t, t, 0) == 1"]),
        ("vacuous", None, ["x > 0", "x >= 1"]),
        ("refuted", {"x": "2"}, ["x > 1"]),
        ("refuted", {"x": "0"}, ["x > 1", "x > 0"]),
        ("refuted", {"x": "0"}, ["log(x) > 1"]),
        ("undefined", {"x": "0"}, ["0**x == 1"]),
    ],
)
def test_the_reference_objects_to_a_wrong_verdict(verdict, witness, source):
    record = {**claim_of(*source).record(), "verdict": verdict, "witness": witness}
    assert reference.judge(record, Random(0))[1]


def test_the_reference_declines_a_limit_that_is_approached_too_slowly():
    claim = claim_of("Limit(t**(x + 1), t, 0, '+') == 0")
    (x,) = claim.variables
    assert reference.outcome(claim.goal, {x: Fraction(1, 10**30) - 1}) is None


def test_a_function_of_the_identity_does_not_hang():
    assert quick_result(step_of("PD(sqrt(Identity(d)))"), 2000, 15).verdict == "proved"
