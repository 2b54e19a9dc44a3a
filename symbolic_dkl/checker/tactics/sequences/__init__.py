"""Finite sums and products of families, recurrences, and convex functions."""

from symbolic_dkl.checker.context import Context
from symbolic_dkl.checker.tactics.universals import uses_in
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.terms import Term

__all__ = ["sequences"]


def sequences(context: Context, goal: Term) -> Proof | None:
    if not any(map(uses_in, (goal, *context.facts))):
        return None
    # Claims about plain numbers do not pay for the import.
    from symbolic_dkl.checker.tactics.sequences.goals import about_families

    return about_families(context, goal)
