"""Reading the shape of a term."""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from symbolic_dkl.core.syntax.logic import MIRRORED, conjuncts, disjuncts
from symbolic_dkl.core.syntax.operators import has_form
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import ONE, Operand, Term, add, canonical, mul, subterms, term

ORDERS = ("<", "<=", ">", ">=")
# Weights, each with the term that it multiplies.
Parts = tuple[tuple[Term, Term], ...]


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


def calls(operators: Container[str], *roots: Term) -> list[Term]:
    """Those of the outer subterms that have one of the operators."""
    return list(
        dict.fromkeys(part for root in roots for part in outer_subterms(root) if part.op in operators)
    )


def compares_numbers(goal: Term) -> bool:
    return len(goal.args) == 2 and goal.op in MIRRORED and goal.args[0].is_number


def without(parts: Sequence[Term], taken: Sequence[Term]) -> list[Term]:
    rest = list(parts)
    for part in taken:
        rest.remove(part)
    return rest


@lru_cache(maxsize=20_000)
def unquantified(fact: Term) -> tuple[tuple[Term, tuple[Term, ...]], ...]:
    """What a fact says of some points or outcomes, part by part, each with the variables that were bound."""
    if fact.op == "and":
        return tuple(found for part in conjuncts(fact) for found in unquantified(part))
    if fact.op not in ("ForAll", "Surely"):
        return ((fact, ()),)
    bound = () if fact.bound is None else (fact.bound,)
    conclusions = disjuncts(fact.args[0])[-1:] if bound else fact.args
    return tuple((part, (*bound, *inner)) for last in conclusions for part, inner in unquantified(last))


def is_process(node: Term) -> bool:
    """Whether it looks at its body in many places: at each index, or at each outcome."""
    return node.bound is not None or node.op in OVER_OUTCOMES


@lru_cache(maxsize=20_000)
def pointwise_parts(node: Term) -> tuple[Term, ...]:
    """The subterms outside binders and expectations, parts first."""
    inner = () if is_process(node) or node.op == "Converges" else node.args
    inner = node.args[1:] if has_form(node.op, Form.FUNCTION) else inner
    return tuple(dict.fromkeys((*(part for arg in inner for part in pointwise_parts(arg)), node)))


def processes(*nodes: Term) -> list[Term]:
    """The outermost ones. A gradient or a dual norm binds a variable too, but stands for one point."""
    found = dict.fromkeys(part for node in nodes for part in pointwise_parts(node) if is_process(part))
    return [part for part in found if not has_form(part.op, Form.FUNCTION)]


def times(*factors: Operand) -> Term:
    """The product, with its numbers multiplied."""
    parts = [term(factor) for factor in factors]
    number = math.prod((part.value for part in parts if part.value is not None), start=Fraction(1))
    rest = mul(*(part for part in parts if part.value is None))
    if rest is ONE or (not number and rest.is_number):
        return term(number)
    return rest if number == 1 else mul(term(number), rest)


def plus(*parts: Term) -> Term:
    """The sum, with its numbers added."""
    number = sum((part.value for part in parts if part.value is not None), Fraction(0))
    return add(*(part for part in parts if part.value is None), *([term(number)] if number else []))


def linear_in(value: Term, is_key: Callable[[Term], bool]) -> tuple[Parts, Term]:
    """The value as weights with key terms, and a rest. Of two keys in a product, the first is a weight."""

    def split(node: Term) -> Iterator[tuple[Term, Term | None]]:
        keyed = [i for i, arg in enumerate(node.args) if any(map(is_key, pointwise_parts(arg)))]
        if is_key(node):
            yield ONE, node
        elif node.op == "add":
            yield from (pair for arg in node.args for pair in split(arg))
        elif node.op == "neg":
            yield from ((negated(weight), key) for weight, key in split(node.args[0]))
        elif node.op == "mul" and (keyed or any(arg.op == "add" for arg in node.args)):
            i = keyed[-1] if keyed else next(i for i, arg in enumerate(node.args) if arg.op == "add")
            others = (*node.args[:i], *node.args[i + 1 :])
            yield from ((times(*others, weight), key) for weight, key in split(node.args[i]))
        elif node.op == "div" and node.value is None:
            yield from ((weight / node.args[1], key) for weight, key in split(node.args[0]))
        elif node.op == "pow" and keyed and node.args[1].value == 2:
            yield from split(node.args[0] * node.args[0])
        else:
            yield node, None

    pairs = list(split(value))
    rest = add(*(weight for weight, key in pairs if key is None and weight.value != 0))
    return tuple((weight, key) for weight, key in pairs if key is not None), rest


def combination(parts: Iterable[tuple[Term, Term]]) -> Term:
    return add(*(times(weight, part) for weight, part in parts))


@lru_cache(maxsize=20_000)
def _features(node: Term) -> frozenset[object]:
    parts = [part for part in subterms(canonical(node)) if part.value is None]
    return frozenset(
        (*parts, *((part.op, part.name) for part in parts if part.op not in ("add", "mul", "neg")))
    )


def likeness(left: Term, right: Term) -> float:
    """From 0 to 1: how many subterms, operators and names they share."""
    a, b = _features(left), _features(right)
    return len(a & b) / len(a | b) if a | b else 1.0
