"""That a mean exists, by the shape of its body: a combination, a conditional mean, or a product."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, mul, term
from symbolic_dkl.core.theorems.expectations import expectation, size, square
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import recalled
from symbolic_dkl.prover.engine.shapes import multiplicands
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.chance.linear_forms import interval, random_parts
from symbolic_dkl.prover.general.chance.null_sets import informed, sure_instances


def by_its_shape(context: Context, goal: Term) -> Proof | None:
    if goal.args[0].op != "Expectation" or not goal.args[0].args[0].varies:
        return None
    lemmas = sure_instances(context, goal)
    there = informed(context, lemmas)
    fact = next(filter(None, _reasons(there, goal.args[0].args[0])), None)
    return have(lemmas, fact.proof) if fact else None


def _reasons(context: Context, body: Term) -> Iterator[Fact | None]:
    if body.op == "conditional_mean":
        yield applied(context, "tower", body)
    for fact in (fact for fact in context.facts if fact.op == "==" and fact.args[1] is body):
        if fact.args[0].op == "conditional_mean":
            yield _as_a_conditional_mean(context, fact)
    parts, rest = random_parts(body)
    if any(atom.op == "conditional_mean" and atom is not body for _, atom in parts):
        yield applied(
            context, "linearity_of_expectation", body, (*parts, *[(ONE, rest)] * (rest is not ZERO))
        )
    factors = list(body.args) if body.op == "inner" else multiplicands(body)
    if len(factors) == 2 and all(recalled(context, converges(expectation(square(x)))) for x in factors):
        yield applied(context, "cauchy_schwarz_in_expectation", *factors)
    if body.op in ("mul", "pow", "inner"):
        bounds = [_bound(context, factor) for factor in factors]
        others = [size(factor) for factor, bound in zip(factors, bounds, strict=True) if bound is None]
        if any(bound and factor.varies for factor, bound in zip(factors, bounds, strict=True)):
            rest = (
                mul(*others) if body.op == "inner" or not others else size(mul(*(x.args[0] for x in others)))
            )
            yield applied(context, "dominated_expectation", body, mul(*filter(None, bounds), rest))


def _as_a_conditional_mean(context: Context, equation: Term) -> Fact | None:
    wanted = converges(expectation(equation.args[1]))
    laws = [
        applied(context, "tower", equation.args[0]),
        applied(context, "equal_bodies", *map(expectation, equation.args)),
    ]
    proof = combine(context, wanted, [law for law in laws if law]) if all(laws) else None
    return Fact(wanted, proof) if proof else None


def _bound(context: Context, factor: Term) -> Term | None:
    """A constant that should be at least its size."""
    if not factor.varies:
        return size(factor)
    if not factor.is_number:
        return interval(context, size(factor))[1]
    if factor.op == "pow" and (k := factor.args[1].value) and k > 0 and k.denominator == 1:
        return (base := _bound(context, factor.args[0])) and base ** factor.args[1]
    low, high = interval(context, factor)
    if low is None or high is None:
        return None
    if low.value is not None and high.value is not None:
        return term(max(-low.value, high.value))
    return high if low.value == 0 or same(-low, high) else size(low) + size(high)
