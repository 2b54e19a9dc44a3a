"""The supremum or the infimum of an affine function on a ball, or of a form on the unit sphere."""

from collections.abc import Iterator

from symbolic_dkl.core.algebra.regrouping import PLAIN, is_finite_sum, written
from symbolic_dkl.core.algebra.words import flipped, spelled
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, body_at, fresh, renamed, replace
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.laws import at_values, named
from symbolic_dkl.prover.engine.matching import filled, same
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import ordered, pointwise_parts, times
from symbolic_dkl.prover.general.linear_algebra.functions import Values
from symbolic_dkl.prover.general.linear_algebra.spellings import word_of


def is_over_vectors(node: Term) -> bool:
    is_extremum = node.op in ("Sup", "Inf") and node.args[1].sort is Sort.REGION
    return is_extremum and node.bound is not None and node.bound.sort is Sort.VECTOR


def value_of(context: Context, extremum: Term, then: Tactic) -> Fact | None:
    """An equation whose left side regroups to it. The proof shows that it is finite, too."""
    assert extremum.bound is not None
    w = context.fresh(extremum.bound, extremum)
    body, condition = body_at(extremum, w), body_at(extremum.args[1], w)
    is_size = body.op == "Abs" and extremum.op == "Sup"
    if (affine := _affine(w, body.args[0] if is_size else body)) and condition.op in ("<=", ">="):
        for name, values in _balls(w, *ordered(condition)[::2]):
            name += ".size" if is_size else ".least" if extremum.op == "Inf" else ""
            fact = at_values(context, f"balls.{name}", then, **affine, **values)
            if fact and same(fact.formula.args[0], extremum):
                return fact
    for law in (
        law
        for name in ("sphere", "sphere.least", "image", "image.sphere")
        for law in named(f"balls.{name}", extremum)
    ):
        for binding in law.matches(law.conclusions[0].args[0], extremum):
            if fact := law.use(context, binding, then):
                return Fact(filled(law.conclusions[0], binding), fact.proof)
    return None


def _affine(w: Term, body: Term) -> Values | None:
    """v and c, for `inner(v, w) + c`."""
    slopes, constant = [], {}
    for monomial, c in PLAIN.poly(body).items():
        moving = [power for power in monomial if w in power[0].free]
        if not moving:
            constant[monomial] = c
        elif len(moving) == 1 and moving[0][1] == 1 and (slope := _slope(w, moving[0][0])):
            slopes.append(times(written({tuple(p for p in monomial if p not in moving): c}), slope))
        else:
            return None
    return {"v": add(*slopes), "c": written(constant)} if slopes and w not in add(*slopes).free else None


def _slope(w: Term, node: Term) -> Term | None:
    if node.op == "inner":
        word = word_of(node)
        return spelled(flipped(word[:-1]) if word[-1].term is w else word[1:])
    slope = is_finite_sum(node) and (_affine(w, node.args[0]) or {}).get("v")
    return node.with_args((slope, *node.args[1:])) if isinstance(slope, Term) else None


def _balls(w: Term, size: Term, radius: Term) -> Iterator[tuple[str, Values]]:
    offsets = [
        part for part in pointwise_parts(size) if part.kind == w.kind and part.op == "add" and w in part.args
    ]
    offset = offsets[0] if offsets else w
    centre = PLAIN.form(w - offset) if offsets else ZERO * renamed(w, "origin")
    u = fresh(w, size, w)
    if w in (radius.free | centre.free) or w in (size := replace(size, offset, u)).free:
        return
    values: Values = {"z": centre, "r": radius}
    if size.op == "norm" and size.args[0] is u:
        yield "euclidean", values
    elif (
        size.op == "inner" and size.args[0] is u and size.args[1].op == "matmul" and size.args[1].args[1] is u
    ):
        yield "ellipsoid", {**values, "A": size.args[1].args[0]}
    else:
        yield "any", {**values, "N": (u, size)}
