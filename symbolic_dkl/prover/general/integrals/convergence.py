"""That an integral exists: as part of one that does, by continuity, or term by term."""

from collections.abc import Iterator

from symbolic_dkl.core.algebra.regrouping import PLAIN, written
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import continuous
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import gt, le
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    canonical,
    infinity,
    mul,
    subterms,
)
from symbolic_dkl.core.theorems.integrals import over
from symbolic_dkl.core.theorems.sets import Parts
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, by, cases, have, proof_of
from symbolic_dkl.prover.engine.regrouping import recalled, regrouped
from symbolic_dkl.prover.engine.shapes import multiplicands, summands, unquantified
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.engine.universals import uses_in, with_instances
from symbolic_dkl.prover.general.integrals.pieces import integrals_in, is_abstract, is_before

_STEPS_FOR_A_WAY = 500


def opened(context: Context, integral: Term, *avoid: Term) -> tuple[Term, Term]:
    """A new variable, and the integrand in it."""
    assert integral.bound is not None
    t = context.fresh(integral.bound, integral, *avoid)
    return t, body_at(integral, t)


def terms_of(context: Context, integral: Term) -> Iterator[Parts]:
    """The integrand as constants times simpler ones: as it is written, and then multiplied out."""
    t, body = opened(context, integral)
    seen: set[Parts] = {((ONE, bind("Integral", t, body, *integral.args[1:])),)}
    for terms in (summands(body), summands(written(PLAIN.poly(body)))):
        parts = []
        for factors in map(multiplicands, terms):
            moving = bind("Integral", t, mul(*(f for f in factors if t in f.free)), *integral.args[1:])
            parts.append((mul(*(f for f in factors if t not in f.free)), moving))
        if tuple(parts) not in seen:
            seen.add(tuple(parts))
            yield tuple(parts)


def integrable(context: Context, goal: Term) -> Proof | None:
    integral = goal.args[0]
    if integral.op != "Integral":
        return None
    (t, body), (low, high) = opened(context, integral), integral.args[1:]
    if not is_abstract(integral) and t in body.free:
        return None
    if proof := with_instances(context, goal, recalled):
        return proof
    if is_before(context, low, high):
        ways = (_as_a_part, _by_continuity, _as_a_tail, _term_by_term, _by_a_derivative, _as_monotone)
        found = (context.briefly(_STEPS_FOR_A_WAY * context.effort, way, integral) for way in ways)
        return proof_of(next(filter(None, found), None))
    if is_before(context, high, low):
        return proof_of(applied(context, "integral_reversal", integral))
    forward = context.assuming(le(low, high)).subgoal(goal)
    backward = forward and context.assuming(gt(low, high)).subgoal(goal)
    return forward and backward and cases(le(low, high), forward, backward)


def _as_a_part(context: Context, integral: Term) -> Fact | None:
    """Or as one that is known to exist, and the rest."""
    low, high = integral.args[1:]
    stated = (fact.args[0] for fact in context.facts if fact.op == "Converges")
    known = [
        i for i in stated if i.op == "Integral" and same(converges(over(i, low, high)), converges(integral))
    ]
    for other in known:
        turned = []
        if not is_before(context, *other.args[1:]):
            other = over(other, other.args[2], other.args[1])
            turned = [by("integral_reversal", other)]
        if fact := applied(
            context.assuming(converges(other)), "integral_restriction", other, low, high, then=_quickly
        ):
            return regrouped(context, Fact(fact.formula, have(turned, fact.proof)), converges(integral))
    for start, middle in (other.args[1:] for other in known):
        if start is low and middle is not high and is_before(context, low, middle):
            return applied(context, "integral_additivity", integral, middle)
    return None


def _quickly(context: Context, goal: Term) -> Proof | None:
    return proof_of(context.quickly(goal))


def _by_continuity(context: Context, integral: Term) -> Fact | None:
    t, body = opened(context, integral)
    return None if continuous(body, t) is FALSE else applied(context, "continuous_integrand", integral)


def _as_a_tail(context: Context, integral: Term) -> Fact | None:
    t, body = opened(context, integral)
    if body.op != "Probability" or body.args[0].op != ">" or body.args[0].args[1] is not t:
        return None
    value, (low, high) = body.args[0].args[0], integral.args[1:]
    if infinity(high):
        return at_values(context, "integration.tail.finite", X=value, a=low)
    return at_values(context, "integration.tail.finite_between", X=value, a=low, b=high)


def _term_by_term(context: Context, integral: Term) -> Fact | None:
    found = (applied(context, "integral_linearity", integral, parts) for parts in terms_of(context, integral))
    return next(filter(None, found), None)


def primitives(context: Context, formula: Term) -> list[tuple[Term, Term]]:
    """The functions, each after its variable, whose derivatives it or a related hypothesis mentions."""
    names = {use.name for use in uses_in(formula)}
    sources = (part for fact in context.facts if fact.op == "ForAll" for part, _ in unquantified(fact))
    related = (
        part for part in sources if part.op in RELATIONS and names & {use.name for use in uses_in(part)}
    )
    nodes = (node for source in (*integrals_in(formula), *related) for node in subterms(source))
    slopes = {
        canonical(node.with_args((node.args[0], ZERO))): node for node in nodes if node.op == "Derivative"
    }
    return [(slope.bound, slope.args[0]) for slope in slopes.values() if slope.bound and is_abstract(slope)]


def _by_a_derivative(context: Context, integral: Term) -> Fact | None:
    f, (a, b) = opened(context, integral), integral.args[1:]
    found = (
        at_values(context, "integration.antiderivative.finite", f=f, F=F, a=a, b=b)
        for F in primitives(context, integral)
    )
    return next(filter(None, found), None)


def _as_monotone(context: Context, integral: Term) -> Fact | None:
    names = {use.name for use in uses_in(integral)}
    compared = (part for fact in context.facts for part, bound in unquantified(fact) if bound[1:])
    if not any(names & {use.name for use in uses_in(part)} for part in compared):
        return None
    f, (a, b) = opened(context, integral), integral.args[1:]
    found = (
        at_values(context, name, f=f, a=a, b=b)
        for name in ("integration.monotone", "integration.monotone.increasing")
    )
    return next(filter(None, found), None)
