"""A proof under construction: lemmas, each of which may use those before it, and what is left to show."""

from collections.abc import Callable
from typing import TypeVar

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import Argument
from symbolic_dkl.core.syntax.logic import conjuncts, negation
from symbolic_dkl.core.syntax.operators import RELATIONS
from symbolic_dkl.core.syntax.terms import TRUE, Term
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Back, Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, have

T = TypeVar("T")
_STEPS_FOR_A_CONDITION = 600


class Stuck(Exception):
    """This way does not lead on."""


def insist(value: T | None) -> T:
    if value is None or value is False:
        raise Stuck
    return value


def unless_stuck(method: Callable[[], T]) -> T | None:
    try:
        return method()
    except (Stuck, Refused):
        return None


class Chain:
    """`context` holds the lemmas so far, and `goal` is the first goal as rewriting has left it."""

    def __init__(self, context: Context, goal: Term = TRUE) -> None:
        self.context, self.goal = context, goal
        self.lemmas: list[Fact] = []
        self.backs: list[Back] = []
        # What the sums and products among the lemmas are equal to.
        self.equations: dict[Term, Term] = {}

    def add(self, *facts: Fact | None) -> None:
        self.lemmas += (found := [fact for fact in facts if fact])
        self.context = self.context.having(found)

    def rewrite(self, *equations: Fact) -> None:
        self.goal, back = self.context.rewritten(self.goal, equations)
        self.backs.append(back)

    def concluded(self, proof: Proof | None) -> Proof | None:
        """A proof of the first goal from the first facts, given one of the present goal."""
        for back in reversed(self.backs):
            proof = proof and back(proof)
        return proof and have(self.lemmas, proof)

    def learn(self, fact: Fact | None) -> Term:
        """Keep a lemma, or get stuck. Returns its first part, which is most often an equation."""
        self.add(fact := insist(fact))
        first = next(iter(conjuncts(fact.formula)), fact.formula)
        if first.op == "==" and first.args[0].op in ("Sum", "Product"):
            self.equations[first.args[0]] = first.args[1]
        return first

    def _for(self, effort: Effort) -> Context:
        return self.context.at(effort) if effort <= Effort.ROUTINE else self.context.at(effort).deeper()

    def apply(self, name: str, *args: Argument, effort: Effort = Effort.ROUTINE) -> Term:
        return self.learn(self._for(effort).apply(name, *args))

    def show(self, formula: Term, effort: Effort = Effort.ROUTINE) -> None:
        self.learn(self._for(effort).fact(formula))

    def infer(self, formula: Term) -> None:
        """Show a formula that follows from the lemmas, most often by adding them up."""
        parts = (part for lemma in self.lemmas for part in conjuncts(lemma.formula))
        relations = [Fact(part) for part in parts if part.op in RELATIONS]
        if not self.context.knows(formula) and (proof := combine(self.context, formula, relations)):
            self.learn(Fact(formula, proof))
        else:
            self.show(formula)

    def need(self, condition: Term) -> None:
        """Show a condition on the parameters, or ask for a case split on it."""
        with self.context.search.at_most(_STEPS_FOR_A_CONDITION):
            if fact := self.context.at(Effort.ROUTINE).fact(condition):
                self.learn(fact)
                return
        raise Stuck if self.context.quickly(negation(condition)) else Undecided(condition)

    def fact(self, formula: Term) -> Fact:
        insist(self.context.knows(formula))
        return Fact(formula, have(self.lemmas, ASSUMPTION))
