"""Families of independent terms, and terms that have the same law."""

from collections.abc import Callable
from itertools import combinations

from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, for_all, implies, in_range, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    TRUE,
    Term,
    bind,
    body_at,
    canonical,
    fresh,
    infinity,
    replace,
    substitute,
    subterms,
    var,
)
from symbolic_dkl.core.theorems.sources import OF_A_LAW, OVER_POINTS, is_function_of, of_sources

FAMILIES = ("independent_family", "IID")


def _is_index(k: Term) -> bool:
    return k.sort is Sort.INTEGER and not k.varies and not infinity(k)


def index_in(family: Term, node: Term) -> Term | None:
    """The index at which the family has this member."""
    if (node.op, node.name) != (family.args[0].op, family.args[0].name):
        return None
    indices = filter(_is_index, subterms(node))
    return next((k for k in indices if canonical(body_at(family, k)) is canonical(node)), None)


def _of_indices(family: Term, node: Term, say: Callable[[Term], Term], *mentioned: Term) -> Term:
    """What `say` says of the index of each member on which the term depends."""
    require(family.op in FAMILIES, f"{family} does not speak of independent terms")

    def of_member(part: Term) -> Term | None:
        return None if (k := index_in(family, part)) is None else say(k)

    return of_sources(node, of_member, family, *mentioned)


@theorem
def independent_groups(family: Term, wanted: Term) -> Statement:
    """Functions of disjoint groups of independent terms are independent."""
    require(wanted.op in ("Independent", "independent_of"), f"{wanted} does not speak of independence")

    def apart(first: Term, second: Term) -> Term:
        return _of_indices(
            family, first, lambda i: _of_indices(family, second, lambda j: ne(i, j), i), second
        )

    members = (_of_indices(family, part, lambda k: in_range(family, k)) for part in wanted.args)
    return Statement(
        (family, all_of(*members, *(apart(*pair) for pair in combinations(wanted.args, 2)))), wanted
    )


@theorem
def functions_of_members(family: Term, wanted: Term) -> Statement:
    """A function of each of some independent terms gives independent terms; of i.i.d. terms, i.i.d. ones."""
    require(family.op in FAMILIES and wanted.op in FAMILIES and wanted.bound, "these are not families")
    assert wanted.bound is not None
    k = fresh(wanted.bound, family, wanted)
    member, value = body_at(family, k), body_at(wanted, k)
    require(is_function_of(value, member), f"{value} is not a function of {member}")
    if wanted.op == "IID":
        is_one_function = k not in replace(value, member, point_for(member, value, k)).free
        require(family.op == "IID" and is_one_function, "the laws may differ")
    inside = for_all(k, in_range(wanted, k), in_range(family, k))
    return Statement((family, TRUE if wanted.args[1:] == family.args[1:] else inside), wanted)


def point_for(value: Term, *avoid: Term) -> Term:
    """A variable that no binder in these terms captures."""
    bound = (node.bound for root in avoid for node in subterms(root) if node.bound is not None)
    return fresh(var("x", *value.kind), value, *avoid, *bound)


def _as_a_function(moment: Term, source: Term) -> tuple[Term, Term]:
    """A variable, and the first argument with it in place of the source."""
    require(moment.op in OF_A_LAW and source.varies, f"{moment} does not depend on a law alone")
    require(is_function_of(moment.args[0], source), f"{moment} does not depend on {source} alone")
    x = point_for(source, moment)
    body = replace(moment.args[0], source, x)
    require(not body.varies, f"{moment} does not depend on {source} alone")
    return x, body


def _alike(left: Term, right: Term) -> Term:
    if left.sort is Sort.FORMULA:
        return all_of(implies(left, right), implies(right, left))
    here, there = (TRUE if left.op == "Probability" else converges(side) for side in (left, right))
    return all_of(eq(left, right), implies(here, there), implies(there, here))


@theorem
def same_law(family: Term, moment: Term, i: Term, j: Term) -> Statement:
    """One of some i.i.d. terms may stand for another, in a mean that depends on it alone."""
    require(family.op == "IID" and _is_index(i) and _is_index(j), "these are not members of an i.i.d. family")
    x, body = _as_a_function(moment, body_at(family, i))
    other = moment.with_args((substitute(body, {x: body_at(family, j)}), *moment.args[1:]))
    return Statement((family, all_of(in_range(family, i), in_range(family, j))), _alike(moment, other))


@theorem
def mean_by_law(distributed: Term, moment: Term) -> Statement:
    """A mean that depends on one term alone is a mean over that term's distribution."""
    require(distributed.op == "Distributed" and moment.op in OVER_POINTS, "this is not a mean over a law")
    x, body = _as_a_function(moment, distributed.args[0])
    return Statement(
        (distributed,), _alike(moment, bind(OVER_POINTS[moment.op], x, body, distributed.args[1]))
    )
