"""Which goals the package takes, and where each kind goes."""

from functools import partial

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import conjuncts, eq, ne
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    OO,
    TRUE,
    Term,
    call,
    infinity,
    replace,
    subterms,
    term,
    variables,
)
from symbolic_dkl.core.theorems.sums import is_infinite, over
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by, have, proof_of
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.general.splits import at_value, by_cases
from symbolic_dkl.prover.procedures.sums.convergence import convergence, divergence, limit_through_closed_form
from symbolic_dkl.prover.procedures.sums.inequalities import by_bounds, by_signs, by_terms
from symbolic_dkl.prover.procedures.sums.products import against_exponential
from symbolic_dkl.prover.procedures.sums.totals import index_of, totals_in
from symbolic_dkl.prover.procedures.sums.values import Value, closed_form
from symbolic_dkl.prover.procedures.values import by_a_clash, facts_with_binders, is_convergence, with_values

_MAX_DEPTH = 10


def sums(context: Context, goal: Term) -> Proof | None:
    """Goals about sums and products, and goals whose facts are."""
    if context.effort < Effort.ROUTINE or context.depth > _MAX_DEPTH:
        return None
    if _is_about_a_series(goal):
        return _settled(context, goal)
    claimed = goal.args[0] if goal.op == "not" else goal
    if claimed.op == "Tends" and claimed.args[0].op == "Limit" and totals_in(claimed.args[0].args[0]):
        return _partial_sums(context, goal, *claimed.args)
    if goal.op == "==" and goal.args[0].op == "floor" and (proof := _whole_end(context, goal)):
        return proof
    if goal is FALSE and (proof := by_a_clash(context, filter(_is_about_a_series, context.facts), _settled)):
        return proof
    if goal.op in RELATIONS and goal.binders > 1 and (proof := _with_limits(context, goal)):
        return proof
    return _relation(context, goal) if goal is FALSE or goal.op in RELATIONS else None


def _whole_end(context: Context, goal: Term) -> Proof | None:
    """That an end such as 2**n - 1 is an integer."""
    powers = (part for part in subterms(goal.args[1]) if part.op == "pow" and part.sort is Sort.REAL)
    lemmas = [fact for power in powers if (fact := context.apply("whole_power", *power.args))]
    if all(context.knows(lemma.formula) for lemma in lemmas):
        return None
    # With each power written as its own floor, the end is an integer by its form.
    integer = goal.args[1]
    for lemma in lemmas:
        integer = replace(integer, *lemma.formula.args[::-1])
    informed = context.having(lemmas)
    same = combine(informed, eq(goal.args[1], integer), [Fact(lemma.formula) for lemma in lemmas])
    if not same or not (
        floors := informed.assuming(eq(goal.args[1], integer)).apply(
            "congruence", goal.args[0], call("floor", integer)
        )
    ):
        return None
    steps = [*lemmas, Fact(eq(goal.args[1], integer), same), floors]
    whole = context.fact(eq(call("floor", integer), integer))
    proof = whole and combine(context, goal, [Fact(step.formula) for step in (*steps[-2:], whole)])
    return have([*steps, whole], proof) if whole and proof else None


def _is_about_a_series(formula: Term) -> bool:
    return is_convergence(formula, "Sum", "Product") and is_infinite(totals_in(formula)[-1])


def _settled(context: Context, goal: Term) -> Proof | None:
    """That a series converges, or that it does not."""
    total = totals_in(goal)[-1]
    test = partial(divergence, goal=goal) if goal.op == "not" else convergence
    return proof_of(context.remember(("settled", goal), lambda: test(context, total)))


def _partial_sums(context: Context, goal: Term, limit: Term, value: Term) -> Proof | None:
    series = _series_of(limit)
    diverges = series is not None and infinity(value) and goal.op == "Tends"
    found = (series and diverges and divergence(context, series, goal)) or _tendency(context, limit)
    if not found or context.knows(found.formula):
        return None
    if value is limit and goal.op == "Tends" and not infinity(reached := conjuncts(found.formula)[0].args[1]):
        return have([found], by("limit_value", limit, reached).proof)
    return context.deeper().using([found], goal)


def _series_of(limit: Term) -> Term | None:
    body, n = limit.args[0], index_of(limit)
    if body.op not in ("Sum", "Product") or body.args[2] is not n or limit.args[1] is not OO:
        return None
    series = over(body, body.args[1], OO)
    return None if n in series.free or infinity(body.args[1]) else series


def _tendency(context: Context, limit: Term) -> Fact | None:
    """A fact whose first part says what a term with sums in it tends to."""
    if found := limit_through_closed_form(context, limit):
        return found
    series = _series_of(limit)
    converging = series and convergence(context, series)
    return by("partial_sums", series, premises=[converging.proof]) if series and converging else None


def _with_limits(context: Context, goal: Term) -> Proof | None:
    for limit in subterms(goal, under_binders=False):
        if limit.op == "Limit" and totals_in(limit.args[0]) and (found := _tendency(context, limit)):
            value = conjuncts(found.formula)[0].args[1]
            known = by("limit_value", limit, value)
            proof = context.deeper().after(goal, [Fact(eq(limit, value), known.proof)])
            return proof and have([found], proof)
    return None


def _relation(context: Context, goal: Term) -> Proof | None:
    wanted = totals_in(goal) if goal.binders else []
    facts = [] if context.depth else facts_with_binders(context)
    given = [total for fact in facts for total in totals_in(fact) if total not in wanted]
    if not wanted and not given:
        return None
    if proof := _with_known_values(context, goal, wanted) or against_exponential(context, goal):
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


def _with_known_values(context: Context, goal: Term, totals: list[Term]) -> Proof | None:
    """Put in the value of a parameter that the facts leave only one."""
    for variable in variables(*totals):
        if not variable.sort.fits(Sort.REAL) or variable.random:
            continue
        reach = context.ranges.of(variable)
        if reach.low == reach.high and not isinstance(reach.low, float):
            return at_value(context.deeper(), goal, variable, term(reach.low))
        for fact in context.facts:
            defines = fact.op == "==" and fact.args[0] is variable and variable not in fact.args[1].free
            if defines and context.depth < 4 and not fact.binders:
                return at_value(context.deeper(), goal, variable, fact.args[1])
    return None


def _by_cases(context: Context, goal: Term, condition: Term) -> Proof | None:
    """`x - 1 != 0` is put as `x != 1`, so that the other case gives the variable a value."""
    for x in variables(condition)[:1] if condition.op == "!=" else ():
        if (
            len(roots := solutions(condition.args[0], condition.args[1], x)) == 1
            and defined(roots[0]) is TRUE
        ):
            condition = ne(x, roots[0])
    return by_cases(context.deeper(), condition, goal)
