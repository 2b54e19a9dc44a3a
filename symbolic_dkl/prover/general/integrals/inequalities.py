"""Cauchy-Schwarz and Jensen, at the integrals that a goal and its hypotheses mention."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import between, eq, for_all, gt, le
from symbolic_dkl.core.syntax.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    mul,
    replace,
    var,
)
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, for_any, have
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import multiplicands, pointwise_parts, without
from symbolic_dkl.prover.engine.universals import new_instances, uses_in
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.convexity import Curve, beside_tangent
from symbolic_dkl.prover.general.integrals.convergence import opened
from symbolic_dkl.prover.general.integrals.integrands import compared, of_one
from symbolic_dkl.prover.general.integrals.pieces import integrals_in, is_abstract
from symbolic_dkl.prover.general.signs import positive

_MOST_INTEGRALS = 6


def by_an_inequality(context: Context, goal: Term) -> Proof | None:
    if context.depth > 2 or not any(map(is_abstract, integrals_in(goal))):
        return None
    context = context.deeper()
    found = integrals_in(goal, *near(context.known.relations, goal, 1))[:_MOST_INTEGRALS]
    lemmas: list[Fact] = []
    for law in (_cauchy_schwarz, _jensen):
        with context.search.at_most(context.search.steps * 2 // 3):
            for facts in law(context, goal, found):
                lemmas += facts
                if proof := from_lemmas(context, goal, lemmas, patient=True):
                    return proof
    return None


def _inside(context: Context, integral: Term, t: Term) -> Context:
    return context.assuming(between(integral.args[1], t, integral.args[2], strictly=True))


def _cauchy_schwarz(context: Context, goal: Term, found: list[Term]) -> Iterator[list[Fact]]:
    for mixed in found:
        t, c = opened(context, mixed, goal, *found)
        length = of_one(context, *mixed.args[1:])
        others = [other for other in found if other is not mixed and other.args[1:] == mixed.args[1:]]
        # The signs are only for recognising a square.
        guessing = _inside(context, mixed, t).assuming(*(gt(use, 0) for use in uses_in(c)))
        for first, second in combinations([*others, *length.formula.args[:1]] if length else others, 2):
            gap = c**2 - body_at(first, t) * body_at(second, t)
            if (same(gap, ZERO) or guessing.simplified(gap)[0] is ZERO) and (
                facts := _by_a_discriminant(context, mixed, first, second)
            ):
                yield facts + ([length] if length else [])


def _by_a_discriminant(context: Context, mixed: Term, first: Term, second: Term) -> list[Fact] | None:
    x = context.fresh(var("x"), mixed, first, second)
    quadratic = le(2 * x * mixed, x**2 * first + second)
    lemmas = compared(context, ((2 * x, mixed),), "<=", ((x**2, first), (ONE, second)))
    signs = [fact for integral in (first, second) if (fact := positive(context, integral))]
    if not lemmas or not (proof := combine(context, quadratic, lemmas)):
        return None
    always, wanted = (
        Fact(bind("ForAll", x, quadratic), Proof("fix", (x,), (proof,))),
        le(mixed**2, first * second),
    )
    laws = (Instance("instance", (always.formula, point)) for point in (mixed / first, (second + 1) / mixed))
    proof = combine(context, wanted, [always, *signs], (), *laws)
    return [Fact(wanted, proof), *signs] if proof else None


@dataclass(frozen=True)
class _Average:
    """The integrals of w*curve(value), of w*value and of w. The curve is a term in u; the value, one in t."""

    outer: Term
    inner: Term
    mass: Term
    u: Term
    curve: Term
    t: Term
    value: Term


def _averages(context: Context, goal: Term, found: list[Term]) -> Iterator[_Average]:
    for outer, inner in (pair for pair in permutations(found, 2) if pair[0].args[1:] == pair[1].args[1:]):
        t, whole = opened(context, outer, inner, goal)
        u = context.fresh(var("u"), goal, t, outer)
        factors, own = multiplicands(body_at(inner, t)), multiplicands(whole)
        shared = [factor for factor in dict.fromkeys(factors) if factor in own]
        value = mul(*without(factors, shared))
        curve = replace(mul(*without(own, shared)), value, u)
        if t in value.free and t not in curve.free and u in curve.free:
            yield _Average(
                outer, inner, bind("Integral", t, mul(*shared), *outer.args[1:]), u, curve, t, value
            )


def _jensen(context: Context, goal: Term, found: list[Term]) -> Iterator[list[Fact]]:
    """The integrand is compared with its tangent at the mean."""
    # The argument of a convex function may be a plain formula, whose integral nobody writes.
    convex = {fact.args[0].name for fact in context.facts if fact.op == "Convex"}
    plain = [i.with_args((i.args[0].args[0], *i.args[1:])) for i in found if i.args[0].name in convex]
    values = {i: fact for i in plain if not is_abstract(i) and (fact := _as_a_point(context, goal, i))}
    context = context.having(values.values())
    for average in _averages(context, goal, [*found, *values]):
        length = of_one(context, *average.mass.args[1:]) if average.mass.args[0] is ONE else None
        equations = (
            *(fact for fact in context.facts if fact.op == "=="),
            *([length.formula] if length else []),
        )
        sizes = (b for fact in equations for a, b in (fact.args, fact.args[::-1]) if same(a, average.mass))
        size = PLAIN.form(next(sizes, average.mass))
        mean = average.inner if size is ONE else average.inner / size
        written = (part for part in pointwise_parts(goal) if part.is_number and same(part, mean))
        known = [values[average.inner]] if average.inner in values else []
        mean = known[0].formula.args[1].args[0] if known else next(written, mean)
        if facts := _by_the_tangent(context, average, mean):
            yield facts + known + ([length] if length else [])


def _as_a_point(context: Context, goal: Term, integral: Term) -> Fact | None:
    """That its mean is an argument in the goal."""
    points = (part.args[0] for part in pointwise_parts(goal) if part.op == "apply" and part.args[0].is_number)
    equations = (eq(integral, call("mul", point, integral.args[2] - integral.args[1])) for point in points)
    return next(filter(None, map(context.fact, equations)), None)


def _by_the_tangent(context: Context, average: _Average, mean: Term) -> list[Fact] | None:
    curve, t = Curve(average.curve, average.u, average.value), average.t
    convex = curve.declared_convex(context)
    if not convex and uses_in(curve.shape):
        return None
    (_, height), (rate, _), _ = curve.tangent(context, mean)
    is_plain = convex or defined(derivative(curve.shape, curve.x)) is defined(curve.x)
    signs = [] if is_plain else list(filter(None, [positive(context, mean, strict=True)]))
    there = context.having(signs)
    inside = _inside(there, average.outer, t)
    instances = new_instances(inside, average.value)
    inside = inside.having(instances)
    line = ((height - rate * mean, average.mass), (rate, average.inner))
    for side in (">=",) if convex else (">=", "<="):
        if fact := beside_tangent(inside, curve, mean, side):
            tangent, proof = fact.formula, fact.proof
            sides = (line, ((ONE, average.outer),))[:: 1 if side == ">=" else -1]
            everywhere = for_all(
                t, between(average.outer.args[1], t, average.outer.args[2], strictly=True), tangent
            )
            law = Fact(everywhere, for_any(t, tangent, have(instances, proof)))
            lemmas = compared(there.assuming(everywhere), sides[0], "<=", sides[1])
            return lemmas and [Fact(fact.formula, have([*signs, law], fact.proof)) for fact in lemmas]
    return None
