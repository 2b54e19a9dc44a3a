"""What a family of independent terms gives: independent members, and one law for all of them."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import all_of, eq, for_all, in_range, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, call, replace, substitute, subterms
from symbolic_dkl.core.theorems.samples import FAMILIES, index_in
from symbolic_dkl.core.theorems.sources import OF_A_LAW, OVER_POINTS, is_function_of
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.subgoals import applied, shown
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.null_sets import informed
from symbolic_dkl.prover.general.chance.spaces import free_parts


def by_samples(context: Context, goal: Term) -> Proof | None:
    if words(goal).isdisjoint(OF_A_LAW) or context.search.memory.get("samples"):
        return None
    facts = near(context.facts, goal, 1)
    lemmas: list[Fact] = []
    for family in (fact for fact in facts if fact.op in FAMILIES and subjects(fact) & subjects(goal)):
        lemmas += _independent_members(context, family, goal)
        if family.op == "IID":
            lemmas += _one_law(context, family, [goal, *facts])
    for fact in (fact for fact in facts if fact.op == "Distributed"):
        lemmas += _means_by_law(context, fact, [goal, *facts])
    if not (lemmas := [lemma for lemma in lemmas if not context.knows(lemma.formula)]):
        return None
    context.search.memory["samples"] = True
    try:
        proof = informed(context, lemmas).prove(goal)
    finally:
        del context.search.memory["samples"]
    return proof and have(lemmas, proof)


def _independent_members(context: Context, family: Term, goal: Term) -> Iterator[Fact]:
    """Any two of them, and all that the goal names."""
    assert family.bound is not None
    i = context.fresh(family.bound, family)
    j = context.fresh(i, family, i)
    pair = call("Independent", body_at(family, i), body_at(family, j))
    wanted = [for_all(i, in_range(family, i), for_all(j, all_of(in_range(family, j), ne(i, j)), pair))]
    named = [node for node in subterms(goal) if node.free <= goal.free and index_in(family, node) is not None]
    wanted += [call("Independent", *named)] if named[2:] else []
    return filter(None, (established(context, formula) for formula in wanted))


def _one_law(context: Context, family: Term, formulas: list[Term]) -> Iterator[Fact]:
    """Each mean of one member is the same for all."""
    assert family.bound is not None
    seen = set()
    k = context.fresh(family.bound, *formulas)
    for moment in dict.fromkeys(node for root in formulas for node in subterms(root) if node.op in OF_A_LAW):
        indices = (index_in(family, node) for node in subterms(moment.args[0]) if node.varies)
        if (i := next((i for i in indices if i is not None), None)) is None:
            continue
        member, outside = body_at(family, i), frozenset().union(*(root.free for root in formulas))
        if not is_function_of(moment.args[0], member):
            continue
        general = moment.with_args((replace(moment.args[0], member, body_at(family, k)), *moment.args[1:]))
        first = i if i.free <= outside else family.args[1]
        if (general, first) in seen or not general.free - {k} <= outside or first.sort is not Sort.INTEGER:
            continue
        seen.add((general, first))
        yield from filter(None, [_like_the_first(context, family, general, k, first)])


def _like_the_first(context: Context, family: Term, moment: Term, k: Term, first: Term) -> Fact | None:
    inside = context.assuming(in_range(family, k))
    if not (law := applied(inside, "same_law", family, moment, k, first)):
        return None
    model = substitute(moment, {k: first})
    stated = (
        model if moment.sort is Sort.FORMULA else converges(model) if moment.op != "Probability" else None
    )
    parts = [] if moment.sort is Sort.FORMULA else [eq(moment, model)]
    steps = [law]
    if stated is not None and (given := context.briefly(200, shown, stated)):
        wanted = moment if moment.sort is Sort.FORMULA else converges(moment)
        steps += [given, by("arithmetic", wanted, (law.formula, stated), (), "smt")]
        parts.append(wanted)
    if not parts:
        return None
    whole = for_all(k, in_range(family, k), all_of(*parts))
    return Fact(
        whole, Proof("fix", (k,), (Proof("otherwise", (all_of(*parts),), (have(steps, ASSUMPTION),)),))
    )


def _means_by_law(context: Context, distributed: Term, formulas: list[Term]) -> Iterator[Fact]:
    for moment in free_parts(formulas, tuple(OVER_POINTS)):
        if moment.args[0].varies and (law := applied(context, "mean_by_law", distributed, moment)):
            yield law
