"""Finding the sums in a formula, and their weights."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, add, body_at, canonical, mul
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.prover.engine.indices import tidy, tidy_term

Parts = tuple[tuple[Term, Term], ...]


@lru_cache(maxsize=20_000)
def pointwise_parts(node: Term) -> tuple[Term, ...]:
    """The subterms outside binders and expectations, parts first."""
    inner = () if node.bound is not None or node.op in (*OVER_OUTCOMES, "Converges") else node.args
    return tuple(dict.fromkeys((*(part for arg in inner for part in pointwise_parts(arg)), node)))


def finite(op: str, *formulas: Term) -> list[Term]:
    """The sums or products between integer ends, each once whatever its index is called."""
    parts = (part for formula in formulas for part in pointwise_parts(formula) if part.op == op)
    whole = (p for p in parts if not is_infinite(p) and all(end.sort is Sort.INTEGER for end in p.args[1:]))
    return list({canonical(total): total for total in whole}.values())


def numeric_sums(*formulas: Term) -> list[Term]:
    return [total for total in finite("Sum", *formulas) if total.sort is not Sort.VECTOR]


def span(total: Term) -> tuple[Term, Term]:
    return tidy(total.args[1]), tidy(total.args[2])


def term_at(total: Term, index: Term) -> Term:
    return tidy_term(body_at(total, index))


def times(*factors: Term) -> Term:
    return mul(*(factor for factor in factors if factor is not ONE))


def linear_in(value: Term, is_key: Callable[[Term], bool]) -> tuple[Parts, Term]:
    """The value as weights with key terms, and a rest. Of two keys in a product, the first is a weight."""

    def split(node: Term) -> Iterator[tuple[Term, Term | None]]:
        keyed = [i for i, arg in enumerate(node.args) if any(map(is_key, pointwise_parts(arg)))]
        if is_key(node):
            yield ONE, node
        elif node.op == "add":
            yield from (pair for arg in node.args for pair in split(arg))
        elif node.op == "neg":
            yield from ((-weight, key) for weight, key in split(node.args[0]))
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


def combination(parts: Parts) -> Term:
    return add(*(times(weight, part) for weight, part in parts))
