"""Sums over different ranges: shift their indices to agree, and split them where one or another ends."""

from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, order
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy, tidy_term
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.regrouping import equal, laws_for
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import summands
from symbolic_dkl.prover.engine.subgoals import applied, chained, first_part
from symbolic_dkl.prover.engine.universals import placed, uses_in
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
        others = (other for other in moved.values() if subjects(other) & subjects(total))
        if fact := _split(context, moved[total], {end for other in others for end in _span(other)}):
            pieces[total] = fact
    if not pieces:
        return None
    rewriter = Rewriter(lambda _, total: chained(shifts[total], pieces.get(total)), moved.__contains__)
    found = [fact and chained(fact, rewriter.equation(context, fact.formula.args[1])) for fact in sides]
    return restating(context, goal, found)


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
