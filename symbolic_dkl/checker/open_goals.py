"""Where the search for a proof got stuck: the goal is taken apart, and what can be proved is set aside."""

from collections.abc import Iterable
from functools import partial

from symbolic_dkl.checker.hints import Guide
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, meaning, truth
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, in_range, negation
from symbolic_dkl.core.syntax.terms import Term, body_at
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.shapes import compares_numbers, outer_subterms
from symbolic_dkl.prover.general.splits import is_undecided, joins
from symbolic_dkl.verdicts.certification import within
from symbolic_dkl.verdicts.result import OpenGoal
from symbolic_dkl.verdicts.standard_form import mirrored

# A goal in its context, and what that assumes beyond the claim's hypotheses.
Task = tuple[Context, Term, tuple[Term, ...]]


def open_goal(claim: Claim, standard: Claim, guide: Guide, context: Context) -> OpenGoal:
    """The context has the standard form's hypotheses. If the steps run out, the answer is the whole claim."""

    def locate() -> OpenGoal | None:
        cases = ((case, meaning(standard.goal), assumed) for case, assumed in guide.each_case(context))
        context_of_case, _, assumed = _first_open(cases)
        inner, part, _ = _first_open(_parts(context_of_case, meaning(standard.goal), assumed))
        _, goal, assumed = _narrowed((inner, part, assumed))
        if mirrored(goal) in conjuncts(truth(claim.goal)):
            goal = mirrored(goal)
        return OpenGoal(goal, assumed, for_definedness=part in conjuncts(defined(standard.goal)))

    return within(context.search, context.search.steps, locate) or OpenGoal(claim.goal)


def _is_proved(context: Context, goal: Term) -> bool:
    # The search may have stopped short of an easy part, so a missing proof means nothing until one is tried.
    return within(context.search, context.search.steps // 3, partial(context.prove, goal)) is not None


def _first_open(tasks: Iterable[Task]) -> Task:
    """They cannot all have been proved, so the last one needs no attempt."""
    *others, last = tasks
    return next((task for task in others if not _is_proved(*task[:2])), last)


def _parts(context: Context, goal: Term, assumed: tuple[Term, ...]) -> Iterable[Task]:
    for part in conjuncts(goal) or (goal,):
        yield context, part, assumed
        context = context.assuming(part)


def _narrowed(task: Task) -> Task:
    context, goal, assumed = task
    if goal.op == "and":
        return _narrowed(_first_open(_parts(*task)))
    if goal.op == "ForAll" and goal.bound:
        point = context.fresh(goal.bound, goal)
        return _narrowed(_assuming((context, body_at(goal, point), assumed), in_range(goal, point)))
    if goal.op == "or" and len(options := disjuncts(goal)) > 1 and not _is_about_one_term(options):
        # An implication is a disjunction whose conclusion comes last.
        return _narrowed(_assuming((context, options[-1], assumed), *map(negation, options[:-1])))
    return (_open_case(task) or _simplified(task)) if compares_numbers(goal) else task


def _is_about_one_term(options: tuple[Term, ...]) -> bool:
    """Whether the alternatives say that a limit is finite or infinite."""
    return all(option.op == "Tends" for option in options)


def _assuming(task: Task, *formulas: Term) -> Task:
    context, goal, assumed = task
    new = (part for formula in formulas for part in conjuncts(formula) if not context.knows(part))
    return context.assuming(*formulas), goal, (*assumed, *new)


def _open_case(task: Task) -> Task | None:
    """One side of a join, if the goal is proved on the other."""
    context, goal, _ = task
    for join in (join for node in outer_subterms(goal) for join in joins(node)):
        if is_undecided(context, join):
            cases = [_assuming(task, condition) for condition in (join, negation(join))]
            left_open = [case for case in cases if not _is_proved(*case[:2])]
            return _narrowed(left_open[0]) if len(left_open) == 1 else None
    return None


def _simplified(task: Task) -> Task:
    """What remains after cancelling, if that is much shorter."""
    context, goal, assumed = task
    remainder, _ = context.rearranged(goal, "cleared")
    is_telling = compares_numbers(remainder) and 4 * remainder.size <= 3 * goal.size
    return (context, remainder, assumed) if is_telling else task
