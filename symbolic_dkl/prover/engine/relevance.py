"""Which facts bear on a goal."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from symbolic_dkl.core.kernel.instantiation import Head, head
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms

T = TypeVar("T")


@lru_cache(maxsize=20_000)
def heads(node: Term) -> frozenset[Head]:
    """Its free variables, families and functions."""
    uses = (part for part in subterms(node) if part.op in NAMED and part.args)
    return frozenset(map(head, (*node.free, *uses)))


@lru_cache(maxsize=20_000)
def subjects(node: Term) -> frozenset[Head]:
    """Those that it is about. Counters and sets are shared by facts that have nothing else in common."""
    ranges = frozenset(head(v) for v in node.free if v.sort in (Sort.INTEGER, Sort.SET))
    return heads(node) - ranges


def near(facts: Iterable[Term], goal: Term, steps: int) -> list[Term]:
    """The facts about nothing but names that a chain of so many facts links to the goal."""
    facts, names = list(facts), subjects(goal)
    for _ in range(steps):
        touching = (
            fact
            for fact in facts
            if not (subjects(fact) if names else heads(fact)).isdisjoint(names or heads(goal))
        )
        names = names.union(*map(subjects, touching))
    return [fact for fact in facts if subjects(fact) <= names]


def linked(names: frozenset[T], groups: Iterable[frozenset[T]]) -> frozenset[T]:
    """The names, with those of each group that a chain of shared names links to them."""
    groups, before = list(groups), -1
    while len(names) > before:
        before, names = len(names), names.union(*(group for group in groups if not group.isdisjoint(names)))
    return names


def connected(facts: Sequence[Term], goal: Term) -> list[Term]:
    """Those that are linked to the goal. The others matter only if they contradict."""
    names = linked(heads(goal), map(heads, facts))
    return [fact for fact in facts if heads(fact) <= names]
