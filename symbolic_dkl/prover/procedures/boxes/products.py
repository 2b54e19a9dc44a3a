"""Goals whose variables occur only in multiples and powers of one product, such as `n*eps**2`."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.syntax.terms import ONE, Term, call, mul, term, variables

# Constant factors, and the exponent of each variable.
_Product = tuple[list[Term], Counter[Term]]


def in_one_product(goal: Term) -> dict[Term, Term]:
    """Each product in the goal, written with one shared subterm; or nothing if there is no such term."""
    products = dict(_products(goal))
    names = variables(goal)
    rows = [[exponents[x] for x in names] for _, exponents in products.values()]
    if len(names) < 2 or not rows or not all(rows[0]):
        return {}
    unit = [n // math.gcd(*rows[0]) for n in rows[0]]
    above, below = (
        mul(*(_power(x, side * n) for x, n in zip(names, unit, strict=True) if side * n > 0))
        for side in (1, -1)
    )
    shared = above if below is ONE else above / below
    written = {}
    for (product, (constants, _)), row in zip(products.items(), rows, strict=True):
        times = row[0] // unit[0]
        if row != [times * n for n in unit]:
            return {}
        # Not `mul`, which would flatten the shared term away.
        written[product] = (
            call("mul", *constants, _power(shared, times)) if constants else _power(shared, times)
        )
    return {old: new for old, new in written.items() if old is not new}


def _power(base: Term, n: int) -> Term:
    return base if n == 1 else base**n


def _products(node: Term) -> Iterator[tuple[Term, _Product]]:
    if node.free and (found := _product(node)) is not None:
        yield node, found
    elif node.free:
        for arg in node.args:
            yield from _products(arg)


def _product(node: Term, power: int = 1) -> _Product | None:
    if not node.free:
        return [_power(node, power)], Counter()
    if node.op == "var":
        return [], Counter({node: power})
    if node.op == "pow" and isinstance(n := node.args[1].value, Fraction) and n.denominator == 1:
        return _product(node.args[0], power * n.numerator)
    if node.op not in ("mul", "div", "neg"):
        return None
    constants, exponents = [term(-1)] * (node.op == "neg" and power % 2), Counter[Term]()
    for i, arg in enumerate(node.args):
        if (part := _product(arg, -power if node.op == "div" and i else power)) is None:
            return None
        constants += part[0]
        exponents.update(part[1])
    return constants, exponents
