import json
import sys

import pytest

from symbolic_dkl.cli.app import run

PAPER = """\
from symbolic_dkl.derivations import *
from symbolic_dkl.written import symbols

print("a stray print")
x = symbols("x")
size = Quantity("size", "how many members a set has", len)
LEMMA = Theorem(
    "lemma-1",
    "Squares grow [bold]",
    Statement(
        x**2 + 1 >= x + 1,
        proof=[Have("square", x**2 >= x, expect="refuted")],
        counterexample=Model("Halfway.", x="1/2"),
        expect="refuted",
    ),
    erratum=Erratum("slip", "It fails between 0 and 1."),
    repaired=Statement(x**2 + 1 >= x + 1, [x >= 1], proof=[Have("square", x**2 >= x)]),
)
sizes = Cited("counting", size(x) >= 1, source="A textbook")
THEOREM = Theorem(
    "theorem-2",
    "Sizes",
    Statement(
        size(x) ** 2 + 1 >= 2,
        proof=[
            Chain(
                size(x) ** 2 + 1,
                Link("lemma", ">=", size(x) + 1, by=[sizes, LEMMA.repaired(x=size(x))]),
                Link("count", ">=", 2, by=sizes),
            )
        ],
    ),
)
"""
WRONG = PAPER + 'WRONG = Theorem("lemma-3", "Wrong", Statement(x > 0, proof=[Have("bold", x > 1)]))\n'


@pytest.fixture
def verify(monkeypatch, capsys, tmp_path):
    def command(*words, text=PAPER):
        (tmp_path / "draft").mkdir(exist_ok=True)
        (tmp_path / "draft" / "main.py").write_text(text)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["symbolic-dkl", "verify", "--jobs", "1", "draft", *words])
        with pytest.raises(SystemExit) as ending:
            run(["verify"])
        return ending.value.code, *capsys.readouterr()

    return command


def words_of(output):
    return " ".join(output.split())


def test_the_table_is_followed_by_each_error_beside_its_repair(verify):
    status, output, _ = verify()
    assert status == 0
    assert "lemma-1 refuted proved slip Squares grow [bold] theorem-2 proved - - Sizes" in words_of(output)
    assert "0 and 1. refuted square: x**2 >= x proved the same, given x >= 1" in words_of(output)
    assert max(map(len, output.splitlines())) <= 80


def test_an_id_shows_the_chain_and_what_it_rests_on(verify):
    status, output, _ = verify("Theorem-2")
    assert status == 0
    for part in (
        "uses lemma-1",
        "rests on counting",
        "proved theorem-2/count claim size(x) + 1 >= 2 by counting",
    ):
        assert part in words_of(output)
    assert "Squares grow" not in output


def test_a_refuted_statement_shows_its_model(verify):
    _, output, _ = verify("lemma-1")
    assert "Halfway." in output
    assert "x = 1/2" in words_of(output)


def test_a_step_can_be_shown_alone(verify):
    _, output, _ = verify("theorem-2/count")
    assert "theorem-2/count" in output
    assert "theorem-2/lemma" not in output


def test_an_unexpected_link_fails_with_its_place_and_witness(verify):
    status, output, _ = verify(text=WRONG)
    assert status == 1
    assert "refuted lemma-3/bold expected proved claim x > 1 witness x =" in words_of(output)
    assert f"at draft/main.py:{len(WRONG.splitlines())}" in words_of(output)
    assert output.endswith("Not as expected: lemma-3\n")


def test_json_stays_whole_when_a_module_prints(verify):
    status, output, errors = verify("--json")
    lemma, theorem = json.loads(output)["results"]
    assert (status, errors) == (0, "a stray print\n")
    assert (lemma["printed"]["status"], lemma["repaired"]["status"]) == ("refuted", "proved")
    assert lemma["erratum"]["kind"] == "slip"
    assert (theorem["depends_on"], theorem["printed"]["rests_on"]) == (["lemma-1"], ["counting"])
    assert theorem["erratum"] is theorem["repaired"] is None


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        (["lemma-9"], PAPER, "the nearest id is lemma-1"),
        (["lemma-1/squar"], PAPER, "the nearest id is lemma-1/square"),
        ([], "\n1 / 0", "main.py:2: ZeroDivisionError"),
        ([], "", "draft has no results"),
    ],
    ids=["result", "step", "raises", "empty"],
)
def test_bad_input_exits_with_2(verify, words, text, message):
    status, output, errors = verify(*words, text=text)
    assert (status, output) == (2, "")
    assert message in errors


def test_the_last_line_says_what_was_found(verify):
    assert verify()[1].splitlines()[-1] == "Found: 1 slip."


DEFINED = """\
from symbolic_dkl.derivations import *
from symbolic_dkl.written import symbols

x = symbols("x")
square = Define("square", x, x**2, "x times itself")
sign = Statement(square(x) >= 0, proof=[square.means(), Have("even", x**2 >= 0)], name="sign")
RESULT = Theorem("lemma-1", "Squares", Statement(square(x) > -1, proof=[sign]))
"""


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("counting", PAPER, "cited size(x) >= 1 source A textbook"),
        ("square", DEFINED, "defined square(x) = x**2 meaning x times itself"),
        ("lemma-1/sign", DEFINED, "As printed: sign proved square(x) >= 0"),
    ],
)
def test_a_citation_a_definition_and_a_lemma_are_shown_by_name(verify, name, text, shown):
    status, output, _ = verify(name, text=text)
    assert status == 0
    assert shown in words_of(output)
    assert json.loads(verify(name, "--json", text=text)[1]).keys() <= {"results", "stated"}
