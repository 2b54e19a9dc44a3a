"""How the probabilities of a few events are related."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from symbolic_dkl.core.syntax.logic import all_of, any_of, conjuncts, eq, ge, implies, le, negation
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, add, call
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.procedures.means import GUESS, for_an_outcome, in_expectation, probability

MAX_EVENTS = 6
MAX_CELLS = 24


def in_unit_interval(chance: Term) -> list[Fact]:
    proof = by("probability_as_expectation", chance).proof
    return [Fact(le(0, chance), proof), Fact(le(chance, 1), proof)]


def _laws(chances: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Statements about events, each with what follows for their probabilities."""
    for p in chances:
        yield p.args[0], ge(p, 1)
        yield negation(p.args[0]), le(p, 0)
    for p, q in permutations(chances, 2):
        yield implies(p.args[0], q.args[0]), le(p, q)
    for p, q in combinations(chances, 2):
        yield any_of(p.args[0], q.args[0]), ge(p + q, 1)
        yield negation(all_of(p.args[0], q.args[0])), le(p + q, 1)
    if len(chances) > 2:
        first, *others = chances
        yield implies(first.args[0], any_of(*(other.args[0] for other in others))), le(first, add(*others))


def inclusions(context: Context, chances: Sequence[Term]) -> list[Fact]:
    """Which events are sure or impossible, imply each other, cover all outcomes, or exclude each other."""
    there = for_an_outcome(context, *(chance.args[0] for chance in chances)).at(Effort.ROUTINE)
    found = []
    for pointwise, law in _laws(chances[:MAX_EVENTS]):
        if there.plausible(pointwise) and (reason := there.briefly(GUESS, Context.fact, pointwise)):
            found.append(in_expectation(context, law, [reason]))
    return [fact for fact in found if fact]


def partition(context: Context, chances: Sequence[Term]) -> list[Fact]:
    """Each probability as a sum over the cells into which all the events cut the outcomes."""
    if not 2 < len(chances) <= MAX_EVENTS:
        return []
    events = [chance.args[0] for chance in chances]
    there = for_an_outcome(context, *events).at(Effort.QUICK)
    cells: list[tuple[Term, ...]] = [()]
    empty: list[Fact] = []
    for event in events:
        halves, cells = [(*cell, half) for cell in cells for half in (event, negation(event))], []
        for cell in halves:
            if cell[1:] and (reason := there.fact(negation(all_of(*cell)))):
                empty.append(reason)
            else:
                cells.append(cell)
        if len(cells) > MAX_CELLS:
            return []
    masses = {cell: probability(call("and", *cell)) for cell in cells}
    laws = [eq(add(*masses.values()), 1)]
    for i, chance in enumerate(chances):
        laws.append(eq(chance, add(*(mass for cell, mass in masses.items() if cell[i] is events[i]))))
    facts = (in_expectation(context, law, empty) for law in laws)
    return [*filter(None, facts), *(in_unit_interval(mass)[0] for mass in masses.values())]


def products(context: Context, chances: Sequence[Term]) -> list[Fact]:
    """That independent events multiply."""
    independent = [fact for fact in context.facts if fact.op == "Independent"]
    events = [chance.args[0] for chance in chances[:MAX_EVENTS]] if independent else []
    pairs = list(combinations(events, 2))
    for parts in map(conjuncts, events):
        pairs += [(parts[i], all_of(*parts[i + 1 :])) for i in range(len(parts) - 1)]
    found = (_product(context, known, *pair) for pair in dict.fromkeys(pairs) for known in independent)
    return [fact for fact in found if fact]


def _product(context: Context, known: Term, first: Term, second: Term) -> Fact | None:
    left, right = indicator(first), indicator(second)
    independence = context.apply("independent_functions", known, call("Independent", left, right))
    if independence is None or all_of(first, second) in (TRUE, FALSE):
        return None
    p, q, both = map(probability, (first, second, all_of(first, second)))
    steps = [independence, by("probability_as_expectation", p), by("probability_as_expectation", q)]
    steps.append(by("independent_product", left, right))
    inner = context.having(steps)
    if (joint := in_expectation(inner, eq(both, call("Expectation", left * right)), [])) is None:
        return None
    equations = [Fact(part) for step in steps for part in conjuncts(step.formula) if part.op == "=="]
    proof = combine(inner, eq(both, p * q), [*equations, joint])
    return Fact(eq(both, p * q), have(steps, proof)) if proof else None
