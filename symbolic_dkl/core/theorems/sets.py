"""Finite sets of integers: a set is its members, and these can be numbered from 1."""

from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, any_of, disjuncts, ge, implies, in_range, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    ZERO,
    Term,
    add,
    bind,
    body_at,
    call,
    canonical,
    fresh,
    infinity,
    mul,
    var,
)

SUMS, PRODUCTS = ("Sum", "sum_over"), ("Product", "product_over")
_OVER_A_RANGE = {"sum_over": "Sum", "product_over": "Product", "ForAll": "ForAll", "Sup": "Sup", "Inf": "Inf"}
_OVER_A_RANGE |= {op: op for op in ("independent_family", "IID", "generated_by")}
# Weights, each with the sum that it multiplies.
Parts = tuple[tuple[Term, Term], ...]


def member_by_member(relation: Term) -> Term:
    """What `Subset(S, T)`, `S == T` or `card(S) == 0` says of every integer."""
    k = fresh(var("k", Sort.INTEGER), relation)
    match relation.op, relation.args:
        case "==", (Term(op="card", args=(members,)), zero) if zero is ZERO:
            return bind("ForAll", k, negation(call("Member", k, members)))
        case "Subset" | "==", (left, right) if left.sort is Sort.FINITE_SET:
            a, b = call("Member", k, left), call("Member", k, right)
            return bind("ForAll", k, all_of(implies(a, b), *[implies(b, a)] * (relation.op == "==")))
    return relation


@theorem
def extensionality(relation: Term) -> Statement:
    """A set is what its members make it."""
    spelled = member_by_member(relation)
    return Statement((), all_of(implies(relation, spelled), implies(spelled, relation)))


def _share(total: Term, k: Term, kinds: tuple[str, str]) -> Term:
    """What an integer contributes to a finite sum or product."""
    require(total.op in kinds and not any(map(infinity, total.args[1:])), f"{total} is not of that kind")
    if not total.is_number:
        return call("Piecewise", 1, in_range(total, k), 0) * body_at(total, k)
    return call("Piecewise", body_at(total, k), in_range(total, k), ZERO if kinds == SUMS else ONE)


def _weighted(weight: Term, value: Term) -> Term:
    require(weight.is_number and not infinity(weight), f"{weight} is not a weight")
    return value if weight is ONE else weight * value


@theorem
def index_by_index(left: Parts, right: Parts, relation: str) -> Statement:
    """Sums over any finite ranges are compared by what each index contributes."""
    require(relation in ("==", "<="), "this is not a weak comparison")
    k = fresh(var("k", Sort.INTEGER), *(node for part in left + right for node in part))
    shares = (add(*(_weighted(c, _share(total, k, SUMS)) for c, total in side)) for side in (left, right))
    wholes = (add(*(_weighted(c, total) for c, total in side)) for side in (left, right))
    return Statement((bind("ForAll", k, call(relation, *shares)),), call(relation, *wholes))


@theorem
def factor_by_factor(left: tuple[Term, ...], right: tuple[Term, ...], relation: str) -> Statement:
    """Products over any finite ranges are compared by what each index contributes."""
    require(relation in ("==", "<="), "this is not a weak comparison")
    k = fresh(var("k", Sort.INTEGER), *left, *right)
    small, large = (mul(*(_share(total, k, PRODUCTS) for total in side)) for side in (left, right))
    each = all_of(*[ge(small, 0)] * (relation == "<="), call(relation, small, large))
    return Statement((bind("ForAll", k, each),), call(relation, mul(*left), mul(*right)))


def over_the_set(node: Term, members: Term) -> Term | None:
    """The binder, if it ranges over the set; a universal formula may say so by its first condition."""
    if node.bound is None or node.op not in _OVER_A_RANGE:
        return None
    if node.op == "ForAll" and not node.args[1:] and node.bound.sort is Sort.INTEGER:
        first, *rest = disjuncts(node.args[0]) or node.args
        if node.bound not in members.free and first is negation(call("Member", node.bound, members)):
            return bind("ForAll", node.bound, any_of(*rest), members)
    return node if node.args[1:] == (members,) else None


def ranged_instead(binder: Term, variable: Term, body: Term, count: Term) -> Term:
    return bind(_OVER_A_RANGE[binder.op], variable, body, 1, count)


def numbered(node: Term, members: Term) -> Term:
    """With each binder over the set running from 1 to its size instead, through `nth`."""
    if not node.binders or (node.op in ("Converges", "Tends") and over_the_set(node.args[0], members)):
        return node
    if (binder := over_the_set(node, members)) is None or binder.bound is None:
        return node.with_args(numbered(arg, members) for arg in node.args)
    k = fresh(binder.bound, binder)
    body = numbered(body_at(binder, call("nth", members, k)), members)
    return ranged_instead(binder, k, body, call("card", members))


@theorem
def numbering(source: Term, target: Term, members: Term) -> Statement:
    """The members of a finite set are numbered from 1.

    A supremum over nothing has a value that no verdict depends on, and it is taken to be one and the same.
    """
    require(members.sort is Sort.FINITE_SET, f"{members} is not a finite set")
    alike = canonical(numbered(source, members)) is canonical(numbered(target, members))
    require(alike, "the formulas differ in more than that")
    return Statement((source,), target)
