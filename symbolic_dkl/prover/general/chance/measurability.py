"""What is known, and what is independent: from the facts, by following a term back to its sources."""

from collections.abc import Iterator

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, call, canonical
from symbolic_dkl.core.theorems.measurability import within
from symbolic_dkl.core.theorems.samples import FAMILIES, index_in
from symbolic_dkl.core.theorems.sources import GENERATED
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have, proof_of
from symbolic_dkl.prover.engine.regrouping import as_goal, recalled, regrouped
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.subgoals import applied, introduced
from symbolic_dkl.prover.engine.universals import instance_at, is_a_filtration, placed, with_instances

GOALS = ("Known", "coarser", "Independent", "independent_of", *FAMILIES)
_MAX_NESTING = 6


def measurability(context: Context, goal: Term) -> Proof | None:
    waiting: list[Term] = context.search.memory.setdefault("awaiting measurability", [])
    if goal in waiting or len(waiting) > _MAX_NESTING:
        return None
    context.spend(1)
    waiting.append(goal)
    try:
        method = _known if goal.op in ("Known", "coarser") else _independent
        return with_instances(context, goal, lambda there, _: recalled(there, goal) or method(there, goal))
    finally:
        waiting.pop()


def _premise(context: Context, goal: Term) -> Proof | None:
    return measurability(context, goal) if goal.op in GOALS else context.at(Effort.QUICK).prove(goal)


def established(context: Context, formula: Term) -> Fact | None:
    """A formula of measurability or independence."""
    proof = context.remember(("established", formula), lambda: introduced(context, formula, _premise))
    return Fact(formula, proof) if proof else None


def _known(context: Context, goal: Term) -> Proof | None:
    value, field = goal.args
    if value.op == field.op == "index" and goal.op == "coarser" and (proof := _earlier(context, goal)):
        return proof
    stated = [fact for fact in context.facts if fact.op == goal.op]
    for fact in (fact for fact in stated if same(fact.args[0], value)):
        if later := applied(context, "known_later", fact, field, then=_premise):
            return as_goal(context, later, goal)
    if field.op in GENERATED and (proof := _by_generators(context, goal)):
        return proof
    listed = (*(fact.args[0] for fact in stated), *(field.args if field.op == "Generated" else ()))
    others = tuple(part for part in listed if not part.random and canonical(part) is not canonical(value))
    if not value.random and (value.sort is not Sort.FIELD or value.op in GENERATED):
        return proof_of(applied(context, "known_function", goal, others, then=_premise))
    return _by_equations(context, goal)


def _earlier(context: Context, goal: Term) -> Proof | None:
    (s, *_), (t, *_) = (field.args for field in goal.args)
    for fact in filter(is_a_filtration, context.facts):
        if subjects(fact) == subjects(goal) and (order := _in_order(context, s, t)):
            first = by("instance", fact, s)
            second = by("instance", first.formula, t, premises=[first.proof])
            return combine(context, goal, [second, order], (s, t))
    return None


def _in_order(context: Context, s: Term, t: Term) -> Fact | None:
    is_evident = PLAIN.form(le(s, t)) in (TRUE, FALSE)
    return regrouped(context, Fact(TRUE), le(s, t)) if is_evident else placed(context, le(s, t))


def _by_generators(context: Context, goal: Term) -> Proof | None:
    value, field = goal.args
    law = by("known_generators", field)
    there = context.assuming(law.formula)
    if field.bound is not None:
        k = index_in(field, value)
        member = None if k is None else instance_at(there, law.formula, k)
        return (
            have([law, member], ASSUMPTION) if member and there.assuming(member.formula).knows(goal) else None
        )
    if there.knows(goal):
        return law.proof
    for part in (part for part in field.args if part.sort is Sort.FIELD):
        if later := applied(there, "known_later", within(value, part), field, then=_premise):
            return have([law], later.proof)
    return None


def _by_equations(context: Context, goal: Term) -> Proof | None:
    value, field = goal.args
    for fact in (fact for fact in context.facts if fact.op == "==" and value in fact.args):
        other = call("Known", fact.args[fact.args[0] is value], field)
        if known := applied(context, "known_equal", other, value, then=_sure):
            return known.proof
    return None


def _sure(context: Context, goal: Term) -> Proof | None:
    return measurability(context, goal) if goal.op in GOALS else with_instances(context, goal, recalled)


def _independent(context: Context, goal: Term) -> Proof | None:
    found = (applied(context, name, *args, then=_premise) for name, args in _reasons(context, goal))
    return proof_of(next(filter(None, found), None))


def _reasons(context: Context, goal: Term) -> Iterator[tuple[str, tuple[Term, Term]]]:
    for fact in context.facts:
        if fact.op in FAMILIES:
            yield "functions_of_members" if goal.op in FAMILIES else "independent_groups", (fact, goal)
        elif fact.op == "independent_of":
            yield "independent_of_the_known", (fact, goal)
        elif fact.op == goal.op == "Independent":
            yield "independent_functions", (fact, goal)
        elif fact.op == "Independent":
            yield "independent_of_generated", (goal, fact)
