"""Sums and products over any range, whatever their terms are. Infinite ranges carry convergence premises."""

from collections.abc import Callable
from fractions import Fraction

from symbolic_dkl.core.semantics.derivatives import continuous, derivative, smooth
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, require_real_variable, theorem
from symbolic_dkl.core.syntax.logic import MIRRORED, all_of, between, eq, for_all, ge, gt, le, lt, precedes
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    TRUE,
    ZERO,
    Operand,
    Term,
    add,
    bind,
    body_at,
    call,
    fresh,
    infinity,
    mul,
    substitute,
    term,
)

MAX_WRITTEN_OUT = 1000


def integer_ends(total: Term, *kinds: str) -> tuple[Term, Term]:
    """The first and last index of a sum or product: terms of integer sort, or `-oo` and `oo`."""
    require(
        total.op in (kinds or ("Sum", "Product")), f"{total} is not of the kind that the theorem is about"
    )
    low, high = total.args[1:]
    require(infinity(low) <= 0 <= infinity(high), "the range runs the wrong way")
    first = low if infinity(low) or low.sort is Sort.INTEGER else call("ceiling", low)
    return first, high if infinity(high) or high.sort is Sort.INTEGER else call("floor", high)


def is_infinite(total: Term) -> bool:
    return any(map(infinity, total.args[1:]))


def moved(end: Term, steps: int) -> Term:
    if infinity(end) or not steps:
        return end
    return end + steps if end.value is None else term(end.value + steps)


def over(total: Term, low: Term, high: Term) -> Term:
    return total.with_args((total.args[0], low, high))


def at_index(total: Term, sequence: Term, index: Operand) -> Term:
    """A term in the sum's own variable, at some index."""
    assert total.bound is not None
    return substitute(sequence, {total.bound: term(index)})


def each_index(total: Term, formula: Callable[[Term], Term], *others: Term) -> Term:
    """That a formula holds throughout the range. It may mention the sum and the others."""
    low, high = integer_ends(total)
    assert total.bound is not None
    k = fresh(total.bound, total, *others)
    return for_all(k, between(low, k, high, strictly=False), formula(k))


def convergent(*totals: Term) -> tuple[Term, ...]:
    return tuple(converges(total) for total in totals if is_infinite(total))


def finite_ends(total: Term, *kinds: str) -> tuple[Term, Term]:
    ends = integer_ends(total, *kinds)
    require(not is_infinite(total), "the range is infinite")
    return ends


def _joined(total: Term, *parts: Term) -> Term:
    return add(*parts) if total.op == "Sum" else mul(*parts)


def same_range(total: Term, other: Term) -> tuple[Term, ...]:
    pairs = list(zip(integer_ends(total), integer_ends(other, total.op), strict=True))
    require(all(infinity(a) == infinity(b) for a, b in pairs), "the ranges differ")
    return tuple(eq(a, b) for a, b in pairs if a is not b and not infinity(a))


@theorem
def whole_power(base: Term, exponent: Term) -> Statement:
    """A natural power of an integer is an integer, and so may end a range."""
    require(base.sort is exponent.sort is Sort.INTEGER, "these are not integers")
    return Statement((ge(exponent, 0),), eq(call("floor", base**exponent), base**exponent))


@theorem
def empty_range(total: Term) -> Statement:
    """A sum of no terms is 0, and a product of no factors is 1."""
    low, high = finite_ends(total)
    zero = ZERO if total.is_number else ZERO * body_at(total, low)
    return Statement((lt(high, low),), eq(total, zero if total.op == "Sum" else ONE))


@theorem
def written_out(total: Term, count: int) -> Statement:
    """A short sum or product, written out."""
    low, high = finite_ends(total)
    require(1 <= count <= MAX_WRITTEN_OUT, "this is not a small number of terms")
    parts = (body_at(total, moved(low, i)) for i in range(count))
    return Statement((eq(high, moved(low, count - 1)),), eq(total, _joined(total, *parts)))


@theorem
def last_term(total: Term) -> Statement:
    """The last term is split off."""
    low, high = finite_ends(total)
    return Statement(
        (le(low, high),), eq(total, _joined(total, over(total, low, high - 1), body_at(total, high)))
    )


@theorem
def split_range(total: Term, middle: Term) -> Statement:
    """The range is split in two."""
    low, high = integer_ends(total)
    require(middle.sort is Sort.INTEGER, "the range is not split at an integer")
    parts = over(total, low, middle), over(total, moved(middle, 1), high)
    premises = (between(moved(low, -1), middle, high, strictly=False), *convergent(*parts))
    return Statement(premises, all_of(eq(total, _joined(total, *parts)), *convergent(total)))


def reindexed(total: Term, direction: int, shift: Term) -> Term:
    """The sum in a new index j, where the old one is `direction*j + shift`."""
    low, high = integer_ends(total)
    require(direction in (1, -1) and shift.sort is Sort.INTEGER, "this is not a shift or a reflection")
    assert total.bound is not None
    j = fresh(total.bound, total, shift)
    if direction == 1:
        return bind(
            total.op, j, body_at(total, j + shift), *(e if infinity(e) else e - shift for e in (low, high))
        )
    ends = ((e.args[0] if e.op == "neg" else -e) if infinity(e) else shift - e for e in (high, low))
    return bind(total.op, j, body_at(total, shift - j), *ends)


@theorem
def change_of_index(total: Term, direction: int, shift: Term) -> Statement:
    """The index is shifted or reflected."""
    other = reindexed(total, direction, shift)
    return Statement(convergent(other), all_of(eq(total, other), *convergent(total)))


@theorem
def termwise(left: Term, right: Term, relation: str) -> Statement:
    """Sums, or products, are compared term by term."""
    require(relation in ("==", "<=") or (relation == "<" and left.op == "Sum"), "this is not a comparison")
    premises = [*same_range(left, right)]
    premises.append(each_index(left, lambda k: call(relation, body_at(left, k), body_at(right, k)), right))
    if relation == "==":
        return Statement((*premises, *convergent(right)), all_of(eq(left, right), *convergent(left)))
    if relation == "<":
        premises.append(precedes(*integer_ends(left), strictly=False))
    if left.op == "Product":
        premises.append(each_index(left, lambda k: ge(body_at(left, k), 0)))
    return Statement((*premises, *convergent(left, right)), call(relation, left, right))


@theorem
def sign_of_terms(total: Term, relation: str) -> Statement:
    """A sum has the sign of its terms, and a product of positive factors is positive."""
    low, high = integer_ends(total)
    allowed = (
        (">=", ">", "<=", "<") if total.op == "Sum" else (">=",) if is_infinite(total) else (">=", ">", "!=")
    )
    require(relation in allowed, "this sign does not carry over")
    has_terms = precedes(low, high, strictly=False) if total.op == "Sum" and relation in ("<", ">") else TRUE
    signs = each_index(total, lambda k: call(relation, body_at(total, k), 0))
    return Statement((has_terms, signs, *convergent(total)), call(relation, total, 0))


@theorem
def linearity_of_sums(total: Term, parts: tuple[tuple[Term, Term], ...]) -> Statement:
    """Summation is linear."""
    integer_ends(total, "Sum")
    require(parts, "there is nothing to add")
    ranges = [equation for _, part in parts for equation in same_range(total, part)]
    combined = add(*(c * part for c, part in parts))
    terms = each_index(
        total, lambda k: eq(body_at(total, k), add(*(c * body_at(p, k) for c, p in parts))), combined
    )
    premises = (*ranges, terms, *convergent(*(part for _, part in parts)))
    return Statement(premises, all_of(eq(total, combined), *convergent(total)))


def telescopes(total: Term, partial: Term, relation: str) -> Term:
    """That each term is so related to the step from `partial` at its index to `partial` at the next."""
    require(relation in ("==", "<=", ">="), "this is not a comparison")

    def step(k: Term) -> Term:
        body, here, following = (
            body_at(total, k),
            at_index(total, partial, k),
            at_index(total, partial, k + 1),
        )
        if total.op == "Sum":
            return call(relation, body, following - here)
        return all_of(TRUE if relation == "==" else ge(body, 0), call(relation, body * here, following))

    return each_index(total, step, partial)


@theorem
def telescoping(total: Term, partial: Term, relation: str) -> Statement:
    """The terms telescope."""
    low, high = finite_ends(total)
    first, last = at_index(total, partial, low), at_index(total, partial, moved(high, 1))
    sides = (total, last - first) if total.op == "Sum" else (total * first, last)
    return Statement((le(low, moved(high, 1)), telescopes(total, partial, relation)), call(relation, *sides))


# Where the interval of integration starts, from the index, and which derivative's sign decides.
QUADRATURE: dict[str, tuple[Fraction | int, int]] = {
    "left": (0, 1),
    "right": (-1, 1),
    "midpoint": (Fraction(-1, 2), 2),
    "trapezoid": (0, 2),
}


def quadrature_partial(total: Term, f: Term, antiderivative: Term, x: Term, rule: str) -> Term:
    assert total.bound is not None
    start = QUADRATURE[rule][0]
    partial = antiderivative - f / 2 if rule == "trapezoid" else antiderivative
    return substitute(partial, {x: total.bound + start if start else total.bound})


@theorem
def integral_comparison(
    total: Term, f: Term, antiderivative: Term, x: Term, rule: str, relation: str
) -> Statement:
    """A value of a monotone or convex function is compared with its integral over a step."""
    low, high = integer_ends(total, "Sum")
    require_real_variable(x, total)
    require(rule in QUADRATURE and relation in ("<=", ">="), "there is no such comparison")
    require(total.bound not in f.free | antiderivative.free, "the index occurs where it must not")
    start, order = QUADRATURE[rule]
    a, b = low if infinity(low) else low + start, high if infinity(high) else high + (start + 1)
    closed, inside = between(a, x, b, strictly=False), between(a, x, b, strictly=True)
    # The function may be unbounded at an end of the interval whose value is not used.
    used = between(low, x, b if rule == "trapezoid" else high, strictly=False)
    slope = derivative(f, x)
    sign = relation if rule in ("right", "trapezoid") else MIRRORED[relation]
    bending = (
        (call(sign, slope, 0),) if order == 1 else (smooth(slope, x), call(sign, derivative(slope, x), 0))
    )
    shape = all_of(continuous(f, x), smooth(f, x), *bending)
    premises = (
        each_index(total, lambda k: eq(body_at(total, k), substitute(f, {x: k})), f),
        for_all(x, used, continuous(f, x)),
        for_all(x, closed, continuous(antiderivative, x)),
        for_all(x, inside, all_of(smooth(antiderivative, x), shape, eq(derivative(antiderivative, x), f))),
    )
    return Statement(
        premises, telescopes(total, quadrature_partial(total, f, antiderivative, x, rule), relation)
    )


@theorem
def product_as_exponential(product: Term) -> Statement:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    integer_ends(product, "Product")
    assert product.bound is not None
    logs = bind("Sum", product.bound, call("log", product.args[0]), *product.args[1:])
    premises = (each_index(product, lambda k: gt(body_at(product, k), 0)), *convergent(logs))
    return Statement(premises, all_of(eq(product, call("exp", logs)), *convergent(product)))
