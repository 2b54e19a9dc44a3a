"""A proof under construction: a list of lemmas, each of which may use those before it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TypeVar

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.theorem import Argument
from symbolic_dkl.core.syntax.logic import conjuncts, eq, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, replace, subterms
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort, Known
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have

T = TypeVar("T")
_STEPS_FOR_A_CONDITION = 600


class Stuck(Exception):
    """This way does not lead on."""


class Undecided(Stuck):
    """This way would lead on if it were known whether a condition holds."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


def insist(value: T | None) -> T:
    if value is None or value is False:
        raise Stuck
    return value


class Chain:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.lemmas: list[Fact] = []
        self.equations: dict[Term, Term] = {}

    def learn(self, fact: Fact | None) -> Term:
        """Keep a lemma. Returns its first part, which for most theorems on sums is an equation."""
        fact = insist(fact)
        self.lemmas.append(fact)
        self.context = self.context.assuming(fact.formula)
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

    def resolved(self, total: Term) -> Term:
        """Show what a sum equals once all the equations found are put together."""
        current, unused = self.equations[total], dict(self.equations)
        del unused[total]
        while old := next((part for part in subterms(current, under_binders=False) if part in unused), None):
            new = unused.pop(old)
            following = replace(current, old, new)
            self.learn(by("substitution", eq(total, current), eq(total, following), old, new))
            current = following
        return current

    def fact(self, formula: Term) -> Fact:
        insist(self.context.knows(formula))
        return Fact(formula, have(self.lemmas, ASSUMPTION))


def attempt(method: Callable[[], T]) -> T | None:
    try:
        return method()
    except (Stuck, Refused):
        return None


def inherited(context: Context, key: Hashable, compute: Callable[[], T | None]) -> T | None:
    """Like `remember`, but what was found from fewer facts is used again."""
    memory = context.search.memory
    known: Known | None = context.known
    while known is not None:
        if (known, key) in memory:
            found: T = memory[known, key]
            return found
        known = known.parent
    result = context.remember(key, compute)
    if result is not None and not isinstance(result, Undecided):
        memory[context.known, key] = result
    return result


def totals_in(formula: Term) -> list[Term]:
    """The sums and products that lie under no other binder."""
    return [part for part in subterms(formula, under_binders=False) if part.op in ("Sum", "Product")]


def index_of(total: Term) -> Term:
    assert total.bound is not None
    return total.bound


def with_body(total: Term, body: Term) -> Term:
    return total.with_args((body, *total.args[1:]))


def is_numeric(total: Term) -> bool:
    return total.sort is not Sort.VECTOR
