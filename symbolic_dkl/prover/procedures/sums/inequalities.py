"""Relations whose sums have no closed form, or none that helps."""

from collections.abc import Callable
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import SIGNS, gt, lt
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, bind, body_at, call, replace, var
from symbolic_dkl.core.theorems.sums import integer_ends, is_infinite, moved
from symbolic_dkl.prover.engine.chain import Chain, insist, unless_stuck
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import linear_in
from symbolic_dkl.prover.procedures.sums.estimates import Estimate, estimates
from symbolic_dkl.prover.procedures.sums.ranges import collected, gap, split, write_out
from symbolic_dkl.prover.procedures.sums.telescopes import within
from symbolic_dkl.prover.procedures.sums.totals import index_of, is_numeric, totals_in

_MAX_DEPTH = 5
_STEPS_FOR_ONE = 2500


def by_signs(context: Context, goal: Term) -> Proof | None:
    """A side condition, such as that 1 + Sum(...) is not 0, for which the sign of the sum is enough."""
    totals = totals_in(goal)
    if len(totals) != 1 or totals[0] in goal.args or goal.args[1:] != (ZERO,) or not is_numeric(totals[0]):
        return None
    for relation in (">=", ">"):
        if finish := context.assuming(call(relation, totals[0], 0)).quickly(goal):
            sign = context.at(Effort.ROUTINE).deeper().apply("sign_of_terms", totals[0], relation)
            return have([sign], finish.proof) if sign else None
    return None


def by_terms(context: Context, goal: Term) -> Proof | None:
    """Bring the sums of a relation to one range, and compare them term by term."""
    totals = [total for total in totals_in(goal) if is_numeric(total)]
    if len(totals) == 1 and goal.args[0] is totals[0] and goal.args[1].value == 0:
        fact = context.deeper().apply("sign_of_terms", totals[0], goal.op)
        return fact.proof if fact else None
    if len(totals) < 2 or goal.op == "!=" or context.depth > _MAX_DEPTH:
        return None
    if all(side.op == "Product" for side in goal.args):
        left, right = goal.args[:: -1 if goal.op[0] == ">" else 1]
        fact = context.deeper().apply("termwise", left, right, "==" if goal.op == "==" else "<=")
        return context.at(Effort.QUICK).using([fact], goal) if fact else None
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
    shift = collected(low - model.args[1] if direction == 1 else high + model.args[1])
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
    inside, j = within(context, merged)
    simpler = bind("Sum", j, inside.simplified(body_at(merged, j))[0], *model.args[1:])
    if simpler is not merged:
        chain.apply("termwise", simpler, merged, "==")
    rest = chain.context.simplified(rest)[0]
    chain.show(call(goal.op, simpler, ZERO if rest.value == 0 else -rest), context.effort)
    chain.infer(goal)
    return chain.fact(goal).proof


def by_estimates(context: Context, goal: Term) -> Proof | None:
    """Put a bound for one of the sums."""
    if context.depth > _MAX_DEPTH or goal.op == "==" or _seems_false(context, goal):
        return None
    if stronger := _one_sided(goal):
        return next(filter(None, (_through(context, goal, lemmas) for lemmas in stronger)), None)
    for total in filter(is_numeric, reversed(totals_in(goal))):
        if not total.free and not is_infinite(total) and (gap(*total.args[1:]) or 0) < 5000:
            continue
        uniform = total.args[2].free.isdisjoint(replace(goal, total, ZERO).free)
        for relation in _directions(context, goal, total):
            for estimate in estimates(context, total, relation, uniform=uniform):
                context.spend(5)
                with context.search.at_most(_STEPS_FOR_ONE * (context.effort - 1)):
                    if proof := unless_stuck(
                        partial(_with_estimate, context, goal, total, relation, estimate)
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


def _one_sided(goal: Term) -> list[list[Term]]:
    """Ways to the goal through inequalities that are monotone in its sums."""
    left, right = goal.args[:: -1 if goal.op[0] == ">" else 1]
    if goal.op == "!=":
        return [[lt(left, right)], [gt(left, right)]]
    if left.op == "Abs" and totals_in(left):
        relation = goal.op.replace(">", "<")
        return [[call(relation, left.args[0], right), call(relation, -left.args[0], right)]]
    if right.op == "Abs" and totals_in(right):
        return [[call(goal.op.replace(">", "<"), left, side)] for side in (right.args[0], -right.args[0])]
    return []


def _through(context: Context, goal: Term, lemmas: list[Term]) -> Proof | None:
    proofs = context.deeper().prove_each(lemmas)
    return None if proofs is None else context.at(Effort.ROUTINE).using([*map(Fact, lemmas, proofs)], goal)


def _directions(context: Context, goal: Term, total: Term) -> tuple[str, ...]:
    """Whether an upper bound on the sum can help, or a lower bound."""
    s = context.fresh(var("s"), goal)
    smaller, larger = goal.args[:: -1 if goal.op[0] == ">" else 1]
    if slope := unless_stuck(lambda: derivative(replace(larger - smaller, total, s), s)):
        positive = context.assuming(gt(s, 0))
        for relation in ("<=", ">="):
            if positive.quickly(call(relation, slope, 0)):
                return (relation,)
    return "<=", ">="


def _with_estimate(context: Context, goal: Term, total: Term, relation: str, estimate: Estimate) -> Proof:
    bounded = call(relation[0] if estimate.strict else relation, total, estimate.bound)
    easier = replace(call(goal.op[0] + "=", *goal.args) if estimate.strict else goal, total, estimate.bound)
    insist(context.plausible(easier) and context.plausible(bounded))
    chain = Chain(context)
    is_number = not easier.free and not any(map(is_infinite, totals_in(easier)))
    chain.show(easier, Effort.ROUTINE if is_number else context.effort)
    estimate.justify(chain)
    chain.infer(bounded)
    if total not in goal.args and (
        sign := chain.context.at(Effort.ROUTINE).apply("sign_of_terms", total, ">=")
    ):
        chain.learn(sign)
    chain.infer(goal)
    return chain.fact(goal).proof
