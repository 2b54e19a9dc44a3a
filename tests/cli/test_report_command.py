import sys
from pathlib import Path

import pytest

from symbolic_dkl.cli.app import run

CLAIM = '{"id": "squares", "claim": "x**2 >= x"}\n'


@pytest.fixture
def report(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("draft").mkdir()
    Path("draft/claims.jsonl").write_text(CLAIM)
    Path("report.html").write_text("the earlier report")

    def command(*words):
        monkeypatch.setattr(sys, "argv", ["symbolic-dkl", "report", "--jobs", "1", *words])
        with pytest.raises(SystemExit) as ending:
            run(["report"])
        return ending.value.code, *capsys.readouterr()

    return command


@pytest.mark.parametrize("source", ["draft", "draft/CLAIMS.JSONL"])
def test_claims_alone_make_a_report(report, source):
    Path("draft/claims.jsonl").rename("draft/CLAIMS.JSONL")
    Path("draft/.checkpoints").mkdir()
    Path("draft/.checkpoints/claims.jsonl").write_text("not a claim")
    assert report(source) == (0, "Wrote report.html\n", "")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "squares" in page and 'sdkl-refuted">' in page and 'id="graph"' not in page
    assert sorted(path.name for path in Path().iterdir()) == ["draft", "report.html"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["drafts"], "drafts: there is no such file or folder"),
        (["report.html"], "a report is made from a folder, or a .py, .jsonl, .tex or .md file"),
        (["draft", "-o", "out/report.html"], "there is no folder out"),
        (["draft", "-o", "draft"], "it is a folder"),
        (["draft", "-o", "draft/claims.jsonl"], "the name of a report ends in .html"),
        (["draft", "-o", "x" * 300 + ".html"], "File name too long"),
        (["draft"], "main.py:1: RuntimeError: it ran"),
    ],
)
def test_bad_input_names_its_cause_and_loses_nothing(report, words, cause):
    # That this is not the error shows that the paths are tested before any work.
    Path("draft/main.py").write_text("raise RuntimeError('it ran')")
    status, output, errors = report(*words)
    assert (status, output) == (2, "") and cause in errors
    assert Path("report.html").read_text() == "the earlier report"
    assert Path("draft/claims.jsonl").read_text() == CLAIM


def test_a_full_disk_leaves_the_earlier_report(report, monkeypatch):
    def write_half(path, text, **_):
        path.write_bytes(text[:100].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    assert report("draft") == (2, "", "error: cannot write report.html: No space left on device\n")
    assert Path("report.html").read_text() == "the earlier report"
    assert sorted(path.name for path in Path().iterdir()) == ["draft", "report.html"]
