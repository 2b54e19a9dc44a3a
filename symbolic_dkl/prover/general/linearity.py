"""Sums, expectations and operators with a `linear` row: gathering a side under one, and multiplying out."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from symbolic_dkl.core.algebra.regrouping import is_finite_sum
from symbolic_dkl.core.kernel.instantiation import head
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, gt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, body_at, call, make, subterms
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.laws import Law, concluded, tagged
from symbolic_dkl.prover.engine.matching import Binding, filled, is_like, same
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.regrouping import as_goal, regrouped, split_by
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import (
    Parts,
    combination,
    linear_in,
    multiplicands,
    ordered,
    processes,
    summands,
    times,
    without,
)
from symbolic_dkl.prover.engine.subgoals import applied, chained, first_part, turned
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.rewriting import Rewriter
from symbolic_dkl.prover.general.summing import finite_sums


def under_one_operator(context: Context, goal: Term) -> Proof | None:
    """Compare the bodies of the sums over one range, or of the expectations. The rest is spread evenly."""
    models: list[Term] = []
    for node in sorted(processes(goal), key=lambda node: -node.size):
        if node.sort is not Sort.FORMULA and not any(is_like(model, node) for model in models):
            models.append(node)
    for model in models[:3]:
        method = _of_sums if is_finite_sum(model) else _of_means if model.op == "Expectation" else _by_rows
        sides = [linear_in(side, partial(is_like, model)) for side in ordered(goal)[::2]]
        # A weight or a rest that holds the operator again is for other drivers, at first.
        others = (term for parts, rest in sides for term in (rest, *(weight for weight, _ in parts)))
        is_mixed = any(is_like(model, node) for node in processes(*others))
        if context.effort is Effort.ROUTINE and (
            is_mixed or any(finite_sums(rest) for _, rest in sides if model.op == "Sum")
        ):
            continue
        with context.search.at_most(context.search.steps * (2 if model is not models[-1] else 3) // 3):
            if any(parts for parts, _ in sides) and (proof := method(context, goal, model, sides)):
                return proof
    return None


Sides = list[tuple[Parts, Term]]


def _zero_like(node: Term) -> Term:
    return ZERO if node.is_number else ZERO * node


def _of_means(context: Context, goal: Term, model: Term, sides: Sides) -> Proof | None:
    if goal.varies:
        return None
    combinations = []
    for (parts, rest), side in zip(sides, ordered(goal)[::2], strict=True):
        constant = [(ONE, rest)] if rest is not ZERO else [] if parts else [(ONE, _zero_like(side))]
        combinations.append((*((weight, mean.args[0]) for weight, mean in parts), *constant))
    fact = applied(context, "monotonicity_of_expectation", *combinations, ordered(goal)[1])
    return as_goal(context, fact, goal)


def _of_sums(context: Context, goal: Term, model: Term, sides: Sides) -> Proof | None:
    assert model.bound is not None
    k = context.fresh(model.bound, goal)
    has_a_rest = any(rest is not ZERO for _, rest in sides)
    for weight in (*islice(_given_weights(context, goal, model, k), int(has_a_rest)), None):
        bodies = [[times(c, body_at(total, k)) for c, total in parts] for parts, _ in sides]
        for body, (_, rest) in zip(bodies, sides, strict=True):
            if rest is not ZERO:
                if (share := times(rest, weight) if weight else _share(context, model, rest)) is None:
                    return None
                body.append(share)
        with context.search.at_most(context.search.steps * 2 // 3 if weight else context.search.steps):
            if proof := _termwise(context, goal, model, k, bodies):
                return proof
    return None


def _given_weights(context: Context, goal: Term, model: Term, k: Term) -> Iterator[Term]:
    """Terms that a hypothesis adds up to 1, and that the goal speaks of."""
    for fact in (fact for fact in context.facts if fact.op == "=="):
        for total, mass in (fact.args, fact.args[::-1]):
            is_weight = is_like(model, total) and total.is_number and mass.value != 0 and not processes(mass)
            if is_weight and subjects(total) <= subjects(goal):
                yield body_at(total, k) if mass is ONE else body_at(total, k) / mass


def _termwise(context: Context, goal: Term, model: Term, k: Term, bodies: list[list[Term]]) -> Proof | None:
    zero = _zero_like((bodies[0] or bodies[1])[0])
    sums = [make(model.op, (add(*body) if body else zero, *model.args[1:]), bound=k) for body in bodies]
    op = ordered(goal)[1]
    compared = call(op, *sums)
    finish = regrouped(context, Fact(compared), goal)
    if not (proof := finish.proof if finish else from_lemmas(context, goal, [Fact(compared)])):
        return None
    fact = _compared(context, compared)
    return have([fact], proof) if fact else None


def _compared(context: Context, relation: Term) -> Fact | None:
    """One operator on each side, from the relation between their bodies."""
    if relation.op == "==":
        return first_part(applied(context, "equal_bodies", *relation.args))
    if relation.args[0].op == "Sum":
        return applied(context, "termwise", *relation.args, relation.op)
    proof = concluded(context, relation, "congruence")
    return Fact(relation, proof) if proof else None


def _share(context: Context, model: Term, rest: Term) -> Term | None:
    """What falls to each index."""
    count = tidy(model.args[2] - model.args[1] + 1) if model.op == "Sum" else call("card", model.args[1])
    shares = []
    for factors in map(multiplicands, summands(rest)):
        twin = [factor for factor in factors if same(factor, count)][:1]
        if not twin and not context.quickly(gt(count, 0)):
            return None
        shares.append(times(*without(factors, twin)) if twin else times(*factors) / count)
    return add(*shares)


def _by_rows(context: Context, goal: Term, model: Term, sides: Sides) -> Proof | None:
    lemmas: list[Fact] = []
    gathered_sides = []
    for parts, rest in sides:
        if rest is not ZERO:
            if not (mass := _mass(context, model)) or not rest.is_number:
                return None
            lemmas.append(mass)
            parts = (*parts, (rest / mass.formula.args[1], mass.formula.args[0]))
        if not (fact := gathered(context, parts or ((ZERO, model),))):
            return None
        lemmas.append(fact)
        gathered_sides.append(fact.formula.args[0])
    found = _compared(context, call(ordered(goal)[1], *gathered_sides))
    if found and not model.is_number:
        joined = chained(chained(turned(lemmas[0]), found), lemmas[1])
        return as_goal(context, joined, goal)
    return from_lemmas(context, goal, [*lemmas, found]) if found else None


def _mass(context: Context, model: Term) -> Fact | None:
    """The operator's value at the constant 1, by a `rewrite` row."""
    unit = model.with_args((ONE, *model.args[1:]))
    return next(filter(None, (law.rewrite(context, unit) for law in tagged(context, "rewrite", unit))), None)


def _operands(law: Law) -> list[tuple[Term, Term, Term]]:
    """For `O(c*X + d*Y) == c*O(X) + d*O(Y)`: c, O(X) and X, and then d, O(Y) and Y."""
    whole, parts = law.conclusions[0].args
    inside = next(arg for arg in whole.args if arg.op == "add")
    pairs = zip(parts.args, inside.args, strict=True)
    return [(part.args[0], part.args[1], weighted.args[1]) for part, weighted in pairs]


def gathered(context: Context, parts: Parts) -> Fact | None:
    """`O(c*X + d*Y + ...) == c*O(X) + d*O(Y) + ...`, for the terms of that right side."""
    (c, first), *others = parts
    if c is ONE and not others:
        return by("reflexivity", first)
    d, second = others[-1] if others else (ZERO, first)
    earlier = gathered(context, parts[:-1]) if others[1:] else None
    if others[1:] and not earlier:
        return None
    pairs = ((ONE, earlier.formula.args[0]) if earlier else (c, first), (d, second))
    for law in tagged(context, "linear", first):
        for binding in _bindings(law, pairs):
            if not (fact := law.use(context, binding)):
                continue
            step = Fact(filled(law.conclusions[0], binding), fact.proof)
            if earlier:
                rest = call("add", *step.formula.args[1].args)
                ours = call("add", earlier.formula.args[1], rest.args[1])
                start = regrouped(context, earlier, eq(rest.args[0], ours.args[0]))
                step = (start and chained(step, by("congruence", rest, ours, premises=[start.proof]))) or step
            return regrouped(context, step, eq(step.formula.args[0], combination(parts)))
    return None


def _bindings(law: Law, pairs: tuple[tuple[Term, Term], ...]) -> Iterator[Binding]:
    (c, first, _), (d, second, _) = _operands(law)
    weights = {head(c): (c, pairs[0][0]), head(d): (d, pairs[1][0])}
    for binding in law.matches(first, pairs[0][1], weights):
        yield from law.matches(second, pairs[1][1], binding)


def multiplied_out(context: Context, node: Term) -> Fact | None:
    """A linear operator at a combination, as the combination of its values."""
    for law in tagged(context, "linear", node):
        (c, operator, operand), _ = _operands(law)
        for binding in law.matches(operator, node):
            pattern, body = binding[head(operand)]

            def is_fixed(
                factor: Term, law: Law = law, c: Term = c, holes: tuple[Term, ...] = pattern.args
            ) -> bool:
                return factor.is_number and law.matcher.accepts(c, factor) and factor.free.isdisjoint(holes)

            parts = [
                (w, filled(operator, {**binding, head(operand): (pattern, x)}))
                for w, x in split_by(body, is_fixed)
            ]
            if parts and (parts[1:] or parts[0][0] is not ONE) and (fact := gathered(context, tuple(parts))):
                return regrouped(context, fact, eq(node, fact.formula.args[1]))
    return None


def mean_outside(context: Context, node: Term) -> Fact | None:
    """A finite sum of expectations, as the expectation of a sum. This way round, all of them exist."""
    if node.op != "Sum" or not is_finite_sum(node) or node.varies:
        return None
    parts, rest = linear_in(node.args[0], lambda part: part.op == "Expectation")
    if not parts:
        return None
    body = add(*(times(weight, mean.args[0]) for weight, mean in parts), *([] if rest is ZERO else [rest]))
    total, means = (node.with_args((inner, *node.args[1:])) for inner in (body, call("Expectation", body)))
    if means is not node and not (inside := first_part(applied(context, "equal_bodies", node, means))):
        return None
    law = first_part(applied(context, "expectation_of_sum", total))
    return law and chained(None if means is node else inside, turned(law))


def rows(context: Context, goal: Term) -> Rewriter:
    laws = tagged(context, "rewrite", goal)
    operators = {law.conclusions[0].args[0].op for law in (*laws, *tagged(context, "linear", goal))}

    def step(there: Context, node: Term) -> Fact | None:
        found = (law.rewrite(there, node) for law in tagged(there, "rewrite", node))
        return next(filter(None, found), None) or multiplied_out(there, node)

    return Rewriter(step, lambda node: node.op in operators, rounds=6)


def by_rewrite_rows(context: Context, goal: Term) -> Proof | None:
    return rows(context, goal).on_goal(context, goal)


def means_outside(context: Context, goal: Term) -> Proof | None:
    """Where one side has the expectation of a sum, and the other a sum of expectations."""
    if not any(node.op == "Expectation" for node in processes(goal)):
        return None
    outer = {part for node in processes(goal) if is_finite_sum(node) for part in subterms(node)}
    wanted = any(part.op == "Expectation" for part in outer)
    return Rewriter(mean_outside, is_finite_sum).on_goal(context, goal) if wanted else None
