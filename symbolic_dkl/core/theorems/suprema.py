"""Suprema and infima, over a range of integers, a set, or all that meets a condition."""

from collections.abc import Callable

from symbolic_dkl.core.semantics.derivatives import continuous
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, require_real_variable, theorem
from symbolic_dkl.core.syntax.logic import (
    all_of,
    any_of,
    eq,
    for_all,
    ge,
    implies,
    in_range,
    le,
    negation,
    precedes,
)
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, body_at, call, fresh, infinity, substitute
from symbolic_dkl.core.theorems.sums import integer_ends

EXTREMA = ("Sup", "Inf")


def has_finite_range(binder: Term) -> bool:
    is_a_finite_set = binder.args[-1].sort is Sort.FINITE_SET
    return is_a_finite_set or (len(binder.args) == 3 and not any(map(infinity, binder.args[1:])))


def no_further(extremum: Term, value: Term, limit: Term) -> Term:
    """That the value is at most the limit for a supremum, and at least the limit for an infimum."""
    require(extremum.op in EXTREMA, f"{extremum} is not a supremum or an infimum")
    require(not infinity(value) and not infinity(limit), "oo is not a number")
    return le(value, limit) if extremum.op == "Sup" else le(limit, value)


def each_member(binder: Term, formula: Callable[[Term], Term], *others: Term) -> Term:
    """That a formula holds throughout the range. It may mention the binder and the others."""
    assert binder.bound is not None
    point = fresh(binder.bound, binder, *others)
    return for_all(point, in_range(binder, point), formula(point))


def _is_inhabited(binder: Term) -> Term:
    require(binder.op in (*EXTREMA, "ForAll") and binder.args[1:], f"{binder} has no range")
    if len(binder.args) == 3:
        return precedes(*integer_ends(binder, binder.op), strictly=False)
    assert binder.bound is not None
    members = binder.args[1]
    if members.sort is Sort.FINITE_SET:
        return ge(call("card", members), 1)
    if members.sort is Sort.REGION:
        has_a_member = negation(for_all(members.bound or binder.bound, members.args[0], FALSE))
        return any_of(converges(binder), has_a_member) if binder.op in EXTREMA else has_a_member
    if binder.bound.sort is not Sort.INTEGER:
        return TRUE
    # A set is not empty, but it need not hold an integer.
    require(binder.op in EXTREMA, "the set may hold no integer")
    return converges(binder)


def _exists(extremum: Term) -> Term:
    require(extremum.op in EXTREMA, f"{extremum} is not a supremum or an infimum")
    return _is_inhabited(extremum) if has_finite_range(extremum) else converges(extremum)


@theorem
def some_member(binder: Term, formula: Term) -> Statement:
    """The range is not empty."""
    return Statement((_is_inhabited(binder), each_member(binder, lambda _: formula, formula)), formula)


@theorem
def bounds_members(extremum: Term) -> Statement:
    """A supremum is an upper bound, and an infimum is a lower bound."""
    exists = _exists(extremum)
    members = each_member(extremum, lambda h: no_further(extremum, body_at(extremum, h), extremum))
    return Statement((TRUE if has_finite_range(extremum) else exists,), members)


@theorem
def bounds_member(extremum: Term, point: Term) -> Statement:
    """A supremum is at least each of its terms, and an infimum is at most each."""
    exists = _exists(extremum)
    premises = (in_range(extremum, point), TRUE if has_finite_range(extremum) else exists)
    return Statement(premises, no_further(extremum, body_at(extremum, point), extremum))


@theorem
def best_bound(extremum: Term, bound: Term) -> Statement:
    """A supremum is the least upper bound, and an infimum is the greatest lower bound."""
    inhabited = _is_inhabited(extremum)
    members = each_member(extremum, lambda h: no_further(extremum, body_at(extremum, h), bound), bound)
    return Statement((inhabited, members), all_of(no_further(extremum, extremum, bound), converges(extremum)))


@theorem
def attained(extremum: Term, formula: Term) -> Statement:
    """The largest or smallest of finitely many terms is one of them."""
    require(extremum.op in EXTREMA and has_finite_range(extremum), "the range is not finite")
    exists = _exists(extremum)
    cases = each_member(extremum, lambda j: implies(eq(extremum, body_at(extremum, j)), formula), formula)
    return Statement((exists, cases), formula)


@theorem
def approached(extremum: Term, inequality: Term, x: Term) -> Statement:
    """A weak inequality that is continuous in x, and holds for each term, holds for the supremum."""
    exists = _exists(extremum)
    require_real_variable(x)
    require(inequality.op in ("<=", ">="), "only a weak inequality passes to a limit")
    condition = all_of(*(continuous(side, x) for side in inequality.args))
    wanted = all_of(condition, inequality)
    members = each_member(extremum, lambda h: substitute(wanted, {x: body_at(extremum, h)}), inequality)
    at_extremum = {x: extremum}
    premises = (exists, substitute(condition, at_extremum), members)
    return Statement(premises, substitute(inequality, at_extremum))
