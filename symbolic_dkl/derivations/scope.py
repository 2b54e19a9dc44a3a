"""What is known at one place in a proof, and which part of it a step is given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, starmap
from typing import Self

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.syntax.declarations import declarations_of
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, eq, implies
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS
from symbolic_dkl.core.syntax.terms import NAMED, Term, canonical, infinity, subterms, var
from symbolic_dkl.derivations.assembly import at_every_outcome
from symbolic_dkl.prover.engine.proofs import Fact


@dataclass
class Scope:
    # Hypotheses, the conditions of cases, and instances that stand alone. Any step may use them.
    standing: list[Term]
    # Names each step's id starts with, such as "base/".
    prefix: str = ""
    named: dict[str, Term] = field(default_factory=dict)
    # The variable, inside the step of an induction.
    induction: Term | None = None
    # The names that a `ForEvery` or an `Induction` around this place runs through.
    ranging: tuple[Term, ...] = ()
    # The instances that were taken here or further out.
    taken: list[Term] = field(default_factory=list)
    # The formulas that were derived here or further out.
    derived: list[Term] = field(default_factory=list)
    # What has been derived here, in order.
    lemmas: list[Fact] = field(default_factory=list)

    def conclude(self, formula: Term, proof: Proof) -> Term:
        """Like a hypothesis, what is concluded holds at every outcome."""
        self.lemmas += at_every_outcome(Fact(meaning(formula), proof))
        self.derived.append(formula)
        return formula

    def inside(self, name: str, *conditions: Term) -> Self:
        standing = [*self.standing, *conditions]
        return replace(
            self,
            standing=standing,
            prefix=f"{self.prefix}{name}/",
            named={**self.named},
            taken=[*self.taken],
            derived=[*self.derived],
            lemmas=[],
        )

    def with_variable(self, step: str, name: Term, *conditions: Term) -> Self:
        """Inside, what was shown of an earlier variable of that name is forgotten."""
        inner = self.inside(step, *conditions)
        inner.ranging = (*self.ranging, name)
        inner.derived = [fact for fact in inner.derived if name not in fact.free]
        inner.named = {step: fact for step, fact in inner.named.items() if name not in fact.free}
        return inner

    def attempts(self, goal: Term, reasons: Sequence[Term]) -> tuple[Claim, ...]:
        """The step with just the facts that seem to bear on it, which is quick; then with all."""
        functions = functions_in(goal, *reasons)
        candidates = [fact for fact in self.standing if functions_in(fact) <= functions]
        # What is said of a function everywhere bears on it, whatever names it shares.
        universal = (fact for fact in candidates if fact.op == "ForAll" and functions_in(fact))
        names = frozenset().union(goal.free, *(fact.free for fact in (*reasons, *universal)))
        while more := [fact for fact in candidates if fact.free & names and fact.free - names]:
            names = names.union(*(fact.free for fact in more))
        near = [fact for fact in candidates if fact.free <= names]
        return tuple(dict.fromkeys(claim_of(goal, [*facts, *reasons]) for facts in (near, self.standing)))

    def consistency(self) -> Claim:
        """A claim that is vacuous if the facts here contradict each other, with quantities as unknowns.

        Two uses of a quantity are equal where their arguments are.
        """
        unknowns: dict[Term, Term] = {}

        def scalar(node: Term) -> Term:
            if node.bound is not None or (node.op in (*NAMED, *OVER_OUTCOMES) and node.args):
                name = f"{node.name if node.op in NAMED else node.op}__{len(unknowns)}"
                return unknowns.setdefault(canonical(node), var(name, node.sort, node.shape))
            return node.with_args(map(scalar, node.args)) if node.args else node

        def agree(one: Term, other: Term) -> Term:
            pairs = zip(map(scalar, one.args), map(scalar, other.args), strict=True)
            return implies(
                all_of(*(eq(a, b) for a, b in pairs if a is not b)), eq(unknowns[one], unknowns[other])
            )

        facts = [part for fact in (*self.standing, *self.taken) for part in conjuncts(fact)]
        # What a universal fact says at a point shows only in the steps that were drawn from it.
        facts += [] if all(map(_is_plain, facts)) else [p for fact in self.derived for p in conjuncts(fact)]
        given = [scalar(fact) for fact in facts if _is_plain(fact)]
        uses = [use for use in unknowns if use.op in NAMED and all(arg.is_number for arg in use.args)]
        same = [(a, b) for a, b in combinations(uses, 2) if (a.name, len(a.args)) == (b.name, len(b.args))]
        return claim_of(eq(0, 0), [*given, *starmap(agree, same)])


def _is_plain(fact: Term) -> bool:
    """Whether it only compares terms, none of them with `oo`."""
    if fact.op in ("and", "or", "not"):
        return all(map(_is_plain, fact.args))
    return fact.op in RELATIONS and not any(map(infinity, fact.args))


def functions_in(*formulas: Term) -> set[str]:
    """The names of the declared functions and families."""
    return {node.name for part in formulas for node in subterms(part) if node.op in NAMED and node.args}


def claim_of(goal: Term, given: Iterable[Term]) -> Claim:
    """The claim with the declarations under which its text reads back."""
    given = tuple(dict.fromkeys(given))
    return Claim(goal, given, declarations_of(goal, *given))
