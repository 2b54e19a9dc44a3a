"""A mean is the integral of its tail."""

from collections.abc import Iterator

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import disjuncts, gt
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    infinity,
    mul,
    substitute,
    term,
    var,
)
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import equal
from symbolic_dkl.prover.engine.shapes import ORDERS, multiplicands, ordered, processes, without
from symbolic_dkl.prover.engine.subgoals import applied, chained
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.extrema import by_way_of, exchanged
from symbolic_dkl.prover.general.integrals.convergence import opened
from symbolic_dkl.prover.general.integrals.pieces import plainly, value_of
from symbolic_dkl.prover.general.polarity import leanings
from symbolic_dkl.prover.general.rewriting import Rewriter


def _above(chance: Term) -> tuple[Term, Term] | None:
    """The X and the t of `Probability(X > t)`."""
    if chance.op != "Probability" or chance.args[0].op not in ORDERS:
        return None
    level, _, value = ordered(chance.args[0])
    return None if level.varies else (value, level)


def _as_a_mean(context: Context, integral: Term) -> Fact | None:
    t, body = opened(context, integral)
    factors, (a, b) = multiplicands(body), integral.args[1:]
    chances = [
        (f, found[0]) for f in factors if (found := _above(f)) and found[1] is t and t not in found[0].free
    ]
    if not chances or infinity(a):
        return None
    (chance, value), suffix = chances[0], "" if infinity(b) else ".between"
    weight = mul(*without(factors, [chance]))
    ends = {"a": a} | ({} if infinity(b) else {"b": b})
    if ordered(chance.args[0])[1] == "<=":
        fact = at_values(context, "integration.ties" + suffix, g=(t, weight), X=value, **ends)
    elif weight is ONE:
        fact = at_values(context, "integration.tail" + suffix, X=value, **ends)
    else:
        exponents = (f.args[1] + 1 if f.op == "pow" else term(2) for f in factors if t in (f, *f.args[:1]))
        power = PLAIN.form(next(exponents, ONE))
        fact = at_values(context, "integration.tail.moment", X=value, p=power)
    if not fact or fact.formula.args[0].args[1:] != integral.args[1:]:
        return None
    step = equal(context, integral, fact.formula.args[0]) or scaled(context, integral, fact.formula.args[0])
    return step and chained(
        step,
        Rewriter(lambda *_: fact, {fact.formula.args[0]}.__contains__).equation(
            context, step.formula.args[1]
        ),
    )


def scaled(context: Context, integral: Term, other: Term) -> Fact | None:
    """The integral as a constant multiple of the other."""
    t, body = opened(context, integral, other)
    moving = (mul(*(f for f in multiplicands(side) if not _above(f))) for side in (body, body_at(other, t)))
    ratio = context.assuming(gt(t, 0)).simplified(call("div", *moving))[0]
    return (
        None
        if t in ratio.free
        else value_of(applied(context, "integral_linearity", integral, ((ratio, other),)))
    )


def _is_of_a_tail(node: Term) -> bool:
    return node.op == "Integral" and any(map(_above, multiplicands(node.args[0])))


def by_tails(context: Context, goal: Term) -> Proof | None:
    if any(map(_is_of_a_tail, processes(goal))):
        return Rewriter(_as_a_mean, _is_of_a_tail, rounds=1).on_goal(context, goal)
    return _from_a_bound_on_the_tail(context, goal) if goal.op in ORDERS and context.depth < 2 else None


def _tail_bounds(context: Context, value: Term, t: Term) -> Iterator[tuple[Term, list[Term]]]:
    """A term in t that a hypothesis puts above `Probability(value > t)`, and the levels to start from."""
    for fact in (fact for fact in context.facts if fact.op == "ForAll" and fact.bound and not fact.args[1:]):
        s = context.fresh(fact.bound or t, fact, t)
        *guards, last = disjuncts(body_at(fact, s)) or (fact,)
        if last.op not in ORDERS or not (found := _above(ordered(last)[0])):
            continue
        (tested, level), bound = found, ordered(last)[2]
        wanted = (
            call("sqrt", t)
            if value is tested**2 or tested.op == "Abs" and value is tested.args[0] ** 2
            else t
        )
        if wanted is t and value not in (tested, *tested.args[: tested.op == "Abs"]):
            continue
        for root in [wanted] if level is s else solutions(level, wanted, s)[:1]:
            edges = (
                side
                for guard in guards
                if guard.op in ORDERS and s in guard.args
                for side in guard.args
                if side is not s
            )
            starts = [substitute(level, {s: edge}) for edge in (*edges, *solutions(bound, ONE, s))]
            starts = [context.simplified(start if wanted is t else start**2)[0] for start in starts]
            yield substitute(bound, {s: root}), list(dict.fromkeys((*starts, ZERO)))


def _from_a_bound_on_the_tail(context: Context, goal: Term) -> Proof | None:
    means = [
        node for node, direction in leanings(context, goal) if node.op == "Expectation" and direction > 0
    ]
    t = context.fresh(var("t"), goal)
    for mean in means:
        for bound, starts in _tail_bounds(context, mean.args[0], t):
            for start in starts:
                with context.search.at_most(context.search.steps * 2 // 3):
                    if proof := _from_a_level(context.deeper(), goal, mean, t, bound, start):
                        return proof
    return None


def _from_a_level(
    context: Context, goal: Term, mean: Term, t: Term, bound: Term, start: Term
) -> Proof | None:
    area = bind("Integral", t, bound, start, OO)
    wanted = [converges(area), stronger := exchanged(goal, mean, start + area)]
    if (proofs := plainly(context, stronger).prove_each(wanted)) is None:
        return None
    there = context.assuming(*wanted)
    if not (fact := at_values(there, "integration.tail.bound", X=mean.args[0], a=start, g=(t, bound))):
        return None
    proof = from_lemmas(there, goal, [fact, Fact(stronger)]) or by_way_of(
        there.assuming(fact.formula), goal, stronger
    )
    return proof and have([*map(Fact, wanted, proofs), fact], proof)
