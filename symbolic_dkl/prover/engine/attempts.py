"""Trying a table of tactics on a goal, each within its share of the budget."""

import logging
import math
from dataclasses import dataclass

from symbolic_dkl.core.enclosures.balls import NoValue
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic

LOG = logging.getLogger(__name__)
LOG.addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Entry:
    tactic: Tactic
    # The efforts at which it runs, and the goals that it is given (all, if none is named).
    least: Effort = Effort.ROUTINE
    most: Effort = Effort.EXHAUSTIVE
    goals: tuple[str, ...] = ()
    # The part of the remaining budget that it may use up.
    share: float = 0.5


def attempt(context: Context, goal: Term, table: tuple[Entry, ...]) -> Proof | None:
    search = context.search
    # A failure stands until there is more room. A running attempt counts as one: no goal leans on itself.
    key = ("tried", context.known, context.effort, goal, id(table))
    depth, steps = search.memory.get(key, (math.inf, 0))
    available = search.steps
    if depth <= context.depth and available <= 3 * steps:
        return None
    search.memory[key] = (0, math.inf)
    try:
        for entry in table:
            if entry.least <= context.effort <= entry.most and goal.op in (entry.goals or (goal.op,)):
                with search.at_most(int(search.steps * entry.share) if context.effort else search.steps):
                    if proof := run(entry.tactic, context, goal):
                        return proof
    except BaseException:
        del search.memory[key]
        raise
    search.memory[key] = (context.depth, available) if context.effort else (0, math.inf)
    return None


def run(tactic: Tactic, context: Context, goal: Term) -> Proof | None:
    try:
        return tactic(context, goal)
    except (Refused, ClaimError, NoValue, RecursionError):
        return None
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        # A fault in one tactic must not cost another's proof. The tests fail on this record.
        LOG.exception("the tactic %s failed on %s", tactic.__name__, goal)
        return None
