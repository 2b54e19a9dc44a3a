"""A goal that repeats itself is proved over one period."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.periods import half_turns
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import (
    SIGNS,
    all_of,
    disjuncts,
    implies,
    negation,
)
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.proofs import by, for_any


def over_one_period(context: Context, goal: Term, x: Term, rest: Tactic) -> Proof | None:
    """Facts about x are kept only if they are periodic too."""
    repeating = [
        fact for fact in context.facts if x in fact.free and fact.op in SIGNS and half_turns(fact, x)
    ]
    claim = implies(all_of(*repeating), goal)
    universal = state("periodicity", (claim, x)).premises[0]
    if universal.bound is not x or goal not in (cases := disjuncts(universal.args[0])):
        return None
    kept = [fact for fact in context.facts if x not in fact.free]
    if not (proof := rest(context.only([*kept, *(negation(c) for c in cases if c is not goal)]), goal)):
        return None
    inside = for_any(x, goal, proof)
    everywhere = by("periodicity", claim, x, premises=[inside])
    return context.at(Effort.QUICK).using([everywhere], goal) if repeating else everywhere.proof
