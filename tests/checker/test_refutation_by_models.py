"""Abstract claims are refuted by finite models, which the core checks and a reader can follow."""

import pytest
import sympy
from faulty_steps import REFUTED, UNDEFINED, record

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.counterexamples.certify import certify_one_of
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified

COIN = {"Probability": "[1/2, 1/2]"}
TWO_COINS = {"Probability": "[1/4, 1/4, 1/4, 1/4]"}


def decided(line):
    return list(decide(read_claim(record(line)), 5))[-1]


def judged(line, witness):
    """The verdict that the core grants for this very witness, or None."""
    claim = read_claim(record(line))
    for verdict in ("refuted", "undefined"):
        if certificate := certify_one_of(claim, [witness], verdict, new_search(20_000), Effort.ROUTINE):
            return certified(claim, certificate)
    return None


@pytest.mark.parametrize("line", REFUTED + UNDEFINED)
def test_a_faulty_step_is_caught_replayed_and_shown(line):
    result = decided(line)
    assert result.verdict == ("refuted" if line in REFUTED else "undefined")
    replay(result.record())
    assert "in this model" in str(result)
    assert "<dt>model</dt>" in result._repr_html_()
    assert str(result.explain()).count("\n") >= 1
    assert len(result.sympy_witness) == len(result.witness)


@pytest.mark.parametrize(
    "line",
    [
        "f(Expectation(X)) <= Expectation(f(X)) | Convex(f) | f:f r:X",
        "Expectation(X*Y) == Expectation(X)*Expectation(Y) | Independent(X, Y) | r:X,Y",
        "f(x) == f(y) | x == y | f:f",
        "f(2) <= 4 | ForAll(f(x) <= x**2, x) | f:f",
    ],
)
def test_a_true_claim_has_no_model(line):
    claim, search = read_claim(record(line)), new_search(50_000)
    assert not any(find_fault(claim, search, effort) for effort in (Effort.ROUTINE, Effort.THOROUGH))


# A claim, a model that refutes it, and changes each of which spoils the model.
ALTERED = [
    (
        "Sum(V[t] - V[t + 1], (t, 1, T)) <= V[1] | T >= 1 | i:T",
        {"T": "1", "V[1]": "0", "V[2]": "-1"},
        [
            {"T": "2"},
            {"T": "3/2"},
            {"V[2]": "0"},
            {"V[2]": "-oo"},
            {"V[2]": "1/0"},
            {"V[2]": "x"},
            {"V": "1"},
            {"V[02]": "0"},
        ],
    ),
    (
        "Expectation(X)**2 >= Expectation(X**2) | X >= 0 | r:X",
        {**COIN, "X": "[0, 2]"},
        [
            *({"Probability": p} for p in ("[1/2, 1/3]", "[1]", "1", "[1/4, 1/4, 1/2]")),
            *({"X": x} for x in ("[2, -2]", "[0]", "[0, 2, 2]", "[0, (2,)]", "[0, 1 < 2]")),
        ],
    ),
    ("X >= 0 | | r:X", {**COIN, "X": "[1, -1]"}, [{"Probability": "[1, 0]"}, {"Probability": "[2, -1]"}]),
    ("Variance(c*X) == 0 | | r:X", {**COIN, "X": "[0, 1]", "c": "1"}, [{"c": "[1, 1]"}]),
    (
        "inner(u, v) == 0 | u == 2*v | v:u,v",
        {"u": "(2, 0)", "v": "(1, 0)"},
        [{"u": "(2, 1)"}, {"u": "(2,)"}, {"u": "2"}, {"u": "(2, 0, 0)"}, {"u": "((2, 0), 0)"}],
    ),
    (
        "f(1) <= f(0) | Convex(f) | f:f",
        {"f": "Lambda(z, z**2)"},
        [
            {"f": body}
            for body in (
                "Lambda(z, z**3)",
                "Lambda(z, 2*z - z**2)",
                "Lambda(z, Piecewise((1, z == 1), (0, True)))",
                "Lambda((y, z), z)",
                "Lambda(z, z + y)",
                "__import__('os')",
            )
        ],
    ),
    ("f(0) >= 1 | | f:f", {"f": "Lambda(z, z)"}, [{"f": "Lambda(z, 1/z)"}, {"f": "Lambda(z, sqrt(z))"}]),
    ("f(0) >= 1 | | f:f i:f", {"f": "Lambda(z, floor(z))"}, [{"f": "Lambda(z, 1/2)"}]),
    ("f(1) <= 0 | ForAll(f(x) >= 0, x) | f:f", {"f": "Lambda(z, z**2)"}, [{"f": "Lambda(z, z)"}]),
    (
        "F(u) <= 0 | ForAll(F(w) >= 0, w) | f:F v:u,w",
        {"u": "(1, 0)", "F": "Lambda(z, norm(z)**2)"},
        [{"F": "Lambda(z, inner(z, (1, 0))**2 + inner(z, (0, 1)))"}],
    ),
    (
        "Expectation(X*Y) == 0 | Independent(X, Y) | r:X,Y",
        {**TWO_COINS, "X": "[0, 1, 0, 1]", "Y": "[0, 0, 1, 1]"},
        [{"Y": "[0, 1, 1, 1]"}, {"Probability": "[1/8, 3/8, 1/4, 1/4]"}],
    ),
    (
        "Expectation(X*Y*Z) == 0 | Independent(X, Y, Z) | r:X,Y,Z",
        {**TWO_COINS, "X": "[1, 2, 1, 2]", "Y": "[1, 1, 2, 2]", "Z": "1"},
        [{"Z": "[1, 2, 2, 1]"}],
    ),
    ("Sup(f(h), (h, H)) <= 0 | | f:f", {"H": "{0, 1}", "f": "Lambda(z, z)"}, [{"H": "{}"}, {"H": "1"}]),
    ("Sup(h, (h, H)) <= 0 | | i:h", {"H": "{1}"}, [{"H": "{1/2}"}]),
    ("Sum(a[1], (i, 1, n)) <= 0 | | i:n", {"n": "1", "a[1]": "1"}, [{f"a[{i}]": "1" for i in range(600)}]),
]


@pytest.mark.parametrize(("line", "model", "changes"), ALTERED)
def test_an_altered_model_is_refused(line, model, changes):
    result = judged(line, model)
    assert result.verdict == "refuted"
    for altered in (*({**model, **change} for change in changes), dict(list(model.items())[:-1])):
        assert judged(line, altered) is None, altered
        with pytest.raises(Refused):
            replay({**result.record(), "witness": altered})


@pytest.mark.parametrize(
    ("line", "model", "verdict"),
    [
        ("f(log(x)) > 1 | | f:f", {"x": "0", "f": "Lambda(z, 0)"}, "undefined"),
        ("ForAll(1/a[i] < 0, (i, 1, 2)) | |", {"a[1]": "1", "a[2]": "0"}, "undefined"),
        ("1/X < 0 | | r:X", {**COIN, "X": "[1, 0]"}, "undefined"),
        ("a[1] > 0 and a[2] > log(a[1]) | |", {"a[1]": "0", "a[2]": "0"}, "refuted"),
        ("Sum(oo, (i, 1, 1)) < a[1] | |", {"a[1]": "0"}, "undefined"),
        ("Sup(a[i], (i, 1, 0)) < 0 | |", {}, "undefined"),
        ("Sum(a[i], (i, 1, 0)) < 0 | |", {}, "refuted"),
        (
            "Sum(1, (i, 1, Piecewise((1, log(a[1]) > 0 or 1 < 2), (2, True)))) < 0 | |",
            {"a[1]": "0"},
            "undefined",
        ),
        ("Integral(f(x), (x, 0, 1)) > 1 | | f:f", {"f": "Lambda(x, x)"}, "refuted"),
    ],
)
def test_a_claim_is_defined_in_a_model_exactly_where_it_is_as_written(line, model, verdict):
    assert judged(line, model).verdict == verdict


def test_a_model_can_be_checked_by_hand():
    line = "Expectation(f(X)) <= f(Expectation(X)) | Convex(f) | f:f r:X"
    result = judged(line, {**COIN, "X": "[0, 2]", "f": "Lambda(z, z**2)"})
    assert result.sides == (("Expectation(f(X))", "2"), ("f(Expectation(X))", "1"))
    assert str(result.written_out) == "1/2*0**2 + 1/2*2**2 <= (1/2*0 + 1/2*2)**2"
    assert "With probability 1/2, let X == 2." in str(result.explain())
    values = {str(name): value for name, value in result.sympy_witness.items()}
    assert values["X"] == [0, 2]
    assert values["f"](3) == 9
    assert values["Probability"] == [sympy.Rational(1, 2)] * 2
