"""Building and taking apart formulas."""

from collections.abc import Iterable

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Operand, Term, bind, call, infinity, make

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
# The signs of left - right that each relation allows.
SIGNS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}


def lt(left: Operand, right: Operand) -> Term:
    return call("<", left, right)


def le(left: Operand, right: Operand) -> Term:
    return call("<=", left, right)


def gt(left: Operand, right: Operand) -> Term:
    return call(">", left, right)


def ge(left: Operand, right: Operand) -> Term:
    return call(">=", left, right)


def eq(left: Operand, right: Operand) -> Term:
    return call("==", left, right)


def ne(left: Operand, right: Operand) -> Term:
    return call("!=", left, right)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    if formula.op == "and":
        return tuple(part for arg in formula.args for part in conjuncts(arg))
    return () if formula is TRUE else (formula,)


def disjuncts(formula: Term) -> tuple[Term, ...]:
    if formula.op == "or":
        return tuple(part for arg in formula.args for part in disjuncts(arg))
    return () if formula is FALSE else (formula,)


def _join(op: str, parts: Iterable[Term], neutral: Term, absorbing: Term) -> Term:
    distinct = tuple(dict.fromkeys(parts))
    if absorbing in distinct:
        return absorbing
    return make(op, distinct) if len(distinct) > 1 else distinct[0] if distinct else neutral


def all_of(*formulas: Term) -> Term:
    return _join("and", (part for formula in formulas for part in conjuncts(formula)), TRUE, FALSE)


def any_of(*formulas: Term) -> Term:
    return _join("or", (part for formula in formulas for part in disjuncts(formula)), FALSE, TRUE)


def negation(formula: Term) -> Term:
    match formula.op:
        case "and" | "True":
            return any_of(*map(negation, conjuncts(formula)))
        case "or" | "False":
            return all_of(*map(negation, disjuncts(formula)))
        case "not":
            return formula.args[0]
        case op if op in OPPOSITE and formula.args[0].sort is not Sort.VECTOR:
            return make(OPPOSITE[op], formula.args)
    return make("not", (formula,))


def implies(premise: Term, conclusion: Term) -> Term:
    return any_of(negation(premise), conclusion)


def for_all(variable: Term, condition: Term, formula: Term) -> Term:
    """For every value of the variable's sort that meets the condition."""
    return TRUE if formula is TRUE else bind("ForAll", variable, implies(condition, formula))


def surely(formula: Term) -> Term:
    """At every outcome."""
    return all_of(*(make("Surely", (part,)) if part.varies else part for part in conjuncts(formula)))


def is_integer(number: Term) -> Term:
    return TRUE if number.sort is Sort.INTEGER else eq(call("floor", number), number)


def precedes(left: Term, right: Term, *, strictly: bool) -> Term:
    """Order on the extended line: either side may be `oo` or `-oo`."""
    if infinity(left) or infinity(right):
        gap = infinity(right) - infinity(left)
        return TRUE if gap > 0 or (gap == 0 and not strictly) else FALSE
    return lt(left, right) if strictly else le(left, right)


def between(low: Term, point: Term, high: Term, *, strictly: bool) -> Term:
    return all_of(precedes(low, point, strictly=strictly), precedes(point, high, strictly=strictly))


def in_range(binder: Term, point: Term) -> Term:
    """That a point of the bound variable's sort is one that the binder ranges over."""
    match binder.op, binder.args[1:]:
        case "Integral", (low, high):
            return any_of(between(low, point, high, strictly=True), between(high, point, low, strictly=True))
        case _, (low, high):
            return between(low, point, high, strictly=False)
        case "Sup" | "Inf" | "ForAll", (members,):
            return call("In", point, members)
    return TRUE
