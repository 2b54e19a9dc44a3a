"""Whether a point lies in a finite set: logic, from what the facts about sets say at that point."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import any_of, disjuncts, membership, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, subterms
from symbolic_dkl.core.theorems.sets import member_by_member
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact
from symbolic_dkl.prover.engine.shapes import pointwise_parts


def is_about_members(formula: Term) -> bool:
    return any(part.op == "Member" for part in pointwise_parts(formula))


def conditions_in(formula: Term) -> list[Term]:
    """The plain conditions that it is made of, with sets taken apart."""
    if formula.op in ("and", "or", "not", "True", "False"):
        return [part for arg in formula.args for part in conditions_in(arg)]
    if formula.op == "Member" and (spelled := membership(*formula.args)) is not formula:
        return conditions_in(spelled)
    return [formula]


def _says_who_belongs(fact: Term) -> bool:
    """As `ForAll(Member(k, S) or a[k] > 0, k)` does, where the set is more than a guard."""
    if fact.op != "ForAll" or fact.bound is None or fact.bound.sort is not Sort.INTEGER:
        return False
    *_, last = disjuncts(fact.args[0]) or fact.args
    return is_about_members(fact.args[0] if fact.args[0].binders == 0 and not fact.args[1:] else last)


def laws_at(context: Context, point: Term) -> Iterator[Fact | Instance]:
    """What the inclusions and equations among the facts say of the point."""
    for fact in context.facts if point.sort is Sort.INTEGER else ():
        spelled = member_by_member(fact)
        if spelled is not fact or _says_who_belongs(fact):
            yield from (Fact(fact), Instance("instance", (spelled, point)))
            yield from [Instance("extensionality", (fact,))] * (spelled is not fact)


def reasons_for(context: Context, formula: Term) -> list[Fact | Instance]:
    """All that can place the formula's points."""
    points = dict.fromkeys(part.args[0] for part in pointwise_parts(formula) if part.op == "Member")
    names = frozenset().union(*(point.free for point in points))
    plain = (
        fact
        for fact in context.facts
        if not fact.binders
        and fact.op in (*RELATIONS, "Member", "not", "or")
        and not names.isdisjoint(fact.free)
    )
    found: list[Fact | Instance] = [*map(Fact, plain)]
    equal = (side for reason in found if reason.formula.op == "==" for side in reason.formula.args)
    others = [side for side in equal if side.sort is Sort.INTEGER and side not in points]
    found += (law for point in (*points, *others) for law in laws_at(context, point))
    sets = {part.args[1] for reason in found for part in subterms(reason.formula) if part.op == "Member"}
    return [*dict.fromkeys(found), *_congruences([*points, *others], sets, formula)]


def _congruences(points: list[Term], sets: set[Term], formula: Term) -> Iterator[Instance]:
    """Equal points lie in the same sets."""
    sets |= {part.args[1] for part in pointwise_parts(formula) if part.op == "Member"}
    for point in points[1:]:
        for members in sorted(sets, key=str):
            here, there = (membership(p, members) for p in (points[0], point))
            yield from (Instance("equal_arguments", pair) for pair in _pairs(here, there))


def _pairs(here: Term, there: Term) -> Iterator[tuple[Term, Term]]:
    for a, b in zip(conditions_in(here), conditions_in(there), strict=False):
        if a.op == b.op == "Member":
            yield from ((a, b), (b, a))


def from_reasons(context: Context, goal: Term, reasons: list[Fact | Instance]) -> Proof | None:
    """Z3 reads `k != j` as a gap of 1 between reals, so it is told that this or `k == j` holds."""
    facts = [reason for reason in reasons if isinstance(reason, Fact)]
    tests = (c for part in pointwise_parts(goal) if part.sort is Sort.FORMULA for c in conditions_in(part))
    for part in dict.fromkeys(tests):
        if part.op in RELATIONS and all(side.sort is Sort.INTEGER for side in part.args):
            facts.append(Fact(any_of(part, negation(part)), Proof("otherwise", (part,), (ASSUMPTION,))))
    return combine(context, goal, facts, (), *(law for law in reasons if isinstance(law, Instance)))


def decided(context: Context, formula: Term) -> Fact | None:
    """A formula about members, if logic and the facts about its points give it."""
    if context.knows(formula):
        return Fact(formula)
    quick = context.at(Effort.QUICK)
    proof = quick.remember(
        ("member", formula), lambda: from_reasons(quick, formula, reasons_for(quick, formula))
    )
    return Fact(formula, proof) if proof else None
