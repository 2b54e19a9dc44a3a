"""Which goals the package takes, and where each kind goes."""

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import FALSE, Term, canonical, infinity, subterms
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, cases, have
from symbolic_dkl.prover.procedures.limits.expanding import MOST_SPLITS, by_cases, is_local
from symbolic_dkl.prover.procedures.limits.failures import contradiction
from symbolic_dkl.prover.procedures.limits.nearby import holds_nearby
from symbolic_dkl.prover.procedures.limits.values import evaluated, find_derivative, find_limit


def limits(context: Context, goal: Term) -> Proof | None:
    """Goals about limits and derivatives, and goals whose facts are."""
    if goal.op == "Tends":
        return by_cases(context, goal, _tends)
    if goal.op == "Eventually":
        return by_cases(context, goal, holds_nearby)
    if is_local(goal):
        return by_cases(context, goal, _differentiable)
    if goal.op == "not" and is_local(goal.args[0]):
        return by_cases(context, goal, _denied)
    if goal is FALSE and (proof := by_cases(context, goal, _inconsistent)):
        return proof
    return by_cases(context, goal, _with_values) if goal is FALSE or goal.op in RELATIONS else None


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
        proof = found.proof if case is context else by_cases(context, found.formula, _tends)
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
    (claimed,) = goal.args
    proof = contradiction(context.assuming(claimed), claimed)
    return proof and cases(claimed, have([Fact(FALSE, proof)], ASSUMPTION), ASSUMPTION)


def _inconsistent(context: Context, _: Term) -> Proof | None:
    for fact in reversed(context.facts):
        if is_local(fact) and (proof := contradiction(context, fact)):
            return proof
        if fact.op == "not" and is_local(fact.args[0]) and (denied := context.fact(fact.args[0])):
            return context.at(Effort.QUICK).using([denied], FALSE)
    return None


def _with_values(context: Context, goal: Term) -> Proof | None:
    """Put values for the limits and derivatives in the goal, and tell the facts about theirs."""
    wanted = _equations(context, [goal])
    given = [fact for fact in context.facts if fact.binders and fact.op in (*RELATIONS, "or")]
    lemmas = [lemma for lemma in _equations(context, given) if not context.knows(lemma.formula)]
    if not wanted and not lemmas:
        return None
    rewritten, back = context.rewritten(goal, wanted)
    proof = context.using(lemmas, rewritten)
    return proof and back(proof)


def _equations(context: Context, formulas: list[Term]) -> list[Fact]:
    parts = (node for formula in formulas if formula.binders for node in _numbers(formula))
    nodes = dict.fromkeys(node for node in parts if node.op in ("Limit", "Derivative"))
    return [equation for node in reversed(nodes) if (equation := evaluated(context, node))]


def _numbers(formula: Term) -> list[Term]:
    """The subterms that the formula's relations compare."""
    if formula.op in ("and", "or"):
        return [node for part in formula.args for node in _numbers(part)]
    return list(subterms(formula, under_binders=False)) if formula.op in RELATIONS else []
