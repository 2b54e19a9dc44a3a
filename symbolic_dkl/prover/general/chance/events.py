"""Probabilities under a distribution: the inclusion of events, and Markov's inequality."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import all_of, eq, implies, le
from symbolic_dkl.core.syntax.terms import ONE, Term, bind, body_at, call
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.regrouping import as_goal
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import ORDERS, likeness, linear_in, ordered, processes
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.chance.linear_forms import tidied
from symbolic_dkl.prover.general.chance.means import certain_events
from symbolic_dkl.prover.general.chance.restating import space_of
from symbolic_dkl.prover.general.chance.rows import Index, by_row
from symbolic_dkl.prover.general.polarity import leanings


def by_inclusion(context: Context, goal: Term) -> Proof | None:
    chances = [pair for pair in leanings(context, goal) if pair[0].op == "probability_over"]
    written = processes(goal, *near(context.known.relations, goal, 1)) if chances else []
    for chance, direction in chances[:1]:
        alike = (other for other in written if other.op == chance.op and same(other.args[1], chance.args[1]))
        others = sorted((o for o in alike if o is not chance), key=lambda other: -likeness(other, chance))
        for other in others[:2]:
            small, large = (chance, other)[::direction]
            if finish := from_lemmas(context, goal, [Fact(le(small, large))]):
                with context.search.at_most(context.search.steps * (3 + (other is others[-1])) // 4):
                    if fact := _included(context, small, large):
                        return have([fact], finish)
    return None


def with_certainty(context: Context, goal: Term) -> Proof | None:
    chance, value = sorted(goal.args, key=lambda side: side is ONE)
    if chance.op != "probability_over" or value is not ONE:
        return None
    fact = _included(context, None, chance)
    return from_lemmas(context, goal, [fact, by("bounds", le(chance, 1), ())]) if fact else None


def by_markov(context: Context, goal: Term) -> Proof | None:
    """That a term exceeds some multiple of its mean with a small probability at most."""
    small, _, large = ordered(goal)
    parts, rest = linear_in(large - small, lambda node: node.op == "probability_over")
    if len(parts) != 1 or parts[0][0].value not in (1, -1) or parts[0][1].args[0].op not in ORDERS:
        return None
    (sign, chance), x = parts[0], Index(context, parts[0][1], goal).k
    low, op, high = ordered(body_at(chance, x))
    value, bound, delta = (low, high, 1 + rest) if sign.value == 1 else (high, low, rest)
    if (
        op != "<="
        or x in bound.free
        or not context.knows(converges(bind("mean_over", x, value, chance.args[1])))
    ):
        return None
    name = "markov.confidence" if sign.value == 1 else "markov.tail"
    fact = by_row(context, name, (), x, f=(x, value), P=chance.args[1], b=bound, delta=tidied(context, delta))
    return as_goal(context, fact, goal)


def _included(context: Context, small: Term | None, large: Term) -> Fact | None:
    """None stands for the sure event."""
    space = space_of(context, large)
    if small is not None and not space.holds(small):
        return None
    events = [eq(space.sealed(p, p.args[0]), 1) for p in (large, *filter(None, [small]))]
    certain = tuple(eq(space.sealed(p, p.args[0]), 1) for p in certain_events(context, space))
    upper, lower = [*map(indicator, events), ONE][:2]
    args = (((ONE, lower),), ((ONE, upper),), "<=", certain)
    *needed, pointwise = state("monotonicity_almost_surely", args).premises
    inclusion = implies(all_of(*certain, *events[1:]), events[0])
    at_an_outcome = by("arithmetic", pointwise.args[0], (inclusion,), (), "smt").proof
    premises = (*[ASSUMPTION] * len(needed), Proof("outcome", (), (at_an_outcome,)))
    means = by("monotonicity_almost_surely", *args, premises=premises)
    chances = [call("Probability", event) for event in events]
    laws = [by("probability_as_expectation", chance) for chance in chances]
    wanted = le([*chances, ONE][1], chances[0])
    proof = combine(context.only(()), wanted, [*(Fact(law.formula) for law in laws), means])
    stated = (*needed[: len(certain)], call("Surely", inclusion))
    return space.carried_back(context, stated, Fact(wanted, have(laws, proof))) if proof else None
