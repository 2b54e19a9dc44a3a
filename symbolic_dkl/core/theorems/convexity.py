"""What `Convex(f)` gives. Such a function is finite and convex on the whole line, or on the whole space."""

from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import eq, ge, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, Term, add, bind, body_at, fresh, infinity, var
from symbolic_dkl.core.theorems.sums import each_index, finite_ends


def applied(convex: Term, point: Term) -> Term:
    """The function that `convex` names, at a point."""
    require(convex.op == "Convex" and convex.args[0].op == "apply", "this does not name a convex function")
    require((point.is_number or point.sort is Sort.VECTOR) and not infinity(point), f"{point} is not a point")
    return convex.args[0].with_args((point,))


def slope(convex: Term, point: Term) -> Term:
    """The derivative from the left: the slopes of ever shorter chords rise to it."""
    k = fresh(var("k", Sort.INTEGER), point)
    return bind("Sup", k, k * (applied(convex, point) - applied(convex, point - 1 / k)), 1, OO)


def _of_one_kind(*points: Term) -> None:
    require(len({point.shape for point in points}) == 1, "numbers and vectors are mixed")


@theorem
def convex_support(convex: Term, point: Term, other: Term) -> Statement:
    """A convex function of a number lies above its supporting line at a point."""
    require(point.sort.fits(Sort.REAL) and other.sort.fits(Sort.REAL), "these are not numbers")
    line = applied(convex, point) + slope(convex, point) * (other - point)
    return Statement((convex,), ge(applied(convex, other), line))


@theorem
def convex_combination(convex: Term, mean: Term, parts: tuple[tuple[Term, Term], ...]) -> Statement:
    """A convex function at a weighted mean of some points is at most the mean of its values."""
    require(
        parts and all(w.sort.fits(Sort.REAL) and not infinity(w) for w, _ in parts), "these are no weights"
    )
    _of_one_kind(mean, *(x for _, x in parts))
    premises = (
        convex,
        *(ge(w, 0) for w, _ in parts),
        eq(add(*(w for w, _ in parts)), 1),
        eq(mean, add(*(w * x for w, x in parts))),
    )
    return Statement(premises, le(applied(convex, mean), add(*(w * applied(convex, x) for w, x in parts))))


@theorem
def jensen_for_sums(convex: Term, mean: Term, weights: Term, points: Term) -> Statement:
    """Jensen's inequality. `points` is a term in the index of the sum `weights`."""
    finite_ends(weights, "Sum")
    assert weights.bound is not None
    require(weights.is_number, "these are no weights")
    _of_one_kind(mean, points)
    weight, *ends = weights.args
    centre, values = (
        bind("Sum", weights.bound, weight * x, *ends) for x in (points, applied(convex, points))
    )
    signs = each_index(weights, lambda k: ge(body_at(weights, k), 0))
    return Statement((convex, signs, eq(weights, 1), eq(mean, centre)), le(applied(convex, mean), values))
