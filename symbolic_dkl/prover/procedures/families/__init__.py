"""Finite sums and products of families, recurrences, and convex functions."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.universals import uses_in

__all__ = ["sequences"]


def sequences(context: Context, goal: Term) -> Proof | None:
    if not any(map(uses_in, (goal, *context.facts))):
        return None
    # Claims about plain numbers do not pay for the import.
    from symbolic_dkl.prover.procedures.families.goals import about_families

    return about_families(context, goal)
