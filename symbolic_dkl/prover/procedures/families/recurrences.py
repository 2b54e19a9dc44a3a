"""Induction along a sequence. It stops at the goal's index, so hypotheses up to there serve every case."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import ge
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, add, call, canonical, replace, term, variables
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy, tidy_goal
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, have
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, summands
from symbolic_dkl.prover.engine.universals import new_instances, uses_in
from symbolic_dkl.prover.general.abstraction import with_names
from symbolic_dkl.prover.general.bounded_induction import BoundedInduction
from symbolic_dkl.prover.procedures.families.comparisons import sign, write_out
from symbolic_dkl.prover.procedures.families.ledger import Ledger, with_instances
from symbolic_dkl.prover.procedures.families.reading import finite, linear_in, pointwise_parts, span, term_at

_BUSY = "in an induction"


def along_the_sequence(context: Context, goal: Term) -> Proof | None:
    memory = context.search.memory
    if memory.get(_BUSY):
        return None
    memory[_BUSY] = True
    try:
        for n in _counters(goal)[:2]:
            for start in _starts(context, goal, n):
                for claim in (*_stronger(goal, n), goal):
                    with context.search.at_most(context.search.steps // 2):
                        fact = _up_to(context, claim, n, start)
                        if fact and (
                            proof := ASSUMPTION if claim is goal else _weakened(context, claim, goal)
                        ):
                            return have([fact], proof)
    finally:
        memory[_BUSY] = False
    return None


def _totals(formula: Term) -> list[Term]:
    return finite("Sum", formula) + finite("Product", formula)


def _counters(goal: Term) -> list[Term]:
    places = [total.args[2] for total in _totals(goal)] + [i for use in uses_in(goal) for i in use.args]
    return [n for n in variables(*places) if n in goal.free and n.sort is Sort.INTEGER and not n.random]


def _starts(context: Context, goal: Term, n: Term) -> list[Term]:
    """The least value that the facts allow, which may be another variable."""
    bounds = (ordered(fact) for fact in context.known.relations if fact.op in ORDERS)
    starts = [low for low, _, high in bounds if high is n and low.op == "var" and low.sort is Sort.INTEGER]
    least = context.ranges.of(n).low
    return [low for low in starts if low in goal.free] or (
        [] if isinstance(least, float) else [term(int(least))]
    )


def _stronger(goal: Term, n: Term) -> Iterator[Term]:
    """Summation by parts: what the last term takes away is kept for the next term, which adds it again."""
    if goal.op not in ORDERS:
        return
    small, op, large = ordered(goal)
    for weight, total in linear_in(small, lambda node: node.op == "Sum" and tidy(node.args[2]) is n)[0]:
        following = tidy(n + 1)
        ahead = [
            part
            for part in summands(linear_in(term_at(total, n), lambda _: False)[1])
            if any(following in use.args for use in uses_in(part))
        ]
        if ahead:
            yield call(op, small - weight * add(*ahead), large)


def _weakened(context: Context, claim: Term, goal: Term) -> Proof | None:
    ledger = Ledger(context, goal)
    ledger.learn(Fact(claim))
    return ledger.conclude()


def _up_to(context: Context, goal: Term, n: Term, start: Term) -> Fact | None:
    induction = BoundedInduction(context, goal, n, start)
    reached = context.quickly(ge(n, start))
    base = reached and _unfolded(context, induction.first, None)
    step = base and _unfolded(induction.inside, induction.following, induction.here)
    proof = induction.conclude(reached, base, step) if reached and base and step else None
    return Fact(goal, proof) if proof else None


def _unfolded(context: Context, case: Term, previous: Term | None) -> Proof | None:
    """A case, with the last term of each sum split off; or the first case, with its sums written out."""
    case, back = tidy_goal(context, case)
    ledger = Ledger(context, case)
    earlier = previous and ledger.learn(Fact(previous))
    kept = {canonical(total) for total in _totals(earlier)} if earlier else set()
    steps = [back]
    for _ in range(3):
        totals = [part for part in pointwise_parts(case) if part.op in ("Sum", "Product")]
        found = (_shorter(ledger, total, earlier) for total in totals if canonical(total) not in kept)
        case, unwind = context.rewritten(case, [Fact(equation) for equation in found if equation])
        steps.append(unwind)
    if not (proof := ledger.follows(case)):
        for total in _totals(earlier) if earlier else ():
            sign(ledger, total)
        proof = _by_the_prover(ledger, case, earlier)
    for step in reversed(steps[1:]):
        proof = proof and step(proof)
    proof = ledger.closed(proof)
    return proof and back(proof)


def _shorter(ledger: Ledger, total: Term, earlier: Term | None) -> Term | None:
    if earlier is None:
        return write_out(ledger, total)
    is_longer = any(
        canonical(total.with_args((total.args[0], *span(old)))) is canonical(old) for old in _totals(earlier)
    )
    return ledger.apply("last_term", total) if is_longer else None


def _by_the_prover(ledger: Ledger, case: Term, earlier: Term | None) -> Proof | None:
    """Lead from the earlier case to this one through an inequality in which fewer things are unknown."""
    context = ledger.context
    with context.search.at_most(context.search.steps // 3):
        if proof := ledger.follows(case, thoroughly=True):
            return proof
    if earlier and earlier.op in ORDERS:
        for link in _links(ledger, case, earlier):
            if (proof := ledger.follows(case, link)) and (shown := _about_numbers(ledger, link, earlier)):
                return have([Fact(link, shown)], proof)
    if not case.binders:
        return with_instances(context.assuming(*ledger.lemmas), case, context.effort)
    return None


def _links(ledger: Ledger, case: Term, earlier: Term) -> Iterator[Term]:
    """This case, with a quantity exchanged for the bound that the earlier case gives it."""
    small, _, large = ordered(earlier)
    for side, bound in ((small, large), (large, small)):
        same = [part for part in pointwise_parts(case) if canonical(part) is canonical(side)]
        if same and uses_in(side):
            yield replace(case, same[0], bound)
    (left, op, right) = ordered(case)
    yield call(op, left - small, right - large)


def _about_numbers(ledger: Ledger, link: Term, earlier: Term) -> Proof | None:
    context = ledger.context.assuming(
        *(lemma for lemma in ledger.lemmas if lemma.op != "==" and lemma is not earlier)
    )
    if not link.binders:
        return with_instances(context, link, context.effort)
    instances = new_instances(context, link)
    known = context.assuming(*(fact.formula for fact in instances))
    simple, back = known.rearranged(link, "cleared")
    proof = with_names(known.only(known.known.relations), simple, _totals(simple))
    return proof and have(instances, back(proof))
