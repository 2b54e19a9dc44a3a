"""Instances of universal facts, at the points where their families and functions occur."""

from collections.abc import Iterator

from symbolic_dkl.checker.context import Context, Effort
from symbolic_dkl.checker.isolation import solutions
from symbolic_dkl.checker.proofs import ASSUMPTION, Fact, by
from symbolic_dkl.checker.tactics.arithmetic import Instance, combine
from symbolic_dkl.core.logic import implies, in_range, negation
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.sorts import Sort
from symbolic_dkl.core.terms import Term, body_at, substitute, subterms

MAX_INSTANCES = 16
# Facts about instances are matched too, but not for ever.
MAX_FACTS = 60


def _uses(formula: Term, *, under_binders: bool) -> list[Term]:
    return [node for node in subterms(formula, under_binders=under_binders) if node.op in ("index", "apply")]


def _points(context: Context, universal: Term, uses: list[Term]) -> Iterator[Term]:
    variable = universal.bound
    assert variable is not None
    for pattern in _uses(universal.args[0], under_binders=True):
        for use in uses:
            if (use.op, use.name, len(use.args)) != (pattern.op, pattern.name, len(pattern.args)):
                continue
            for wanted, actual in zip(pattern.args, use.args, strict=True):
                if wanted is variable:
                    yield actual
                elif (
                    variable in wanted.free
                    and wanted.free - {variable} <= universal.free
                    and wanted.sort.fits(Sort.REAL)
                ):
                    unknown = context.fresh(variable, wanted, actual)
                    found = solutions(substitute(wanted, {variable: unknown}), actual, unknown)
                    yield from (context.simplified(solution)[0] for solution in found[:1])


def instance_at(context: Context, universal: Term, point: Term) -> Fact | None:
    """The fact at a point: outright if the point is known to be in range, else under that condition."""
    condition, body = in_range(universal, point), body_at(universal, point)
    if inside := context.quickly(condition):
        return by("instance", universal, point, premises=(ASSUMPTION, inside.proof))
    if context.quickly(negation(condition)):
        return None
    guarded = implies(condition, body)
    proof = combine(
        context.at(Effort.QUICK), guarded, [Fact(universal)], (), Instance("instance", (universal, point))
    )
    return Fact(guarded, proof) if proof else None


def new_instances(context: Context, *about: Term) -> list[Fact]:
    """Instances that say something new about the given terms, or about what the other facts mention."""
    universals = [fact for fact in context.facts if fact.op == "ForAll" and _uses(fact, under_binders=True)]
    if not universals or len(context.facts) > MAX_FACTS:
        return []
    sources = (*about, *(fact for fact in context.facts if fact.op != "ForAll"))
    uses = list(dict.fromkeys(use for source in sources for use in _uses(source, under_binders=False)))
    found: dict[Term, Fact] = {}
    for universal in universals:
        assert universal.bound is not None
        for point in dict.fromkeys(_points(context, universal, uses)):
            if point.sort.fits(universal.bound.sort) and len(found) < MAX_INSTANCES:
                fact = instance_at(context, universal, point)
                if fact and not context.knows(fact.formula):
                    found[fact.formula] = fact
    return list(found.values())


def universal_facts(context: Context, goal: Term) -> Proof | None:
    lemmas = new_instances(context, goal)
    return context.deeper().using(lemmas, goal) if lemmas else None
