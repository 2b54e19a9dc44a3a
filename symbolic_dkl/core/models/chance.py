"""Means, conditioning, laws and independence, on finitely many outcomes or atoms."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from symbolic_dkl.core.models.normal import mean_and_variance, mean_over_noise, noise_in
from symbolic_dkl.core.models.plain import (
    UNDEFINED,
    Scope,
    Value,
    dot,
    each,
    either,
    equal,
    every,
    fold,
    needing,
    short,
    total,
)
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import conjunction, eq, ge, gt, le, lt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, ONE, TRUE, ZERO, Term, call, make

if TYPE_CHECKING:
    from symbolic_dkl.core.models.unfolding import Unfolding

# A value at each outcome.
Column = Sequence[Value]
# Weights by point. Points that are different terms are different.
Law = dict[Value, Term]


def atom(point: Value, weight: Term) -> Term:
    """A part of a distribution's value."""
    return make("apply", (weight, *point), sort=Sort.DISTRIBUTION)


def law(atoms: Value) -> Law:
    return {part.args[1:]: part.args[0] for part in atoms}


def cells(column: Column) -> Value:
    """The sigma-algebra of a random value."""
    return tuple(_same(x, y) for x in column for y in column)


def _same(x: Value, y: Value) -> Term:
    if len(x) != len(y):
        return FALSE
    if x and x[0].sort is Sort.DISTRIBUTION:
        return same_law(x, y)
    return equal(x, y)


def same_law(left: Value, right: Value) -> Term:
    p, q = law(left), law(right)
    return equal(tuple(p.values()), tuple(q[x] for x in p)) if p.keys() == q.keys() else FALSE


def _discrete(model: Unfolding, node: Term, scope: Scope) -> Column:
    column = model.at_each_outcome(node, scope)
    require(not noise_in(*itertools.chain(*column)), f"{node} takes infinitely many values")
    return column


def _rows(model: Unfolding, field: Term, scope: Scope) -> list[Value]:
    """For each outcome, whether each other one is in its cell."""
    same, count = model.value(field, scope, 0), len(model.weights)
    return [same[k : k + count] for k in range(0, len(same), count)]


def _mean(weights: Sequence[Term], values: Iterable[Term]) -> Term:
    return fold("add", [call("mul", p, mean_over_noise(x)) for p, x in zip(weights, values, strict=True)])


def _spread(mean: Callable[[Iterable[Term]], Term], values: Sequence[Term]) -> Term:
    centre = mean(values)
    return mean(call("add", x, -centre) ** 2 for x in values)


def _moments(node: Term, mean: Callable[[Iterable[Term]], Term], values: Column) -> Value:
    columns = list(zip(*values, strict=True))
    return (_spread(mean, columns[0]),) if "variance" in node.op.lower() else tuple(map(mean, columns))


def _averaged(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    return _moments(node, lambda xs: _mean(model.weights, xs), model.at_each_outcome(node.args[0], scope))


def _conditioned(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    cell = _rows(model, node.args[1], scope)[w]
    weights = [either(p, inside, ZERO) for p, inside in zip(model.weights, cell, strict=True)]

    def mean(values: Iterable[Term]) -> Term:
        return short(dot(weights, map(mean_over_noise, values)) / total(weights))

    return _moments(node, mean, model.at_each_outcome(node.args[0], scope))


def chance(model: Unfolding, event: Iterable[Term]) -> Term:
    model.spend(len(model.weights))
    return fold("add", [_share(model, p, met) for p, met in zip(model.weights, event, strict=True)])


def _share(model: Unfolding, weight: Term, event: Term) -> Term:
    if not noise_in(event):
        return call("Piecewise", weight, event, 0)
    require(event.op in ("<", "<=", ">", ">="), f"the probability of {event} is not worked out")
    small, large = event.args if event.op in ("<", "<=") else event.args[::-1]
    if large.op == "Abs" and not noise_in(small):
        value, level = large.args[0], call("Max", small, 0)
        return _share(model, weight, gt(value, level)) + _share(model, weight, lt(value, -level))
    if small.op == "Abs" and not noise_in(large):
        return weight - _share(model, weight, gt(small, large))
    gap, variance = mean_and_variance(large - small)
    model.assume(gt(variance, 0))
    return weight * call("erfc", -gap / call("sqrt", 2 * variance)) / 2


def _probability(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    if node.args[1:]:
        relation, event = node.args
        return model.value(
            call("Probability", conjunction(event, relation)) / call("Probability", event), scope, w
        )
    return (chance(model, (met for (met,) in model.at_each_outcome(node.args[0], scope))),)


def _family(model: Unfolding, node: Term, scope: Scope, w: int) -> list[tuple[Term, Scope]]:
    """The terms that an operator lists, or ranges over."""
    if node.bound is None:
        return [(arg, scope) for arg in node.args]
    return [(node.args[0], {**scope, node.bound: point}) for point in model.all_points(node, scope, w)]


def _generated(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    fields = [
        model.value(part, inner, w) if part.sort is Sort.FIELD else cells(_discrete(model, part, inner))
        for part, inner in _family(model, node, scope, w)
    ]
    return tuple(every(field[k] for field in fields) for k in range(len(model.weights) ** 2))


def _refines(fine: Value, coarse: Value) -> Value:
    """That outcomes which share a cell of the first share one of the second."""
    pairs = [(a, b) for a, b in zip(fine, coarse, strict=True) if a is not FALSE or defined(b) is not TRUE]
    return (every(b if a is TRUE else le(either(ONE, a, ZERO), either(ONE, b, ZERO)) for a, b in pairs),)


def _known(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    first, field = node.args
    own = model.value(first, scope, w) if first.sort is Sort.FIELD else cells(_discrete(model, first, scope))
    return _refines(model.value(field, scope, w), own)


def independence(model: Unfolding, columns: Sequence[Column]) -> list[Term]:
    """For each choice of a value that each one takes, the joint chance is the product of their own."""
    noises = [noise_in(*itertools.chain(*column)) for column in columns]
    if any(noises):
        pure = all(len(set(column)) == 1 for column, noise in zip(columns, noises, strict=True) if noise)
        require(pure and len({*itertools.chain(*noises)}) == sum(map(len, noises)), "they share their noise")
        parts = (mean_over_noise(x) for column in columns for x in column[0])
        rest = [column for column, noise in zip(columns, noises, strict=True) if not noise]
        return [needing(TRUE, parts), *(independence(model, rest) if rest else ())]
    events = [
        [[each([*map(eq, x, taken)]) for x in column] for taken in dict.fromkeys(column)]
        for column in columns
    ]
    return [
        eq(
            chance(model, map(each, zip(*choice, strict=True))),
            fold("mul", [chance(model, e) for e in choice]),
        )
        for choice in itertools.product(*events)
        if choice
    ]


def _independent(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    columns = [
        [tuple(either(ONE, same, ZERO) for same in row) for row in _rows(model, part, inner)]
        if part.sort is Sort.FIELD
        else model.at_each_outcome(part, inner)
        for part, inner in _family(model, node, scope, w)
    ]
    cases = model.independent(columns)
    if node.op == "IID":
        cases += [_alike(model, columns[0], column) for column in columns[1:]]
    return (every(cases),)


def _alike(model: Unfolding, left: Column, right: Column) -> Term:
    if noise_in(*itertools.chain(*left, *right)):
        return equal(_normal_law(left), _normal_law(right))
    return every(
        eq(_chance_of(model, left, x), _chance_of(model, right, x)) for x in dict.fromkeys((*left, *right))
    )


def _chance_of(model: Unfolding, column: Column, value: Value) -> Term:
    return total(either(p, equal(x, value), ZERO) for p, x in zip(model.weights, column, strict=True))


def _normal_law(column: Column) -> Value:
    require(len(set(column)) == len(column[0]) == 1, "a mixture of normal laws is not written out")
    return mean_and_variance(column[0][0])


def _normal(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    column = model.at_each_outcome(node.args[0], scope)
    mean, variance = (model.one(arg, scope, w) for arg in node.args[1:])
    wanted = (mean, either(variance, every([ge(variance, 0)]), UNDEFINED))
    if noise_in(*itertools.chain(*column)):
        return (equal(_normal_law(column), wanted),)
    return (every(equal((x, ZERO), wanted) for (x,) in column),)


def _sub_gaussian(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    column, proxy = model.at_each_outcome(node.args[0], scope), model.one(node.args[1], scope, w) ** 2
    values = [x for (x,) in column]
    if noise_in(*values):
        mean, variance = _normal_law(column)
        return (every([eq(mean, 0), le(variance, proxy)]),)

    def at(t: Value) -> Term:
        return le(
            dot(model.weights, (call("exp", t[0] * x) for x in values)), call("exp", proxy * t[0] ** 2 / 2)
        )

    # The moments are necessary, and with them Hoeffding's lemma is sufficient: both are easy to check.
    moments = [eq(dot(model.weights, values), 0), le(dot(model.weights, (x**2 for x in values)), proxy)]
    narrow = le((fold("Max", values) - fold("Min", values)) ** 2, 4 * proxy)
    return (every([*moments, call("or", narrow, model.for_all(1, at, [*values, proxy]))]),)


def _distributed(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    column, wanted = _discrete(model, node.args[0], scope), law(model.value(node.args[1], scope, w))
    require(all(len(point) == len(column[0]) for point in wanted), "the points are of another sort")
    return (every(eq(_chance_of(model, column, point), weight) for point, weight in wanted.items()),)


def _over_atoms(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    assert node.bound is not None
    atoms = law(model.value(node.args[1], scope, w))
    model.require_points(node.bound, atoms)
    values = [model.value(node.args[0], {**scope, node.bound: point}, w) for point in atoms]
    if node.op == "probability_over":
        return (total(either(p, met, ZERO) for p, (met,) in zip(atoms.values(), values, strict=True)),)
    return _moments(node, lambda xs: dot(atoms.values(), xs), values)


def _distance(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    q, p = (law(model.value(arg, scope, w)) for arg in node.args)
    if node.op == "TV":
        gaps = (call("Abs", q.get(x, ZERO) - p.get(x, ZERO)) for x in {**q, **p})
        return (total(gaps) / 2,)
    # A claim may take it to be finite, so a model in which it is not would show nothing.
    require(q.keys() <= p.keys(), f"{node} is infinite")
    return (dot(q.values(), (call("log", short(q[x] / p[x])) for x in q)),)


RULES: dict[str, Callable[[Unfolding, Term, Scope, int], Value]] = {
    **dict.fromkeys(("Expectation", "Variance"), _averaged),
    **dict.fromkeys(("Probability", "conditional_probability"), _probability),
    **dict.fromkeys(("conditional_mean", "conditional_variance"), _conditioned),
    **dict.fromkeys(("Generated", "generated_by"), _generated),
    **dict.fromkeys(("Known", "coarser"), _known),
    **dict.fromkeys(("independent_of", "independent_family", "IID"), _independent),
    **dict.fromkeys(("mean_over", "variance_over", "probability_over"), _over_atoms),
    **dict.fromkeys(("KL", "TV"), _distance),
    "Distributed": _distributed,
    "Normal": _normal,
    "SubGaussian": _sub_gaussian,
}
