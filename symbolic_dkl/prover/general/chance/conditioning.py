"""Goals about plain expectations, from facts about conditional ones: by the tower rule."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.algebra.regrouping import PLAIN, written
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import all_of, eq
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, call, subterms
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.core.theorems.sources import CONDITIONAL
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import ORDERS, Parts, linear_in, ordered, processes
from symbolic_dkl.prover.engine.subgoals import applied, chained, first_part, introduced, shown
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.chance.equations import given_values
from symbolic_dkl.prover.general.chance.expanding import by_expanding
from symbolic_dkl.prover.general.chance.linear_forms import random_parts
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.null_sets import almost_surely, everywhere, sure_instances
from symbolic_dkl.prover.general.chance.restating import is_indicator
from symbolic_dkl.prover.general.chance.spaces import free_parts, on_the_space_of, one_for_each_space
from symbolic_dkl.prover.general.estimates import estimated, known_bounds

MOMENTS = ("Expectation", "Variance", "Probability")
_CALLS_FOR_IT = frozenset({*CONDITIONAL, "independent_of"})


def by_conditioning(context: Context, goal: Term) -> Proof | None:
    memory = context.search.memory
    moments = [node for node in processes(*goal.args) if node.op in MOMENTS and node.args[0].varies]
    if not moments or memory.get("conditioning") or goal.varies:
        return None
    if all(words(formula).isdisjoint(_CALLS_FOR_IT) for formula in (goal, *near(context.facts, goal, 1))):
        return None

    memory["conditioning"] = True
    try:
        return _by_the_facts(context, goal, moments)
    finally:
        del memory["conditioning"]


def _sources(node: Term) -> set[Term]:
    return {PLAIN.form(part) for part in subterms(node) if part.random}


def _by_the_facts(context: Context, goal: Term, moments: list[Term]) -> Proof | None:
    lemmas = sure_instances(context, goal)
    context = context.having(lemmas)
    facts = [fact for fact in near(context.facts, goal, 1) if fact.op not in ("ForAll", "Surely", "or")]
    own = _sources(goal)
    own = own.union(
        *(_sources(f) for f in facts if f.varies and not processes(*f.args) and own & _sources(f))
    )
    means = [mean for mean in free_parts([goal, *facts], CONDITIONAL) if own & _sources(mean.args[0])]
    means += [call("conditional_mean", *fact.args) for fact in facts if fact.op == "independent_of"]
    fields = [mean.args[1] for mean in one_for_each_space(means)][:3]
    if not means:
        return None
    # What the latest sigma-algebra knows can be taken out.
    fields.sort(key=lambda field: -sum(_is_known(context, source, field) for source in _sources(goal)))
    iterated = [fact for mean in means for fact in towers(context, mean)]
    lemmas, context = lemmas + iterated, context.having(iterated)
    is_linear = goal.op in (*ORDERS, "==")
    if is_linear and (proof := from_lemmas(context, goal, [])):
        return have(lemmas, proof)
    is_defined = any(
        f.op == "==" and not processes(f) and any(x.random and x in subterms(goal) for x in f.args)
        for f in facts
    )
    if is_linear and is_defined and (proof := _conditioned(context, goal, fields[0])):
        return have(lemmas, proof)
    found = ([*_products(context, moments, means, field)] for field in fields)
    products = next(filter(None, found), [])
    lemmas, context = lemmas + products, context.having(products)
    if is_linear and products and (proof := from_lemmas(context, goal, []) or by_expanding(context, goal)):
        return have(lemmas, proof)
    if is_linear and (averaged := [*_averaged(context, goal, [*facts, *(f.formula for f in iterated)])]):
        lemmas, context = lemmas + averaged, context.having(averaged)
        if proof := from_lemmas(context, goal, []):
            return have(lemmas, proof)
    if is_linear and (variances := [node for node in processes(goal) if node.op == "Variance"]):
        laws = [first_part(applied(context, "variance_by_moments", node.args[0])) for node in variances]
        expanded, back = context.rewritten(goal, [law for law in laws if law])
        if all(laws) and (proof := _by_the_facts(context, expanded, moments)):
            return have(lemmas, back(proof))
    for field in fields if is_linear else ():
        with context.search.at_most(context.search.steps // 2):
            if proof := _conditioned(context, goal, field):
                return have(lemmas, proof)
    proof = context.prove(goal) if iterated or products else None
    return proof and have(lemmas, proof)


def _averaged(context: Context, goal: Term, facts: list[Term]) -> Iterator[Fact]:
    """The expectations of the facts about conditional means, and variances by their moments."""
    for variance in (node for node in processes(goal) if node.op == "Variance"):
        yield from filter(None, [applied(context, "variance_by_moments", variance.args[0])])
    for fact in dict.fromkeys(facts):
        if subjects(fact) & subjects(goal) and is_conditional(fact):
            yield from filter(None, [context.briefly(400 * context.effort, in_expectation, fact)])


def is_conditional(fact: Term) -> bool:
    return fact.op in (*ORDERS, "==") and any(node.op in CONDITIONAL for node in processes(fact))


def in_expectation(context: Context, fact: Term) -> Fact | None:
    sides = (random_parts(side) for side in fact.args)
    left, right = ((*parts, *([] if rest is ZERO and parts else [(ONE, rest)])) for parts, rest in sides)
    return applied(context, "monotonicity_of_expectation", left, right, fact.op)


def _on_the_cell(context: Context, formula: Term, field: Term) -> Fact | None:
    """`Surely(formula)`."""
    model, sure = call("conditional_mean", ONE, field), call("Surely", formula)
    proof = introduced(context, sure, lambda there, wanted: on_the_space_of(there, wanted, model))
    return Fact(sure, proof) if proof else None


def towers(context: Context, mean: Term) -> Iterator[Fact]:
    value, field = mean.args
    if mean.op == "conditional_mean":
        if is_indicator(value):
            yield (chance := by("probability_as_expectation", call("Probability", value.args[1])))
            context = context.assuming(chance.formula)
        yield from filter(None, [applied(context, "tower", mean)])
        return
    first, second = (call("conditional_mean", power, field) for power in (value, value**2))
    moments = applied(context, "variance_by_moments", value)
    law = moments and _on_the_cell(context, eq(mean, second - first**2), field)
    if moments and law:
        there = context.assuming(moments.formula)
        lemmas = [moments, *everywhere(law), *towers(there, first), *towers(there, second)]
        yield from lemmas
        if there.knows(converges(expectation(mean))):
            # Then the conditional mean has a variance too.
            there, parts = there.having(lemmas), ((ONE, second), (-ONE, mean))
            if square := applied(there, "linearity_of_expectation", first**2, parts):
                yield square
                yield from filter(
                    None, [applied(there.assuming(square.formula), "variance_by_moments", first)]
                )


def _is_known(context: Context, value: Term, field: Term) -> bool:
    return not value.varies or established(context, call("Known", value, field)) is not None


def _linear_part(side: Term) -> tuple[Parts, Term]:
    """A product of means is a constant like any other."""
    parts, rest = linear_in(side, lambda node: node.op in ("Expectation", "Probability"))
    products = [part for part in parts if processes(part[0])]
    constants = [*([rest] * (rest is not ZERO)), *(weight * mean for weight, mean in products)]
    return tuple(part for part in parts if part not in products), add(*constants)


def _conditioned(context: Context, goal: Term, field: Term) -> Proof | None:
    """The goal, from the same relation between the conditional means."""
    lemmas: list[Fact] = []
    sides = []
    # A given bound on a plain mean says nothing conditionally, so the mean takes its place.
    plain = [bound for bound in known_bounds(context, goal) if bound.value.op == "Expectation"]
    plain = [bound for bound in plain if words(bound.value).isdisjoint(CONDITIONAL)]
    plain = [bound for bound in plain if not processes(bound.pattern) and goal.op != "=="]
    for side, direction in zip(ordered(goal)[::2], (1, -1), strict=True):
        parts, rest = _linear_part(estimated(context, side, direction, plain))
        conditioned = []
        for weight, mean in parts:
            body = indicator(mean.args[0]) if mean.op == "Probability" else mean.args[0]
            if mean.op == "Probability":
                lemmas.append(by("probability_as_expectation", mean))
            if not _is_known(context, body, field):
                body = call("conditional_mean", body, field)
                lemmas += towers(context.having(lemmas), body)
                if not context.knows(converges(body)):
                    lemmas += almost_surely(context.having(lemmas), "conditional_mean_exists", body)
            conditioned.append((weight, body))
        sides.append((*conditioned, *([] if rest is ZERO and parts else [(ONE, rest)])))
    there, model = context.having(lemmas), call("conditional_mean", ONE, field)

    def pointwise(inside: Context, wanted: Term) -> Proof | None:
        return on_the_space_of(inside, wanted, model) if wanted.op != "Converges" else inside.subgoal(wanted)

    fact = applied(there, "monotonicity_of_expectation", *sides, ordered(goal)[1], then=pointwise)
    if fact is None:
        return None
    proof = from_lemmas(there, goal, [fact]) if goal.args[0].is_number else there.using([fact], goal)
    return proof and have(lemmas, proof)


def _products(context: Context, moments: list[Term], means: list[Term], field: Term) -> Iterator[Fact]:
    """In a product with what is known, a factor gives way to its conditional mean."""
    values = dict(_values(context, means, field))
    bodies = [m.args[0] for m in moments if m.op != "Probability"]
    bodies += [m.args[0] ** 2 for m in moments if m.op == "Variance"]
    products = [((body, 1),) for body in bodies if body.op == "inner"]
    parts = (monomial for body in bodies if body.op != "inner" for monomial in PLAIN.poly(body))
    for monomial in dict.fromkeys((*products, *parts)) if values else ():
        random = tuple(power for power in monomial if power[0].varies or not power[0].is_number)
        new = tuple(power for power in random if not _is_known(context, power[0], field))
        whole, factor = written({random: Fraction(1)}), written({new: Fraction(1)})
        known = written({tuple(power for power in random if power not in new): Fraction(1)})
        inside = (
            [arg for arg in factor.args if not _is_known(context, arg, field)] if factor.op == "inner" else []
        )
        if factor in values:
            value = values[factor]
        elif len(inside) == 1 and inside[0] in values:
            value = factor.with_args(values[arg] if arg is inside[0] else arg for arg in factor.args)
        else:
            continue
        with context.search.at_most(400 * context.effort):
            if fact := _with_its_mean(context, whole, value if known is ONE else known * value, field):
                yield fact


def _values(context: Context, means: list[Term], field: Term) -> Iterator[tuple[Term, Term]]:
    """The conditional means of monomials, in terms of those that are written, or of their given values."""
    for mean in (mean for mean in means if mean.op == "conditional_mean" and same(mean.args[1], field)):
        value = next((fact.formula.args[1] for fact in given_values(context, {mean}.__contains__)), mean)
        if context.knows(call("independent_of", *mean.args)):
            value = expectation(mean.args[0])
        poly = PLAIN.poly(mean.args[0])
        new = [m for m in poly if not _is_known(context, written({m: poly[m]}), field)]
        if len(new) == 1:
            rest = {m: -c for m, c in poly.items() if m != new[0]}
            value = add(value, written(rest)) if rest else value
            yield written({new[0]: Fraction(1)}), value if poly[new[0]] == 1 else value / poly[new[0]]


def _with_its_mean(context: Context, body: Term, value: Term, field: Term) -> Fact | None:
    """`Expectation(body) == Expectation(value)`, and that these exist."""
    mean = call("conditional_mean", body, field)
    if not (exists := shown(context, converges(expectation(body)))):
        return None
    there = context.assuming(exists.formula)
    tower, law = by("tower", mean), _on_the_cell(there, eq(mean, value), field)
    if not law:
        return None
    alike = by("equal_bodies", expectation(mean), expectation(value))
    parts = [eq(expectation(body), expectation(value)), converges(expectation(value)), exists.formula]
    equation = chained(first_part(tower), first_part(alike))
    assert equation is not None
    finite = by("arithmetic", parts[1], (alike.formula, tower.formula), (), "smt")
    steps = [exists, tower, law, alike, equation, finite]
    if value.is_number and not PLAIN.form(value).varies:
        zero = applied(there.having(steps), "linearity_of_expectation", value, ((ONE, PLAIN.form(value)),))
        steps, parts = [*steps, *filter(None, [zero])], parts + ([zero.formula] if zero else [])
    return Fact(all_of(*parts), have(steps, ASSUMPTION))
