"""A mean as a combination of those that are written elsewhere, so that no other need be shown to exist."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.algebra.regrouping import PLAIN, written
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import MIRRORED, conjuncts
from symbolic_dkl.core.syntax.terms import ONE, Term, add, body_at, call, make, order, replace, subterms
from symbolic_dkl.core.theorems.expectations import Parts, combination, expectation, square
from symbolic_dkl.prover.engine.attempts import run
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, restated
from symbolic_dkl.prover.engine.regrouping import recalled
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers, pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import applied, first_part
from symbolic_dkl.prover.general.algebraic import simplification
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.chance.equations import given_values
from symbolic_dkl.prover.general.chance.linear_forms import random_parts

_STEPS_FOR_JENSEN = 200


def by_expanding(context: Context, goal: Term) -> Proof | None:
    given = [fact for fact in near(context.known.relations, goal, 2) if not fact.varies]
    own = [mean for mean in processes(goal) if mean.op == "Expectation"]
    means = [mean for mean in processes(*given) if mean.op == "Expectation"]
    defining = given_values(context, lambda side: side.random and side in subterms(goal))
    equations = [fact for fact in defining if not fact.formula.args[1].random]
    lemmas = [fact for mean in own if (fact := _of_its_square(context, goal, mean))]
    means += [expectation(square(mean.args[0])) for mean in own if lemmas and square(mean) in subterms(goal)]
    for mean in sorted(own, key=lambda mean: (-_defined(mean.args[0], equations).size, order(mean))):
        if not any(same(mean, other) for other in means):
            done = {lemma.formula.args[0] for lemma in lemmas}
            others = [other for other in own if other is not mean and other not in done]
            found = _bounded(context, mean, means + others, equations) or _expanded(
                context, mean, means + others, equations
            )
            lemmas += filter(None, [found])
    if not lemmas:
        return None
    if compares_numbers(goal):
        return from_lemmas(context, goal, lemmas, patient=True)
    simpler, back = context.rewritten(goal, lemmas)
    proof = recalled(context, simpler)
    return proof and back(proof)


def _of_its_square(context: Context, goal: Term, mean: Term) -> Fact | None:
    """Jensen's inequality, where the goal has the square of the mean."""
    if goal.op not in ORDERS or square(mean) not in subterms(goal):
        return None
    with context.search.at_most(_STEPS_FOR_JENSEN):
        fact = applied(context, "cauchy_schwarz_in_expectation", ONE, mean.args[0])
        return fact and Fact(conjuncts(fact.formula)[-1], fact.proof)
    return None


def _defined(body: Term, equations: list[Fact]) -> Term:
    for equation in equations:
        body = replace(body, *equation.formula.args)
    return body


def _bounded(context: Context, mean: Term, others: list[Term], equations: list[Fact]) -> Fact | None:
    """By an inequality for its body that holds at every outcome."""
    body = mean.args[0]
    for op, bound in _inequalities(context, body, _defined(body, equations)):
        if bound.varies and (parts := _parts(bound, [other.args[0] for other in others])):
            law = applied(context, "monotonicity_of_expectation", ((ONE, body),), parts, op)
            return law and _with_given_vectors(context, law)
    return None


def _inequalities(context: Context, body: Term, value: Term) -> Iterator[tuple[str, Term]]:
    """Those that are given, and the descent lemma for a smooth function at a random step from a point."""
    for fact in context.facts:
        if fact.op in ORDERS and fact.varies:
            readings = ((fact.op, fact.args), (MIRRORED[fact.op], fact.args[::-1]))
            yield from ((op, bound) for op, (side, bound) in readings if same(side, body))
        elif fact.op == "Smooth" and fact.bound is not None and not fact.varies:
            for y in (y for y in value.args if y.varies and y.shape and y.kind == fact.bound.kind):
                step, x = random_parts(y)
                if x.shape and body_at(fact, y) is value:
                    slope = make("grad", (fact.args[0], x), "", fact.bound)
                    rise = call("inner", slope, combination(step)) + fact.args[1] / 2 * square(
                        combination(step)
                    )
                    yield "<=", body_at(fact, x) + rise


def _with_given_vectors(context: Context, fact: Fact) -> Fact:
    """Arithmetic can use an equation between numbers, but not one between vectors."""
    for value in given_values(context, lambda side: side.op == "Expectation" and not side.is_number):
        if not processes(value.formula.args[1]):
            fact = restated(fact, value)
    return fact


def _expanded(context: Context, mean: Term, others: list[Term], equations: list[Fact]) -> Fact | None:
    context.spend(1 + len(others))
    blocks = [other.args[0] for other in others]
    body = _defined(mean.args[0], equations)
    factored = _with_exponentials(body, blocks)
    if (parts := _parts(factored, blocks)) is None:
        return None

    def pointwise(there: Context, wanted: Term) -> Proof | None:
        if wanted.op != "==":
            return there.subgoal(wanted)
        used = {equation.formula for equation in equations}
        sure = [fact for fact in given_values(there, lambda side: side.random) if fact.formula in used]
        plain, back = there.rewritten(wanted, sure)
        proof = recalled(there, plain) if factored is body else run(simplification, there, plain)
        return proof and back(proof)

    fact = first_part(applied(context, "linearity_of_expectation", mean.args[0], parts, then=pointwise))
    return fact and _with_given_vectors(context, fact)


def _with_exponentials(body: Term, blocks: list[Term]) -> Term:
    """Each exponential as a constant times one among the blocks."""
    for node in (node for node in pointwise_parts(body) if node.op == "exp" and node.varies):
        for block in (block for block in blocks if block.op == "exp" and not same(block, node)):
            if not (shift := PLAIN.form(node.args[0] - block.args[0])).varies:
                body = replace(body, node, call("exp", shift) * block)
    return body


def _parts(body: Term, blocks: list[Term]) -> Parts | None:
    """Weights for the blocks, and a constant. Those of highest degree are taken out first."""
    parts: list[tuple[Term, Term]] = []
    rest = PLAIN.form(body)
    leading = [(lead, block) for block in blocks if (lead := _leading(block))]
    for (monomial, c), block in sorted(leading, key=lambda pair: -_degree(pair[0][0])):
        if weights := [weight for weight, other in _terms(rest, monomial) if other is monomial]:
            parts.append((add(*weights) if c == 1 else add(*weights) / c, block))
            rest = PLAIN.form(body - combination(tuple(parts)))
    if not PLAIN.poly(rest) and parts:
        return tuple(parts)
    return None if rest.varies else (*parts, (ONE, rest))


def _terms(value: Term, wanted: Term | None = None) -> Iterator[tuple[Term, Term]]:
    """Constants, each with a random monomial. For a vector that is wanted, a constant may be a vector too."""
    for monomial, c in PLAIN.poly(value).items():
        random = tuple(power for power in monomial if power[0].varies)
        weight, part = (
            written({tuple(p for p in monomial if p not in random): c}),
            written({random: Fraction(1)}),
        )
        if (
            part.op == "inner"
            and wanted in part.args
            and not (other := part.args[part.args[0] is wanted]).varies
        ):
            yield weight * other, part.args[part.args[0] is not wanted]
        elif random:
            yield weight, part


def _degree(monomial: Term) -> int:
    if monomial.op == "pow" and monomial.args[1].value:
        return _degree(monomial.args[0]) * int(monomial.args[1].value)
    return sum(map(_degree, monomial.args)) if monomial.op in ("mul", "inner") else int(monomial.varies)


def _leading(block: Term) -> tuple[Term, Fraction] | None:
    terms = sorted(_terms(block), key=lambda term: (_degree(term[1]), order(term[1])))
    weights = [weight for weight, monomial in terms if monomial is terms[-1][1]]
    return (terms[-1][1], weights[0].value) if len(weights) == 1 and weights[0].value else None
