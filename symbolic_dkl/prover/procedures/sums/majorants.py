"""Guesses about a summand: simpler terms above or below it, its rate of decay, and its antiderivative."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, dyadic, fraction, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import MIRRORED, between, conjuncts
from symbolic_dkl.core.syntax.terms import (
    ONE,
    Term,
    body_at,
    call,
    replace,
    subterms,
    term,
    var,
)
from symbolic_dkl.core.theorems.sums import integer_ends
from symbolic_dkl.prover.engine.chain import Stuck, insist
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.monomials import as_powers, power, powers_in
from symbolic_dkl.prover.engine.shapes import times
from symbolic_dkl.prover.procedures.integrals.antiderivatives import Finder
from symbolic_dkl.prover.procedures.sums.ratios import Field
from symbolic_dkl.prover.procedures.sums.totals import index_of


def real_summand(context: Context, total: Term) -> tuple[Term, Term, Term]:
    """The summand as a function of a real variable, an antiderivative of it, and the variable."""
    k, x = index_of(total), context.fresh(var("x"), total, index_of(total))
    f = replace(total.args[0], k, x)
    low, high = integer_ends(total)
    inside = context.assuming(between(low, x, high, strictly=False))
    if (
        k not in f.free
        and not f.binders
        and all(part.op not in ("index", "apply") or x not in part.free for part in subterms(f))
    ):
        with suppress(Stuck, ClaimError):
            return f, Finder(inside, x, []).antiderivative(f), x
    raise Stuck


def given_bounds(inside: Context, body: Term, k: Term, *_: object) -> Iterator[Term]:
    """The summand with a part exchanged for what a universal hypothesis compares it with."""
    for fact in inside.facts:
        if fact.op == "ForAll" and len(fact.args) == 3 and insist(fact.bound).sort is k.sort:
            for part in conjuncts(body_at(fact, k)):
                for old, new in (part.args, part.args[::-1]) if part.op in MIRRORED else ():
                    if k in old.free and k not in new.free and new.value != 0:
                        yield replace(body, old, new)


def size_bound(body: Term, k: Term) -> Term:
    """A guess at a term above the size of this one, without its factors that oscillate."""
    if k not in body.free:
        return body if body.value is not None and body.value >= 0 else call("Abs", body)
    if body.op in ("sin", "cos") or (body.op == "pow" and body.args[0].value == -1):
        return ONE
    match body.op, body.args:
        case "neg" | "Abs", (part,):
            return size_bound(part, k)
        case "mul" | "add", parts:
            return body.with_args(size_bound(part, k) for part in parts)
        case "div", (top, bottom):
            return size_bound(top, k) / bottom
        case "pow", (base, exponent) if k not in base.free or (exponent.value or 0) > 0:
            return size_bound(base, k) ** exponent
    return body


def values_at(total: Term, indices: list[int]) -> list[arb]:
    """Terms of a sum without parameters."""
    try:
        with precision(192):
            return [arb(Evaluator({index_of(total): fmpq(k)}).value(total.args[0])) for k in indices]
    except NoValue:
        raise Stuck from None


def _probes(start: int) -> list[int]:
    return [*range(start, start + 8), *(start * 4**i + j for i in range(1, 7) for j in range(3))]


def _rounded(value: arb, side: int, digits: int) -> Fraction:
    """A short rational a little beyond the value."""
    middle = dyadic(value) if value.is_finite() else None
    if middle is None:
        raise Stuck
    exact = fraction(middle)
    unit = Fraction(10) ** (len(str(abs(exact.numerator))) - len(str(exact.denominator)) - digits)
    return (round(exact / unit) + side) * unit


def geometric_rate(total: Term, start: int) -> Fraction:
    """A number below 1 that the ratios of the terms seem to stay under, from this index on."""
    indices = _probes(max(start, 1))[:14]
    pairs = zip(values_at(total, indices), values_at(total, [k + 1 for k in indices]), strict=True)
    ratios = [float(abs(following / here)) for here, following in pairs]
    if not all(0 <= ratio < 0.9995 for ratio in ratios) or 1 - ratios[-1] < (1 - ratios[0]) / 8:
        raise Stuck
    return Fraction((1 + 3 * max(ratios)) / 4).limit_denominator(math.ceil(16 / (1 - max(ratios))))


def power_law(total: Term, start: int, side: int) -> tuple[Fraction, Fraction]:
    """c and p such that c/k**p seems to be above (side 1) or below the terms, from this index on."""
    near, far = (max(map(abs, values_at(total, [*range(k, k + 12)])), key=float) for k in (1 << 20, 1 << 40))
    decay = float((near / far).log()) / (20 * math.log(2))
    if not 1.01 < decay < 60:
        raise Stuck
    p = Fraction(decay).limit_denominator(12)
    if abs(p - decay) > 0.004:
        p = Fraction(math.floor(decay * 4 + 0.05) if side > 0 else math.ceil(decay * 4 - 0.05), 4)
    indices = _probes(start)
    with precision(192):
        scaled = [
            v * arb(k) ** fmpq(p.numerator, p.denominator)
            for v, k in zip(values_at(total, indices), indices, strict=True)
        ]
        low, high = min(scaled, key=float), max(scaled, key=float)
        margin = (high - low) / 8
        return _rounded(
            high + margin if side > 0 else low - margin, side, 12 if abs(margin / high) < 1e-4 else 4
        ), p


def as_power(summand: Term, k: Term, low: Term) -> tuple[Term, Term, Term]:
    """c, s and a such that the summand, j steps after the first index, is c/(j + a)**s."""
    weight, degree, offsets = ONE, Fraction(0), set()
    for base, exponent in powers_in(summand, lambda node: as_powers(node) if k in node.free else []).items():
        if k in base.free:
            base, intercept = (term(insist(part.value)) for part in Field(k).linear(base))
            offsets.add(insist((low + intercept / base).value))
            degree -= insist(exponent.value)
        weight = times(weight, power(base, insist(exponent.value)))
    insist(len(offsets) <= 1)
    return weight, term(degree), term(max(offsets, default=1))


def is_positive(number: Term) -> bool:
    return bool(Evaluator({}).holds(call(">", number, 0)))
