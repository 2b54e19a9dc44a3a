"""What stands beside a sum and speaks of its first or last index is spread over the range as a telescope."""

from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, call, replace, var
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.matching import is_like
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import (
    combination,
    compares_numbers,
    linear_in,
    ordered,
    summands,
)
from symbolic_dkl.prover.engine.universals import new_instances, uses_in
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.linearity import under_one_operator
from symbolic_dkl.prover.general.summing import by_range, finite_sums, telescope


def by_a_potential(context: Context, goal: Term) -> Proof | None:
    if not compares_numbers(goal) or context.depth > 1:
        return None
    small, op, large = ordered(goal)
    for totals in by_range(finite_sums(goal)):
        parts, rest = linear_in(small - large, partial(is_like, totals[0]))
        low, high = map(tidy, totals[0].args[1:])
        k = context.fresh(var("k", Sort.INTEGER), goal)
        places = ((low, k), (tidy(low - 1), k - 1), (tidy(high + 1), k), (high, k - 1))
        opened = summands(_before_bounding(context, rest, [end for end, _ in places]))
        others = add(*(p for p in opened if all(_moved(p, end, k) is p for end, _ in places)))
        for place, (end, at) in enumerate(places):
            moved = [new for part in opened if (new := _moved(part, end, at)) is not part]
            if not parts or not moved or not (law := telescope(context, totals[0], k, add(*moved))):
                continue
            steps = law.formula.args[0]
            spread = call(op, add(combination(parts), others, -steps if place < 2 else steps), ZERO)
            instances = new_instances(context, law.formula)
            there = context.having(instances)
            finish = from_lemmas(there, goal, [law, Fact(spread)], patient=True)
            if finish and (proof := _round_by_round(context.deeper(), spread)):
                return have([*instances, Fact(spread, proof)], finish)
    return None


def _round_by_round(context: Context, spread: Term) -> Proof | None:
    """The telescope is there so that the terms can be compared, so that comes before any more summing."""
    with context.search.at_most(context.search.steps * 3 // 4):
        if proof := under_one_operator(context, spread):
            return proof
    return context.subgoal(spread)


def _before_bounding(context: Context, rest: Term, ends: list[Term]) -> Term:
    """The rest with `D[1]` for `R`, where a fact says that `D[1] <= R`."""
    for fact in context.known.relations:
        for quantity, bound in (fact.args, fact.args[::-1]):
            is_at_an_end = any(end in use.args for use in uses_in(quantity) for end in ends)
            if is_at_an_end and bound.free and bound.is_number and not uses_in(bound):
                rest = replace(rest, bound, quantity)
    return rest


def _moved(value: Term, old: Term, new: Term) -> Term:
    """With `new` for `old` as an index, inside expectations too."""
    is_use = value.op in ("index", "apply")
    args = (
        new if is_use and arg.is_number and tidy(arg) is old else _moved(arg, old, new) for arg in value.args
    )
    return (
        value.with_args(args)
        if value.args and (value.bound is None or value.bound not in old.free)
        else value
    )
