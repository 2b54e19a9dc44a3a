"""When a series converges, and to what."""

from symbolic_dkl.core.semantics.meaning import as_limit, converges, tends
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, ge, gt, le, lt, ne, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, TRUE, ZERO, Term, bind, body_at, call, infinity, term
from symbolic_dkl.core.theorems.sums import (
    at_index,
    convergent,
    each_index,
    integer_ends,
    over,
    same_range,
    telescopes,
)


def _first_index(series: Term, *kinds: str) -> Term:
    low, high = integer_ends(series, *kinds)
    require(high is OO and not infinity(low), "the range is not from an integer to oo")
    return low


def _partial_values(series: Term) -> Term:
    _first_index(series)
    limit = as_limit(series)
    assert limit is not None
    return limit


def in_the_limit(series: Term, sequence: Term) -> Term:
    """The limit of a term in the series' own variable."""
    assert series.bound is not None
    return bind("Limit", series.bound, sequence, OO)


def _diverges(series: Term, direction: int) -> Term:
    return all_of(negation(converges(series)), tends(_partial_values(series), OO if direction > 0 else -OO))


@theorem
def sum_of_series(series: Term, value: Term) -> Statement:
    """A series is the limit of its partial sums, and an infinite product that of its partial products."""
    conclusion = (
        negation(converges(series)) if infinity(value) else all_of(eq(series, value), converges(series))
    )
    return Statement((tends(_partial_values(series), value),), conclusion)


@theorem
def partial_sums(series: Term) -> Statement:
    """The partial sums of a convergent series tend to its sum, and so not to infinity."""
    limit = _partial_values(series)
    conclusion = all_of(tends(limit, series), negation(tends(limit, OO)), negation(tends(limit, -OO)))
    return Statement((converges(series),), conclusion)


@theorem
def telescoping_series(series: Term, partial: Term, relation: str, limit: Term) -> Statement:
    """The terms telescope, and what is left has a limit."""
    first = at_index(series, partial, _first_index(series))
    premises = (telescopes(series, partial, relation), tends(in_the_limit(series, partial), limit))
    if series.op == "Product":
        require(relation == "==" and not infinity(limit), "only a product's value is found this way")
        return Statement((*premises, ne(first, 0)), all_of(eq(series, limit / first), converges(series)))
    if direction := infinity(limit):
        require(relation != ("<=" if direction > 0 else ">="), "an infinite bound says nothing")
        return Statement(premises, _diverges(series, direction))
    if relation == "==":
        return Statement(premises, all_of(eq(series, limit - first), converges(series)))
    return Statement((*premises, converges(series)), call(relation, series, limit - first))


@theorem
def telescoping_majorant(total: Term, tail: Term) -> Statement:
    """Terms that are smaller than the steps of a decreasing positive sequence add up to at most its start."""
    low, _ = integer_ends(total, "Sum")
    require(not infinity(low), "there is no first term")

    def dominated(k: Term) -> Term:
        here, following = at_index(total, tail, k), at_index(total, tail, k + 1)
        return all_of(ge(following, 0), le(call("Abs", body_at(total, k)), here - following))

    start = at_index(total, tail, low)
    conclusion = all_of(le(-start, total), le(total, start), *convergent(total))
    return Statement((ge(start, 0), each_index(total, dominated, tail)), conclusion)


@theorem
def comparison_test(total: Term, majorant: Term) -> Statement:
    """A sum is dominated by one whose terms are larger in size."""
    integer_ends(total, "Sum")
    ranges = same_range(total, majorant)
    terms = each_index(total, lambda k: le(call("Abs", body_at(total, k)), body_at(majorant, k)), majorant)
    conclusion = all_of(le(-majorant, total), le(total, majorant), *convergent(total))
    return Statement((*ranges, terms, *convergent(majorant)), conclusion)


@theorem
def alternating_series(series: Term, size: Term) -> Statement:
    """Leibniz's test: alternating terms that decrease to 0 have a sum between 0 and the first."""
    low = _first_index(series, "Sum")

    def alternates(k: Term) -> Term:
        here, following = at_index(series, size, k), at_index(series, size, k + 1)
        return all_of(eq(body_at(series, k), term(-1) ** k * here), le(following, here))

    premises = (each_index(series, alternates, size), tends(in_the_limit(series, size), ZERO))
    first = body_at(series, low)
    bounds = le(call("Min", 0, first), series), le(series, call("Max", 0, first))
    return Statement(premises, all_of(converges(series), *bounds))


@theorem
def limit_comparison(series: Term, power: Term, limit: Term) -> Statement:
    """Terms that are of the order of a power of the index, below its reciprocal, are summable."""
    _first_index(series, "Sum")
    assert series.bound is not None
    require(series.bound not in power.free and not infinity(limit), "this is not a comparison with a power")
    scaled = in_the_limit(series, series.bound**power * series.args[0])
    return Statement((gt(power, 1), tends(scaled, limit)), converges(series))


@theorem
def harmonic_comparison(series: Term, limit: Term, direction: int) -> Statement:
    """A series diverges if its terms are in the end at least a multiple of those of the harmonic series."""
    _first_index(series, "Sum")
    assert series.bound is not None
    require(direction in (1, -1) and infinity(limit) != -direction, "this is not the sign of the limit")
    sign = TRUE if infinity(limit) else gt(limit, 0) if direction > 0 else lt(limit, 0)
    scaled = in_the_limit(series, series.bound * series.args[0])
    return Statement((sign, tends(scaled, limit)), _diverges(series, direction))


@theorem
def term_test(series: Term, start: Term, least: Term) -> Statement:
    """A series diverges if its terms stay away from 0."""
    _first_index(series, "Sum")
    require(start.sort is Sort.INTEGER, "this is not an index")
    large = each_index(over(series, start, OO), lambda k: ge(call("Abs", body_at(series, k)), least), least)
    return Statement((gt(least, 0), large), negation(converges(series)))


@theorem
def ratio_test(series: Term, start: Term, ratio: Term, limit: Term) -> Statement:
    """A series converges if the ratio of its terms has a limit below 1 in size."""
    _first_index(series, "Sum")
    require(start.sort is Sort.INTEGER and not infinity(limit), "this is not an index and a finite limit")

    def steps(k: Term) -> Term:
        return eq(body_at(series, k + 1), at_index(series, ratio, k) * body_at(series, k))

    premises = lt(-1, limit), lt(limit, 1), each_index(over(series, start, OO), steps, ratio)
    return Statement((*premises, tends(in_the_limit(series, ratio), limit)), converges(series))


@theorem
def tail_of_series(series: Term, start: Term) -> Statement:
    """A convergent series converges from any index on."""
    _, high = integer_ends(series, "Sum")
    require(high is OO and start.sort is Sort.INTEGER, "this is not a tail")
    return Statement((converges(series),), converges(over(series, start, OO)))
