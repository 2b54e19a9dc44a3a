"""Inputs on which a tactic once crashed."""

from flint import fmpq

from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.kernel.rules import sequent, verify
from symbolic_dkl.core.semantics.meaning import eventually
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import TRUE
from symbolic_dkl.counterexamples.probe import Probe, Session
from symbolic_dkl.prover.engine.arithmetic.solver import solve
from symbolic_dkl.prover.engine.context import Context, Effort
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


def test_a_coordinate_may_hold_a_sum():
    point = {parse("x"): fmpq(3), parse("y"): parse("Sum(k*x, (k, 1, 2))")}
    assert Probe(point, Session(lambda steps: None, 64, 15, None)).value(parse("y")) == 9
