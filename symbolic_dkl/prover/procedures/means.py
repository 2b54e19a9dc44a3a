"""Reasoning at an arbitrary outcome, and taking expectations of what is found there."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, call, replace, subterms
from symbolic_dkl.core.theorems.probabilities import MEANS
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by, have

# Steps for one guess about an outcome. Most guesses are false.
GUESS = 400


@lru_cache(maxsize=20_000)
def means_in(node: Term) -> tuple[Term, ...]:
    """The probabilities, expectations and variances that stand under no binder and in no other."""
    if node.op in MEANS:
        return (node,) if node.sort is Sort.REAL else ()
    if node.bound is not None or node.op in ("Converges", "Surely", "Independent"):
        return ()
    return tuple(dict.fromkeys(mean for arg in node.args for mean in means_in(arg)))


def probabilities_in(*roots: Term) -> list[Term]:
    return list(dict.fromkeys(mean for root in roots for mean in means_in(root) if mean.op == "Probability"))


def probability(event: Term) -> Term:
    return call("Probability", event)


def _lasting(context: Context) -> Iterator[Term]:
    for fact in context.facts:
        if not fact.varies:
            yield fact
            yield from fact.args[: fact.op == "Surely"]


def at_any_outcome(context: Context, *about: Term) -> Context:
    """The facts at an arbitrary outcome. Those about other means would only keep samples from being used."""
    wanted = {mean for formula in about for mean in means_in(formula)}
    return context.only(
        fact
        for fact in _lasting(context)
        if fact.op not in (*RELATIONS, "or") or not means_in(fact) or wanted & {*means_in(fact)}
    )


def in_expectation(
    context: Context, relation: Term, reasons: Sequence[Fact] | None, means: Sequence[Term] = ()
) -> Fact | None:
    """A linear relation between means, from its counterpart at an arbitrary outcome.

    That follows from the reasons, which were proved `at_any_outcome`, or else is left to the prover.
    """
    args = (relation, tuple(means or means_in(relation)))
    conditions, sure = state("taking_expectations", args).premises
    if (granted := context.prove(conditions)) is None:
        return None
    pointwise = sure.args[0]
    there = at_any_outcome(context.assuming(conditions), pointwise)
    proof = there.prove(pointwise) if reasons is None else combine(there, pointwise, reasons)
    if proof is None:
        return None
    return by("taking_expectations", *args, premises=(granted, Proof("outcome", (), (proof,))))


def by_estimate(
    context: Context, goal: Term, chance: Term, estimate: Term, reasons: Sequence[Fact]
) -> Proof | None:
    """The goal, from itself with an estimate for the probability, and the reasons for that estimate."""
    estimated = replace(goal, chance, estimate)
    is_plain = not any(node.op in MEANS for node in subterms(estimated))
    plain = (fact for fact in context.facts if not any(node.op in MEANS for node in subterms(fact)))
    if (fact := (context.only(plain) if is_plain else context).deeper().fact(estimated)) is None:
        return None
    lemmas = [*reasons, fact]
    inner = context.having(lemmas)
    proof = combine(inner, goal, [Fact(lemma.formula) for lemma in lemmas]) or inner.at(Effort.QUICK).prove(
        goal
    )
    return proof and have(lemmas, proof)
