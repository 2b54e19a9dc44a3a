"""Instances of universal facts, at the points where their families and functions occur."""

from collections.abc import Iterator
from functools import lru_cache

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import all_of, any_of, conjuncts, disjuncts, implies, in_range, negation
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, substitute, subterms
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.indices import tidy, tidy_fact
from symbolic_dkl.prover.engine.members import decided, is_about_members
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.regrouping import recalled
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import summands, unquantified

MAX_INSTANCES = 40
MAX_FACTS = 120
# A recurrence is followed this far down through numbered terms.
_ROUNDS = 4


@lru_cache(maxsize=20_000)
def uses_in(formula: Term) -> tuple[Term, ...]:
    """Its families and declared functions, with their arguments."""
    return tuple(node for node in subterms(formula) if node.op in ("index", "apply"))


_Place = tuple[str, str, int]


@lru_cache(maxsize=20_000)
def _arguments(formula: Term) -> tuple[tuple[_Place, Term], ...]:
    """What stands in each place of a family or function, where that means something outside the formula."""
    bound = {node.bound for node in subterms(formula)} - formula.free
    uses = (*uses_in(formula), *(node for node in subterms(formula) if node.op in ("entry", "grad")))
    found = (((use.op, use.name, i), arg) for use in uses for i, arg in enumerate(use.args))
    return tuple(dict.fromkeys((place, arg) for place, arg in found if arg.free.isdisjoint(bound)))


def _points(context: Context, universal: Term, arguments: list[tuple[_Place, Term]]) -> Iterator[Term]:
    variable = universal.bound
    assert variable is not None
    if len(universal.args) == 2:
        yield from (
            f.args[0] for f in context.facts if f.op in ("In", "Member") and f.args[1] is universal.args[1]
        )
    places = [pair for pair in _arguments(universal.args[0]) if variable in pair[1].free]
    # Facts about different terms share their times, so a filtration is the last to ask.
    fields = {use.name for use in uses_in(universal) if use.sort is Sort.FIELD}
    for place, wanted in [pair for pair in places if pair[0][1] not in fields] or places:
        for actual in (actual for other, actual in arguments if other == place):
            if wanted is variable:
                yield actual
            elif wanted.sort is actual.sort is Sort.INTEGER and variable in summands(wanted):
                if variable not in (shift := tidy(wanted - variable)).free:
                    yield tidy(actual - shift)
            elif wanted.is_number and actual.is_number:
                unknown = context.fresh(variable, wanted, actual)
                found = solutions(substitute(wanted, {variable: unknown}), actual, unknown)
                yield from (context.simplified(solution)[0] for solution in found[:1])


def _about_indices(context: Context) -> Context:
    """The facts that can place an index. Questions to them are cheap, and are asked again and again."""
    placing = (fact for fact in context.facts if fact.op == "In" or _is_guard(fact))
    return context.only(placing).at(Effort.QUICK)


def _is_guard(formula: Term) -> bool:
    if formula.op in RELATIONS:
        return not formula.binders and any(side.free and side.sort is Sort.INTEGER for side in formula.args)
    return formula.op == "not" and formula.args[0].op == "In"


def placed(context: Context, condition: Term) -> Fact | None:
    """A condition on indices or members, if it is quickly seen to hold."""
    if context.knows(condition):
        return Fact(condition)
    if condition.op == "In":
        return None
    if is_about_members(condition):
        return decided(context, condition)
    is_plain = all(_is_guard(part) or not part.free for part in conjuncts(condition))
    return (_about_indices(context) if is_plain else context).quickly(condition)


def instance_at(context: Context, universal: Term, point: Term) -> Fact | None:
    """The fact at a point: outright if the point is known to be in range, else under that condition."""
    condition, body = in_range(universal, point), body_at(universal, point)
    if inside := placed(context, condition):
        return _unguarded(context, by("instance", universal, point, premises=(ASSUMPTION, inside.proof)))
    if any(placed(context, negation(part)) for part in conjuncts(condition)):
        return None
    guarded = implies(condition, body)
    alone, lemma = context.only(()).at(Effort.QUICK), Instance("instance", (universal, point))
    proof = alone.remember(lemma, lambda: combine(alone, guarded, [Fact(universal)], (), lemma))
    return Fact(guarded, proof) if proof else None


def _unguarded(context: Context, fact: Fact) -> Fact | None:
    """An implication without those of its conditions that hold. None if one fails."""
    *guards, conclusion = disjuncts(fact.formula) or (fact.formula,)
    met = {guard: shown for guard in guards if (shown := placed(context, negation(guard)))}
    if any(placed(context, guard) for guard in guards if guard not in met):
        return None
    if not met:
        return fact
    rest = any_of(*(guard for guard in guards if guard not in met), conclusion)
    alone, reasons = context.only(()).at(Effort.QUICK), [fact, *met.values()]
    stated = [Fact(reason.formula) for reason in reasons]
    proof = alone.remember((rest, *stated), lambda: combine(alone, rest, stated, _sides(conclusion)))
    return Fact(rest, have(reasons, proof)) if proof else fact


def _sides(formula: Term) -> list[Term]:
    return [side for part in conjuncts(formula) if part.op in RELATIONS for side in part.args]


def _instances(context: Context, universal: Term, arguments: list[tuple[_Place, Term]]) -> Iterator[Fact]:
    """Each fact may lean on those before it."""
    assert universal.bound is not None
    over_outcomes = any(node.op in OVER_OUTCOMES for node in subterms(universal))
    for point in dict.fromkeys(_points(context, universal, arguments)):
        if not point.fits(universal.bound) or (point.varies and over_outcomes):
            continue
        if context.knows(body_at(universal, point)):
            continue
        context.spend(1)
        if fact := instance_at(context, universal, point):
            yield (fact := tidy_fact(context, fact))
            for part in conjuncts(fact.formula):
                if part.op == "ForAll":
                    yield from _instances(context, part, arguments)


def is_a_filtration(fact: Term) -> bool:
    return [(part.op, len(bound)) for part, bound in unquantified(fact)] == [("coarser", 2)]


def new_instances(context: Context, *about: Term) -> list[Fact]:
    """Instances that say something new about the given terms, or about what the other facts mention."""
    universals = [fact for fact in context.facts if fact.op == "ForAll" and (uses_in(fact) or fact.args[1:])]
    # That a filtration increases is asked for where it is needed.
    universals = [fact for fact in universals if not is_a_filtration(fact)]
    if not universals or len(context.facts) > MAX_FACTS:
        return []
    # Instances of a recurrence would call for others without end.
    derived: set[Term] = context.search.memory.setdefault("instances", set())
    sources = (*about, *(fact for fact in context.facts if fact.op != "ForAll" and fact not in derived))
    arguments = list(dict.fromkeys(pair for source in sources for pair in _arguments(source)))
    found: dict[Term, Fact] = {}
    for _ in range(_ROUNDS):
        for fact in (fact for universal in universals for fact in _instances(context, universal, arguments)):
            if len(found) == MAX_INSTANCES:
                break
            if not context.knows(fact.formula):
                found.setdefault(fact.formula, fact)
        points = {point for _, point in arguments}
        outright = (formula for formula in found if formula.op != "or")
        further = (pair for formula in outright for pair in _arguments(formula) if pair not in arguments)
        more = [(place, point) for place, point in further if point in points or point.value is not None]
        if not more:
            break
        arguments += dict.fromkeys(more)
    derived.update(conjuncts(all_of(*found)))
    return list(found.values())


def universal_facts(context: Context, goal: Term) -> Proof | None:
    lemmas = new_instances(context, goal)
    return context.deeper().using(lemmas, goal, Context.without_drivers) if lemmas else None


def with_instances(context: Context, goal: Term, then: Tactic) -> Proof | None:
    return context.using(new_instances(context, goal), goal, then)


def instances_at(context: Context, point: Term, about: Term) -> list[Fact]:
    """At a new point, the universal facts that share a name with a term and whose range holds the point."""
    found = []
    for fact in (fact for fact in context.facts if fact.op == "ForAll" and fact.bound):
        is_near = (
            not subjects(fact).isdisjoint(subjects(about)) or fact.args[1:] and fact.args[1].sort is Sort.SET
        )
        if is_near and fact.bound and fact.bound.kind == point.kind:
            *guards, _ = disjuncts(body_at(fact, point)) or (fact,)
            conditions = [in_range(fact, point)] if fact.args[1:] else list(map(negation, guards))
            # Without a family or a function in it, nothing else would call for it.
            if (conditions or not uses_in(fact)) and all(
                placed(context, condition) for condition in conditions
            ):
                context.spend(1)
                found.append(instance_at(context, fact, point))
    return [tidy_fact(context, fact) for fact in found if fact and not context.knows(fact.formula)]


def by_an_instance(context: Context, goal: Term) -> Proof | None:
    """The goal is a universal fact at some point, up to its grouping. Most side conditions are."""
    names = {use.name for use in uses_in(goal)}

    def is_alike(formula: Term) -> bool:
        if formula.op in ("and", "ForAll"):
            return any(map(is_alike, conjuncts(formula) if formula.op == "and" else formula.args[:1]))
        is_same = formula.binders == goal.binders and names == {use.name for use in uses_in(formula)}
        return is_same or (formula.op == "or" and is_alike(disjuncts(formula)[-1]))

    alike = [fact for fact in context.facts if names and fact.op == "ForAll" and is_alike(fact)]
    if not alike:
        return None
    return with_instances(
        context.only((*(f for f in context.facts if f.op != "ForAll"), *alike)), goal, recalled
    )
