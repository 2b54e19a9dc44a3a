"""One integral in one context, and the steps that give it a value from the values of others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.semantics.theorem import Argument
from symbolic_dkl.core.syntax.logic import between, eq, precedes
from symbolic_dkl.core.syntax.terms import Term, bind, body_at, infinity
from symbolic_dkl.core.theorems.integrals import has_value
from symbolic_dkl.prover.engine.chain import unless_stuck
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have, restated
from symbolic_dkl.prover.engine.shapes import calls
from symbolic_dkl.prover.procedures.integrals.antiderivatives import Finder


@dataclass(frozen=True)
class Evaluated:
    """That an integral converges and has a value, which may be written with simpler integrals."""

    integral: Term
    value: Term
    proof: Proof

    @property
    def fact(self) -> Fact:
        return Fact(has_value(self.integral, self.value), self.proof)

    @property
    def equation(self) -> Fact:
        return Fact(eq(self.integral, self.value), have([self.fact], ASSUMPTION))


def as_it_is(convergence: Fact) -> Evaluated:
    integral = convergence.formula.args[0]
    return Evaluated(integral, integral, have([convergence, by("reflexivity", integral)], ASSUMPTION))


def integrals_in(*formulas: Term) -> list[Term]:
    return calls(["Integral"], *(formula for formula in formulas if formula.binders))


class Integration:
    """`doubts` collects the conditions that a case split should settle."""

    def __init__(self, context: Context, integral: Term, doubts: list[Term], depth: int = 0) -> None:
        assert integral.bound is not None
        self.context, self.integral, self.doubts, self.depth = context, integral, doubts, depth
        self.routine = context.at(Effort.ROUTINE)
        self.x = context.fresh(integral.bound, integral)
        self.f, self.a, self.b = body_at(integral, self.x), integral.args[1], integral.args[2]
        self.finite = not infinity(self.a) and not infinity(self.b)

    @cached_property
    def inside(self) -> Context:
        return self.routine.assuming(between(self.a, self.x, self.b, strictly=True))

    @cached_property
    def algebra(self) -> Finder:
        return Finder(self.inside, self.x, self.doubts)

    def holds(self, formula: Term) -> bool:
        return self.context.plausible(formula) and self.routine.prove(formula) is not None

    def is_before(self, left: Term, right: Term, *, strictly: bool) -> bool:
        return self.holds(settled(precedes(left, right, strictly=strictly)))

    def is_wide(self) -> bool:
        """Whether the ends are known to differ, as limits at them need."""
        if self.is_before(self.a, self.b, strictly=True):
            return True
        self.doubts.append(precedes(self.a, self.b, strictly=True))
        return False

    def of(self, f: Term, low: Term | None = None, high: Term | None = None) -> Integration:
        """Another integral in the same variable, by default over the same range."""
        return self.related(bind("Integral", self.x, f, low or self.a, high or self.b))

    def related(self, integral: Term) -> Integration:
        return Integration(self.context, integral, self.doubts, self.depth + 1)

    def step(
        self, name: str, *args: Argument, parts: Sequence[Evaluated] = (), lemmas: Sequence[Fact] = ()
    ) -> Evaluated | None:
        """Apply a theorem that gives this integral a value, and put in the values of its parts."""
        known = [*lemmas, *(part.fact for part in parts)]
        # They are proved once, for the theorem and for the values.
        if (fact := self.routine.having(known).apply(name, self.integral, *args)) is None:
            return None
        values = (Fact(eq(part.integral, part.value)) for part in parts)
        if not (found := unless_stuck(lambda: restated(Fact(fact.formula.args[1]), *values))):
            return None
        return Evaluated(self.integral, found.formula.args[1], have([*known, fact, found], ASSUMPTION))

    def combination(self, parts: Sequence[tuple[Term, Evaluated]]) -> Evaluated | None:
        weighted = tuple((weight, part.integral) for weight, part in parts)
        return self.step("integral_linearity", weighted, parts=[part for _, part in parts])

    def substitution(self, inner: Term, direction: int, other: Evaluated | None) -> Evaluated | None:
        if other is None or not self.is_wide():
            return None
        return self.step(
            "integration_by_substitution", self.x, inner, direction, other.integral, parts=[other]
        )
