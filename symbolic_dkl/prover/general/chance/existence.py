"""That a mean exists, by the shape of its body: a combination, a conditional mean, or a product."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, mul
from symbolic_dkl.core.theorems.expectations import expectation, size, square
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.regrouping import recalled, regrouped
from symbolic_dkl.prover.engine.shapes import multiplicands
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.chance.equations import given_values
from symbolic_dkl.prover.general.chance.linear_forms import interval, random_parts
from symbolic_dkl.prover.general.chance.null_sets import sure_instances
from symbolic_dkl.prover.general.chance.rows import by_row


def by_its_shape(context: Context, goal: Term) -> Proof | None:
    if goal.args[0].op != "Expectation":
        return None
    if not (body := goal.args[0].args[0]).varies:
        return proof_of(applied(context, "linearity_of_expectation", body, ((ONE, body),)))
    lemmas = sure_instances(context, goal)
    there = context.having(lemmas)
    fact = next(filter(None, _reasons(there, body)), None)
    return have(lemmas, fact.proof) if fact else None


def _reasons(context: Context, body: Term) -> Iterator[Fact | None]:
    if body.op == "conditional_mean":
        yield applied(context, "tower", body)
    if body.op in ("Abs", "norm") and not body.args[0].shape[1:]:
        yield applied(context, "absolute_expectation", body.args[0])
    for fact in given_values(context, lambda side: side.op == "conditional_mean"):
        if fact.formula.args[1] is body:
            yield _as_a_conditional_mean(context, fact.formula)
    parts, rest = random_parts(body)
    if any(atom.op == "conditional_mean" and atom is not body for _, atom in parts):
        yield applied(
            context, "linearity_of_expectation", body, (*parts, *[(ONE, rest)] * (rest is not ZERO))
        )
    factors = list(body.args) if body.op == "inner" else multiplicands(body)
    if len(factors) == 2 and all(recalled(context, converges(expectation(square(x)))) for x in factors):
        yield applied(context, "cauchy_schwarz_in_expectation", *factors)
    factors = [body.args[0]] * 2 if body.op == "pow" and body.args[1].value == 2 else factors
    for i, factor in enumerate(factors):
        low, high = interval(context, factor if factor.is_number else size(factor))
        if factor.varies and low is not None and high is not None:
            like = None if factor.is_number else factor
            rest = mul(*factors[:i], *factors[i + 1 :])
            if rest.kind == factor.kind or (rest.is_number and factor.is_number):
                law = by_row(context, "chance.bounded_factor", (), like, X=factor, Y=rest, a=low, b=high)
                yield law and regrouped(context, law, converges(expectation(body)))
                return


def _as_a_conditional_mean(context: Context, equation: Term) -> Fact | None:
    wanted = converges(expectation(equation.args[1]))
    laws = [
        applied(context, "tower", equation.args[0]),
        applied(context, "equal_bodies", *map(expectation, equation.args)),
    ]
    proof = combine(context, wanted, [law for law in laws if law]) if all(laws) else None
    return Fact(wanted, proof) if proof else None
