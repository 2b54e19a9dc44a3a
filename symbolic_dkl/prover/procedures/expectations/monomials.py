"""A random term as a combination of monomials. This only proposes: the equality is proved pointwise."""

from collections import Counter
from functools import reduce

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    Term,
    add,
    call,
    fresh,
    make,
    mul,
    order,
    replace,
    subterms,
    term,
    var,
)
from symbolic_dkl.core.theorems.expectations import Parts, combination, size, square, times
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.monomials import power
from symbolic_dkl.prover.engine.shapes import negated

MAX_POWER = 6
MAX_TERMS = 40
Factors = tuple[Term, ...]
# Constant numbers, each with its factors: random numbers, and at most one vector.
Polynomial = list[tuple[Term, Factors]]


def product(factors: Factors) -> Term:
    counts = sorted(Counter(factors).items(), key=lambda item: order(item[0]))
    return mul(*(power(factor, count) for factor, count in counts))


def factors_of(monomial: Term) -> Factors:
    if monomial.op == "mul":
        return tuple(factor for arg in monomial.args for factor in factors_of(arg))
    count = _whole_exponent(monomial)
    return (monomial.args[0],) * count if count else (monomial,)


def _whole_exponent(node: Term) -> int:
    exponent = node.args[1].value if node.op == "pow" else None
    return int(exponent) if exponent and exponent.denominator == 1 and 0 < exponent <= MAX_POWER else 0


def parts_of(context: Context, body: Term) -> Parts:
    """Constant coefficients with distinct monomials. The monomial of the constant term is 1."""
    alike: dict[Term, list[Term]] = {}
    for coefficient, factors in _expanded(context, body):
        alike.setdefault(product(factors), []).append(coefficient)
    context.spend(1 + len(alike))
    totals = ((add(*coefficients), monomial) for monomial, coefficients in alike.items())
    parts = [(context.simplified(c)[0] if c.value is None else term(c.value), m) for c, m in totals]
    return tuple([part for part in parts if part[0].value != 0] or parts[:1])


def around(context: Context, body: Term, block: Term) -> Parts | None:
    """The parts, if a sum that occurs in the body among other terms is kept whole."""
    name = make("var", name=fresh(var("block"), body).name, sort=block.sort, random=True)
    named = body
    for node in subterms(body, under_binders=False):
        for sign, terms in ((name, block.args), (-name, tuple(map(negated, block.args)))):
            if node.op == "add" and set(terms) <= set(node.args):
                named = replace(named, node, add(sign, *(arg for arg in node.args if arg not in terms)))
    parts = parts_of(context, named) if named is not body else ()
    return tuple((c, replace(monomial, name, block)) for c, monomial in parts) or None


def _expanded(context: Context, node: Term) -> Polynomial:
    if not node.varies and node.sort is not Sort.VECTOR:
        return [(node, ())]
    match node.op, node.args:
        case "add", args:
            return [part for arg in args for part in _expanded(context, arg)]
        case "neg", (arg,):
            return [(-c, factors) for c, factors in _expanded(context, arg)]
        case "mul", args:
            return _product_of(context, node, *args)
        case "div", (top, bottom) if not bottom.varies:
            return [(c / bottom, factors) for c, factors in _expanded(context, top)]
        case "div", (top, bottom):
            return [(c, (*factors, 1 / bottom)) for c, factors in _expanded(context, top)]
        case "pow", (base, _) if count := _whole_exponent(node):
            if base.op in ("Abs", "norm", "sqrt", "Piecewise") and count > 1:
                return _product_of(context, node, *[_squared(base)] * (count // 2), *[base] * (count % 2))
            return _product_of(context, node, *[base] * count)
        case "inner", (left, right):
            pairs = ((a, b) for a in _expanded(context, left) for b in _expanded(context, right))
            return [_inner(times(c, d), first + second) for (c, first), (d, second) in pairs]
        case "exp", (exponent,):
            return [_exponential(parts_of(context, exponent))]
        case "Abs" | "norm", (arg,) if len(parts := parts_of(context, arg)) == 1:
            ((c, monomial),) = parts
            scale = size(c) if c.value is None else term(abs(c.value))
            return [(scale, tuple(map(_size, factors_of(monomial))))]
    return [(ONE, (node,))]


def _size(factor: Term) -> Term:
    return factor if factor.op in ("Abs", "norm", "exp") else size(factor)


def _squared(base: Term) -> Term:
    arg = base.args[0]
    if base.op == "Piecewise":
        is_indicator = all(part.value in (0, 1) or part.sort is Sort.FORMULA for part in base.args)
        return base if is_indicator else base * base
    return arg if base.op == "sqrt" else times(arg, arg)


def _product_of(context: Context, whole: Term, *parts: Term) -> Polynomial:
    def multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
        pairs = ((a, b) for a in left[: MAX_TERMS + 1] for b in right)
        return [(times(c, d), first + second) for (c, first), (d, second) in pairs]

    result = reduce(multiplied, (_expanded(context, part) for part in parts))
    return result if len(result) <= MAX_TERMS else [(ONE, (whole,))]


def _inner(coefficient: Term, factors: Factors) -> tuple[Term, Factors]:
    u, v = sorted((factor for factor in factors if factor.sort is Sort.VECTOR), key=order)
    numbers = tuple(factor for factor in factors if factor.sort is not Sort.VECTOR)
    if not u.varies and not v.varies:
        return times(coefficient, square(u) if u is v else times(u, v)), numbers
    return coefficient, numbers + ((size(u),) * 2 if u is v else (times(u, v),))


def _exponential(exponent: Parts) -> tuple[Term, Factors]:
    powers = [call("exp", combination((part,))) for part in exponent]
    return mul(*(power for power in powers if not power.varies)), tuple(p for p in powers if p.varies)
