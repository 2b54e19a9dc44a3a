"""The evaluator of the `subjects` fuzzer finds true steps true, and objects to wrong verdicts."""

from random import Random

import pytest

from fuzz.subjects.generation import step_of, steps
from fuzz.subjects.judging import judge, judge_witness, outcomes
from symbolic_dkl import library
from symbolic_dkl.verdicts.result import Result


@pytest.mark.parametrize("subject", [subject for subject in steps() if subject != "rates"])
def test_each_true_step_is_met_and_holds(subject):
    for line in steps()[subject]:
        assert judge(Result(step_of(line), "proved"), Random(1)) == (True, None), line


def test_no_row_fails_in_a_model():
    for row in library.all_rows():
        assert judge(Result(row.claim, "proved"), Random(1))[1] is None, row.name


@pytest.mark.parametrize(
    "line",
    [
        "Transpose(A @ B) == Transpose(A) @ Transpose(B)",
        "Inverse(A) @ A == Identity(d); PSD(A)",
        "lambda_min(A) <= lambda_max(A)",
        "norm(u, 1) <= norm(u)",
        "inner(u, v) <= N(u)*N(v); Norm(N)",
        "f(v) >= f(u) + inner(grad(f, u), v - u); Smooth(f, L)",
        "Sum(a[i], (i, S)) > 0; ForAll(a[i] > 0, (i, S))",
        "Sum(a[i], (i, S)) == a[i]*card(S)",
        "Expectation(Expectation(X, F[s]), F[t]) == Expectation(X, F[t]); s <= t",
        "Probability(X > 0, Y > 0) <= 1",
        "Expectation(X[1]) == Expectation(X[m]); Independent(X[i], (i, 1, m)); m >= 1",
        "KL(P, Q) == KL(Q, P)",
        "Expectation(X**2) == b; Normal(X, c, b)",
        "False; ForAll(Probability(X == y) == 0, y)",
        "Integral(g(x), (x, a, b)) <= c*(b - a); ForAll(g(x) <= c, x)",
    ],
)
def test_a_false_step_fails_in_some_model(line):
    claim = step_of(line)
    assert any(not truth for seed in range(8) for truth, _ in outcomes(claim, claim.goal, Random(seed)))


@pytest.mark.parametrize(
    ("line", "verdict", "witness"),
    [
        ("PSD(A)", "refuted", {"d": "2", "A": "((1, 0), (0, 0))"}),
        ("Trace(A) > 1; PD(A)", "refuted", {"d": "2", "A": "((1, 0), (0, 0))"}),
        ("Trace(Inverse(A)) > 1", "refuted", {"d": "1", "A": "((0,),)"}),
        ("Expectation(X) >= 0; X >= 0", "refuted", {"Probability": "[2, -1]", "X": "[0, 1]"}),
        ("g(1) <= 0; Convex(g)", "refuted", {"g": "Lambda(z, 2 - z**2)"}),
        ("Lesssim(m + 1, m); m >= 1", "refuted", {"m": "s", "Limit": "s"}),
    ],
)
def test_a_wrong_witness_is_objected_to(line, verdict, witness):
    assert judge_witness(step_of(line), verdict, witness)[1]
