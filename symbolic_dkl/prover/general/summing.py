"""Lemmas from adding up: a hypothesis over a range, a telescope, and Cauchy-Schwarz."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product

from symbolic_dkl.core.algebra.regrouping import PLAIN, is_finite_sum
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, in_range, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    canonical,
    substitute,
    var,
)
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy, tidy_fact, tidy_term
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.regrouping import recalled
from symbolic_dkl.prover.engine.shapes import compares_numbers, multiplicands, ordered, processes
from symbolic_dkl.prover.engine.subgoals import applied, at_point, first_part
from symbolic_dkl.prover.engine.universals import uses_in, with_instances
from symbolic_dkl.prover.engine.worlds import seems_false
from symbolic_dkl.prover.general.signs import positive

_MOST_HYPOTHESES, _MOST_SUMS, _MOST_WRITTEN_OUT, _STEPS = 6, 8, 9, 250


def finite_sums(*nodes: Term) -> list[Term]:
    """The outermost ones between integer ends."""
    finite = (node for node in processes(*nodes) if node.op == "Sum" and is_finite_sum(node))
    return [total for total in finite if all(end.sort is Sort.INTEGER for end in total.args[1:])]


def short_length(node: Term) -> int | None:
    """The number of terms of a sum or a product, if it is fixed and small."""
    if node.op not in ("Sum", "Product") or any(end.sort is not Sort.INTEGER for end in node.args[1:]):
        return None
    length = PLAIN.form(node.args[2] - node.args[1] + 1).value
    return None if length is None or length > _MOST_WRITTEN_OUT else max(int(length), 0)


def written_out(context: Context, total: Term) -> Fact | None:
    if (length := short_length(total)) is None:
        return None
    return (
        applied(context, "written_out", total, length) if length else applied(context, "empty_range", total)
    )


def by_range(totals: Iterable[Term]) -> list[list[Term]]:
    groups: dict[tuple[Term, ...], list[Term]] = {}
    for total in {canonical(total): total for total in totals}.values():
        groups.setdefault(tuple(map(tidy, total.args[1:])), []).append(total)
    return list(groups.values())


def _index_for(context: Context, totals: Sequence[Term]) -> tuple[Context, Term]:
    k = context.fresh(var("k", Sort.INTEGER), *totals)
    about = call("and", TRUE, *(eq(total, total) for total in totals))
    return at_point(context, k, about, in_range(totals[0], k))[0], k


def summed_hypotheses(context: Context, nodes: Sequence[Term]) -> Iterator[Fact]:
    """What is given at each index of a sum, added up. A bare sign is left to the driver of signs."""
    for totals in by_range(finite_sums(*nodes)):
        inside, k = _index_for(context, totals)
        new = (
            tidy_term(fact) for fact in inside.facts[len(context.facts) :] if uses_in(fact) and k in fact.free
        )
        usable = (
            f for f in new if compares_numbers(f) and f.op != "!=" and (f.size > 4 or ZERO not in f.args)
        )
        for small, op, large in map(ordered, islice(usable, _MOST_HYPOTHESES)):
            sums = [bind("Sum", k, side, *totals[0].args[1:]) for side in (small, large)]
            if fact := applied(
                context.at(Effort.ROUTINE), "termwise", *sums, "<=" if op == "<" else op, then=_given
            ):
                yield first_part(fact) or fact


def _given(context: Context, goal: Term) -> Proof | None:
    return recalled(context, goal) or with_instances(
        context, goal, lambda there, _: there.at(Effort.QUICK).prove(goal)
    )


def telescope(context: Context, model: Term, k: Term, potential: Term) -> Fact | None:
    """The sum of the potential's steps over the model's range is the difference of its ends."""
    steps = bind("Sum", k, tidy_term(substitute(potential, {k: k + 1})) - potential, *model.args[1:])
    fact = applied(context, "telescoping", steps, potential, "==")
    return fact and tidy_fact(context, fact)


def telescopes(context: Context, nodes: Sequence[Term]) -> Iterator[Fact]:
    """Where one sum has the terms of another, at the next index."""
    for totals in by_range(finite_sums(*nodes)):
        k = context.fresh(var("k", Sort.INTEGER), *totals)
        bodies = {PLAIN.form(body_at(total, k)) for total in totals}
        for total in (total for total in totals if uses_in(total) and total.is_number):
            if PLAIN.form(body_at(total, k + 1)) in bodies - {PLAIN.form(body_at(total, k))}:
                yield from filter(None, [telescope(context, total, k, body_at(total, k))])


def cauchy_schwarz(context: Context, nodes: Sequence[Term]) -> Iterator[Fact]:
    """For three sums, one of which may count the terms, if c**2 <= a*b between their terms."""
    for totals in by_range(total for total in finite_sums(*nodes) if total.is_number):
        inside, k = _index_for(context, totals)
        sums = {body_at(total, k): total for total in totals[:_MOST_SUMS]}
        sums.setdefault(ONE, totals[0].with_args((ONE, *totals[0].args[1:])))
        signed = [body for body in sums if positive(inside, body)]
        for (a, b), c in product(combinations(signed, 2), sums):
            names = set(uses_in(a * b))
            if c not in (a, b) and (set(uses_in(c)) == names or c is ONE) and _is_sharp(inside, c, a * b):
                yield from filter(
                    None, [context.briefly(_STEPS * context.effort, _of_three, (sums[c], sums[a], sums[b]))]
                )


def _of_three(context: Context, totals: tuple[Term, ...]) -> Fact | None:
    return applied(context, "cauchy_schwarz_for_sums", *totals)


def _is_sharp(context: Context, root: Term, square: Term) -> bool:
    """Only an inner product is worth the loss of an inequality between the terms."""
    has_angle = any(factor.op == "inner" for factor in multiplicands(root))
    return not seems_false(context, (le if has_angle else eq)(root**2, square))


def _is_a_sequence(use: Term) -> bool:
    return use.op == "index" or all(arg.sort is Sort.INTEGER for arg in use.args)


def recurring(context: Context) -> set[str]:
    """The families that a universal fact has at two indices."""
    universals = (fact for fact in context.facts if fact.op == "ForAll")
    uses = (
        [use.name for use in uses_in(fact) if fact.bound in use.free and _is_a_sequence(use)]
        for fact in universals
    )
    return {name for names in uses for name in names if names.count(name) > 1}
