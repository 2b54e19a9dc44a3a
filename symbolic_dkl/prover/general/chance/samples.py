"""What a family of independent terms gives: independent members, and one law for all of them."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term, body_at, call, make, subterms
from symbolic_dkl.core.theorems.samples import FAMILIES, index_in
from symbolic_dkl.core.theorems.sources import OVER_POINTS, is_function_of
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import backward, words
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import processes
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.bounding import bounding
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.spaces import free_parts


def by_samples(context: Context, goal: Term) -> Proof | None:
    """With the facts that the members named are independent, and that a mean is one over a term's law."""
    lemmas: list[Fact] = []
    for fact in near(context.facts, goal, 1):
        if fact.op in FAMILIES:
            parts = (node for node in subterms(goal) if node.varies and node.free <= goal.free)
            named = [node for node in parts if index_in(fact, node) is not None]
            lemmas += filter(None, [established(context, call("Independent", *named))] if named[1:] else ())
        elif fact.op == "Distributed":
            lemmas += _means_by_law(context, fact, [goal, *near(context.known.relations, goal, 1)])
    new = [lemma for lemma in lemmas if not context.knows(lemma.formula)]
    return context.using(new, goal) if new else None


def by_rademacher_averages(context: Context, goal: Term) -> Proof | None:
    """The rows about the mean of a supremum of sums have their turn before the bodies are compared."""
    means = [node for node in processes(goal) if node.op == "Expectation" and {"Sup", "Sum"} <= words(node)]
    families = [fact for fact in context.facts if fact.op in FAMILIES] if means else []
    independent = (make("independent_family", family.args, "", family.bound) for family in families)
    lemmas = [fact for formula in independent if (fact := established(context, formula))]
    there = context.having(lemmas)
    proof = (backward(there, goal) or bounding(there, goal)) if lemmas else None
    return proof and have(lemmas, proof)


def first_like(context: Context, value: Term) -> Iterator[tuple[Term, Term, Term]]:
    """An i.i.d. family, the index of the one member on which the term depends, and that of the first."""
    for family in (fact for fact in context.facts if fact.op == "IID" and len(fact.args) == 3):
        indices = (
            index_in(family, node) for node in subterms(value) if node.varies and node.free <= value.free
        )
        k, first = next((k for k in indices if k is not None), None), family.args[1]
        if k is not None and k is not first and is_function_of(value, body_at(family, k)):
            yield family, k, first


def _means_by_law(context: Context, distributed: Term, formulas: list[Term]) -> Iterator[Fact]:
    for moment in free_parts(formulas, tuple(OVER_POINTS)):
        if moment.args[0].varies and (law := applied(context, "mean_by_law", distributed, moment)):
            yield law
