"""Finite sums of any terms: the order of summation, and the classical inequalities."""

from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, between, eq, for_all, ge, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, bind, body_at, call, fresh, var
from symbolic_dkl.core.theorems.sums import each_index, finite_ends, same_range


def _has_index(total: Term, index: Term) -> Term:
    low, high = finite_ends(total, "Sum")
    return between(low, index, high, strictly=False)


@theorem
def order_of_summation(left: Term, right: Term) -> Statement:
    """A double sum is summed in the other order, over the same pairs of indices."""
    for total in (left, right):
        finite_ends(total, "Sum")
    i = fresh(var("i", Sort.INTEGER), left, right)
    j = fresh(var("j", Sort.INTEGER), left, right)
    row, column = body_at(left, i), body_at(right, j)
    by_rows = all_of(_has_index(left, i), _has_index(row, j))
    by_columns = all_of(_has_index(right, j), _has_index(column, i))
    same_terms = eq(body_at(row, j), body_at(column, i))
    premises = (
        for_all(i, TRUE, for_all(j, by_rows, all_of(by_columns, same_terms))),
        for_all(i, TRUE, for_all(j, by_columns, by_rows)),
    )
    return Statement(premises, eq(left, right))


@theorem
def term_of_sum(total: Term, index: Term) -> Statement:
    """A sum of non-negative terms is at least each of them."""
    require(index.sort is Sort.INTEGER, f"{index} is not an integer")
    premises = (_has_index(total, index), each_index(total, lambda k: ge(body_at(total, k), 0)))
    return Statement(premises, le(body_at(total, index), total))


@theorem
def absolute_sum(total: Term) -> Statement:
    """The triangle inequality for a sum of numbers."""
    finite_ends(total, "Sum")
    sizes = total.with_args((call("Abs", total.args[0]), *total.args[1:]))
    return Statement((), le(call("Abs", total), sizes))


@theorem
def cauchy_schwarz_for_sums(mixed: Term, left: Term, right: Term) -> Statement:
    """Cauchy-Schwarz: if each c**2 is at most a*b, with a and b non-negative, their sums are so too."""
    finite_ends(mixed, "Sum")

    def at(k: Term) -> Term:
        c, a, b = (body_at(total, k) for total in (mixed, left, right))
        return all_of(ge(a, 0), ge(b, 0), le(c**2, a * b))

    premises = (*same_range(mixed, left), *same_range(mixed, right), each_index(mixed, at, left, right))
    return Statement(premises, le(mixed**2, left * right))


@theorem
def diagonal_of_sum(square: Term) -> Statement:
    """A sum over a square is its diagonal, and the pairs on either side of that."""
    low, high = finite_ends(square, "Sum")
    i = fresh(var("i", Sort.INTEGER), square)
    j = fresh(var("j", Sort.INTEGER), square)
    row, column = body_at(square, i), body_at(square, j)
    require(finite_ends(row, "Sum") == (low, high), "the rows run over another range")
    pairs = bind("Sum", j, body_at(row, j) + body_at(column, i), low, i - 1)
    diagonal, others = (bind("Sum", i, body, low, high) for body in (body_at(row, i), pairs))
    return Statement((), eq(square, diagonal + others))
