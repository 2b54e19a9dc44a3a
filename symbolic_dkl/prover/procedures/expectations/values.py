"""Expectations and variances as combinations of the expectations of monomials."""

from collections.abc import Iterator

from symbolic_dkl.core.syntax.logic import conjuncts, eq, in_range
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, bind, body_at, replace, subterms
from symbolic_dkl.core.theorems.expectations import expectation, times
from symbolic_dkl.core.theorems.probabilities import MEANS, indicator
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.prover.engine.arithmetic.posing import related
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, for_any, have, restated
from symbolic_dkl.prover.engine.regrouping import equal, laws_for
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.subgoals import turned
from symbolic_dkl.prover.procedures.expectations.existence import (
    Use,
    applied,
    independent_halves,
    squared_sum,
)
from symbolic_dkl.prover.procedures.expectations.monomials import around, factors_of, parts_of, product
from symbolic_dkl.prover.procedures.expectations.outcomes import (
    MOMENTS,
    instances_about,
    moments,
)
from symbolic_dkl.prover.procedures.expectations.two_values import by_its_law, by_two_values

MAX_REWRITES = 30


def equations_for(context: Context, formula: Term) -> list[Fact]:
    """Equations that, used in order, bring the expectations in a formula to normal form."""
    equations: list[Fact] = []
    while len(equations) < MAX_REWRITES:
        outer = subterms(formula, under_binders=False)
        others = (node for node in outer if node.op in ("Sum", "Probability") and not node.varies)
        found = (_equation(context, node) for node in (*moments(formula), *others))
        usable = (fact for fact in found if fact and replace(formula, *fact.formula.args) is not formula)
        if (equation := next(usable, None)) is None:
            break
        equations.append(equation)
        formula = replace(formula, *equation.formula.args)
    return equations


def is_apart(context: Context, goal: Term) -> bool:
    """Whether the goal is about plain numbers, which no fact ties to anything random."""
    facts = related(goal, [fact for fact in context.facts if fact.op != "Converges"])
    return all(is_elementary(formula) and not formula.varies for formula in (goal, *facts))


def in_normal_form(context: Context, fact: Fact) -> Fact:
    return restated(fact, *equations_for(context, fact.formula))


def _equation(context: Context, node: Term) -> Fact | None:
    def compute() -> Fact | None:
        if node.op == "Probability":
            law, mean = by("probability_as_expectation", node), expectation(indicator(node.args[0]))
            return turned(Fact(eq(mean, node), law.proof))
        if node.op == "Sum":
            return _termwise(context, node) if moments(node.args[0]) else _of_equal_terms(context, node)
        found = (applied(context, str(name), *args) for name, *args in _laws(context, node))
        fact = next(filter(None, found), None) or _as_given(context, node)
        fact = fact or _by_independence(context, node) or by_two_values(context, node)
        fact = fact or by_its_law(context, node, known_moments)
        return fact and Fact(conjuncts(fact.formula)[0], fact.proof)

    return context.remember(("moment", node), compute, lasts=bool)


def _as_given(context: Context, moment: Term) -> Fact | None:
    for fact in known_moments(context, moment):
        if fact.formula.op == "==" and moment in fact.formula.args:
            equation = fact if fact.formula.args[0] is moment else turned(fact)
            if not moments(equation.formula.args[1], under_binders=True):
                return equation
    return None


def _laws(context: Context, moment: Term) -> Iterator[Use]:
    body = moment.args[0]
    if moment.op == "Variance":
        yield "variance_by_moments", body
        return
    parts = parts_of(context, body) if body.varies else ((ONE, body),)
    if not body.varies or parts != ((ONE, body),):
        yield "linearity_of_expectation", body, parts
        for block in _blocks(context):
            if (coarse := around(context, body, block)) and coarse[1:]:
                yield "linearity_of_expectation", body, coarse
        return
    if body.op == "Sum":
        yield "expectation_of_sum", body
    yield from squared_sum(context, body)
    factors = body.args if body.op == "inner" else factors_of(body)
    for vector in (factor for factor in factors if not factor.varies):
        yield "linearity_of_expectation", body, ((vector, product(tuple(f for f in factors if f.varies))),)


def _blocks(context: Context) -> Iterator[Term]:
    """Sums whose square is integrable, though their terms may not be."""
    for moment in (fact.args[0] for fact in context.facts if fact.op == "Converges"):
        base = moment.args[0].args[0] if moment.args[0].op == "pow" else moment.args[0]
        block = base.args[0] if base.op == "norm" else base
        if moment.op in MOMENTS and block.op == "add":
            yield block


def _by_independence(context: Context, moment: Term) -> Fact | None:
    body = moment.args[0]
    halves = independent_halves(context, body) if moment.op == "Expectation" else None
    factored = halves and applied(context, "independent_product", *halves)
    if not halves or not factored or times(*halves) is body:
        return factored or None
    # The product lists the same factors in another order.
    there = context.assuming(factored.formula)
    if (same := applied(there, "linearity_of_expectation", body, ((ONE, times(*halves)),))) is None:
        return None
    joined = restated(*(Fact(conjuncts(fact.formula)[0]) for fact in (same, factored)))
    return Fact(joined.formula, have([factored, same], joined.proof))


def _of_equal_terms(context: Context, total: Term) -> Fact | None:
    value = total if total.bound in total.args[0].free else laws_for(context, total).form(total)
    return None if value.binders else equal(context, total, value)


def _termwise(context: Context, total: Term) -> Fact | None:
    """The sum with its terms in normal form, and with the values that the facts give to their moments."""
    assert total.bound is not None
    if is_infinite(total) or any(end.sort is not Sort.INTEGER for end in total.args[1:]):
        return None
    k = context.fresh(total.bound, total)
    inside, body = context.assuming(in_range(total, k)), body_at(total, k)
    equations = equations_for(inside, body)
    if not equations:
        return None
    simpler, _ = inside.rewritten(body, equations)
    if simpler.sort is not Sort.VECTOR and (tidying := inside.simplified(simpler))[0].size < simpler.size:
        simpler, same = tidying
    else:
        same = by("reflexivity", simpler)
    each = for_any(k, eq(body, simpler), inside.rewritten(eq(body, simpler), equations)[1](same.proof))
    return by("termwise", total, bind("Sum", k, simpler, *total.args[1:]), "==", premises=[each])


def known_moments(context: Context, about: Term) -> list[Fact]:
    """The facts and instances that compare expectations or probabilities, each with a proof of its own."""
    instances = instances_about(context, about, MEANS)
    found = [Fact(fact) for fact in context.facts]
    for i, fact in enumerate(instances):
        found += (Fact(part, have(instances[: i + 1], ASSUMPTION)) for part in conjuncts(fact.formula))
    usable = (fact for fact in found if fact.formula.op in RELATIONS and not fact.formula.varies)
    return [fact for fact in usable if not words(fact.formula).isdisjoint(MEANS)]
