"""Which goals the package takes, and where each kind goes."""

from functools import partial

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import eq, ne
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    TRUE,
    Term,
    infinity,
    replace,
    subterms,
    variables,
)
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import backward
from symbolic_dkl.prover.engine.proofs import Fact, proof_of, restated
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.general.algebraic import simplification
from symbolic_dkl.prover.general.signs import by_signs
from symbolic_dkl.prover.general.splits import by_cases
from symbolic_dkl.prover.procedures.limits.values import series_of
from symbolic_dkl.prover.procedures.sums.convergence import convergence, divergence
from symbolic_dkl.prover.procedures.sums.inequalities import by_bounds, by_terms
from symbolic_dkl.prover.procedures.sums.totals import totals_in
from symbolic_dkl.prover.procedures.sums.values import Value, closed_form
from symbolic_dkl.prover.procedures.values import by_a_clash, facts_with_binders, is_convergence, with_values

_MAX_DEPTH = 10


def sums(context: Context, goal: Term) -> Proof | None:
    """Goals about sums and products, and goals whose facts are."""
    if context.effort < Effort.ROUTINE or context.depth > _MAX_DEPTH:
        return None
    if _is_about_a_series(goal):
        return _settled(context, goal)
    if goal.op == "Tends" and infinity(goal.args[1]) and (series := series_of(goal.args[0])):
        return proof_of(divergence(context, series, goal))
    if goal.op == "==" and goal.args[0].op == "floor" and (proof := _whole_end(context, goal)):
        return proof
    if goal is FALSE and (proof := by_a_clash(context, filter(_is_about_a_series, context.facts), _settled)):
        return proof
    return _relation(context, goal) if goal is FALSE or goal.op in RELATIONS else None


def _whole_end(context: Context, goal: Term) -> Proof | None:
    """That an end such as 2**n - 1 is an integer."""
    powers = (part for part in subterms(goal.args[1]) if part.op == "pow" and part.sort is Sort.REAL)
    lemmas = [fact for power in powers if (fact := context.apply("whole_power", *power.args))]
    # With each power written as its own floor, the end is an integer by its form.
    floored = goal
    for lemma in lemmas:
        floored = replace(floored, *lemma.formula.args[::-1])
    proof = simplification(context, floored) if lemmas else None
    return proof and restated(Fact(floored, proof), *lemmas).proof


def _is_about_a_series(formula: Term) -> bool:
    return is_convergence(formula, "Sum", "Product") and is_infinite(totals_in(formula)[-1])


def _settled(context: Context, goal: Term) -> Proof | None:
    """That a series converges, or that it does not."""
    total = totals_in(goal)[-1]
    test = partial(divergence, goal=goal) if goal.op == "not" else convergence
    return proof_of(context.remember(("settled", goal), lambda: test(context, total)))


def _relation(context: Context, goal: Term) -> Proof | None:
    wanted = totals_in(goal) if goal.binders else []
    facts = [] if context.depth else facts_with_binders(context)
    given = [total for fact in facts for total in totals_in(fact) if total not in wanted]
    if not wanted and not given:
        return None
    if any(side.op == "Product" for side in goal.args) and (proof := backward(context, goal)):
        return proof
    found = {total: closed_form(context, total) for total in (*wanted, *given)}
    values = [Fact(eq(t, v.term), v.fact.proof) for t, v in reversed(found.items()) if isinstance(v, Value)]
    if values and (proof := with_values(context.deeper(), goal, values)):
        return proof
    questions = [answer.condition for total in wanted if isinstance(answer := found[total], Undecided)]
    if questions and (proof := _by_cases(context, goal, questions[0])):
        return proof
    # Finite sums of the terms of families are for the drivers.
    if all(not is_infinite(t) and any(t.bound in use.free for use in uses_in(t)) for t in wanted):
        return None
    if proof := by_signs(context, goal) or by_terms(context, goal):
        return proof
    return by_bounds(context, goal) if context.effort >= Effort.THOROUGH else None


def _by_cases(context: Context, goal: Term, condition: Term) -> Proof | None:
    """`x - 1 != 0` is put as `x != 1`, so that the other case gives the variable a value."""
    for x in variables(condition)[:1] if condition.op == "!=" else ():
        if (
            len(roots := solutions(condition.args[0], condition.args[1], x)) == 1
            and defined(roots[0]) is TRUE
        ):
            condition = ne(x, roots[0])
    return by_cases(context.deeper(), condition, goal)
