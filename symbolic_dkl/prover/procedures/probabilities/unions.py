"""The union bound over a range of integers."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import any_of, disjuncts, eq, negation
from symbolic_dkl.core.syntax.terms import ONE, Term, bind, body_at, replace, subterms
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, outer_subterms
from symbolic_dkl.prover.procedures.comparison import Estimate, with_estimate
from symbolic_dkl.prover.procedures.means import for_an_outcome, in_expectation, probabilities_in, probability


def _families(context: Context, goal: Term, event: Term) -> Iterator[tuple[Term, Term]]:
    """Sums of probabilities whose events may cover this one, each with a sum that may bound it."""
    ranged = [node for node in subterms(event) if node.bound is not None and len(node.args) == 3]
    for node in (node for root in (goal, *context.known.relations) for node in outer_subterms(root)):
        if node.op == "Sum" and node.args[0].op == "Probability":
            yield node, node
    for fact in context.facts:
        if fact.op == "ForAll" and fact.bound and (law := disjuncts(fact.args[0])[-1]).op in (*ORDERS, "=="):
            ranges = [binder.args[1:] for binder in (*ranged[-1:], fact) if len(binder.args) == 3]
            small, _, large = ordered(law)
            for ends in ranges[:1]:
                if small.op == "Probability":
                    yield bind("Sum", fact.bound, small, *ends), bind("Sum", fact.bound, large, *ends)
                elif large.op == "Probability":
                    failure = probability(negation(large.args[0]))
                    yield bind("Sum", fact.bound, failure, *ends), bind("Sum", fact.bound, 1 - small, *ends)
    for binder in ranged[-1:]:
        assert binder.bound is not None
        j = context.fresh(binder.bound, event)
        if binder.op in ("Sup", "Inf", "ForAll"):
            total = bind("Sum", j, probability(replace(event, binder, body_at(binder, j))), *binder.args[1:])
            yield total, total


def _union_bound(context: Context, chance: Term, total: Term) -> Fact | None:
    statement = state("union_bound", (chance, total))
    *conditions, sure = statement.premises
    some_occurs, *others = disjuncts(sure.args[0])
    avoided = any_of(*others)
    there = for_an_outcome(context, chance.args[0]).assuming(negation(some_occurs))
    if len(others) == 1:
        pointwise = there.prove(avoided)
        pointwise = pointwise and Proof("otherwise", (avoided,), (pointwise,))
    else:
        pointwise = for_an_outcome(context, chance.args[0]).prove(sure.args[0])
    if pointwise is None or (proofs := context.prove_each(conditions)) is None:
        return None
    premises = (*proofs, Proof("outcome", (), (pointwise,)))
    return by("union_bound", chance, total, premises=premises)


def by_union(context: Context, goal: Term, chance: Term) -> Proof | None:
    """The goal, with a sum over a range for an event's probability or for that of its complement."""
    small, _, large = ordered(goal)
    is_likely = chance in probabilities_in(large) and large.op != "add"
    rare = probability(negation(chance.args[0])) if is_likely else chance
    for total, bound in list(dict.fromkeys(_families(context, goal, rare.args[0])))[:3]:
        if (covered := _union_bound(context, rare, total)) is None:
            continue
        if bound is total and chance in (small, large) and not (small if is_likely else large).binders:
            bound = _equal_shares(total, 1 - small if is_likely else large)
        facts = [covered, *([] if bound is total else [context.apply("termwise", total, bound, "<=")])]
        facts += [in_expectation(context, eq(chance + rare, 1), [])] if is_likely else []
        estimate = Estimate.shown_by(1 - bound if is_likely else bound, *filter(None, facts))
        if all(facts) and (
            proof := with_estimate(context, goal, chance, ">=" if is_likely else "<=", estimate)
        ):
            return proof
    return None


def _equal_shares(total: Term, allowance: Term) -> Term:
    low, high = total.args[1:]
    if is_infinite(total) or total.bound in allowance.free | low.free | high.free:
        return total
    return total.with_args((allowance / (high if low is ONE else high - low + 1), low, high))
