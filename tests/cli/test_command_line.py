import json
import os
import subprocess
import sys

import pytest

from symbolic_dkl import Result
from symbolic_dkl.cli.common import status_of
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.display import terminal

PROGRAM = [sys.executable, "-X", "utf8", "-m", "symbolic_dkl"]


def run(*words, stdin="", **environment):
    environment = {**os.environ, **environment}
    return subprocess.run(
        [*PROGRAM, *words], input=stdin, capture_output=True, encoding="utf-8", env=environment
    )


def lines(*claims):
    return "".join(json.dumps({"id": n, "claim": claim}) + "\n" for n, claim in enumerate(claims))


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ("proved", 0),
        ("proved supported", 3),
        ("unknown", 3),
        ("unknown refuted", 1),
        ("undefined", 1),
        ("vacuous proved", 1),
        ("refuted error", 2),
    ],
)
def test_the_first_status_that_applies(verdicts, status):
    assert status_of(verdicts.split()) == status


def test_a_claim_and_a_hypothesis_may_begin_with_a_minus_sign():
    done = run("check", "-h<=0", "--given", "-1 < h", "--integer", "h,k", "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert (record["claim"], record["given"], record["integers"]) == ("-h <= 0", ["-1 < h"], ["h", "k"])


def test_a_refutation_shows_its_witness_and_both_sides():
    done = run("check", "2*n > n + 5", "--given", "n = 4")
    shown = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert shown[:3] == ["refuted 2*n > n + 5", "given n == 4", "witness n = 4"]
    assert shown[3:5] == ["value 2*n is 8", "value n + 5 is 9"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "lg(x) > 0"], "did you mean log?"),
        (["check", "x > 0", "--gvien", "x > 1"], "did you mean --given?"),
        (["check", "x", "==", "x"], "in quotes"),
        (["check"], "Give a claim"),
        (["check", "--file", "-", "--given", "x > 0"], "belong in the file"),
        (["check", "--file", "absent.jsonl"], "cannot read absent.jsonl"),
        (["replay", "-"], "<stdin> is empty"),
    ],
)
def test_bad_input_exits_2_with_its_cause(words, message):
    done = run(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_json_results_pipe_into_replay():
    checked = run("check", "--file", "-", "--jobs", "2", "--json", stdin=lines("1 < 2", "1 <", "2 < 1"))
    assert [json.loads(line)["verdict"] for line in checked.stdout.splitlines()] == [
        "proved",
        "error",
        "refuted",
    ]
    assert (checked.returncode, checked.stderr[:18]) == (2, "error: <stdin>:2: ")

    honest = run("replay", "-", stdin=checked.stdout)
    assert (honest.returncode, honest.stdout.splitlines()[-1]) == (0, "3 lines: 2 accepted, 1 skipped")

    forged = run("replay", "-", "--json", stdin=checked.stdout.replace('"refuted"', '"proved"'))
    answers = [(answer["id"], answer["accepted"]) for answer in map(json.loads, forged.stdout.splitlines())]
    assert (forged.returncode, answers) == (1, [(0, True), (2, False)])


def test_replay_says_when_there_was_nothing_to_replay():
    done = run("replay", "-", stdin='{"claim": "x > 0", "verdict": "unknown"}')
    assert (done.returncode, done.stdout) == (0, "")
    assert "Nothing to replay" in done.stderr


def test_a_file_ends_with_a_summary():
    done = run("check", "--file", "-", stdin=lines("1 < 2", "2 < 1", "0 < 1"))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "3 claims: 2 proved, 1 refuted")


@pytest.mark.parametrize(
    ("words", "absent"),
    [
        (["--help"], {"sympy", "z3"}),
        (["replay", "-", "--json"], {"sympy", "z3", "rich"}),
        (["check", "1 < 2", "--json"], {"sympy", "z3", "rich"}),
    ],
)
def test_start_up_loads_only_what_it_needs(words, absent):
    log = run(*words, PYTHONPROFILEIMPORTTIME="1").stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & absent


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_closed_pipe_ends_the_run_quietly(form):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, "check", "--file", "-", *form], text=True, **pipes) as process:
        process.stdout.close()
        # The input stays open: a result must come out without waiting for its end.
        print(lines("1 < 2"), file=process.stdin, flush=True)
        assert (process.wait(60), process.stderr.read()) == (141, "")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_progress_bar_keeps_to_the_terminal_of_standard_error(tmp_path):
    (tmp_path / "claims.jsonl").write_text(lines("1 < 2", "1 < 3"))
    screen, device = os.openpty()
    command = [*PROGRAM, "check", "--file", tmp_path / "claims.jsonl", "--json"]
    output = subprocess.check_output(command, stderr=device, env={**os.environ, "TERM": "xterm"})
    drawn = os.read(screen, 100_000)
    os.close(screen)
    os.close(device)
    assert [json.loads(line)["id"] for line in output.splitlines()] == [0, 1]
    assert b"Checking" in drawn
    assert b"0/2" in drawn


def test_users_text_is_neither_markup_nor_control_codes(capsys):
    result = Result(
        read_claim({"claim": "x[b] > x[i]", "integers": ["b", "i"]}), "unknown", id="[/red]:x:\x1b[2J"
    )
    terminal.show(terminal.result_view(result))
    shown = capsys.readouterr().out
    assert "x[b] > x[i]" in shown
    assert r"[/red]:x:\x1b[2J" in shown
