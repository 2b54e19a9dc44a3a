"""Expectations, variances and independence."""

from symbolic_dkl.checker.context import Context
from symbolic_dkl.checker.tactics.expectations.outcomes import moments
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.terms import Term

__all__ = ["expectations"]


def expectations(context: Context, goal: Term) -> Proof | None:
    if goal.op != "Independent" and not moments(goal, under_binders=True):
        return None
    from symbolic_dkl.checker.tactics.expectations.goals import about_expectations

    return about_expectations(context, goal)
