"""Which goals the package takes, and where each kind goes."""

from symbolic_dkl.checker.context import Context
from symbolic_dkl.checker.proofs import have
from symbolic_dkl.checker.tactics.vectors.combinations import by_coefficients, exposed, has_vectors
from symbolic_dkl.checker.tactics.vectors.gram import Gram
from symbolic_dkl.checker.tactics.vectors.rewriting import Restatement, use_equations
from symbolic_dkl.core.logic import eq
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.sorts import RELATIONS, Sort
from symbolic_dkl.core.terms import ONE, Term
from symbolic_dkl.core.theorems.vectors import norm, null_vector


def vectors(context: Context, goal: Term) -> Proof | None:
    """Goals about vectors, and goals whose facts are."""
    if not has_vectors(goal) and not any(f.op in RELATIONS and has_vectors(f) for f in context.facts):
        return None
    if ("expanded", context.known, goal) in context.search.memory:
        return None
    if goal.op == "==" and goal.args[0].sort is Sort.VECTOR:
        return _equation(context, goal)
    return _by_gram_matrix(context, goal)


def _equation(context: Context, goal: Term) -> Proof | None:
    work = Restatement(context, goal)
    use_equations(work)
    if fact := by_coefficients(work.context, work.goal):
        return work.concluded(fact.proof)
    if any(node.op in ("Sum", "Expectation") for node in work.nodes):
        if fact := work.context.apply("equal_inner_products", *work.goal.args):
            return work.concluded(fact.proof)
    vector = null_vector(goal)
    assert vector is not None
    distance = context.deeper().fact(eq(norm(vector), 0))
    fact = distance and by_coefficients(context.assuming(distance.formula), goal, ((ONE, distance.formula),))
    return have([distance], fact.proof) if distance and fact else None


def _by_gram_matrix(context: Context, goal: Term) -> Proof | None:
    work = Restatement(context, goal)
    use_equations(work)
    work.facts = [fact for fact in work.facts if not (fact.args and fact.args[0].sort is Sort.VECTOR)]
    gram = Gram(work, change_basis=True)
    gram.expand()
    gram.add_inequalities()
    return _handed_on(work, goal)


def _handed_on(work: Restatement, goal: Term) -> Proof | None:
    context = work.context
    if work.goal is goal and context.known.canonical <= work.start.known.canonical:
        return None
    context.search.memory["expanded", context.known, work.goal] = True
    return work.concluded(context.deeper().prove(work.goal))
