"""The order in which the methods are tried on a relation."""

from collections.abc import Callable, Iterator
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, call, replace
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.procedures.families import comparisons, double_sums, linearity, means
from symbolic_dkl.prover.procedures.families.ledger import Ledger
from symbolic_dkl.prover.procedures.families.merging import term_by_term
from symbolic_dkl.prover.procedures.families.reading import finite, linear_in, numeric_sums, pointwise_parts
from symbolic_dkl.prover.procedures.families.recurrences import along_the_sequence

_MAX_DEPTH = 6
_STEPS_FOR_A_SHORT_INDUCTION = 700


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
        yield _of_logarithms(ledger)
        yield from _routine(ledger)
        if goal.op in ORDERS and not context.depth and _has_recurrence(context):
            yield _by_a_short_induction(context, goal)
    elif context.effort > Effort.ROUTINE:
        may_induct = goal.op != "!=" and context.depth < 3
        is_recursive = _has_recurrence(context) or any(total.binders > 1 for total in written)
        if may_induct and is_recursive:
            yield _within_half(context, lambda: along_the_sequence(context.deeper(), goal))
        if has_sums:
            yield from _thorough(ledger)
        if may_induct and has_sums and not is_recursive:
            yield along_the_sequence(context.deeper(), goal)


def _within_half(context: Context, method: Callable[[], Proof | None]) -> Proof | None:
    with context.search.at_most(context.search.steps // 2):
        return method()
    return None


def _by_a_short_induction(context: Context, goal: Term) -> Proof | None:
    with context.search.at_most(_STEPS_FOR_A_SHORT_INDUCTION):
        return along_the_sequence(context.deeper(), goal)
    return None


def _of_logarithms(ledger: Ledger) -> Proof | None:
    """Beside a sum, the logarithm of a product is a sum too, and the two can be compared term by term."""
    context, goal = ledger.context, ledger.goal
    logged = [p for p in finite("Product", goal) if call("log", p) in pointwise_parts(goal)]
    equations = []
    for product in logged if numeric_sums(goal) else ():
        if law := ledger.derive("product_as_exponential", product):
            equations += [law, context.simplified(call("log", law.formula.args[1]))[1]]
    summed, back = context.rewritten(goal, equations)
    proof = _within_half(context, lambda: context.deeper().prove(summed)) if equations else None
    return proof and back(proof)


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
    context, goal = ledger.context, ledger.goal
    if goal.op != "==" and any(side.value is not None for side in goal.args):
        comparisons.written_signs(ledger)
        for product in finite("Product", goal):
            comparisons.sign(ledger, product)
        yield ledger.conclude()
    if goal.op in ORDERS and not context.depth and _divides_by_a_running_total(goal):
        return
    if goal.op in ORDERS:
        yield _within_half(context, lambda: _both_signs(ledger))
        yield _within_half(context, lambda: _under_a_logarithm(ledger))
    by_terms = partial(term_by_term, Ledger(context, goal), Effort.ROUTINE)
    by_lemmas = partial(_from_lemmas, ledger)
    # The square of a sum calls for Cauchy-Schwarz.
    squares = any(part.op == "pow" and part.args[0].op == "Sum" for part in pointwise_parts(goal))
    first, second = (by_lemmas, by_terms) if goal.op == "==" or squares else (by_terms, by_lemmas)
    if goal.op != "!=":
        yield _within_half(context, first)
    yield second() if goal.op != "!=" else by_lemmas()


def _divides_by_a_running_total(goal: Term) -> bool:
    """As adaptive step sizes do. Such a sum needs induction, which is for a greater effort."""
    return any(
        total.bound in inner.args[2].free
        for total in numeric_sums(goal)
        if total.args[0].op == "div"
        for inner in numeric_sums(total.args[0].args[1])
    )


def _from_lemmas(ledger: Ledger) -> Proof | None:
    return next(filter(None, _by_lemmas(ledger)), None)


def _by_lemmas(ledger: Ledger) -> Iterator[Proof | None]:
    linearity.expand_all(ledger, ledger.goal, *ledger.given())
    for total in linearity.simple_sums(ledger):
        comparisons.write_out(ledger, total)
    for product in finite("Product", ledger.goal, *ledger.given()):
        comparisons.exponentials(ledger, product)
    yield ledger.conclude(thoroughly=False)
    for methods in (
        (double_sums.exchange_orders, double_sums.diagonals, comparisons.shifts),
        (means.cauchy_schwarz,),
        (comparisons.absolute_values, comparisons.summed_hypotheses, comparisons.shifts),
        (comparisons.bounded_terms, comparisons.signs),
    ):
        for method in methods:
            method(ledger)
        yield ledger.conclude(thoroughly=False)
    yield ledger.conclude()


def _thorough(ledger: Ledger) -> Iterator[Proof | None]:
    context, goal = ledger.context, ledger.goal
    if goal.op in ORDERS:
        yield _within_half(context, lambda: _by_tangents(Ledger(context, goal)))
        yield _within_half(context, lambda: _both_signs(ledger))
    yield _within_half(context, lambda: _from_lemmas(ledger))
    if goal.op in ORDERS:
        yield _within_half(context, lambda: term_by_term(Ledger(context, goal), context.effort))


def _by_tangents(ledger: Ledger) -> Proof | None:
    for _ in means.tangents(ledger):
        linearity.expand_all(ledger, ledger.goal, *ledger.given())
        if proof := ledger.conclude():
            return proof
    return None


def _both_signs(ledger: Ledger) -> Proof | None:
    small, op, large = ordered(ledger.goal)
    if small.op != "Abs" or not numeric_sums(small):
        return None
    sides = [call(op, side, large) for side in (small.args[0], -small.args[0])]
    context = ledger.context.deeper()
    facts = [fact for side in sides if (fact := context.fact(side))]
    return context.at(Effort.QUICK).using(facts, ledger.goal) if len(facts) == 2 else None


def _under_a_logarithm(ledger: Ledger) -> Proof | None:
    """A bound on the logarithm of one sum is a bound on the sum."""
    small, op, large = ordered(ledger.goal)
    parts, rest = linear_in(large - small, lambda node: node.op == "log" and bool(numeric_sums(node)))
    if len(parts) != 1 or numeric_sums(rest):
        return None
    ((weight, logarithm),), context = parts, ledger.context
    if not (sign := context.at(Effort.QUICK).sign(weight)):
        return None
    level = call("exp", -rest / weight)
    bound = call(op, *(level, logarithm.args[0])[:: sign[0]])
    simple = context.simplified(level)
    if not ledger.learn(context.deeper().fact(replace(bound, level, simple[0]))):
        return None
    ledger.learn(simple[1])
    ledger.apply("monotone_function", logarithm, call("log", level))
    return ledger.conclude()


def _with_vectors(ledger: Ledger) -> Proof | None:
    """Put simple sums for the sums of vectors, and leave the rest to the algebra of vectors."""
    equations = linearity.expand_vectors(ledger)
    goal, back = ledger.context.rewritten(ledger.goal, [*map(Fact, equations)])
    if goal is ledger.goal:
        return None
    counts = (lemma for lemma in ledger.lemmas if lemma not in equations)
    proof = ledger.context.assuming(*counts).deeper().prove(goal)
    return ledger.closed(proof and back(proof))
