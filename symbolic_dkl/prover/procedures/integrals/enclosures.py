"""Rational bounds on integrals that are plain numbers."""

from symbolic_dkl.core.enclosures.balls import dyadic, fraction, precision
from symbolic_dkl.core.enclosures.quadrature import enclose
from symbolic_dkl.core.syntax.terms import Term, term
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact


def enclosure(context: Context, integral: Term, bits: int) -> Fact | None:
    """That the integral converges and lies between two rationals, about 2**-bits apart if possible."""
    if integral.free or integral.binders > 1:
        return None
    paid: set[tuple[Term, int]] = context.search.memory.setdefault("enclosures", set())
    context.spend(1 if (integral, bits) in paid else bits * integral.size)
    paid.add((integral, bits))
    if (ball := enclose(integral, bits)) is None:
        return None
    with precision(bits + 64):
        scale = 10 ** (bits // 3 + 2)
        wider = ball * scale
        low, high = dyadic(wider.lower().floor() - 1), dyadic(wider.upper().ceil() + 1)
    if low is None or high is None:
        return None
    bounds = (term(fraction(end) / scale) for end in (low, high))
    return context.at(Effort.ROUTINE).apply("quadrature", integral, *bounds, bits)
