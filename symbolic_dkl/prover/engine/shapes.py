"""Reading the shape of a term."""

from collections.abc import Callable, Iterator

from symbolic_dkl.core.syntax.logic import MIRRORED
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, add, mul, subterms

ORDERS = ("<", "<=", ">", ">=")


def ordered(relation: Term) -> tuple[Term, str, Term]:
    """An inequality as (smaller, "<" or "<=", larger)."""
    left, right = relation.args
    return (left, relation.op, right) if relation.op[0] != ">" else (right, MIRRORED[relation.op], left)


def negated(node: Term) -> Term:
    return node.args[0] if node.op == "neg" else -node


def summands(node: Term) -> list[Term]:
    if node.op == "neg" and node.args[0].op in ("add", "neg"):
        return [negated(part) for part in summands(node.args[0])]
    return [part for arg in node.args for part in summands(arg)] if node.op == "add" else [node]


def multiplicands(node: Term) -> list[Term]:
    """The factors of a product or quotient; a divisor d appears as 1/d, and a minus sign as -1."""
    if node.value is not None or (node.op == "div" and node.args[0] is ONE and node.args[1].op != "mul"):
        return [] if node is ONE else [node]
    match node.op:
        case "mul":
            return [part for arg in node.args for part in multiplicands(arg)]
        case "neg":
            return [-ONE, *multiplicands(node.args[0])]
        case "div":
            return [*multiplicands(node.args[0]), *(ONE / part for part in multiplicands(node.args[1]))]
    return [node]


def grouped(node: Term, is_key: Callable[[Term], bool]) -> dict[Term, Term]:
    """A sum by the product of each term's key factors (1 for none), with the coefficient of each."""
    groups: dict[Term, list[Term]] = {}
    for summand in summands(node):
        parts = multiplicands(summand)
        key = mul(*filter(is_key, parts))
        groups.setdefault(key, []).append(mul(*(part for part in parts if not is_key(part))))
    return {key: add(*parts) for key, parts in groups.items()}


def outer_subterms(node: Term) -> Iterator[Term]:
    """Subterms that mean by themselves what they mean inside, parts first."""
    return subterms(node, under_binders=False)


def compares_numbers(goal: Term) -> bool:
    return len(goal.args) == 2 and goal.op in MIRRORED and goal.args[0].sort.fits(Sort.REAL)
