"""Equals for equals under binders and expectations."""

from symbolic_dkl.core.algebra.regrouping import Regrouping, written
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, for_all, implies, in_range
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, call, fresh, infinity, substitute


@theorem
def regrouping(source: Term, target: Term, conditions: tuple[Term, ...]) -> Statement:
    """Terms are multiplied out and collected, and finite sums are split, exchanged and renamed."""
    laws = Regrouping(frozenset(conditions))
    alike = laws.form(source) in (target, laws.form(target)) or source is laws.form(target)
    require(alike, "the formulas differ in more than their grouping")
    return Statement((*conditions, source), target)


@theorem
def combination_of_equations(
    goal: Term, multiples: tuple[tuple[Term, Term, Term], ...], conditions: tuple[Term, ...]
) -> Statement:
    """An equation between matrices or vectors holds if, less what known ones give, its coefficients vanish.

    A multiple is an equation, and a term with a variable for which each of its sides is put.
    """
    equations = [equation for equation, _, _ in multiples]
    require(all(e.op == "==" for e in (goal, *equations)), "these are not equations")
    require(goal.args[0].shape, "this is not about matrices or vectors")
    gap, laws = goal.args[0] - goal.args[1], Regrouping(frozenset(conditions))
    for equation, whole, hole in multiples:
        left, right = (substitute(whole, {hole: side}) for side in equation.args)
        gap += right - left
    weights = laws.products.coefficients(laws.poly(gap)).values()
    return Statement((*conditions, *equations, *(eq(written(weight), 0) for weight in weights)), goal)


@theorem
def equal_bodies(left: Term, right: Term) -> Statement:
    """What is summed, averaged or maximised may be exchanged for what equals it throughout.

    A process that does not converge is taken to have a value that depends on nothing else.
    """
    is_process = left.bound is not None or left.op in OVER_OUTCOMES
    alike = (left.op, left.name, left.args[1:]) == (right.op, right.name, right.args[1:])
    require(is_process and alike and left.sort is not Sort.FORMULA, "these differ in more than their bodies")
    require(not infinity(left.args[0]) and not infinity(right.args[0]), "oo is not a number")

    def throughout(a: Term, b: Term) -> Term:
        return call("Surely", eq(a, b)) if left.op in OVER_OUTCOMES else eq(a, b)

    if left.bound is None or right.bound is None:
        require(left.bound is right.bound, "only one of them binds a variable")
        premise = throughout(left.args[0], right.args[0])
    else:
        require(left.bound.kind == right.bound.kind, "their variables are of different sorts")
        point = fresh(left.bound, left, right)
        premise = for_all(
            point, in_range(left, point), throughout(body_at(left, point), body_at(right, point))
        )
    here, there = converges(left), converges(right)
    return Statement((premise,), all_of(eq(left, right), implies(here, there), implies(there, here)))


@theorem
def equal_arguments(target: Term, source: Term) -> Statement:
    """A relation holds between terms that equal those between which it is known to hold."""
    is_of_values = source.bound is None and source.op not in (*OVER_OUTCOMES, "Converges", "Tends", "Convex")
    require(
        is_of_values and len(source.args) == len(target.args) and source.with_args(target.args) is target,
        "these are not one relation of values",
    )
    pairs = [(a, b) for a, b in zip(target.args, source.args, strict=True) if a is not b]
    require(not any(infinity(a) or infinity(b) for a, b in pairs), "oo is not a number")
    return Statement((*(eq(a, b) for a, b in pairs), source), target)
