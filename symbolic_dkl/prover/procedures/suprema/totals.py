"""Sums against the extremes of their terms."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import gt, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, body_at, canonical, mul, replace, var
from symbolic_dkl.core.theorems.suprema import has_finite_range, no_further
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import ORDERS, multiplicands, outer_subterms
from symbolic_dkl.prover.procedures.suprema.positions import extrema


def _uniform_bound(context: Context, total: Term, extremum: Term) -> Term | None:
    """The sum's length times its term, with the extreme value for that term's own."""
    index = context.fresh(var("k", Sort.INTEGER), total, extremum)
    extreme = replace(body_at(total, index), body_at(extremum, index), extremum)
    low, high = total.args[1:]
    is_uniform = index not in extreme.free and extrema(extreme)
    return (high if low is ONE else high - low + 1) * extreme if is_uniform else None


def sums_in_facts(context: Context, extremum: Term) -> Iterator[Fact | None]:
    """A weighted sum of the terms, which a fact bounds, is within the total weight times their extreme."""
    totals = (node for fact in context.known.relations for node in outer_subterms(fact) if node.op == "Sum")
    for total in dict.fromkeys(totals) if has_finite_range(extremum) else ():
        if total.args[1:] != extremum.args[1:] or total.bound is None or total.bound in extremum.free:
            continue
        own = canonical(body_at(extremum, total.bound))
        factors = multiplicands(total.args[0])
        weights = [factor for factor in factors if canonical(factor) is not own]
        if weights and len(weights) == len(factors) - 1:
            bound: Term | None = extremum * total.with_args((mul(*weights), *total.args[1:]))
        else:
            bound = _uniform_bound(context, total, extremum)
        if bound and not context.knows(wanted := no_further(extremum, total, bound)) and extrema(bound):
            yield (
                context.only(fact for fact in context.facts if fact.op not in ORDERS or not fact.binders)
                .deeper()
                .fact(wanted)
            )


def by_total_weight(context: Context, goal: Term) -> Proof | None:
    """An extreme term against a weighted mean, where the goal has the sum of the weights."""
    totals = [node for node in outer_subterms(goal) if node.op == "Sum" and node.sort is not Sort.VECTOR]
    if len(totals) != 1 or len(found := extrema(goal)) != 1:
        return None
    routine = context.at(Effort.ROUTINE)
    if not (lemmas := list(filter(None, sums_in_facts(routine, found[0])))):
        return None
    lemmas += filter(None, [routine.apply("sign_of_terms", totals[0], ">")])
    return combine(context, goal, [*lemmas, *map(Fact, context.known.relations)])


def by_extreme_term(context: Context, goal: Term) -> Proof | None:
    """A sum under a logarithm or a root gives way to its length times its largest term."""
    functions = [node for node in outer_subterms(goal) if node.op in ("log", "sqrt") and goal.op in ORDERS]
    totals = [node.args[0] for node in functions if node.args[0].op == "Sum"]
    pairs = [(total, extremum) for total in totals for extremum in extrema(goal)]
    for total, extremum in pairs[:2]:
        is_finite = has_finite_range(total) and has_finite_range(extremum)
        if not is_finite or (bound := _uniform_bound(context, total, extremum)) is None:
            continue
        function = next(node for node in functions if node.args[0] is total)
        wanted = [le(0, total) if function.op == "sqrt" else gt(total, 0), le(total, bound)]
        wanted.append(le(function, function.with_args((bound,))))
        estimated = replace(goal, total, bound)
        inner = context.deeper()
        plain = inner.only(fact for fact in context.facts if not fact.binders)
        if (rest := plain.prove(estimated)) and (proofs := inner.prove_each(wanted)):
            facts = [*map(Fact, wanted, proofs), Fact(estimated, rest)]
            facts += [Fact(fact) for fact in plain.facts]
            if proof := combine(context, goal, facts):
                return proof
    return None
