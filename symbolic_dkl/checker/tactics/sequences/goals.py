"""The order in which the methods are tried on a relation."""

from collections.abc import Iterator

from symbolic_dkl.checker.context import Context, Effort
from symbolic_dkl.checker.proofs import Fact
from symbolic_dkl.checker.shapes import ORDERS, ordered
from symbolic_dkl.checker.tactics.sequences import comparisons, linearity, means
from symbolic_dkl.checker.tactics.sequences.ledger import Ledger
from symbolic_dkl.checker.tactics.sequences.merging import term_by_term
from symbolic_dkl.checker.tactics.sequences.reading import finite, numeric_sums, pointwise_parts
from symbolic_dkl.checker.tactics.sequences.recurrences import along_the_sequence
from symbolic_dkl.checker.tactics.universals import uses_in
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.sorts import Sort
from symbolic_dkl.core.terms import Term, call

_MAX_DEPTH = 6


def about_families(context: Context, goal: Term) -> Proof | None:
    if context.depth > _MAX_DEPTH:
        return None
    ledger = Ledger(context, goal)
    return next(filter(None, _attempts(ledger)), None)


def _attempts(ledger: Ledger) -> Iterator[Proof | None]:
    context, goal = ledger.context, ledger.goal
    if any(total.sort is Sort.VECTOR for total in finite("Sum", goal)):
        yield _with_vectors(ledger)
    if goal.args[0].sort is Sort.VECTOR:
        return
    written = finite("Sum", goal) + finite("Product", goal)
    given = finite("Sum", *ledger.given()) + finite("Product", *ledger.given())
    has_sums = any(map(uses_in, written)) or (any(map(uses_in, given)) and bool(written or not context.depth))
    convex = [f for f in context.facts if f.op == "Convex" and _mentions(goal, f.args[0].name)]
    if convex:
        for fact in convex:
            means.jensen(ledger, fact)
        yield ledger.conclude()
    if context.effort is Effort.ROUTINE and has_sums:
        yield from _routine(ledger)
    elif context.effort > Effort.ROUTINE:
        if has_sums:
            yield from _thorough(ledger)
        if goal.op != "!=" and context.depth < 3 and (has_sums or _has_recurrence(context)):
            yield along_the_sequence(context.deeper(), goal)


def _mentions(goal: Term, name: str) -> bool:
    return any(use.name == name for use in uses_in(goal))


def _has_recurrence(context: Context) -> bool:
    """Whether a universal fact speaks of one family at two indices."""
    for fact in (fact for fact in context.facts if fact.op == "ForAll"):
        names = [use.name for use in uses_in(fact) if fact.bound in use.free]
        if len(set(names)) < len(names):
            return True
    return False


def _routine(ledger: Ledger) -> Iterator[Proof | None]:
    goal = ledger.goal
    if goal.op != "==" and any(side.value is not None for side in goal.args):
        comparisons.written_signs(ledger)
        for product in finite("Product", goal):
            comparisons.sign(ledger, product)
        yield ledger.conclude()
    if goal.op in ORDERS:
        yield _both_signs(ledger)
        yield term_by_term(Ledger(ledger.context, goal), Effort.ROUTINE)
    yield from _by_lemmas(ledger)
    if goal.op == "==":
        yield term_by_term(Ledger(ledger.context, goal), Effort.ROUTINE)


def _by_lemmas(ledger: Ledger) -> Iterator[Proof | None]:
    linearity.expand_all(ledger, ledger.goal, *ledger.given())
    for total in linearity.simple_sums(ledger):
        comparisons.write_out(ledger, total)
    for product in finite("Product", ledger.goal, *ledger.given()):
        comparisons.exponentials(ledger, product)
    yield ledger.conclude(thoroughly=False)
    for methods in (
        (linearity.exchange_orders, comparisons.shifts),
        (comparisons.absolute_values, comparisons.summed_hypotheses, comparisons.shifts),
        (comparisons.bounded_terms, comparisons.signs),
    ):
        for method in methods:
            method(ledger)
        yield ledger.conclude()


def _thorough(ledger: Ledger) -> Iterator[Proof | None]:
    context, goal = ledger.context, ledger.goal
    if goal.op not in ORDERS:
        return
    if any(part.op in ("pow", "sqrt", "mul", "div") and numeric_sums(part) for part in pointwise_parts(goal)):
        with context.search.at_most(context.search.steps // 3):
            linearity.expand_all(ledger, goal, *ledger.given())
            means.cauchy_schwarz(ledger)
        yield ledger.conclude()
    for _ in means.tangents(other := Ledger(context, goal)):
        linearity.expand_all(other, goal, *other.given())
        yield other.conclude()
    yield _both_signs(ledger)
    proof = None
    with context.search.at_most(context.search.steps // 3):
        proof = term_by_term(Ledger(context, goal), context.effort)
    yield proof
    with context.search.at_most(context.search.steps // 3):
        proof = next(filter(None, _by_lemmas(ledger)), None)
    yield proof


def _both_signs(ledger: Ledger) -> Proof | None:
    small, op, large = ordered(ledger.goal)
    if small.op != "Abs" or not numeric_sums(small):
        return None
    sides = [call(op, side, large) for side in (small.args[0], -small.args[0])]
    context = ledger.context.deeper()
    facts = [fact for side in sides if (fact := context.fact(side))]
    return context.at(Effort.QUICK).using(facts, ledger.goal) if len(facts) == 2 else None


def _with_vectors(ledger: Ledger) -> Proof | None:
    """Put simple sums for the sums of vectors, and leave the rest to the algebra of vectors."""
    equations = linearity.expand_vectors(ledger)
    goal, back = ledger.context.rewritten(ledger.goal, [*map(Fact, equations)])
    if goal is ledger.goal:
        return None
    counts = (lemma for lemma in ledger.lemmas if lemma not in equations)
    proof = ledger.context.assuming(*counts).deeper().prove(goal)
    return ledger.closed(proof and back(proof))
