"""Which goals the package takes, and the ways in which it restates them."""

from collections.abc import Callable

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, replace, subterms
from symbolic_dkl.core.theorems.vectors import norm
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import ORDERS
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.procedures.vectors.bounds import along_a_direction, by_given_norms, margins
from symbolic_dkl.prover.procedures.vectors.combinations import by_coefficients, has_vectors
from symbolic_dkl.prover.procedures.vectors.gram import Gram
from symbolic_dkl.prover.procedures.vectors.iterates import summed_steps
from symbolic_dkl.prover.procedures.vectors.rewriting import Restatement, use_equations
from symbolic_dkl.prover.procedures.vectors.totals import (
    bound_by_norms,
    bound_from_below,
    move_constants_out,
    move_products_in,
    norm_bound,
    totals,
    weights_out,
)

Way = Callable[[Restatement], Proof | None]


def vectors(context: Context, goal: Term) -> Proof | None:
    """Goals about vectors, and goals whose facts are."""
    return None if _has_sum_of_vectors(goal) else _restated(context, goal)


def sums_of_vectors(context: Context, goal: Term) -> Proof | None:
    """Those with a sum of vectors, which must come before the search among sums of numbers."""
    return _restated(context, goal) if _has_sum_of_vectors(goal) else None


def _has_sum_of_vectors(goal: Term) -> bool:
    return any(total.op == "Sum" and total.sort is Sort.VECTOR for total in totals(goal))


def _restated(context: Context, goal: Term) -> Proof | None:
    if not has_vectors(goal) and not any(f.op in RELATIONS and has_vectors(f) for f in context.facts):
        return None
    if ("expanded", context.known, goal) in context.search.memory:
        return None
    ways = _ways(context, goal)
    for place, way in enumerate(ways):
        with context.search.at_most(context.search.steps // min(len(ways) - place, 2)):
            work = Restatement(context, goal)
            if proof := work.concluded(way(work)):
                return proof
    return None


def _ways(context: Context, goal: Term) -> list[Way]:
    work = Restatement(context, goal)
    stated = totals(*work.facts)
    use_equations(work)
    wanted = totals(work.goal)
    of_vectors = bool(wanted) and any(total.sort is Sort.VECTOR for total in (*wanted, *stated))
    if goal.op == "==" and goal.args[0].sort is Sort.VECTOR:
        return [_by_coefficients, *([_split, _by_inner_products] if of_vectors else []), _by_distance]
    if not of_vectors:
        has_time = bool(wanted) and context.effort > Effort.ROUTINE and goal.op in ORDERS
        return [_by_gram_matrix, _split, _by_norms_of_terms] if has_time else [_by_gram_matrix]
    if goal.op not in ORDERS:
        return [_split, _moved_in, _by_gram_matrix]
    first = [along_a_direction] if any(margins(context, goal)) else []
    # Where nothing is said of angles, multiplying out a square seldom helps.
    has_angles = any(node.op == "inner" for f in (goal, *context.facts) for node in subterms(f))
    middle = [_moved_in, _by_norms_of_terms] if has_angles else [_by_norms_of_terms, _moved_in]
    return [*first, _briefly, *middle, _split, _by_gram_matrix]


def _by_coefficients(work: Restatement) -> Proof | None:
    use_equations(work)
    fact = by_coefficients(work.context, work.goal)
    return fact.proof if fact else None


def _by_inner_products(work: Restatement) -> Proof | None:
    fact = work.context.deeper().apply("equal_inner_products", *work.goal.args)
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
    for total in totals(work.goal, *work.facts):
        if total.sort is Sort.VECTOR and norm(total) in work.nodes:
            work.add(norm_bound(work, total))
    return _handed_on(work, effort)


def _briefly(work: Restatement) -> Proof | None:
    """For a goal in which it does not matter that some vectors are sums."""
    with work.start.search.at_most(300):
        return _by_gram_matrix(work, Effort.ROUTINE)
    return None


def _split(work: Restatement) -> Proof | None:
    goal = work.goal
    for total in totals(goal) if goal.op in ORDERS else ():
        work.add(bound_from_below(work, total))
    facts = list(work.facts)
    for total in (total for total in totals(goal) if total.sort is Sort.VECTOR):
        for fact in summed_steps(work.context, total):
            work.add(fact)
    move_constants_out(work)
    if (work.goal, work.facts) == (goal, facts) or not any(
        n.sort is Sort.VECTOR for n in totals(work.goal, *work.facts)
    ):
        return None
    return _by_coefficients(work) if goal.args[0].sort is Sort.VECTOR else _by_gram_matrix(work)


def _moved_in(work: Restatement) -> Proof | None:
    _expanded(work, change_basis=False)
    goal = work.goal
    move_products_in(work)
    if work.goal is goal:
        return None
    context = work.context.deeper()
    are_sums = work.goal.op == "==" and all(side.op == "Sum" for side in work.goal.args)
    fact = context.apply("termwise", *work.goal.args, "==") if are_sums else None
    return fact.proof if fact else context.prove(work.goal)


def _by_norms_of_terms(work: Restatement) -> Proof | None:
    """Put an upper bound for each norm of a combination, a sum or an expectation, if the goal follows."""
    gram = _expanded(work, change_basis=False)
    bounds = [gram.triangle(vector) for vector in gram.directions]
    bounds += [bound_by_norms(work, total) for total in totals(work.goal)]
    bounds += [weights_out(work, bound.formula.args[1]) for bound in bounds if bound]
    stronger, context = work.goal, work.context
    for bound in filter(None, bounds):
        work.add(bound)
        stronger = replace(stronger, *bound.formula.args)
    suffices = stronger is not work.goal and work.context.assuming(stronger).quickly(work.goal)
    proof = suffices and context.deeper().prove(stronger)
    return have([Fact(stronger, proof)], suffices.proof) if suffices and proof else None


def _handed_on(work: Restatement, effort: Effort) -> Proof | None:
    context, goal = work.context, work.goal
    if not work.backs and context.known.canonical <= work.start.known.canonical:
        return None
    context.search.memory["expanded", context.known, goal] = True
    return context.at(effort).deeper().prove(goal)
