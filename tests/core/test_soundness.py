"""The core against an independent evaluator. SOUNDNESS_SCALE multiplies the number of examples."""

import os
from contextlib import suppress

import pytest
import reference_values as reference
from hypothesis import given, settings
from reference_values import Unclear, Undefined, outcome, randoms, real, value

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.algebra.normal import Normaliser
from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, eq, negation
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import call

SCALE = int(os.environ.get("SOUNDNESS_SCALE", "1"))


def examples(count):
    return settings(max_examples=count * SCALE)


def truthful(random, point):
    """A normaliser that is granted only what holds at the point, though not always all of it."""
    share = random.choice([1, 1, 0.8, 0.5])
    spent = []

    def spend(steps):
        spent.append(steps)
        require(sum(spent) < 300, "the expansion is too long for a test")

    return Normaliser(lambda condition: outcome(condition, point) is True and random.random() < share, spend)


def value_if_clear(term, point):
    with suppress(Undefined, Unclear):
        return real(value(term, point))


@examples(150)
@given(randoms)
def test_the_normaliser_keeps_values(random):
    term = reference.number(random, random.randint(1, 4))
    for point in (reference.point(random) for _ in range(4)):
        if (before := value_if_clear(term, point)) is not None:
            with suppress(Refused, Unclear):
                normal = truthful(random, point).term(
                    term, random.choice(["expanded", "together", "factored"])
                )
                assert abs(real(value(normal, point)) - before) < 1e-25, (term, normal, point)


@examples(150)
@given(randoms)
def test_rearranging_keeps_truth(random):
    formula = reference.relation(random, random.randint(1, 3))
    for point in (reference.point(random) for _ in range(4)):
        if (before := outcome(formula, point)) in (True, False):
            with suppress(Refused):
                normal = truthful(random, point).formula(formula, random.choice(["cleared", "factored"]))
                assert outcome(normal, point) in (before, None), (formula, normal, point)


@examples(300)
@given(randoms)
def test_defined_is_exact(random):
    formula = reference.relation(random, 3)
    if random.random() < 0.3:
        formula = call(random.choice(["and", "or"]), call("not", reference.relation(random, 1)), formula)
    for point in (reference.point(random) for _ in range(4)):
        if (found := outcome(formula, point)) is not None:
            assert outcome(defined(formula), point) in (found != "undefined", None), (formula, point)


@examples(60)
@given(randoms)
def test_z3_allows_what_holds_at_a_point(random):
    formula, point = reference.relation(random, 2), reference.point(random)
    found = outcome(formula, point)
    facts = [eq(name, number) for name, number in point.items()]
    if found in (True, False):
        false = negation(formula) if found else formula
        problem = Problem(false, facts, (), random.choice(["smt", "integers"]))
        assert problem.solve(20_000, 2)[0] != "unsat", (formula, point)


def likely_claim(random):
    """A relation that survives a few points, or a law with its conditions taken for granted."""
    hypotheses = tuple(reference.relation(random, 0) for _ in range(random.randint(0, 2)))
    for _ in range(30):
        goal = reference.relation(random, 2)
        if random.random() < 0.1:
            with suppress(Refused):
                goal = eq(
                    goal.args[0], truthful(random, reference.point(random)).term(goal.args[0], "expanded")
                )
        if all(outcome(goal, reference.point(random)) in (True, None) for _ in range(5)):
            break
    return Claim(goal, hypotheses, reference.DECLARED)


@examples(40)
@given(randoms)
def test_no_verdict_is_contradicted(random):
    claim = likely_claim(random)
    result = next(decide(claim, 0.3))
    if result.verdict in ("proved", "vacuous"):
        for point in (reference.point(random) for _ in range(40)):
            if outcome(all_of(*claim.given), point) is True:
                assert result.verdict == "proved" and outcome(claim.goal, point) in (True, None), (
                    claim,
                    point,
                )
    elif result.verdict in ("refuted", "undefined"):
        with suppress(Unclear):
            point = {name: value(parse(result.witness[name.name]), {}) for name in claim.variables}
            assert all(outcome(hypothesis, point) in (True, None) for hypothesis in claim.given), claim
            assert outcome(claim.goal, point) in (None, result.verdict == "undefined" and "undefined"), claim


@pytest.mark.parametrize(
    ("source", "granted", "expected"),
    [
        ("x/x", "x != 0", "1"),
        ("sqrt(x)**2", "x >= 0", "x"),
        ("Abs(x)", "x <= 0", "-x"),
        ("exp(log(x))", "x > 0", "x"),
        ("0**x", "x > 0", "0"),
        ("Max(x, y) - y", "x <= y", "0"),
        ("tan(x)*cos(x)", "cos(x) != 0", "sin(x)"),
    ],
)
def test_a_law_is_used_only_under_its_condition(source, granted, expected):
    for oracle, applies in ((lambda condition: condition is parse(granted), True), (lambda _: False, False)):
        assert (Normaliser(oracle).term(parse(source), "expanded") is parse(expected)) is applies
