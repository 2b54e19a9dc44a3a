"""Driving the core's asymptotic expansions: how many terms to keep, and which cases to tell apart.

Functions here and in the rest of the package let `Undecided` pass upward, to `until_decided`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from symbolic_dkl.core.asymptotics.series import TooCoarse, Undecided
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import negation
from symbolic_dkl.core.syntax.terms import TRUE, Term
from symbolic_dkl.core.theorems.limits import outcomes
from symbolic_dkl.prover.engine.context import Context, Effort

ORDERS = {
    Effort.QUICK: (1, 2),
    Effort.ROUTINE: (1, 2, 3, 5),
    Effort.THOROUGH: (1, 2, 3, 5, 8),
    Effort.EXHAUSTIVE: (1, 2, 3, 5, 8, 12),
}


class Oracle:
    """Answers an expansion's questions about parameters, and keeps the proofs."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.answers: dict[Term, Proof | None] = {}

    def __call__(self, condition: Term) -> bool:
        if condition not in self.answers:
            possible = self.context.ranges.holds(condition) or not self.is_excluded(condition)
            self.answers[condition] = self.context.prove(condition) if possible else None
        return self.answers[condition] is not None

    def is_excluded(self, condition: Term) -> bool:
        return self.context.ranges.holds(negation(condition)) or not self.context.plausible(condition)


@dataclass(frozen=True)
class Expanded:
    """What a body tends to from each side; for an Eventually, whether its formula ends up true."""

    values: tuple[Term, ...]
    order: int
    conditions: dict[Term, Proof]

    def proof(self, goal: Term, equalities: Sequence[Proof] = ()) -> Proof:
        args = ("asymptotic_expansion", goal, self.order, tuple(self.conditions))
        return Proof("apply", args, (*self.conditions.values(), *equalities))


def expanded(context: Context, binder: Term) -> Expanded | None:
    # Facts about limits say nothing about parameters, and come and go; without them results can be shared.
    plain = [fact for fact in context.facts if not is_local(fact)]
    shared = Context(context.search, context.search.nothing_known, Effort.QUICK, context.depth).assuming(
        *plain
    )
    for order in ORDERS[context.effort]:
        outcome = shared.remember(("expansion", binder, order), partial(_attempt, shared, binder, order))
        if isinstance(outcome, Undecided):
            raise outcome
        if not isinstance(outcome, TooCoarse):
            return outcome if isinstance(outcome, Expanded) else None
    return None


def _attempt(context: Context, binder: Term, order: int) -> Expanded | Refused:
    oracle = Oracle(context)
    try:
        values = outcomes(binder, order, oracle, context.spend)
    except Refused as obstacle:
        return obstacle.with_traceback(None)
    return Expanded(values, order, {fact: proof for fact, proof in oracle.answers.items() if proof})


def side_values(context: Context, limit: Term) -> tuple[Term, ...]:
    """The distinct values that the body tends to from the limit's sides, or none if one is not found."""
    return found.values if (found := expanded(context, limit)) else ()


def is_local(formula: Term) -> bool:
    return formula.op in ("Tends", "Eventually") or (
        formula.op == "Converges" and formula.args[0].op == "Derivative"
    )


def by_expansion(context: Context, goal: Term) -> Proof | None:
    """A proof of an Eventually, or of the `True` that a trivial one becomes."""
    if goal.op != "Eventually":
        return context.prove(goal)
    found = expanded(context, goal)
    return found.proof(goal) if found and found.values == (TRUE,) else None
