"""A stream, a library or the program itself may fail. The exit status 1 is kept for mathematics."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import z3

from symbolic_dkl import check, pytest_plugin
from symbolic_dkl.cli import app
from symbolic_dkl.core.algebra import smt
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.derivations import Statement, Theorem, verify

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "tests" / "released" / "stored" / "claim_results.jsonl"
NEEDS_Z3 = "x**4 + y**4 >= x*y*(x**2 + y**2)"


def run(words, redirection="", **options):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-m", "symbolic_dkl", *words]
    return subprocess.run(
        command, text=True, **{"stdout": subprocess.PIPE, **options}, stderr=subprocess.PIPE
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("words", "redirection", "status", "message"),
    [
        (["check", "1 > 2"], ">/dev/full", 2, "error: cannot write to standard output: No space"),
        (["--version"], ">/dev/full", 2, "error: cannot write to standard output: No space"),
        (["replay", RESULTS, "--json"], ">&-", 2, "error: cannot write to standard output"),
        (["check", "--help"], ">/dev/full 2>&1", 2, ""),
        (["check", "1 < 2"], "<&- 2>&-", 0, ""),
        (["check", "1 <"], "2>/dev/full", 2, ""),
        (["replay", "-"], "<&-", 2, "error: <stdin> is empty"),
    ],
)
def test_a_stream_that_fails_is_no_verdict(words, redirection, status, message):
    done = run(words, redirection)
    assert (done.returncode, done.stderr.count("\n")) == (status, bool(message))
    assert done.stderr.startswith(message)


def test_a_message_for_a_closed_standard_error_stays_out_of_the_json():
    assert json.loads(run(["check", "1 <", "--json"], "2>&-").stdout)["verdict"] == "error"


def test_help_into_a_pipe_without_a_reader_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = run(["check", "--help"], stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_crash_has_a_status_of_its_own(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["symbolic-dkl", "check", "1 < 2"])
    monkeypatch.setattr("symbolic_dkl.checker.api.check", lambda *_, **__: 1 / 0)
    with pytest.raises(SystemExit) as end:
        app.run(["check"])
    assert end.value.code == 70 and "ZeroDivisionError" in capsys.readouterr().err


def test_a_refuted_step_keeps_its_evidence_in_json():
    (report,) = verify([Theorem("lemma", "A lemma", Statement("x > 0", expect="refuted"))])
    (step,) = json.loads(json.dumps(report.to_json()))["printed"]["steps"]
    assert step["verdict"] == "refuted" and replay(step) == tuple(step["trusts"])


@pytest.mark.parametrize("words", [["check", "1 < 2"], ["check", "--file", RESULTS], ["replay", RESULTS]])
def test_an_old_z3_is_refused_once(words, tmp_path):
    (tmp_path / "z3.py").write_text(
        "get_version = lambda: (4, 15, 0, 0)\nget_version_string = lambda: '4.15.0'"
    )
    done = run(words, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "Z3 4.15.0 is too old" in done.stderr


def test_a_result_names_its_z3_and_the_core_takes_no_older_one(monkeypatch):
    record = check(NEEDS_Z3).record()
    assert record["z3_version"] == z3.get_version_string()
    monkeypatch.setattr(z3, "get_version", lambda: (4, 15, 0, 0))
    monkeypatch.setattr(smt, "_thread", type(smt._thread)())
    monkeypatch.setattr(smt, "_unsatisfiable", {})
    with pytest.raises(Refused, match="too old"):
        replay(record)


def test_the_package_requires_the_z3_that_the_core_does():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert "z3-solver>={}.{}".format(*smt.OLDEST_Z3) in dependencies


def test_the_plugin_declares_only_options_that_pytest_6_knows(monkeypatch, pytester):
    monkeypatch.setattr(pytest_plugin, "_HAS_PATHS", False)
    assert pytester.parseconfigure().getini("symbolic_dkl_paths") == []
    with pytest.raises(pytest.UsageError, match="needs pytest 8"):
        pytester.parseconfigure("-o", "symbolic_dkl_paths=paper")
