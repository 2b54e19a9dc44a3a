"""What an inequality for all x asks of a model's numbers, beyond holding at a few test points."""

from contextlib import suppress

from symbolic_dkl.core.enclosures.ranges import ranges_under
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.models.extremes import quadratic
from symbolic_dkl.core.models.functions import Map
from symbolic_dkl.core.models.matrices import semidefinite
from symbolic_dkl.core.models.plain import Scope
from symbolic_dkl.core.models.unfolding import Unfolding
from symbolic_dkl.core.syntax.logic import conjuncts, eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, substitute, subterms


def consequences(model: Unfolding, universal: Term, scope: Scope, w: int) -> list[Term]:
    x, found = universal.bound, []
    assert x is not None
    for relation in conjuncts(universal.args[0]) if x.sort in (Sort.REAL, Sort.VECTOR) else ():
        if relation.op in ("<", "<=", ">", ">=") and x in relation.free:
            small, large = relation.args if "<" in relation.op else relation.args[::-1]
            with suppress(Refused):
                gap = Map(model, bind("convex", x, large - small), scope, w)
                found += _level_where_it_touches(gap, relation, x, scope, w)
                # A quadratic is never negative exactly if its matrix with one more row and column is PSD.
                level, tilt, matrix = quadratic(gap, gap.body[0])
                halves = [b / 2 for b in tilt]
                rows = [(b, *row) for b, row in zip(halves, matrix, strict=True)]
                found.append(semidefinite([(level, *halves), *rows]))
    return found


def _level_where_it_touches(gap: Map, relation: Term, x: Term, scope: Scope, w: int) -> list[Term]:
    """Where the two sides are one term, as at a minimiser, their gap has the gradient 0."""
    places = (part for part in subterms(relation) if part.fits(x) and part.free and x not in part.free)
    place = next((p for p in places if len(set(substitute(relation, {x: p}).args)) == 1), None)
    if place is None or not ranges_under(()).holds(gap.regularity()):
        return []
    return [eq(slope, 0) for slope in gap.at(gap.gradient(gap.body[0]), gap.model.value(place, scope, w))]
