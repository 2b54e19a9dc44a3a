"""Inputs on which a tactic once crashed."""

from flint import fmpq
from support import verdict

from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.kernel.rules import sequent, verify
from symbolic_dkl.core.semantics.meaning import eventually
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import TRUE
from symbolic_dkl.counterexamples.probe import Probe, Session
from symbolic_dkl.prover.engine.arithmetic.solver import solve
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.procedures.limits.expanding import by_expansion
from symbolic_dkl.prover.strategy import new_search


def empty_context():
    search = new_search(1000)
    return Context(search, search.nothing_known, Effort.ROUTINE)


def test_a_model_with_more_digits_than_python_converts_is_read():
    answer = solve(empty_context(), Problem(parse("x < 10**5000"), [], (), "smt"), 1000)
    assert answer.model.holds(parse("x >= 10**5000"))


def test_what_trivially_holds_nearby_needs_no_expansion():
    goal = eventually(parse("Limit(t, t, 0)"), TRUE)
    assert verify(by_expansion(empty_context(), goal), sequent(goal)) == ()


def test_a_mean_of_a_mean_is_rewritten_only_as_the_core_can_retrace():
    equation = Fact(parse("Expectation(-1) == -1"))
    once, twice = parse("Expectation(-1) <= c"), parse("Expectation(Expectation(-1)) <= c")
    assert empty_context().rewritten(once, [equation])[0] is parse("-1 <= c")
    assert empty_context().rewritten(twice, [equation])[0] is twice


def test_a_function_of_infinity_is_undefined():
    assert {verdict(claim) for claim in ("log(oo) > 1", "exp(-oo) == 0")} == {"undefined"}


def test_a_coordinate_may_hold_a_sum():
    point = {parse("x"): fmpq(3), parse("y"): parse("Sum(k*x, (k, 1, 2))")}
    assert Probe(point, Session(lambda steps: None, 64, 15, None)).value(parse("y")) == 9
