"""One outcome and all outcomes, and what a claim takes to be finite."""

import pytest
from support import claim_of, decided, verdict

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import obligation
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.semantics.premises import assumed_finite, finiteness
from symbolic_dkl.core.syntax.logic import surely
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import replace

KNOWN = Proof("assumption")
AT_ANY_OUTCOME = Proof("outcome", (), (KNOWN,))


def read(source):
    return parse(source, Declarations(random=("X", "Y")))


def test_sure_facts_hold_at_any_outcome():
    goal = surely(read("X > 0 or Y > 0"))
    proof = Proof("outcome", (), (Proof("otherwise", (read("X > 0"),), (KNOWN,)),))
    assert verify(proof, sequent(goal, surely(read("X > 0")))) == ()


def test_a_fact_about_this_outcome_says_nothing_of_another():
    with pytest.raises(Refused):
        verify(AT_ANY_OUTCOME, sequent(surely(read("X > 0")), read("X > 0")))


def test_the_rule_needs_a_goal_about_every_outcome():
    with pytest.raises(Refused):
        verify(AT_ANY_OUTCOME, sequent(read("not X > 0"), surely(read("X > 0"))))


def test_every_outcome_includes_this_one():
    sure = surely(read("X > 0"))
    assert verify(Proof("apply", ("this_outcome", sure), (KNOWN,)), sequent(read("X > 0"), sure)) == ()
    denial = read("not X > 0")
    with pytest.raises(Refused):
        verify(Proof("apply", ("this_outcome", denial), (KNOWN,)), sequent(read("X > 0"), denial))


def test_only_what_is_constant_is_exchanged_under_an_expectation():
    variance = read("Expectation((X - Expectation(X))**2)")
    assert replace(variance, read("Expectation(X)"), read("m")) is read("Expectation((X - m)**2)")
    assert replace(variance, read("X"), read("m")) is variance
    assert replace(surely(read("X > c")), read("c"), read("Y")) is surely(read("X > c"))


@pytest.mark.parametrize(
    ("source", "assumed"),
    [
        ("Expectation(X + Y) > Variance(X)", ["Expectation(X + Y)", "Variance(X)"]),
        ("Sum(Expectation(X[i]), (i, 1, 3)) > 0", ["Expectation(X[i])"]),
        ("Expectation(Sup(h*X, (h, H))) > 0", ["Sup(h*X, (h, H))", "Expectation(Sup(h*X, (h, H)))"]),
        ("Sup(a[k], (k, 1, oo)) > 0", ["Sup(a[k], (k, 1, oo))"]),
        ("Sup(k*x, (k, 1, oo)) > 0", []),
        ("Sum(a[k], (k, 1, oo)) > 0", []),
        ("Expectation(X) < oo", []),
    ],
)
def test_what_is_assumed_finite(source, assumed):
    assert [str(process) for process in assumed_finite(claim_of(source, random="X Y"))] == assumed


def test_an_expectation_is_assumed_finite_only_where_it_is_read():
    claim = claim_of("Piecewise((Expectation(exp(s*X)), s < 1), (0, True)) >= 0", random="X")
    assert str(finiteness(claim)) == "s >= 1 or Converges(Expectation(exp(s*X)))"


def test_being_finite_is_not_being_defined():
    assert verdict("Expectation(1/X) == Expectation(1/X)", random="X") != "proved"
    result = decided("Expectation(1/X) == Expectation(1/X)", "0 < X", random="X")
    assert (result.verdict, result.record()["assumes"]) == ("proved", ["Expectation(1/X)"])


def test_finiteness_is_no_hypothesis_that_could_make_a_claim_vacuous():
    claim = claim_of("Expectation(X) > 0", random="X")
    assert finiteness(claim) in obligation(claim, "proved", {}).facts
    assert not obligation(claim, "vacuous", {}).facts
