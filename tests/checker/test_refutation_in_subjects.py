"""Faulty steps of each subject are refuted, and an evaluator of its own agrees with each witness.

A line of `faulty_subjects.txt` is `subject | claim | hypothesis; ... | declarations`. Model-labelled.
"""

from pathlib import Path

import pytest

from fuzz.subjects.judging import judge_witness
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import Options
from symbolic_dkl.checker.spot_checks import spot_check
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.counterexamples.certify import certify_one_of
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified, within

LINES = Path(__file__).with_name("faulty_subjects.txt").read_text(encoding="utf-8").splitlines()
KINDS = {"i": "integers", "f": "functions", "v": "vectors", "r": "random", "c": "constants"}
KINDS |= {"S": "finite_sets", "D": "distributions", "F": "filtrations"}


def claim_of(line):
    *_, claim, given, names = (part.strip() for part in line.split("|"))
    shapes = {word.split("=")[0]: word.split("=")[1].split(",") for word in names.split() if "=" in word}
    lists = {KINDS[word[0]]: word[2:].split(",") for word in names.split() if "=" not in word}
    return read_claim(
        {"claim": claim, "given": given.split("; ") if given else [], "shapes": shapes, **lists}
    )


def searched(claim):
    """The search for a fault alone, with the steps of a timeout of 5 seconds."""
    search = new_search(35_000)
    for effort, steps in ((Effort.ROUTINE, 1750), (Effort.THOROUGH, 3500), (Effort.EXHAUSTIVE, 5250)):
        if certificate := within(search, steps, lambda effort=effort: find_fault(claim, search, effort)):
            return certified(claim, certificate), search
    return None, search


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:60])
def test_a_faulty_step_gets_a_witness_that_replays_and_is_right(line):
    result, _ = searched(claim := claim_of(line))
    assert result is not None and result.verdict in ("refuted", "undefined")
    replay(result.record())
    assert judge_witness(claim, result.verdict, result.witness)[1] is None
    assert result.sympy_witness and str(result)


def is_refuted_by(line, witness):
    return bool(certify_one_of(claim_of(line), [witness], "refuted", new_search(5000), Effort.ROUTINE))


BALL = {"d": "2", "A": "((3, 0), (0, -4))", "u": "(1, 1)", "v": "(3, 4)"}
SHAPES = "A=d,d u=d v=d w=d"


@pytest.mark.parametrize(
    ("extreme", "value"),
    [
        ("Sup(norm(A @ w), (w, norm(w) <= 2))", 8),
        ("Inf(norm(A @ w), (w, norm(w) == 2))", 6),
        ("Sup(inner(w, A @ w), (w, norm(w) <= 2))", 12),
        ("Sup(-norm(w)**2, (w, norm(w) <= 2))", 0),
        ("Sup(inner(v, w), (w, norm(w - u) <= 2))", 17),
        ("Inf(inner(v, w), (w, 4*norm(w)**2 + 3 <= 7))", -5),
        ("Sup(inner(v, w), (w, norm(A @ w)**2 <= 2))", 2),
    ],
)
def test_an_extreme_on_a_ball_has_its_value(extreme, value):
    rest = "0*Trace(A) + 0*inner(u, v)"
    assert is_refuted_by(f"Abs({extreme} - {value}) > 1/1000 + {rest} | | {SHAPES}", BALL)


@pytest.mark.parametrize(
    "extreme",
    [
        "Sup(inner(v, w), (w, inner(w, A @ w) <= 1))",
        "Sup(inner(v, w), (w, norm(w - u) <= -1))",
        "Sup(inner(v, w), (w, norm(w)**2 + 2 <= 1))",
        "Sup(norm(w - u), (w, norm(w) <= 1))",
        "Sup(norm(w)**2, (w, norm(w, 1) <= 1))",
        "Sup(inner(v, w), (w, norm(w) >= 1))",
    ],
)
def test_an_extreme_without_a_known_form_gets_no_value(extreme):
    assert not is_refuted_by(f"{extreme} + 0*Trace(A) + 0*inner(u, v) > 1000 | | {SHAPES}", BALL)


@pytest.mark.parametrize(
    ("line", "witness", "changes"),
    [
        (
            "a[1] > 1 | ForAll(a[t] > 0, t) | i:t",
            {"a": "Lambda(z, 1)"},
            [{"a": "Lambda(z, z)"}, {"a[1]": "1"}],
        ),
        (
            "Expectation(X*Y) == 0 | Normal(X, 0, 1); Normal(Y, 0, 1) | r:X,Y",
            {"X": "Normal(0, 1)", "Y": "Normal(0, 1, X)"},
            [{"Y": "Normal(0, 1)"}, {"Y": "Normal(0, 2, X)"}],
        ),
        (
            "f(1) == 0 | Smooth(f, 3); StronglyConvex(f, 1) | f:f",
            {"f": "Lambda(z, z**2 + cos(z))"},
            [
                {"f": "Lambda(z, z**2 + 2*cos(z))"},
                {"f": "Lambda(z, z**4)"},
                {"f": "Lambda(z, z**2 + Abs(z))"},
            ],
        ),
    ],
)
def test_an_altered_model_is_refused(line, witness, changes):
    assert is_refuted_by(line, witness)
    assert not any(is_refuted_by(line, witness | change) for change in changes)


def test_normal_variables_that_move_together_are_not_independent():
    line = "Expectation(X*Y) == 0 | Normal(X, 0, 1); Independent(X, Y) | r:X,Y"
    assert not is_refuted_by(line, {"X": "Normal(0, 1)", "Y": "Normal(0, 1, X)"})


@pytest.mark.parametrize(
    ("line", "is_supported"),
    [
        ("Determinant(A + B) >= Determinant(A) + Determinant(B) | PSD(A); PSD(B) | A=d,d B=d,d", True),
        # It fails only where a model cannot be written out.
        ("Expectation(exp(X**2/4)) <= 5/4 | Normal(X, 0, 1) | r:X", None),
    ],
)
def test_a_claim_is_supported_only_if_models_of_several_shapes_were_tried(line, is_supported):
    result, search = searched(claim := claim_of(line))
    assert result is None and (spot_check(claim, search) and True) is is_supported


def test_an_open_claim_that_holds_in_many_models_is_supported():
    hadamard = "Determinant(A) <= Product(entry(A, i, i), (i, 1, d)) | PSD(A) | A=d,d"
    *_, result = decide(claim_of(hadamard), 1)
    assert result.verdict == "supported" and result.support.points >= 30


@pytest.mark.parametrize("options", [Options(repairs=True), Options(incomplete=True)])
@pytest.mark.parametrize(
    "line",
    [
        "Lesssim(log(n)*x, x) | n >= 2; x > 0 | i:n",
        "Trace(A) >= 0 | Symmetric(A) | A=d,d",
        "TV(P, Q) <= KL(P, Q)/2 | | D:P,Q",
        "card(S) >= 1 | | S:S",
    ],
)
def test_a_witness_of_any_sort_can_be_followed_up(line, options):
    *_, result = decide(claim_of(line), 0.5, options)
    assert result.verdict == ("unknown" if options.incomplete else "refuted")


def test_a_supremum_that_is_taken_to_be_finite_is_not_blamed_for_being_infinite():
    claim, search = claim_of("a[1] <= Sup(a[k], (k, 1, oo)) | | "), new_search(3000)
    assert within(search, 3000, lambda: find_fault(claim, search, Effort.THOROUGH)) is None
