"""One integral in one context, and the steps that give it a value from the values of others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.logic import between, conjuncts, eq, precedes
from symbolic_dkl.core.syntax.terms import Term, bind, body_at, canonical, infinity, replace, subterms
from symbolic_dkl.core.theorems.integrals import has_value
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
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
    parts = (
        part for formula in formulas if formula.binders for part in subterms(formula, under_binders=False)
    )
    return list(dict.fromkeys(part for part in parts if part.op == "Integral"))


def applied(context: Context, lemmas: Sequence[Fact], name: str, *args: Argument) -> Fact | None:
    """A theorem's conclusion. The lemmas supply some premises, and the prover the others."""
    try:
        statement = state(name, args)
    except Refused:
        return None
    supplied = {canonical(part) for lemma in lemmas for part in conjuncts(lemma.formula)}
    proofs = []
    for premise in statement.premises:
        proof = ASSUMPTION if canonical(premise) in supplied else context.prove(premise)
        if proof is None:
            return None
        proofs.append(proof)
    return Fact(statement.conclusion, have(lemmas, Proof("apply", (name, *args), tuple(proofs))))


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
        # They are proved once, in the chain below.
        assumed = [Fact(lemma.formula) for lemma in known]
        if (fact := applied(self.routine, assumed, name, self.integral, *args)) is None:
            return None
        value, chain = fact.formula.args[1].args[1], [*known, fact]
        for part in parts:
            if (new := replace(value, part.integral, part.value)) is not value:
                source, target = eq(self.integral, value), eq(self.integral, new)
                try:
                    chain.append(by("substitution", source, target, part.integral, part.value))
                except Refused:
                    return None
                value = new
        return Evaluated(self.integral, value, have(chain, ASSUMPTION))

    def combination(self, parts: Sequence[tuple[Term, Evaluated]]) -> Evaluated | None:
        weighted = tuple((weight, part.integral) for weight, part in parts)
        return self.step("integral_linearity", weighted, parts=[part for _, part in parts])

    def substitution(self, inner: Term, direction: int, other: Evaluated | None) -> Evaluated | None:
        if other is None or not self.is_wide():
            return None
        return self.step(
            "integration_by_substitution", self.x, inner, direction, other.integral, parts=[other]
        )
