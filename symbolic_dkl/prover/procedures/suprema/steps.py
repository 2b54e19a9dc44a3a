"""Steps that hand their goals back to the prover."""

from collections.abc import Callable

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.logic import disjuncts, negation
from symbolic_dkl.core.syntax.terms import Term, body_at
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.procedures.suprema.members import (
    instances_at,
)


def from_each(context: Context, goal: Term, *wanted: Term) -> Proof | None:
    proofs = [context.prove(wanted[0])]
    proofs += [proofs[0] and context.prove(other) for other in wanted[1:]]
    facts = [Fact(formula, proof) for formula, proof in zip(wanted, proofs, strict=True) if proof]
    return combine(context, goal, facts) if len(facts) == len(wanted) else None


def by_members(
    context: Context,
    goal: Term,
    name: str,
    *args: Argument,
    then: Callable[[Context, Term], Proof | None] = Context.prove,
) -> Proof | None:
    """Apply a theorem whose last premise is about each member, with the universal facts at that member."""
    *conditions, members = state(name, args).premises
    proofs = context.prove_each(conditions)
    if proofs is None or members.bound is None:
        return None
    point = context.fresh(members.bound, members, goal)
    body = body_at(members, point)
    cases = disjuncts(body)
    guards, kept = cases[:-1], cases[-1]
    inner = context.assuming(*conditions, *map(negation, guards))
    lemmas = instances_at(inner, point)
    if (proof := then(inner.assuming(*(lemma.formula for lemma in lemmas)).deeper(), kept)) is None:
        return None
    at_point = Proof("otherwise", (kept,), (have(lemmas, proof),))
    return Proof("apply", (name, *args), (*proofs, Proof("fix", (point,), (at_point,))))
