"""The ends of integrals: their order, and the pieces into which they cut each other's ranges."""

from collections.abc import Sequence

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import gt, le, lt, negation, precedes
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, infinity
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, cases
from symbolic_dkl.prover.engine.shapes import processes
from symbolic_dkl.prover.engine.subgoals import applied, chained
from symbolic_dkl.prover.general.rewriting import Rewriter

_UNKNOWN = frozenset({"apply", "index", "random"})


def integrals_in(*formulas: Term) -> list[Term]:
    return [node for node in processes(*formulas) if node.op == "Integral"]


def is_abstract(node: Term) -> bool:
    return not _UNKNOWN.isdisjoint(words(node))


def plainly(context: Context, goal: Term) -> Context:
    """Facts about unknown functions only distract from a goal that has none left."""
    return context if is_abstract(goal) else context.only(f for f in context.facts if not is_abstract(f))


def is_before(context: Context, left: Term, right: Term, *, strictly: bool = False) -> bool:
    order = precedes(left, right, strictly=strictly)
    return (
        order is TRUE
        or (left is right and not strictly)
        or (order is not FALSE and bool(context.quickly(order)))
    )


def in_order(context: Context, points: Sequence[Term]) -> list[Term] | None:
    """None unless the facts place each one."""
    line: list[Term] = []
    for point in dict.fromkeys(points):
        place = next((i for i, other in enumerate(line) if is_before(context, point, other)), len(line))
        if place and not is_before(context, line[place - 1], point):
            return None
        line.insert(place, point)
    return line


def value_of(fact: Fact | None) -> Fact | None:
    """The equation in a conclusion that also says that the integral exists."""
    return fact and Fact(fact.formula.args[-1], fact.proof)


def cut(context: Context, integral: Term, line: Sequence[Term]) -> Fact | None:
    """The integral by those over the steps of the line, which holds its ends. None if it is one already."""
    first, last = (line.index(end) for end in integral.args[1:])
    if first == last:
        return value_of(applied(context, "empty_integral", integral))
    if first > last:
        fact = value_of(applied(context, "integral_reversal", integral))
    elif last > first + 1:
        fact = value_of(applied(context, "integral_additivity", integral, line[first + 1]))
    else:
        return None
    if not fact:
        return None
    steps = Rewriter(
        lambda there, part: cut(there, part, line), integrals_in(fact.formula.args[1]).__contains__
    )
    return chained(fact, steps.in_arguments(context, fact.formula.args[1]))


def by_orientation(context: Context, goal: Term) -> Proof | None:
    """Where the ends of a range may be equal, or either way round, each case is taken in turn."""
    for integral in filter(is_abstract, integrals_in(goal) if context.depth < 3 else ()):
        low, high = integral.args[1:]
        if infinity(low) or infinity(high) or same(low, high):
            continue
        if is_before(context, low, high, strictly=True) or is_before(context, high, low, strictly=True):
            continue
        inner = context.deeper()
        if is_before(context, low, high) or is_before(context, high, low):
            condition = lt(low, high) if is_before(context, low, high) else lt(high, low)
            wide = inner.assuming(condition).subgoal(goal)
            narrow = wide and _between_equal_ends(inner.assuming(negation(condition)), goal, low, high)
            return wide and narrow and cases(condition, wide, narrow)
        if forward := inner.assuming(le(low, high)).subgoal(goal):
            backward = inner.assuming(gt(low, high)).subgoal(goal)
            return backward and cases(le(low, high), forward, backward)
    return None


def _between_equal_ends(context: Context, goal: Term, low: Term, high: Term) -> Proof | None:
    def vanished(there: Context, integral: Term) -> Fact | None:
        return value_of(applied(there, "empty_integral", integral))

    return Rewriter(
        vanished, lambda node: node.op == "Integral" and set(node.args[1:]) == {low, high}
    ).on_goal(context, goal)
