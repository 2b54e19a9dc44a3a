"""One event is at most as likely as another, under a distribution, if it implies it at almost every point."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import all_of, eq, implies, le
from symbolic_dkl.core.syntax.terms import ONE, Term, call
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import likeness, processes
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.chance.means import certain_events
from symbolic_dkl.prover.general.chance.restating import space_of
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


def _included(context: Context, small: Term, large: Term) -> Fact | None:
    space = space_of(context, small)
    if not space.holds(large):
        return None
    a, b, *certain = (
        eq(space.sealed(p, p.args[0]), 1) for p in (small, large, *certain_events(context, space))
    )
    args = (((ONE, indicator(a)),), ((ONE, indicator(b)),), "<=", tuple(certain))
    *almost_sure, _, _, pointwise = state("monotonicity_almost_surely", args).premises
    inclusion = implies(all_of(*certain, a), b)
    laws = [by("probability_as_expectation", call("Probability", event)) for event in (a, b)]
    at_an_outcome = by("arithmetic", pointwise.args[0], (inclusion,), (), "smt").proof
    premises = (*[ASSUMPTION] * (len(almost_sure) + 2), Proof("outcome", (), (at_an_outcome,)))
    means = by("monotonicity_almost_surely", *args, premises=premises)
    wanted = le(*(call("Probability", event) for event in (a, b)))
    proof = combine(context.only(()), wanted, [*(Fact(law.formula) for law in laws), means])
    stated = (*almost_sure, call("Surely", inclusion))
    return space.carried_back(context, stated, Fact(wanted, have(laws, proof))) if proof else None
