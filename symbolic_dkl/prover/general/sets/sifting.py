"""A sum whose indicator singles out one index is the term at that index."""

from symbolic_dkl.core.algebra.regrouping import is_finite_sum
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, eq, in_range
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, bind, body_at, canonical, fresh, mul, subterms
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.members import conditions_in
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import equal
from symbolic_dkl.prover.engine.shapes import multiplicands, without
from symbolic_dkl.prover.engine.subgoals import applied, chained
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.indicators import chosen, settled
from symbolic_dkl.prover.general.rewriting import Rewriter
from symbolic_dkl.prover.general.sets.indices import in_each_case


def _singled_out(factor: Term, k: Term) -> Term | None:
    """The j of `Indicator(k == j)`."""
    is_indicator = factor.op == "Piecewise" and len(factor.args) == 3 and factor.args[2].value == 0
    tests = (
        (test for test in conjuncts(factor.args[1]) if test.op == "==" and k in test.args)
        if is_indicator
        else ()
    )
    points = (test.args[test.args[0] is k] for test in tests)
    return next((j for j in points if j.sort is Sort.INTEGER and k not in j.free), None)


def _may_sift(node: Term) -> bool:
    return is_finite_sum(node) and any(node.bound and _singled_out(p, node.bound) for p in subterms(node))


def _sifted(context: Context, total: Term) -> Fact | None:
    assert total.bound is not None
    k = fresh(total.bound, total)
    factors = multiplicands(body_at(total, k))
    for factor in factors:
        if point := _singled_out(factor, k):
            return _single_term(context, total, k, point)
    for inner in filter(is_finite_sum, factors):
        if inner.bound and not any(k in end.free for end in inner.args[1:]):
            t = fresh(inner.bound, total, inner, k)
            row = bind(total.op, k, mul(*without(factors, [inner]), body_at(inner, t)), *total.args[1:])
            if _may_sift(row) and not any(_singled_out(part, t) for part in subterms(row) if k in part.free):
                return equal(context, total, bind(inner.op, t, row, *inner.args[1:]))
    return None


def _single_term(context: Context, total: Term, k: Term, point: Term) -> Fact | None:
    single = bind("Sum", k, mul(indicator(in_range(total, k)), body_at(total, k)), point, point)
    moved = applied(context, "index_by_index", ((ONE, total),), ((ONE, single),), "==", then=in_each_case)
    if not moved or not (fact := chained(moved, context.apply("written_out", single, 1))):
        return None
    plain = _without_settled_cases.equation(context, fact.formula.args[1])
    return chained(fact, plain)


def _settled_case(context: Context, choice: Term) -> Fact | None:
    instances = new_instances(context, choice)
    there = context.having(instances)
    known = {c: settled(there, c) for test in choice.args[1::2] for c in conditions_in(test)}
    if (value := chosen(choice, {canonical(c): found[0] for c, found in known.items() if found})) is None:
        return None
    proof = combine(
        there, eq(choice, value), [found[1] for found in known.values() if found], choice.args[::2]
    )
    return Fact(eq(choice, value), have(instances, proof)) if proof else None


_without_settled_cases = Rewriter(_settled_case, lambda node: node.op == "Piecewise")


def by_sifting(context: Context, goal: Term) -> Proof | None:
    return Rewriter(_sifted, _may_sift, rounds=2).on_goal(context, goal)
