"""Lines that bound a curved term, other than its tangent at the mean."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import MIRRORED, lt
from symbolic_dkl.core.syntax.terms import ONE, Term, replace, substitute, var
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import ORDERS, Parts, combination, linear_in
from symbolic_dkl.prover.engine.subgoals import applied, at_any_outcome
from symbolic_dkl.prover.general.convexity import about_numbers, curve_of
from symbolic_dkl.prover.procedures.expectations.estimates import ends_of
from symbolic_dkl.prover.procedures.expectations.outcomes import leaves, moments
from symbolic_dkl.prover.procedures.expectations.values import equations_for


def _averaged(
    context: Context, curve: Parts, line: Parts, relation: str, points: list[Term]
) -> Iterator[Fact]:
    def then(there: Context, goal: Term) -> Proof | None:
        return about_numbers(there, goal, points) if goal.op in ORDERS else there.subgoal(goal)

    yield from filter(
        None, [applied(context, "monotonicity_of_expectation", curve, line, relation, then=then)]
    )


def tilted(context: Context, goal: Term) -> Iterator[Fact]:
    """The goal's two sides compared pointwise, up to a linear term whose mean is given."""
    sides = (linear_in(side, lambda node: node.op == "Expectation") for side in goal.args)
    left, right = ((*((c, mean.args[0]) for c, mean in parts), (ONE, rest)) for parts, rest in sides)
    gap = combination(left) - combination(right)
    x, random = context.fresh(var("x"), gap), leaves(gap)
    if goal.op not in ORDERS or len(random) != 1 or not random[0].is_number or gap.binders or moments(gap):
        return
    centre, _ = context.rewritten(expectation(random[0]), equations_for(context, expectation(random[0])))
    if not moments(centre):
        with suppress(Refused):
            rate = context.simplified(substitute(derivative(replace(gap, random[0], x), x), {x: centre}))[0]
            yield from _averaged(context, left, (*right, (rate, random[0]), (-rate, centre)), goal.op, random)


def chords(context: Context, body: Term) -> Iterator[Fact]:
    curve = curve_of(context, body, lambda part: part.varies, leaves(body))
    if curve and (ends := ends_of(context, curve.argument)) and context.quickly(lt(*ends)):
        (a, b), (left, right) = ends, map(curve.at, ends)
        line = ((ONE, (b * left - a * right) / (b - a)), ((right - left) / (b - a), curve.argument))
        for side in curve.sides(at_any_outcome(context)):
            yield from _averaged(context, ((ONE, body),), line, MIRRORED[side], [curve.argument])
