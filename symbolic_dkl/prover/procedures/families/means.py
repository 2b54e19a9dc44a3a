"""Cauchy-Schwarz, and Jensen's inequality for declared and for elementary functions."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import ge, gt, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, order, substitute, subterms, var
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import multiplicands
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.general.abstraction import with_names
from symbolic_dkl.prover.procedures.families.ledger import Ledger, with_instances
from symbolic_dkl.prover.procedures.families.linearity import count, expand_all, simple_sums
from symbolic_dkl.prover.procedures.families.reading import (
    linear_in,
    numeric_sums,
    pointwise_parts,
    span,
    term_at,
    times,
)

_MAX_SUMS = 6
_STEPS_FOR_A_TANGENT = 2000


def _is_quadratic(formula: Term) -> bool:
    """Whether it has a root, or sums that are multiplied or divided."""
    return any(part.op == "sqrt" for part in subterms(formula)) or any(
        sum(bool(numeric_sums(arg)) for arg in part.args[part.op == "div" :]) > (part.op == "mul")
        for part in pointwise_parts(formula)
        if part.op in ("mul", "div", "pow")
    )


def cauchy_schwarz(ledger: Ledger) -> None:
    if ledger.goal.op == "==" or not (ledger.given() or _is_quadratic(ledger.goal)):
        return
    k = ledger.index
    totals = list(
        dict.fromkeys((*numeric_sums(ledger.goal, *ledger.given()), *simple_sums(ledger)[:_MAX_SUMS]))
    )
    for model in {span(total): total for total in totals}.values():
        ones = count(ledger, model)
        alike = {term_at(total, k): total for total in (*totals, ones) if span(total) == span(model)}
        inside = ledger.inside(model, *alike)
        signed = [body for body in alike if inside.quickly(ge(body, 0))]
        for a, b in combinations(signed, 2):
            for c in (c for c in alike if c not in (a, b) and _may_mix(c, a, b)):
                if inside.quickly(le(c**2, a * b)) or any(part.op == "inner" for part in pointwise_parts(c)):
                    ledger.apply("cauchy_schwarz_for_sums", alike[c], alike[a], alike[b])
        for body in signed:
            ledger.apply("sign_of_terms", alike[body], ">=")


def _may_mix(c: Term, a: Term, b: Term) -> bool:
    return set(uses_in(c)) <= set(uses_in(a * b))


def _values(convex: Term, *formulas: Term) -> list[Term]:
    parts = dict.fromkeys(part for formula in formulas for part in pointwise_parts(formula))
    return [
        part
        for part in parts
        if len(part.args) == 1 and part.op == "apply" and part.name == convex.args[0].name
    ]


def jensen(ledger: Ledger, convex: Term) -> None:
    """At each point that is written as a mean."""
    values = _values(convex, ledger.goal, *ledger.context.known.relations)
    points = [value.args[0] for value in values]
    for point in points:
        defined = [
            f.args[f.args[0] is point] for f in ledger.context.facts if f.op == "==" and point in f.args
        ]
        for mean in (point, *defined):
            others = [other for other in points if other not in (point, mean)]
            if any(part.op == "Sum" for part in pointwise_parts(mean)):
                _over_a_range(ledger, convex, point, mean)
            else:
                _of_points(ledger, convex, point, mean, others)
        if point.sort is not Sort.VECTOR and len(points) <= 4:
            for other in points:
                if other is not point and other.sort is not Sort.VECTOR:
                    ledger.apply("convex_support", convex, point, other)


def _of_points(ledger: Ledger, convex: Term, point: Term, mean: Term, others: list[Term]) -> None:
    parts, rest = linear_in(mean, others.__contains__)
    if parts and rest is not ZERO:
        return
    weights: dict[Term, list[Term]] = {}
    for weight, other in parts:
        weights.setdefault(other, []).append(weight)
    if len(weights) == 1 and ZERO in others and ZERO not in weights:
        weights[ZERO] = [1 - add(*(weight for weight, _ in parts))]
    if len(weights) > 1:
        ledger.apply("convex_combination", convex, point, tuple((add(*w), x) for x, w in weights.items()))


def _over_a_range(ledger: Ledger, convex: Term, point: Term, mean: Term) -> None:
    k = ledger.index
    parts, rest = linear_in(mean, lambda node: node.op == "Sum")
    if len(parts) != 1 or rest is not ZERO:
        return
    ((scale, total),) = parts
    factors = multiplicands(term_at(total, k))
    bodies = (term_at(other, k) for other in numeric_sums(ledger.goal, *ledger.given()))
    written = [value.args[0] for value in _values(convex, *bodies, ledger.goal) if k in value.free]
    for x in dict.fromkeys((*(x for x in written if x in factors), *written, *factors[::-1])):
        if (x.sort is Sort.VECTOR) != (point.sort is Sort.VECTOR) or k not in x.free:
            continue
        weights = ledger.total(times(scale, *(f for f in factors if f is not x)), *span(total))
        if weights.sort is not Sort.VECTOR and (
            bound := ledger.apply("jensen_for_sums", convex, point, weights, x)
        ):
            expand_all(ledger, bound)
            return


def tangents(ledger: Ledger) -> Iterator[None]:
    """Where the goal has a function of the terms and of something else, the tangent there bounds each term.

    Yields after each new lemma.
    """
    k, z = ledger.index, ledger.context.fresh(var("z"), ledger.goal)
    outside = [(shape, part.args[0]) for part in pointwise_parts(ledger.goal) if (shape := _shape(part, z))]
    for total in numeric_sums(ledger.goal):
        factors = multiplicands(term_at(total, k))
        for value in (f for f in factors if k in f.free):
            weight = times(*(f for f in factors if f is not value and f.value is None))
            for shape, centre in (pair for pair in outside if pair[0] is _shape(value, z)):
                # The logarithm of a reciprocal is the same but for its sign.
                for x in (value.args[0], *([1 / value.args[0]] if value.op == "log" else [])):
                    if _tangent(ledger, total, weight, (shape, z), x, centre):
                        yield


def _shape(node: Term, z: Term) -> Term | None:
    is_curved = node.op in ("exp", "log", "cosh") or (node.op == "pow" and node.args[1].value is not None)
    return node.with_args((z, *node.args[1:])) if is_curved else None


def _tangent(
    ledger: Ledger, model: Term, weight: Term, curve: tuple[Term, Term], x: Term, centre: Term
) -> bool:
    shape, z = curve
    height, slope = (substitute(f, {z: centre}) for f in (shape, derivative(shape, z)))
    value, line = substitute(shape, {z: x}), height + slope * (x - centre)
    exponent = shape.args[-1].value
    is_concave = shape.op == "log" or (exponent is not None and 0 < exponent < 1)
    sums = [ledger.total(times(weight, body), *span(model)) for body in (value, line)]
    parts = (
        (height - slope * centre, ledger.total(weight, *span(model))),
        (slope, ledger.total(times(weight, x), *span(model))),
    )
    small, large = sums[:: 1 if is_concave else -1]
    below = le(value, line) if is_concave else le(line, value)
    comparison = ledger.derive(
        "termwise", small, large, "<=", each=partial(_weighted, below, weight, (centre, x))
    )
    if not ledger.learn(comparison):
        return False
    ledger.apply("linearity_of_sums", sums[1], parts)
    expand_all(ledger, sums[0], *(part for _, part in parts))
    return True


def _weighted(
    below: Term, weight: Term, points: tuple[Term, Term], context: Context, goal: Term
) -> Proof | None:
    """The goal is a weight times an inequality that holds wherever the two points are in the domain."""
    if not (sign := with_instances(context, ge(weight, 0), Effort.ROUTINE)):
        return None
    signs = [Fact(gt(x, 0), p) for x in points if (p := with_instances(context, gt(x, 0), Effort.ROUTINE))]
    plain = context.only(fact.formula for fact in signs)
    with context.search.at_most(_STEPS_FOR_A_TANGENT):
        if proof := with_names(plain, below, sorted(points, key=order, reverse=True)):
            facts = [Fact(ge(weight, 0), sign), Fact(below, have(signs, proof))]
            return combine(context, goal, facts)
    return None
