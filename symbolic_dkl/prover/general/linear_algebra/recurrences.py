"""Induction along a recurrence between matrices."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, ge
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, substitute, variables
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.indices import tidy, tidy_fact, tidy_goal, tidy_term
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.universals import placed, uses_in
from symbolic_dkl.prover.general.bounded_induction import BoundedInduction


def _starts(context: Context, goal: Term) -> Iterator[tuple[Term, Term]]:
    """The variable in the index of `V[t]`, and its value where the recurrence for V starts."""
    for fact in (fact for fact in context.facts if fact.op == "ForAll" and len(fact.args) == 3):
        assert fact.bound is not None
        for left in (
            part.args[0] for part in conjuncts(fact.args[0]) if part.op == "==" and part.args[0].shape
        ):
            own = [use for use in uses_in(fact) if use.name == left.name and use.op == "index"]
            indices = [
                use.args[-1]
                for use in uses_in(goal)
                if use.name == left.name and use.args[-1].free & goal.free
            ]
            if len(own) == 2 and indices:
                n, earlier = variables(indices[-1])[0], next(use for use in own if use is not left)
                start = tidy(fact.args[1] + earlier.args[-1] - fact.bound + n - indices[-1])
                if n.sort is Sort.INTEGER and n not in start.free:
                    yield n, start


def has_recurrence(context: Context, goal: Term) -> bool:
    return any(_starts(context, goal))


def reaches_back(context: Context, goal: Term) -> bool:
    """Whether it compares a matrix of a recurrence with the first, which nothing but induction can do."""
    uses = [use for use in uses_in(goal) if use.sort is Sort.MATRIX and use.free <= goal.free]
    return any(
        tidy_term(substitute(use, {n: start})) in uses
        for n, start in _starts(context, goal)
        for use in uses
        if n in use.free
    )


def by_induction(context: Context, goal: Term, then: Tactic) -> Proof | None:
    for n, start in _starts(context, goal):
        if reached := placed(context, ge(n, start)):
            return _inductively(BoundedInduction(context, goal, n, start), reached, then)
    return None


def _inductively(induction: BoundedInduction, reached: Fact, then: Tactic) -> Proof | None:
    first, to_first = tidy_goal(induction.context, induction.first)
    if not (base := then(induction.context, first)):
        return None
    here = tidy_fact(induction.inside, Fact(induction.here))
    following, back = tidy_goal(induction.inside, induction.following)
    step = then(induction.inside.assuming(induction.here, here.formula), following)
    return step and induction.conclude(reached, to_first(base), have([here], back(step)))
