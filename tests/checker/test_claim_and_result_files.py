import json

import pytest

from symbolic_dkl import ClaimError, check
from symbolic_dkl.checker.files import json_lines
from symbolic_dkl.checker.files.claims import check_file
from symbolic_dkl.checker.files.results import replay_file

GOOD = '{"id": "δ", "claim": "δ ≥ 0", "given": ["δ > 1"]}'.encode()


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        path = tmp_path / "file.jsonl"
        path.write_bytes(b"\n".join(x if isinstance(x, bytes) else json.dumps(x).encode() for x in lines))
        return path

    return save


def results_of(path):
    return list(check_file(path, [].append))


@pytest.mark.parametrize(
    ("start", "end", "lines"),
    [
        (b"\xef\xbb\xbf", b"\n", [1, 2]),
        (b"", b"\r\n", [1, 2]),
        (b"", b"\r", [1, 2]),
        (b"\n", b" \n\t\n", [2, 5]),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, start, end, lines):
    results = results_of(saved((start + GOOD + end) * 2))
    assert [(r.id, r.claim, r.verdict, r.line) for r in results] == [
        ("δ", "δ >= 0", "proved", n) for n in lines
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"claim": "é > 0"}'.encode("latin-1"), "not UTF-8"),
        ('{"claim": "x > 0"}'.encode("utf-16-le"), "not UTF-8"),
        (b'{"claim": "x > 0",}', "not JSON"),
        (b'["x > 0"]', "not a JSON object"),
        (b'{"claim": "x > 0", "given": ["x > 1"], "given": []}', '"given" is there more than once'),
        (b'{"id": NaN, "claim": "x > 0"}', "NaN is not a finite number"),
        (b'{"id": [], "claim": "x > 0"}', '"id" must be'),
        (b'{"given": []}', '"claim" must be there'),
        (b'{"claim": "x > 0", "given": [1]}', '"given" must be'),
        (b'{"claim": "x >"}', "column 4"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="nesting"),
    ],
)
def test_a_bad_line_names_its_cause_and_place_and_loses_no_other(saved, line, cause):
    path = saved(GOOD, line, GOOD)
    results = results_of(path)
    assert [result.verdict for result in results] == ["proved", "error", "proved"]
    assert results[1].reason.startswith(f"{path}:2: ")
    assert cause in results[1].reason


def test_a_line_past_the_limit_is_one_error(saved, monkeypatch):
    monkeypatch.setattr(json_lines, "MAX_LINE_LENGTH", 100)
    long, good = results_of(saved(b"x" * 1000, GOOD))
    assert "limit of 100" in long.reason
    assert (good.verdict, good.line) == ("proved", 2)


def test_a_bad_claim_keeps_its_id(saved):
    assert results_of(saved({"id": 7, "claim": "x"}))[0].id == 7


def test_each_unknown_field_gets_one_warning(saved):
    warnings = []
    path = saved({"claim": "1 < 2", "gvien": []}, {"claim": "1 < 2", "gvien": [], "why": ""})
    assert [result.verdict for result in check_file(path, warnings.append)] == ["proved"] * 2
    assert warnings[0] == f'{path}:1: the unknown field "gvien" is ignored (did you mean "given"?)'
    assert [warning.split(" is ")[0] for warning in warnings[1:]] == [f'{path}:2: the unknown field "why"']


def test_a_missing_or_empty_file_is_bad_input(saved, tmp_path):
    with pytest.raises(ClaimError, match="cannot read .*absent"):
        results_of(tmp_path / "absent")
    with pytest.raises(ClaimError, match="is empty"):
        results_of(saved(b" \n"))


@pytest.fixture(scope="module")
def proved():
    return check("x**2 >= x", "x >= 1").record()


@pytest.fixture(scope="module")
def refuted():
    return check("x**2 >= x", "x > 0").record()


def test_honest_results_replay(saved, proved, refuted):
    path = saved(proved, {**refuted, "repairs": [proved]}, {"claim": "x > 0", "verdict": "unknown"})
    assert [answer.accepted for answer in replay_file(path)] == [True, True, None]


@pytest.mark.parametrize(
    "change",
    [
        {"given": []},
        {"claim": "x**2 > x"},
        {"verdict": "vacuous"},
        {"verdict": "supported"},
        {"certificate": None},
        {"certificate": "trust me"},
        {"repairs": "none"},
        {"repairs": [{"claim": "1 < 2"}]},
    ],
    ids=str,
)
def test_an_altered_result_is_rejected_with_a_reason(saved, proved, change):
    [answer] = replay_file(saved({**proved, **change}))
    assert (answer.accepted, answer.unreadable) == (False, False)
    assert answer.reason


def test_a_repair_must_be_proved_even_on_an_open_line(saved, refuted):
    [answer] = replay_file(saved({"claim": "x > 0", "verdict": "unknown", "repairs": [refuted]}))
    assert answer.accepted is False
    assert answer.reason.startswith("repair 1: ")


def test_a_replay_that_runs_too_long_is_rejected(saved, proved):
    [answer] = replay_file(saved({**proved, "repairs": [proved] * 2000}), timeout=0.01)
    assert answer.accepted is False
    assert "timeout" in answer.reason


def test_claims_are_not_results(saved):
    [answer] = replay_file(saved(GOOD))
    assert (answer.accepted, answer.unreadable) == (False, True)


def test_results_and_repairs_are_claims_with_no_unknown_field(saved):
    record, warnings = check("exp(x) <= 1 + x").record(), []
    path = saved(record, record["repairs"][0], {"claim": "1 > 0", "assumes": ["x > 0"]})
    assert [result.verdict for result in check_file(path, warnings.append)] == ["refuted", "proved", "proved"]
    assert [warning.split(" is ")[0] for warning in warnings] == [f'{path}:3: the unknown field "assumes"']
