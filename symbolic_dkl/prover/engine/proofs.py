"""Putting proofs together. Nothing here is checked until the core replays the whole."""

from collections.abc import Iterable
from dataclasses import dataclass

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.terms import Term, replace

ASSUMPTION = Proof("assumption")


@dataclass(frozen=True)
class Fact:
    """A formula with its proof, which holds in the context where it was found and in any larger one."""

    formula: Term
    proof: Proof = ASSUMPTION

    def later(self) -> Proof:
        """For callers that take the means to a proof."""
        return self.proof


def proof_of(fact: Fact | None) -> Proof | None:
    return fact.proof if fact else None


def have(lemmas: Iterable[Fact], rest: Proof) -> Proof:
    """Prove the lemmas in order; each may use those before it, and `rest` may use all."""
    needed = [lemma for lemma in lemmas if lemma.proof is not ASSUMPTION]
    if not needed:
        return rest
    formulas = tuple(lemma.formula for lemma in needed)
    return Proof("have", formulas, (*(lemma.proof for lemma in needed), rest))


def cases(condition: Term, if_true: Proof, if_false: Proof) -> Proof:
    return Proof("cases", (condition,), (if_true, if_false))


def by(name: str, *args: Argument, premises: Iterable[Proof] = ()) -> Fact:
    """A theorem's conclusion. Premises that are given no proof must be among the facts."""
    statement, proofs = state(name, args), tuple(premises)
    assumed = (ASSUMPTION,) * (len(statement.premises) - len(proofs))
    return Fact(statement.conclusion, Proof("apply", (name, *args), proofs + assumed))


def restated(fact: Fact, *equations: Fact) -> Fact:
    """The fact, with each equation's right side for its left."""
    for equation in equations:
        old, new = equation.formula.args
        if (formula := replace(fact.formula, old, new)) is not fact.formula:
            fact = by("substitution", fact.formula, formula, old, new, premises=(equation.proof, fact.proof))
    return fact


def for_any(point: Term, conclusion: Term, proof: Proof) -> Proof:
    """Of a universal implication, from a proof of its conclusion at a new point that meets its conditions."""
    return Proof("fix", (point,), (Proof("otherwise", (conclusion,), (proof,)),))


def steps(proof: Proof) -> list[Proof]:
    """Each distinct step once, a step before those under it. A lemma's own proof is left out."""
    found, pending = {proof: None}, [proof]
    while pending:
        step = pending.pop()
        for child in reversed(step.children[step.rule == "lemma" :]):
            if child not in found:
                found[child] = None
                pending.append(child)
    return list(found)
