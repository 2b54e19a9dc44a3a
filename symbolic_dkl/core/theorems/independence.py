"""Independent and uncorrelated terms. `Independent(X, Y, Z)` is mutual independence."""

from collections.abc import Callable

from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, between, eq, for_all, lt
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import ZERO, Term, body_at, call, canonical, fresh
from symbolic_dkl.core.theorems.expectations import (
    expectation,
    integrable,
    mean,
    require_fixed_range,
    square,
    times,
)
from symbolic_dkl.core.theorems.sums import each_index, integer_ends


def _sources(node: Term, listed: frozenset[Term]) -> frozenset[Term]:
    """The listed terms of which this one is a fixed function."""
    if not node.varies:
        return frozenset()
    if canonical(node) in listed:
        return frozenset({canonical(node)})
    # Convexity depends on all of a function's values, not on the one that names it.
    require(not node.random and node.op != "Convex", f"nothing is known of the independence of {node}")
    require(node.op not in OVER_OUTCOMES, f"{node} depends on other outcomes")
    # Nor does the value of a series or a limit tell whether it converges.
    require(node.op not in ("Converges", "Tends"), f"{node} depends on more than a value")
    # Under a binder, its variable no longer means what it does in the list.
    inside = frozenset(source for source in listed if node.bound not in source.free)
    return frozenset().union(*(_sources(arg, listed if i else inside) for i, arg in enumerate(node.args)))


@theorem
def independent_functions(known: Term, wanted: Term) -> Statement:
    """Functions of disjoint sets of independent terms are independent."""
    require(known.op == wanted.op == "Independent", "these formulas do not speak of independence")
    groups = [_sources(part, frozenset(map(canonical, known.args))) for part in wanted.args]
    require(sum(map(len, groups)) == len(frozenset().union(*groups)), "two of the terms share a source")
    return Statement((known,), wanted)


@theorem
def independent_product(left: Term, right: Term) -> Statement:
    """Independent factors multiply in expectation."""
    product = expectation(times(left, right))
    premises = (call("Independent", left, right), integrable(left), integrable(right))
    factored = times(expectation(left), expectation(right))
    return Statement(premises, all_of(eq(product, factored), converges(product)))


def _second_moments(total: Term, mixed: Callable[[Term, Term], Term]) -> tuple[Term, Term]:
    """That the terms are square-integrable, and that each two have this mixed moment."""
    require_fixed_range(total)
    low, high = integer_ends(total)

    def with_later_terms(i: Term) -> Term:
        j = fresh(i, total, i)
        first, second = body_at(total, i), body_at(total, j)
        later = all_of(between(low, j, high, strictly=False), lt(i, j))
        return for_all(j, later, eq(expectation(times(first, second)), mixed(first, second)))

    squares = each_index(total, lambda i: integrable(square(body_at(total, i))))
    return squares, each_index(total, with_later_terms)


@theorem
def orthogonal_terms(total: Term) -> Statement:
    """The mixed terms of the square vanish in expectation."""
    premises = _second_moments(total, lambda first, second: ZERO)
    whole = expectation(square(total))
    diagonal = total.with_args((mean(square(total.args[0])), *total.args[1:]))
    return Statement(premises, all_of(eq(whole, diagonal), converges(whole)))


@theorem
def uncorrelated_terms(total: Term) -> Statement:
    """The variances of uncorrelated terms add up."""
    premises = _second_moments(total, lambda first, second: times(mean(first), mean(second)))
    whole, body = expectation(square(total)), total.args[0]
    variances = total.with_args((mean(square(body)) - square(mean(body)), *total.args[1:]))
    return Statement(premises, all_of(eq(whole, variances + square(expectation(total))), converges(whole)))
