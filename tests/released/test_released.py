"""What the first release wrote or accepted still works. The files in `stored/` are never rewritten."""

import json

import pytest
from public_surface import STORED, run, surface

from symbolic_dkl.core.kernel.certificate import replay


def records(text):
    return [json.loads(line) for line in text.splitlines()]


RESULTS = records((STORED / "results.jsonl").read_text(encoding="utf-8"))


@pytest.mark.parametrize("record", RESULTS, ids=lambda record: record["id"])
def test_a_stored_result_replays(record):
    assert list(replay(record)) == record["trusts"]


def test_the_stored_results_use_every_released_theorem_rule_and_verdict():
    steps = [step for record in RESULTS for step in record["certificate"]["steps"]]
    assert len({args[0] for rule, args, _ in steps if rule == "apply"}) == 144
    assert len({rule for rule, _, _ in steps}) == 7
    assert {record["verdict"] for record in RESULTS} == {"proved", "refuted", "undefined", "vacuous"}


def test_a_stored_file_of_results_replays_with_its_repairs():
    status, output = run("replay", STORED / "claim_results.jsonl", "--json")
    assert (status, [answer["accepted"] for answer in records(output)]) == (0, [True] * 10)


@pytest.mark.parametrize("name", ["claims.jsonl", "claim_results.jsonl"])
def test_a_stored_claim_file_keeps_its_verdicts(name):
    def verdicts(text):
        return [(record["id"], record["verdict"]) for record in records(text)]

    status, output = run("check", "--file", STORED / name, "--json", "--no-repairs")
    assert (status, verdicts(output)) == (1, verdicts((STORED / "claim_results.jsonl").read_text()))


def test_a_stored_draft_keeps_its_verdicts():
    status, output = run("check", "--file", STORED / "draft.tex", "--json", "--no-repairs")
    proved = dict.fromkeys([8, 12, 16, 18, 20, 23], "proved")
    assert status == 1
    assert {step["line"]: step["verdict"] for step in records(output)} == {
        **proved, 9: "refuted", 25: "undefined", 27: "vacuous"
    }  # fmt: skip


def test_a_stored_proof_module_keeps_its_statuses():
    status, output = run("verify", STORED / "lemmas.py", "--json", "--jobs", "1")
    statuses = [result["printed"]["status"] for result in json.loads(output)["results"]]
    assert (status, statuses) == (0, ["refuted", "cited", "proved", "proved", "proved", "proved"])


def test_no_public_name_parameter_flag_or_field_is_gone():
    now = surface()
    now |= {entry.replace("=)", ")") for entry in now}  # A parameter may gain a default.
    assert [entry for entry in (STORED / "surface.txt").read_text().splitlines() if entry not in now] == []


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["check", "x**2 >= 0"], 0),
        (["check", "1 > 2"], 1),
        (["check", "x >"], 2),
        (
            [
                "check",
                "a**5 + b**5 != c**5",
                "--given",
                "a > 0",
                "--given",
                "b > 0",
                "--integer",
                "a,b,c",
                "--timeout",
                "0.2",
            ],
            3,
        ),
        (["replay", STORED / "claims.jsonl"], 2),
        (["verify", STORED / "lemmas.py", "absent"], 2),
        (["report", STORED / "claims.jsonl", "--output", "report.txt"], 2),
        (["derive", "gaussian("], 2),
        (["bound", "gaussian(1)"], 2),
    ],
)
def test_an_exit_status_keeps_its_meaning(words, status):
    assert run(*words)[0] == status


def test_a_rejected_certificate_exits_with_1(tmp_path):
    (tmp_path / "forged.jsonl").write_text(json.dumps({**RESULTS[0], "claim": "1 > 2", "given": []}))
    assert run("replay", tmp_path / "forged.jsonl")[0] == 1
