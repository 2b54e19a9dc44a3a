"""Sums of sums: the other order, and the diagonal."""

from collections.abc import Iterator

from symbolic_dkl.core.syntax.terms import Term, bind, body_at, term
from symbolic_dkl.core.theorems.sums import over
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.shapes import multiplicands
from symbolic_dkl.prover.procedures.families.ledger import Ledger
from symbolic_dkl.prover.procedures.families.linearity import expand_all, simple_sums
from symbolic_dkl.prover.procedures.families.reading import (
    finite,
    span,
    times,
)
from symbolic_dkl.prover.procedures.sums.work import index_of


def _nested(ledger: Ledger) -> Iterator[Term]:
    """The simple sums that hold another, with all factors moved into that."""
    i = ledger.index
    for total in simple_sums(ledger):
        factors = multiplicands(body_at(total, i))
        rows = [f for f in factors if f in finite("Sum", f)]
        if len(rows) == 1:
            j = ledger.context.fresh(i, total, i, ledger.goal)
            entry = times(*(f for f in factors if f is not rows[0]), body_at(rows[0], j))
            yield ledger.total(bind("Sum", j, entry, *span(rows[0])), *span(total))


def exchange_orders(ledger: Ledger) -> None:
    for by_rows in _nested(ledger):
        by_columns = _by_columns(by_rows)
        if by_columns and ledger.apply("order_of_summation", by_rows, by_columns):
            expand_all(ledger, by_rows, by_columns)


def _by_columns(total: Term) -> Term | None:
    """For a rectangle, or a triangle in which one end of a row moves with the row."""
    row = total.args[0]
    i, j, (low, high), (first, last) = index_of(total), index_of(row), span(total), span(row)
    # Without its diagonal a triangle has an empty column, which keeps the outer range as it was.
    if i in first.free and i not in last.free | (shift := tidy(first - i)).free:
        first, high = low if shift.value == 1 else low + shift, j - shift
    elif i in last.free and i not in first.free | (shift := tidy(last - i)).free:
        last, low = high if shift.value == -1 else high + shift, j - shift
    elif i in first.free | last.free:
        return None
    return bind("Sum", j, bind("Sum", i, row.args[0], tidy(low), tidy(high)), tidy(first), tidy(last))


def diagonals(ledger: Ledger) -> None:
    """Each triangle below a diagonal as a part of its square."""
    for triangle in _nested(ledger):
        row = triangle.args[0]
        if span(row) != (span(triangle)[0], tidy(ledger.index - 1)):
            continue
        square = ledger.total(over(row, *span(triangle)), *span(triangle))
        if equation := ledger.apply("diagonal_of_sum", square):
            diagonal, pairs = equation.args[1].args
            symmetric = ledger.apply("linearity_of_sums", pairs, ((term(2), triangle),))
            expand_all(ledger, square, diagonal, triangle if symmetric else pairs)
