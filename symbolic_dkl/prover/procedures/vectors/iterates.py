"""Sums along a sequence of vectors that a hypothesis defines step by step."""

from collections.abc import Iterator

from symbolic_dkl.core.algebra.linear import combined
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, in_range
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, body_at, replace, substitute, subterms
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import ordered
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.procedures.vectors.combinations import as_parts, coordinates, exposed, has_vectors


def _iterates(formula: Term) -> list[Term]:
    """The members of families of vectors, under binders too."""
    nodes = subterms(formula)
    return [n for n in nodes if n.op == "index" and n.sort is Sort.VECTOR and len(n.args) == 1]


def _moving(context: Context) -> set[str]:
    """The families of which a universal fact mentions two members."""
    universals = (fact for fact in context.facts if fact.op == "ForAll" and has_vectors(fact))
    lists = ([use.name for use in _iterates(fact) if fact.bound in use.free] for fact in universals)
    return {name for names in lists for name in names if names.count(name) > 1}


def summed_steps(context: Context, total: Term) -> Iterator[Fact]:
    """For `w[k + 1] == w[k] + step`, the sum of the steps over the range of a given sum."""
    if total.op != "Sum" or total.bound is None or not (moving := _moving(context)):
        return
    k = context.fresh(total.bound, total)
    inside = context.assuming(in_range(total, k))
    for instance in new_instances(inside, body_at(total, k)):
        for equation in conjuncts(instance.formula):
            if equation.op != "==" or equation.args[0].sort is not Sort.VECTOR:
                continue
            for here in (use for use in _iterates(equation) if use.name in moving and use.args == (k,)):
                step = coordinates(inside, equation.args[1] - here)
                if equation.args[0] is here.with_args((k + 1,)) and here not in step:
                    steps = bind("Sum", k, combined(as_parts(step)), *total.args[1:])
                    if fact := context.deeper().apply("telescoping", steps, here, "=="):
                        yield fact


def by_a_potential(context: Context, goal: Term) -> Proof | None:
    """Bound a sum by a squared distance at the start, as the sum of what each step takes off it."""
    if not goal.binders or context.depth > 2 or not (moving := _moving(context)):
        return None
    small, _, large = ordered(goal)
    total = next((node for node in subterms(small, under_binders=False) if node.op == "Sum"), None)
    if total is None or total.bound is None:
        return None
    k = context.fresh(total.bound, goal)
    for distance, bound in _distances(context, large):
        starts = [use for use in _iterates(distance) if use.name in moving and use.args[0] is total.args[1]]
        if not starts or bound**2 not in subterms(large, under_binders=False):
            continue
        potential = replace(distance, starts[0], starts[0].with_args((k,))) ** 2
        progress = bind("Sum", k, potential - substitute(potential, {k: k + 1}), *total.args[1:])
        stronger = replace(goal, bound**2, progress)
        telescoped = context.apply("telescoping", progress, -potential, "==")
        suffices = telescoped and context.assuming(telescoped.formula, stronger).quickly(goal)
        if telescoped and suffices and (fact := context.deeper().fact(stronger)):
            return have([telescoped, fact], suffices.proof)
    return None


def _distances(context: Context, formula: Term) -> Iterator[tuple[Term, Term]]:
    """Norms, each with a term that may stand for it in the formula."""
    yield from ((node, node) for node in exposed(formula) if node.op == "norm")
    for fact in context.known.relations:
        if fact.op != "!=":
            small, _, large = ordered(fact)
            if small.op == "norm" or (fact.op == "==" and large.op == "norm"):
                yield (small, large) if small.op == "norm" else (large, small)
