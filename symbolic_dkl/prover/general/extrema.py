"""A supremum that must be small gives way to an arbitrary term; one that must be large, to a chosen term."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import ge, in_range, le, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, body_at, canonical, infinity, var, variables
from symbolic_dkl.core.theorems.suprema import EXTREMA, has_finite_range
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.shapes import (
    ORDERS,
    is_process,
    likeness,
    ordered,
    pointwise_parts,
    processes,
)
from symbolic_dkl.prover.engine.subgoals import applied, introduced, through
from symbolic_dkl.prover.engine.universals import placed, uses_in
from symbolic_dkl.prover.general.landmarks import landmarks
from symbolic_dkl.prover.general.polarity import leanings

MAX_POINTS = 4
_SMALL = {"Sup": 1, "Max": 1, "Abs": 1, "Inf": -1, "Min": -1}


def extrema(*nodes: Term) -> list[Term]:
    return [node for node in processes(*nodes) if node.op in EXTREMA]


def exchanged(node: Term, old: Term, new: Term) -> Term:
    """With `new` wherever `old` stands under no binder, whatever its variable is called."""
    if canonical(node) is canonical(old):
        return new
    return (
        node
        if is_process(node) or not node.args
        else node.with_args(exchanged(a, old, new) for a in node.args)
    )


def _exchanged_in_means(node: Term, old: Term, new: Term) -> Term:
    if node.op == "Expectation":
        return node.with_args((exchanged(node.args[0], old, new),))
    return node if is_process(node) else node.with_args(_exchanged_in_means(a, old, new) for a in node.args)


def each_term(context: Context, goal: Term) -> Proof | None:
    """A supremum, a maximum or an absolute value is small enough if each of its terms is."""
    if goal.op not in ORDERS:
        is_split = goal.op == "==" and extrema(goal)
        return through(context, goal, [le(*goal.args), ge(*goal.args)], goal.args) if is_split else None
    found = leanings(context, goal)
    wanted = [node for node, direction in found if _SMALL.get(node.op) == direction and processes(node)]
    # One that stands on both sides is more likely to cancel than to need a bound.
    for node in sorted(wanted, key=lambda node: len({d for n, d in found if n is node}))[:1]:
        if node.op not in EXTREMA:
            values = (node.args[0], -node.args[0]) if node.op == "Abs" else node.args
            return through(context, goal, [exchanged(goal, node, value) for value in values], processes(goal))
        x = context.fresh(var("x"), goal)
        fact = applied(context, "approached", node, exchanged(goal, node, x), x) if goal.op[1:] else None
        return fact.proof if fact else attained(context, goal, node)
    return None


def attained(context: Context, goal: Term, extremum: Term) -> Proof | None:
    def at_the_term(inside: Context, wanted: Term) -> Proof | None:
        equations = [fact for fact in inside.facts if fact.op == "==" and fact.args[0] is extremum]
        if wanted is not goal or not equations:
            return inside.subgoal(wanted)
        return inside.deeper().after(wanted, [Fact(equations[-1])], introduced)

    is_named = any(fact.op == "==" and fact.args[0] is extremum for fact in context.facts)
    if is_named or not has_finite_range(extremum):
        return None
    fact = applied(context, "attained", extremum, goal, then=at_the_term)
    return proof_of(fact)


def members(context: Context, binder: Term, goal: Term) -> list[Term]:
    """Points that are known to lie in the range, the likeliest first."""
    assert binder.bound is not None
    names = {use.name for use in uses_in(binder)}
    sources = (goal, *(fact for fact in context.facts if fact.op != "ForAll"))
    free = frozenset(variables(*sources))
    arguments = (
        arg for source in sources for use in uses_in(source) if use.name in names for arg in use.args
    )
    ends = [end for end in binder.args[1:] if not infinity(end)]
    # An end is in the range of most sums, and seldom the point that is meant.
    others = (point for point in variables(*sources) if point not in ends)
    candidates = (
        *(arg for arg in arguments if arg.free <= free),
        *landmarks(binder),
        *others,
        *([] if names else ends),
    )
    fitting = (point for point in dict.fromkeys(candidates) if point.fits(binder.bound))
    found = [point for point in fitting if placed(context, in_range(binder, point))]
    parts = [part for part in pointwise_parts(goal) if binder not in pointwise_parts(part)] or [goal]
    # For `g(j, k)` against `f(x, y)`, x is the likelier j.
    places = {i for use in uses_in(binder) for i, arg in enumerate(use.args) if arg is binder.bound}
    outside = uses_in(exchanged(goal, binder, ZERO)) if binder.is_number else ()
    in_place = {arg for use in outside for i, arg in enumerate(use.args) if i in places}

    def rank(point: Term) -> tuple[bool, float]:
        return point not in in_place, -max(likeness(body_at(binder, point), part) for part in parts)

    return sorted(found, key=rank)[:MAX_POINTS]


def at_members(context: Context, goal: Term, nodes: list[Term]) -> Iterator[Fact]:
    """That each supremum or sum among the terms is at least its terms at the points that are mentioned."""
    for node in nodes:
        if node.op in EXTREMA:
            yield from if_members(context, goal, node)
            yield from filter(
                None, (applied(context, "bounds_member", node, x) for x in members(context, node, goal))
            )
        elif node.op == "Sum" and node.is_number and len(node.args) == 3:
            for index in _indices_for(node, goal):
                if placed(context, in_range(node, index)):
                    yield from filter(None, [applied(context.deeper(), "term_of_sum", node, index)])


def _indices_for(total: Term, goal: Term) -> list[Term]:
    """What the goal has, outside the sum, in the places where the sum has its index."""
    own, rest = uses_in(total), exchanged(goal, total, ZERO)
    places = {(use.name, i) for use in own for i, arg in enumerate(use.args) if arg is total.bound}
    found = (arg for use in uses_in(rest) for i, arg in enumerate(use.args) if (use.name, i) in places)
    return [index for index in dict.fromkeys(found) if index.sort is Sort.INTEGER and index.free <= rest.free]


def if_members(context: Context, goal: Term, extremum: Term) -> Iterator[Fact]:
    """The same at points that may lie outside a finite range, under the condition that they do not."""
    indices = (
        i for use in uses_in(goal) if use.free <= goal.free for i in use.args if i.sort is Sort.INTEGER
    )
    for point in dict.fromkeys(indices) if has_finite_range(extremum) and len(extremum.args) == 3 else ():
        inside, lemma = in_range(extremum, point), Instance("bounds_member", (extremum, point))
        is_open = (
            point in goal.free - extremum.free
            and not placed(context, inside)
            and not placed(context, negation(inside))
        )
        if is_open and (proof := combine(context, lemma.formula, [], (), lemma)):
            yield Fact(lemma.formula, proof)


def some_term(context: Context, goal: Term) -> Proof | None:
    """Where no point of its range is at hand, any will do."""
    for extremum in _wanted_large(context, goal) if context.depth < 3 else ():
        if not members(context, extremum, goal) and not any(
            node.op == "Probability" for node in processes(goal)
        ):
            fact = applied(context.deeper(), "some_member", extremum, goal)
            return proof_of(fact)
    return None


def _wanted_large(context: Context, goal: Term) -> list[Term]:
    found = leanings(context, goal)
    means = [(mean.args[0], way) for mean, way in found if mean.op == "Expectation" and mean.is_number]
    found += [pair for body, way in means for pair in leanings(context, le(*(body, ZERO)[::way]))]
    return [node for node, direction in found if node.op in EXTREMA and _SMALL[node.op] == -direction][:2]


def chosen_term(context: Context, goal: Term) -> Proof | None:
    """A supremum is large enough if one of its terms is."""
    for extremum in _wanted_large(context, goal):
        for point in members(context, extremum, goal):
            with context.search.at_most(context.search.steps * 2 // 3):
                if proof := _at(context, goal, extremum, point):
                    return proof
    return None


def _at(context: Context, goal: Term, extremum: Term, point: Term) -> Proof | None:
    if extremum not in processes(goal):
        stronger = None if point.varies else _exchanged_in_means(goal, extremum, body_at(extremum, point))
        return by_way_of(context.deeper(), goal, stronger) if stronger else None
    if not (bound := applied(context, "bounds_member", extremum, point)):
        return None
    proof = by_way_of(
        context.assuming(bound.formula), goal, exchanged(goal, extremum, body_at(extremum, point))
    )
    return proof and have([bound], proof)


def by_way_of(context: Context, goal: Term, stronger: Term) -> Proof | None:
    """From an inequality whose sides lie between the goal's."""
    (a, _, d), (b, _, c) = ordered(goal), ordered(stronger)
    links = [le(low, high) for low, high in ((a, b), (c, d)) if low is not high]
    if goal in links or not links:
        return None
    return through(context, goal, [stronger, *links], (a, b, c, d))
