"""What is said of a function as a whole, judged by differences at chosen points.

The points suit the functions of drawn models and of witnesses: these bend most at 0, or along the axes of a
quadratic.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from fuzz.subjects.numbers import Array, Unclear, compared, constant, every, snapped
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, QUANTITIES, Sort
from symbolic_dkl.core.syntax.terms import Term, infinity, renamed, subterms, var

if TYPE_CHECKING:
    from fuzz.subjects.world import Scope, World

_PLACES = (0, 1, -1, 0.5, -0.5, 0.25, 2, -2, 3, -3, 0.125, 0.75, 1.5, 6, -6, 40, -40, 1000, -1000)
_STEP = 2.0**-10
_GAUSS = [np.polynomial.legendre.leggauss(order) for order in (5, 9)]


@cache
def _directions(count: int) -> Array:
    """The axes and the diagonals, at which the 1- and the oo-norm are extreme, and a few more."""
    if count > 4:
        raise Unclear
    corners = [point for point in itertools.product((-1, 0, 1), repeat=count) if any(point)]
    return np.array([*corners, *np.random.default_rng(0).normal(size=(4 * count - 4, count))], dtype=float)


class _Map:
    """A term as a function of the coordinates of some variables, at many points at once."""

    def __init__(self, world: World, body: Term, variables: list[Term], scope: Scope) -> None:
        if any(x.sort not in QUANTITIES for x in variables):
            raise Unclear
        self.world, self.body, self.scope = world, body, scope
        self.shapes = {x: world.shape(x) for x in variables}
        self.count = sum(map(math.prod, self.shapes.values()))
        # The axis of outcomes is free for the points, unless something in the body needs it.
        self.is_plain = not any(
            node.random
            or node.op in (*OVER_OUTCOMES, "index", "entry")
            or node.bound
            or node.sort is Sort.FINITE_SET
            for node in subterms(body)
        ) and all(len(scope[x]) == 1 for x in body.free & scope.keys())

    def at_outcomes(self, points: Array) -> Array:
        """The axes are points, outcomes and the value's own."""
        if self.is_plain:
            values = self.batch(points)
            return np.broadcast_to(values, (len(points), *values.shape[1:]))[:, None]
        return np.array(np.broadcast_arrays(*(self.batch(point[None]) for point in points)))

    def batch(self, points: Array) -> Array:
        inside, start = dict(self.scope), 0
        for x, shape in self.shapes.items():
            inside[x] = points[:, start : (start := start + math.prod(shape))].reshape(-1, *shape)
        return self.world.value(self.body, inside)

    def __call__(self, points: Array) -> Array:
        values = self.at_outcomes(points)
        if values.shape[1] > 1 or not np.isfinite(values).all():
            raise Unclear
        return values[:, 0]

    def gradient(self, point: Array, step: float = _STEP) -> Array:
        offsets = np.concatenate([k * step * np.eye(self.count) for k in (-2, -1, 0, 1, 2)])
        a, b, centre, c, d = self(point + offsets).reshape(5, -1)
        # A kink or a jump shows in the fourth difference.
        if np.abs(a - 4 * b + 6 * centre - 4 * c + d).max() > 1e-9 * (1 + np.abs(centre).max()):
            raise Unclear
        # One in the derivative, as of `x*Abs(x)`, shows only in the third.
        if np.abs(a - 2 * b + 2 * c - d).max() > step**2 / 4 * (1 + np.abs(centre).max()):
            raise Unclear
        return snapped((a - 8 * b + 8 * c - d) / (12 * step), 1e2 * (1 + np.abs(centre)))

    def hessian(self, point: Array, step: float) -> Array:
        axes = step * np.eye(self.count)
        pairs = [s * a + t * b for s in (1, -1) for t in (1, -1) for a in axes for b in axes]
        up, mixed, other, down = self(point + np.array(pairs)).reshape(4, self.count, self.count)
        return snapped((up - mixed - other + down) / (4 * step**2), np.abs(up) / step**2)

    def segments(self) -> tuple[Array, Array]:
        """Centres and half-lengths."""
        directions = _directions(self.count)
        if not self.body.shape:
            zero = np.zeros(self.count)
            steepest = self(np.eye(self.count)) - self(-np.eye(self.count))
            extra = [*np.linalg.eigh(self.hessian(zero, 1))[1].T, *([steepest] if steepest.any() else [])]
            directions = np.array([*directions, *extra])
        units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
        places = [
            (0, _STEP),
            (0, 1),
            (0.01, 0.005),
            (0.25, 0.5),
            (0.7, 0.01),
            (-0.7, 0.01),
            (3, 2),
            (-3, 2),
            (4000, 2000),
            (-4000, 2000),
        ]
        return np.concatenate([c * units for c, _ in places]), np.concatenate([h * units for _, h in places])


def _property(world: World, node: Term, scope: Scope) -> Array:
    if node.bound is None:
        parts = (
            part
            for f in (world.claim.goal, *world.claim.given)
            for part in subterms(f)
            if part.op != "Convex"
        )
        uses = (
            use for part in parts for use in part.args if (use.op, use.name) == ("apply", node.args[0].name)
        )
        use = next(uses, node.args[0])
        names = [var(f"_{k}") if arg.is_number else renamed(arg, f"_{k}") for k, arg in enumerate(use.args)]
        f = _Map(world, use.with_args(names), names, {})
    else:
        f = _Map(world, node.args[0], [node.bound], scope)
    world.sampled = True
    constants = [world.value(arg, scope) for arg in node.args[1:]]
    if node.op == "Norm":
        return constant(_is_a_norm(f))
    centres, halves = f.segments()
    left, middle, right = np.split(f(np.concatenate([centres - halves, centres, centres + halves])), 3)
    lengths = np.linalg.norm(halves, axis=1)
    slopes = np.linalg.norm((right - middle).reshape(len(lengths), -1), axis=1) / lengths
    if node.op == "Continuous":
        return constant(slopes[lengths < 2 * _STEP].max() < 100)
    if node.op == "Lipschitz":
        if f.body.shape and f.count > 1:
            raise Unclear
        return _at_most(slopes.max(), constants[0])
    bends = snapped(left - 2 * middle + right, np.abs(left) + np.abs(right)) / lengths**2
    match node.op:
        case "Differentiable":
            return constant(np.abs(bends).max() < 100)
        case "Smooth":
            return _at_most(np.abs(bends).max(), constants[0])
        case "Concave":
            return _at_most(bends.max(), constant(0))
    return _at_most(-bends.min(), -constants[0] if constants else constant(0))


def _at_most(estimate: float, bound: Array) -> Array:
    """The estimate is a little low for a function that is not quadratic, so a narrow margin shows nothing."""
    margin = bound - estimate
    if ((margin > 1e-3) & (margin < 0.1 * abs(estimate))).any():
        raise Unclear
    return (margin > -1e-7) + 0 * bound


def _is_a_norm(f: _Map) -> bool:
    xs = _directions(f.count)
    ys = np.roll(xs, 1, axis=0) * 0.7
    at_x, at_y = f(xs), f(ys)
    scales = all(np.allclose(f(t * xs), abs(t) * at_x) for t in (0, -1, 3))
    return bool(scales and (at_x > 0).all() and (f(xs + ys) <= at_x + at_y + 1e-9).all())


def _dual(norm: _Map, slope: Array) -> float:
    """It is exact for multiples of the 1-, 2- and oo-norm, and declines any other."""
    xs = np.array([*_directions(norm.count), *([slope] if slope.any() else [])])
    sizes = norm(xs)
    if (
        not any(np.ptp(sizes / np.linalg.norm(xs, p, axis=1)) < 1e-9 for p in (1, 2, np.inf))
        or sizes.min() <= 0
    ):
        raise Unclear
    return float((xs @ slope / sizes).max())


def _at_a_point(world: World, node: Term, scope: Scope) -> Array:
    assert node.bound is not None
    f, points = _Map(world, node.args[0], [node.bound], scope), world.value(node.args[1], scope)
    if np.isnan(points).any() or world.noise is not None:
        raise Unclear
    if node.op == "dual_norm":
        return np.array([_dual(f, point) for point in points]) if _is_a_norm(f) else constant(np.nan)
    rows = points.reshape(len(points), -1)
    if node.op != "hessian":
        return np.array([*map(f.gradient, rows)]).reshape(points.shape)
    coarse, fine = (np.array([f.hessian(row, step) for row in rows]) for step in (1, 1 / 8))
    if not np.allclose(coarse, fine, rtol=1e-10):
        raise Unclear
    return coarse


def _landmarks(world: World, scope: Scope, count: int) -> list[Array]:
    """The values of that many coordinates that the model has shown so far, and its matrices' own axes."""
    values = [*world.known_values(), *scope.values()]
    arrays = [np.array([*v]) if isinstance(v, dict | frozenset) else v for v in values]
    squares = [a for a in arrays if isinstance(a, np.ndarray) and a.shape[1:] == (count, count)]
    arrays += [np.linalg.eigh(a[0] + a[0].T)[1].T for a in squares if np.isfinite(a).all()]
    rows = (a.reshape(len(a), -1) for a in arrays if isinstance(a, np.ndarray) and a.size)
    return [np.array(row) for row in {tuple(row) for a in rows if a.shape[1] == count for row in a[:8]}]


def over_all_values(world: World, node: Term, scope: Scope) -> Array:
    """A quantifier is tried at samples. A Sup or an Inf is known for an affine function on a ball."""
    assert node.bound is not None
    body = _Map(world, node.args[0], [node.bound], scope)
    region = node.args[1] if node.args[1:] else None
    if node.op in ("Sup", "Inf"):
        return _on_a_ball(world, node, body, scope)
    # The values of the body's names and terms are landmarks.
    body.at_outcomes(np.ones((1, body.count)))
    shown = (x for x in subterms(node.args[0]) if x.kind == node.bound.kind and x.free <= node.free)
    scope = {**scope, **{x: world.value(x, scope) for x in shown if x.op != "var"}}
    near = [
        x + step * axis
        for x in _landmarks(world, scope, body.count)
        for axis in np.eye(body.count)
        for step in (0, -1 / 64, 1 / 64)
    ]
    points = np.array([*near, *(c * x for c in _PLACES for x in _directions(body.count)[-1::-3])])
    points = np.unique(points.round() if node.bound.sort is Sort.INTEGER else points, axis=0)
    truths = body.at_outcomes(points)
    truths = truths if node.op == "ForAll" else 1 - truths
    if region is not None and region.bound is not None:
        inside = _Map(world, region.args[0], [region.bound], scope).at_outcomes(points)
        truths = np.where(inside == 1, truths, 1 + inside)
    world.sampled = True
    return every([*truths]) if node.op == "ForAll" else 1 - every([*truths])


def _on_a_ball(world: World, node: Term, body: _Map, scope: Scope) -> Array:
    x, condition = node.args[1].bound, node.args[1].args[0]
    if x is None or x.sort is Sort.INTEGER or condition.op not in ("<", "<=") or x in condition.args[1].free:
        raise Unclear
    norm, radius = _Map(world, condition.args[0], [x], scope), world.value(condition.args[1], scope)
    probes = np.array([np.zeros(body.count), *np.eye(body.count), *(3 * _directions(body.count))])
    values = body.at_outcomes(probes)
    slopes = values[1 : 1 + body.count] - values[0]
    if not (radius > 0).all() or not np.allclose(values, values[0] + probes @ slopes) or not _is_a_norm(norm):
        raise Unclear
    reach = radius * np.array([_dual(norm, slope) for slope in slopes.T])
    return snapped(values[0] + (reach if node.op == "Sup" else -reach), reach)


def _integral(world: World, node: Term, scope: Scope) -> Array:
    """By two rules of Gauss, between the places where the integrand may jump."""
    assert node.bound is not None
    f = _Map(world, node.args[0], [node.bound], scope)
    ends = [
        constant(infinity(end) * np.inf) if infinity(end) else world.value(end, scope)
        for end in node.args[1:]
    ]
    if any(len(end) > 1 or np.isnan(end[0]) for end in ends) or world.noise is not None:
        raise Unclear
    low, high = sorted(float(end[0]) for end in ends)
    f.at_outcomes(np.ones((1, 1)))
    seams = {0.0, *(sign * float(x[0]) for x in _landmarks(world, scope, 1) for sign in (1, -1))}
    beyond = [
        [sign * far]
        for sign, end in ((-1, low), (1, high))
        if np.isinf(end)
        for far in (max(seams) + 0.01, 1e6)
    ]
    if beyond and f.at_outcomes(np.array(beyond)).any():
        raise Unclear
    cuts = np.array(sorted(x for x in {low, high, *seams} if low <= x <= high and np.isfinite(x)))
    centres, halves = (cuts[1:] + cuts[:-1]) / 2, np.diff(cuts) / 2
    if not len(halves):
        return constant(0)
    estimates = []
    for nodes, weights in _GAUSS:
        values = f.at_outcomes((centres[:, None] + np.outer(halves, nodes)).reshape(-1, 1))
        shares = np.outer(halves, weights).ravel()
        estimates.append(snapped(shares @ values, shares @ np.abs(values)))
    if (compared("==", *estimates) != 1).any():
        raise Unclear
    return estimates[1] * (1 if ends[0] <= ends[1] else -1)


_PROPERTIES = ("Convex", "convex", "Concave", "StronglyConvex", "Smooth", "Lipschitz", "Norm")
RULES: dict[str, Callable[[World, Term, Scope], Array]] = {
    **dict.fromkeys((*_PROPERTIES, "Continuous", "Differentiable"), _property),
    **dict.fromkeys(("grad", "hessian", "dual_norm", "Derivative"), _at_a_point),
    "Integral": _integral,
}
