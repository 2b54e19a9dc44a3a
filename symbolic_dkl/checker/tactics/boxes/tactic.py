"""Which goals are worth enclosing, and the problem that each is reduced to."""

from collections.abc import Iterator

from symbolic_dkl.checker.context import Context, Effort, Known
from symbolic_dkl.checker.proofs import Fact, by, have
from symbolic_dkl.checker.tactics.boxes.search import Subdivision
from symbolic_dkl.core.derivatives import derivative, smooth
from symbolic_dkl.core.functions import FUNCTIONS
from symbolic_dkl.core.logic import SIGNS, all_of, disjuncts, eq, implies, negation
from symbolic_dkl.core.periods import half_turns
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.sorts import Sort
from symbolic_dkl.core.terms import FALSE, TRUE, ZERO, Term, call, replace, substitute, subterms, variables
from symbolic_dkl.core.theorem import state

MAX_VARIABLES = 6
_STEPS = {Effort.ROUTINE: 150, Effort.THOROUGH: 5000, Effort.EXHAUSTIVE: 20_000}
_OPERATORS = {*FUNCTIONS, *SIGNS, "num", "var", "E", "pi", "add", "mul", "neg", "div", "pow", "Piecewise"}
_OPERATORS |= {"and", "or", "True", "False"}


def on_boxes(context: Context, goal: Term) -> Proof | None:
    """Prove an inequality, or `False`, by subdivision, with expansions at delicate points and at infinity."""
    if context.effort < Effort.ROUTINE or goal.op == "==" or not _is_elementary(goal):
        return None
    if not (goal.free or goal is FALSE) or len(goal.free) > MAX_VARIABLES:
        return None
    steps = _STEPS[context.effort] // (1 + context.depth + 3 * (goal is FALSE))
    with context.search.at_most(steps):
        return _enclose(context, goal, _related(goal, context.facts))
    return None


def _is_elementary(formula: Term) -> bool:
    return formula.size < 3000 and all(
        t.op in _OPERATORS and t.sort is not Sort.VECTOR for t in subterms(formula)
    )


def _related(goal: Term, facts: tuple[Term, ...]) -> tuple[Term, ...]:
    """The elementary facts that are linked to the goal through shared variables."""
    usable = [fact for fact in facts if fact.free and _is_elementary(fact)]
    linked = set(goal.free) if goal.free else set(variables(*usable[-1:]))
    for _ in range(3):
        wider = linked.union(*(fact.free for fact in usable if not fact.free.isdisjoint(linked)))
        linked = wider if len(wider) <= MAX_VARIABLES else linked
    return tuple(fact for fact in usable if fact.free <= linked)


def _enclose(context: Context, goal: Term, facts: tuple[Term, ...]) -> Proof | None:
    if (definition := _definition(context, facts)) is not None:
        return _without(context, goal, facts, *definition)
    names = variables(goal, *facts)
    if len(names) > MAX_VARIABLES:
        return None
    search = Subdivision(context, goal, facts, tuple(names))
    unbounded = [
        x for x, side in search.problem.root.items() if x in goal.free and _is_wide(side.low, side.high)
    ]
    if (
        periodic := next((x for x in unbounded if x.sort is Sort.REAL and half_turns(goal, x)), None)
    ) is not None:
        return _over_one_period(context, goal, facts, periodic)
    if len(unbounded) > 1 and context.effort < Effort.EXHAUSTIVE:
        return None
    with context.search.at_most(400 if len(unbounded) > 1 else _STEPS[context.effort]):
        return search.proof()
    return None


def _is_wide(low: object, high: object) -> bool:
    return isinstance(low, float) or isinstance(high, float)


def _definition(context: Context, facts: tuple[Term, ...]) -> tuple[Term, Fact] | None:
    """An equation among the facts, and the value of a variable that follows from it."""
    for fact in facts:
        for x, value in _solutions(fact) if fact.op == "==" else ():
            if equation := context.quickly(eq(x, value)):
                return fact, equation
    return None


def _solutions(equation: Term) -> Iterator[tuple[Term, Term]]:
    sides = [(a, b) for a, b in (equation.args, equation.args[::-1]) if a.free.isdisjoint(b.free)]
    yield from ((x, value) for x, value in sides if x.op == "var")
    gap = equation.args[0] - equation.args[1]
    for x in variables(gap):
        if x.sort is Sort.REAL and smooth(gap, x) is TRUE and x not in (slope := derivative(gap, x)).free:
            yield x, -substitute(gap, {x: ZERO}) / slope
    for square, value in sides:
        if square.free and square in ((x := variables(square)[0]) ** 2, x * x):
            yield x, call("sqrt", value)


def _without(
    context: Context, goal: Term, facts: tuple[Term, ...], used: Term, equation: Fact
) -> Proof | None:
    x, value = equation.formula.args
    others = [fact for fact in facts if fact is not used]
    lemmas = [
        by("substitution", fact, replace(fact, x, value), x, value) for fact in others if x in fact.free
    ]
    reduced, back = context.rewritten(goal, [Fact(equation.formula)])
    remaining = (*(fact for fact in others if x not in fact.free), *(lemma.formula for lemma in lemmas))
    proof = _enclose(context.assuming(*remaining), reduced, remaining)
    return None if proof is None else have([equation, *lemmas], back(proof))


def _over_one_period(context: Context, goal: Term, facts: tuple[Term, ...], x: Term) -> Proof | None:
    """Facts about x are kept only if they are periodic too."""
    repeating = [fact for fact in facts if x in fact.free and half_turns(fact, x) and fact.op in SIGNS]
    claim = implies(all_of(*repeating), goal)
    (premise,) = state("periodicity", (claim, x)).premises
    assumed = [negation(case) for case in disjuncts(premise.args[0]) if case is not goal]
    kept = (*(fact for fact in facts if x not in fact.free), *assumed)
    # `fix` forgets the old facts about x, so the subproof must not see them.
    inner = Context(context.search, Known(kept), context.effort, context.depth)
    if goal not in disjuncts(premise.args[0]) or (proof := _enclose(inner, goal, kept)) is None:
        return None
    everywhere = by(
        "periodicity", claim, x, premises=[Proof("fix", (x,), (Proof("otherwise", (goal,), (proof,)),))]
    )
    return context.at(Effort.QUICK).using([everywhere], goal) if repeating else everywhere.proof
