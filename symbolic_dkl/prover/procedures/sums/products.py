"""A product against an exponential: bound each factor by one, and add up the exponents."""

from collections.abc import Iterator
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import ge, le
from symbolic_dkl.core.syntax.terms import Term, bind, body_at, call, replace
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.prover.engine.chain import Chain, insist, unless_stuck
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered
from symbolic_dkl.prover.procedures.sums.estimates import compare
from symbolic_dkl.prover.procedures.sums.telescopes import within
from symbolic_dkl.prover.procedures.sums.totals import totals_in


def against_exponential(context: Context, goal: Term) -> Proof | None:
    if goal.op not in ORDERS:
        return None
    small, _, large = ordered(goal)
    for product, other, relation in ((small, large, "<="), (large, small, ">=")):
        if product.op == "Product" and not is_infinite(product) and other.op == "exp":
            inside, k = within(context, product)
            for exponent in _exponents(product, other.args[0], k):
                holds = inside.plausible(call(relation, body_at(product, k), call("exp", exponent)))
                total = bind("Sum", k, exponent, *product.args[1:])
                if holds and (
                    proof := unless_stuck(partial(_through, context, goal, product, total, relation))
                ):
                    return proof
    return None


def _exponents(product: Term, target: Term, k: Term) -> Iterator[Term]:
    """The terms of the target if it is a sum over the same range, then the usual bounds on a logarithm."""
    totals = totals_in(target)
    if totals and all(total.op == "Sum" and total.args[1:] == product.args[1:] for total in totals):
        for total in totals:
            target = replace(target, total, body_at(total, k))
        yield target
    factor = body_at(product, k)
    yield from (factor - 1, 1 - 1 / factor, 2 * (factor - 1))


def _through(context: Context, goal: Term, product: Term, total: Term, relation: str) -> Proof:
    other = next(side for side in goal.args if side is not product)
    exponent, k = total.args[0], insist(total.bound)
    powers = bind("Product", k, call("exp", exponent), *product.args[1:])
    chain = Chain(context)
    order = call(ordered(goal)[1], *(total, other.args[0])[:: 1 if relation == "<=" else -1])
    chain.show(order, Effort.THOROUGH)
    compare(chain, product, powers, relation)
    logarithms = chain.apply("product_as_exponential", powers).args[1].args[0]
    chain.apply("termwise", logarithms, total, "==")
    chain.apply("monotone_function", call("exp", logarithms), other)
    chain.learn(chain.context.quickly((le if relation == "<=" else ge)(logarithms, other.args[0])))
    chain.show(goal)
    return chain.fact(goal).proof
