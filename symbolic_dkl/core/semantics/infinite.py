"""Comparisons with `oo`, which is no number: each is spelled out by what a process tends to."""

from symbolic_dkl.core.syntax.logic import OPPOSITE, SIGNS
from symbolic_dkl.core.syntax.operators import OPERATORS
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import OO, Term, bind, call, fresh, infinity, subterms, var


def compares_with_infinity(node: Term) -> bool:
    return node.op in RELATIONS and any(map(infinity, node.args))


def must_converge(node: Term) -> bool:
    """Whether it has a value only where `Converges` holds of it."""
    if node.op in ("Sum", "Product", "Sup", "Inf"):
        return any(infinity(end) or end.sort in (Sort.SET, Sort.REGION) for end in node.args[1:])
    return node.op in OPERATORS and OPERATORS[node.op].converges


def as_limit(node: Term) -> Term | None:
    """A limit as it is, or a series or product up to `oo` as the limit of its partial values."""
    if node.op in ("Sum", "Product") and infinity(node.args[2]) > 0 and not infinity(node.args[1]):
        last = fresh(var("N", Sort.INTEGER), node)
        return bind("Limit", last, node.with_args((*node.args[:2], last)), OO)
    return node if node.op == "Limit" else None


def _says_finite(relation: Term) -> bool:
    """As `Expectation(X) < oo` does, which is true exactly where the expectation is defined."""
    return 0 not in SIGNS[relation.op]


def may_be_infinite(side: Term, relation: Term) -> bool:
    """Whether the side is a process other than a limit, and the relation allows for its being infinite."""
    return must_converge(side) and as_limit(side) is None and not _says_finite(relation)


def with_open_tests(node: Term) -> Term:
    """Where `a < oo` is tested and not asserted, it is `not a >= oo`, which is defined at infinity."""
    if node.op in ("and", "ForAll") or not any(arg.sort is Sort.FORMULA for arg in node.args):
        return node
    return node.with_args(map(_as_a_test, node.args))


def _as_a_test(node: Term) -> Term:
    if node.op in ("and", "ForAll"):
        return node.with_args(map(_as_a_test, node.args))
    if compares_with_infinity(node) and _says_finite(node):
        opposite = call(OPPOSITE[node.op], *node.args)
        if any(may_be_infinite(side, opposite) for side in node.args) or _compound_side(opposite):
            return call("not", opposite)
    return node


def _compound_side(relation: Term) -> Term | None:
    sides = (side for side in relation.args if not must_converge(side))
    return next((side for side in sides if any(map(must_converge, subterms(side)))), None)


def _allowing_infinity(formula: Term) -> list[Term]:
    """Its comparisons with `oo` that do not assert finiteness."""
    nodes = subterms(formula) if OO in subterms(formula) else ()
    tests = (test for node in nodes for test in subterms(with_open_tests(node)))
    return [test for test in tests if compares_with_infinity(test) and not _says_finite(test)]


def allows_an_infinite_value(formula: Term) -> bool:
    """As `Expectation(X) == oo` does, unlike `Expectation(X) < oo`."""
    return any(may_be_infinite(side, test) for test in _allowing_infinity(formula) for side in test.args)


def arithmetic_with_infinity(formula: Term) -> Term | None:
    """A side such as `2*Expectation(X)` that the formula allows to be infinite. It has no such value."""
    return next(filter(None, map(_compound_side, _allowing_infinity(formula))), None)
