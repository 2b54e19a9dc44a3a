"""Linearity, monotonicity and Fubini's theorem, one mean at a time: what stands under it may be anything."""

from collections.abc import Iterator
from functools import partial
from operator import is_

from symbolic_dkl.core.algebra.regrouping import PLAIN, is_finite_sum, written
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, body_at, call, fresh, make, subterms
from symbolic_dkl.core.theorems.expectations import Parts, combination, size
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.regrouping import as_goal, regrouped
from symbolic_dkl.prover.engine.shapes import linear_in, ordered, processes
from symbolic_dkl.prover.engine.subgoals import applied, first_part, shown
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.restating import Cell, Space, space_of
from symbolic_dkl.prover.general.chance.spaces import one_for_each_space
from symbolic_dkl.prover.general.estimates import estimated, known_bounds
from symbolic_dkl.prover.general.rewriting import Rewriter
from symbolic_dkl.prover.general.signs import positive

_LINEAR = ("mean_over", "conditional_mean")
_EXCHANGED = ("mean_over", "Expectation")


def under_one_mean(context: Context, goal: Term) -> Proof | None:
    """Compare what stands under the means over one space."""
    means = sorted((node for node in processes(goal) if node.op in _LINEAR), key=lambda node: -node.size)
    for model in one_for_each_space(means)[:2]:
        space = space_of(context, model)
        sides = [_sealed_side(space, side) for side in ordered(goal)[::2]]
        if sides[0] is None or sides[1] is None:
            continue
        events = tuple(eq(space.sealed(p, p.args[0]), 1) for p in certain_events(context, space))
        with context.search.at_most(context.search.steps * 3 // 4):
            fact = space.theorem(
                context, "monotonicity_almost_surely", sides[0], sides[1], ordered(goal)[1], events
            )
            if proof := as_goal(context, fact, goal):
                return proof
    return None


def almost_everywhere(context: Context, goal: Term) -> Proof | None:
    """Two means of means, whose bodies may exist almost everywhere alone."""
    if not all(side.op == "mean_over" for side in goal.args):
        return None
    return (
        under_one_mean(context, goal)
        if any(certain_events(context, space_of(context, goal.args[0])))
        else None
    )


def _sealed_side(space: Space, side: Term) -> Parts | None:
    parts, rest = linear_in(side, lambda node: node.op in _LINEAR and space.holds(node))
    constants = [weight for weight, _ in parts] + [rest]
    if any(space.holds(node) for constant in constants for node in subterms(constant)):
        return None
    if isinstance(space, Cell) and not all(space.is_known(c) for c in constants if c.varies):
        return None
    sealed = [(space.constant(weight), space.sealed(mean, mean.args[0])) for weight, mean in parts]
    rest = rest if rest is not ZERO or side.is_number else ZERO * side
    return (*sealed, *([(ONE, space.constant(rest))] if rest.value != 0 or not parts else []))


def certain_events(context: Context, space: Space) -> Iterator[Term]:
    """The probabilities that are known to be 1, as where a mean's body is defined almost everywhere."""
    for fact in context.facts:
        first = fact.args[0] if fact.op == "or" and len(fact.args) == 2 else fact
        chance = first.args[0] if first.op == "==" and first.args[1] is ONE else first
        if chance.op == "probability_over" and space.holds(chance):
            yield chance


def last_term_apart(context: Context, goal: Term) -> Proof | None:
    """In a conditional mean of a sum, all but the last term may be known."""
    means = [node for node in processes(goal) if node.op == "conditional_mean"]
    totals = {total: mean.args[1] for mean in means for total in processes(mean.args[0]) if total.op == "Sum"}

    def split(there: Context, total: Term) -> Fact | None:
        earlier = total.with_args((*total.args[:2], tidy(total.args[2] - 1)))
        are_known = [established(there, call("Known", part, totals[total])) for part in (earlier, total)]
        wanted = eq(total, earlier + body_at(total, total.args[2]))
        return shown(there, wanted) if are_known[0] and not are_known[1] else None

    finite = {total for total in totals if is_finite_sum(total) and total.varies}
    return Rewriter(split, finite.__contains__).on_goal(context, goal) if finite else None


def by_linearity(context: Context, goal: Term) -> Proof | None:
    return Rewriter(multiplied_out, lambda node: node.op in _LINEAR, rounds=3).on_goal(context, goal)


def sums_outside(context: Context, goal: Term) -> Proof | None:
    """Where there is a mean of a sum, and a sum of such means."""
    totals = [node for node in subterms(goal) if is_finite_sum(node)]
    laws = {node.args[1] for total in totals for node in subterms(total) if node.op in _LINEAR}

    def has_a_sum(node: Term) -> bool:
        return (
            node.op in _LINEAR and node.args[1] in laws and any(map(is_finite_sum, processes(node.args[0])))
        )

    step = partial(multiplied_out, expand=False)
    return Rewriter(step, has_a_sum, rounds=3).on_goal(context, goal) if laws else None


def multiplied_out(context: Context, mean: Term, *, expand: bool = True) -> Fact | None:
    """A mean of a combination or of a finite sum, as that of the means."""
    space = None if mean.op == "Expectation" else space_of(context, mean)
    parts = _parts(context, mean, space, expand=expand)
    if parts[1:] or (parts and (parts[0][0] is not ONE or not _moves(mean, parts[0][1], space))):
        if space is None:
            return first_part(applied(context, "linearity_of_expectation", mean.args[0], parts))
        sealed = tuple(
            (
                space.constant(c),
                space.sealed(mean, part) if _moves(mean, part, space) else space.constant(part),
            )
            for c, part in parts
        )
        return first_part(
            space.theorem(context, "linearity_of_expectation", space.sealed(mean, mean.args[0]), sealed)
        )
    total = mean.args[0]
    if (
        not is_finite_sum(total)
        or total.bound is None
        or any(_moves(mean, end, None) for end in total.args[1:])
    ):
        return None
    if space is None:
        return first_part(applied(context, "expectation_of_sum", total))
    k = fresh(total.bound, total, mean, *([mean.bound] if mean.bound else []))
    body = space.sealed(mean, body_at(total, k), frozenset({k}))
    ends = (space.constant(end) for end in total.args[1:])
    fact = first_part(space.theorem(context, "expectation_of_sum", make(total.op, (body, *ends), "", k)))
    return fact and regrouped(context, fact, eq(mean, fact.formula.args[1]))


def _moves(mean: Term, part: Term, space: Space | None) -> bool:
    """Whether the part varies under the mean."""
    if mean.bound is not None:
        return mean.bound in part.free
    return part.varies and not (isinstance(space, Cell) and space.is_known(part))


def _parts(context: Context, mean: Term, space: Space | None, *, expand: bool) -> Parts:
    """Constants, each with what it multiplies. A finite sum stays whole."""
    totals, rest = linear_in(mean.args[0], lambda node: is_finite_sum(node) and _moves(mean, node, space))
    if any(_moves(mean, weight, space) for weight, _ in totals):
        totals, rest = (), mean.args[0]
    if not expand or not _moves(mean, rest, space):
        return (*totals, *([] if rest is ZERO and totals else [(ONE, rest)]))
    found: dict[Term, Term] = {}
    for monomial, number in PLAIN.poly(rest).items():
        moving = tuple(power for power in monomial if _moves(mean, power[0], space) or not power[0].is_number)
        weight = written({tuple(power for power in monomial if power not in moving): number})
        part = written({moving: number / number})
        if part.op == "inner" and not all(_moves(mean, arg, space) for arg in part.args):
            fixed, part = sorted(part.args, key=lambda arg: _moves(mean, arg, space))
            weight = weight * fixed
        found[part] = found[part] + weight if part in found and found[part].kind == weight.kind else weight
    context.spend(len(found))
    parts = (*totals, *((weight, part) for part, weight in found.items()))
    return parts if not parts or same(combination(parts), mean.args[0]) else ()


def by_fubini(context: Context, goal: Term) -> Proof | None:
    """Where two means are nested in both orders, one order is made of them."""
    orders = list(dict.fromkeys(_orders(goal)))
    tests = [
        partial(_is_in_order, pair) for pair in orders if pair[::-1] in orders and pair[0] is not pair[1]
    ]
    nested = [node for node in subterms(goal) if _is_in_order((_law(node), _law(node)), node)]
    for test in (*tests, *(partial(is_, node) for node in nested[:1] if _has_its_mirror(node, nested))):
        with context.search.at_most(context.search.steps * 2 // 3):
            if proof := Rewriter(_exchanged, test).on_goal(context, goal):
                return proof
    return None


def _has_its_mirror(whole: Term, others: list[Term]) -> bool:
    inner = whole.args[0]
    mirror = inner.with_args((whole.with_args((inner.args[0], *whole.args[1:])), *inner.args[1:]))
    return not same(mirror, whole) and any(same(mirror, other) for other in others)


def _law(mean: Term) -> Term | None:
    return mean.args[-1] if mean.bound else None


def _orders(goal: Term) -> Iterator[tuple[Term | None, Term | None]]:
    for outer in (
        node for node in subterms(goal) if node.op in (*_EXCHANGED, "probability_over", "Probability")
    ):
        yield from ((_law(outer), _law(inner)) for inner in subterms(outer.args[0]) if inner.op in _EXCHANGED)


def _is_in_order(laws: tuple[Term | None, Term | None], node: Term) -> bool:
    is_nested = node.op in _EXCHANGED and node.args[0].op in _EXCHANGED
    return is_nested and (_law(node), _law(node.args[0])) == laws


def _exchanged(context: Context, whole: Term) -> Fact | None:
    inner = whole.args[0]
    points = [x for x in (whole.bound, inner.bound) if x is not None]
    if any(x in fact.free for x in points for fact in context.facts) or whole.bound is inner.bound:
        x = whole.bound and context.fresh(whole.bound, whole, *points)
        inner = inner if x is None else body_at(whole, x)
        y = inner.bound and context.fresh(inner.bound, inner, *points, *([x] if x else []))
        inner = inner if y is None else make(inner.op, (body_at(inner, y), inner.args[1]), "", y)
        other = make(whole.op, (inner, *whole.args[1:]), "", x)
    else:
        other = whole
    body = inner.args[0]
    bound = estimated(context, body, 1, known_bounds(context, whole)) if body.is_number else body
    lower = estimated(context, body, -1, known_bounds(context, whole)) if body.is_number else body
    majorants = [size(body)] if context.knows(_exists(other, size(body))) else []
    majorants += [body] if body.is_number and positive(context, body) else []
    majorants += [size(bound) + (0 if lower is body else size(lower))] if bound is not body else []
    majorants += [estimated(context, size(body), 1, known_bounds(context, whole))]
    for majorant in dict.fromkeys(majorants):
        if fact := first_part(applied(context, "fubini", other, majorant)):
            return regrouped(context, fact, eq(whole, fact.formula.args[1]))
    return None


def _exists(whole: Term, body: Term) -> Term:
    inner = whole.args[0]
    return call("Converges", whole.with_args((inner.with_args((body, *inner.args[1:])), *whole.args[1:])))
