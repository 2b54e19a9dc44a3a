"""That a mean exists because some factors of its body are bounded."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term, mul, term
from symbolic_dkl.core.theorems.expectations import size
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import have
from symbolic_dkl.prover.engine.shapes import multiplicands
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.chance.linear_forms import interval
from symbolic_dkl.prover.general.chance.null_sets import informed, sure_instances


def by_bounded_factors(context: Context, goal: Term) -> Proof | None:
    mean = goal.args[0]
    if mean.op != "Expectation" or mean.args[0].op not in ("mul", "pow") or not mean.args[0].is_number:
        return None
    lemmas = sure_instances(context, goal)
    there = informed(context, lemmas)
    factors = [
        factor for factor in multiplicands(mean.args[0]) if factor.value is None or abs(factor.value) > 1
    ]
    bounds = [_bound(there, factor) for factor in factors]
    rest = [factor for factor, bound in zip(factors, bounds, strict=True) if bound is None]
    if all(factor in rest or not factor.varies for factor in factors):
        return None
    majorant = mul(*filter(None, bounds), *([size(mul(*rest))] if rest else []))
    fact = applied(there, "dominated_expectation", mean.args[0], majorant)
    return have(lemmas, fact.proof) if fact else None


def _bound(context: Context, factor: Term) -> Term | None:
    if not factor.varies:
        return size(factor)
    if factor.op == "pow" and (k := factor.args[1].value) and k > 0 and k.denominator == 1:
        return (base := _bound(context, factor.args[0])) and base ** factor.args[1]
    low, high = interval(context, factor)
    if low is None or high is None:
        return None
    if low.value is not None and high.value is not None:
        return term(max(-low.value, high.value))
    return high if low.value == 0 or same(-low, high) else size(low) + size(high)
