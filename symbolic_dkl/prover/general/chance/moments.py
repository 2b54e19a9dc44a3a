"""Means of sums and products of independent terms, and of normal terms, are worked out."""

from symbolic_dkl.core.algebra.regrouping import is_finite_sum
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import conjuncts, eq, implies, negation
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, body_at, call, make, mul, subterms, term, var
from symbolic_dkl.core.theorems.expectations import expectation, square
from symbolic_dkl.core.theorems.samples import FAMILIES
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, have
from symbolic_dkl.prover.engine.regrouping import as_goal, equal, regrouped
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, pointwise_parts
from symbolic_dkl.prover.engine.subgoals import applied, chained, first_part, shown, turned, with_sides
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.chance.equations import given_values
from symbolic_dkl.prover.general.chance.laws_of_terms import normal_law
from symbolic_dkl.prover.general.chance.linear_forms import as_total, random_parts, tidied
from symbolic_dkl.prover.general.chance.means import multiplied_out
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.null_sets import almost_surely
from symbolic_dkl.prover.general.chance.rows import Index, Value, by_row
from symbolic_dkl.prover.general.chance.samples import first_like
from symbolic_dkl.prover.general.rewriting import Rewriter, restating

MOMENTS = ("Expectation", "Variance", "Probability")
_CALLS_FOR_IT = frozenset({*FAMILIES, "Normal", "conditional_mean"})
_CONDITIONING = frozenset({"conditional_mean"})
_HIGHEST_MOMENT, _MAX_DEPTH = 8, 4


def is_about(context: Context, goal: Term, operators: frozenset[str]) -> bool:
    """Whether a fact with one of the operators speaks of the goal's random names."""
    names = {name for name in subjects(goal) if name[3]}
    return any(not operators.isdisjoint(words(fact)) and names & subjects(fact) for fact in context.facts)


def by_working_out(context: Context, goal: Term) -> Proof | None:
    if not is_about(context, goal, _CALLS_FOR_IT) or context.depth > _MAX_DEPTH:
        return None
    equations = [WORKED_OUT.equation(context, side) for side in goal.args]
    written = set(subterms(with_sides(goal, equations)))
    # A variance beside its second moment is written by moments too.
    by_moments = Rewriter(
        _by_moments, lambda node: node.op == "Variance" and expectation(node.args[0] ** 2) in written
    )
    for step in (by_moments.equation, _neater) if any(equations) else ():
        sides = with_sides(goal, equations).args
        equations = [chained(fact, step(context, side)) for fact, side in zip(equations, sides, strict=True)]
    return restating(context, goal, equations)


def _by_moments(context: Context, variance: Term) -> Fact | None:
    return first_part(applied(context, "variance_by_moments", variance.args[0]))


def _neater(context: Context, value: Term) -> Fact | None:
    return None if _neat(value) is value else equal(context, value, _neat(value))


def _neat(node: Term) -> Term:
    """Without the factors 1 and the terms 0 that the rows leave."""
    if node.value is not None or not node.args:
        return node if node.value is None else term(node.value)
    args = [*map(_neat, node.args)]
    if node.is_number and node.op in ("mul", "Sum") and ZERO in args[: 1 if node.op == "Sum" else None]:
        return ZERO
    if node.is_number and node.op in ("add", "mul"):
        join, idle = (add, ZERO) if node.op == "add" else (mul, ONE)
        return join(*(arg for arg in args if arg is not idle))
    return node.with_args(args)


def _step(context: Context, moment: Term) -> Fact | None:
    if moment.op == "conditional_mean":
        return _of_what_is_independent(context, moment)
    if moment.op == "Product":
        c, low, high = moment.args
        if moment.bound in c.free or not (
            fact := by_row(context, "chance.equal_factors", c=c, l=low, n=high)
        ):
            return None
        return regrouped(context, fact, eq(moment, c ** tidied(context, high - low + 1)))
    found = (method(context, moment) for method in (_METHODS if moment.args[0].varies else (_of_a_constant,)))
    return context.remember(("worked out", moment), lambda: next(filter(None, found), None))


WORKED_OUT = Rewriter(_step, lambda node: node.op in (*MOMENTS, "Product", "conditional_mean"), rounds=5)


def _restated(context: Context, moment: Term, fact: Fact | None) -> Fact | None:
    """An equation for a regrouped moment, as one for the moment."""
    fact = first_part(fact)
    return fact and regrouped(context, fact, eq(moment, fact.formula.args[1]))


def _of_what_is_independent(context: Context, mean: Term) -> Fact | None:
    if not mean.args[0].varies or not established(context, call("independent_of", *mean.args)):
        return None
    laws = [*almost_surely(context, "independent_conditioning", mean)]
    return Fact(eq(mean, expectation(mean.args[0])), have(laws, ASSUMPTION)) if laws else None


def _as_given(context: Context, moment: Term) -> Fact | None:
    lemmas = new_instances(context, moment)
    there = context.having(lemmas)
    for fact in given_values(there, lambda side: side.op == moment.op and same(side, moment)):
        if not (value := fact.formula.args[1]).varies and words(value).isdisjoint(MOMENTS):
            found = regrouped(context, fact, eq(moment, value))
            return found and Fact(found.formula, have(lemmas, found.proof))
    return None


def _by_given_moments(context: Context, moment: Term) -> Fact | None:
    body = moment.args[0]
    is_given = moment.op == "Variance" and _as_given(context, expectation(body**2))
    return _by_moments(context, moment) if is_given else None


def _of_the_complement(context: Context, moment: Term) -> Fact | None:
    other = moment.with_args([negation(moment.args[0])]) if moment.op == "Probability" else None
    if other is None or not (given := _as_given(context, other)):
        return None
    wanted = eq(moment, 1 - given.formula.args[1])
    both = applied(context, "taking_expectations", eq(moment + other, 1), (moment, other))
    proof = both and combine(context, wanted, [both, given])
    return Fact(wanted, proof) if proof else None


def _of_the_first(context: Context, moment: Term) -> Fact | None:
    for family, k, first in first_like(context, moment.args[0]):
        return first_part(applied(context, "same_law", family, moment, k, first))
    return None


def _of_a_sum(context: Context, moment: Term) -> Fact | None:
    """The variance, second moment or exponential moment of a sum of independent terms."""
    body = moment.args[0]
    if moment.op == "Variance":
        name, inner = "variance", body
    elif body.op == "pow" and body.args[1].value == 2:
        base = body.args[0]
        name, inner = "second_moment", base.args[0] if base.op in ("norm", "Abs") else base
    elif body.op == "exp":
        name, inner = "exponential", body.args[0]
    else:
        return None
    if len(inner.shape) > 1 or not (total := as_total(inner)):
        return None
    index = Index(context, total.model, moment)
    is_a_multiple = name != "exponential" and not total.parts[1:]
    c, member = (
        (total.parts[0][0], body_at(total.model, index.k)) if is_a_multiple else (ONE, total.at(index.k))
    )
    if not established(context, index.over("independent_family", member)):
        return _of_orthogonal_terms(context, moment, index.over("Sum", total.at(index.k)))
    name += ".plain" * (name == "exponential" and total.rest is ZERO)
    rest = total.rest if inner.is_number or total.rest.shape else ZERO * var("u", *inner.kind)
    low, high = index.ends
    values: dict[str, Value] = {"X": (index.k, member), "c": c, "r": rest, "l": low, "n": high}
    return _restated(
        context, moment, by_row(context, f"independence.{name}", (), inner if inner.shape else None, **values)
    )


def _of_orthogonal_terms(context: Context, moment: Term, total: Term) -> Fact | None:
    """Martingale differences."""
    is_a_square = moment.op == "Expectation" and same(moment.args[0], square(total))
    if not is_a_square or not is_about(context, moment, _CONDITIONING):
        return None
    return _restated(context, moment, applied(context, "orthogonal_terms", total))


def _by_the_tower_rule(context: Context, moment: Term) -> Fact | None:
    body = moment.args[0]
    is_conditional = body.op == "conditional_mean"
    if moment.op == "Variance" and (
        is_conditional or (as_total(body) and is_about(context, moment, _CONDITIONING))
    ):
        return _by_moments(context, moment)
    law = (
        first_part(applied(context, "tower", body)) if moment.op == "Expectation" and is_conditional else None
    )
    return law and turned(law)


def _of_its_factors(context: Context, name: str, product: Term) -> Fact | None:
    index = Index(context, product)
    return index.row(f"independence.{name}", {"X": body_at(product, index.k)})


def _of_a_product(context: Context, moment: Term) -> Fact | None:
    body = moment.args[0]
    if moment.op == "Expectation" and body.op == "Product":
        return _restated(context, moment, _of_its_factors(context, "product", body))
    if (
        moment.op != "Expectation"
        or body.op not in ("mul", "inner")
        or not all(arg.varies for arg in body.args)
    ):
        return None
    for i, factor in enumerate(body.args):
        rest = mul(*body.args[:i], *body.args[i + 1 :])
        if established(context, call("Independent", factor, rest)):
            return _restated(context, moment, applied(context, "independent_product", factor, rest))
    return None


def _of_all_events(context: Context, moment: Term) -> Fact | None:
    """That each of some independent events happens, or one of them."""
    event = moment.args[0]
    if moment.op != "Probability" or not (found := throughout(event) or throughout(negation(event))):
        return None
    index = Index(context, found, moment)
    low, high = index.ends
    fact = by_row(context, "independence.all_events", A=(index.k, body_at(found, index.k)), l=low, n=high)
    if not fact or found is event:
        return _restated(context, moment, fact)
    chance = fact.formula.args[0]
    link = applied(
        context,
        "taking_expectations",
        eq(moment, chance if throughout(event) else 1 - chance),
        (moment, chance),
        then=by_indicators,
    )
    value = fact.formula.args[1] if throughout(event) else 1 - fact.formula.args[1]
    proof = link and combine(context, eq(moment, value), [link, fact], (moment, *fact.formula.args))
    return Fact(eq(moment, value), proof) if proof else None


def throughout(event: Term) -> Term | None:
    """The event as a `ForAll` over some integers."""
    if event.op == "ForAll":
        return event if len(event.args) == 3 else None
    if event.op in ORDERS:
        small, op, large = ordered(event)
        for side, other, kind in ((small, large, "Sup"), (large, small, "Inf")):
            if side.op == kind and side.bound and len(side.args) == 3 and side.bound not in other.free:
                sides = (side.args[0], other) if kind == "Sup" else (other, side.args[0])
                return make("ForAll", (call(op, *sides), *side.args[1:]), "", side.bound)
    return None


def by_indicators(context: Context, goal: Term) -> Proof | None:
    """A relation between the indicators of two events that are the same, or complements."""
    events = [node.args[1] for node in pointwise_parts(goal) if node.op == "Piecewise"]
    if len(events) != 2 or not (wanted := [e for e in (events[0], negation(events[0])) if throughout(e)]):
        return context.subgoal(goal)
    links = [shown(context, implies(a, b)) for a, b in ((wanted[0], events[1]), (events[1], wanted[0]))]
    return combine(context, goal, [link for link in links if link]) if all(links) else None


def finite_by_law(context: Context, goal: Term) -> Proof | None:
    """A moment exists for each member of an i.i.d. family if it does for one, and for a normal term."""
    moment = goal.args[0]
    if moment.op not in MOMENTS or not is_about(context, goal, _CALLS_FOR_IT):
        return None
    body = moment.args[0]
    for family, k, first in first_like(context, body):
        law = applied(context, "same_law", family, moment, k, first)
        if law and (known := shown(context, converges(conjuncts(law.formula)[0].args[1]))):
            return combine(context, goal, [law, known])
    if moment.op == "Variance":
        parts, d = random_parts(body)
        if len(parts) == 1 and parts[0][1] is not body:
            fact = by_row(context, "chance.finite_variance", X=parts[0][1], c=parts[0][0], d=d)
        else:
            law = applied(context, "variance_by_moments", body)
            fact = law and Fact(goal, law.proof)
    elif body.op == "Product":
        fact = _of_its_factors(context, "finite_product", body)
    elif body.op == "exp":
        fact = _of_a_normal(context, "finite_exponential", body.args[0])
    else:
        base, power = _as_a_power(body)
        fact = _of_a_normal(context, "finite_moments", base, k=power) or _finite_square(context, base, power)
    return as_goal(context, fact, goal)


def _finite_square(context: Context, base: Term, power: int) -> Fact | None:
    """That of a sum, whose terms have variances."""
    if power != 2 or not base.is_number or not (total := as_total(base)):
        return None
    index = Index(context, total.model, base)
    low, high = index.ends
    member = (index.k, total.at(index.k))
    fact = by_row(context, "independence.finite_variance", X=member, r=total.rest, l=low, n=high)
    if not fact or not (fact := regrouped(context, fact, converges(call("Variance", base)))):
        return None
    law = applied(context.assuming(fact.formula), "variance_by_moments", base)
    return law and Fact(converges(expectation(base**2)), have([fact], law.proof))


def _as_a_power(body: Term) -> tuple[Term, int]:
    k = body.args[1].value if body.op == "pow" else None
    if k is None or k.denominator != 1 or k < 1:
        return body, 1
    base, j = _as_a_power(body.args[0])
    return (base, j * int(k)) if j * k <= _HIGHEST_MOMENT else (body, 1)


def _of_a_normal(context: Context, name: str, value: Term, **values: Value) -> Fact | None:
    if not (law := normal_law(context, value)):
        return None
    x, m, v = law.formula.args
    return by_row(context, f"normal.{name}", [law], X=x, m=m, v=v, **values)


def _normal_moment(context: Context, moment: Term) -> Fact | None:
    body = moment.args[0]
    if not is_about(context, moment, frozenset({"Normal"})):
        return None
    if moment.op == "Variance":
        return _by_moments(context, moment)
    if moment.op == "Probability":
        return None
    parts, rest = random_parts(body.args[0]) if body.op == "exp" else ((), ZERO)
    if len(parts) == 1 and rest is ZERO and _as_a_power(parts[0][1])[1] == 2:
        return _restated(
            context,
            moment,
            _of_a_normal(context, "exponential_of_square", parts[0][1].args[0], c=parts[0][0]),
        )
    if body.op in ("exp", "Abs"):
        return _restated(
            context,
            moment,
            _of_a_normal(context, "exponential" if body.op == "exp" else "absolute_mean", body.args[0]),
        )
    base, k = _as_a_power(body)
    if normal_law(context, base):
        fact = (
            _of_a_normal(context, "mean", base) if k == 1 else _of_a_normal(context, "moments", base, k=k - 2)
        )
        return (
            _restated(context, moment, fact)
            if k == 1 or not fact
            else _lower_moments(context, moment, fact, base, k)
        )
    return multiplied_out(context, moment)


def _lower_moments(context: Context, moment: Term, fact: Fact, base: Term, k: int) -> Fact | None:
    """The recursion, with its powers written plainly so that they are worked out in turn."""
    first, second = fact.formula.args[1].args
    powers = [base**j if j > 1 else base if j else ONE for j in (k - 1, k - 2)]
    parts = (
        part.with_args((*part.args[:-1], expectation(power)))
        for part, power in zip((first, second), powers, strict=True)
    )
    return regrouped(context, fact, eq(moment, call("add", *parts)))


def _of_a_constant(context: Context, moment: Term) -> Fact | None:
    body = moment.args[0]
    is_mean = moment.op == "Expectation"
    return first_part(applied(context, "linearity_of_expectation", body, ((ONE, body),))) if is_mean else None


def _of_a_multiple(context: Context, moment: Term) -> Fact | None:
    """Sums and constant factors come out."""
    body = moment.args[0]
    totals = [node for node in subterms(body) if is_finite_sum(node) and node.varies]
    if moment.op == "Expectation" and any(
        inner in subterms(outer.args[0]) for inner in totals for outer in totals
    ):
        # As in a sample variance, whose terms hold the sample mean.
        parts, rest = random_parts(tidied(context, body))
        if all(atom.binders == 1 for _, atom in parts):
            return first_part(
                applied(
                    context, "linearity_of_expectation", body, (*parts, *[(ONE, rest)] * (rest is not ZERO))
                )
            )
    if moment.op == "Expectation" and any(map(is_finite_sum, (atom for _, atom in random_parts(body)[0]))):
        return multiplied_out(context, moment, expand=False)
    parts, rest = random_parts(body) if moment.op != "Probability" else ((), ZERO)
    if len(parts) != 1 or parts[0][1] is body:
        return None
    if moment.op == "Variance":
        ((c, x),) = parts
        return _restated(context, moment, by_row(context, "chance.variance_of_a_multiple", X=x, c=c, d=rest))
    constant = [] if rest is ZERO else [(ONE, rest)]
    return first_part(applied(context, "linearity_of_expectation", body, (*parts, *constant)))


_METHODS = (
    _as_given,
    _of_the_complement,
    _by_given_moments,
    _of_the_first,
    _normal_moment,
    _of_a_sum,
    _of_all_events,
    _by_the_tower_rule,
    _of_a_multiple,
    _of_a_product,
)
