"""Which goals the package takes, and the ways in which it restates them."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ONE, Term
from symbolic_dkl.core.theorems.vectors import norm
from symbolic_dkl.prover.engine.context import Context, Effort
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
            work = Restatement(context, goal)
            if proof := work.concluded(way(work)):
                return proof
    return None


def _by_coefficients(work: Restatement) -> Proof | None:
    use_equations(work)
    fact = by_coefficients(work.context, work.goal)
    return fact.proof if fact else None


def _by_distance(work: Restatement) -> Proof | None:
    context, (left, right) = work.context, work.goal.args
    if (distance := context.deeper().fact(eq(norm(left - right), 0))) is None:
        return None
    fact = by_coefficients(context.assuming(distance.formula), work.goal, ((ONE, distance.formula),))
    return have([distance], fact.proof) if fact else None


def _expanded(work: Restatement, *, change_basis: bool) -> Gram:
    goal = work.goal
    use_equations(work)
    if work.goal is not goal:
        # An equation may bring in a function, such as a projection, of which a hypothesis speaks.
        laws = (f for f in work.kept if f.op == "ForAll" and f.bound and f.bound.sort is Sort.VECTOR)
        for fact in new_instances(work.start.only(laws), work.goal):
            if fact.formula.op in ORDERS:
                work.add(fact)
    work.facts = [fact for fact in work.facts if fact.args[0].sort is not Sort.VECTOR]
    gram = Gram(work, change_basis=change_basis)
    gram.expand()
    return gram


def _by_gram_matrix(work: Restatement, effort: Effort = Effort.EXHAUSTIVE) -> Proof | None:
    gram = _expanded(work, change_basis=True)
    if work.goal.op in ORDERS and (proof := by_given_norms(work.context, work.goal)):
        return proof
    gram.add_squares()
    # So that an explanation does not cite an inequality that played no part.
    if work.backs and (fact := work.context.quickly(work.goal)):
        return fact.proof
    gram.add_inequalities()
    return _handed_on(work, effort)


def _handed_on(work: Restatement, effort: Effort) -> Proof | None:
    context, goal = work.context, work.goal
    if not work.backs and context.known.canonical <= work.start.known.canonical:
        return None
    context.search.memory["expanded", context.known, goal] = True
    return context.at(effort).deeper().prove(goal)
