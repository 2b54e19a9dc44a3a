"""What is said of a function as a whole, as a formula in the coordinates of its argument."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from symbolic_dkl.core.enclosures.ranges import ranges_under
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.models.matrices import Matrix, p_norm, semidefinite
from symbolic_dkl.core.models.normal import noise_in
from symbolic_dkl.core.models.plain import (
    Scope,
    Value,
    difference,
    every,
    needing,
    product,
    squares,
    total,
)
from symbolic_dkl.core.semantics.derivatives import continuous, derivative, smooth
from symbolic_dkl.core.semantics.meaning import defined, specialised, truth
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, eq, ge, gt, le
from symbolic_dkl.core.syntax.terms import ONE, TRUE, ZERO, Term, call

if TYPE_CHECKING:
    from symbolic_dkl.core.models.unfolding import Unfolding

# Each p whose norm is recognised, with its conjugate. None is `oo`.
CONJUGATES = {1: None, 2: 2, None: 1}


class Map:
    """A binder's body, written out in new variables."""

    def __init__(self, model: Unfolding, node: Term, scope: Scope, w: int) -> None:
        assert node.bound is not None
        self.model, self.node = model, node
        self.xs = model.variables(node.bound, [*scope.values(), tuple(node.free)])
        self.scope = {**scope, node.bound: self.xs}
        self.body = model.value(node.args[0], self.scope, w)
        require(not noise_in(*self.body), f"{node} takes infinitely many values")
        conditions = conjuncts(all_of(*map(defined, self.body)))
        self.require_everywhere(all_of(*(c for c in conditions if not c.free.isdisjoint(self.xs))))
        # What is left of its being defined does not depend on the point.
        self.needs = self.at(self.body, (ZERO,) * len(self.xs))

    def require_everywhere(self, condition: Term) -> None:
        require(ranges_under(()).holds(condition), f"{self.node} is not written out for this function")

    def at(self, parts: Value, point: Value) -> Value:
        return tuple(specialised(part, dict(zip(self.xs, point, strict=True))) for part in parts)

    def regularity(self) -> Term:
        return all_of(*(smooth(truth(self.body[0]), x) for x in self.xs))

    def gradient(self, of: Term) -> Value:
        return tuple(_tidied(derivative(truth(of), x)) for x in self.xs)

    def hessian(self, of: Term) -> Matrix | None:
        """None unless it is seen to exist everywhere. It is then symmetric."""
        slopes = self.gradient(of)
        if not ranges_under(()).holds(all_of(*(smooth(truth(f), x) for f in (of, *slopes) for x in self.xs))):
            return None
        rows = [self.gradient(slope) for slope in slopes]
        return [tuple(rows[min(i, j)][max(i, j)] for j in range(len(rows))) for i in range(len(rows))]

    def everywhere(self, formula: Term) -> Term:
        if formula.free.isdisjoint(self.xs):
            return formula
        return self.model.for_all(len(self.xs), lambda x: self.at((formula,), x)[0], [formula])

    def curved_above(self, hessian: Matrix, least: Term, sign: int = 1) -> Term:
        """That sign*hessian - least*I is positive semidefinite everywhere."""
        shifted = [
            tuple(total((h if sign > 0 else -h, -least if i == j else ZERO)) for j, h in enumerate(row))
            for i, row in enumerate(hessian)
        ]
        return self.everywhere(semidefinite(shifted))

    def for_pairs(self, formula: Callable[[Value, Value], Term], *others: Term) -> Term:
        count = len(self.xs)
        return self.model.for_all(2 * count, lambda z: formula(z[:count], z[count:]), [*self.body, *others])

    def convexity(self, f: Term) -> Term:
        def value(point: Value) -> Term:
            return self.at((f,), point)[0]

        if (hessian := self.hessian(f)) is not None:
            return self.curved_above(hessian, ZERO)

        # A function that is given by a formula is measurable, so it is convex if it is so at midpoints.
        def at_midpoint(x: Value, y: Value) -> Term:
            return le(2 * value(tuple((a + b) / 2 for a, b in zip(x, y, strict=True))), value(x) + value(y))

        return self.for_pairs(at_midpoint, f)

    def lipschitz(self, parts: Value, constant: Term) -> Term:
        def between(x: Value, y: Value) -> Term:
            change = difference(self.at(parts, x), self.at(parts, y))
            return le(squares(change), constant**2 * squares(difference(x, y)))

        return every([ge(constant, 0), self.for_pairs(between, constant)])

    def as_a_norm(self, size: Term) -> tuple[Term, int | None] | None:
        """A factor and a p, if the term is seen to be that multiple of that norm of the variables."""
        inner = [arg for arg in size.args if not arg.free.isdisjoint(self.xs)]
        if size.op == "mul" and len(inner) == 1 and (found := self.as_a_norm(inner[0])):
            return product(*(found[0] if arg is inner[0] else arg for arg in size.args)), found[1]
        return next(((ONE, p) for p in CONJUGATES if size is p_norm(self.xs, p)), None)

    def norm_axioms(self) -> Term:
        if found := self.as_a_norm(self.body[0]):
            return gt(found[0], 0)

        def value(point: Value) -> Term:
            return self.at(self.body, point)[0]

        def axioms(z: Value) -> Term:
            t, x, y = z[0], z[1 : 1 + len(self.xs)], z[1 + len(self.xs) :]
            scaled = eq(value(tuple(t * a for a in x)), call("Abs", t) * value(x))
            triangle = le(value(tuple(a + b for a, b in zip(x, y, strict=True))), value(x) + value(y))
            return all_of(scaled, triangle, call("or", eq(squares(x), 0), gt(value(x), 0)))

        return self.model.for_all(1 + 2 * len(self.xs), axioms, self.body)


def _tidied(slope: Term) -> Term:
    """Without the powers 0 and 1 that differentiation leaves, so that a constant is seen to be one."""
    if slope.op == "pow" and slope.args[1].value in (0, 1):
        return _tidied(slope.args[0]) if slope.args[1].value else ONE
    if slope.op not in ("add", "mul"):
        return slope
    return total(map(_tidied, slope.args)) if slope.op == "add" else product(*map(_tidied, slope.args))


def _property(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    f, constants = Map(model, node, scope, w), [model.one(arg, scope, w) for arg in node.args[1:]]
    if node.op in ("Differentiable", "Smooth"):
        f.require_everywhere(f.regularity())
    match node.op, constants:
        case "convex" | "Concave", _:
            formula = f.convexity(f.body[0] if node.op == "convex" else -f.body[0])
        case "StronglyConvex", [mu]:
            formula = f.convexity(f.body[0] - mu * squares(f.xs) / 2)
        case "Smooth", [constant] if (hessian := f.hessian(f.body[0])) is not None:
            formula = every(f.curved_above(hessian, -constant, sign) for sign in (1, -1))
        case "Lipschitz", [constant] if not f.body[1:] and ranges_under(()).holds(f.regularity()):
            formula = every([ge(constant, 0), f.everywhere(le(squares(f.gradient(f.body[0])), constant**2))])
        case "Lipschitz" | "Smooth", [constant]:
            formula = f.lipschitz(f.body if node.op == "Lipschitz" else f.gradient(f.body[0]), constant)
        case "Norm", _:
            formula = f.norm_axioms()
        case _:
            f.require_everywhere(all_of(*(continuous(truth(part), x) for part in f.body for x in f.xs)))
            formula = TRUE
    return (needing(formula, (*f.needs, *constants)),)


def _at_a_point(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    f, point = Map(model, node, scope, w), model.value(node.args[1], scope, w)
    if node.op == "dual_norm":
        if (found := f.as_a_norm(f.body[0])) is None:
            raise Refused("only the duals of multiples of the 1-, 2- and oo-norm are written out")
        model.assume(gt(found[0], 0))
        return (p_norm(point, CONJUGATES[found[1]]) / found[0],)
    model.assume(f.at((f.regularity(),), point)[0])
    slopes = f.gradient(f.body[0])
    if node.op == "hessian":
        model.assume(f.at((all_of(*(smooth(slope, x) for slope in slopes for x in f.xs)),), point)[0])
        slopes = tuple(entry for slope in slopes for entry in f.gradient(slope))
    return tuple(needing(entry, (*f.needs, *point)) for entry in f.at(slopes, point))


RULES: dict[str, Callable[[Unfolding, Term, Scope, int], Value]] = {
    **dict.fromkeys(("convex", "Concave", "StronglyConvex", "Lipschitz", "Smooth", "Norm"), _property),
    **dict.fromkeys(("Continuous", "Differentiable"), _property),
    **dict.fromkeys(("grad", "hessian", "dual_norm"), _at_a_point),
}
