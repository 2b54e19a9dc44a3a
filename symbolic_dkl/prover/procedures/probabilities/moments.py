"""Tail bounds from moments, and means from tail bounds.

Markov's, Chebyshev's and Chernoff's inequalities, and a split on a bad event, all compare a random term with
one constant on an event and another off it.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import disjuncts, ge, gt, implies, le, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ZERO,
    Term,
    add,
    call,
    canonical,
    fresh,
    mul,
    replace,
    substitute,
    var,
)
from symbolic_dkl.core.theorems.probabilities import integrand
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, cases
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, outer_subterms
from symbolic_dkl.prover.procedures.comparison import Estimate, with_estimate
from symbolic_dkl.prover.procedures.means import GUESS, for_an_outcome, in_expectation, means_in, probability

MAX_LEVELS = 5


def _values_on_the_edge(body: Term, relation: Term) -> Iterator[Term]:
    """What a random term may equal where the two sides of a relation meet."""
    if relation.op not in (*ORDERS, "==", "!="):
        return
    body, relation = canonical(body), canonical(relation)
    shared = set(outer_subterms(body))
    x = fresh(var("x"), body, relation)
    for part in reversed(list(outer_subterms(relation))):
        if part.varies and part.sort.fits(Sort.REAL) and part in shared:
            general, edge = replace(body, part, x), replace(relation, part, x)
            if not general.varies and not edge.varies:
                yield from (
                    substitute(general, {x: root}) for root in solutions(edge.args[0], edge.args[1], x)[:2]
                )
                return


def _levels(there: Context, body: Term, event: Term) -> list[Term]:
    """Constants that may bound a random term on or off the event, the likeliest to be sharp first."""
    edges = [value for part in disjuncts(event) for value in _values_on_the_edge(body, part)]
    edges += [side for side in event.args if event.op in ORDERS and not side.varies and not edges]
    bounds = [fact for fact in there.facts if fact.op in ORDERS and fact.varies]
    bounds_of_body = [value for fact in bounds for value in _values_on_the_edge(body, fact)]
    sides = [side for fact in bounds for side in fact.args if not side.varies]
    return list(dict.fromkeys([*edges, *bounds_of_body, ZERO, *sides]))[:MAX_LEVELS]


def _tidied(there: Context, level: Term) -> Term:
    simple = there.simplified(level)[0] if level.args and not means_in(level) else level
    return simple if simple.size < level.size else level


def _bound(
    there: Context, body: Term, event: Term, levels: Sequence[Term], *, above: bool
) -> tuple[Term, Fact] | None:
    """A level that bounds the term on the event, and the fact that says so."""
    on_it = there.assuming(event)
    for level in levels:
        bound = le(body, level) if above else ge(body, level)
        if on_it.plausible(bound) and (fact := on_it.briefly(GUESS, Context.fact, bound)):
            guarded = implies(event, bound)
            if_so, if_not = combine(on_it, guarded, [fact]), combine(there, guarded, [Fact(negation(event))])
            return (level, Fact(guarded, cases(event, if_so, if_not))) if if_so and if_not else None
    return None


def split_on(context: Context, chance: Term, mean: Term, *, above: bool) -> Fact | None:
    """The mean is above, or below, that of a term with one value on the event and another off it."""
    event, body = chance.args[0], integrand(mean)
    there = for_an_outcome(context, event, body).at(Effort.ROUTINE)
    levels = list(dict.fromkeys(_tidied(there, level) for level in _levels(there, body, event)))
    on = _bound(there, body, event, levels, above=above)
    off = on and _bound(there, body, negation(event), levels, above=above)
    if on is None or off is None or on[0] is off[0]:
        return None
    step = on[0] * chance if off[0] is ZERO else on[0] * chance + off[0] * (1 - chance)
    return in_expectation(
        context, le(mean, step) if above else le(step, mean), [on[1], off[1]], (mean, chance)
    )


def one_sided(chance: Term) -> list[Term]:
    """For the probability that an absolute value is large, those of its two tails."""
    event = chance.args[0]
    if event.op not in ORDERS or (parts := ordered(event))[2].op != "Abs":
        return []
    small, relation, large = parts
    return [probability(call(relation, small, side)) for side in (large.args[0], -large.args[0])]


def own_moments(chance: Term) -> list[Term]:
    """Means that are not written, and that Markov's or Chebyshev's inequality would take for this event."""
    event = chance.args[0]
    sides = [side for side in event.args if side.varies] if event.op in ORDERS else []
    if len(sides) != 1:
        return []
    signed = sides[0].args[0] if sides[0].op == "Abs" else sides[0]
    return [call("Expectation", body) for body in (sides[0], signed**2)]


def moments_by_divisor(goal: Term) -> list[Term]:
    """Markov's inequality for `f(X)` divides by `f(t)`, so a power of `t + u` as divisor suggests f."""
    chance, _, bound = ordered(goal)
    if chance.op != "Probability" or chance.args[0].op not in ORDERS or bound.op != "div":
        return []
    level, _, random = ordered(chance.args[0])
    divisor = bound.args[1]
    is_shifted = divisor.op == "pow" and divisor.args[0].op == "add" and level in divisor.args[0].args
    return [call("Expectation", replace(divisor, level, random))] if is_shifted and level.free else []


def _tail_bound(context: Context, chance: Term, means: Sequence[Term]) -> Iterator[Fact]:
    """Markov's inequality solved for the probability, with a hypothesis's bound in place of the mean."""
    for mean in means:
        markov = split_on(context, chance, mean, above=False)
        if markov is None or (step := markov.formula.args[0]).op != "mul" or step.args[-1] is not chance:
            continue
        level = mul(*step.args[:-1])
        if (positive := context.at(Effort.ROUTINE).fact(gt(level, 0))) is None:
            continue
        compared = [(fact, ordered(fact)) for fact in context.facts if fact.op in (*ORDERS, "==")]
        bounds = [([Fact(fact)], large) for fact, (small, _, large) in compared if small is mean]
        reasons, size = next(iter(bounds), ([], mean))
        solved = le(chance, size / level)
        if proof := combine(context, solved, [markov, positive, *reasons], (level, size)):
            yield Fact(solved, proof)


def by_tail_bound(context: Context, goal: Term, means: Sequence[Term]) -> Proof | None:
    """An upper bound on one probability, from a moment of its random term or from one for each tail."""
    chance = ordered(goal)[0]
    if chance.op != "Probability":
        return None
    for fact in _tail_bound(context, chance, means):
        if proof := with_estimate(context, goal, chance, "<=", Estimate.shown_by(fact.formula.args[1], fact)):
            return proof
    tails = one_sided(chance)
    bounds = [fact for tail in tails for fact in islice(_tail_bound(context, tail, means), 1)]
    if len(bounds) < 2 or (both := in_expectation(context, le(chance, add(*tails)), [])) is None:
        return None
    total = add(*(fact.formula.args[1] for fact in bounds))
    return with_estimate(context, goal, chance, "<=", Estimate.shown_by(total, both, *bounds))
