"""How drivers build proofs: state a step, check that it suffices, and then prove what it needs."""

from collections.abc import Sequence

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, eq, in_range, negation
from symbolic_dkl.core.syntax.terms import Term, body_at, call
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.regrouping import recalled, regrouped
from symbolic_dkl.prover.engine.universals import instances_at
from symbolic_dkl.prover.engine.worlds import seems_false

CONNECTIVES = ("and", "or", "ForAll", "Surely")


def introduced(context: Context, goal: Term, then: Tactic = Context.subgoal) -> Proof | None:
    """Take an arbitrary point or outcome, and assume the conditions, until a plain formula is left."""
    if context.knows(goal):
        return ASSUMPTION
    if goal.op in ("ForAll", "Surely") and goal.binders > 1 and (proof := recalled(context, goal)):
        return proof
    match goal.op:
        case "and":
            proofs = each(context, conjuncts(goal), then)
            return None if proofs is None else have(map(Fact, conjuncts(goal), proofs), ASSUMPTION)
        case "ForAll" if goal.bound is not None:
            point = context.fresh(goal.bound, goal)
            *guards, kept = disjuncts(body := body_at(goal, point)) or (body,)
            inside, lemmas = at_point(context, point, kept, in_range(goal, point), *map(negation, guards))
            proof = introduced(inside, kept, then)
            proof = proof and have(lemmas, proof)
            return proof and Proof(
                "fix", (point,), (Proof("otherwise", (kept,), (proof,)) if guards else proof,)
            )
        case "or":
            *guards, kept = disjuncts(goal)
            proof = introduced(context.assuming(*map(negation, guards)), kept, then)
            return proof and Proof("otherwise", (kept,), (proof,))
        case "Surely":
            proof = introduced(at_any_outcome(context), goal.args[0], then)
            return proof and Proof("outcome", (), (proof,))
    return then(context, goal)


def at_point(context: Context, point: Term, about: Term, *conditions: Term) -> tuple[Context, list[Fact]]:
    """What is known at a point that meets the conditions, and the lemmas that this rests on."""
    inside = context.assuming(*conditions)
    lemmas = instances_at(inside, point, about)
    return inside.having(lemmas), lemmas


def at_any_outcome(context: Context) -> Context:
    lasting = [fact for fact in context.facts if not fact.varies]
    there = context.only([*lasting, *(fact.args[0] for fact in lasting if fact.op == "Surely")])
    # The same context keeps what it has proved.
    return context if there.known.canonical == context.known.canonical else there


def each(context: Context, goals: Sequence[Term], then: Tactic = Context.subgoal) -> list[Proof] | None:
    """In order, each with those before it. What must hold at every outcome too is proved once."""
    proofs: list[Proof] = []
    for goal in goals:
        sure = call("Surely", goal) if goal.varies else None
        wanted = sure if sure and sure in goals and not context.knows(goal) else goal
        if (proof := introduced(context, wanted, then)) is None:
            return None
        if sure is wanted:
            context.known.proofs[wanted] = proof
            proof = have([Fact(wanted, proof)], by("this_outcome", wanted).proof)
        proofs.append(proof)
        context = context if proof is ASSUMPTION else context.assuming(goal)
    return proofs


def shown(context: Context, formula: Term) -> Fact | None:
    proof = introduced(context, formula)
    return Fact(formula, proof) if proof else None


def applied(context: Context, name: str, *args: Argument, then: Tactic = Context.subgoal) -> Fact | None:
    """A theorem's conclusion, with its premises as subgoals."""
    try:
        statement = state(name, args)
    except Refused:
        return None
    proofs = each(context, statement.premises, then)
    return (
        None if proofs is None else Fact(statement.conclusion, Proof("apply", (name, *args), tuple(proofs)))
    )


def first_part(fact: Fact | None) -> Fact | None:
    """The relation in a conclusion, without the remark that its terms exist."""
    return fact and Fact(conjuncts(fact.formula)[0], fact.proof)


def turned(equation: Fact) -> Fact:
    return by("mirroring", equation.formula, eq(*equation.formula.args[::-1]), premises=[equation.proof])


def through(
    context: Context,
    goal: Term,
    wanted: Sequence[Term],
    opaque: Sequence[Term] = (),
    *more: Instance,
    shaped: Term | None = None,
) -> Proof | None:
    """The goal by arithmetic from subgoals, tried only if they would do. `shaped` regroups to the goal."""
    if goal in wanted or any(seems_false(context, part) for part in wanted if not context.knows(part)):
        return None
    finish = combine(context, shaped or goal, [*map(Fact, wanted)], opaque, *more)
    if not finish or not (fact := regrouped(context, Fact(shaped or goal, finish), goal)):
        return None
    proofs = each(context, wanted)
    return None if proofs is None else have(map(Fact, wanted, proofs), fact.proof)


def with_equal_sides(goal: Term, equations: Sequence[Fact | None], proof: Proof) -> Proof:
    """From a proof of `with_sides(goal, equations)`. Each argument of the goal has its equation, or None."""
    premises = [equation.proof for equation in equations if equation and len(set(equation.formula.args)) > 1]
    return by("equal_arguments", goal, with_sides(goal, equations), premises=(*premises, proof)).proof


def with_sides(node: Term, equations: Sequence[Fact | None]) -> Term:
    return node.with_args(
        e.formula.args[1] if e else arg for arg, e in zip(node.args, equations, strict=True)
    )


def chained(first: Fact | None, second: Fact | None) -> Fact | None:
    """`a == c` from `a == b` and `b == c`. None stands for no change."""
    if first is None or second is None:
        return first or second
    whole = eq(first.formula.args[0], second.formula.args[1])
    return Fact(whole, with_equal_sides(whole, (first, None), second.proof))
