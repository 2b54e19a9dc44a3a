"""Sums whose terms are bounded, or have bounded exponential moments, given the past."""

from symbolic_dkl.core.syntax.logic import conjuncts, le
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, body_at, call, substitute
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import compares_numbers, ordered, times, unquantified
from symbolic_dkl.prover.general.chance.equations import given_values
from symbolic_dkl.prover.general.chance.linear_forms import Total, as_total, interval, random_parts, tidied
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.rows import Index
from symbolic_dkl.prover.general.chance.spaces import free_parts
from symbolic_dkl.prover.general.signs import signed


def _next(field: Term, k: Term) -> Term:
    later = substitute(field, {k: k + 1})
    return later.with_args(map(tidy, later.args)) if later.op == "index" else later


def with_bounded_steps(context: Context, total: Total) -> Fact | None:
    """Azuma's inequality. One part of each term is new at its time, and bounded."""
    index = Index(context, total.model, *total.constants)
    k, body = index.k, total.at(index.k)
    inside = index.about(body)
    means = free_parts([body, *inside.known.relations], ("conditional_mean",))
    if not (means := [mean for mean in means if k in mean.args[1].free and subjects(mean) & subjects(body)]):
        return None
    before, (parts, _) = means[0].args[1], random_parts(body)
    new = [(c, x) for c, x in parts if not established(inside, call("Known", x, before))]
    least, most = interval(inside, new[0][1]) if len(new) == 1 else (None, None)
    if least is None or most is None:
        return None
    c, x = new[0]
    known = add(*(times(*part) for part in parts if part not in new))
    for given in given_values(inside, {call("conditional_mean", x, before)}.__contains__):
        centre = given.formula.args[1]
        known = -c * centre if known is ZERO and centre is not ZERO else known
    width = (sign[0] * c if (sign := signed(inside, c)) else call("Abs", c)) * (most - least)
    bottom = tidied(inside, known + c * (least + most) / 2 - width / 2)
    step = times(c, x) if known is ZERO else times(c, x) + known
    families = {"D": step, "A": bottom, "c": tidied(inside, width), "F": _next(before, k)}
    fact = index.row("concentration.azuma", families, t=0)
    return fact and Fact(conjuncts(fact.formula)[0], fact.proof)


def with_sub_gaussian_steps(context: Context, total: Total) -> Fact | None:
    """From a hypothesis on the conditional moment generating function of each term, at every rate."""
    index = Index(context, total.model, *total.constants)
    step = body_at(total.model, index.k)
    stated = (pair for fact in index.about(step).facts for pair in unquantified(fact))
    for relation, (rate, *others) in (pair for pair in stated if pair[1] and compares_numbers(pair[0])):
        mean, _, bound = ordered(relation)
        if not others and not total.parts[1:] and (mean.op, bound.op) == ("conditional_mean", "exp"):
            v = tidied(context, 2 * substitute(bound.args[0], {rate: ONE}))
            families = {"D": step, "v": v, "F": _next(mean.args[1], index.k)}
            return index.row("concentration.conditionally_sub_gaussian", families)
    return None


def supermartingale(context: Context, mean: Term) -> Fact | None:
    """A bound on the mean of a product, or of an exponential, from conditional ones on its factors."""
    body = mean.args[0]
    total = as_total(body.args[0]) if body.op == "exp" else None
    if body.op != "Product" and (total is None or total.rest is not ZERO):
        return None
    index = Index(context, total.model if total else body, mean)
    value = total.at(index.k) if total else body_at(body, index.k)
    factor = call("exp", value) if total else value
    for given, _, bound in map(ordered, filter(compares_numbers, index.about(value).facts)):
        if given.op == "conditional_mean" and same(given.args[0], factor) and not bound.varies:
            families = {"X": value, "c": bound, "F": _next(given.args[1], index.k)}
            found = index.row("concentration.supermartingale" + ".exponential" * bool(total), families)
            return found and regrouped(context, found, le(mean, found.formula.args[1]))
    return None
