"""The tactic: what to do with each kind of goal that mentions an integral."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import all_of, lt, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import FALSE, Term, call, canonical, variables
from symbolic_dkl.core.theorems.integrals import over
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.procedures.comparison import by_one_side, is_two_sided, with_some_estimate
from symbolic_dkl.prover.procedures.integrals.comparison import combined, estimates, linear_form, links
from symbolic_dkl.prover.procedures.integrals.convergence import by_continuity, by_tests, divergence
from symbolic_dkl.prover.procedures.integrals.enclosures import enclosure
from symbolic_dkl.prover.procedures.integrals.integration import Integration, integrals_in
from symbolic_dkl.prover.procedures.integrals.pieces import cut, switches
from symbolic_dkl.prover.procedures.integrals.values import evaluate, reversed_problem
from symbolic_dkl.prover.procedures.values import (
    by_a_clash,
    facts_with_binders,
    is_convergence,
    until_decided,
    with_values,
)

BITS = {Effort.ROUTINE: (12, 28), Effort.THOROUGH: (60,), Effort.EXHAUSTIVE: (120, 240)}
Method = Callable[[Context, Term, list[Term]], Proof | None]


def integrals(context: Context, goal: Term) -> Proof | None:
    if is_convergence(goal, "Integral"):
        return until_decided(context, goal, partial(_doubting, _diverges if goal.op == "not" else _converges))
    if goal is FALSE and not _in_hand(context):
        given = (fact for fact in context.facts if is_convergence(fact, "Integral") and not fact.free)
        if proof := by_a_clash(context, given, integrals):
            return proof
    is_a_relation = goal is FALSE or goal.op in RELATIONS
    return until_decided(context, goal, partial(_doubting, _relation)) if is_a_relation else None


def _in_hand(context: Context) -> list[Term]:
    """The integrals that a waiting call is working on, and that its subgoals must leave alone."""
    stack: list[Term] = context.search.memory.setdefault("integrals in hand", [])
    return stack


@contextmanager
def _holding(context: Context, held: Sequence[Term]) -> Iterator[None]:
    stack = _in_hand(context)
    start = len(stack)
    stack += map(canonical, held)
    try:
        yield
    finally:
        del stack[start:]


def _doubting(method: Method, context: Context, goal: Term) -> Proof | None:
    """If the method fails for want of some condition on the parameters, ask for a split on it."""
    doubts: list[Term] = []
    proof = method(context, goal, doubts)
    for doubt in () if proof else doubts:
        is_in_scope = doubt.free and doubt.free <= set(variables(goal, *context.facts))
        if is_in_scope and not context.knows(doubt) and not context.knows(negation(doubt)):
            raise Undecided(doubt)
    return proof


def _converges(context: Context, goal: Term, doubts: list[Term]) -> Proof | None:
    with _holding(context, goal.args):
        found = _convergence(Integration(context, goal.args[0], doubts))
    return have([found], ASSUMPTION) if found else None


def _convergence(problem: Integration) -> Fact | None:
    if not problem.is_before(problem.a, problem.b, strictly=False):
        if not problem.is_before(problem.b, problem.a, strictly=False):
            problem.doubts.append(lt(problem.a, problem.b))
            return None
        other = _convergence(reversed_problem(problem))
        return other and problem.routine.apply("integral_reversal", problem.integral, lemmas=[other])
    if found := by_continuity(problem) or _as_part(problem):
        return found
    if value := evaluate(problem):
        return value.fact
    return by_tests(problem) or _piece_by_piece(problem)


def _as_part(problem: Integration) -> Fact | None:
    for whole in (fact.args[0] for fact in problem.context.facts if fact.op == "Converges"):
        alike = whole.op == "Integral" and canonical(over(whole, problem.a, problem.b)) is canonical(
            problem.integral
        )
        if alike and (found := problem.routine.apply("integral_restriction", whole, problem.a, problem.b)):
            return found
    return None


def _piece_by_piece(problem: Integration) -> Fact | None:
    point = cut(problem, switches(problem))
    if point is None:
        return None
    halves = (over(problem.integral, problem.a, point), over(problem.integral, point, problem.b))
    parts = [fact for half in halves if (fact := _convergence(problem.related(half)))]
    return (
        problem.routine.apply("integral_additivity", problem.integral, point, lemmas=parts)
        if parts[1:]
        else None
    )


def _diverges(context: Context, goal: Term, doubts: list[Term]) -> Proof | None:
    problem = Integration(context, goal.args[0].args[0], doubts)
    with _holding(context, [problem.integral]):
        if not problem.is_before(problem.b, problem.a, strictly=True):
            found = divergence(problem)
            return found.proof if found else None
        other = reversed_problem(problem)
        if (found := divergence(other)) is None:
            return None
    clash = context.assuming(*goal.args).at(Effort.QUICK)
    absurd = clash.using([by("integral_reversal", other.integral), found], FALSE)
    return absurd and Proof("otherwise", (FALSE,), (absurd,))


def _relation(context: Context, goal: Term, doubts: list[Term]) -> Proof | None:
    held = _in_hand(context)
    facts = [] if held else facts_with_binders(context)
    found = [integral for integral in integrals_in(goal, *facts) if canonical(integral) not in held]
    if not found:
        return None
    is_thorough = context.effort is Effort.THOROUGH and goal.op not in ("==", "False")
    if is_thorough and goal.free and (proof := _by_comparison(context, goal)):
        return proof
    with _holding(context, found):
        numerical = goal.op != "==" and context.effort is Effort.ROUTINE and not goal.free
        if numerical and (proof := _by_enclosures(context, goal, found, (12,))):
            return proof
        values = [value.equation for i in found if (value := evaluate(Integration(context, i, doubts)))]
        if values and (proof := with_values(context, goal, values, _with_plain_integrals)):
            return proof
        if goal.op != "==" and (proof := _by_enclosures(context, goal, found, BITS[context.effort])):
            return proof
        if len(values) < len(found) and (proof := _by_links(context, goal, found)):
            return proof
    return _by_comparison(context, goal) if is_thorough and not goal.free else None


def _with_plain_integrals(context: Context, goal: Term) -> Proof | None:
    """A value may leave integrals that are plain numbers."""
    left = [i for i in integrals_in(goal) if canonical(i) in _in_hand(context) and not i.free]
    is_numerical = left and goal.op != "=="
    return _by_enclosures(context, goal, left, BITS[context.effort]) if is_numerical else context.prove(goal)


def _by_enclosures(
    context: Context, goal: Term, found: list[Term], precisions: Sequence[int]
) -> Proof | None:
    for bits in precisions:
        enclosed = [fact for integral in found if (fact := enclosure(context, integral, bits))]
        if not enclosed:
            return None
        if proof := context.at(Effort.ROUTINE).using(enclosed, goal):
            return proof
    return None


def _by_links(context: Context, goal: Term, found: list[Term]) -> Proof | None:
    """Linearity and changes of range, where the integrals have no values of their own."""
    if len(found) < 2:
        return None
    lemmas = list(links(context, found))
    form = linear_form(context, goal.args[0] - goal.args[1]) if goal.args else None
    if form and len(form[0]) > 1 and (single := combined(context, form[0])):
        value = evaluate(Integration(context, single.integral, []))
        lemmas += [single.fact, value.fact] if value else []
    return _conclude(context, lemmas, goal) if lemmas else None


def _conclude(context: Context, lemmas: list[Fact], goal: Term) -> Proof | None:
    with _holding(context, integrals_in(all_of(*(lemma.formula for lemma in lemmas)))):
        return context.at(Effort.ROUTINE).using(lemmas, goal)


def _by_comparison(context: Context, goal: Term) -> Proof | None:
    if is_two_sided(goal):
        return by_one_side(context, goal)
    form = linear_form(context, goal.args[0] - goal.args[1])
    if form and len(form[0]) > 1 and (single := combined(context, form[0])):
        merged = call(goal.op, single.integral, -form[1])
        proof = _by_comparison(context.assuming(converges(single.integral)), merged)
        return proof and _conclude(context, [single.fact, Fact(merged, proof)], goal)
    for integral in [i for i in integrals_in(goal) if canonical(i) not in _in_hand(context)][:1]:
        with _holding(context, [integral]):
            return with_some_estimate(context, goal, integral, partial(estimates, context, goal, integral))
    return None
