"""Means, conditioning, independence and distributions in a finite model."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from fuzz.subjects.numbers import (
    RELATIONS,
    Array,
    Unclear,
    compared,
    constant,
    every,
    lacks,
    only_if,
    total,
    widened,
)
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term

if TYPE_CHECKING:
    from fuzz.subjects.world import Scope, World

NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(32)
NODE_WEIGHTS = _NODE_WEIGHTS / _NODE_WEIGHTS.sum()
_RATES = np.array([sign * 1.3**k for k in range(-14, 12) for sign in (1, -1)])


def require_smooth(node: Term, args: list[Array]) -> None:
    """The quadrature for a normal variable is right for polynomials, and for mild exponentials."""
    if node.op == "pow":
        is_right = node.args[1].value in range(9)
    elif node.op == "exp":
        slopes = np.diff(np.broadcast_to(args[0], NODES.shape)) / np.diff(NODES)
        is_right = np.ptp(args[0]) < 50 and np.abs(np.diff(slopes)).max() < 1e-9
    else:
        is_right = node.op in ("add", "mul", "neg", "not") or (node.op == "div" and not node.args[1].varies)
    if not is_right:
        raise Unclear


def _mean(weights: Iterable[float], values: Iterable[Array]) -> Array:
    return total([p * value for p, value in zip(weights, values, strict=True)])


def _column(world: World, node: Term, scope: Scope) -> Array:
    value = world.value(node, scope)
    if not isinstance(value, np.ndarray):
        raise Unclear
    return np.broadcast_to(value, (len(world.weights), *value.shape[1:]))


def _moment(node: Term, mean: Callable[[Array], Array], values: Array) -> Array:
    centre = mean(values)
    return mean(total([values, -centre]) ** 2) if "variance" in node.op.lower() else centre


def _averaged(world: World, node: Term, scope: Scope) -> Array:
    """A plain mean is a conditional one with one cell."""
    values, weights = _column(world, node.args[0], scope), world.weights[None]
    if node.args[1:]:
        cells = world.value(node.args[1], scope)
        if world.noise is not None or cells is None:
            raise Unclear
        weights = (cells[:, None] == cells[None, :]) * weights
        weights = weights / weights.sum(axis=1, keepdims=True)

    def mean(column: Array) -> Array:
        found, scale = (np.tensordot(weights, x, 1) for x in (column, np.abs(column)))
        return np.where(np.abs(found) <= 1e-11 * scale, 0, found)

    return _moment(node, mean, values)


def _probability(world: World, node: Term, scope: Scope) -> Array:
    if world.noise is not None and any(arg.varies for arg in node.args):
        return _normal_chance(world, node, scope)
    event, *known = (_column(world, arg, scope) for arg in node.args)
    if not known:
        return constant(world.weights @ event)
    joint = np.where(known[0] == 1, event, known[0])
    return constant(world.weights @ joint) / constant(world.weights @ known[0])


def _normal_law(world: World, values: Array) -> tuple[float, float] | None:
    """The mean and the deviation, if it is normal or constant."""
    mean = float(total([*(world.weights * values)]))
    slope = 0.0 if world.noise is None else float(total([*(world.weights * values * world.noise)]))
    line = mean + slope * (0 if world.noise is None else world.noise)
    return (mean, abs(slope)) if np.allclose(values, line, rtol=1e-9, atol=1e-9) else None


def _normal_chance(world: World, node: Term, scope: Scope) -> Array:
    event = node.args[0]
    is_plain = not node.args[1:] and event.op in RELATIONS and event.args[0].is_number
    sides = [_column(world, side, scope) for side in event.args] if is_plain else []
    if not sides or not (law := _normal_law(world, sides[0] - sides[1])) or not law[1]:
        raise Unclear
    above, below = (math.erfc(sign * law[0] / law[1] / math.sqrt(2)) / 2 for sign in (-1, 1))
    if event.op in ("==", "!="):
        return constant(event.op == "!=")
    if min(above, below) < 1e-5:
        raise Unclear
    return constant(above if event.op in (">", ">=") else below)


def _labels(rows: Iterable[Hashable]) -> Array:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(row, len(seen)) for row in rows])


def _rows(column: Array) -> list[tuple[float, ...]]:
    if lacks(column).any():
        raise Unclear
    return [tuple(row) for row in (column.reshape(len(column), -1).round(9) + 0.0).tolist()]


def _family(world: World, node: Term, scope: Scope) -> list[list[tuple[float, ...]]]:
    """For each term that the node lists or ranges over, its value at each outcome."""
    if node.bound is None:
        return [_rows(_column(world, arg, scope)) for arg in node.args]
    points = world.points(node, scope) or []
    return [_rows(_column(world, node.args[0], {**scope, node.bound: point})) for point in points]


def _generated(world: World, node: Term, scope: Scope) -> Array:
    return _labels(zip([0] * len(world.weights), *_family(world, node, scope), strict=True))


def _known(world: World, node: Term, scope: Scope) -> Array:
    coarse, fine = _family(world, node, scope)
    if world.noise is not None:
        raise Unclear
    return constant(len(set(zip(coarse, fine, strict=True))) == len(set(fine)))


def _law(world: World, rows: Iterable[Any]) -> dict[Any, float]:
    law: dict[Any, float] = defaultdict(float)
    for row, weight in zip(rows, world.weights, strict=True):
        law[row] += weight
    return law


def _alike(p: dict[Any, float], q: dict[Any, float]) -> bool:
    return p.keys() == q.keys() and all(math.isclose(p[x], q[x]) for x in p)


def _independent(world: World, node: Term, scope: Scope) -> Array:
    columns = _family(world, node, scope)
    laws = [_law(world, column) for column in columns]
    joint = _law(world, zip(*columns, strict=True)) if columns else {}
    product = {xs: math.prod(law[x] for law, x in zip(laws, xs, strict=True)) for xs in joint}
    return constant(_alike(joint, product) and (node.op != "IID" or all(_alike(laws[0], p) for p in laws)))


def _normal(world: World, node: Term, scope: Scope) -> Array:
    values = _column(world, node.args[0], scope)
    mean, variance = (world.value(arg, scope) for arg in node.args[1:])
    is_defined = 1 + 0 * (np.sqrt(variance) + mean + values.sum())
    if (law := _normal_law(world, values)) is None:
        return 0 * is_defined
    return every(
        [is_defined, compared("==", constant(law[0]), mean), compared("==", constant(law[1] ** 2), variance)]
    )


def _sub_gaussian(world: World, node: Term, scope: Scope) -> Array:
    values, proxy = _column(world, node.args[0], scope), world.value(node.args[1], scope) ** 2
    if world.noise is not None and _normal_law(world, values) is None:
        raise Unclear
    first, second = (constant(total([*(world.weights * values**k)])) for k in (1, 2))
    moments = every([compared("==", first, constant(0)), compared("<=", second, proxy)])
    if world.noise is not None or moments[0] != 1 or not second[0]:
        return moments
    world.sampled = True
    rates = _RATES / np.abs(values).max()
    return constant(
        (np.log(np.exp(np.outer(rates, values)) @ world.weights) <= proxy * rates**2 / 2 + 1e-13).all()
    )


def law_of(world: World, node: Term, scope: Scope) -> dict[Any, float]:
    if world.noise is not None:
        raise Unclear
    return dict(_law(world, _rows(_column(world, node, scope))))


def _distributed(world: World, node: Term, scope: Scope) -> Array:
    return constant(_alike(law_of(world, node.args[0], scope), world.value(node.args[1], scope)))


def _over_atoms(world: World, node: Term, scope: Scope) -> Array:
    assert node.bound is not None
    law, shape = world.value(node.args[1], scope), world.shape(node.bound)
    if any(len(point) != math.prod(shape) for point in law):
        raise Unclear
    values = [world.value(node.args[0], {**scope, node.bound: constant(np.reshape(x, shape))}) for x in law]
    mean = _mean(law.values(), values)
    if node.op != "variance_over":
        return only_if(~lacks(mean), mean)
    return _mean(law.values(), [total([value, -widened(mean, value)]) ** 2 for value in values])


def _distance(world: World, node: Term, scope: Scope) -> Array:
    q, p = (world.value(arg, scope) for arg in node.args)
    if node.op == "TV":
        return constant(sum(total([q.get(x, 0), -p.get(x, 0)]).clip(0) for x in q))
    if not q.keys() <= p.keys():
        # A claim may take it to be finite.
        raise Unclear
    return constant(total([q[x] * math.log(r[x]) * sign for x in q for r, sign in ((q, 1), (p, -1))]))


def _is_in(world: World, node: Term, scope: Scope) -> Array:
    point, members = node.args
    assert members.sort is Sort.SET
    value = world.value(point, scope)
    return 1 - every([1 - compared("==", value, member) for member in world.members(members.name, point)])


RULES: dict[str, Callable[[World, Term, Scope], Array]] = {
    **dict.fromkeys(("Expectation", "Variance", "conditional_mean", "conditional_variance"), _averaged),
    **dict.fromkeys(("Probability", "conditional_probability"), _probability),
    **dict.fromkeys(("Generated", "generated_by"), _generated),
    **dict.fromkeys(("Known", "coarser"), _known),
    **dict.fromkeys(("Independent", "independent_of", "independent_family", "IID"), _independent),
    **dict.fromkeys(("mean_over", "variance_over", "probability_over"), _over_atoms),
    **dict.fromkeys(("KL", "TV"), _distance),
    **{"Normal": _normal, "SubGaussian": _sub_gaussian, "Distributed": _distributed, "In": _is_in},
}
