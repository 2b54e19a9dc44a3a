"""A bound is put for a sum, an integral, a mean or a special function. It is proved only if it is of use."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import gt, lt
from symbolic_dkl.core.syntax.terms import (
    ONE,
    Term,
    call,
    infinity,
    mul,
    replace,
    substitute,
    subterms,
    term,
    var,
)
from symbolic_dkl.prover.engine.chain import Chain, Stuck, insist, unless_stuck
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.shapes import multiplicands, ordered, outer_subterms, without
from symbolic_dkl.prover.general.signs import positive

_MAX_DEPTH, _STEPS_FOR_ONE = 5, 2500
_BOUNDED = ("sin", "cos", "tanh", "atan", "erf")


@dataclass(frozen=True)
class Estimate:
    bound: Term
    # Adds lemmas from which the bound follows by linear arithmetic.
    justify: Callable[[Chain], object]
    strict: bool = False

    @staticmethod
    def shown_by(bound: Term, *lemmas: Fact) -> Estimate:
        return Estimate(bound, lambda chain: chain.add(*lemmas))


def with_some_estimate(
    context: Context, goal: Term, part: Term, estimates: Callable[[str], Iterable[Estimate]]
) -> Proof | None:
    """`estimates` gives terms that the part may be at most (for "<="), or at least (for ">=")."""
    for relation in helpful_relations(context, goal, part) if context.depth <= _MAX_DEPTH else ():
        for estimate in estimates(relation):
            context.spend(5)
            with context.search.at_most(_STEPS_FOR_ONE * max(context.effort - 1, 1)):
                if proof := with_estimate(context, goal, part, relation, estimate):
                    return proof
    return None


def helpful_relations(context: Context, goal: Term, part: Term) -> tuple[str, ...]:
    """Whether an upper bound on the part can help, or a lower bound."""
    s, (small, _, large) = context.fresh(var("s"), goal), ordered(goal)
    if slope := unless_stuck(lambda: derivative(replace(large - small, part, s), s)):
        positive = context.assuming(gt(s, 0))
        for relation in ("<=", ">="):
            if positive.quickly(call(relation, slope, 0)):
                return (relation,)
    return "<=", ">="


def with_estimate(
    context: Context, goal: Term, part: Term, relation: str, estimate: Estimate
) -> Proof | None:
    bounded = call(relation[0] if estimate.strict else relation, part, estimate.bound)
    easier = replace(call(goal.op[0] + "=", *goal.args) if estimate.strict else goal, part, estimate.bound)
    chain = Chain(context)
    with suppress(Stuck, Refused):
        insist(context.plausible(easier) and context.plausible(bounded))
        is_number = part.binders and not easier.free and not any(map(infinity, subterms(easier)))
        # Facts about means would only keep samples from being drawn.
        plain = (
            context
            if "random" in words(easier)
            else context.only(f for f in context.facts if "random" not in words(f))
        )
        chain.learn((plain.at(Effort.ROUTINE) if is_number else plain).deeper().fact(easier))
        estimate.justify(chain)
        chain.infer(bounded)
        chain.add(None if part in goal.args else positive(chain.context, part))
        chain.infer(goal)
        return chain.fact(goal).proof
    return None


def is_two_sided(goal: Term) -> bool:
    """Whether it is not monotone in its sums and integrals, for a `!=` or an `Abs`."""
    return goal.op == "!=" or any(side.op == "Abs" and side.binders for side in goal.args)


def by_one_side(context: Context, goal: Term) -> Proof | None:
    small, op, large = ordered(goal)
    if op == "!=":
        ways = [[lt(small, large)], [gt(small, large)]]
    elif small.op == "Abs" and small.binders:
        ways = [[call(op, side, large) for side in (small.args[0], -small.args[0])]]
    else:
        ways = [[call(op, small, side)] for side in (large.args[0], -large.args[0])]
    for lemmas in ways:
        if proofs := context.deeper().prove_each(lemmas):
            return context.at(Effort.ROUTINE).using([*map(Fact, lemmas, proofs)], goal)
    return None


def constant_bodies(
    inside: Context, body: Term, x: Term, ends: Sequence[Term], relation: str
) -> Iterator[Term]:
    """Constants that may bound a term in x: its values at the ends, and the end of its range."""
    yield from (substitute(body, {x: end}) for end in ends if not infinity(end))
    if isinstance(end := inside.ranges.of(body)[relation == "<="], Fraction) and end.denominator <= 1000:
        yield term(end)


def simpler_bodies(
    inside: Context, body: Term, x: Term, ends: Sequence[Term], relation: str
) -> Iterator[Term]:
    """The term with a part exchanged for a simpler one, or with a constant for one of its factors."""
    for part in reversed([part for part in outer_subterms(body) if x in part.free]):
        yield from (
            replace(body, part, other) for other in _simpler(part, x) if part is not body or part.op != "add"
        )
    factors = multiplicands(body)
    moving = [factor for factor in factors if x in factor.free]
    for factor in moving if moving[1:] else ():
        rest = without(factors, [factor])
        yield from (mul(c, *rest) for c in constant_bodies(inside, factor, x, ends, relation))


def _simpler(part: Term, x: Term) -> Sequence[Term]:
    if part.op in _BOUNDED or (part.op == "pow" and part.args[0].value == -1):
        return [ONE, -ONE] if part.op != "atan" else [term(2), term(-2)]
    match part.op:
        case "Min" | "Max":
            return part.args
        case "add":
            return [piece for piece in part.args if x in piece.free and piece.op != "neg"]
        case "floor" | "ceiling":
            return [part.args[0], part.args[0] + (1 if part.op == "ceiling" else -1)]
        case "log":
            return [part.args[0] - 1]
    return []
