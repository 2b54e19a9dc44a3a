"""Facts at every outcome: the instances of those that are given, and laws that may fail on a null set."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, surely
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, call
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.subgoals import applied, at_any_outcome
from symbolic_dkl.prover.engine.universals import new_instances

_OPENED = Proof("outcome", (), (ASSUMPTION,))


def everywhere(sure: Fact) -> list[Fact]:
    """From `Surely(p)`: each part of p, here and at every outcome."""
    parts = [Fact(surely(part), _OPENED) for part in conjuncts(sure.formula.args[0]) if part.varies]
    return [
        sure,
        by("this_outcome", sure.formula),
        *(part for part in parts if part.formula is not sure.formula),
    ]


def sure_instances(context: Context, *about: Term) -> list[Fact]:
    """The instances of the universal facts, and of those that the context has at this outcome alone."""
    there = at_any_outcome(context)
    found = new_instances(there, *about)
    random = [part for fact in there.facts for part in conjuncts(fact) if fact.varies and fact.op != "ForAll"]
    parts = [part for fact in found for part in conjuncts(fact.formula)]
    if not (new := [p for p in (*random, *parts) if not context.knows(surely(p)) or not context.knows(p)]):
        return []
    whole = call("and", *new) if new[1:] else new[0]
    return everywhere(Fact(call("Surely", whole), Proof("outcome", (), (have(found, ASSUMPTION),))))


def almost_surely(context: Context, name: str, *args: Term) -> Iterator[Fact]:
    """A theorem that concludes `Probability(p) == 1`, as p at every outcome."""
    points = context.search.points.intersection(frozenset().union(*(arg.free for arg in args)))
    if all(x.sort is Sort.INTEGER for x in points) and (law := applied(context, name, *args)):
        event = law.formula.args[0].args[0]
        yield from everywhere(Fact(call("Surely", event), Proof("almost_surely", (), (law.proof,))))
