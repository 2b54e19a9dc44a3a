"""Relations among integrals that have no closed form, and bounds from a simpler integrand."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.meaning import defined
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
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import linear_in, ordered, outer_subterms, plus, times
from symbolic_dkl.prover.procedures.comparison import Estimate, constant_bodies, simpler_bodies
from symbolic_dkl.prover.procedures.integrals.convergence import by_tests
from symbolic_dkl.prover.procedures.integrals.integration import (
    Evaluated,
    Integration,
    as_it_is,
    integrals_in,
)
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


def estimates(context: Context, goal: Term, integral: Term, relation: str) -> Iterator[Estimate]:
    """Values of simpler integrals that may lie above it (for "<="), or below it."""
    problem = Integration(context, integral, [])
    if not problem.is_before(problem.a, problem.b, strictly=False) or not (itself := _convergent(problem)):
        return

    def justify(value: Evaluated, op: str, chain: Chain) -> None:
        chain.add(itself.fact, value.fact)
        pair = (integral, value.integral)[:: 1 if relation == "<=" else -1]
        chain.apply("integrand_comparison", *pair, op, effort=context.effort)

    for g, primitive in _candidates(problem, _target(context, goal, integral), relation):
        if g is not problem.f and problem.inside.plausible(call(relation, problem.f, g)):
            value = None
            with context.search.at_most(ATTEMPT_STEPS):
                other = problem.of(g)
                value = evaluate(other) if primitive is None else from_antiderivative(other, primitive)
            for op in dict.fromkeys((ordered(goal)[1], "<=")):
                yield from [Estimate(value.value, partial(justify, value, op), op == "<")] if value else ()


def _target(context: Context, goal: Term, integral: Term) -> Term | None:
    """The value of the integral at which the goal's sides meet."""
    form = linear_form(context, goal.args[0] - goal.args[1])
    return context.simplified(-form[1] / form[0][integral])[0] if form and [*form[0]] == [integral] else None


def _candidates(
    problem: Integration, target: Term | None, relation: str
) -> Iterator[tuple[Term, Term | None]]:
    """Simpler integrands, each with its antiderivative if that is known."""
    x, a, b = problem.x, problem.a, problem.b
    yield ZERO, ZERO
    if target is not None and x not in target.free:
        for end, sign in ((b, ONE), (a, -ONE)):
            if end.op == "var" and end in target.free and (moving := _slope(target, end, x, sign)):
                yield moving
        if problem.finite and problem.is_before(a, b, strictly=True):
            yield target / (b - a), target * x / (b - a)
    setting = (problem.inside, problem.f, x, (a, b), relation)
    guesses = dict.fromkeys((*constant_bodies(*setting), *_loosened(problem), *simpler_bodies(*setting)))
    yield from ((g, None) for g in guesses if problem.algebra.holds(defined(g)))


def _loosened(problem: Integration) -> Iterator[Term]:
    """The integrand with an exponent's tangent for it, or with a root split at its value at an end."""
    x, product = problem.x, problem.algebra.factors(problem.f)
    is_bent = E in product.powers and not infinity(problem.a)
    # An exponent that is concave or convex lies on one side of its tangent.
    if is_bent and (tangent := _slope(product.powers[E], x, problem.a, ONE)):
        yield times(product.without(E).term(), call("exp", tangent[1] + tangent[0] * (x - problem.a)))
    for root in (part for part in outer_subterms(problem.f) if part.op == "sqrt" and not infinity(problem.b)):
        for logarithm in (part for part in outer_subterms(root) if part.op == "log" and x in part.free):
            least = substitute(logarithm, {x: problem.b})
            ratio = problem.inside.simplified(logarithm.args[0] / least.args[0], "together")[0]
            roots = (replace(root, logarithm, piece) for piece in (least, call("log", ratio)))
            yield replace(problem.f, root, add(*roots))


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
