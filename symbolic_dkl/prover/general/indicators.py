"""Indicators and other definitions by cases: take each case in turn, with the value that it chooses."""

from collections.abc import Mapping
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, membership, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term, canonical
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.members import conditions_in, decided
from symbolic_dkl.prover.engine.proofs import Fact, cases, have
from symbolic_dkl.prover.engine.shapes import pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import introduced

# Whether each plain condition holds.
Case = Mapping[Term, bool]
MOST_CONDITIONS = 6


def holds(formula: Term, case: Case) -> bool | None:
    match formula.op:
        case "and" | "or" | "True" | "False":
            values, decisive = {holds(arg, case) for arg in formula.args}, formula.op in ("or", "False")
            return decisive if decisive in values else None if None in values else not decisive
        case "not":
            return None if (value := holds(formula.args[0], case)) is None else not value
        case "Member" if (spelled := membership(*formula.args)) is not formula:
            return holds(spelled, case)
    opposite = case.get(canonical(negation(formula)))
    return case.get(canonical(formula), None if opposite is None else not opposite)


def chosen(choice: Term, case: Case) -> Term | None:
    """The value of a `Piecewise`, if the case tells."""
    for value, condition in zip(choice.args[::2], choice.args[1::2], strict=False):
        if (answer := holds(condition, case)) is not False:
            return value if answer else None
    return choice.args[-1]


def literals(case: Case) -> list[Term]:
    return [condition if answer else negation(condition) for condition, answer in case.items()]


def settled(context: Context, condition: Term) -> tuple[bool, Fact] | None:
    """The condition or its negation, if the facts leave no doubt."""
    for answer, formula in ((True, condition), (False, negation(condition))):
        if context.knows(formula):
            return answer, Fact(formula)
    for answer, formula in ((True, condition), (False, negation(condition))) if not condition.binders else ():
        if fact := context.quickly(formula) if condition.op in RELATIONS else decided(context, formula):
            return answer, fact
    return None


def case_by_case(context: Context, goal: Term, then: Tactic, case: Case = {}) -> Proof | None:  # noqa: B006
    choice = next((part for part in reversed(pointwise_parts(goal)) if part.op == "Piecewise"), None)
    if choice is None:
        return then(context, goal)
    if (value := chosen(choice, case)) is not None:
        reasons = [*map(Fact, literals(case))]
        if not (proof := combine(context, eq(choice, value), reasons, choice.args[::2])):
            return None
        return context.after(
            goal, [Fact(eq(choice, value), proof)], partial(case_by_case, then=then, case=case)
        )
    test = next(test for test in choice.args[1::2] if holds(test, case) is None)
    condition = next(part for part in conditions_in(test) if holds(part, case) is None)

    def branch(answer: bool) -> Proof | None:
        there = context.assuming(condition if answer else negation(condition))
        return case_by_case(there, goal, then, {**case, canonical(condition): answer})

    if known := settled(context, condition):
        return (proof := branch(known[0])) and have([known[1]], proof)
    if_true = branch(True) if len(case) < 2 * MOST_CONDITIONS else None
    if_false = if_true and branch(False)
    return if_true and if_false and cases(condition, if_true, if_false)


def by_indicators(context: Context, goal: Term) -> Proof | None:
    """Where a condition is more than arithmetic can see into."""
    choices = [part for part in pointwise_parts(goal) if part.op == "Piecewise"]
    tests = [part for choice in choices for test in choice.args[1::2] for part in conditions_in(test)]
    is_deep = any(test.op not in RELATIONS for test in tests) or (tests and processes(goal))
    return case_by_case(context, goal, introduced) if is_deep else None
