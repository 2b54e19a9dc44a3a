"""Building and taking apart formulas."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Operand, Term, bind, body_at, call, infinity, make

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


def is_chain(node: Term) -> bool:
    """Whether it is relations that share their middle terms, as in `0 < delta < 1`, and so needs them all."""
    return node.op == "and" and _are_links(node.args)


def _are_links(parts: Sequence[Term]) -> bool:
    return all(part.op in RELATIONS for part in parts) and all(
        a.args[1] is b.args[0] for a, b in pairwise(parts)
    )


def conjunction(*parts: Term) -> Term:
    """A written `and`, which is read from the left. A closing `True` keeps it from looking like a chain."""
    return make("and", (*parts, TRUE) if _are_links(parts) else parts) if parts[1:] else parts[0]


def written_parts(node: Term) -> tuple[Term, ...]:
    """The parts of an `and` or an `or`, without the `True` that `conjunction` adds."""
    *parts, last = node.args
    return (
        tuple(parts) if node.op == "and" and last is TRUE and parts[1:] and _are_links(parts) else node.args
    )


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
        case op if op in OPPOSITE and formula.args[0].is_number:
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


def membership(point: Term, members: Term) -> Term:
    """That the point is in a finite set, in terms of the named sets that it is made of."""
    match members.op:
        case "Union" | "Intersection" | "Complement":
            first, second = (membership(point, part) for part in members.args)
            second = negation(second) if members.op == "Complement" else second
            return (any_of if members.op == "Union" else all_of)(first, second)
        case "FiniteSet":
            return all_of(is_integer(point), any_of(*(eq(point, member) for member in members.args)))
        case "Integers":
            return all_of(is_integer(point), between(members.args[0], point, members.args[1], strictly=False))
    return call("Member", point, members)


def in_range(binder: Term, point: Term) -> Term:
    """That a point of the bound variable's sort is one that the binder ranges over."""
    match binder.op, binder.args[1:]:
        case "Integral", (low, high):
            return any_of(between(low, point, high, strictly=True), between(high, point, low, strictly=True))
        case _, (low, high):
            return between(low, point, high, strictly=False)
        case _, (members,) if members.sort is Sort.REGION:
            return body_at(members, point)
        case _, (members,) if members.sort in (Sort.SET, Sort.FINITE_SET):
            return call("In" if members.sort is Sort.SET else "Member", point, members)
    return TRUE
