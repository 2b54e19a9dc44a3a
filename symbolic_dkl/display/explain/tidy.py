"""A certificate's terms without the clutter of a machine's algebra, such as `x*1 + -1*y - 0`."""

import math
from fractions import Fraction
from functools import lru_cache

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, bits, infinity, make, mul, term

_KNOWN_VALUES = {
    **{(name, 0): ZERO for name in ("sin", "tan", "asin", "atan", "sinh", "tanh", "erf", "sqrt", "Abs")},
    **{(name, 0): ONE for name in ("exp", "cos", "cosh")},
    ("log", 1): ZERO,
    ("sqrt", 1): ONE,
}
_SHORT_BITS = 20
_PLACES = 15


@lru_cache(maxsize=4096)
def tidy(node: Term) -> Term:
    """A term with the same value wherever this one is defined."""
    if node.op == "num" or not node.args or infinity(node):
        return node
    node = node.with_args(map(tidy, node.args))
    if node.value is not None and node.op == "div" and (digits := _decimal(abs(node.value))):
        return _signed(node.value < 0, make("num", name=digits))
    if node.value is not None and bits(node.value) <= _SHORT_BITS:
        return _signed(node.value < 0, term(abs(node.value)))
    values = [arg.value for arg in node.args]
    match node.op, values:
        case "add", _ if node.sort is not Sort.VECTOR:
            return _sum(node)
        case "neg", _ if node.args[0].op == "add" and node.sort is not Sort.VECTOR:
            return tidy(_opened(node))
        case "mul" | "div" | "neg", _ if node.sort is not Sort.VECTOR:
            return _product(node)
        case "pow", [base, exponent] if exponent in (0, 1) or base == 1:
            return node.args[0] if exponent == 1 else ONE
        case "pow", [0, Fraction() as exponent] if exponent > 0:
            return ZERO
        case name, [0 | 1 as value]:
            return _KNOWN_VALUES.get((name, int(value)), node)
    return node


def _decimal(value: Fraction) -> str | None:
    """The digits of a fraction with a large denominator, such as an enclosure's end, if they stop soon."""
    scaled = value * 10**_PLACES
    if value.denominator < 100 or scaled.denominator != 1 or bits(scaled) > 128:
        return None
    whole, rest = divmod(scaled.numerator, 10**_PLACES)
    return f"{whole}.{rest:0{_PLACES}}".rstrip("0")


def _signed(is_negative: bool, node: Term) -> Term:
    if is_negative and node.op == "add" and node.sort is not Sort.VECTOR:
        return tidy(-node)
    return -node if is_negative else node


def _opened(part: Term) -> Term:
    """-(a - b) as -a + b."""
    if part.op != "neg" or part.args[0].op != "add":
        return part
    return add(*(tidy(-inner) for inner in part.args[0].args))


def _sum(node: Term) -> Term:
    parts = add(*map(_opened, node.args)).args
    constant = tidy(term(sum((part.value for part in parts if _is_short(part) and part.value), Fraction(0))))
    kept = [part for part in parts if not _is_short(part)]
    if constant is not ZERO:
        kept.insert(0 if _is_short(parts[0]) else len(kept), constant)
    if kept and kept[0].op == "neg" and (first := next((p for p in kept if p.op != "neg"), None)):
        kept.remove(first)
        kept.insert(0, first)
    return add(*kept)


def _is_short(node: Term) -> bool:
    """A number that is as easy to read after arithmetic, unlike 10**(-20) or 0.878."""
    return node.value is not None and bits(node.value) <= _SHORT_BITS and "." not in node.name


def _factors(node: Term, power: int) -> list[tuple[Term, int]]:
    match node.op:
        case "mul":
            return [factor for arg in node.args for factor in _factors(arg, power)]
        case "div":
            return _factors(node.args[0], power) + _factors(node.args[1], -power)
        case "neg":
            return [(term(-1), 1), *_factors(node.args[0], power)]
    return [(node, power)]


def _product(node: Term) -> Term:
    factors = _factors(node, 1)
    if any(factor.value == 0 and power < 0 for factor, power in factors):
        return node
    for factor, power in list(factors):
        if power > 0 and factor.value is None and (factor, -1) in factors:
            factors.remove((factor, 1))
            factors.remove((factor, -1))
    numbers = (f.value**power for f, power in factors if _is_short(f) and f.value is not None)
    scale = math.prod(numbers, start=Fraction(1))
    if not scale:
        return ZERO
    above, below = (
        mul(*[term(whole)] * (whole != 1), *(f for f, power in factors if power == side and not _is_short(f)))
        for whole, side in ((abs(scale.numerator), 1), (scale.denominator, -1))
    )
    return _signed(scale < 0, above if below is ONE else make("div", (above, below)))
