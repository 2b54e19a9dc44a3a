"""A mean or a supremum is finite if its body is built from bounded parts, such as random signs."""

import math
from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.enclosures.ranges import ranges_under
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, in_range, le
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, add, call, fresh, mul, subterms, term, var
from symbolic_dkl.core.theorems.expectations import size
from symbolic_dkl.core.theorems.suprema import EXTREMA
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, unquantified
from symbolic_dkl.prover.engine.subgoals import applied, shown

_MOST_DEPTH = 3


def by_a_majorant(context: Context, goal: Term) -> Proof | None:
    process = goal.args[0]
    if process.op not in ("Expectation", *EXTREMA) or context.depth > _MOST_DEPTH:
        return None
    facts = [part for fact in context.facts for part, _ in unquantified(fact)]
    is_a_mean = process.op == "Expectation"
    if (bound := majorant(process.args[0] if is_a_mean else process, facts)) is None:
        return None

    def from_the_inside(there: Context, wanted: Term) -> Proof | None:
        lemmas: list[Fact] = []
        for part in _inner_processes(wanted):
            limit = majorant(part, facts)
            if limit is None or not (found := _bounded(there, part, limit, from_the_inside)):
                return None
            lemmas += found
            there = there.having(found)
        proof = _by_sizes(there, wanted) or there.subgoal(wanted)
        return proof and have(lemmas, proof)

    limit = -bound if process.op == "Inf" else bound
    step = ("dominated_expectation", process.args[0]) if is_a_mean else ("best_bound", process)
    return proof_of(applied(context.deeper(), *step, limit, then=from_the_inside))


def _by_sizes(context: Context, wanted: Term) -> Proof | None:
    """By arithmetic on the sizes of its parts, where only an inner product needs a law."""
    parts = list(subterms(wanted, under_binders=False)) if wanted.op in ORDERS else []
    if not (products := [part.args for part in parts if part.op == "inner"]):
        return None
    sizes = [size(vector) for pair in products for vector in pair]
    facts = [Fact(fact) for fact in context.facts if fact.op in ORDERS and fact.args[0] in sizes]
    facts += filter(None, (shown(context, le(0, length)) for length in sizes))
    laws = (Instance("cauchy_schwarz_for_vectors", pair) for pair in products)
    return combine(context, wanted, facts, (), *laws)


def _inner_processes(formula: Term) -> Iterator[Term]:
    parts = subterms(formula, under_binders=False) if formula.op in ORDERS else ()
    return (part for part in parts if part.varies and part.op in ("Sum", *EXTREMA))


def _bounded(context: Context, process: Term, limit: Term, then: Tactic) -> list[Fact]:
    """Facts, of which the last bounds its size. None if that is not shown."""
    wanted = le(size(process), limit)
    if process.op == "Sum":
        return [*filter(None, [shown(context, wanted)])]
    x = fresh(var("x"), wanted)
    if not (finite := shown(context, call("Converges", process))):
        return []
    fact = applied(context.assuming(finite.formula), "approached", process, le(size(x), limit), x, then=then)
    return [finite, fact] if fact else []


def majorant(node: Term, facts: list[Term], moving: frozenset[Term] = frozenset()) -> Term | None:
    """A guess at a bound on the size that is not random, and has none of the moving variables."""
    if not node.varies and node.free.isdisjoint(moving):
        return size(node)
    if node.op in NAMED:
        return next(_given_bounds(node, facts, moving), None)
    if node.is_number and isinstance(most := ranges_under(()).of(node).size().high, Fraction):
        return term(math.ceil(most))
    if node.op in EXTREMA and node.bound:
        inside = conjuncts(in_range(node, node.bound))
        return majorant(node.args[0], [*inside, *facts], moving | {node.bound})
    linear = node.args[:1] if node.op in ("Sum", "div", "pow") else node.args
    if any(other.varies or other.free & moving for other in node.args[len(linear) :]):
        return None
    parts = [majorant(arg, facts, moving) if arg.is_number or arg.shape else None for arg in linear]
    bounds = [part for part in parts if part is not None]
    if len(bounds) < len(parts):
        return None
    match node.op:
        case "add" | "neg" | "Abs" | "norm" | "Max" | "Min":
            return add(*bounds)
        case "mul" | "inner":
            return mul(*bounds)
        case "div":
            return bounds[0] / size(node.args[1])
        case "Sum" | "exp" | "cosh" | "pow" if node.op != "pow" or (node.args[1].value or 0) > 0:
            return node.with_args((*bounds, *node.args[1:]))
    return None


def _given_bounds(use: Term, facts: list[Term], moving: frozenset[Term]) -> Iterator[Term]:
    """From facts such as `Abs(X[i]) <= c`, `X[i]**2 == 1`, `X == a or X == b`, or `a <= X` with `X <= b`."""
    ends: dict[bool, Term] = {}
    for values in ([case.args[-1] for case in fact.args] for fact in facts if _lists_values(fact, use)):
        yield add(*map(size, values))
    for small, _, large in (ordered(fact) for fact in facts if fact.op in (*ORDERS, "==")):
        for own, end, is_upper in ((small, large, True), (large, small, False)):
            is_a_size = own.op in ("Abs", "norm", "pow") and is_upper
            part = own.args[0] if is_a_size else own
            if end.varies or end.free & moving or (part.op, part.name) != (use.op, use.name):
                continue
            if is_a_size:
                yield end if own.op != "pow" or end is ONE else 1 + size(end)
            ends[is_upper] = end
    if len(ends) == 2:
        yield add(*map(size, ends.values()))


def _lists_values(fact: Term, use: Term) -> bool:
    are_values = (case.op == "==" and case.args[0] is use and not case.args[1].varies for case in fact.args)
    return fact.op == "or" and all(are_values)
