"""Lemmas, case splits, unused hypotheses, open goals, and when repairs are looked for."""

import json

import pytest
import sympy
from support import claim_of

from symbolic_dkl import ClaimError, check
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.files.claims import check_file
from symbolic_dkl.checker.options import Options
from symbolic_dkl.core.kernel.certificate import replay

POWERS = ("x**y + y**x > 1", "x > 0", "y > 0")
HYPERBOLIC = "cosh(x)*cosh(y) <= exp((x**2 + y**2)/2)"
HYPERBOLIC_LEMMAS = [
    "cosh(x) <= exp(x**2/2)",
    "cosh(y) <= exp(y**2/2)",
    "exp(x**2/2)*exp(y**2/2) == exp((x**2 + y**2)/2)",
]
# No tactic can prove this: it takes the transcendence of sin at integers.
OPEN = "sin(2**n) != 1/n"


def last(claim, seconds=5, *, unused=False, **hints):
    *_, result = decide(claim, seconds, Options(unused=unused).with_hints(hints, claim))
    return result


def rules_of(result):
    return {step[0] for step in result.certificate["steps"]}


def test_case_splits_give_a_proof_of_the_original_claim():
    result = last(claim_of(*POWERS), cases=["x < 1", "y < 1"])
    assert (result.verdict, result.claim, result.given) == ("proved", POWERS[0], list(POWERS[1:]))
    assert "cases" in rules_of(result)
    replay(json.loads(result.to_json()))


def test_lemmas_give_a_proof_of_the_original_claim():
    result = last(claim_of(HYPERBOLIC), lemmas=HYPERBOLIC_LEMMAS)
    assert (result.verdict, result.given, result.notes) == ("proved", [], ())
    replay(json.loads(result.to_json()))


@pytest.mark.parametrize(
    ("claim", "lemma", "verdict", "finding"),
    [
        ("x**2 >= x", "x >= 2", "proved", "false at x = "),
        ("x >= 2", "x >= 2", "refuted", "false at x = "),
        ("x**2 >= x", "log(x - 1) < x", "proved", "undefined at x = 1"),
    ],
)
def test_a_faulty_lemma_is_named_and_changes_no_verdict(claim, lemma, verdict, finding):
    result = last(claim_of(claim, "x >= 1"), lemmas=[lemma])
    assert result.verdict == verdict
    assert result.notes[0].startswith(f"the lemma {lemma} was not used, as it is {finding}")


def test_an_open_lemma_is_not_assumed():
    result = last(claim_of(OPEN, "n >= 1", integers="n"), 0.2, lemmas=[OPEN])
    assert result.verdict in ("supported", "unknown")
    assert result.notes == (f"the lemma {OPEN} was not used, as it is not proved",)


def test_a_split_covers_the_case_that_was_not_named():
    assert last(claim_of("x**2 >= x"), cases=["x >= 1"]).verdict == "refuted"


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ({"lemmas": "x + 1"}, "in a lemma: .*has no relation"),
        ({"cases": "x >"}, "in a case: "),
        ({"lemmas": "t > 0"}, "uses t, which is not a variable of the claim"),
        ({"cases": [3]}, 'in "cases": '),
        ({"cases": [f"x > {k}" for k in range(9)]}, "at most 8"),
    ],
)
def test_bad_hints_are_refused(hints, message):
    with pytest.raises(ClaimError, match=message):
        check("x**2 >= 0", **hints)


def test_assumptions_on_the_symbols_of_a_hint_do_not_become_hypotheses():
    x = sympy.Symbol("x", positive=True)
    result = check("x**3 >= 0", lemmas=x + sympy.sin(x) > 0, cases=[x > 1], repairs=False)
    assert (result.verdict, result.given, result.repairs) == ("refuted", [], ())
    assert "x + sin(x) > 0" in result.notes[0]


def test_a_claim_file_carries_hints_and_asks_for_repairs(tmp_path):
    lines = [{"claim": "x > 0", "lemmas": ["x > 1"]}, {"claim": "x > 0", "cases": "y > 1"}]
    lines.append({"claim": "log(1 + x) >= x", "given": "x > -1"})
    (path := tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, lines)))
    first, second, third = check_file(path, pytest.fail, timeout=30)
    assert "the lemma x > 1" in first.notes[0]
    assert second.verdict == "error"
    assert "uses y" in second.reason
    assert third.repairs
    assert third.repairs[0].reason in str(third)


def test_repairs_are_off_for_internal_callers():
    assert [r.repairs for r in decide(claim_of("log(1 + x) >= x", "x > -1"), 5)] == [()]


def test_unused_hypotheses_can_go_together():
    # Either of the first two will do, but one must stay.
    claim = claim_of("log(1 + x) <= x", "x > 0", "x > -1", "y > 1")
    assert last(claim, unused=True).record()["unused"] == ["x > 0", "y > 1"]
    assert last(claim).record()["unused"] is None
    assert last(claim_of("x/x == 1", "x > 0"), unused=True).unused == ()
    assert last(claim_of("x > 1", "x > 0"), unused=True).unused is None


@pytest.mark.parametrize(
    ("claim", "hints", "part", "assumed"),
    [
        (f"0 < 2 + {OPEN} + 2 <= 3", {}, f"2 + {OPEN} + 2", []),
        ("n > 0 and 1/n != sin(2**n)", {}, "1/n != sin(2**n)", []),
        (OPEN, {"cases": ["n < 2"]}, OPEN, ["n >= 2"]),
        (f"n < 5 or {OPEN}", {}, OPEN, ["n >= 5"]),
    ],
)
def test_the_open_goal_is_the_part_without_a_proof(claim, hints, part, assumed):
    result = last(claim_of(claim, "n >= 1", integers="n"), 0.5, **hints)
    assert result.record()["open_goal"] == {"claim": part, "given": assumed}
    assert result.reason.startswith(f"no proof was found that {part}")


def test_an_open_remainder_is_simplified():
    claim = claim_of("(n + 1)**2 + sin(2**n) != n**2 + 2*n + 1 + 1/3", "n >= 1", integers="n")
    remainder = last(claim, 0.3).open_goal.claim
    assert "sin(" in remainder
    assert "n**2" not in remainder


def test_an_open_condition_of_convergence_is_put_in_words():
    series = "Sum(1/(k**3*sin(k)**2 + 1/k**9), (k, 1, oo))"
    reason = last(claim_of(f"{series} > 0"), 0.5).reason
    assert f"{series} converges, which the claim needs to be defined" in reason
