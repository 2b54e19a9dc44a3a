"""Counting by a Venn diagram: each sum is split by the regions that its sets and indicators mark out.

What is known at an index of a region is summed over the region, and arithmetic does the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, permutations, product

from symbolic_dkl.core.algebra.regrouping import PLAIN, written
from symbolic_dkl.core.kernel.instantiation import head
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, eq, in_range, le, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, bind, body_at, call, canonical, mul, var
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.core.theorems.sets import Parts
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.arithmetic.instances import POLYNOMIAL
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.members import conditions_in, from_reasons, laws_at
from symbolic_dkl.prover.engine.proofs import Fact, by, cases, have
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import (
    compares_numbers,
    multiplicands,
    ordered,
    pointwise_parts,
    without,
)
from symbolic_dkl.prover.engine.universals import new_instances, uses_in
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.indicators import Case, chosen, holds, literals, settled
from symbolic_dkl.prover.general.sets.indices import as_a_sum, is_total

MOST_REGIONS, MOST_SUMS, MOST_POINTS = 16, 10, 4


def _choices(node: Term) -> Iterator[Term]:
    """The definitions by cases that arithmetic sees."""
    yield from [node] * (node.op == "Piecewise")
    for arg in node.args if node.op in (*POLYNOMIAL, "pow") else ():
        yield from _choices(arg)


def _resolved(node: Term, case: Case) -> Term:
    if node.op == "Piecewise" and (value := chosen(node, case)) is not None:
        return _resolved(value, case)
    return node.with_args(_resolved(arg, case) for arg in node.args) if any(_choices(node)) else node


@dataclass(frozen=True)
class Region:
    """The indices k in a range that meet a condition."""

    k: Term
    condition: Term
    ends: tuple[Term, ...]
    case: Case

    def total(self, body: Term) -> Term:
        op = "Sum" if self.ends[1:] else "sum_over"
        return bind(op, self.k, call("mul", indicator(self.condition), body), *self.ends)


def _cases(context: Context, conditions: list[Term], case: Case) -> Iterator[Case]:
    if not (open_ones := [condition for condition in conditions if holds(condition, case) is None]):
        yield case
        return
    first, known = open_ones[0], settled(context, open_ones[0])
    for answer in [known[0]] if known else (True, False):
        there = context.assuming(first if answer else negation(first))
        yield from _cases(there, open_ones[1:], {**case, canonical(first): answer})


def _points(totals: list[Term], formulas: list[Term], conditions: list[Term], k: Term) -> list[Term]:
    """Indices that are singled out."""
    names = {head(use) for total in totals for use in uses_in(total) if total.bound in use.args}
    parts = [part for formula in formulas for part in pointwise_parts(formula)]
    found = [side for c in conditions if c.op in ("==", "!=") and k in c.args for side in c.args]
    found += (
        arg for part in parts if part.op in ("index", "apply") and head(part) in names for arg in part.args
    )
    found += (part.args[0] for part in formulas if part.op == "Member")
    others = {arg for total in totals for use in uses_in(total) for arg in use.args}
    fitting = [point for point in dict.fromkeys(found) if point.sort is Sort.INTEGER and k not in point.free]
    return sorted(fitting, key=others.__contains__)[:MOST_POINTS]


def _regions(
    context: Context, totals: list[Term], k: Term, conditions: list[Term], points: list[Term]
) -> Iterator[Region]:
    apart = {eq(k, point): False for point in points}
    for case in _cases(context.assuming(*literals(apart)), conditions, apart):
        if home := next((total for total in totals if holds(in_range(total, k), case)), None):
            yield Region(k, all_of(*literals(case)), home.args[1:], case)


def _tests(*nodes: Term) -> list[Term]:
    return [test for node in nodes for choice in _choices(node) for test in choice.args[1::2]]


def by_regions(context: Context, goal: Term) -> Proof | None:
    if not compares_numbers(goal):
        return None
    instances = new_instances(context, goal)
    context = context.having(instances)
    formulas = [goal, *(f for f in near(context.facts, goal, 2) if compares_numbers(f) or f.op == "Member")]
    found = (
        part for formula in formulas for part in pointwise_parts(formula) if part.is_number and is_total(part)
    )
    totals = list(dict.fromkeys(canonical(as_a_sum(total)) for total in found))[:MOST_SUMS]
    k = context.fresh(var("k", Sort.INTEGER), goal)
    tests = [test for test in _tests(*(body_at(total, k) for total in totals)) if k in test.free]
    if not tests and not any(total.op == "sum_over" for total in totals):
        return None
    tests = [*(in_range(total, k) for total in totals), *tests]
    conditions = list(dict.fromkeys(c for test in tests for c in conditions_in(test) if k in c.free))
    points = _points(totals, formulas, conditions, k)
    regions = list(islice(_regions(context, totals, k, conditions, points), MOST_REGIONS + 1))
    if regions[MOST_REGIONS:]:
        return None
    lengths = (canonical(bind("Sum", k, ONE, *total.args[1:])) for total in totals if total.op == "Sum")
    totals = list(dict.fromkeys((*totals, *lengths)))
    lemmas = [fact for total in totals for fact in _split(context, total, k, regions, points)]
    for region in regions:
        bodies = [body_at(total, k) for total in totals if holds(in_range(total, k), region.case)]
        lemmas += _summed(context, region, [_resolved(body, region.case) for body in bodies])
    lemmas += new_instances(context, *(lemma.formula for lemma in lemmas)) if points else []
    lemmas += (Fact(fact) for fact in formulas[1:] if any(map(is_total, pointwise_parts(fact))))
    proof = from_lemmas(context, goal, lemmas, patient=True)
    return proof and have(instances, proof)


def _at_the_index(left: Parts, right: Parts, op: str, k: Term) -> Term:
    return body_at(state("index_by_index", (left, right, op)).premises[0], k)


def _split(
    context: Context, total: Term, k: Term, regions: list[Region], points: list[Term]
) -> Iterator[Fact]:
    """The sum as its parts, and what is known of the terms that stand alone."""
    body, inside = body_at(total, k), in_range(total, k)
    pieces = [r.total(_resolved(body, r.case)) for r in regions if holds(inside, r.case)]
    for i, point in enumerate(points):
        own = all_of(inside, *(negation(eq(k, earlier)) for earlier in points[:i]))
        pieces.append(bind("Sum", k, call("Piecewise", body, own, ZERO), point, point))
        if fact := context.apply("written_out", pieces[-1], 1):
            tests = dict.fromkeys(c for test in _tests(fact.formula.args[1]) for c in conditions_in(test))
            yield from (fact, *(known[1] for test in tests if (known := settled(context, test))))
    args = (((ONE, total),), tuple((ONE, piece) for piece in pieces), "==")
    plain = near(context.known.relations, all_of(inside, *(region.condition for region in regions)), 0)
    reasons = [*(Fact(fact) for fact in plain if not fact.binders), *laws_at(context, k)]
    if proof := from_reasons(context, _at_the_index(*args, k), reasons):
        yield by("index_by_index", *args, premises=[Proof("fix", (k,), (proof,))])


def _summed(context: Context, region: Region, bodies: list[Term]) -> Iterator[Fact]:
    k, inside = region.k, context.assuming(region.condition)
    instances = new_instances(inside, *bodies, region.condition)
    there = inside.having(instances)
    stated = [fact for fact in there.known.relations if k in fact.free and uses_in(fact) and fact.op != "!="]
    monomials = (tuple(p for p in m if k in p[0].free) for body in bodies for m in PLAIN.poly(body))
    moving = list(dict.fromkeys(written({monomial: Fraction(1)}) for monomial in monomials))
    for fact in _at_an_index(there, stated, moving):
        small, op, large = ordered(fact.formula)
        args = (((ONE, region.total(small)),), ((ONE, region.total(large)),), "==" if op == "==" else "<=")
        wanted, known = _at_the_index(*args, k), [*map(Fact, conjuncts(region.condition)), fact]
        within = combine(context, wanted, known, (small, large))
        if within and (
            outside := combine(context, wanted, [Fact(negation(region.condition))], (small, large))
        ):
            proof = cases(region.condition, have(instances, within), outside)
            yield by("index_by_index", *args, premises=[Proof("fix", (k,), (proof,))])
    if context.effort > Effort.ROUTINE:
        # An empty region has no sums, and in any other a strict inequality stays strict.
        gaps = (large - small for small, op, large in map(ordered, stated) if op == "<")
        pairs = (*((ONE, node) for node in moving if node is not ONE), *((gap, ONE) for gap in gaps))
        yield from filter(None, (_supported(context, region, *pair) for pair in pairs))


def _supported(context: Context, region: Region, positive: Term, other: Term) -> Fact | None:
    """The sum of the first is positive, or that of the other is zero."""
    a, b = ((region.k, region.total(body).args[0]) for body in (positive, other))
    if region.ends[1:]:
        return at_values(context, "sets.support.range", a=a, b=b, m=region.ends[0], n=region.ends[1])
    return at_values(context, "sets.support", a=a, b=b, S=region.ends[0])


def _at_an_index(context: Context, stated: list[Term], moving: list[Term]) -> Iterator[Fact]:
    """The facts, with weights too; the signs of the terms; and with more effort their order."""
    yield by("bounds", le(ZERO, ONE), ())
    yield from map(Fact, stated)
    guesses = [le(ZERO, node) for node in moving if node is not ONE]
    for node in (node for node in moving if node.op in ("Abs", "Max", "Min")):
        parts = (node.args[0], -node.args[0]) if node.op == "Abs" else node.args
        guesses += (le(node, part) if node.op == "Min" else le(part, node) for part in parts)
    for factors in (factors for factors in map(multiplicands, moving) if factors[1:]):
        for factor, fact in product(factors, stated):
            if factor in map(PLAIN.form, fact.args) and ZERO not in fact.args:
                small, op, large = ordered(fact)
                weight = mul(*without(factors, [factor]))
                guesses.append(call("<=" if op == "<" else op, weight * small, weight * large))
    if context.effort > Effort.ROUTINE and len(moving) <= 4:
        guesses += (le(a, b) for a, b in permutations(moving, 2))
    known = set(map(PLAIN.form, stated))
    yield from filter(None, (context.quickly(guess) for guess in guesses if PLAIN.form(guess) not in known))
