"""Jensen's inequality: a curve lies on one side of its tangent, and a mean keeps that order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from symbolic_dkl.core.algebra.regrouping import is_finite_sum
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.instantiation import head
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import ge, in_range
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, bind, body_at, call, replace, substitute, var
from symbolic_dkl.core.theorems.convexity import slope
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import Matcher, filled
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.regrouping import as_goal, regrouped
from symbolic_dkl.prover.engine.shapes import (
    ORDERS,
    Parts,
    combination,
    linear_in,
    multiplicands,
    pointwise_parts,
    processes,
    times,
    without,
)
from symbolic_dkl.prover.engine.subgoals import applied, at_any_outcome, at_point
from symbolic_dkl.prover.engine.universals import uses_in, with_instances
from symbolic_dkl.prover.engine.worlds import seems_false
from symbolic_dkl.prover.general.abstraction import with_names
from symbolic_dkl.prover.general.signs import positive

_STEPS_FOR_A_TANGENT = 1200


@dataclass(frozen=True)
class Curve:
    """A term as a fixed function of one of its parts: `shape`, with `argument` for `x`."""

    shape: Term
    x: Term
    argument: Term

    def at(self, point: Term) -> Term:
        return substitute(self.shape, {self.x: point})

    def declared_convex(self, context: Context) -> Term | None:
        facts = (
            f for f in context.facts if f.op == "Convex" and f.args[0].with_args((self.x,)) is self.shape
        )
        return next(facts, None)

    def tangent(self, context: Context, centre: Term) -> Parts:
        convex = self.declared_convex(context)
        rate = slope(convex, centre) if convex else substitute(_slope(self.shape, self.x), {self.x: centre})
        return (ONE, self.at(centre)), (rate, self.argument), (-rate, centre)

    def sides(self, context: Context) -> tuple[str, ...]:
        """How it may compare with its tangents."""
        if self.declared_convex(context) or self.shape.op in ("Abs", "Max", "Min"):
            return ("<=",) if self.shape.op == "Min" else (">=",)
        with suppress(Refused):
            if not any(self.x in use.free for use in uses_in(self.shape)):
                bend = substitute(derivative(derivative(self.shape, self.x), self.x), {self.x: self.argument})
                likely = [op for op in (">=", "<=") if context.plausible(call(op, bend, ZERO))]
                return tuple(op for op in likely if not seems_false(context, call(op, bend, ZERO)))
        return ()


def _slope(f: Term, x: Term) -> Term:
    """The derivative, or at a kink one of the two."""
    if f.op == "Abs":
        return _slope(call("Max", f.args[0], -f.args[0]), x)
    if f.op in ("Max", "Min") and len(f.args) == 2:
        first, second = f.args if f.op == "Max" else f.args[::-1]
        return call("Piecewise", _slope(first, x), ge(*f.args), _slope(second, x))
    return derivative(f, x)


def curve_of(
    context: Context, value: Term, moves: Callable[[Term], bool], liked: Sequence[Term] = ()
) -> Curve | None:
    """In one of the liked parts if that will do, and else in the largest."""
    x = context.fresh(var("x"), value)
    parts = (part for part in pointwise_parts(value)[:-1] if moves(part) and part.is_number)
    for part in sorted(parts, key=lambda part: (part not in liked, -part.size)):
        if not moves(shape := replace(value, part, x)):
            return Curve(shape, x, part) if linear_in(shape, {x}.__contains__)[1].free >= {x} else None
    return None


def about_numbers(context: Context, relation: Term, points: Sequence[Term]) -> Proof | None:
    """An inequality that holds whatever numbers the points are, within their bounds."""
    signs = [
        sign
        for point in points
        if (sign := positive(context, point, strict=True) or positive(context, point))
    ]
    there = context.having(signs)
    with context.search.at_most(_STEPS_FOR_A_TANGENT * context.effort):
        proof = with_names(there, relation, [point for point in points if point.args or point.random])
        return proof and have(signs, proof)
    return None


def beside_tangent(context: Context, curve: Curve, centre: Term, side: str) -> Fact | None:
    if convex := curve.declared_convex(context):
        return by("convex_support", convex, centre, curve.argument)
    relation = call(side, curve.at(curve.argument), combination(curve.tangent(context, centre)))
    proof = about_numbers(context, relation, (centre, curve.argument))
    return Fact(relation, proof) if proof else None


def _from_tangent(curve: Curve, centre: Term, side: str, context: Context, goal: Term) -> Proof | None:
    """A premise of the comparison. The one about the terms is the tangent's, up to a weight."""
    if goal.op not in ORDERS:
        return context.subgoal(goal)

    def weighted(there: Context, _: Term) -> Proof | None:
        if not (below := beside_tangent(there, curve, centre, side)):
            return None
        proof = as_goal(there, below, goal)
        return proof or ((rest := there.assuming(below.formula).subgoal(goal)) and have([below], rest))

    return with_instances(context, goal, weighted)


def jensen(context: Context, process: Term, nodes: Sequence[Term]) -> Iterator[Fact]:
    """For an expectation or a sum of a curved term. The nodes suggest where to put the tangent."""
    if process.op == "Expectation" and process.is_number:
        yield from _in_expectation(context, process, nodes)
    elif process.op == "Sum" and is_finite_sum(process) and process.is_number:
        yield from _in_a_sum(context, process, nodes)


def _in_expectation(context: Context, mean: Term, nodes: Sequence[Term]) -> Iterator[Fact]:
    bodies = [node.args[0] for node in nodes if node.op == "Expectation"]
    if not (curve := curve_of(context, mean.args[0], lambda part: part.varies, bodies)):
        return
    centre = call("Expectation", curve.argument)
    for side in curve.sides(at_any_outcome(context)):
        sides = ((ONE, mean.args[0]),), curve.tangent(context, centre)
        then = partial(_from_tangent, curve, centre, side)
        if fact := applied(context, "monotonicity_of_expectation", *sides, side, then=then):
            yield from filter(None, [regrouped(context, fact, call(side, mean, curve.at(centre)))])
            return


def _in_a_sum(context: Context, total: Term, nodes: Sequence[Term]) -> Iterator[Fact]:
    assert total.bound is not None
    k = context.fresh(total.bound, total, *nodes)
    factors = multiplicands(body_at(total, k))
    inside, _ = at_point(context, k, total, in_range(total, k))
    for value in (factor for factor in factors if k in factor.free):
        if not (curve := curve_of(context, value, lambda part: k in part.free)):
            continue
        matcher, weight = Matcher(frozenset({head(curve.x)})), times(*without(factors, [value]))
        written = (
            found for node in nodes if node.op == value.op for found in matcher.matches(curve.shape, node, {})
        )
        for centre in [filled(curve.x, found) for found in islice(written, 2)]:
            for side in curve.sides(inside):
                line = combination(curve.tangent(context, centre))
                sums = total, bind("Sum", k, times(weight, line), *total.args[1:])
                then = partial(_at_an_index, curve, k, centre, side)
                if fact := applied(context, "termwise", *sums[:: 1 if side == "<=" else -1], "<=", then=then):
                    yield fact
                    break


def _at_an_index(
    curve: Curve, k: Term, centre: Term, side: str, context: Context, goal: Term
) -> Proof | None:
    index = [
        v
        for v in goal.free
        if v.sort is Sort.INTEGER and v not in curve.shape.free | centre.free | curve.argument.free
    ]
    moved = substitute(curve.argument, {k: index[0]}) if k not in goal.free and index else curve.argument
    return _from_tangent(Curve(curve.shape, curve.x, moved), centre, side, context, goal)


def of_declared(context: Context, nodes: Sequence[Term]) -> Iterator[Fact]:
    """For a function that is declared convex, at each point that is written as a mean of others."""
    for convex in (fact for fact in context.facts if fact.op == "Convex"):
        name = convex.args[0].name
        points = [n.args[0] for n in nodes if (n.op, n.name, len(n.args)) == ("apply", name, 1)]
        for point in points:
            others = [other for other in points if other is not point and other.shape == point.shape]
            named = (f.args[f.args[0] is point] for f in context.facts if f.op == "==" and point in f.args)
            for mean in (point, *named):
                found = _over_a_range if any(map(is_finite_sum, processes(mean))) else _of_points
                yield from filter(None, [found(context, convex, point, mean, [*others, *processes(*nodes)])])
            if point.is_number and len(points) <= 4 and not processes(point):
                yield from (by("convex_support", convex, point, other) for other in others)


def _of_points(context: Context, convex: Term, point: Term, mean: Term, others: list[Term]) -> Fact | None:
    parts, rest = linear_in(mean, lambda node: node in others and node is not mean)
    weights = {x: add(*(weight for weight, y in parts if y is x)) for _, x in parts}
    if len(weights) == 1 and ZERO in others:
        weights.setdefault(ZERO, 1 - add(*weights.values()))
    if len(weights) < 2 or rest is not ZERO:
        return None
    return applied(context, "convex_combination", convex, point, tuple((w, x) for x, w in weights.items()))


def _over_a_range(context: Context, convex: Term, point: Term, mean: Term, others: list[Term]) -> Fact | None:
    parts, rest = linear_in(mean, lambda node: node.op == "Sum")
    if len(parts) != 1 or rest is not ZERO:
        return None
    ((scale, total),) = parts
    k = context.fresh(var("k", Sort.INTEGER), mean, *others)
    factors = multiplicands(body_at(total, k))
    uses = (use for other in others if other.op == "Sum" for use in uses_in(body_at(other, k)))
    written = [use.args[0] for use in uses if use.name == convex.args[0].name]
    for x in dict.fromkeys((*(x for x in written if x in factors), *written, *factors[::-1])):
        weight = times(scale, *(factor for factor in factors if factor is not x))
        if x.shape == point.shape and k in x.free and weight.is_number:
            weights = bind("Sum", k, weight, *total.args[1:])
            if fact := applied(context, "jensen_for_sums", convex, point, weights, x):
                return fact
    return None
