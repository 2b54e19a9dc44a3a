"""Standard inequalities about the expectations in a goal."""

from collections.abc import Iterator
from itertools import combinations

from symbolic_dkl.core.syntax.logic import conjuncts, ge, gt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term
from symbolic_dkl.core.theorems.expectations import expectation, size, square, times
from symbolic_dkl.prover.engine.arithmetic import range_bounds
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.general.chance.linear_forms import interval
from symbolic_dkl.prover.procedures.expectations.existence import applied
from symbolic_dkl.prover.procedures.expectations.monomials import factors_of, parts_of, product
from symbolic_dkl.prover.procedures.expectations.outcomes import sure_facts
from symbolic_dkl.prover.procedures.means import for_an_outcome

MAX_BODIES = 6


def averaged(context: Context, relation: Term, steps: int = 300) -> Iterator[Fact]:
    """The expectation of a relation, if it holds at every outcome."""
    left, right = (((ONE, side),) for side in relation.args)
    if fact := applied(context, "monotonicity_of_expectation", left, right, relation.op, steps=steps):
        yield fact


def _comparisons(context: Context, name: str, *args: Term) -> Iterator[Fact]:
    fact = applied(context, name, *args)
    yield from (Fact(part, fact.proof) for part in conjuncts(fact.formula) if part.op == "<=") if fact else ()


def ranges(context: Context, moment: Term) -> Iterator[Fact]:
    """A moment's sign, and the numbers between which its body lies."""
    body = moment.args[0]
    if moment.op == "Variance":
        yield from _comparisons(context, "variance_by_moments", body)
    elif body.varies and body.sort is not Sort.VECTOR:
        there = for_an_outcome(context, body).assuming(*sure_facts(context, body))
        bounds = range_bounds(there, body)
        if not any(bound.op in (">", ">=") for bound in bounds):
            signs = (gt(body, 0), ge(body, 0)) if body.op not in ("Abs", "norm") else (ge(body, 0),)
            bounds += [sign for sign in signs if body.binders or body.op == "norm" or there.quickly(sign)][
                -2:
            ]
        for bound in bounds:
            yield from averaged(context.at(Effort.ROUTINE), bound)


def ends_of(context: Context, value: Term) -> tuple[Term, Term] | None:
    """Constants between which the hypotheses put a term."""
    low, high = interval(context.only(sure_facts(context, value)), value)
    return (low, high) if low and high else None


def second_moments(context: Context, bodies: list[Term]) -> Iterator[Fact]:
    """Cauchy-Schwarz, with 1 for a factor too, and the bound on a square between two ends."""
    roots = [body.args[0] for body in bodies if body.op == "pow" and body.args[1].value == 2]
    roots += [root.args[0] for root in roots if root.op == "norm"]
    squares = {parts_of(context, body) for body in bodies}
    plain = [
        body for body in bodies if parts_of(context, square(body)) in squares or body.op in ("Abs", "norm")
    ]
    pairs = [(ONE, body) for body in dict.fromkeys((*roots, *plain))]
    for body in bodies:
        inside = body.args[0] if body.op == "Abs" else body
        factors = inside.args if inside.op in ("inner", "mul") else factors_of(inside)
        if len(set(factors)) > 1:
            halves = factors[0], product(factors[1:])
            pairs.append((size(halves[0]), size(halves[1])) if body.op == "Abs" else halves)
    pairs += [(a, b) for a, b in combinations(roots, 2) if a.sort.fits(Sort.REAL) and b.sort.fits(Sort.REAL)][
        :3
    ]
    for a, b in combinations(dict.fromkeys(roots), 2):
        if times(a, b) in bodies or times(b, a) in bodies:
            pairs.append((a - expectation(a), b - expectation(b)))
    for pair in dict.fromkeys(pairs):
        yield from _comparisons(context, "cauchy_schwarz_in_expectation", *pair)
    for root in roots:
        if root.sort is not Sort.VECTOR and (ends := ends_of(context, root)):
            yield from averaged(context, ge((root - ends[0]) * (ends[1] - root), ZERO))


def pairwise(context: Context, bodies: list[Term]) -> Iterator[Fact]:
    """Which of two bodies is the smaller."""
    numbers = [body for body in bodies if body.sort is not Sort.VECTOR]
    for a, b in combinations(numbers[:MAX_BODIES], 2):
        found = (
            fact for x, y in ((a, b), (b, a)) for fact in averaged(context.at(Effort.ROUTINE), ge(x, y), 150)
        )
        if fact := next(found, None):
            yield fact
