import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest
import sympy

import symbolic_dkl
from symbolic_dkl import ClaimError, Result, check
from symbolic_dkl.checker.workers.claims import check_all, result_of
from symbolic_dkl.checker.workers.processes import Outcome
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.verdicts.result import Support, Verdict

CLAIM = read_claim({"claim": "x >= 1", "given": "x > 0"})


def test_every_public_name_loads():
    assert all(getattr(symbolic_dkl, name) and name in dir(symbolic_dkl) for name in symbolic_dkl.__all__)
    assert not hasattr(symbolic_dkl, "chek")


def test_a_result_shows_the_claim_as_read_and_its_json_replays():
    result = check("n^2 ≥ n", "n ≥ 1", integers="n")
    assert (result.verdict, result.claim, result.given) == ("proved", "n**2 >= n", ["n >= 1"])
    record = json.loads(result.to_json())
    assert (record["integers"], record["witness"], record["timed_out"]) == (["n"], None, False)
    assert list(replay(record)) == record["trusts"]


def test_sympy_goes_in_and_comes_out():
    x = sympy.Symbol("x", real=True)
    result = check(x**2 >= x, [x > 0, "x < 1"])
    assert result.verdict == "refuted"
    assert result.sympy_claim.subs(result.sympy_witness) == sympy.false
    assert [hypothesis.subs(result.sympy_witness) for hypothesis in result.sympy_given] == [sympy.true] * 2


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("x +", {}, "column 4"),
        ("x + 1", {}, "no relation"),
        ("sqr(x) > 0", {}, "did you mean sqrt"),
        ("x > 0", {"given": ["x >"]}, "`x >`"),
        ("x > 0", {"integers": ["e"]}, "constant"),
        ("x > 0", {"timeout": -1}, "timeout"),
        ("9**9**9**9 > 0", {}, "limit"),
        pytest.param("(" * 20_000 + "x" + ")" * 20_000 + " > 0", {}, "limit", id="brackets"),
    ],
)
def test_bad_input_raises(claim, options, message):
    with pytest.raises(ClaimError, match=message):
        check(claim, **options)


@pytest.mark.parametrize(
    ("claim", "given", "noted"),
    [("e > 2", [], True), ("x > 2", ["x > e"], True), ("E > 1e-3", ["eps > 0"], False)],
)
def test_a_bare_e_is_noted(claim, given, noted):
    assert ("Euler" in str(check(claim, given))) == noted


def test_threads_each_get_their_own_answer():
    with ThreadPoolExecutor(2) as threads:
        verdicts = [result.verdict for result in threads.map(check, [f"{n} < 3" for n in range(6)])]
    assert verdicts == ["proved"] * 3 + ["refuted"] * 3


def test_many_claims_come_back_in_order():
    claims = [read_claim({"claim": f"{n} < 3"}) for n in range(6)]
    results = list(check_all(iter(claims), jobs=2))
    assert [result.statement for result in results] == claims
    assert [result.verdict for result in results] == ["proved"] * 3 + ["refuted"] * 3


def test_a_piped_script_needs_no_guard_and_loads_no_heavy_library():
    source = (
        "import sys\nfrom symbolic_dkl import check\n"
        "print(check('1 < 2').verdict, {'sympy', 'z3', 'rich'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-W", "error", "-"], input=source, text=True, capture_output=True)
    assert (run.stdout, run.stderr) == ("proved set()\n", "")


@pytest.mark.parametrize(
    ("outcome", "verdict", "timed_out", "reason"),
    [
        (Outcome(None, 2, timed_out=True), "unknown", True, "no verdict within the timeout of 2 s"),
        (Outcome(Result(CLAIM, "refuted"), 2, timed_out=True), "refuted", False, ""),
        (Outcome(None, 2, failure="it fell"), "unknown", False, "the check stopped: it fell"),
        (Outcome(Result(CLAIM, "refuted"), 2, failure="it fell"), "refuted", False, ""),
    ],
)
def test_only_a_verdict_already_reached_survives_its_worker(outcome, verdict, timed_out, reason):
    assert result_of(CLAIM, outcome, 2) == Result(CLAIM, verdict, reason, seconds=2, timed_out=timed_out)


def test_text_forms_show_the_evidence_and_hide_the_certificate():
    repair = Result(read_claim({"claim": "x >= 1", "given": "x > 1"}), "proved")
    evidence = {"witness": {"x": "1/2"}, "sides": (("x", "0.5"), ("1", "1")), "certificate": {"version": 1}}
    result = Result(CLAIM, "refuted", repairs=(repair,), **evidence)
    assert repr(result) == "<Result refuted: x >= 1 given x > 0; witness {'x': '1/2'}>"
    assert str(result).splitlines() == [
        "refuted     x >= 1",
        "  given     x > 0",
        "  witness   x = 1/2",
        "  value     x  is  0.5",
        "  repair    x >= 1 given x > 1",
    ]
    assert result.record()["repairs"][0]["given"] == ["x > 1"]


def test_only_a_proved_result_is_true():
    assert [verdict for verdict in get_args(Verdict) if Result(CLAIM, verdict)] == ["proved"]


def test_spot_checks_are_counted():
    result = Result(CLAIM, "supported", support=Support(40, 60, sympy_agrees=True))
    assert "passed at 40 points, to 60 digits; SymPy agrees" in str(result)
    assert result.record()["support"]["points"] == 40
