"""A term as a product of powers. Only guesses are built on this, so signs and domains are ignored."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.syntax.terms import ONE, ZERO, E, Operand, Term, call, term
from symbolic_dkl.prover.engine.shapes import times

# Bases, each with its exponent.
Powers = list[tuple[Term, Term]]
HALF = term(Fraction(1, 2))


def power(base: Term, exponent: Operand) -> Term:
    exponent = term(exponent)
    if exponent.value in (0, 1) or base is ONE:
        return base if exponent.value == 1 else ONE
    if exponent.value == HALF.value:
        return call("sqrt", base)
    return call("exp", exponent) if base is E else base**exponent


def whole(value: Term) -> int | None:
    return int(value.value) if value.value is not None and value.value.denominator == 1 else None


def as_powers(node: Term) -> Powers:
    """What a product, a quotient, a root or a power is made of. Nothing for another term."""
    match node.op, node.args:
        case "mul", factors:
            return [(factor, ONE) for factor in factors]
        case "neg", (arg,) if node.value is None:
            return [(-ONE, ONE), (arg, ONE)]
        case "div", (top, bottom):
            return [(top, ONE), (bottom, -ONE)]
        case "sqrt", (base,):
            return [(base, HALF)]
        case "pow", (base, exponent):
            return [(base, exponent)]
    return []


def powers_in(node: Term, opened: Callable[[Term], Powers] = as_powers) -> dict[Term, Term]:
    """The exponent of each base that is left once `opened` has taken apart all that it will."""
    found: dict[Term, Term] = {}
    for part, weight in opened(node):
        for base, own in powers_in(part, opened).items():
            found[base] = PLAIN.form(found.get(base, ZERO) + weight * own)
    return found or {node: ONE}


def quotient(powers: Iterable[tuple[Term, Fraction | int]]) -> Term:
    """Written with positive exponents."""
    pairs = list(powers)
    top, bottom = (times(*(power(base, s * n) for base, n in pairs if s * n > 0)) for s in (1, -1))
    return top if bottom is ONE else top / bottom
