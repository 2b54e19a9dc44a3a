"""Drafts on the command line, in the report and under pytest."""

import json
import sys
from pathlib import Path

import pytest

# Loaded here, since pytester unloads what is first imported during its test.
import symbolic_dkl.pytest_plugin.draft_cases  # noqa: F401
from symbolic_dkl import Result
from symbolic_dkl.checker.files.claims import check_record
from symbolic_dkl.cli.app import run

FILES = {
    "macros.sty": r"\newcommand{\sq}[1]{#1^2}",
    "paper/main.tex": "\\[ \\sq{x} \\ge 0 \\]\n\\input{part}\n\\[ A = \\cdots \\]\n\\[ x + y \\]\n",
    "paper/part.tex": "% given:\n\\[ \\sq{x} > 0 \\]\n\\[ x^3 \\ge 0 \\]\n",
    "paper/README.md": "It costs $5.\n",
}


def write_files():
    Path("paper").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_files()

    def program(line):
        monkeypatch.setattr(sys, "argv", ["symbolic-dkl", *line.split()])
        with pytest.raises(SystemExit) as ending:
            run(["check", "report", "replay"])
        return ending.value.code, *capsys.readouterr()

    return program


def test_each_verdict_has_its_place_and_the_end_counts_the_rest(command):
    status, output, errors = command("check --file paper/main.tex --preamble macros.sty --show all")
    lines = output.splitlines()
    assert (status, errors) == (1, "")
    assert lines[0] == "paper/part.tex:2:11: refuted: false at x = 0: both sides are 0"
    assert {"paper/main.tex:1:11: proved", "paper/part.tex:3:8: open: it is proved if also x >= 0"} < set(
        lines
    )
    assert lines[-2:] == [
        "Found 5 displays (1 with no relation).",
        "In all: 1 of 4 steps proved, 1 refuted, 1 open, 1 unread",
    ]


def test_json_results_replay(command):
    output = command("check --file paper/main.tex --preamble macros.sty --no-repairs --json --jobs 2")[1]
    places = [(record["file"], record["line"]) for record in map(json.loads, output.splitlines())]
    assert places == [
        ("paper/main.tex", 1),
        ("paper/part.tex", 2),
        ("paper/part.tex", 3),
        ("paper/main.tex", 3),
    ]
    Path("results.jsonl").write_text(output)
    status, answers, _ = command("replay results.jsonl --json")
    assert (status, [json.loads(line)["accepted"] for line in answers.splitlines()]) == (0, [True, True])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check --file paper/README.md", "has no step"),
        ("check --file none.tex", "none.tex"),
        ("check --file paper/main.tex --preamble none.sty", "none.sty"),
        ("check x>0 --preamble macros.sty", "--preamble goes with"),
        ("check --file claims.jsonl --latex", "--latex is for one claim"),
        ("report paper/README.md", "has no step"),
    ],
)
def test_bad_input(command, line, cause):
    status, output, errors = command(line)
    assert (status, output) == (2, "")
    assert cause in errors


def test_the_report_shows_each_step_once_and_no_folder(command):
    Path("paper/notes.md").write_text("<!-- by: <b> -->\n$$ 1 < 2 $$\n")
    status, _, errors = command(f"report {Path('paper').resolve()} --preamble macros.sty --jobs 1")
    page = Path("report.html").read_text(encoding="utf-8")
    assert status == 2 and "notes.md:1: error: " in errors
    assert [page.count(f">{place}<") for place in ("main.tex:1", "part.tex:2", "main.tex:3")] == [1, 1, 1]
    assert not any(text in page for text in ("README", str(Path.cwd()), "`<b>`"))


def test_under_pytest_an_undecided_step_fails_only_with_context(pytester, monkeypatch):
    write_files()
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeini("[pytest]\nsymbolic_dkl_paths = paper\nsymbolic_dkl_preambles = macros.sty")
    Path("paper/notes.md").write_text("<!-- given: -->\n$$ A \\preceq B $$\n")
    result = pytester.runpytest_inprocess("-p", "symbolic_dkl.pytest_plugin", "-rs")
    result.assert_outcomes(passed=1, failed=2, skipped=2)
    result.stdout.fnmatch_lines(
        ["paper/part.tex:2: refuted, not proved", "*part.tex:3: unknown*needs: x >= 0"]
    )


def test_a_hypothesis_in_claim_syntax_shows_that_a_capital_is_a_number():
    def notes(**record):
        return check_record(record, lambda claim, options: Result(claim, "unknown")).notes

    assert notes(latex="|A| > 0", given=["A > 0"]) == ()
    assert "the size of a set" in notes(latex="|A| > 0")[0]


def test_latex_explanations_have_places_and_what_a_step_needs(command):
    output = command("check --file paper/main.tex --preamble macros.sty --no-repairs --explain-latex")[1]
    assert "% paper/main.tex:1: x**2 >= 0\n\\begin{proof}" in output
    assert r"It is proved if also $x \ge 0$." in output
    assert "% paper/main.tex:3: not read: " in output


def test_the_report_keeps_the_warnings(command):
    Path("paper/notes.md").write_text("<!-- by: -->\n<!-- integers: <i> -->\n$$ 1 < 2 $$\n")
    command(f"report {Path('paper/notes.md').resolve()} --jobs 1")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "Warning, notes.md:2:</b> in `integers:`, `&lt;i&gt;` is not a name" in page


@pytest.mark.parametrize(
    ("claim", "advice"), [("paper/main.tex", "put --file before it"), (r"x\ge0", "add --latex")]
)
def test_a_forgotten_option_is_named(command, claim, advice):
    assert advice in command(f"check {claim}")[2]
