"""Expectations and variances. Each law asks that the expectations which it starts from exist.

A vector has an expectation when its norm has a finite one (Bochner's integral).
"""

from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, any_of, eq, le, surely
from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, TRUE, Term, add, body_at, call, infinity
from symbolic_dkl.core.theorems.sums import each_index, integer_ends, is_infinite

# A linear combination: constant coefficients, each with the term that it multiplies.
Parts = tuple[tuple[Term, Term], ...]


def expectation(body: Term) -> Term:
    require(not infinity(body), "oo is not a number")
    return call("Expectation", body)


def mean(body: Term) -> Term:
    """The expectation, which for a constant is the constant."""
    return expectation(body) if body.varies else body


def integrable(body: Term) -> Term:
    return converges(expectation(body)) if body.varies else TRUE


def size(value: Term) -> Term:
    return applied("Abs" if value.is_number else "norm", value)


def square(value: Term) -> Term:
    return (value if value.is_number else size(value)) ** 2


def times(left: Term, right: Term) -> Term:
    """The product, which for two vectors is the inner one."""
    if left.sort is right.sort is Sort.VECTOR:
        return call("inner", left, right)
    return right if left is ONE else left if right is ONE else left * right


def combination(parts: Parts) -> Term:
    return add(*(times(coefficient, part) for coefficient, part in parts))


def _mean_of(parts: Parts) -> Term:
    require(not any(coefficient.varies for coefficient, _ in parts), "a coefficient is random")
    require(not any(infinity(factor) for pair in parts for factor in pair), "oo is not a number")
    return combination(tuple((coefficient, mean(part)) for coefficient, part in parts))


@theorem
def linearity_of_expectation(body: Term, parts: Parts) -> Statement:
    """Expectation is linear."""
    premises = (*(integrable(part) for _, part in parts), surely(eq(body, combination(parts))))
    whole = expectation(body)
    return Statement(premises, all_of(eq(whole, _mean_of(parts)), converges(whole)))


@theorem
def monotonicity_of_expectation(left: Parts, right: Parts, relation: str) -> Statement:
    """A comparison that holds at every outcome holds in expectation."""
    require(relation in ("<", "<=", "==", ">=", ">"), "this is not a comparison")
    pointwise = surely(call(relation, combination(left), combination(right)))
    premises = (*(integrable(part) for _, part in left + right), pointwise)
    return Statement(premises, call(relation, _mean_of(left), _mean_of(right)))


@theorem
def expectation_of_sum(total: Term) -> Statement:
    """An expectation is exchanged with a finite sum."""
    require_fixed_range(total)
    summed = total.with_args((expectation(total.args[0]), *total.args[1:]))
    whole = expectation(total)
    premise = each_index(total, lambda k: integrable(body_at(total, k)))
    return Statement((premise,), all_of(eq(whole, summed), converges(whole)))


def require_fixed_range(total: Term) -> None:
    ends = integer_ends(total, "Sum")
    require(not is_infinite(total), "the range is infinite")
    require(not any(end.varies for end in ends), "the range is random")


@theorem
def dominated_expectation(body: Term, majorant: Term) -> Statement:
    """What is dominated by an integrable term is integrable."""
    require(not infinity(majorant), "oo is not a number")
    return Statement((integrable(majorant), surely(le(size(body), majorant))), converges(expectation(body)))


@theorem
def absolute_expectation(body: Term) -> Statement:
    """An expectation exists absolutely, and is at most the expectation of the absolute value."""
    whole, absolute = expectation(body), expectation(size(body))
    return Statement((integrable(body),), all_of(converges(absolute), le(size(whole), absolute)))


@theorem
def variance_by_moments(body: Term) -> Statement:
    """The variance is the mean of the square less the square of the mean."""
    variance, first, second = call("Variance", body), expectation(body), expectation(body**2)
    exist = map(converges, (variance, first, second))
    premise = any_of(converges(variance), converges(second))
    return Statement((premise,), all_of(eq(variance, second - first**2), le(0, variance), *exist))


@theorem
def cauchy_schwarz_in_expectation(left: Term, right: Term) -> Statement:
    """The Cauchy-Schwarz inequality for expectations."""
    require(not infinity(left) and not infinity(right), "oo is not a number")
    product = expectation(times(left, right))
    bound = le(square(product), times(mean(square(left)), mean(square(right))))
    return Statement((integrable(square(left)), integrable(square(right))), all_of(converges(product), bound))
