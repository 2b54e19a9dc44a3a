"""Goals about distributions, conditioning and samples. Only those load these drivers."""

from collections.abc import Callable

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.attempts import attempt
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.regrouping import recalled
from symbolic_dkl.prover.engine.shapes import ORDERS, processes
from symbolic_dkl.prover.engine.universals import with_instances
from symbolic_dkl.prover.general.cancellation import cancelled

_OF_SPACES = frozenset({"DISTRIBUTION", "FIELD"})
_OF_LAWS = frozenset({"Normal", "SubGaussian", "IID", "independent_family"}) | _OF_SPACES


def _has_a_shared_mean(context: Context, goal: Term) -> bool:
    """Then the goal comes back without it."""
    return len(processes(cancelled(context, goal))) < len(processes(goal))


def _stage(name: str) -> Callable[[Context, Term], Proof | None]:
    def by_chance(context: Context, goal: Term) -> Proof | None:
        said = words(goal)
        is_given = "random" in said and any(not _OF_LAWS.isdisjoint(words(fact)) for fact in context.facts)
        if _OF_LAWS.isdisjoint(said) and not is_given:
            return None
        if name == "at once" and goal.op in (*ORDERS, "==") and _has_a_shared_mean(context, goal):
            return None
        from symbolic_dkl.prover.general.chance.stages import STAGES

        return attempt(context, goal, STAGES[name])

    return by_chance


as_written, at_once, by_bodies, at_length = map(_stage, ("as written", "at once", "by bodies", "at length"))


def by_hoeffdings_lemma(context: Context, goal: Term) -> Proof | None:
    """For a plain claim, once the ways that cite nothing have failed."""
    if not {"Expectation", "exp"} <= words(goal):
        return None
    from symbolic_dkl.prover.general.chance.concentration import by_laws

    return by_laws(context, goal)


def at_every_point(context: Context, goal: Term) -> Proof | None:
    """What a mean over a distribution needs almost everywhere is shown everywhere."""
    first, last = goal.args[0], goal.args[-1]
    if first.op != "==" or first.args[0].op != "probability_over" or last.op != "ForAll":
        return None
    if proof := with_instances(context, goal, recalled):
        return proof
    proof = context.prove(last)
    return proof and Proof("otherwise", (last,), (proof,))
