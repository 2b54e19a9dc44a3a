"""Exact arithmetic on the literals in a formula, and nothing more."""

import math
from fractions import Fraction
from functools import lru_cache

from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, bits, mul, term

# A longer number is left as the formula that makes it.
_SHORT = 64


@lru_cache(maxsize=20_000)
def folded(node: Term) -> Term:
    """The same value wherever the term is defined.

    >>> from symbolic_dkl.core.syntax.parser import parse
    >>> folded(parse("exp(-1*(1 + 1 - 2*k))/sqrt(1*1)"))
    exp(-(2 - 2*k))
    """
    if not node.args:
        return node
    node = node.with_args(map(folded, node.args))
    if node.value is not None and bits(node.value) <= _SHORT:
        return term(node.value)
    match node.op, node.args:
        case "add", parts:
            return _sum(add(*parts))
        case "mul", parts:
            return _product(mul(*parts))
        case "neg", [inner] if inner.op == "neg":
            return inner.args[0]
        case "div" | "pow", [left, right] if right is ONE:
            return left
        case "pow", [left, right] if left is ONE or right is ZERO:
            return ONE
        case "sqrt", [inner] if inner.value is not None and inner.value >= 0:
            root = Fraction(math.isqrt(inner.value.numerator), math.isqrt(inner.value.denominator))
            return term(root) if root**2 == inner.value else node
        case "exp", [inner] if inner is ZERO:
            return ONE
    return node


def _split(node: Term) -> tuple[list[Fraction], list[Term]]:
    return [p.value for p in node.args if p.value is not None], [p for p in node.args if p.value is None]


def _sum(node: Term) -> Term:
    literals, rest = _split(node)
    if len(literals) == 1 and literals[0]:
        return node
    total = sum(literals)
    return add(*([term(total)] if total else []), *rest)


def _product(node: Term) -> Term:
    literals, rest = _split(node)
    factor = math.prod(literals) * (-1) ** sum(part.op == "neg" for part in rest)
    if not factor:
        return ZERO
    rest = [part.args[0] if part.op == "neg" else part for part in rest]
    result = mul(*([term(abs(factor))] if abs(factor) != 1 else []), *rest)
    if factor > 0:
        return result
    return mul(term(factor), *rest) if factor != -1 else -result
