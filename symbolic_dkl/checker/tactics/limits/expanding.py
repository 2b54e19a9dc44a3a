"""Driving the core's asymptotic expansions: how many terms to keep, and which cases to tell apart.

Functions here and in the rest of the package let `Undecided` pass upward, to `by_cases`.
"""

from collections.abc import Callable
from typing import TypeVar

from symbolic_dkl.checker.context import Context, Effort, Tactic
from symbolic_dkl.checker.proofs import Fact, cases, have
from symbolic_dkl.core.asymptotics.expansion import approaching, sides
from symbolic_dkl.core.asymptotics.series import Arithmetic, TooCoarse, Undecided
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.logic import negation
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.terms import Term
from symbolic_dkl.core.theorems.limits import expansion_premises

T = TypeVar("T")
ORDERS = {
    Effort.QUICK: (1, 2),
    Effort.ROUTINE: (1, 2, 3, 5),
    Effort.THOROUGH: (1, 2, 3, 5, 8),
    Effort.EXHAUSTIVE: (1, 2, 3, 5, 8, 12),
}
MOST_SPLITS = 6


class Oracle:
    """Answers an expansion's questions about parameters, and keeps the proofs."""

    def __init__(self, context: Context) -> None:
        self.context = context.at(Effort.QUICK)
        self.answers: dict[Term, Proof | None] = {}

    def __call__(self, condition: Term) -> bool:
        if condition not in self.answers:
            possible = self.context.ranges.holds(condition) or not self.is_excluded(condition)
            self.answers[condition] = self.context.prove(condition) if possible else None
        return self.answers[condition] is not None

    def is_excluded(self, condition: Term) -> bool:
        return self.context.ranges.holds(negation(condition)) or not self.context.plausible(condition)


def _refining(context: Context, attempt: Callable[[int, Oracle], T]) -> T | None:
    for order in ORDERS[context.effort]:
        try:
            return attempt(order, Oracle(context))
        except TooCoarse:
            continue
        except Undecided:
            raise
        except Refused:
            break
    return None


def side_values(context: Context, limit: Term) -> list[Term] | None:
    """What the body tends to from each side that the limit looks from."""

    def attempt(order: int, oracle: Oracle) -> list[Term]:
        arithmetic = Arithmetic(order, oracle, context.spend)
        return [approaching(arithmetic, limit, side).limit(limit.args[0]) for side in sides(limit)]

    return context.remember(("side values", limit), lambda: _refining(context, attempt))


def by_expansion(context: Context, goal: Term) -> Proof | None:
    """A proof of a Tends or an Eventually."""

    def attempt(order: int, oracle: Oracle) -> Proof | None:
        remaining = context.at(Effort.ROUTINE).prove_each(
            expansion_premises(goal, order, oracle, context.spend)
        )
        if remaining is None:
            return None
        used = {condition: proof for condition, proof in oracle.answers.items() if proof is not None}
        return Proof(
            "apply", ("asymptotic_expansion", goal, order, tuple(used)), (*used.values(), *remaining)
        )

    return _refining(context, attempt)


def by_cases(context: Context, goal: Term, tactic: Tactic, splits: int = MOST_SPLITS) -> Proof | None:
    """Run the tactic, in as many cases as the expansions ask for."""
    try:
        return tactic(context, goal)
    except Undecided as undecided:
        condition = undecided.condition
    alternatives = (condition, negation(condition))
    if not splits or any(map(context.knows, alternatives)):
        return None
    for certain in filter(context.plausible, alternatives):
        if (proof := context.at(Effort.ROUTINE).prove(certain)) is not None:
            rest = by_cases(context.assuming(certain), goal, tactic, splits - 1)
            return rest and have([Fact(certain, proof)], rest)
    if_false = by_cases(context.assuming(alternatives[1]), goal, tactic, splits - 1)
    if_true = if_false and by_cases(context.assuming(condition), goal, tactic, splits - 1)
    return cases(condition, if_true, if_false) if if_true and if_false else None
