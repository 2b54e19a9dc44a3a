"""What the theorems on suprema and probabilities ask for, and what they refuse."""

import pytest

import symbolic_dkl.core.theorems  # noqa: F401  (registers the theorems)
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import THEOREMS, state
from symbolic_dkl.core.syntax.logic import conjuncts, eq, le, ne
from symbolic_dkl.core.syntax.terms import FALSE, OO, TRUE, call, subterms, var

x, t = var("x"), var("t")


def formula(source):
    declared = {"integers": ["m", "j", "N"], "functions": ["f"], "random": ["X", "Z", "N"]}
    return read_claim({"claim": source, **declared}).goal


def value(source):
    return formula(f"{source} <= 0").args[0]


OVER_A_SET, OVER_A_RANGE = value("Sup(f(h), (h, H))"), value("Sup(a[j], (j, 1, m))")
UNBOUNDED, INTEGER_MEMBERS = value("Sup(j, (j, 1, oo))"), value("Sup(f(j), (j, H))")
TAIL, MEAN = value("Probability(X > t)"), value("Expectation(X)")


def premises(name, *args):
    return {part for premise in state(name, args).premises for part in conjuncts(premise)}


@pytest.mark.parametrize("extremum", [OVER_A_SET, UNBOUNDED])
def test_an_endless_supremum_must_be_finite(extremum):
    assert converges(extremum) in premises("bounds_member", extremum, value("m"))
    assert converges(extremum) in premises("bounds_members", extremum)
    assert converges(extremum) in premises("approached", extremum, le(x, 1), x)


def test_a_member_must_lie_in_the_range():
    assert call("In", t, OVER_A_SET.args[1]) in premises("bounds_member", OVER_A_SET, t)
    assert formula("3 <= m") in premises("bounds_member", OVER_A_RANGE, value("3"))


@pytest.mark.parametrize(
    ("name", "args"),
    [("some_member", (FALSE,)), ("best_bound", (t,)), ("attained", (FALSE,)), ("approached", (le(x, 1), x))],
)
def test_the_range_must_not_be_empty(name, args):
    assert formula("1 <= m") in premises(name, OVER_A_RANGE, *args)


def test_a_set_need_not_hold_an_integer():
    assert converges(INTEGER_MEMBERS) in premises("some_member", INTEGER_MEMBERS, FALSE)


def test_a_bound_is_not_captured():
    j = OVER_A_RANGE.bound
    assert j in state("best_bound", (OVER_A_RANGE, j)).premises[-1].free


def test_an_infimum_turns_the_bound_round():
    lowest = value("Inf(f(h), (h, H))")
    assert le(t, lowest) in conjuncts(state("best_bound", (lowest, t)).conclusion)


def test_a_jump_does_not_pass_to_the_supremum():
    asked = state("approached", (OVER_A_SET, le(call("floor", x), 0), x)).premises[1]
    assert asked is FALSE or OVER_A_SET in subterms(asked)


def test_a_mean_must_exist_and_a_divisor_must_not_vanish():
    assert {converges(MEAN), ne(t, 0)} <= premises("taking_expectations", le(TAIL, MEAN / t), (TAIL, MEAN))


def test_only_one_factor_of_a_product_is_read_at_the_outcome():
    pointwise = state("taking_expectations", (le(MEAN * MEAN, 1), (MEAN,))).premises[1].args[0]
    assert pointwise is formula("Expectation(X)*X <= 1")


def test_a_probability_lies_in_the_unit_interval():
    assert {le(0, TAIL), le(TAIL, 1)} <= {*conjuncts(state("probability_as_expectation", (TAIL,)).conclusion)}


def test_an_endless_union_bound_must_converge():
    total = value("Sum(Probability(Z[j] > t), (j, 1, oo))")
    assert converges(total) in premises("union_bound", TAIL, total)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("attained", (OVER_A_SET, TRUE)),
        ("attained", (UNBOUNDED, TRUE)),
        ("approached", (OVER_A_SET, call("<", x, 1), x)),
        ("approached", (OVER_A_SET, le(value("m"), 1), value("m"))),
        ("best_bound", (UNBOUNDED, OO)),
        ("best_bound", (value("Sum(j, (j, 1, m))"), t)),
        ("bounds_member", (OVER_A_RANGE, t)),
        ("bounds_member", (value("Sup(Expectation(Z[j]), (j, 1, m))"), value("N"))),
        ("some_member", (formula("ForAll(f(j) > 0, (j, H))"), FALSE)),
        ("taking_expectations", (le(value("X") * TAIL, 1), (TAIL,))),
        ("taking_expectations", (ne(MEAN, 0), (MEAN,))),
        ("taking_expectations", (eq(t, 0), (t,))),
        ("probability_as_expectation", (MEAN,)),
        ("union_bound", (TAIL, value("Sum(Probability(Z[j] > t), (j, 1, N))"))),
        ("union_bound", (TAIL, value("Sum(Expectation(Z[j]), (j, 1, m))"))),
    ],
)
def test_it_refuses(name, args):
    assert name in THEOREMS
    with pytest.raises(Refused):
        state(name, args)
