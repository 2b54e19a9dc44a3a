import json
import subprocess
import sys

import pytest

from symbolic_dkl import ClaimError, check

SINES = {
    "name": "sines",
    "claim": "Abs(Sum(sin(k*x)/k, (k, 1, n))) <= 2",
    "given": ["n >= 1"],
    "integers": ["n"],
}
CLAIM = "Sum(sin(j*t**2)/j, (j, 1, 2*m)) <= 2 + t**2"
FILE = 'integers = ["n"]\n[sines]\nsource = "Fejér"\ngiven = ["n >= 1"]\n' + f'claim = "{SINES["claim"]}"\n'


def run(*words):
    return subprocess.run([sys.executable, "-m", "symbolic_dkl", *words], capture_output=True, text=True)


def test_a_file_of_theorems_is_cited_and_replay_shows_what_is_granted(tmp_path):
    (theorems := tmp_path / "mine.toml").write_text(FILE, "utf-8-sig", newline="\r\n")
    words = ["check", CLAIM, "--given", "m >= 1", "--integer", "m", "--json", "--cite", str(theorems)]
    printed = run(*words).stdout
    assert [(t["name"], t["source"]) for t in json.loads(printed)["cites"]] == [("mine.sines", "Fejér")]
    (results := tmp_path / "results.jsonl").write_text(printed, "utf-8")
    answer = json.loads(run("replay", str(results), "--json").stdout)
    assert answer["accepted"] and answer["granted"] == [f"mine.sines: {SINES['claim']} given n >= 1"]
    again = json.loads(run("check", "--file", str(results), "--json").stdout)
    assert "granted:mine.sines" in again["trusts"]


def test_a_false_theorem_is_left_out():
    result = check("x**2 >= 0", cites={"name": "slip", "claim": "log(y) <= y - 2", "given": ["y > 0"]})
    assert result.verdict == "proved" and not result.cites
    assert result.notes[0].startswith("the theorem slip was not used, as it is false at y = ")


@pytest.mark.parametrize(
    ("cites", "message"),
    [
        ("sums.triangel", "did you mean sums.triangle"),
        ("absent.toml", "cannot read absent.toml"),
        ([3], 'has a "name" and a "claim"'),
        ({**SINES, "gives": ["n > 1"]}, 'in the theorem sines: "gives" is not one of the keys'),
        ({**SINES, "tags": ["simp"]}, '"simp" is not one of the tags'),
        ({**SINES, "tags": ["rewrite"]}, "only an equation"),
        ({**SINES, "name": "sums.triangle"}, "choose a new name"),
        ([SINES, {**SINES, "given": []}], "two different theorems are named sines"),
    ],
)
def test_a_bad_citation_is_an_error(cites, message):
    with pytest.raises(ClaimError, match=message):
        check("x == x", cites=cites)
