import sys
from types import SimpleNamespace

import pytest

from symbolic_dkl.cli.app import run
from symbolic_dkl.derivations import Step
from symbolic_dkl.written import symbols

x = symbols("x")
STEPS = [
    Step("lemma-1/square", x**2 >= x, expect="refuted", note="It fails between 0 and 1."),
    Step("lemma-1/square", x**2 >= x, given=[x >= 1], variant="repaired"),
    Step("lemma-2/wrong", x > 1),
]


@pytest.fixture
def verify(monkeypatch, capsys):
    def command(*ids):
        monkeypatch.setitem(sys.modules, "symbolic_dkl.proofs", SimpleNamespace(STEPS=STEPS))
        monkeypatch.setattr(sys, "argv", ["symbolic-dkl", "verify", "--jobs", "1", *ids])
        with pytest.raises(SystemExit) as ending:
            run(["verify"])
        return ending.value.code, "".join(capsys.readouterr())

    return command


def test_a_known_error_is_a_success(verify):
    status, output = verify("lemma-1")
    assert status == 0
    for part in ("Lemma 1", "witness", "It fails between 0 and 1.", "2 steps: 1 proved, 1 refuted"):
        assert part in output


def test_an_unexpected_verdict_fails_and_is_named(verify):
    status, output = verify()
    assert status == 1
    assert "1 not as expected: lemma-2/wrong:printed" in output


@pytest.mark.parametrize(
    ("name", "known"), [("lemma-9", "lemma-1, lemma-2"), ("lemma-1/x", "lemma-1/square")]
)
def test_an_unknown_id_lists_the_known_ones(verify, name, known):
    status, output = verify(name)
    assert status == 2
    assert f"no result or step {name}: choose from {known}" in output
