"""Convergence and divergence of an integral whose value is not known."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.semantics.derivatives import continuous
from symbolic_dkl.core.semantics.meaning import converges, defined
from symbolic_dkl.core.syntax.terms import ZERO, Term, infinity, substitute, term
from symbolic_dkl.core.theorems.integrals import at_end, remoteness
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, have
from symbolic_dkl.prover.engine.shapes import plus
from symbolic_dkl.prover.procedures.integrals.enclosures import enclosure
from symbolic_dkl.prover.procedures.integrals.integration import Integration
from symbolic_dkl.prover.procedures.integrals.primitives import antiderivative
from symbolic_dkl.prover.procedures.limits import limit_of


def by_continuity(problem: Integration) -> Fact | None:
    goal = converges(problem.integral)
    if problem.context.knows(goal):
        return Fact(goal)
    if not problem.finite:
        return None
    at_ends = (
        substitute(continuous(problem.f, problem.x), {problem.x: end}) for end in (problem.a, problem.b)
    )
    if not all(map(problem.context.plausible, at_ends)):
        return None
    return problem.routine.apply("continuous_integrand", problem.integral)


def by_tests(problem: Integration) -> Fact | None:
    """For ends in ascending order."""
    return by_continuity(problem) or _by_enclosure(problem) or _by_powers(problem) or _by_bound(problem)


def _by_enclosure(problem: Integration) -> Fact | None:
    found = enclosure(problem.context, problem.integral, 8)
    return found and Fact(converges(problem.integral), have([found], ASSUMPTION))


def _orders(problem: Integration, end: int) -> Iterator[Term]:
    """Powers that may make the integrand bounded near the end, and are themselves integrable there."""
    far = infinity(problem.integral.args[1 + end])
    for order in (2, Fraction(9, 8)) if far else (0, Fraction(1, 2), Fraction(15, 16)):
        yield term(order)
    exponents = [e for e in problem.algebra.factors(problem.f).powers.values() if problem.x not in e.free]
    for exponent in (*exponents, plus(*exponents)):
        if exponent.value is None:
            yield problem.algebra.tidy((1 - exponent) / 2)


def _by_powers(problem: Integration) -> Fact | None:
    if not problem.algebra.holds(continuous(problem.f, problem.x)) or not problem.is_wide():
        return None
    ends, lemmas = [], []
    for end in (0, 1):
        for order in _orders(problem, end):
            weighted = (
                problem.f
                if order is ZERO
                else remoteness(problem.integral, end, problem.x) ** order * problem.f
            )
            limit = limit_of(problem.routine, at_end(problem.integral, end, problem.x, weighted))
            if limit and not infinity(limit[0]):
                ends.append((order, limit[0]))
                lemmas.append(limit[1])
                break
        else:
            return None
    return problem.routine.apply("power_test", problem.integral, problem.x, tuple(ends), lemmas=lemmas)


def _by_bound(problem: Integration) -> Fact | None:
    """A bounded function on a bounded range, which need not be continuous."""
    values = problem.inside.assuming(defined(problem.f)).ranges.of(problem.f).size()
    if not problem.finite or not isinstance(values.high, Fraction):
        return None
    larger = problem.of(term(values.high + 1))
    bounded = by_continuity(larger)
    return bounded and problem.routine.apply(
        "dominated_integrand", problem.integral, larger.integral, lemmas=[bounded]
    )


def divergence(problem: Integration) -> Fact | None:
    """For ends in ascending order."""
    integral, x = problem.integral, problem.x
    for end in (0, 1):
        limit = limit_of(problem.routine, at_end(integral, end, x, remoteness(integral, end, x) * problem.f))
        if limit and limit[0] is not ZERO:
            found = problem.routine.apply(
                "harmonic_divergence", integral, x, end, limit[0], lemmas=[limit[1]]
            )
            if found:
                return found
    if (primitive := antiderivative(problem)) is None:
        return None
    context = problem.context.at(Effort.THOROUGH).deeper()
    attempts = (context.apply("divergent_antiderivative", integral, x, primitive, end) for end in (1, 0))
    return next(filter(None, attempts), None)
