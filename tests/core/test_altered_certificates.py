"""A certificate holds for its own claim, verdict and witness, and for no false variant of them."""

import copy
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import claim_of, decided, verdict

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import Certificate, accept, replay
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import defined, specialised
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import FALSE, ZERO, term, var

# True for all positive integers a and b, and false without any one hypothesis.
FAMILIES = [
    ("log({a} + x) <= x + {a} - 1", "x > -{a}"),
    ("x + {a}**2/x >= 2*{a}", "x > 0"),
    ("sqrt({a}*x*y) == sqrt({a}*x)*sqrt(y)", "x >= 0", "y >= 0"),
    ("(x**2 - {a}**2)/(x - {a}) == x + {a}", "x != {a}"),
    ("exp({a}*x) + {b} < exp({a}*y) + {b}", "x < y"),
    ("x*y > {a}*{b}", "x > {a}", "y > {b}"),
]


@cache
def proved(family, a, b):
    record = decided(*(source.format(a=a, b=b) for source in family)).record()
    assert record["verdict"] == "proved"
    replay(record)
    return record


records = st.builds(proved, st.sampled_from(FAMILIES), st.integers(1, 3), st.integers(1, 2))


def refused(record, **changes):
    try:
        replay({**record, **changes})
    except Refused:
        return True
    return False


@settings(max_examples=20)
@given(records)
def test_another_claim_or_verdict_is_refused(record):
    assert refused(record, claim=f"not ({record['claim']})")
    for dropped in record["given"]:
        assert refused(record, given=[kept for kept in record["given"] if kept != dropped])
    for other in ("vacuous", "refuted", "undefined", "supported"):
        assert refused(record, verdict=other, witness={"x": "5", "y": "6"})


@settings(max_examples=60)
@given(records, st.data())
def test_a_broken_step_is_refused(record, data):
    certificate = copy.deepcopy(record["certificate"])
    step = data.draw(st.sampled_from(certificate["steps"]))
    rule, args, children = step
    broken = [["cases" if rule != "cases" else "fix", [], children], [rule, args, [*children, 0]]]
    broken += [[rule, args, children[1:]]] * bool(children) + [[rule, args[:-1], children]] * bool(args)
    step[:] = data.draw(st.sampled_from(broken))
    assert refused(record, certificate=certificate)


@settings(max_examples=100)
@given(records, st.data())
def test_no_alteration_makes_up_for_a_hypothesis(record, data):
    certificate = copy.deepcopy(record["certificate"])
    rows = certificate[data.draw(st.sampled_from(["terms", "steps"]))]
    target = data.draw(st.integers(0, len(rows) - 1))
    rows[target] = rows[data.draw(st.integers(0, target))]
    assert refused(record, certificate=certificate, given=record["given"][1:])


@pytest.mark.parametrize("certificate", [None, [], {}, {"version": 1, "terms": [], "steps": []}])
def test_a_malformed_certificate_is_refused(certificate):
    assert refused(proved(FAMILIES[1], 1, 1), certificate=certificate)


def test_an_unknown_version_is_refused():
    record = proved(FAMILIES[1], 1, 1)
    assert refused(record, certificate={**record["certificate"], "version": 2})


@pytest.mark.parametrize(
    "text", ["2", "1/2", "oo", "-oo", "1/0", "0*log(0)", "y", "a[0]", "0 < 1", "", 0, None]
)
def test_a_witness_must_be_a_number_of_its_sort_that_breaks_the_claim(text):
    record = decided("n**2 > n", integers="n").record()
    assert record["verdict"] == "refuted" and not refused(record)
    assert refused(record, witness={"n": text})


def test_a_witness_must_meet_the_hypotheses_and_name_every_variable():
    record = decided("x > 0").record()
    assert not refused(record)
    assert refused(record, given=["x > 1"]) and refused(record, witness={})
    assert refused(record, verdict="undefined")


def test_a_witness_does_not_turn_a_guard_into_a_chain():
    claim = claim_of("(x > 0 and y > log(x)) or x < 1 or y <= log(x)")
    with pytest.raises(Refused):
        accept(claim, Certificate("undefined", Proof("assumption"), {"x": "-1", "y": "0"}))
    assert defined(parse("-1 > 0 > log(-1)")) is FALSE
    assert defined(specialised(claim.goal, {var("x"): term(-1), var("y"): ZERO})) is not FALSE


@pytest.mark.parametrize(
    "source",
    [
        "Sup(k, (k, 1, oo)) < oo",
        "Inf(h, (h, H)) > -oo",
        "Expectation(X) < oo",
        "Variance(X) < oo",
        "Probability(log(X) > 0) < oo",
    ],
)
def test_what_may_not_exist_is_not_taken_for_a_number(source):
    claim = claim_of(source, random="X")
    assert {"Converges", "Surely"} & {part.op for part in conjuncts(defined(claim.goal))}
    assert verdict(source, random="X") != "proved"
