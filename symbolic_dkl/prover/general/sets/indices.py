"""Sets, and sums or products over different sets, compared at an arbitrary index."""

from itertools import product

from symbolic_dkl.core.algebra.regrouping import is_finite_sum
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import ge, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, bind, call, fresh, subterms, var
from symbolic_dkl.core.theorems.sets import PRODUCTS, member_by_member
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.members import conditions_in, decided, is_about_members
from symbolic_dkl.prover.engine.proofs import Fact, cases, have, proof_of
from symbolic_dkl.prover.engine.regrouping import as_goal, recalled
from symbolic_dkl.prover.engine.shapes import linear_in, multiplicands, ordered
from symbolic_dkl.prover.engine.subgoals import applied, introduced, turned
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.extrema import by_way_of, exchanged
from symbolic_dkl.prover.general.indicators import case_by_case, settled
from symbolic_dkl.prover.general.polarity import leanings

# Whether it grows with its set, as a sum of positive terms does.
_GROWS = {"sum_over": 1, "card": 1, "Sup": 1, "Inf": -1}


def by_members(context: Context, goal: Term) -> Proof | None:
    """An inclusion, an equation between sets, or that a point belongs."""
    if (spelled := member_by_member(goal)) is goal:
        return proof_of(decided(context, goal)) if is_about_members(goal) else None
    proof = introduced(context, spelled, lambda there, part: by_members(there, part) or there.subgoal(part))
    return proof and combine(context, goal, [Fact(spelled, proof)], (), Instance("extensionality", (goal,)))


def by_a_member(context: Context, goal: Term) -> Proof | None:
    """A set with a member is not empty."""
    sizes = [side for side in goal.args if side.op == "card"]
    if len(sizes) != 1 or all(side.value is None for side in goal.args):
        return None
    members, at_least_one = sizes[0].args[0], ge(sizes[0], 1)
    if not (finish := combine(context, goal, [Fact(at_least_one)])):
        return None
    for point in dict.fromkeys(fact.args[0] for fact in context.facts if fact.op == "Member"):
        if inside := decided(context, call("Member", point, members)):
            fact = at_values(context.assuming(inside.formula), "sets.inhabited", j=point, S=members)
            return have([inside, fact], finish) if fact else None
    return None


def by_the_parts_of_a_union(context: Context, goal: Term) -> Proof | None:
    """A point of the goal lies in one of several sets: each is taken in turn."""
    placing = (fact for fact in context.facts if fact.op == "Member" and fact.args[0] in goal.free)
    for condition in (part for fact in placing for part in conditions_in(fact) if part is not fact):
        if condition.op in ("Member", "==") and not settled(context, condition):
            inside = context.assuming(condition).subgoal(goal)
            outside = inside and context.assuming(negation(condition)).subgoal(goal)
            return inside and outside and cases(condition, inside, outside)
    return None


def has_sets(*formulas: Term) -> bool:
    return any(node.sort is Sort.FINITE_SET for formula in formulas for node in subterms(formula))


def is_total(node: Term) -> bool:
    return is_finite_sum(node) or node.op == "card"


def as_a_sum(total: Term) -> Term:
    return (
        bind("sum_over", fresh(var("k", Sort.INTEGER), total), ONE, *total.args)
        if total.op == "card"
        else total
    )


def in_each_case(context: Context, goal: Term) -> Proof | None:
    return case_by_case(context, goal, lambda there, plain: recalled(there, plain) or there.subgoal(plain))


def sums_by_index(context: Context, goal: Term) -> Proof | None:
    if not has_sets(goal) or goal.args[0].sort is Sort.FINITE_SET:
        return None
    small, op, large = ordered(goal)
    sides = [
        tuple((c, as_a_sum(total)) for c, total in linear_in(side, is_total)[0]) for side in (small, large)
    ]
    totals = [total for side in sides for _, total in side]
    # Over one set, the driver for all sums does as well.
    if len({total.args[1:] for total in totals}) < 2:
        return None
    (_, model), *_ = sides[0] or sides[1]
    args = (sides[0] or ((ZERO, model),), sides[1] or ((ZERO, model),), "<=" if op == "<" else op)
    compared = Fact(state("index_by_index", args).conclusion)
    if not (finish := as_goal(context, compared, goal) or from_lemmas(context, goal, [compared])):
        return None
    fact = applied(context, "index_by_index", *args, then=in_each_case)
    return have([fact], finish) if fact else None


def _as_a_product(context: Context, power: Term) -> Fact | None:
    fact = at_values(context, "sets.equal_factors", c=power.args[0], S=power.args[1].args[0])
    return fact and turned(fact)


def products_by_index(context: Context, goal: Term) -> Proof | None:
    small, op, large = ordered(goal)
    sides = [tuple(f for f in multiplicands(side) if f.op in PRODUCTS) for side in (small, large)]
    if not any(sides) or not has_sets(goal) or op == "<":
        return None
    powers = [
        f for side in goal.args for f in multiplicands(side) if f.op == "pow" and f.args[1].op == "card"
    ]
    if powers:
        rewritten, back = context.rewritten(
            goal, [fact for f in powers if (fact := _as_a_product(context, f))]
        )
        proof = products_by_index(context, rewritten) if rewritten is not goal else None
        return proof and back(proof)
    compared = Fact(state("factor_by_factor", (*sides, op)).conclusion)
    if not (finish := as_goal(context, compared, goal) or from_lemmas(context, goal, [compared])):
        return None
    fact = applied(context, "factor_by_factor", *sides, op, then=in_each_case)
    return have([fact], finish) if fact else None


def by_one_set(context: Context, goal: Term) -> Proof | None:
    """What must be large is taken over a subset instead, or what must be small over a larger set."""
    ranged = [
        (node, d) for node, d in leanings(context, goal) if node.op in _GROWS and has_sets(node.args[-1])
    ]
    inclusions = [fact.args for fact in context.facts if fact.op == "Subset" and context.depth < 3]
    for side, (part, whole) in product((-1, 1), inclusions):
        old, new = (whole, part) if side < 0 else (part, whole)
        stronger = goal
        for node, direction in ranged:
            if node.args[-1] is old and direction * _GROWS[node.op] == side:
                stronger = exchanged(stronger, node, node.with_args((*node.args[:-1], new)))
        if stronger is not goal and old not in subterms(stronger):
            with context.search.at_most(context.search.steps * 2 // 3):
                if fact := context.deeper().fact(stronger):
                    proof = by_way_of(context.assuming(stronger).deeper(), goal, stronger)
                    return proof and have([fact], proof)
    return None
