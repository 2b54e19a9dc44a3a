"""Facts about the probabilities of a goal and of its hypotheses, cheapest first, until the goal follows."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort, Known
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.procedures.means import (
    GUESS,
    in_expectation,
    means_in,
    probabilities_in,
)
from symbolic_dkl.prover.procedures.probabilities.events import (
    in_unit_interval,
    inclusions,
    partition,
    products,
)
from symbolic_dkl.prover.procedures.probabilities.moments import (
    by_tail_bound,
    moments_by_divisor,
    own_moments,
    split_on,
)
from symbolic_dkl.prover.procedures.probabilities.unions import by_union

MAX_MEANS = 4


def probabilities(context: Context, goal: Term) -> Proof | None:
    if not compares_numbers(goal) or not probabilities_in(goal, *context.known.relations):
        return None
    if _is_worked_out(context, goal) or _has_known_means(context, goal):
        return None
    chain = Chain(context, goal)
    chain.add(*new_instances(context, goal))
    for tactic in (_by_indicators, _by_unions, _by_moments) if probabilities_in(goal) else ():
        with context.search.at_most(context.search.steps * 3 // 4):
            if proof := tactic(chain.context, goal):
                return chain.concluded(proof)
    for stage in filter(None, _stages(chain.context, goal)):
        chain.add(*stage)
        if proof := combine(chain.context, goal, [*map(Fact, chain.context.known.relations)]):
            return chain.concluded(proof)
    context.search.memory["worked out", chain.context.known] = set(_written(chain.context, goal))
    return chain.concluded(chain.context.prove(goal))


def _has_known_means(context: Context, goal: Term) -> bool:
    """Whether the given probabilities do no more than fix the values of the goal's expectations."""
    laws = [fact for fact in context.known.relations if probabilities_in(fact)]
    if probabilities_in(goal) or not means_in(goal) or any(law.op != "==" for law in laws):
        return False
    from symbolic_dkl.prover.procedures.expectations.values import equations_for, is_apart

    return is_apart(context, context.rewritten(goal, equations_for(context, goal))[0])


def _written(context: Context, goal: Term) -> list[Term]:
    return list(dict.fromkeys(mean for root in (goal, *context.known.relations) for mean in means_in(root)))


def _is_worked_out(context: Context, goal: Term) -> bool:
    """Whether this is a subgoal of one for which the facts below are already being added."""
    known: Known | None = context.known
    while known:
        if (done := context.search.memory.get(("worked out", known))) is not None:
            return bool(done.issuperset(probabilities_in(goal)))
        known = known.parent
    return False


def _by_indicators(context: Context, goal: Term) -> Proof | None:
    """A linear relation that holds outcome by outcome. It cannot use what is known of the means."""
    if goal.op == "!=" or goal.varies or len(means_in(goal)) < 2:
        return None
    with context.search.at_most(2 * GUESS * context.effort):
        fact = in_expectation(context, goal, None)
        return fact.proof if fact else None
    return None


def _by_unions(context: Context, goal: Term) -> Proof | None:
    ranged = [chance for chance in probabilities_in(goal) if chance.binders and goal.op in ORDERS]
    return by_union(context, goal, ranged[0]) if ranged else None


def _by_moments(context: Context, goal: Term) -> Proof | None:
    if goal.op not in ORDERS:
        return None
    means = [mean for mean in _written(context, goal) if mean.op != "Probability"][:MAX_MEANS]
    means = list(dict.fromkeys((*moments_by_divisor(goal), *means)))
    if context.effort > Effort.ROUTINE:
        means += [mean for mean in own_moments(probabilities_in(goal)[0]) if mean not in means]
    return by_tail_bound(context, goal, means)


def _splits(context: Context, chances: list[Term], means: list[Term]) -> list[Fact]:
    pairs = [(chance, mean) for chance in chances[:MAX_MEANS] for mean in means[:MAX_MEANS]]
    found = (split_on(context, *pair, above=above) for pair in pairs for above in (False, True))
    return [fact for fact in found if fact]


def _stages(context: Context, goal: Term) -> Iterator[list[Fact]]:
    written = _written(context, goal)
    chances = [mean for mean in written if mean.op == "Probability"]
    means = [mean for mean in written if mean.op != "Probability"]
    multiplied = products(context, chances)
    chances = probabilities_in(*chances, *(fact.formula for fact in multiplied))
    yield [*multiplied, *(fact for chance in chances for fact in in_unit_interval(chance))]
    yield _splits(context, chances, means)
    yield inclusions(context, chances)
    yield partition(context, chances)
