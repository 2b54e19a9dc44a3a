"""Suprema against each other, and under an expectation."""

from itertools import permutations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import le, surely
from symbolic_dkl.core.syntax.terms import Term, body_at, call, order, replace
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import ordered, outer_subterms
from symbolic_dkl.prover.procedures.suprema.members import (
    first_member,
    points,
)
from symbolic_dkl.prover.procedures.suprema.positions import extrema
from symbolic_dkl.prover.procedures.suprema.steps import by_members, from_each

# Suprema are compared with each other only this near the main goal, and briefly.
MAX_DEPTH, STEPS = 2, 200


def comparison(context: Context, known: list[Term]) -> Fact | None:
    """That one of a few suprema over a range is below the sum of two others, or below another."""
    alike = [one for one in known if one.op == "Sup" and one.args[1:] == known[0].args[1:]]
    if context.depth > MAX_DEPTH or len(alike) > 3:
        return None
    wanted = [le(a, b + c) for a, b, c in permutations(alike, 3) if order(b) < order(c) < order(a)]
    wanted += [le(a, b) for a, b in permutations(sorted(alike, key=order), 2)]
    plain = context.only(fact for fact in context.facts if not extrema(fact))
    for formula in () if any(map(context.knows, wanted)) else wanted:
        with context.search.at_most(STEPS):
            if fact := Context(plain.search, plain.known, plain.effort, MAX_DEPTH + 1).fact(formula):
                return fact
    return None


def below_a_mean(context: Context, goal: Term) -> Proof | None:
    """The expectation of a supremum is at least that of any one term."""
    small, _, large = ordered(goal)
    means = [node for node in outer_subterms(large) if node.op == "Expectation" and extrema(node.args[0])]
    if not means or extrema(*(node.args[0] for node in outer_subterms(small) if node.op == "Expectation")):
        return None
    mean, extremum = means[0], extrema(means[0].args[0])[0]

    def at_one(inner: Context, wanted: Term) -> Proof | None:
        point = (points(inner, extremum, wanted) or [first_member(extremum)])[-1]
        one = mean.with_args((replace(mean.args[0], extremum, body_at(extremum, point)),))
        return from_each(inner, wanted, replace(wanted, mean, one), le(one, mean))

    if len(extremum.args) == 3:
        return at_one(context.deeper(), goal)
    return by_members(context, goal, "some_member", extremum, goal, then=at_one)


def convex_of_a_mean(context: Context, goal: Term) -> Proof | None:
    """Jensen's inequality for the exponential of an expected supremum: the start of a maximal inequality."""
    small, relation, large = ordered(goal)
    means = [node for node in outer_subterms(small) if node.op == "Expectation" and extrema(node.args[0])]
    if small.op != "exp" or len(means) != 1 or not large.binders:
        return None
    inside = replace(small, means[0], means[0].args[0])
    middle = call("Expectation", inside)
    if middle is large or not (facts := _dominated(context, inside, large)):
        return None
    inner = context.assuming(*(fact.formula for fact in facts)).deeper()
    # Claims about plain numbers do not pay for the import.
    from symbolic_dkl.prover.procedures.expectations.convexity import tangents

    jensen = next(tangents(inner, inside, [means[0].args[0]]), None)
    rest = jensen and inner.fact(call(relation, middle, large))
    proof = combine(inner, goal, [jensen, rest]) if jensen and rest else None
    return proof and have(facts, proof)


def _dominated(context: Context, body: Term, large: Term) -> list[Fact]:
    """That the body is integrable, being below what an expectation, or a sum of them, is taken of."""
    for node in outer_subterms(large):
        if node.op == "Sum" and node.args[0].op == "Expectation":
            majorant = node.with_args((node.args[0].args[0], *node.args[1:]))
        elif node.op == "Expectation":
            majorant = node.args[0]
        else:
            continue
        if (below := context.fact(surely(le(body, majorant)))) is None:
            return []
        finite = context.assuming(below.formula).apply("dominated_expectation", body, majorant)
        return [below, finite] if finite else []
    return []
