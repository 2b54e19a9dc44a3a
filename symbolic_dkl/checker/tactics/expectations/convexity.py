"""Jensen's inequality by the tangent at the mean, and its reverse by a chord."""

from collections.abc import Iterator
from itertools import islice

from symbolic_dkl.checker.context import Context
from symbolic_dkl.checker.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.checker.tactics.expectations.estimates import ends_of
from symbolic_dkl.checker.tactics.expectations.existence import exists
from symbolic_dkl.checker.tactics.expectations.outcomes import as_numbers, at_any_outcome, leaves, moments
from symbolic_dkl.checker.tactics.opaque import with_names
from symbolic_dkl.core.derivatives import derivative
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.logic import ge, lt
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.sorts import Sort
from symbolic_dkl.core.terms import ONE, ZERO, Term, call, replace, substitute, subterms, var
from symbolic_dkl.core.theorem import state
from symbolic_dkl.core.theorems.expectations import Parts, expectation

STEPS = 1200


def _arguments(body: Term, others: list[Term], x: Term) -> Iterator[Term]:
    """Random terms of which the body is a fixed function: first those whose expectation is written."""
    inside = [node for node in subterms(body, under_binders=False) if node is not body and node.varies]
    for node in sorted(inside[::-1], key=lambda node: node not in others):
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


def _averaged(context: Context, body: Term, line: Parts, relation: str, named: list[Term]) -> Fact | None:
    """The body against a line, pointwise and then in expectation."""
    args = (((ONE, body),), line, relation)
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


def tangents(context: Context, body: Term, others: list[Term]) -> Iterator[Fact]:
    for f, x, argument, relation in _functions(context, body, others):
        centre = expectation(argument)
        height, slope = (substitute(part, {x: centre}) for part in (f, _slope(f, x)))
        line = ((ONE, height), (slope, argument), (-slope, centre))
        if fact := _averaged(context, body, line, relation, [argument, centre]):
            plain = call(relation, expectation(body), height)
            if proof := context.only([fact.formula]).quickly(plain):
                yield Fact(plain, have([fact], proof.proof))
                return


def chords(context: Context, body: Term) -> Iterator[Fact]:
    for f, x, argument, relation in _functions(context, body, leaves(body)):
        if (ends := ends_of(context, argument)) and context.quickly(lt(*ends)):
            a, b = ends
            left, right = (substitute(f, {x: end}) for end in ends)
            line = ((ONE, (b * left - a * right) / (b - a)), ((right - left) / (b - a), argument))
            if fact := _averaged(context, body, line, "<=" if relation == ">=" else ">=", [argument]):
                yield fact
                return
