"""Goals that evaluation or ranges settle, with no search."""

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION

_PRECISIONS = {
    Effort.QUICK: (64, 256),
    Effort.ROUTINE: (1024,),
    Effort.THOROUGH: (4096,),
    Effort.EXHAUSTIVE: (32768,),
}
_TERMS = {Effort.QUICK: 200, Effort.ROUTINE: 3000, Effort.THOROUGH: 30_000, Effort.EXHAUSTIVE: 0}


def evaluation(context: Context, goal: Term) -> Proof | None:
    for bits in () if goal.free else _PRECISIONS[context.effort]:
        terms = [_TERMS[context.effort]]
        bits = min(bits, 256) if goal.binders else bits
        with precision(bits):
            holds = Evaluator({}, terms).holds(goal)
        context.spend(1 + (_TERMS[context.effort] - terms[0]) // 5)
        if holds is not None:
            return Proof("apply", ("evaluation", goal, bits)) if holds else None
    return None


def by_ranges(context: Context, goal: Term) -> Proof | None:
    context.spend(1 + goal.size // 20)
    facts = context.known.relations
    return (
        Proof("apply", ("bounds", goal, facts), (ASSUMPTION,) * len(facts))
        if context.ranges.holds(goal)
        else None
    )
