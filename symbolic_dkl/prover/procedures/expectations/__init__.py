"""Expectations, variances and independence."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.procedures.expectations.outcomes import moments

__all__ = ["expectations"]


def expectations(context: Context, goal: Term) -> Proof | None:
    if not moments(goal, under_binders=True):
        return None
    from symbolic_dkl.prover.procedures.expectations.estimation import about_expectations

    return about_expectations(context, goal)
