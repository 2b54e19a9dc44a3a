"""Relations whose sums have no closed form, or none that helps."""

from collections.abc import Callable
from functools import partial

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, bind, body_at, call, replace
from symbolic_dkl.core.theorems.sums import integer_ends, is_infinite, moved
from symbolic_dkl.prover.engine.chain import Chain, insist, unless_stuck
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import is_like
from symbolic_dkl.prover.engine.shapes import linear_in
from symbolic_dkl.prover.general.congruence import same_operation
from symbolic_dkl.prover.general.linearity import under_one_operator
from symbolic_dkl.prover.procedures.comparison import by_one_side, is_two_sided, with_some_estimate
from symbolic_dkl.prover.procedures.sums.estimates import estimates
from symbolic_dkl.prover.procedures.sums.ranges import gap, split, write_out
from symbolic_dkl.prover.procedures.sums.totals import index_of, is_numeric, totals_in

_MAX_DEPTH = 5


def by_terms(context: Context, goal: Term) -> Proof | None:
    """Bring the sums of a relation to one range, and compare them term by term."""
    totals = [total for total in totals_in(goal) if is_numeric(total)]
    if len(totals) == 1 and goal.args[0] is totals[0] and goal.args[1].value == 0:
        fact = context.deeper().apply("sign_of_terms", totals[0], goal.op)
        return fact.proof if fact else None
    if len(totals) < 2 or goal.op == "!=" or context.depth > _MAX_DEPTH:
        return None
    if all(side.op == "Product" for side in goal.args):
        return same_operation(context, goal)
    if all(is_like(totals[0], total) for total in totals) and not is_infinite(totals[0]):
        with context.search.at_most(context.search.steps // 2):
            if proof := under_one_operator(context, goal):
                return proof
    for align in (_same_ends, _shifted, _reflected):
        if proof := unless_stuck(partial(_merged, context, goal, totals, align)):
            return proof
    return None


def _same_ends(chain: Chain, total: Term, model: Term) -> Term:
    """The sum over the model's range, and its few other terms."""
    (low, high), (first, last) = integer_ends(total), integer_ends(model)
    before, after = insist(gap(low, first)), insist(gap(last, high))
    insist(before >= 0 and after >= 0)
    core, extra = total, []
    if before:
        if is_infinite(core):
            chain.apply("tail_of_series", core, moved(moved(first, -1), 1))
        head, core = split(chain, core, moved(first, -1))
        extra.append(write_out(chain, head))
    if after:
        core, tail = split(chain, core, last)
        extra.append(write_out(chain, tail))
    return add(core, *extra)


def _changed(direction: int, chain: Chain, total: Term, model: Term) -> Term:
    if total is model or is_infinite(total):
        return _same_ends(chain, total, model)
    low, high = integer_ends(total)
    shift = PLAIN.form(low - model.args[1] if direction == 1 else high + model.args[1])
    return _same_ends(chain, chain.apply("change_of_index", total, direction, shift).args[1], model)


_shifted, _reflected = partial(_changed, 1), partial(_changed, -1)


def _merged(
    context: Context, goal: Term, totals: list[Term], align: Callable[[Chain, Term, Term], Term]
) -> Proof:
    insist(all(total.op == "Sum" for total in totals))
    model = totals[0]
    for total in totals:
        if (gap(model.args[1], total.args[1]) or 0) + (gap(total.args[2], model.args[2]) or 0) > 0:
            model = total
    chain, difference = Chain(context), goal.args[0] - goal.args[1]
    for total in totals:
        difference = replace(difference, total, align(chain, total, model))
    cores = totals_in(difference)
    weighted, rest = linear_in(difference, cores.__contains__)
    insist(weighted and not totals_in(add(rest, *(weight for weight, _ in weighted))))
    k = context.fresh(index_of(model), difference)
    merged = bind("Sum", k, add(*(c * body_at(core, k) for c, core in weighted)), *model.args[1:])
    chain.apply("linearity_of_sums", merged, weighted)
    rest = chain.context.simplified(rest)[0]
    chain.show(call(goal.op, merged, ZERO if rest.value == 0 else -rest), context.effort)
    chain.infer(goal)
    return chain.fact(goal).proof


def by_bounds(context: Context, goal: Term) -> Proof | None:
    """Put a bound for one of the sums."""
    if context.depth > _MAX_DEPTH or goal.op == "==" or _seems_false(context, goal):
        return None
    if is_two_sided(goal):
        return by_one_side(context, goal)
    for total in filter(is_numeric, reversed(totals_in(goal))):
        if total.free or is_infinite(total) or (gap(*total.args[1:]) or 0) >= 5000:
            uniform = total.args[2].free.isdisjoint(replace(goal, total, ZERO).free)
            if proof := with_some_estimate(
                context, goal, total, partial(estimates, context, total, uniform=uniform)
            ):
                return proof
    return None


def _seems_false(context: Context, goal: Term) -> bool:
    if goal.free:
        return False
    # Most claims never need mpmath, which is slow to import.
    from symbolic_dkl.numerics.evaluator import approximate

    context.spend(100)
    left, right = (approximate(side, {}, 14) for side in goal.args)
    if left is None or right is None or abs(left - right) <= 1e-12 * abs(left):
        return False
    return (1 if left > right else -1) not in SIGNS[goal.op]
