"""Reasoning at an arbitrary outcome, and taking expectations of what is found there."""

from collections.abc import Sequence

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, call, subterms
from symbolic_dkl.core.theorems.probabilities import MEANS
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.shapes import calls, processes
from symbolic_dkl.prover.engine.subgoals import at_any_outcome

# Steps for one guess about an outcome. Most guesses are false.
GUESS = 400


def means_in(node: Term) -> tuple[Term, ...]:
    """The outermost probabilities, expectations and variances of numbers."""
    return tuple(mean for mean in processes(node) if mean.op in MEANS and mean.sort is Sort.REAL)


def probabilities_in(*roots: Term) -> list[Term]:
    return list(dict.fromkeys(mean for root in roots for mean in means_in(root) if mean.op == "Probability"))


def probability(event: Term) -> Term:
    return call("Probability", event)


def for_an_outcome(context: Context, *about: Term) -> Context:
    """The facts at an arbitrary outcome. Those about other means would only keep samples from being drawn."""
    wanted = set(calls(MEANS, *about))

    def bears_on_it(fact: Term) -> bool:
        said = words(fact)
        is_idle = not said.isdisjoint(MEANS) and ("Converges" in said or wanted.isdisjoint(subterms(fact)))
        return not is_idle and said.isdisjoint(("Surely", "Independent"))

    return context.only(filter(bears_on_it, at_any_outcome(context).facts))


def in_expectation(
    context: Context, relation: Term, reasons: Sequence[Fact] | None, means: Sequence[Term] = ()
) -> Fact | None:
    """A linear relation between means, from its counterpart at an arbitrary outcome.

    That follows from the reasons, which were proved `for_an_outcome`, or else is left to the prover.
    """
    args = (relation, tuple(means or means_in(relation)))
    conditions, sure = state("taking_expectations", args).premises
    if (granted := context.prove(conditions)) is None:
        return None
    pointwise = sure.args[0]
    there = for_an_outcome(context.assuming(conditions), pointwise)
    proof = there.prove(pointwise) if reasons is None else combine(there, pointwise, reasons)
    if proof is None:
        return None
    return by("taking_expectations", *args, premises=(granted, Proof("outcome", (), (proof,))))
