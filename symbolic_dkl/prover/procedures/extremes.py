"""Inequalities whose worst case is not one plain anchor: either end, a limit, or a stationary point."""

from fractions import Fraction

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import ge, le
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    ZERO,
    Term,
    bind,
    call,
    infinity,
    replace,
    term,
    var,
    variables,
)
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.arithmetic import atoms, combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import multiplicands, ordered
from symbolic_dkl.prover.general.splits import both_cases
from symbolic_dkl.prover.procedures.calculus import anchors_for, conclude, in_between, sign_forms
from symbolic_dkl.prover.procedures.limits import limit_of


def concavity(context: Context, goal: Term) -> Proof | None:
    """A function that rises and then falls is least at one of its ends."""
    if not is_elementary(goal) or not context.samples.points or not any(atom.free for atom in atoms(goal)):
        return None
    small, op, large = ordered(goal)
    f = large - small
    for x in variables(goal)[:4]:
        slope = derivative(f, x)
        if not context.plausible(le(derivative(slope, x), 0)) or context.samples.signs(slope) != {-1, 1}:
            continue
        anchors = anchors_for(context, x, ONE, f)
        fitting = [
            a
            for a in anchors
            if context.samples.values(v := replace(f, x, a)) and context.plausible(ge(v, 0))
        ]
        low, high = (next((a for a in fitting if context.quickly(side(a, x))), None) for side in (le, ge))
        if low is None or high is None:
            continue
        t = context.fresh(var("t"), f, low, high)
        args = (replace(f, x, t), t, low, high, x)
        proofs = [in_between(context, premise, x, t) for premise in state("concave_function", args).premises]
        at_ends = [context.deeper().fact(call(op, 0, replace(f, x, end))) for end in (low, high)]
        if all(proofs) and all(at_ends):
            least = by("concave_function", *args, premises=filter(None, proofs))
            if proof := combine(context, goal, [least, *filter(None, at_ends)], (small, large)):
                return proof
    return None


def from_a_limit(context: Context, goal: Term) -> Proof | None:
    """Where the goal is tight only in the limit, at an open or infinite end of a variable's range."""
    if not is_elementary(goal) or len(goal.free) > 3 or not any(atom.free for atom in atoms(goal)):
        return None
    for x in variables(goal):
        span = context.ranges.of(x)
        for f, op in list(sign_forms(context, goal, x))[::-1][:2]:
            rising = context.samples.signs(derivative(f, x))
            end, is_open = span.ends()[rising == {-1}]
            if rising not in ({1}, {-1}) or not is_open:
                continue
            t, side = context.fresh(var("t"), f), "+" if rising == {1} else "-"
            at = term(end) if isinstance(end, Fraction) else OO if end > 0 else -OO
            limit = bind("Limit", t, replace(f, x, t), at, side="" if infinity(at) else side)
            found = limit_of(context.at(Effort.ROUTINE), limit)
            if not found or infinity(found[0]) or not (at_end := context.deeper().fact(ge(found[0], 0))):
                continue
            args = (limit, found[0], x, op)
            *premises, _ = state("monotone_approach", args).premises
            if all(proofs := [in_between(context, premise, x, t) for premise in premises]):
                beyond = by("monotone_approach", *args, premises=(*filter(None, proofs), found[1].proof))
                shown = combine(context, call(op, f, 0), [beyond, at_end], [f])
                return conclude(context, goal, Fact(call(op, f, 0), shown)) if shown else None
    return None


def by_the_minimum(context: Context, goal: Term) -> Proof | None:
    """Split on whether the goal holds at a stationary point: if it does, it holds throughout."""
    if not is_elementary(goal) or not 2 <= len(goal.free) <= 3 or context.depth > 1:
        return None
    small, op, large = ordered(goal)
    for x in variables(goal):
        slope = context.simplified(derivative(large - small, x), "factored")[0]
        factors = (factor for factor in multiplicands(slope) if factor.op != "div")
        for point in (root for factor in factors for root in solutions(factor, ZERO, x)[:1]):
            least = replace(large - small, x, point)
            if context.plausible(ge(slope * (x - point), 0)) and {-1, 1} <= context.samples.signs(least):
                condition = context.rearranged(call(op, 0, least), "factored")[0]
                return both_cases(context.deeper(), condition, goal)
    return None
