"""Inequalities from derivatives: the goal holds at an anchor, and only gets truer away from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import MIRRORED, disjuncts, ge, gt, le, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import (
    ONE,
    PI,
    ZERO,
    E,
    Term,
    body_at,
    call,
    replace,
    term,
    var,
    variables,
)
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.arithmetic import atoms, combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, cases, for_any, have
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import grouped, multiplicands, ordered, outer_subterms, summands
from symbolic_dkl.prover.general.signs import signed

_INVERSES = ("log", "atan", "asin", "erf")
_ATTEMPTS = {Effort.THOROUGH: 2, Effort.EXHAUSTIVE: 4}


@dataclass(frozen=True)
class Plan:
    """Show `f op 0`, by moving x to the anchor."""

    f: Term
    op: str
    x: Term
    anchor: Term
    # Lower is more promising.
    cost: int


def derivatives(context: Context, goal: Term) -> Proof | None:
    if not is_elementary(goal) or not goal.free or not context.samples.points or goal.size > 400:
        return None
    if not any(atom.free for atom in atoms(goal)) and not any(
        t.op in ("sqrt", "pow") for t in outer_subterms(goal)
    ):
        return None
    plans = sorted(_plans(context, goal), key=lambda plan: plan.cost)
    for plan in plans[: _ATTEMPTS[context.effort]]:
        with context.search.at_most(context.search.steps * 2 // 3):
            shown = _from_anchor(context, plan)
            fact = shown and Fact(call(plan.op, plan.f, 0), shown)
            if fact and (proof := conclude(context, goal, fact)):
                return proof
    return None


def conclude(context: Context, goal: Term, fact: Fact) -> Proof | None:
    return combine(context, goal, [fact], goal.args) or context.at(Effort.ROUTINE).using([fact], goal)


def sign_forms(context: Context, goal: Term, x: Term) -> Iterator[tuple[Term, str]]:
    """Functions whose sign decides the goal: as written, cleared, and divided to simplify the derivative."""
    small, op, large = ordered(goal) if goal.op != "==" else (goal.args[0], "==", goal.args[1])
    yield large - small, MIRRORED[op]
    simple = context.rearranged(goal, "factored")[0]
    if simple.op not in RELATIONS or simple.op == "==":
        return
    f, op = (simple.args[0], simple.op) if simple.op[0] == ">" else (-simple.args[0], MIRRORED[simple.op])
    f = context.simplified(f)[0]
    yield f, op
    inverses = grouped(f, lambda factor: factor.op in _INVERSES and x in factor.free)
    divisors = [weight for key, weight in inverses.items() if key is not ONE and x in weight.free]
    divisors += [
        key for key in grouped(f, lambda factor: factor.op == "exp" and x in factor.free) if key is not ONE
    ]
    for divisor in list(dict.fromkeys(divisors))[:3]:
        if known := signed(context.at(Effort.QUICK), divisor, strict=True):
            yield context.simplified(f / (divisor if known[0] > 0 else -divisor))[0], op


def _difficulty(slope: Term, x: Term) -> int:
    """Roughly, how many more differentiations its sign will take."""
    moving = [atom for atom in atoms(slope) if x in atom.free]
    if slope.args and len(summands(slope.args[0])) == 2 and moving and moving[0].op == "exp":
        return 20
    return 30 * len(moving) + min(slope.size // 4, 25)


def _plans(context: Context, goal: Term) -> Iterator[Plan]:
    for x in variables(goal)[:5]:
        seen = set()
        for f, op in sign_forms(context, goal, x):
            slope = context.simplified(derivative(f, x), "factored")[0]
            if slope in seen or x not in f.free:
                continue
            seen.add(slope)
            unsigned = context.rearranged(ge(slope, 0), "factored")[0]
            for rank, anchor in enumerate(anchors_for(context, x, slope, f)):
                if _is_promising(context, f, op, x, slope, anchor):
                    at_anchor = context.simplified(replace(f, x, anchor), "factored")[0]
                    cost = (
                        _difficulty(unsigned, x) + min(4 * at_anchor.size, 60) + min(anchor.size, 15) + rank
                    )
                    yield Plan(f, op, x, anchor, cost)
                    break


def _roots(context: Context, factor: Term, x: Term) -> tuple[Term, ...]:
    if (found := solutions(factor, ZERO, x)) or len(parts := summands(factor)) != 2:
        return found
    # Two products meet where their logarithms do.
    first, second = (call("log", call("Abs", part)) for part in parts)
    return solutions(context.simplified(first - second)[0], ZERO, x)


def anchors_for(context: Context, x: Term, slope: Term, f: Term) -> list[Term]:
    found: list[Term] = []
    for fact in context.known.relations:
        if x in fact.free and fact.op != "==" and is_elementary(fact):
            found += solutions(fact.args[0], fact.args[1], x)[:2]
    low, high, _, _ = context.ranges.of(x)
    found += [term(end) for end in (low, high) if isinstance(end, Fraction) and end.denominator < 1000]
    for factor in multiplicands(slope):
        if x in factor.free and factor.op != "div":
            found += (context.simplified(root, "together")[0] for root in _roots(context, factor, x)[:2])
    found += [ZERO, ONE, *(v for v in variables(f) if v is not x), -ONE, term(Fraction(1, 2)), E, PI / 2, PI]
    return list(dict.fromkeys(found))


def _is_promising(context: Context, f: Term, op: str, x: Term, slope: Term, anchor: Term) -> bool:
    context.spend(6)
    at_anchor = replace(f, x, anchor)
    values = context.samples.values(at_anchor)
    if not values or len(values) < len(context.samples.points) or any(value < 0 for value in values):
        return False
    if op == "==":
        return context.samples.signs(at_anchor) == {0}
    for share in (ONE, term(Fraction(1, 2)), term(Fraction(1, 17))):
        on_the_way = replace(slope, x, anchor + share * (x - anchor)) if share is not ONE else slope
        if not context.plausible(ge(on_the_way * (x - anchor), 0)):
            return False
    return True


def _from_anchor(context: Context, plan: Plan) -> Proof | None:
    x, anchor = plan.x, plan.anchor
    at_anchor, wanted = replace(plan.f, x, anchor), call(plan.op, plan.f, 0)
    inner = context.deeper()
    start = (
        inner.fact(gt(at_anchor, 0)) if plan.op == ">" and context.samples.signs(at_anchor) == {1} else None
    )
    strictly = plan.op == ">" and start is None
    start = start or inner.fact(call(">=" if strictly else plan.op, at_anchor, 0))
    if start is None:
        return None

    def on_one_side(side: Context, above: bool) -> Proof | None:
        relation = "==" if plan.op == "==" else (">" if above else "<") + ("" if strictly else "=")
        change = mean_value(side, plan.f, x, *((anchor, x) if above else (x, anchor)), relation)
        return combine(side, wanted, [start, change], (plan.f, at_anchor)) if change else None

    for above, relation in ((True, ge), (False, le)):
        if context.at(Effort.ROUTINE).prove(relation(x, anchor)):
            return on_one_side(context, above)
    condition = ge(x, anchor)
    upper = on_one_side(context.assuming(condition), True)
    lower = upper and on_one_side(context.assuming(negation(condition)), False)
    return upper and lower and cases(condition, upper, lower)


def mean_value(context: Context, f: Term, x: Term, a: Term, b: Term, relation: str) -> Fact | None:
    """`f(b) relation f(a)`, where f is a term in x."""
    t = context.fresh(var("t"), f, a, b)
    args = ("mean_value", replace(f, x, t), t, a, b, relation)
    statement = state(args[0], args[1:])
    order, *throughout = statement.premises
    proofs = [context.at(Effort.ROUTINE).prove(order)]
    for premise, effort in zip(throughout, (Effort.ROUTINE, context.effort), strict=True):
        proofs.append(proofs[-1] and in_between(context.at(effort), premise, x, t))
    return (
        Fact(statement.conclusion, Proof("apply", args, tuple(filter(None, proofs)))) if all(proofs) else None
    )


def in_between(context: Context, premise: Term, x: Term, t: Term) -> Proof | None:
    """A formula about every t between two ends. Facts about x move to t, and x is then forgotten."""
    if premise.op != "ForAll":
        return context.prove(premise)
    body = body_at(premise, t)
    outside = [option for option in disjuncts(body)[:2] if option.op in RELATIONS and t in option.args]
    outside = [option for option in outside if option is not disjuncts(body)[-1]]
    if len(disjuncts(body)) != len(outside) + 1:
        return context.prove(premise)
    conclusion = disjuncts(body)[-1]
    inside = context.assuming(*map(negation, outside))
    lemmas: list[Fact] = []
    if x not in conclusion.free:
        moved = [
            replace(fact, x, t) for fact in context.known.relations if x in fact.free and is_elementary(fact)
        ]
        stricter = [call(fact.op[0], *fact.args) for fact in moved if fact.op in ("<=", ">=")]
        lemmas = list(filter(None, map(inside.quickly, (*stricter, *moved))))
        inside = inside.only(
            [*(fact for fact in inside.facts if x not in fact.free), *(f.formula for f in lemmas)]
        )
    proof = inside.deeper().prove(conclusion)
    return proof and for_any(t, conclusion, have(lemmas, proof))
