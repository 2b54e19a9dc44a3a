"""The points of a condition at which something happens: its edges, and where a function on it is flat."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import in_range
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, body_at, call, fresh
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.shapes import compares_numbers, pointwise_parts


def edges(formula: Term, x: Term) -> list[Term]:
    """Where a relation in it may become an equation."""
    roots = (
        root
        for part in pointwise_parts(formula)
        if compares_numbers(part)
        for root in solutions(*part.args, x)
    )
    return _of_its_sort(x, roots)


def _of_its_sort(x: Term, points: Iterator[Term]) -> list[Term]:
    rounded = ([p] if p.fits(x) else [call("ceiling", p), call("floor", p)] for p in points)
    return list(dict.fromkeys(point for pair in rounded for point in pair))


def around(points: list[Term]) -> Iterator[Term]:
    """Between them, and beyond them."""
    pairs = list(combinations(points, 2))
    yield from ((a + b) / 2 for a, b in pairs)
    yield from (point + step for point in points for step in (1, -1))
    yield from (call(op, a, b) + step for a, b in pairs for op, step in (("Max", 1), ("Min", -1)))


def landmarks(extremum: Term) -> list[Term]:
    """Where a supremum or an infimum over a condition on a number may be attained."""
    if extremum.bound is None or not extremum.bound.is_number or extremum.args[-1].sort is not Sort.REGION:
        return []
    x, flat = fresh(extremum.bound, extremum), []
    with suppress(Refused):
        flat = _of_its_sort(x, iter(solutions(derivative(body_at(extremum, x), x), ZERO, x)))
    return list(dict.fromkeys((*flat, *edges(in_range(extremum, x), x))))
