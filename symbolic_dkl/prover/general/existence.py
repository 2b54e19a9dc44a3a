"""`Exists`, which is `not ForAll`: a goal needs a witness, and a fact gives one."""

from collections.abc import Iterator
from itertools import islice

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, in_range, negation
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    infinity,
    subterms,
    variables,
)
from symbolic_dkl.core.theorems.suprema import has_finite_range
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, cases, have, proof_of
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers, ordered, pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import applied, at_point, introduced, shown
from symbolic_dkl.prover.engine.universals import placed, uses_in
from symbolic_dkl.prover.general.extrema import extrema
from symbolic_dkl.prover.general.landmarks import around, edges

MOST_WITNESSES = 24


def is_existential(formula: Term) -> bool:
    return formula.op == "not" and formula.args[0].op == "ForAll"


def _absurd(context: Context, formula: Term) -> Proof | None:
    """Anything, where the formula and its negation are both facts."""
    proof = combine(
        context,
        FALSE,
        [Fact(formula), *map(Fact, conjuncts(negation(formula)))],
        formula.args if compares_numbers(formula) else (),
    )
    return proof and have([Fact(FALSE, proof)], ASSUMPTION)


def obtained(context: Context, fact: Term, goal: Term, then: Tactic = introduced) -> Proof | None:
    """The goal, with a new name for a point of which the fact speaks."""
    universal = fact.args[0]
    assert universal.bound is not None
    point = context.fresh(universal.bound, goal, fact)
    body = body_at(universal, point)
    context.search.memory.setdefault(("witnesses", fact), set()).add(negation(body))
    inside, lemmas = at_point(context, point, body, in_range(universal, point), negation(body))
    if not (proof := then(inside, goal)):
        return None
    clash, other = _absurd(context, goal), _absurd(context, universal)
    if not clash or not other:
        return None
    # If the goal failed, no point could be such.
    each = Proof("fix", (point,), (cases(body, ASSUMPTION, have([*lemmas, Fact(goal, proof)], clash)),))
    return cases(goal, ASSUMPTION, have([Fact(universal, each)], other))


def by_obtaining(context: Context, goal: Term) -> Proof | None:
    for fact in filter(is_existential, context.facts if goal is FALSE else near(context.facts, goal, 2)):
        if not any(map(context.knows, context.search.memory.get(("witnesses", fact), ()))):
            return obtained(context, fact, goal)
    return None


def _mentioned(context: Context, universal: Term) -> Iterator[Term]:
    names = {use.name for use in uses_in(universal)}
    sources = (universal, *(fact for fact in reversed(context.facts) if fact.op != "ForAll"))
    free = frozenset(variables(*sources))
    uses = (use for source in sources for use in uses_in(source) if use.name in names)
    yield from (arg for use in uses for arg in use.args if arg.free <= free)
    yield from (fact.args[0] for fact in context.facts if fact.op in ("Member", "In"))
    yield from (end for end in universal.args[1:] if not infinity(end))
    yield from (
        point for members in universal.args[1:] if members.op == "FiniteSet" for point in members.args
    )


def _witnesses(context: Context, universal: Term) -> Iterator[Term]:
    assert universal.bound is not None
    x = context.fresh(universal.bound, universal)
    solved = edges(all_of(in_range(universal, x), body_at(universal, x)), x)
    others = variables(universal, *near(context.facts, universal, 1))
    plain = (ZERO, ONE) if x.is_number else (ZERO * other for other in (*others, x) if other.shape)
    found = (*_mentioned(context, universal), *solved, *around(solved), *others, *plain)
    return islice((point for point in dict.fromkeys(found) if point.fits(x)), MOST_WITNESSES)


def by_a_witness(context: Context, goal: Term) -> Proof | None:
    if not is_existential(goal):
        return None
    universal = goal.args[0]
    for point in _witnesses(context, universal):
        inside, wanted = in_range(universal, point), negation(body_at(universal, point))
        if universal.args[1:] and not placed(context, inside) or not context.plausible(wanted):
            continue
        with context.search.at_most(context.search.steps // 2):
            if proof := introduced(context, all_of(inside, wanted)):
                facts = [Fact(part) for part in conjuncts(all_of(inside, wanted))]
                opaque = [
                    side for part in pointwise_parts(wanted) if compares_numbers(part) for side in part.args
                ]
                finish = combine(context, goal, facts, opaque, Instance("instance", (universal, point)))
                return finish and have([Fact(all_of(inside, wanted), proof)], finish)
    return None


def _extreme(universal: Term) -> Iterator[tuple[Term, Term]]:
    """For `Exists(f(k) <= c)`: the least f(k), and that it is at most c."""
    x, wanted = universal.bound, negation(universal.args[0])
    if x and wanted.op in ORDERS:
        small, op, large = ordered(wanted)
        if x not in small.free:
            yield (best := bind("Sup", x, large, *universal.args[1:])), call(op, small, best)
        elif x not in large.free:
            yield (best := bind("Inf", x, small, *universal.args[1:])), call(op, best, large)
        else:
            yield (best := bind("Inf", x, small - large, *universal.args[1:])), call(op, best, 0)


def by_an_extreme_term(context: Context, goal: Term) -> Proof | None:
    """The witness is where an extreme value is attained, or else any member of the range."""
    if not is_existential(goal) or not (universal := goal.args[0]).args[1:] or context.depth > 2:
        return None
    context = context.deeper()
    inner = (part for part in subterms(universal) if part.free <= universal.free)
    for extremum in filter(has_finite_range, extrema(*inner, *near(context.known.relations, goal, 1))):
        if fact := applied(context, "attained", extremum, goal, then=_then_a_witness):
            return fact.proof
    for extremum, bound in _extreme(universal) if has_finite_range(universal) else ():
        if (found := context.fact(bound)) and (
            fact := applied(context.assuming(bound), "attained", extremum, goal, then=_then_a_witness)
        ):
            return have([found], fact.proof)
    return proof_of(applied(context, "some_member", universal, goal, then=_then_a_witness))


def _then_a_witness(context: Context, goal: Term) -> Proof | None:
    return by_a_witness(context, goal) if is_existential(goal) else context.prove(goal)


def by_denying_a_fact(context: Context, goal: Term) -> Proof | None:
    """If there were no such point, a hypothesis on a sum or a mean would fail."""
    if not is_existential(goal) or context.depth > 2:
        return None
    there = context.assuming(goal.args[0]).deeper()
    for fact in [fact for fact in near(context.known.relations, goal, 1) if processes(fact)][:3]:
        small, op, large = ordered(fact)
        for opposite in (
            [negation(fact)] if op != "==" else [call("<", small, large), call(">", small, large)]
        ):
            others = there.only(other for other in there.facts if other is not fact).deeper()
            if found := others.briefly(context.search.steps // 2, shown, opposite):
                proof = combine(context, FALSE, [found, Fact(fact)], fact.args)
                return proof and Proof("otherwise", (FALSE,), (proof,))
    return None
