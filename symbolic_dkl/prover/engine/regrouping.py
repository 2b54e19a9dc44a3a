"""Steps that only regroup a formula: they need no search, and reach under binders."""

from collections.abc import Callable
from functools import lru_cache

from symbolic_dkl.core.algebra.regrouping import PLAIN, Regrouping, is_finite_sum, written
from symbolic_dkl.core.algebra.ring import Poly
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, gt, le, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, canonical, subterms
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, proof_of
from symbolic_dkl.prover.engine.relevance import heads
from symbolic_dkl.prover.engine.shapes import Parts, multiplicands

_STEPS_FOR_A_SIGN = 150


@lru_cache(maxsize=20_000)
def _wanted(node: Term) -> tuple[Term, ...]:
    """The conditions that would let its divisors cancel and its ranges be counted."""
    found = []
    for part in subterms(node):
        if part.op == "div" and part.args[1].value is None:
            factors = (f.args[0] if f.op == "pow" else f for f in multiplicands(part.args[1]))
            found += [ne(factor, 0) for factor in factors if factor.value is None]
        elif is_finite_sum(part) and all(end.sort is Sort.INTEGER for end in part.args[1:]):
            found.append(le(part.args[1], part.args[2] + 1))
    return tuple(c for c in dict.fromkeys(found) if not c.varies and c.free <= node.free)


def conditions_for(context: Context, *nodes: Term) -> dict[Term, Proof]:
    def shown(condition: Term) -> Proof | None:
        if context.knows(condition):
            return ASSUMPTION
        if context.ranges.holds(condition):
            facts = context.known.relations
            return Proof("apply", ("bounds", condition, facts), (ASSUMPTION,) * len(facts))
        if condition.op == "!=" and is_finite_sum(condition.args[0]) and context.effort:
            positive = gt(*condition.args)
            sign = context.remember(
                positive, lambda: context.briefly(_STEPS_FOR_A_SIGN, Context.subgoal, positive)
            )
            return sign and by("bounds", condition, (positive,), premises=[sign]).proof
        is_cheap = condition.op == "<=" and len(condition.free) > 1
        return fact.proof if is_cheap and (fact := context.quickly(condition)) else None

    wanted = dict.fromkeys(condition for node in nodes for condition in _wanted(node))
    return {condition: proof for condition in wanted if (proof := shown(condition))}


def laws_for(context: Context, *nodes: Term) -> Regrouping:
    return Regrouping(frozenset(conditions_for(context, *nodes)))


def regrouped(context: Context, fact: Fact, target: Term, *about: Term) -> Fact | None:
    """The target, if it differs from the fact only in its grouping."""
    if canonical(fact.formula) is canonical(target):
        return Fact(target, fact.proof)
    context.spend(1 + target.size // 15)
    conditions: dict[Term, Proof] = {}
    if PLAIN.form(fact.formula) is not PLAIN.form(target):
        conditions = conditions_for(context, fact.formula, target, *about)
        laws = Regrouping(frozenset(conditions))
        if not conditions or laws.form(fact.formula) is not laws.form(target):
            return None
    args = ("regrouping", fact.formula, target, tuple(conditions))
    return Fact(target, Proof("apply", args, (*conditions.values(), fact.proof)))


def as_goal(context: Context, fact: Fact | None, goal: Term, *about: Term) -> Proof | None:
    return proof_of(fact and regrouped(context, fact, goal, *about))


def split_by(value: Term, is_fixed: Callable[[Term], bool]) -> Parts:
    """The value multiplied out, as weights of fixed factors with the distinct products of the others."""
    alike: dict[Term, Poly] = {}
    for monomial, number in PLAIN.poly(value).items():
        moving = written({tuple(p for p in monomial if not is_fixed(p[0])): number / number})
        alike.setdefault(moving, {})[tuple(p for p in monomial if is_fixed(p[0]))] = number
    return tuple((written(weight), moving) for moving, weight in alike.items())


def equal(context: Context, left: Term, right: Term) -> Fact | None:
    return regrouped(context, Fact(TRUE), eq(left, right))


def recalled(context: Context, goal: Term) -> Proof | None:
    """The goal, if it regroups to a fact, or to nothing at all."""
    if context.knows(goal):
        return ASSUMPTION
    alike = (f for f in context.facts if heads(f) == heads(goal) and (f.op == goal.op or f.op[0] in "<>"))
    found = (regrouped(context, Fact(fact), goal) for fact in (TRUE, *alike))
    return next((fact.proof for fact in found if fact), None)
