"""Relations among integrals that have no closed form, and bounds from a simpler integrand."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import ge, le
from symbolic_dkl.core.syntax.terms import (
    ONE,
    ZERO,
    E,
    Term,
    add,
    body_at,
    call,
    canonical,
    infinity,
    replace,
    substitute,
)
from symbolic_dkl.core.theorems.integrals import over
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import linear_in, outer_subterms
from symbolic_dkl.prover.procedures.integrals.convergence import by_tests
from symbolic_dkl.prover.procedures.integrals.integration import (
    Evaluated,
    Integration,
    as_it_is,
    integrals_in,
)
from symbolic_dkl.prover.procedures.integrals.monomials import plus, power, times
from symbolic_dkl.prover.procedures.integrals.primitives import from_antiderivative
from symbolic_dkl.prover.procedures.integrals.values import evaluate

ATTEMPT_STEPS = 2500


def linear_form(context: Context, gap: Term) -> tuple[dict[Term, Term], Term] | None:
    """The weight of each integral in the term, and what is left."""
    parts, rest = linear_in(gap, lambda node: node.op == "Integral")
    if integrals_in(rest, *(weight for weight, _ in parts)):
        return None
    weights = {key: add(*(weight for weight, other in parts if other is key)) for _, key in parts}
    return {key: context.simplified(w)[0] for key, w in weights.items()}, context.simplified(rest)[0]


def _convergent(problem: Integration) -> Evaluated | None:
    fact = by_tests(problem)
    return as_it_is(fact) if fact else None


def combined(context: Context, weights: dict[Term, Term]) -> Evaluated | None:
    """A weighted sum of integrals over one range, as the value of a single integral."""
    first = Integration(context, next(iter(weights)), [])
    parts = [(weight, _convergent(first.related(integral))) for integral, weight in weights.items()]
    known = [(weight, part) for weight, part in parts if part]
    if len(known) < len(parts) or any(first.x in term.free for pair in weights.items() for term in pair):
        return None
    return first.of(
        plus(*(times(w, body_at(integral, first.x)) for integral, w in weights.items()))
    ).combination(known)


def links(context: Context, integrals: list[Term]) -> Iterator[Fact]:
    """Equations between the integrals: joined ranges, exchanged ends and linear substitutions."""
    routine = context.at(Effort.ROUTINE)
    for one, other in permutations(integrals[:4], 2):
        (_, a, b), (_, c, d) = one.args, other.args
        if canonical(over(other, a, b)) is canonical(one):
            if (a, b) == (d, c):
                yield from filter(None, [routine.apply("integral_reversal", one)])
            elif b is c:
                yield from filter(None, [routine.apply("integral_additivity", over(one, a, d), b)])
        elif integrals.index(one) < integrals.index(other):
            yield from _rescalings(Integration(context, one, []), other)


def _rescalings(problem: Integration, other: Term) -> Iterator[Fact]:
    (_, c, d), x = other.args, problem.x
    if x in other.free:
        return
    for direction, (start, finish) in ((1, (c, d)), (-1, (d, c))):
        if problem.finite and not (infinity(c) or infinity(d)):
            scale = (finish - start) / (problem.b - problem.a)
        elif not (infinity(problem.a) or infinity(start)):
            scale = times(direction) if ZERO in (start, problem.a) else start / problem.a
        else:
            continue
        inner = start + scale * (x - problem.a)
        image = body_at(other, inner)
        ratio = problem.inside.assuming(defined(problem.f / image)).simplified(problem.f / image, "factored")[
            0
        ]
        if x not in ratio.free and (target := _convergent(problem.related(other))):
            moved = problem.of(times(image, direction, scale)).substitution(inner, direction, target)
            if moved and (found := problem.combination([(ratio / (direction * scale), moved)])):
                yield found.fact
                return


def bounds(problem: Integration, target: Term | None, side: int, relation: str) -> Iterator[list[Fact]]:
    """Lemmas that bound the integral above (side 1) or below (side -1), if possible by the target."""
    if not problem.is_before(problem.a, problem.b, strictly=False) or not (itself := _convergent(problem)):
        return
    hard = problem.context.deeper()
    for g, primitive in _candidates(problem, target, side):
        if g is problem.f or not problem.inside.plausible((le if side > 0 else ge)(problem.f, g)):
            continue
        found = value = None
        with problem.context.search.at_most(ATTEMPT_STEPS):
            other = problem.of(g)
            value = evaluate(other) if primitive is None else from_antiderivative(other, primitive)
        with problem.context.search.at_most(ATTEMPT_STEPS):
            if value and (
                target is None or problem.context.plausible((le if side > 0 else ge)(value.value, target))
            ):
                pair, known = (problem.integral, other.integral)[::side], [itself.fact, value.fact]
                orders = (
                    hard.apply("integrand_comparison", *pair, op, lemmas=known)
                    for op in dict.fromkeys((relation, "<="))
                )
                if order := next(filter(None, orders), None):
                    found = [value.fact, order]
        if found:
            yield found


def _candidates(problem: Integration, target: Term | None, side: int) -> Iterator[tuple[Term, Term | None]]:
    """Simpler integrands, each with its antiderivative if that is known."""
    x, a, b = problem.x, problem.a, problem.b
    yield ZERO, ZERO
    if target is not None and x not in target.free:
        for end, sign in ((b, ONE), (a, -ONE)):
            if end.op == "var" and end in target.free and (moving := _slope(target, end, x, sign)):
                yield moving
        if problem.finite and problem.is_before(a, b, strictly=True):
            yield target / (b - a), target * x / (b - a)
    yield from ((g, None) for g in _frozen(problem, problem.f, side))
    product = problem.algebra.factors(problem.f)
    for base, exponent in product.powers.items() if len(product.powers) > 1 else ():
        rest = product.without(base).term()
        yield from ((times(rest, g), None) for g in _frozen(problem, power(base, exponent), side))
    if E in product.powers and not infinity(a):
        # An exponent that is concave or convex lies on one side of its tangent.
        exponent = product.powers[E]
        if tangent := _slope(exponent, x, a, ONE):
            line = substitute(exponent, {x: a}) + tangent[0] * (x - a)
            yield times(product.without(E).term(), call("exp", line)), None
    yield from ((g, None) for g in _loosened(problem))


def _loosened(problem: Integration) -> Iterator[Term]:
    """The integrand with a logarithm's tangent for it, or with a root split at its value at an end."""
    for part in reversed(list(outer_subterms(problem.f))):
        if part.op == "log" and problem.x in part.free:
            yield replace(problem.f, part, problem.inside.simplified(part.args[0] - 1)[0])
        elif part.op == "sqrt" and problem.x in part.free and not infinity(problem.b):
            logarithms = (p for p in outer_subterms(part) if p.op == "log" and problem.x in p.free)
            for logarithm in logarithms:
                least = substitute(logarithm, {problem.x: problem.b})
                ratio = problem.inside.simplified(logarithm.args[0] / least.args[0], "together")[0]
                roots = (replace(part, logarithm, piece) for piece in (least, call("log", ratio)))
                yield replace(problem.f, part, add(*roots))


def _slope(value: Term, variable: Term, point: Term, sign: Term) -> tuple[Term, Term] | None:
    """The derivative and the value of sign*value, at the point."""
    if not point.sort.fits(variable.sort):
        return None
    try:
        slope = derivative(value, variable)
    except Refused:
        return None
    return times(sign, substitute(slope, {variable: point})), times(
        sign, substitute(value, {variable: point})
    )


def _frozen(problem: Integration, f: Term, side: int) -> Iterator[Term]:
    """Constants that may bound the term: its values at the ends, and the ends of its range."""
    for end in (problem.a, problem.b):
        if not infinity(end) and problem.holds(defined(value := substitute(f, {problem.x: end}))):
            yield value
    values = problem.inside.ranges.of(f)
    if isinstance(extreme := values.high if side > 0 else values.low, Fraction):
        yield times(extreme)
