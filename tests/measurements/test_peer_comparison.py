import json

import pytest

from benchmarks import runs, table
from benchmarks.peers import Peer


@pytest.fixture
def rows():
    cases = [
        ("all", "true", "proved", "proved", "proved"),
        ("only-sampled", "true", "supported", "unknown", "proved"),
        ("false-alarm", "true", "proved", "refuted", "unknown"),
        ("pole", "undefined", "undefined", "proved", "refuted"),
        ("missed", "false", "unknown", "refuted", "refuted"),
        ("nobody", "false", "vacuous", "unknown", "unknown"),
    ]
    return [table.Row(name, truth, ours, {"A": a, "B": b}) for name, truth, ours, a, b in cases]


def test_verdicts_are_counted_against_labels(rows):
    assert table.counts({"f": rows}, ["A", "B"]).splitlines() == [
        "| File | Claims | A | B | any peer | symbolic-dkl |",
        "| --- | --- | --: | --: | --: | --: |",
        "| `f` | proved, of 3 | 1 | 2 | 2 | 2 |",
        "|  | caught, of 3 | 1 | 2 | 2 | 1 |",
        "|  | wrong | 2 | 0 | 2 | 1 |",
    ]


def test_a_loss_is_what_only_a_peer_settles(rows):
    assert table.losses("f", rows, with_ids=True) == "- `f`: 2. `only-sampled` (B), `missed` (A, B)"
    assert table.losses("f", rows, with_ids=False) == "- `f`: 2"


def test_only_the_marked_part_of_a_page_is_replaced(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("before\n<!-- speed -->\nold\n<!-- speed -->\nafter")
    table.publish("new", page, "speed")
    with pytest.raises(SystemExit, match="must hold <!-- verdicts --> twice"):
        table.publish("other", page, "verdicts")
    assert page.read_text() == "before\n<!-- speed -->\n\nnew\n\n<!-- speed -->\nafter"


def test_a_saved_verdict_is_reused_until_its_claim_changes(tmp_path, capsys):
    z3 = Peer("Z3", "z3-solver")
    true, false = ({"id": "a", "claim": "x**2 >= x", "given": [given]} for given in ("x >= 1", "x >= 0"))
    assert runs.peer_verdicts(z3, [true], tmp_path) == ["proved"]
    assert runs.peer_verdicts(z3, [false, true], tmp_path) == ["refuted", "proved"]
    assert capsys.readouterr().err.splitlines() == ["Z3 is deciding 1 of 1", "Z3 is deciding 1 of 2"]


def test_a_missing_peer_has_no_version():
    assert Peer("absent-prover", None).version() is Peer("Absent", "absent-prover").version() is None


def test_a_case_without_a_label_is_refused_with_its_place(tmp_path):
    (path := tmp_path / "cases.jsonl").write_text(json.dumps({"claim": "x > 0", "truth": False}))
    with pytest.raises(SystemExit, match='cases.jsonl:1: "truth" must be'):
        runs.read_cases(path)
