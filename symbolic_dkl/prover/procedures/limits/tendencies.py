"""Which goals the package takes, and where each kind goes."""

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import FALSE, Term, canonical, infinity
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.shapes import calls
from symbolic_dkl.prover.procedures.limits.expanding import is_local
from symbolic_dkl.prover.procedures.limits.failures import contradiction
from symbolic_dkl.prover.procedures.limits.nearby import holds_nearby
from symbolic_dkl.prover.procedures.limits.values import evaluated, find_derivative, find_limit
from symbolic_dkl.prover.procedures.values import (
    MOST_SPLITS,
    by_a_clash,
    facts_with_binders,
    until_decided,
    with_values,
)


def limits(context: Context, goal: Term) -> Proof | None:
    """Goals about limits and derivatives, and goals whose facts are."""
    if goal.op == "Tends":
        return until_decided(context, goal, _tends)
    if goal.op == "Eventually":
        return until_decided(context, goal, holds_nearby)
    if is_local(goal):
        return until_decided(context, goal, _differentiable)
    if goal.op == "not" and is_local(goal.args[0]):
        return until_decided(context, goal, _denied)
    if goal is FALSE and (proof := until_decided(context, goal, _inconsistent)):
        return proof
    return until_decided(context, goal, _with_values) if goal is FALSE or goal.op in RELATIONS else None


def limit_of(context: Context, limit: Term) -> tuple[Term, Fact] | None:
    """The limit's value, possibly `oo` or `-oo`, and the fact `Tends(limit, value)`."""
    case = context
    for _ in range(MOST_SPLITS):
        try:
            found = find_limit(case, limit)
        except Undecided as undecided:
            # The value in one case is a guess at the value in all.
            opposite = negation(undecided.condition)
            certain = context.at(Effort.ROUTINE).prove(undecided.condition) is not None
            case = case.assuming(undecided.condition if certain else opposite)
            continue
        if found is None:
            return None
        proof = found.proof if case is context else until_decided(context, found.formula, _tends)
        return (found.formula.args[1], Fact(found.formula, proof)) if proof else None
    return None


def _tends(context: Context, goal: Term) -> Proof | None:
    limit, wanted = goal.args
    if limit.op != "Limit" or not (found := find_limit(context, limit)):
        return None
    value = found.formula.args[1]
    if infinity(value) or infinity(wanted) or value is wanted:
        return found.proof if value is wanted else None
    if canonical(wanted) is canonical(limit):
        return by("limit_value", limit, value, premises=[found.proof]).proof
    # Replacing the larger of the two leaves the smaller as it is.
    old, new = (wanted, value) if wanted.size > value.size else (value, wanted)
    equal = context.prove(eq(old, new))
    return equal and Proof("apply", ("substitution", found.formula, goal, old, new), (equal, found.proof))


def _differentiable(context: Context, goal: Term) -> Proof | None:
    found = find_derivative(context, goal.args[0])
    return have([found], ASSUMPTION) if found else None


def _denied(context: Context, goal: Term) -> Proof | None:
    proof = contradiction(context.assuming(*goal.args), goal.args[0])
    return proof and Proof("otherwise", (FALSE,), (proof,))


def _inconsistent(context: Context, _: Term) -> Proof | None:
    proofs = (contradiction(context, fact) for fact in reversed(context.facts) if is_local(fact))
    denials = (fact for fact in context.facts if fact.op == "not" and is_local(fact.args[0]))
    return next(filter(None, proofs), None) or by_a_clash(context, denials, Context.prove)


def _with_values(context: Context, goal: Term) -> Proof | None:
    nodes = calls(("Limit", "Derivative"), *facts_with_binders(context), goal)
    equations = [equation for node in reversed(nodes) if (equation := evaluated(context, node))]
    return with_values(context, goal, equations) if equations else None
