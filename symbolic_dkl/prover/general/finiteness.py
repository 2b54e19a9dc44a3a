"""That a supremum or an expectation is finite: it is given, or follows by a `finite` row, or has a bound."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import in_range
from symbolic_dkl.core.syntax.terms import Term, body_at, call, infinity, term
from symbolic_dkl.core.theorems.expectations import size
from symbolic_dkl.core.theorems.suprema import EXTREMA
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import concluded
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import recalled, regrouped
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.subgoals import applied, at_point
from symbolic_dkl.prover.engine.universals import uses_in, with_instances
from symbolic_dkl.prover.general.estimates import estimated, known_bounds, without_idle_binders
from symbolic_dkl.prover.general.landmarks import landmarks
from symbolic_dkl.prover.general.rewriting import definitions


def finiteness(context: Context, goal: Term) -> Proof | None:
    def given(there: Context, _: Term) -> Proof | None:
        return recalled(there, goal) or _rewritten(there, goal)

    return with_instances(context, goal, given) or concluded(context, goal, "finite")


def _rewritten(context: Context, goal: Term) -> Proof | None:
    """It is what the equations among the facts make of a process that is known to be finite."""
    rewriter = definitions(context, goal)
    for fact in context.facts:
        is_alike = fact.op == "Converges" and fact.args[0].op == goal.args[0].op
        if is_alike and subjects(fact) != subjects(goal) and (law := rewriter.in_body(context, fact.args[0])):
            other = fact.with_args((law.formula.args[0].args[1],))
            if finish := regrouped(context, Fact(other), goal):
                proof = combine(context, other, [law, Fact(fact)], law.formula.args[0].args)
                return proof and have([Fact(other, proof)], finish.proof)
    return None


def by_a_bound(context: Context, goal: Term) -> Proof | None:
    process = goal.args[0]
    if process.op not in (*EXTREMA, "Expectation") or context.depth > 3:
        return None
    bounds = known_bounds(context, goal)
    if process.op == "Expectation":
        body = process.args[0]
        for start in dict.fromkeys((size(body), body)):
            majorant = without_idle_binders(estimated(context, start, 1, bounds))
            is_other = subjects(majorant) != subjects(start)
            if is_other and (fact := applied(context.deeper(), "dominated_expectation", body, majorant)):
                return fact.proof
        return None
    guess = without_idle_binders(estimated(context, process, 1 if process.op == "Sup" else -1, bounds))
    then = Context.prove if landmarks(process) and not uses_in(process) else Context.subgoal
    for bound in dict.fromkeys((guess, *_likely_bounds(context, process))):
        if bound.op != process.op and (
            fact := applied(context.deeper(), "best_bound", process, bound, then=then)
        ):
            return fact.proof
    return None


def _likely_bounds(context: Context, extremum: Term) -> Iterator[Term]:
    """The end of its terms' range of values; for a plain formula also its terms at ends or landmarks."""
    assert extremum.bound is not None
    point = context.fresh(extremum.bound, extremum)
    inside, _ = at_point(context, point, extremum, in_range(extremum, point))
    if isinstance(end := inside.ranges.of(body_at(extremum, point))[extremum.op == "Sup"], Fraction):
        yield term(end)
    if not uses_in(extremum) and len(extremum.args) == 3:
        yield from (body_at(extremum, end) for end in extremum.args[1:] if not infinity(end))
        yield term(int(extremum.op == "Sup"))
    at_landmarks = (body_at(extremum, x) for x in landmarks(extremum) if not uses_in(extremum))
    if values := [value for value in at_landmarks if context.quickly(defined(value))]:
        yield call("Max" if extremum.op == "Sup" else "Min", *values) if values[1:] else values[0]
