"""What holds at every outcome, and which expectations a formula mentions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term, subterms
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.universals import new_instances

MOMENTS = ("Expectation", "Variance")
_NOT_OF_VALUES = ("Surely", "Independent")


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


def _is_about_values(fact: Term, quantities: tuple[Term, ...]) -> bool:
    for node in subterms(fact):
        if node.op in _NOT_OF_VALUES or (node.op == "Converges" and node.args[0].op in MOMENTS):
            return False
    return bool(quantities) or not moments(fact, under_binders=True)


def at_any_outcome(context: Context, about: Term) -> Context:
    """The facts at an arbitrary outcome, without those that would only keep samples from being drawn."""
    lasting = (fact.args[0] if fact.op == "Surely" else fact for fact in context.facts if not fact.varies)
    quantities = moments(about, under_binders=True)
    return context.only(fact for fact in lasting if _is_about_values(fact, quantities))


def pointwise(context: Context, formula: Term) -> Proof | None:
    """A proof of `surely(formula)`, for one relation."""
    if not formula.varies:
        return context.prove(formula)
    with as_numbers(context, moments(formula)):
        proof = at_any_outcome(context, formula).deeper().prove(formula)
    return proof and Proof("outcome", (), (proof,))


def sure_facts(context: Context, about: Term) -> list[Term]:
    """What is known of random terms at every outcome, with the instances that bear on a term."""

    def compute() -> list[Term]:
        there = at_any_outcome(context, about)
        instances = (fact.formula for fact in new_instances(there, about))
        return [fact for fact in there.assuming(*instances).facts if fact.varies and fact.op != "ForAll"]

    return context.at(Effort.QUICK).remember(("sure facts", about), compute)


def guessed(context: Context, formula: Term, steps: int = 400) -> Proof | None:
    """`pointwise`, for a guess that is not worth a long search."""
    with context.search.at_most(steps):
        return pointwise(context, formula)
    return None
