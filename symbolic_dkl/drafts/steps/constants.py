"""Constants that the text lets change from line to line, with which an inequality is only a rate."""

from collections.abc import Collection
from dataclasses import replace

from symbolic_dkl.core.syntax.terms import Term, add, make, mul
from symbolic_dkl.language.latex.formulas import Reading
from symbolic_dkl.prover.engine.shapes import multiplicands, summands


def as_a_rate(reading: Reading, varying: Collection[Term]) -> Reading | None:
    """`a <= b + c*x` as `Lesssim(a - b, x)`, and `a >= c*x` as `Lesssim(x, a)`: the right side is new."""
    if reading.term.op not in ("<=", ">="):
        return None
    left, right = reading.term.args
    scaled, plain, names = list[Term](), list[Term](), set[str]()
    for part in summands(right):
        factors = multiplicands(part)
        own = [factor for factor in factors if factor in varying]
        rest = mul(*(factor for factor in factors if factor not in own))
        if len(own) == 1 and rest.free.isdisjoint(varying):
            scaled.append(rest)
            names.add(own[0].name)
        else:
            plain.append(part)
    if not scaled or not add(*plain).free.isdisjoint(varying):
        return None
    sides = left - add(*plain) if plain else left, add(*scaled)
    note = f"`{'`, `'.join(sorted(names))}` is read as a constant that may change from line to line"
    rate = make("Lesssim", sides if reading.term.op == "<=" else sides[::-1])
    return replace(reading, term=rate, choices=(*reading.choices, note))
