"""A relation between numbers: by instances of rows, at eigenvectors, or by the other drivers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.algebra.ring import rational
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, eq, for_all
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, order, renamed
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import Fact, by, for_any, have
from symbolic_dkl.prover.engine.shapes import compares_numbers, pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import shown
from symbolic_dkl.prover.general.linear_algebra import spectra
from symbolic_dkl.prover.general.linear_algebra.knowledge import all_rules
from symbolic_dkl.prover.general.linear_algebra.means import Means
from symbolic_dkl.prover.general.linear_algebra.pool import Pool
from symbolic_dkl.prover.general.linear_algebra.processes import (
    add_means,
    add_sums,
    is_out_of_reach,
)
from symbolic_dkl.prover.general.linear_algebra.rules import Rules, assumed
from symbolic_dkl.prover.general.linear_algebra.selection import Selection
from symbolic_dkl.prover.general.linear_algebra.spellings import joined
from symbolic_dkl.prover.general.linear_algebra.terms import Approach, unknowns, unsquared


@contextmanager
def left_to_others(context: Context, goal: Term) -> Iterator[None]:
    """Meanwhile the goal is not taken up again."""
    memory, key = context.search.memory, ("running", PLAIN.form(goal))
    is_outermost, memory[key] = key not in memory, True
    try:
        yield
    finally:
        if is_outermost:
            del memory[key]


def _differences(rules: Rules, goal: Term) -> Iterator[Term]:
    """The vectors that are measured, and the differences between the points of a function."""
    nodes = [node for f in (goal, *rules.context.facts) if compares_numbers(f) for node in pointwise_parts(f)]
    for node in nodes:
        if node.op in ("inner", "norm", "matmul"):
            yield from (
                a for a in node.args if a.sort is Sort.VECTOR and (node.op != "matmul" or a.op == "add")
            )
    points = dict.fromkeys(
        n.args[-1] for n in nodes if n.op in ("grad", "apply") and n.args[-1].sort is Sort.VECTOR
    )
    yield from (a - b for a in points for b in points if a.kind == b.kind)


def in_a_basis(rules: Rules, goal: Term) -> Proof | None:
    """With a name for `w - z`, where w is not measured alone: Z3 then has fewer inner products to weigh."""
    context = rules.context
    found = [rules.coefficients(vector) for vector in dict.fromkeys(_differences(rules, goal))]
    alone = {word for coefficients in found if len(coefficients) == 1 for word in coefficients}
    for coefficients in sorted(found, key=len):
        is_plain = all(
            not w[1:] and w[0].term.op in ("var", "index") and rational(c) for w, c in coefficients.items()
        )
        pivots = [
            word for word in coefficients if word not in alone and not word[0].term.name.startswith("delta")
        ]
        if len(coefficients) == 2 and is_plain and pivots and context.effort:
            vector = rules.laws.form(joined(coefficients, ""))
            name = context.fresh(renamed(vector, "delta"), goal)
            equation = eq(vector, name)
            inside = replace(rules, context=context.assuming(equation))
            changed = inside.solved(equation, assumed, pivots[0], inside.coefficients(vector - name))
            if changed and (proof := in_a_basis(changed, goal)):
                general = for_all(name, equation, goal)
                universal = Fact(general, for_any(name, goal, proof))
                facts = [by("instance", general, vector), by("reflexivity", vector)]
                finish = combine(context, goal, facts, goal.args)
                return finish and have([universal], finish)
            return None
    return _numerical(all_rules(rules, goal), goal)


def _approaches(rules: Rules, goal: Term) -> list[Approach]:
    formulas = [rules.laws.form(f) for f in (goal, *rules.context.facts) if f is goal or compares_numbers(f)]
    nodes = [(node, node in unsquared(f)) for f in formulas for node in unknowns(f)]
    if not any(is_bare and node.op in ("norm", "frobenius_norm") for node, is_bare in nodes):
        return [Approach.ANGLES]
    if not rules.context.effort:
        return [Approach.CHAINS | Approach.ANGLES]
    is_angular = any(not is_bare for node, is_bare in nodes if node.op in ("norm", "inner", "Trace"))
    is_angular |= any(fact.op in ("PSD", "PD", "convex", "StronglyConvex") for fact in rules.context.facts)
    is_angular &= "matrix_power" not in words(goal)
    both = [Approach.CHAINS | Approach.ANGLES] * (is_angular or rules.context.effort > Effort.ROUTINE)
    return [Approach.ANGLES, Approach.CHAINS][:: 1 if is_angular else -1] + both


def _by_lemmas(rules: Rules, goal: Term) -> Proof | None:
    if rules.laws.form(goal) is TRUE:
        return rules.restated(Fact(TRUE), goal)
    approaches, search = _approaches(rules, goal), rules.context.search
    for approach in approaches:
        with search.at_most(search.steps if approach is approaches[-1] else search.steps * 3 // 5):
            if proof := _by_approach(rules, goal, approach):
                return proof
    return None


def _by_approach(rules: Rules, goal: Term, approach: Approach) -> Proof | None:
    context, form = rules.context, rules.laws.form(goal)
    pool = Pool(rules, goal, approach)
    add_means(pool, Context.subgoal)
    add_sums(pool)
    if is_out_of_reach(pool):
        return None
    selection = Selection(pool)
    proof = None
    # Most goals about sums and expectations are for the other drivers.
    is_brief = context.effort < Effort.THOROUGH and processes(form)
    for remaining in reversed(range(2 if is_brief else 2 + 2 * context.effort)):
        has_grown = pool.grow()
        add_sums(pool)
        if context.effort and pool.terms.round == 1:
            with context.search.at_most(context.search.steps // 2):
                proof = selection.with_functions(briefly=True)
        proof = proof or selection.proof()
        is_last = selection.is_stuck or not has_grown or not remaining
        if not proof and context.effort and (is_last or pool.terms.round == 1):
            with context.search.at_most(context.search.steps // (1 if is_last else 3)):
                proof = selection.with_functions(briefly=False)
        if proof or is_last:
            break
    return proof and rules.restated(Fact(form, proof), goal)


def _numerical(rules: Rules, goal: Term) -> Proof | None:
    context, form = rules.context, rules.laws.form(goal)
    nodes = spectra.extremes(rules, form) if compares_numbers(form) else []
    has_more = nodes or (context.effort and processes(form))
    # Inner products say little about a function of a matrix.
    is_spectral = any(node not in unknowns(form) and "matrix_power" not in words(node) for node in nodes)
    share = 5 if is_spectral else 2 if has_more and "matrix_power" not in words(form) else 1
    with context.search.at_most(context.search.steps // share):
        if proof := _by_lemmas(rules, goal):
            return proof
    if nodes:

        def at_eigenvectors(inside: Context, _: Term) -> Proof | None:
            there = replace(rules, context=inside)
            with inside.search.at_most(inside.search.steps * 2 // 3):
                if proof := _by_approach(there, goal, Approach.ANGLES | Approach.NAMES):
                    return proof
            return _by_lemmas(there, goal) or _by_drivers(there, goal)

        return spectra.with_eigenvectors(rules, context, goal, nodes, at_eigenvectors)
    return _by_drivers(rules, goal)


def _by_drivers(rules: Rules, goal: Term) -> Proof | None:
    """Sums and expectations are for the other drivers, once rules and eigenvectors have done their part."""
    context, form = rules.context, rules.laws.form(goal)
    if not context.effort:
        return None
    taken = [f for f in context.facts if f.op == "==" and f.args[0].op in spectra.EXTREMES and processes(f)]
    equations = [
        Fact(new, rules.restated(Fact(fact), new))
        for fact in taken
        if (new := eq(*map(rules.laws.form, fact.args))).args[0] in unknowns(form)
    ]
    means, between = Means(rules), context.rewritten(form, equations)[0]
    moved = [fact for node in sorted(unknowns(between), key=order) if (fact := means.moved_in(node))]
    simpler, back = context.rewritten(
        form, [*equations, *(Fact(conjuncts(fact.formula)[0]) for fact in moved)]
    )
    wanted = rules.laws.form(simpler)
    is_new = set(processes(wanted)) != set(processes(PLAIN.form(goal))) or any(
        n.shape for n in processes(goal)
    )
    if not processes(wanted) or not is_new:
        return None
    with left_to_others(context, wanted):
        fact = shown(context.assuming(*(conjuncts(fact.formula)[1] for fact in moved)).deeper(), wanted)
    return (
        rules.restated(Fact(form, have(moved, back(rules.restated(fact, simpler)))), goal) if fact else None
    )
