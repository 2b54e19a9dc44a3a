"""Sums over different ranges: shift their indices to agree, and split them where one or another ends."""

from collections.abc import Iterable
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, canonical, order
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy, tidy_term
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.regrouping import equal, laws_for
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import combination, linear_in, ordered, summands
from symbolic_dkl.prover.engine.subgoals import applied, chained, first_part, introduced
from symbolic_dkl.prover.engine.universals import placed, uses_in
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.rewriting import Rewriter, restating
from symbolic_dkl.prover.general.summing import finite_sums, short_length, written_out


def _span(total: Term) -> tuple[Term, Term]:
    """The index before the first, and the last."""
    return tidy(total.args[1] - 1), tidy(total.args[2])


def _offset(total: Term) -> Term:
    """The least c among the `a[k + c]` of its terms."""
    k = total.bound
    indices = (arg for use in uses_in(total.args[0]) for arg in use.args if arg.sort is Sort.INTEGER)
    shifts = (c for index in indices if k and k in index.free and k not in (c := tidy(index - k)).free)
    return min(shifts, key=lambda c: (c.value is None, c.value or 0), default=ZERO)


def _shifted(context: Context, total: Term, shift: Term) -> Fact | None:
    if shift.value == 0 or not (fact := first_part(by("change_of_index", total, 1, shift))):
        return None
    return chained(fact, equal(context, fact.formula.args[1], tidy_term(fact.formula.args[1])))


def by_writing_out(context: Context, goal: Term) -> Proof | None:
    return Rewriter(written_out, lambda node: short_length(node) is not None).on_goal(context, goal)


def by_shifting(context: Context, goal: Term) -> Proof | None:
    """Sums of one length are made to start where the first does."""
    spans = {total: _span(total) for total in finite_sums(goal)}

    def step(there: Context, total: Term) -> Fact | None:
        low, high = spans[total]
        start = next(a for a, b in spans.values() if tidy(b - a) is tidy(high - low))
        return _shifted(there, total, tidy(low - start))

    is_mixed = len(set(spans.values())) > 1
    return Rewriter(step, spans.__contains__).on_goal(context, goal) if is_mixed else None


def by_reflecting(context: Context, goal: Term) -> Proof | None:
    """A sum that runs through its families backwards is turned round."""

    def runs_backwards(node: Term) -> bool:
        indices = [i for use in uses_in(node) for i in use.args if node.bound in i.free and i.is_number]
        return bool(finite_sums(node) == [node] and indices) and all(
            node.bound and -node.bound in summands(i) for i in indices
        )

    def step(there: Context, total: Term) -> Fact | None:
        fact = by("change_of_index", total, -1, tidy(total.args[1] + total.args[2]))
        return chained(fact, equal(there, fact.formula.args[1], tidy_term(fact.formula.args[1])))

    return Rewriter(step, runs_backwards).on_goal(context, goal) if finite_sums(goal)[1:] else None


def by_splitting(context: Context, goal: Term) -> Proof | None:
    """Each term is summed on its own, at `a[k]`, so that a telescope cancels too."""
    if not finite_sums(goal) or context.depth > 2:
        return None
    laws = laws_for(context, goal)
    sides = [equal(context, side, laws.form(side)) for side in goal.args]
    totals = finite_sums(*(fact.formula.args[1] for fact in sides if fact))
    shifts = {total: _shifted(context, total, tidy(-_offset(total))) for total in totals}
    moved = {total: fact.formula.args[1] if fact else total for total, fact in shifts.items()}
    pieces = {}
    for total in totals:
        others = _comparable(context, moved[total], moved.values())
        if fact := _split(context, moved[total], {end for other in others for end in _span(other)}):
            pieces[total] = fact
    if not pieces:
        return None
    rewriter = Rewriter(lambda _, total: chained(shifts[total], pieces.get(total)), moved.__contains__)
    found = [fact and chained(fact, rewriter.equation(context, fact.formula.args[1])) for fact in sides]
    return restating(context, goal, found)


def by_common_terms(context: Context, goal: Term) -> Proof | None:
    """Sums of the very same terms cancel where their ranges overlap, so they need no closed form."""
    totals = finite_sums(goal) if context.depth <= 1 and not uses_in(goal) else []
    return by_splitting(context, goal) if len(set(map(_terms, totals))) < len(totals) else None


def _terms(total: Term) -> Term:
    return canonical(total.with_args((total.args[0], ZERO, ZERO)))


def range_by_range(context: Context, goal: Term) -> Proof | None:
    """Where a side has sums over adjoining ranges, the other is split alike and each range compared alone."""
    spans = {_span(total) for total in finite_sums(goal)}
    joints = {low for low, _ in spans} & {high for _, high in spans}
    if not joints or context.depth > 2:
        return None
    splits = (_split(context, total, joints) for total in finite_sums(goal))
    rest, back = context.rewritten(goal, [*filter(None, splits)])
    proof = _by_ranges(context, rest)
    return back(proof) if proof else None


def _by_ranges(context: Context, goal: Term) -> Proof | None:
    left, right = (linear_in(side, finite_sums(goal).__contains__)[0] for side in ordered(goal)[::2])
    spans = dict.fromkeys(_span(total) for _, total in left)
    if len(spans) < 2 or spans.keys() != {_span(total) for _, total in right}:
        return None
    lemmas = []
    for span in spans:
        sides = (combination(part for part in parts if _span(part[1]) == span) for parts in (left, right))
        compared = le(*sides)
        if not (proof := introduced(context.deeper(), compared)):
            return None
        lemmas.append(Fact(compared, proof))
    return from_lemmas(context, goal, lemmas)


def _comparable(context: Context, total: Term, totals: Iterable[Term]) -> list[Term]:
    """The sums of its own terms, and of those that a hypothesis on every index relates to them."""
    own = subjects(total)
    general = (subjects(fact) for fact in context.facts if fact.op == "ForAll")
    related = own.union(*(some for some in general if some & own))
    return [other for other in totals if subjects(other) & related or _terms(other) is _terms(total)]


def _split(context: Context, total: Term, ends: set[Term]) -> Fact | None:
    """At each of the ends that lies inside its range. Short pieces are written out."""
    low, high = _span(total)
    for end in sorted(ends - {low, high}, key=order):
        if placed(context, le(low, end)) and placed(context, le(end, high)):
            if not (fact := first_part(applied(context, "split_range", total, end))):
                continue
            pieces = fact.formula.args[1]
            inner = Rewriter(partial(_split, ends=ends - {end}), pieces.args.__contains__)
            return chained(fact, inner.in_arguments(context, pieces))
    return written_out(context, total)
