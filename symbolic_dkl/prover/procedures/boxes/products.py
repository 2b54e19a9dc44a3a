"""Goals whose variables occur only in multiples and powers of one product, such as `n*eps**2`."""

import math
from collections.abc import Iterator

from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call, variables
from symbolic_dkl.prover.engine.monomials import power, powers_in, quotient, whole
from symbolic_dkl.prover.engine.shapes import times


def in_one_product(goal: Term) -> dict[Term, Term]:
    """Each product in the goal, written with one shared subterm; or nothing if there is no such term."""
    products, names = dict(_products(goal)), variables(goal)
    rows = [[whole(own.get(x, ZERO)) or 0 for x in names] for own in products.values()]
    if len(names) < 2 or not rows or not all(rows[0]):
        return {}
    unit = [n // math.gcd(*rows[0]) for n in rows[0]]
    shared, written = quotient(zip(names, unit, strict=True)), {}
    for (product, own), row in zip(products.items(), rows, strict=True):
        count = row[0] // unit[0]
        if row != [count * n for n in unit]:
            return {}
        constant = times(*(power(base, n) for base, n in own.items() if not base.free))
        # Not `mul`, which would flatten the shared term away.
        written[product] = (
            power(shared, count) if constant is ONE else call("mul", constant, power(shared, count))
        )
    return {old: new for old, new in written.items() if old is not new}


def _products(node: Term) -> Iterator[tuple[Term, dict[Term, Term]]]:
    own = powers_in(node)
    if (
        node.free
        and all(not base.free or (base.op == "var" and whole(n)) for base, n in own.items())
        and not any(n.free for n in own.values())
    ):
        yield node, own
    elif node.free:
        yield from (found for arg in node.args for found in _products(arg))
