"""Which goals the package takes, and the ways in which it restates them."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ONE, Term
from symbolic_dkl.core.theorems.vectors import norm
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import have
from symbolic_dkl.prover.engine.shapes import ORDERS
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.procedures.vectors.bounds import by_given_norms
from symbolic_dkl.prover.procedures.vectors.combinations import by_coefficients, has_vectors
from symbolic_dkl.prover.procedures.vectors.gram import Gram
from symbolic_dkl.prover.procedures.vectors.rewriting import Restatement, use_equations


def vectors(context: Context, goal: Term) -> Proof | None:
    """Goals about vectors, and goals whose facts are."""
    if not has_vectors(goal) and not any(f.op in RELATIONS and has_vectors(f) for f in context.facts):
        return None
    if ("expanded", context.known, goal) in context.search.memory:
        return None
    is_equation = goal.op == "==" and goal.args[0].sort is Sort.VECTOR
    ways = [_by_coefficients, _by_distance] if is_equation else [_by_gram_matrix]
    for place, way in enumerate(ways):
        with context.search.at_most(context.search.steps // min(len(ways) - place, 2)):
            stated = Restatement(context, goal)
            if proof := stated.concluded(way(stated)):
                return proof
    return None


def _by_coefficients(stated: Restatement) -> Proof | None:
    use_equations(stated)
    fact = by_coefficients(stated.context, stated.goal)
    return fact.proof if fact else None


def _by_distance(stated: Restatement) -> Proof | None:
    context, (left, right) = stated.context, stated.goal.args
    if (distance := context.deeper().fact(eq(norm(left - right), 0))) is None:
        return None
    fact = by_coefficients(context.assuming(distance.formula), stated.goal, ((ONE, distance.formula),))
    return have([distance], fact.proof) if fact else None


def _expanded(stated: Restatement, *, change_basis: bool) -> Gram:
    goal = stated.goal
    use_equations(stated)
    if stated.goal is not goal:
        # An equation may bring in a function, such as a projection, of which a hypothesis speaks.
        laws = (f for f in stated.kept if f.op == "ForAll" and f.bound and f.bound.sort is Sort.VECTOR)
        for fact in new_instances(stated.start.only(laws), stated.goal):
            if fact.formula.op in ORDERS:
                stated.add(fact)
    stated.keep([fact for fact in stated.facts if fact.args[0].sort is not Sort.VECTOR])
    gram = Gram(stated, change_basis=change_basis)
    gram.expand()
    return gram


def _by_gram_matrix(stated: Restatement) -> Proof | None:
    gram = _expanded(stated, change_basis=True)
    if stated.goal.op in ORDERS and (proof := by_given_norms(stated.context, stated.goal)):
        return proof
    gram.add_squares()
    # So that an explanation does not cite an inequality that played no part.
    if stated.backs and (fact := stated.context.quickly(stated.goal)):
        return fact.proof
    gram.add_inequalities()
    context, goal = stated.context, stated.goal
    if not stated.backs and context.known.canonical <= stated.start.known.canonical:
        return None
    context.search.memory["expanded", context.known, goal] = True
    return context.deeper().prove(goal)
