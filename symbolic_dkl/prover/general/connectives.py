"""Goals and facts that are conjunctions, disjunctions, negations or universal formulas."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, in_range, negation
from symbolic_dkl.core.syntax.terms import FALSE, Term, body_at
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, cases, have
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.subgoals import at_any_outcome


def each_part(context: Context, goal: Term) -> Proof | None:
    parts = conjuncts(goal)
    proofs = context.prove_each(parts)
    return None if proofs is None else have(map(Fact, parts, proofs), ASSUMPTION)


def arbitrary_point(context: Context, goal: Term) -> Proof | None:
    assert goal.bound is not None
    point = context.fresh(goal.bound, goal)
    proof = context.assuming(in_range(goal, point)).prove(body_at(goal, point))
    return proof and Proof("fix", (point,), (proof,))


def arbitrary_outcome(context: Context, goal: Term) -> Proof | None:
    proof = at_any_outcome(context).prove(goal.args[0])
    return proof and Proof("outcome", (), (proof,))


def one_case(context: Context, goal: Term) -> Proof | None:
    """A disjunct that holds throughout, or else the last one where the others fail."""
    options = disjuncts(goal)
    # An implication is a disjunction whose conclusion comes last.
    preferred = [option for option in options[:-1] if context.plausible(option) and context.samples.points]
    preferred = [option for option in preferred if is_elementary(option) or not is_elementary(options[-1])]
    if goal.free and not any(option.free - v for option in options[:1] for v in [_constrained(context)]):
        ordered = [*preferred[:2], options[-1]]
    else:
        ordered = [options[-1], *preferred[:2]]
    for kept in ordered:
        others = context.assuming(*(negation(option) for option in options if option is not kept))
        if proof := (context.prove(kept) if kept is not options[-1] else None) or others.prove(kept):
            return Proof("otherwise", (kept,), (proof,))
    return None


def _constrained(context: Context) -> frozenset[Term]:
    return frozenset().union(*(fact.free for fact in context.facts))


def by_contradiction(context: Context, goal: Term) -> Proof | None:
    if goal is FALSE or (goal.op != "not" and context.samples.points and is_elementary(goal)):
        return None
    if goal.op != "not" and (context.samples.points or context.depth > 1):
        return None
    proof = context.assuming(negation(goal)).prove(FALSE) if goal.op == "not" else context.prove(FALSE)
    return proof and Proof("otherwise", (FALSE,), (proof,))


def known_alternatives(context: Context, goal: Term) -> Proof | None:
    """Split on a fact that is a disjunction, where Z3 cannot because its cases are not polynomial."""
    for fact in context.facts:
        options = disjuncts(fact)
        if fact.op != "or" or is_elementary(fact) or any(map(context.knows, options)):
            continue
        first, rest = options[0], options[1:]
        remaining = rest[0] if len(rest) == 1 else fact.with_args(rest)
        if context.knows(remaining):
            continue
        inner = context.deeper()
        if_first = inner.assuming(first).prove(goal)
        step = if_first and combine(context, remaining, [Fact(fact), *map(Fact, conjuncts(negation(first)))])
        if_not = step and inner.assuming(negation(first)).using([Fact(remaining, step)], goal)
        return if_first and if_not and cases(first, if_first, if_not)
    return None
