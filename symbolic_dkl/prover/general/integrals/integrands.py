"""Integrals are compared by their integrands, piece by piece."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice, pairwise, permutations, product

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import between, disjuncts, ne
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, bind, body_at, call, var
from symbolic_dkl.core.theorems.sets import Parts
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import Matcher, same
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import (
    ORDERS,
    compares_numbers,
    linear_in,
    ordered,
    pointwise_parts,
    times,
)
from symbolic_dkl.prover.engine.subgoals import applied, first_part
from symbolic_dkl.prover.engine.universals import new_instances, uses_in
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.estimates import Bound, estimated, known_bounds
from symbolic_dkl.prover.general.extrema import by_way_of, exchanged
from symbolic_dkl.prover.general.integrals.convergence import opened, terms_of
from symbolic_dkl.prover.general.integrals.pieces import (
    cut,
    in_order,
    integrals_in,
    is_abstract,
    is_before,
    plainly,
    value_of,
)
from symbolic_dkl.prover.general.polarity import leanings
from symbolic_dkl.prover.general.signs import positive

_MOST_DEPTH, _STEPS_TO_MULTIPLY_OUT = 4, 300


def _is_integral(node: Term) -> bool:
    return node.op == "Integral"


def compared(context: Context, left: Parts, op: str, right: Parts) -> list[Fact] | None:
    """Two combinations of integrals over one rising range, each as one integral, and how those compare."""
    model = (left or right)[0][1]
    t, _ = opened(context, model, *(node for part in left + right for node in part))
    bodies = [add(*(times(c, body_at(integral, t)) for c, integral in side)) for side in (left, right)]
    wholes = [bind("Integral", t, body, *model.args[1:]) for body in bodies]
    facts = []
    for whole, parts in zip(wholes, (left, right), strict=True):
        if not (fact := applied(context, "integral_linearity", whole, parts)):
            return None
        facts.append(fact)
    there = context.having(facts)
    if op == "==":
        found = first_part(applied(there, "equal_bodies", *wholes))
    else:
        found = applied(there, "integrand_comparison", *wholes, op)
    values = (Fact(fact.formula.args[-1], fact.proof) for fact in facts)
    return [*values, Fact(found.formula, have(facts, found.proof))] if found else None


def of_one(context: Context, low: Term, high: Term) -> Fact | None:
    """The integral of 1 is the length."""
    t = context.fresh(var("t"), low, high)
    return value_of(applied(context, "fundamental_theorem", bind("Integral", t, ONE, low, high), t, t))


def by_integrands(context: Context, goal: Term, *lemmas: Term) -> Proof | None:
    """With the help of the lemmas, which are facts, or else of the hypotheses on integrals."""
    found = integrals_in(goal, *lemmas)
    if not any(map(is_abstract, found)) or not compares_numbers(goal) or context.depth > _MOST_DEPTH:
        return None
    stated = [f for f in lemmas or near(context.known.relations, goal, 1) if f.op != "!=" and integrals_in(f)]
    ends = [end for integral in found for end in integral.args[1:]]
    line = in_order(context, [*ends, *(end for other in integrals_in(*stated) for end in other.args[1:])])
    if not (line := line or in_order(context, ends)):
        return None
    stated = [f for f in stated if all(set(line) >= set(other.args[1:]) for other in integrals_in(f))]
    cuts = {i: fact for i in integrals_in(goal, *stated) if (fact := cut(context, i, line))}
    if stated and (proof := _taken_apart(context, goal, stated, cuts)):
        return proof
    for gap in islice(_gaps(context, goal, stated, cuts), 1 + 2 * context.effort):
        with context.search.at_most(context.search.steps * 2 // 3):
            if facts := _pointwise(context, gap, ordered(goal)[1]):
                return from_lemmas(context, goal, [*cuts.values(), *facts, *map(Fact, stated)], patient=True)
    return None


def _taken_apart(context: Context, goal: Term, stated: list[Term], cuts: dict[Term, Fact]) -> Proof | None:
    """By additivity and linearity alone."""
    lemmas = list(cuts.values())
    pieces = integrals_in(*(cuts[i].formula.args[1] if i in cuts else i for i in integrals_in(goal, *stated)))
    for piece in pieces:
        for parts in list(terms_of(context, piece))[-1:]:
            whole = context.briefly(_STEPS_TO_MULTIPLY_OUT, partial(_as_a_combination, parts=parts), piece)
            lemmas += filter(None, [whole])
    for integral in integrals_in(*pieces, *(lemma.formula for lemma in lemmas)):
        if integral.args[0] is ONE:
            lemmas += filter(None, [of_one(context, *integral.args[1:])])
    return from_lemmas(context, goal, [*lemmas, *map(Fact, stated)], patient=True) if lemmas else None


def _as_a_combination(context: Context, integral: Term, parts: Parts) -> Fact | None:
    return value_of(applied(context, "integral_linearity", integral, parts))


@dataclass(frozen=True)
class _Gap:
    """It stands for `left <= right + rest`, where the rest holds no integral."""

    left: Parts
    right: Parts
    rest: Term

    def less(self, weight: Term, other: _Gap) -> _Gap:
        left, right = (tuple((times(weight, c), i) for c, i in side) for side in (other.right, other.left))
        return _Gap(self.left + left, self.right + right, ZERO)


def _gap(relation: Term, cuts: dict[Term, Fact]) -> _Gap:
    for integral, fact in cuts.items():
        relation = exchanged(relation, integral, fact.formula.args[1])
    (left, a), (right, b) = (linear_in(side, _is_integral) for side in ordered(relation)[::2])
    return _Gap(left, right, PLAIN.form(b - a))


def _gaps(context: Context, goal: Term, stated: list[Term], cuts: dict[Term, Fact]) -> Iterator[_Gap]:
    """The goal, and the goal less such multiples of hypotheses as leave nothing but integrals."""
    own, others = _gap(goal, cuts), {fact: _gap(fact, cuts) for fact in stated}

    def may_use(fact: Term, weight: Term) -> bool:
        return fact.op == "==" or (goal.op != "==" and bool(positive(context, weight)))

    for fact, other in others.items() if own.rest is not ZERO else ():
        if other.rest is not ZERO and may_use(fact, weight := _quotient(context, own.rest, other.rest)):
            yield own.less(weight, other)
    equations = [other for fact, other in others.items() if fact.op == "==" and other.rest is not ZERO]
    if own.rest is not ZERO and equations[1:]:
        shares = ((_quotient(context, own.rest, other.rest) / len(equations), other) for other in equations)
        yield reduce(lambda gap, share: gap.less(*share), shares, own)
    yield own
    for fact, other in others.items() if own.rest is ZERO else ():
        if other.rest is ZERO:
            yield from (own.less(weight, other) for weight in (ONE, -ONE) if may_use(fact, weight))
    for first, second in permutations(others, 2) if own.rest is ZERO else ():
        if (
            others[first].rest is others[second].rest is not ZERO
            and may_use(first, ONE)
            and second.op == "=="
        ):
            yield own.less(ONE, others[first]).less(-ONE, others[second])


def _pointwise(context: Context, gap: _Gap, op: str) -> list[Fact] | None:
    """On each piece. The rest is spread evenly."""
    ranges = list(dict.fromkeys(integral.args[1:] for _, integral in gap.left + gap.right))
    lemmas, right = [], gap.right
    if gap.rest is not ZERO:
        lemmas = [fact for ends in ranges if (fact := of_one(context, *ends))]
        if len(lemmas) < len(ranges):
            return None
        height = _quotient(context, gap.rest, PLAIN.form(add(*(high - low for low, high in ranges))))
        right += tuple((height, unit.formula.args[0]) for unit in lemmas)
    for ends in ranges:
        small, large = (
            tuple(part for part in side if part[1].args[1:] == ends) for side in (gap.left, right)
        )
        if (found := compared(context, small, op, large)) is None:
            return None
        lemmas += found
    return lemmas


def _quotient(context: Context, value: Term, divisor: Term) -> Term:
    """Without a division if the divisor is a factor, since it may be 0."""
    guess = context.only([ne(divisor, 0)]).simplified(value / divisor, "factored")[0]
    return guess if same(guess * divisor, value) else value / divisor


def _thresholds(context: Context, integral: Term) -> Iterator[Term]:
    """Where a hypothesis on the integrand starts or stops to hold."""
    for fact in context.facts:
        if fact.op == "ForAll" and subjects(fact) & subjects(integral.args[0]):
            guards = (part for guard in disjuncts(fact.args[0])[:-1] for part in pointwise_parts(guard))
            sides = (
                side
                for guard in guards
                if guard.op in ORDERS and fact.bound in guard.args
                for side in guard.args
            )
            yield from (side for side in sides if fact.bound not in side.free)


def _by_a_slope(context: Context, body: Term, goal: Term) -> Iterator[Bound]:
    """A Lipschitz function is near its value at a point that the goal mentions."""
    for fact in (fact for fact in context.facts if fact.op == "Lipschitz"):
        uses = [use for use in uses_in(body) if use.name == fact.args[0].name and use.args[-1].is_number]
        for use, fixed in product(uses, (p for p in pointwise_parts(goal) if p.name == fact.args[0].name)):
            reach = fact.args[1] * call("Abs", use.args[-1] - fixed.args[-1])
            yield from (Bound(Matcher(frozenset()), use, side, fixed + side * reach) for side in (1, -1))


def _bounded(context: Context, goal: Term, integral: Term, direction: int) -> Term:
    """A guess at a larger (1) or smaller (-1) sum of integrals, by the bounds that hold on each piece."""
    (t, body), (low, high) = opened(context, integral), integral.args[1:]
    edges = (x for x in _thresholds(context, integral) if x not in (low, high))
    inner = [x for x in edges if is_before(context, low, x) and is_before(context, x, high)]
    pieces = []
    for start, end in pairwise(in_order(context, [low, *inner, high]) or [low, high]):
        inside = context.assuming(between(start, t, end, strictly=True))
        there = inside.assuming(*(fact.formula for fact in new_instances(inside, body)))
        bounds = known_bounds(there.only(fact for fact in there.known.relations if t in fact.free), body)
        bounds += _by_a_slope(context, body, goal)
        guess = estimated(inside, body, direction, sorted(bounds, key=lambda bound: is_abstract(bound.value)))
        if guess is body and body.op == "Probability":
            guess = ONE if direction > 0 else ZERO
        pieces.append(bind("Integral", t, guess, start, end))
    return add(*pieces)


def by_bounding_integrands(context: Context, goal: Term) -> Proof | None:
    if context.depth > 2 or not any(map(is_abstract, integrals_in(goal))):
        return None
    stronger = goal
    for node, direction in leanings(context, goal):
        is_rising = node.op == "Integral" and is_abstract(node) and is_before(context, *node.args[1:])
        if is_rising and not same(guess := _bounded(context, goal, node, direction), node):
            stronger = exchanged(stronger, node, guess)
    if stronger is goal or not (fact := plainly(context, stronger).deeper().fact(stronger)):
        return None
    proof = by_way_of(context.assuming(stronger).deeper(), goal, stronger)
    return proof and have([fact], proof)
