"""A supremum that must be small gives way to an arbitrary term; one that must be large, to a chosen term."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import ge, le
from symbolic_dkl.core.syntax.terms import Term, canonical, replace, var
from symbolic_dkl.core.theorems.suprema import EXTREMA, has_finite_range
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, have
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers
from symbolic_dkl.prover.procedures.suprema.comparisons import below_a_mean, comparison, convex_of_a_mean
from symbolic_dkl.prover.procedures.suprema.members import (
    at_members,
    first_member,
    if_members,
    instances_at,
    likely_bounds,
    points,
    written_bounds,
)
from symbolic_dkl.prover.procedures.suprema.positions import extrema, has_other_processes, to_be_bounded
from symbolic_dkl.prover.procedures.suprema.steps import by_members, from_each
from symbolic_dkl.prover.procedures.suprema.totals import by_extreme_term, by_total_weight, sums_in_facts

MAX_EXTREMA = 8
# Rounds of instances: each may bring a supremum out from under another.
ROUNDS = 3


def suprema(context: Context, goal: Term) -> Proof | None:
    if goal.op == "Converges":
        return _bounded(context, goal) if goal.args[0].op in EXTREMA else None
    if not compares_numbers(goal):
        return None
    if not extrema(goal):
        if goal.op in ORDERS and goal.binders:
            if proof := convex_of_a_mean(context, goal):
                return proof
            if context.effort > Effort.ROUTINE and (proof := below_a_mean(context, goal)):
                return proof
        return _from_facts(context, goal) if _in_facts(context) else None
    if goal.op == "==":
        return from_each(context, goal, le(*goal.args), ge(*goal.args))
    for node in to_be_bounded(context, goal)[:2] if goal.op in ORDERS else ():
        if proof := (_both_signs if node.op == "Abs" else _term_by_term)(context, goal, node):
            return proof
    return by_extreme_term(context, goal) or by_total_weight(context, goal) or _from_facts(context, goal)


def _in_facts(context: Context) -> list[Term]:
    return extrema(*context.known.relations)


def _both_signs(context: Context, goal: Term, size: Term) -> Proof | None:
    signed = [replace(goal, size, value) for value in (size.args[0], -size.args[0])]
    return None if goal in signed else from_each(context.deeper(), goal, *signed)


def _term_by_term(context: Context, goal: Term, extremum: Term) -> Proof | None:
    if goal.op in ("<", ">"):
        return _attained(context, goal, extremum)
    x = context.fresh(var("x"), goal)
    general = _regardless_of_names(goal, extremum, x)
    proof = by_members(context, goal, "approached", extremum, general, x)
    return proof or _attained(context, goal, extremum) if context.effort > Effort.ROUTINE else proof


def _regardless_of_names(goal: Term, extremum: Term, x: Term) -> Term:
    """The goal with x for the supremum, where it stands under no binder."""
    if canonical(goal) is canonical(extremum):
        return x
    has_it = goal.op not in EXTREMA and extrema(goal)
    return goal.with_args(_regardless_of_names(arg, extremum, x) for arg in goal.args) if has_it else goal


def _attained(context: Context, goal: Term, extremum: Term) -> Proof | None:
    is_named = any(fact.op == "==" and fact.args[0] is extremum for fact in context.facts)
    if is_named or not has_finite_range(extremum):
        return None

    def with_the_term(inner: Context, wanted: Term) -> Proof | None:
        equation = next(fact for fact in inner.facts if fact.op == "==" and fact.args[0] is extremum)
        rewritten, back = inner.rewritten(wanted, [Fact(equation)])
        proof = inner.prove(rewritten)
        return proof and back(proof)

    return by_members(context, goal, "attained", extremum, goal, then=with_the_term)


def _member_facts(context: Context, goal: Term) -> list[Fact]:
    lemmas: list[Fact] = []
    for _ in range(ROUNDS):
        before = len(lemmas)
        for extremum in list(dict.fromkeys([*extrema(goal), *_in_facts(context)]))[:MAX_EXTREMA]:
            members = points(context, extremum, goal)
            for point in members:
                lemmas += (new := instances_at(context, point))
                context = context.assuming(*(lemma.formula for lemma in new))
            lemmas += (new := at_members(context, extremum, members))
            context = context.assuming(*(lemma.formula for lemma in new))
        if len(lemmas) == before:
            break
    return lemmas


def _from_facts(context: Context, goal: Term) -> Proof | None:
    """The goal from what each supremum bounds, and from what bounds it."""
    if lemmas := _member_facts(context, goal):
        return context.using(lemmas, goal)
    known = list(dict.fromkeys([*extrema(goal), *_in_facts(context)]))[:MAX_EXTREMA]
    routine = context.at(Effort.ROUTINE)
    unvisited = [extremum for extremum in known if not _is_visited(context, extremum, goal)]
    lemmas = (
        []
        if has_other_processes(goal)
        else _new(context, [fact for one in extrema(goal) for fact in sums_in_facts(routine, one)])
    )
    lemmas += _new(context, [comparison(routine, known)])
    if lemmas and (proof := context.deeper().using(lemmas, goal)):
        return proof
    if has_other_processes(goal):
        lemmas = _new(context, [routine.apply("bounds_members", extremum) for extremum in known])
        if lemmas:
            inner = context.assuming(*(lemma.formula for lemma in lemmas))
            with context.search.at_most(context.search.steps // 2):
                if proof := inner.prove(goal):
                    return have(lemmas, proof)
    lemmas = _new(context, [fact for extremum in known for fact in if_members(context, extremum, goal)])
    if lemmas and (proof := context.using(lemmas, goal)):
        return proof
    for extremum in unvisited[:1]:
        if proof := _at_some_member(context, goal, extremum):
            return proof
    bounds = [(extremum, bound) for extremum in known for bound in written_bounds(context, extremum)]
    lemmas = _new(context, [_best_bound(routine, *pair) for pair in bounds])
    if lemmas and (proof := context.deeper().using(lemmas, goal)):
        return proof
    for extremum in known[:2] if context.effort > Effort.ROUTINE else ():
        if proof := _attained(context, goal, extremum):
            return proof
    return None


def _new(context: Context, facts: list[Fact | None]) -> list[Fact]:
    return [fact for fact in facts if fact and not context.knows(fact.formula)]


def _is_visited(context: Context, extremum: Term, goal: Term) -> bool:
    return bool(points(context, extremum, goal))


def _at_some_member(context: Context, goal: Term, extremum: Term) -> Proof | None:
    if len(extremum.args) == 2:
        return by_members(context, goal, "some_member", extremum, goal)
    lemmas = at_members(context, extremum, [first_member(extremum)])
    return context.deeper().using(lemmas, goal) if lemmas else None


def _best_bound(context: Context, extremum: Term, bound: Term) -> Fact | None:
    conclusion = state("best_bound", (extremum, bound)).conclusion
    if context.knows(conclusion):
        return Fact(conclusion)
    proof = by_members(context, conclusion, "best_bound", extremum, bound)
    return Fact(conclusion, proof) if proof else None


def _bounded(context: Context, goal: Term) -> Proof | None:
    """That a supremum is finite: a universal fact says so, or its terms have a bound."""
    extremum = goal.args[0]
    lemmas = [fact for point in extremum.free for fact in instances_at(context, point)]
    if context.assuming(*(lemma.formula for lemma in lemmas)).knows(goal):
        return have(lemmas, ASSUMPTION)
    for bound in (*written_bounds(context, extremum), *likely_bounds(context, extremum)):
        if fact := _best_bound(context, extremum, bound):
            return fact.proof
    return None
