"""Number the members of a set from 1, so that all that is known of ranges holds for it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import Definitions, Instantiation, head
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import all_of, ge, implies, le
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    Term,
    bind,
    call,
    canonical,
    fresh,
    renamed,
    subterms,
    var,
    variables,
)
from symbolic_dkl.core.theorems.sets import numbered, over_the_set, ranged_instead
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.members import decided
from symbolic_dkl.prover.engine.proofs import Fact, by, steps
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.subgoals import introduced
from symbolic_dkl.prover.engine.universals import instance_at, uses_in
from symbolic_dkl.prover.general.sets.indices import by_a_member, sums_by_index


def _ranges(*formulas: Term) -> list[Term]:
    """The sets that are ranged over, the commonest first."""
    found = (
        node.args[-1]
        for formula in formulas
        for node in subterms(formula)
        if node.bound and node.args[-1].sort is Sort.FINITE_SET and node.args[-1].free <= formula.free
    )
    return [members for members, _ in Counter(found).most_common() if not members.varies]


def _over_a_range(node: Term, members: Term, count: Term) -> Term:
    if node.op == "card" and node.args[0] is members:
        return count
    if (binder := over_the_set(node, members)) and binder.bound:
        return ranged_instead(binder, binder.bound, _over_a_range(binder.args[0], members, count), count)
    return node.with_args(_over_a_range(arg, members, count) for arg in node.args) if node.args else node


def _values(formulas: list[Term], members: Term) -> Definitions:
    """Each family that members index, as a family of their numbers."""
    places: dict[object, tuple[Term, set[int]]] = {}
    for node in (node for formula in formulas for node in subterms(formula)):
        for use in uses_in(node.args[0]) if over_the_set(node, members) else ():
            if found := {i for i, arg in enumerate(use.args) if arg is node.bound}:
                places.setdefault(head(use), (use, set()))[1].update(found)
    values = []
    for use, labelled in places.values():
        holes: list[Term] = []
        for i, arg in enumerate(use.args):
            like = var("i") if arg.is_number and i not in labelled else renamed(arg, "i")
            holes.append(fresh(like, members, *holes))
        moved = (call("nth", members, x) if i in labelled else x for i, x in enumerate(holes))
        values.append((use.with_args(holes), use.with_args(moved)))
    return tuple(values)


def _for_all(points: list[Term], members: Term, formula: Term) -> Term:
    for point in reversed(points):
        formula = bind("ForAll", point, formula, members)
    return formula


@dataclass(frozen=True)
class _Numbering:
    members: Term
    count: Term
    # The members that have names.
    points: list[Term]
    values: Definitions

    def general(self, formula: Term) -> Term:
        return _over_a_range(formula, self.members, self.count)

    def special(self, formula: Term) -> Term:
        """What the general form comes to, once its names have their values."""
        return Instantiation(self.values).of(self.general(formula))

    def carries_over(self, formula: Term) -> bool:
        whole = _for_all([k for k in self.points if k in formula.free], self.members, formula)
        with suppress(ClaimError, Refused):
            return canonical(self.special(whole)) is canonical(numbered(whole, self.members))
        return False


def by_numbering(context: Context, goal: Term) -> Proof | None:
    """The same goal about 1, ..., n is proved, from those facts that do not look at the members' values."""
    facts = near(context.facts, goal, 3)
    sums = (fact for fact in near(facts, goal, 1) if fact.op != "ForAll")
    if not (ranges := _ranges(goal) or _ranges(*sums)):
        return None
    members, formulas = ranges[0], (goal, *facts)
    free = frozenset(variables(*formulas))
    indices = dict.fromkeys(arg for formula in formulas for use in uses_in(formula) for arg in use.args)
    candidates = (k for k in indices if k in free and k.sort is Sort.INTEGER and not k.random)
    placed = [fact for k in candidates if (fact := decided(context, call("Member", k, members)))]
    points = [fact.formula.args[0] for fact in placed]
    bound = (node.bound for formula in formulas for node in subterms(formula) if node.bound)
    count = context.fresh(var("n", Sort.INTEGER), goal, *bound)
    values = _values([_for_all(points, members, formula) for formula in formulas], members)
    numbering = _Numbering(members, count, points, (*values, (count, call("card", members))))
    if not numbering.carries_over(goal):
        return None
    known = [*map(Fact, facts), *_consequences(context, members, facts)]
    kept = [fact for fact in known if numbering.carries_over(fact.formula)]
    is_lossy = any(fact.op in RELATIONS and fact.binders and Fact(fact) not in kept for fact in facts)
    with context.search.at_most(context.search.steps // (4 if is_lossy else 1)):
        return _by_the_general_case(context, goal, numbering, kept, placed)
    return None


def _consequences(context: Context, members: Term, facts: list[Term]) -> Iterator[Fact]:
    """What the facts about larger ranges say of this one."""
    if proof := by_a_member(context, inhabited := ge(call("card", members), 1)):
        yield Fact(inhabited, proof)
    for fact in facts:
        wanted = None
        if fact.op == "Subset" and members in fact.args:
            wanted = le(*(call("card", side) for side in fact.args))
        elif (
            fact.op == "ForAll"
            and fact.bound
            and fact.bound.sort is Sort.INTEGER
            and not over_the_set(fact, members)
        ):
            k = context.fresh(fact.bound, fact)
            inside = context.assuming(call("Member", k, members))
            if uses_in(fact) and (instance := instance_at(inside, fact, k)) and instance.formula.op != "or":
                yield Fact(
                    bind("ForAll", k, instance.formula, members), Proof("fix", (k,), (instance.proof,))
                )
        if wanted and (proof := sums_by_index(context, wanted)):
            yield Fact(wanted, proof)


def _by_the_general_case(
    context: Context, goal: Term, numbering: _Numbering, facts: list[Fact], placed: list[Fact]
) -> Proof | None:
    members = numbering.members
    local = [fact for fact in facts if not fact.formula.free.isdisjoint(numbering.points)]
    premises = {ge(numbering.count, 0): by("bounds", ge(call("card", members), 0), ()).proof}
    for fact in (fact for fact in facts if fact not in local):
        step = by("numbering", fact.formula, numbering.special(fact.formula), members, premises=[fact.proof])
        premises[numbering.general(fact.formula)] = step.proof
    whole = _for_all(numbering.points, members, implies(all_of(*(fact.formula for fact in local)), goal))
    general, there = numbering.general(whole), context.only(premises)
    if not (proof := introduced(there, general, Context.prove) if placed else there.prove(general)):
        return None
    if any(step.rule == "almost_surely" for step in steps(proof)):
        # A lemma may not leave out null sets.
        return None
    lemma = Proof("lemma", ("", tuple(premises), general, numbering.values), (proof, *premises.values()))
    found = by("numbering", numbering.special(whole), whole, members, premises=[lemma])
    for member in placed:
        found = by("instance", found.formula, member.formula.args[0], premises=(found.proof, member.proof))
    return combine(context, goal, [found, *local], goal.args) if local else found.proof
