"""Bounds up to a factor, and how their factors combine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.core.syntax.terms import ONE, Term, add, term
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import times
from symbolic_dkl.prover.general.signs import positive

# The number in front of each product of constants.
Factor = dict[Term, Fraction]


def written(factor: Factor) -> Term:
    return add(*(times(term(number), constant) for constant, number in factor.items()))


@dataclass(frozen=True)
class Estimate:
    """`small <= factor*large`. With no factor, the small side is not positive."""

    factor: Factor
    fact: Fact

    def after(self, lemmas: Sequence[Fact]) -> Estimate:
        return Estimate(self.factor, Fact(self.fact.formula, have(lemmas, self.fact.proof)))


def joined(parts: Sequence[Estimate], *, added: bool) -> Factor:
    """A factor for the sum of the parts, or for the largest."""
    join: Callable[[list[Fraction]], Fraction] = (lambda xs: sum(xs, Fraction(0))) if added else max
    constants = dict.fromkeys(constant for part in parts for constant in part.factor)
    return {c: join([part.factor.get(c, Fraction(0)) for part in parts]) for c in constants}


def with_factor(
    context: Context, small: Term, large: Term, factor: Factor, parts: Sequence[Estimate]
) -> Fact | None:
    signs = [positive(context, large), *(positive(context, c, strict=True) for c in factor if c is not ONE)]
    goal = le(small, written(factor) * large)
    factors = (f for node in (large, *factor) for f in (node.args if node.op == "mul" else [node]))
    opaque = (*factors, *(part.fact.formula.args[0] for part in parts))
    proof = combine(context, goal, [*(part.fact for part in parts), *filter(None, signs)], opaque)
    return Fact(goal, proof) if proof else None
