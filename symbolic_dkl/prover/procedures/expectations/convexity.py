"""Jensen's inequality by the tangent at the mean, and its reverse by a chord."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import MIRRORED, ge, lt, surely
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call, replace, substitute, subterms, var
from symbolic_dkl.core.theorems.convexity import slope
from symbolic_dkl.core.theorems.expectations import Parts, combination, expectation
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.shapes import ORDERS
from symbolic_dkl.prover.general.abstraction import with_names
from symbolic_dkl.prover.procedures.expectations.comparison import linear_parts
from symbolic_dkl.prover.procedures.expectations.estimates import ends_of
from symbolic_dkl.prover.procedures.expectations.existence import applied, exists
from symbolic_dkl.prover.procedures.expectations.outcomes import as_numbers, at_any_outcome, leaves, moments
from symbolic_dkl.prover.procedures.expectations.values import equations_for

STEPS = 1200


def _arguments(body: Term, others: list[Term], x: Term) -> Iterator[Term]:
    """Random terms of which the body is a fixed function: first those whose expectation is written."""
    inside = [node for node in subterms(body, under_binders=False) if node is not body and node.varies]
    for node in sorted(inside, key=lambda node: (node not in others, -node.size)):
        if node.sort.fits(Sort.REAL) and not replace(body, node, x).varies:
            yield node


def _slope(f: Term, x: Term) -> Term:
    """The derivative, or at a kink one of the two."""
    if f.op == "Abs":
        return _slope(call("Max", f.args[0], -f.args[0]), x)
    if f.op in ("Max", "Min") and len(f.args) == 2:
        first, second = f.args if f.op == "Max" else f.args[::-1]
        return call("Piecewise", _slope(first, x), ge(*f.args), _slope(second, x))
    return derivative(f, x)


def _averaged(context: Context, curve: Parts, line: Parts, relation: str, named: list[Term]) -> Fact | None:
    """A curve against a line, pointwise and then in expectation."""
    args = (curve, line, relation)
    *existence, sure = state("monotonicity_of_expectation", args).premises
    proofs = [exists(context, part.args[0]) if part.args else ASSUMPTION for part in existence]
    if None in proofs:
        return None
    with context.search.at_most(STEPS * context.effort), as_numbers(context, moments(sure)):
        if proof := with_names(at_any_outcome(context, sure), sure.args[0], named):
            premises = (*filter(None, proofs), Proof("outcome", (), (proof,)))
            return by("monotonicity_of_expectation", *args, premises=premises)
    return None


def _bending(context: Context, f: Term, x: Term, argument: Term) -> tuple[str, ...]:
    """How the function should compare with its tangents."""
    if any(node.op in ("apply", "index") and x in node.free for node in subterms(f)):
        return ()
    if f.op in ("Abs", "Max", "Min"):
        return ("<=",) if f.op == "Min" else (">=",)
    curvature = substitute(derivative(derivative(f, x), x), {x: argument})
    there = at_any_outcome(context, argument)
    return tuple(op for op in (">=", "<=") if there.plausible(call(op, curvature, ZERO)))


def _functions(context: Context, body: Term, others: list[Term]) -> Iterator[tuple[Term, Term, Term, str]]:
    x = context.fresh(var("x"), body)
    for argument in islice(_arguments(body, others, x), 1):
        f = replace(body, argument, x)
        try:
            yield from ((f, x, argument, op) for op in _bending(context, f, x, argument))
        except Refused:
            continue


def supporting_lines(context: Context, body: Term) -> Iterator[Fact]:
    """Jensen's inequality for a function that is declared convex."""
    if body.op != "apply" or len(body.args) != 1 or not body.args[0].sort.fits(Sort.REAL):
        return
    argument, centre = body.args[0], expectation(body.args[0])
    for convex in (fact for fact in context.facts if fact.op == "Convex" and fact.args[0].name == body.name):
        support, height = by("convex_support", convex, centre, argument), body.with_args((centre,))
        line = ((ONE, height), (slope(convex, centre), argument), (-slope(convex, centre), centre))
        sure = Fact(surely(support.formula), Proof("outcome", (), (support.proof,)))
        proof = exists(context, centre)
        there = context.assuming(sure.formula)
        if proof and (fact := applied(there, "monotonicity_of_expectation", ((ONE, body),), line, ">=")):
            yield from _restated(context, Fact(fact.formula, have([sure], fact.proof)), height)


def _restated(context: Context, fact: Fact, height: Term) -> Iterator[Fact]:
    """A comparison with the mean of a tangent, without the terms that cancel."""
    plain = fact.formula.with_args((fact.formula.args[0], height))
    if proof := combine(context, plain, [fact]):
        yield Fact(plain, proof)


def tangents(context: Context, body: Term, others: list[Term]) -> Iterator[Fact]:
    yield from supporting_lines(context, body)
    for f, x, argument, relation in _functions(context, body, others):
        centre = expectation(argument)
        height, rate = (substitute(part, {x: centre}) for part in (f, _slope(f, x)))
        line = ((ONE, height), (rate, argument), (-rate, centre))
        if fact := _averaged(context, ((ONE, body),), line, relation, [argument, centre]):
            yield from _restated(context, fact, height)
            return


def tilted(context: Context, goal: Term) -> Iterator[Fact]:
    """The goal's two sides compared pointwise, up to a linear term whose mean is given."""
    left, right = map(linear_parts, goal.args)
    if goal.op not in ORDERS or left is None or right is None:
        return
    gap = combination(left) - combination(right)
    x, random = context.fresh(var("x"), gap), leaves(gap)
    if len(random) != 1 or random[0].sort is Sort.VECTOR or gap.binders:
        return
    centre, _ = context.rewritten(expectation(random[0]), equations_for(context, expectation(random[0])))
    if not moments(centre):
        with suppress(Refused):
            rate = context.simplified(substitute(derivative(replace(gap, random[0], x), x), {x: centre}))[0]
            line = (*right, (rate, random[0]), (-rate, centre))
            if fact := _averaged(context, left, line, goal.op, random):
                yield fact


def chords(context: Context, body: Term) -> Iterator[Fact]:
    for f, x, argument, relation in _functions(context, body, leaves(body)):
        if (ends := ends_of(context, argument)) and context.quickly(lt(*ends)):
            a, b = ends
            left, right = (substitute(f, {x: end}) for end in ends)
            line = ((ONE, (b * left - a * right) / (b - a)), ((right - left) / (b - a), argument))
            if fact := _averaged(context, ((ONE, body),), line, MIRRORED[relation], [argument]):
                yield fact
                return
