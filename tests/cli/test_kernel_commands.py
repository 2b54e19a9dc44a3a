import json
import math
import sys

import pytest

from symbolic_dkl.cli.app import run


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*words):
        monkeypatch.setattr(sys, "argv", ["symbolic-dkl", *words])
        with pytest.raises(SystemExit) as ending:
            run(["derive", "bound"])
        return ending.value.code, *capsys.readouterr()

    return call


def test_derive_prints_one_json_object(command):
    status, out, _ = command(
        "derive", "repeat(gaussian(1), 2)", "--x=-1,0", "--y=0,1", "--digits=12", "--json"
    )
    record = json.loads(out)
    assert (status, record["valid"]["verdict"], record["lipschitz"]) == (0, "proved", "4")
    assert [step["name"] for step in record["steps"]] == ["k1", "k2"]
    assert record["value"] == f"{math.exp(2 * math.exp(-2) - 2):.12f}"


def test_derive_adds_the_limit_the_edge_and_the_spectrum(command):
    record = json.loads(command("derive", "gaussian(1/2)", "--spectrum", "3", "--terms", "2", "--json")[1])
    assert record["limit"] == {"diagonal": "1", "chi": "1", "regime": "critical"}
    assert (record["taylor"], len(record["mercer"]), record["decay"]) == (["exp(-1)"] * 2, 2, None)
    assert "at g = 1/6" in command("derive", "3*gaussian(g)", "--critical", "g")[1]
    assert "sqrt(110*E*L*log(L)/n)" in command("bound", "repeat(arccos(1), L)", "--n", "n")[1]


def test_derive_uses_hypotheses(command):
    assert "needs" in command("derive", "gaussian(g)")[1]
    assert "it is a valid kernel" in command("derive", "gaussian(g)", "--given", "g > 0")[1]


def test_derive_shows_the_points_that_refute_a_kernel(command):
    status, out, _ = command("derive", "-linear()")
    assert status == 0 and "not a valid kernel" in out and "points" in out


def test_bound_says_what_is_broken_and_what_says_nothing(command):
    status, out, _ = command("bound", "gaussian(1) >> arccos(0)", "--n", "1e3")
    assert status == 0 and "exceeds 1" in out and "arccos(0), has no finite Lipschitz constant" in out
    assert json.loads(command("bound", "linear()", "--n", "1e3", "--json")[1])["settings"]["n"] == "1000"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["derive", "gausian(1)"], "did you mean gaussian"),
        (["derive", "linear()", "--x=1"], "--y is missing"),
        (["derive", "linear()", "--x=1", "--y=1,2"], "coordinates"),
        (["derive", "normalize()", "--x=0", "--y=1"], "zero vector"),
        (["derive", "gaussian(g)", "--critical", "h"], "h is not a parameter"),
        (["derive", "w*gaussian(g)", "--critical", "g"], "needs a number for w"),
        (["derive", "linear()", "--spectrum", "1"], "the dimension of a spectrum"),
        (["derive", "linear()", "--terms", "3"], "--spectrum is missing"),
        (["derive", "ard([1, 2])", "--x=1", "--y=2"], "2 length-scale(s)"),
        (["bound", "linear()", "--n", "many"], "n must be"),
    ],
)
def test_bad_input_exits_with_2(command, words, message):
    status, out, err = command(*words)
    assert (status, out) == (2, "") and message in err
