"""What an author sees of a draft, and the options for checking it again and again.

The workers' answers are scripted by each step's right side, so no test depends on the prover's reach.
"""

import json
import re
import sys
from pathlib import Path

import pytest

# Loaded here, since pytester unloads what is first imported during its test.
import symbolic_dkl.pytest_plugin.draft_cases  # noqa: F401
from symbolic_dkl import Result
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.workers.processes import Outcome, Pool
from symbolic_dkl.cli.app import run
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.drafts.jobs import Change, Checked, Evidence
from symbolic_dkl.drafts.loop import watching

PAPER = r"""\begin{lemma}[Descent]\label{lem:a} Then \[ a \le 5 \] \end{lemma}
\begin{proof} We have
\begin{align} a &\le 1 \label{eq:one} \\
  &\le 2 \end{align}
\end{proof}
\input{more steps}
"""
MORE = "Hence\n\\[ b \\le 3 \\]\n"
CLAIM = read_claim({"claim": "a <= b"})
EVIDENCE = {"3": Evidence("proved", {"b": "7/2"}, Change("number", range(2, 3), ("4",)))}
ANSWERS = {
    "1": next(decide(read_claim({"claim": "a <= b", "given": ["a < b"]}), 1)),
    "2": Result(CLAIM, "unknown", "no proof was found", needs=("a > 0",)),
    "3": Result(CLAIM, "unknown"),
    "4": Result(CLAIM, "refuted", "it is false", witness={"a": "1", "b": "0"}),
    "5": Result(CLAIM, "unknown"),
}


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """The right sides of the steps that reached a worker."""
    monkeypatch.chdir(tmp_path)
    Path("paper.tex").write_text(PAPER)
    Path("more steps.tex").write_text(MORE)
    sides = []

    def answer(pool, task, job, *rest):
        sides.append(job.right.strip())
        return Outcome(Checked(ANSWERS[sides[-1]], evidence=EVIDENCE.get(sides[-1])), 0.0)

    monkeypatch.setattr(Pool, "run", answer)
    return sides


@pytest.fixture
def check(asked, monkeypatch, capsys):
    def program(*words, command=("check", "--file", "paper.tex")):
        monkeypatch.setattr(sys, "argv", ["symbolic-dkl", *command, *words])
        with pytest.raises(SystemExit) as ending:
            run([command[0]])
        return ending.value.code, *capsys.readouterr()

    return program


def change(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def listed(output):
    return re.findall(r"(?m)^[\w ]+\.tex:(\d+):\d+: (\w+)", output)


def test_findings_come_first_and_then_each_theorem(check):
    status, output, _ = check()
    assert status == 3
    assert output.splitlines()[:3] == [
        "more steps.tex:2:6: suspect: `\\le 3` should be `\\le 4`",
        r"      2 | \[ b \le 3 \]",
        "        |      ^",
    ]
    assert listed(output) == [("2", "suspect")]
    assert re.search(r"Lemma lem:a \(Descent\), paper.tex:1 +1 of 2 steps proved, 1 open\n", output)
    assert "In all: 1 of 3 steps proved, 1 suspect, 1 open" in output


def test_other_steps_show_on_request(check):
    assert "paper.tex:4:4: open: it is proved if also a > 0" in check("--show", "open")[1]
    assert listed(check("--show", "all")[1]) == [
        ("2", "suspect"),
        ("1", "statement"),
        ("3", "proved"),
        ("4", "open"),
    ]


@pytest.mark.parametrize(
    ("words", "sides", "status"),
    [
        (["--lines", "3"], "1", 0),
        (["--lines", "1-3"], "51", 0),
        (["--lines", "1"], "5", 3),
        (["--lines", "more steps.tex:1-"], "3", 3),
        (["--label", "eq:one"], "12", 3),
        (["--theorem", "lem:a"], "512", 3),
        (["--theorem", "descent", "--lines", "more steps.tex:2"], "5123", 3),
    ],
)
def test_a_choice_of_steps(check, asked, words, sides, status):
    assert (check(*words)[0], "".join(asked)) == (status, sides)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--lines", "x"], "--lines takes"),
        (["--lines", "90"], "no step for --lines 90"),
        (["--label", "eq:on"], "did you mean eq:one?"),
        (["--baseline", "none.json"], "write it with --update-baseline"),
        (["--baseline", "paper.tex", "--update-baseline"], "paper.tex:1: the baseline is not JSON"),
        (["--baseline", "b.json", "--update-baseline", "--lines", "3"], "the whole draft"),
        (["--baseline", "none/b.json", "--update-baseline"], "cannot write"),
        (["--sarif", "--json"], "choose one"),
    ],
)
def test_bad_options_name_their_cause(check, words, cause):
    status, _, errors = check(*words)
    assert status == 2 and cause in errors
    assert Path("paper.tex").read_text() == PAPER


def test_only_what_changed_is_checked_again(check, asked):
    first = check("--json")[1]
    assert check("--json")[1] == first and len(asked) == 4
    change("paper.tex", r"\begin{lemma}", "\n\n\\begin{lemma}")
    change("more steps.tex", "3", "4")
    assert [json.loads(line)["line"] for line in check("--json")[1].splitlines()] == [3, 5, 6, 2]
    assert asked[4:] == ["4"]
    check("--no-cache")
    assert len(asked) == 9


def test_a_baseline_fails_only_on_what_is_new(check, monkeypatch):
    assert check("--baseline", "b.json", "--update-baseline")[0] == 0
    change("paper.tex", "We have", "We\nhave")
    change("paper.tex", r"&\le 2", r"& \le  2")
    status, output, _ = check("--baseline", "b.json")
    assert (status, listed(output)) == (0, [])
    change("more steps.tex", "b", "c")
    monkeypatch.setitem(EVIDENCE, "2", EVIDENCE["3"])
    status, output, _ = check("--baseline", "b.json", "--no-cache")
    assert (status, listed(output)) == (3, [("5", "suspect"), ("2", "suspect")])


def test_a_baseline_accepts_nothing_wrong_and_keeps_other_drafts(check):
    Path("other.tex").write_text(r"\[ z \le 2 \]")
    other = {"command": ("check", "--file", "other.tex", "--baseline", "b.json")}
    check("--update-baseline", **other)
    change("more steps.tex", "3", "4")
    assert check("--baseline", "b.json", "--update-baseline")[0] == 1
    assert check(**other)[0] == 0


def test_under_pytest_a_baseline_fails_what_is_new(check, pytester, monkeypatch):
    Path("paper.tex").write_text(PAPER)
    Path("more steps.tex").write_text(MORE)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    words = ["-p", "symbolic_dkl.pytest_plugin", "-o", "symbolic_dkl_paths=paper.tex"]
    pytester.runpytest_inprocess(*words).assert_outcomes(passed=1, skipped=3, warnings=1)
    check("--baseline", "b.json", "--update-baseline")
    words += ["-o", "symbolic_dkl_baseline=b.json"]
    pytester.runpytest_inprocess(*words).assert_outcomes(passed=1, skipped=3)
    change("more steps.tex", "b", "c")
    result = pytester.runpytest_inprocess(*words)
    result.assert_outcomes(passed=1, skipped=2, failed=1)
    result.stdout.fnmatch_lines(["*suspect*`\\le 3` should be `\\le 4`"])


def test_sarif_has_the_place_and_the_fix(check):
    [run] = json.loads(check("--sarif", "--show", "open")[1])["runs"]
    opened, suspect = run["results"]
    assert [(one["ruleId"], one["level"]) for one in (opened, suspect)] == [
        ("open", "note"),
        ("suspect", "warning"),
    ]
    assert suspect["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "more%20steps.tex"},
        "region": {"startLine": 2, "startColumn": 6},
    }
    assert suspect["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 2, "startColumn": 6, "endColumn": 11},
            "insertedContent": {"text": r"\le 4"},
        }
    ]


def test_a_watch_follows_included_files_and_outlasts_bad_input(check, monkeypatch):
    saves = [
        lambda: change("more steps.tex", r"\le 3", r"\le  4"),
        lambda: Path("paper.tex").rename("gone"),
        lambda: Path("gone").rename("paper.tex"),
    ]
    wait = watching.Watch.wait

    def save_and_wait(watch):
        assert not watch.has_changed()
        if not saves:
            raise KeyboardInterrupt
        saves.pop(0)()
        wait(watch)

    monkeypatch.setattr(watching, "PAUSE", 0)
    monkeypatch.setattr(watching.Watch, "wait", save_and_wait)
    status, output, errors = check("--watch")
    assert (status, listed(output)) == (130, [("2", "suspect"), ("2", "refuted"), ("2", "refuted")])
    assert "cannot read paper.tex" in errors


def test_the_report_links_each_finding_to_its_formula_and_keeps_text_as_text(check):
    change("more steps.tex", "b", r"\href{javascript:x}{b} \text{<script>}")
    assert check(command=("report", "paper.tex")) == (0, "Wrote report.html\n", "")
    page = Path("report.html").read_text(encoding="utf-8")
    [target] = re.findall(r'href="#([\w-]+)">more steps.tex:2:', page[: page.index("</header>")])
    assert f'id="{target}"' in page
    assert "<script" not in page and '="javascript' not in page
