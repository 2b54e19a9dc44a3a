"""The Sup or the Inf over all that meet a condition, where it has a closed form."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.models import matrices
from symbolic_dkl.core.models.functions import CONJUGATES, Map
from symbolic_dkl.core.models.matrices import Matrix, eigenvalue, p_norm
from symbolic_dkl.core.models.plain import Scope, Value, dot, needing, total
from symbolic_dkl.core.semantics.derivatives import smooth
from symbolic_dkl.core.semantics.meaning import truth
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import MIRRORED, all_of, eq, gt, le, lt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, ZERO, Term, call

if TYPE_CHECKING:
    from symbolic_dkl.core.models.unfolding import Unfolding


def extreme(model: Unfolding, node: Term, scope: Scope, w: int) -> Value:
    """Of an affine function on a ball or an ellipsoid, or of a quadratic form or its root on a round ball."""
    f, region = Map(model, node, scope, w), node.args[1]
    assert region.bound is not None
    condition, inside = region.args[0], {**scope, region.bound: f.xs}
    require(condition.op in MIRRORED and condition.args[0].is_number, "this is no ball")
    if region.bound in condition.args[1].free:
        condition = call(MIRRORED[condition.op], *condition.args[::-1])
    size, radius = (model.one(side, inside, w) for side in condition.args)
    is_a_ball = radius.free.isdisjoint(f.xs) and condition.op in ("<", "<=", "==")
    require(is_a_ball and region.bound.sort is not Sort.INTEGER, f"{node} is written out only on a ball")
    reaches, slope = lt if condition.op == "<" else le, f.gradient(f.body[0])
    is_affine = f.regularity() is TRUE and all(part.free.isdisjoint(f.xs) for part in slope)
    centre, side = f.needs[0], condition.args[0]
    if found := f.as_a_norm(size):
        model.assume(all_of(gt(found[0], 0), reaches(0, radius)))
        if not is_affine:
            require(found[1] == 2 or not f.xs[1:], f"{node} is written out only on a round ball")
            return (_of_a_form(f, radius / found[0], on_the_sphere=condition.op == "=="),)
        reach = radius * p_norm(slope, CONJUGATES[found[1]]) / found[0]
    elif not is_affine:
        raise Refused(f"{node} is written out here only for an affine function")
    elif side.op == "p_norm" and side.args[0] is region.bound and region.bound not in side.args[1].free:
        p = model.one(side.args[1], scope, w)
        model.assume(all_of(gt(p, 1), reaches(0, radius)))
        reach = radius * p_norm(slope, p / (p - 1))
    else:
        # The condition is that (x - c)' A (x - c) is within `room`.
        form = _squared(size)
        level, tilt, matrix = quadratic(f, form)
        inverse = matrices.by_rows(matrices.RULES["Inverse"](matrix), len(matrix))
        c = tuple(-dot(row, tilt) / 2 for row in inverse)
        least = total((level, dot(tilt, c) / 2))
        room = (radius if form is size else radius**2) - least
        model.assume(all_of(*matrices.RULES["PD"](matrix), reaches(0, room)))
        model.assume(TRUE if form is size else all_of(le(0, radius), le(0, least)))
        centre = needing(total((centre, dot(slope, c))), f.at((size,), c))
        reach = call("sqrt", room * dot(slope, (dot(row, slope) for row in inverse)))
    return (total((centre, reach if node.op == "Sup" else -reach)),)


def _squared(size: Term) -> Term:
    """The square of a root or of an absolute value, and any other term as it is."""
    return size.args[0] ** 2 if size.op == "Abs" else size.args[0] if size.op == "sqrt" else size


def quadratic(f: Map, form: Term) -> tuple[Term, Value, Matrix]:
    """The c, b and symmetric A of a term that is c + b'x + x'Ax."""
    hessian, origin = f.hessian(form), (ZERO,) * len(f.xs)
    is_polynomial = all(smooth(truth(form), x) is TRUE for x in f.xs)
    if not hessian or not is_polynomial or any(set(f.gradient(h)) != {ZERO} for row in hessian for h in row):
        raise Refused(f"{f.node} is written out only where {form} is quadratic")
    level, *tilt = f.at((form, *f.gradient(form)), origin)
    return level, tuple(tilt), [tuple(h / 2 for h in f.at(row, origin)) for row in hessian]


def _of_a_form(f: Map, radius: Term, *, on_the_sphere: bool) -> Term:
    form, which = _squared(f.body[0]), "Max" if f.node.op == "Sup" else "Min"
    level, tilt, matrix = quadratic(f, form)
    f.model.assume(all_of(*(eq(low, 0) for low in (level, *tilt))))
    value = radius**2 * eigenvalue(matrix, which)
    value = value if on_the_sphere else call(which, value, 0)
    return needing(value if form is f.body[0] else call("sqrt", value), f.needs)
