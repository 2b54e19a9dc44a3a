"""What sums, integrals and limits share: their values are put in, in as many cases as finding them takes."""

from collections.abc import Iterable, Sequence
from functools import partial

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import negation
from symbolic_dkl.core.syntax.operators import RELATIONS
from symbolic_dkl.core.syntax.terms import FALSE, Term
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.proofs import Fact, cases, have, restated

MOST_SPLITS = 7


def with_values(
    context: Context, goal: Term, equations: Sequence[Fact], then: Tactic = Context.prove
) -> Proof | None:
    """Put them in the goal and in the facts. None if that changes nothing."""
    chain, assumed = Chain(context, goal), [Fact(equation.formula) for equation in equations]
    given = (restated(Fact(fact), *assumed) for fact in facts_with_binders(context))
    chain.add(*(fact for fact in given if not context.knows(fact.formula)))
    chain.rewrite(*assumed)
    proof = (
        chain.concluded(then(chain.context, chain.goal)) if chain.lemmas or chain.goal is not goal else None
    )
    return proof and have(equations, proof)


def facts_with_binders(context: Context) -> list[Term]:
    return [fact for fact in context.facts if fact.binders and fact.op in (*RELATIONS, "or")]


def until_decided(context: Context, goal: Term, tactic: Tactic, splits: int = MOST_SPLITS) -> Proof | None:
    """Run the tactic again with and without each condition that it raises as `Undecided`."""
    try:
        return tactic(context, goal)
    except Undecided as undecided:
        condition = undecided.condition
    alternatives, again = (
        (condition, negation(condition)),
        partial(until_decided, tactic=tactic, splits=splits - 1),
    )
    if not splits or any(map(context.knows, alternatives)):
        return None
    if certain := next(filter(None, map(context.at(Effort.ROUTINE).fact, alternatives)), None):
        return context.using([certain], goal, again)
    if_false = again(context.assuming(alternatives[1]), goal)
    if_true = if_false and again(context.assuming(condition), goal)
    return if_true and if_false and cases(condition, if_true, if_false)


def by_a_clash(context: Context, facts: Iterable[Term], tactic: Tactic) -> Proof | None:
    """False, if the tactic proves the opposite of one of these facts."""
    for opposite in map(negation, facts):
        if proof := tactic(context, opposite):
            return context.at(Effort.QUICK).using([Fact(opposite, proof)], FALSE)
    return None


def is_convergence(formula: Term, *operators: str) -> bool:
    """Whether it says, or denies, that a term with one of the operators converges."""
    claimed = formula.args[0] if formula.op == "not" else formula
    return claimed.op == "Converges" and claimed.args[0].op in operators
