"""What holds at every outcome, and which expectations a formula mentions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.procedures.means import for_an_outcome

MOMENTS = ("Expectation", "Variance")


@lru_cache(maxsize=20_000)
def moments(node: Term, *, under_binders: bool = False) -> tuple[Term, ...]:
    """The expectations and variances in a term, without those inside another."""
    if node.op in MOMENTS:
        return (node,)
    parts = node.args[node.bound is not None and not under_binders :]
    return tuple(dict.fromkeys(m for part in parts for m in moments(part, under_binders=under_binders)))


def leaves(node: Term) -> list[Term]:
    """The random names on whose values at this outcome the term depends."""
    if node.random or not node.varies:
        return [node] * node.random
    return list(dict.fromkeys(leaf for arg in node.args for leaf in leaves(arg)))


@contextmanager
def as_numbers(context: Context, quantities: Iterable[Term]) -> Iterator[None]:
    """Within the block, nothing more is to be learned about these expectations."""
    memory = context.search.memory
    before = exhausted(context)
    memory["exhausted moments"] = before.union(quantities)
    try:
        yield
    finally:
        memory["exhausted moments"] = before


def exhausted(context: Context) -> frozenset[Term]:
    return frozenset(context.search.memory.get("exhausted moments", ()))


def pointwise(context: Context, formula: Term) -> Proof | None:
    """A proof of `surely(formula)`, for one relation."""
    if not formula.varies:
        return context.prove(formula)
    with as_numbers(context, moments(formula)):
        proof = for_an_outcome(context, formula).deeper().prove(formula)
    return proof and Proof("outcome", (), (proof,))


def sure_facts(context: Context, about: Term) -> list[Term]:
    """What is known of random terms at every outcome, with the instances that bear on a term."""

    def compute() -> list[Term]:
        there = for_an_outcome(context, about)
        instances = (fact.formula for fact in new_instances(there, about))
        return [fact for fact in there.assuming(*instances).facts if fact.varies and fact.op != "ForAll"]

    return context.at(Effort.QUICK).remember(("sure facts", about), compute)


def guessed(context: Context, formula: Term, steps: int = 400) -> Proof | None:
    """`pointwise`, for a guess that is not worth a long search."""
    with context.search.at_most(steps):
        return pointwise(context, formula)
    return None


def instances_about(context: Context, about: Term, operators: tuple[str, ...]) -> list[Fact]:
    """Instances of the universal facts that mention these operators. Each may rest on those before it."""
    kept = (f for f in context.facts if f.op != "ForAll" or not words(f).isdisjoint(operators))
    there = context.only(fact for fact in kept if not fact.varies and fact.op != "Surely").at(Effort.QUICK)
    return there.remember(("instances", about), lambda: new_instances(there, about))
