"""Fewer variables, or shorter ranges: by solving an equation, naming a part, or keeping one period."""

from collections.abc import Callable, Iterator, Sequence

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.semantics.periods import half_turns
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import (
    SIGNS,
    all_of,
    disjuncts,
    eq,
    for_all,
    ge,
    gt,
    implies,
    le,
    lt,
    ne,
    negation,
)
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, ZERO, Term, call, replace, substitute, var, variables
from symbolic_dkl.prover.engine.context import Context, Effort, Known
from symbolic_dkl.prover.engine.proofs import Fact, by, have

# Proves the reduced goal, from the facts of the context.
Rest = Callable[[Context, Term], Proof | None]


def definition(context: Context, facts: Sequence[Term]) -> tuple[Term, Fact] | None:
    """An equation among the facts, and the value of a variable that follows from it."""
    for fact in facts:
        for x, value in _solutions(context, fact) if fact.op == "==" else ():
            if equation := context.quickly(eq(x, value)):
                return fact, equation
    return None


def _solutions(context: Context, equation: Term) -> Iterator[tuple[Term, Term]]:
    sides = [(a, b) for a, b in (equation.args, equation.args[::-1]) if a.free.isdisjoint(b.free)]
    yield from ((x, value) for x, value in sides if x.op == "var")
    gap = equation.args[0] - equation.args[1]
    for x in variables(gap):
        linear = x.sort is Sort.REAL and smooth(gap, x) is TRUE and x not in derivative(gap, x).free
        if linear and context.ranges.holds(ne(derivative(gap, x), 0)):
            yield x, -substitute(gap, {x: ZERO}) / derivative(gap, x)
    for square, value in sides:
        for x in variables(square):
            if square in (x**2, x * x) and context.ranges.holds(ge(x, 0)):
                yield x, call("sqrt", value)


def without_variable(
    context: Context, goal: Term, facts: Sequence[Term], equation: Fact, rest: Rest
) -> Proof | None:
    x, value = equation.formula.args
    lemmas = [by("substitution", fact, replace(fact, x, value), x, value) for fact in facts if x in fact.free]
    reduced, back = context.rewritten(goal, [Fact(equation.formula)])
    remaining = (*(fact for fact in facts if x not in fact.free), *(lemma.formula for lemma in lemmas))
    proof = rest(_knowing_only(context, remaining), reduced)
    return None if proof is None else have([equation, *lemmas], back(proof))


def for_any_value(context: Context, goal: Term, part: Term, rest: Rest) -> Proof | None:
    """Prove the goal with a new variable for a part of it, from what is known about that part."""
    t = context.fresh(var("t", part.sort), goal)
    about = [replace(fact, part, t) for fact in context.facts if fact.op in SIGNS]
    low, high, low_open, high_open = context.ranges.of(part)
    ends = ((low, gt if low_open else ge), (high, lt if high_open else le))
    bounds = [relation(t, end) for end, relation in ends if not isinstance(end, float)]
    general = replace(goal, part, t)
    known = (fact for fact in about if t in fact.free and fact.free <= general.free)
    universal = for_all(t, all_of(*bounds, *known), general)
    if (proof := _for_every(context, universal, general, rest)) is None:
        return None
    return context.at(Effort.QUICK).using([by("instance", universal, part, premises=[proof])], goal)


def over_one_period(context: Context, goal: Term, x: Term, rest: Rest) -> Proof | None:
    """Facts about x are kept only if they are periodic too."""
    repeating = [
        fact for fact in context.facts if x in fact.free and fact.op in SIGNS and half_turns(fact, x)
    ]
    claim = implies(all_of(*repeating), goal)
    if (proof := _for_every(context, state("periodicity", (claim, x)).premises[0], goal, rest)) is None:
        return None
    everywhere = by("periodicity", claim, x, premises=[proof])
    return context.at(Effort.QUICK).using([everywhere], goal) if repeating else everywhere.proof


def _for_every(context: Context, universal: Term, goal: Term, rest: Rest) -> Proof | None:
    """Prove that the goal holds wherever the other cases of a universal formula fail."""
    x, cases = universal.bound, disjuncts(universal.args[0])
    if x is None or goal not in cases:
        return None
    kept = [fact for fact in context.facts if x not in fact.free]
    assumed = [negation(case) for case in cases if case is not goal]
    proof = rest(_knowing_only(context, (*kept, *assumed)), goal)
    return None if proof is None else Proof("fix", (x,), (Proof("otherwise", (goal,), (proof,)),))


def _knowing_only(context: Context, facts: Sequence[Term]) -> Context:
    return Context(context.search, Known().extended(facts), context.effort, context.depth)
