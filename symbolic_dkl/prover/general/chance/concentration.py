"""Goals that follow from a term's being normal or sub-Gaussian, or from a bound on its tail or its mean."""

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.core.syntax.terms import ONE, Term, body_at, replace, subterms
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.core.theorems.samples import FAMILIES
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import (
    ORDERS,
    processes,
)
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.chance.laws_of_terms import (
    normal_law,
    sub_gaussian_part,
    variance_of,
)
from symbolic_dkl.prover.general.chance.linear_forms import as_total, interval, random_parts, tidied
from symbolic_dkl.prover.general.chance.martingales import supermartingale
from symbolic_dkl.prover.general.chance.moments import is_about
from symbolic_dkl.prover.general.chance.null_sets import sure_instances
from symbolic_dkl.prover.general.chance.rows import Index, by_row
from symbolic_dkl.prover.general.chance.tails import around_its_mean, simplified, tail_bounds
from symbolic_dkl.prover.general.polarity import leanings

_CALLS_FOR_IT = frozenset({*FAMILIES, "Normal", "SubGaussian", "conditional_mean"})


def has_the_law(context: Context, goal: Term) -> Proof | None:
    """That a term is normal, or sub-Gaussian."""
    value = goal.args[0]
    if goal.op == "Normal":
        if not (law := normal_law(context, value)):
            return None
        _, m, v = law.formula.args
        wanted = by_row(
            context, "normal.parameters", [law], X=value, m=m, v=v, p=goal.args[1], w=goal.args[2]
        )
        return proof_of(wanted)
    fact = _centred(context, value, goal.args[1]) or by_row(
        context, "sub_gaussian.definition", X=value, s=goal.args[1]
    )
    return proof_of(fact)


def _centred(context: Context, value: Term, s: Term) -> Fact | None:
    if not (found := around_its_mean(context, value)):
        return None
    law, lemmas, _ = found
    x, r = law.formula.args
    return by_row(context, "sub_gaussian.multiple", lemmas, X=x, r=r, Y=value, c=1, s=s)


def by_concentration(context: Context, goal: Term) -> Proof | None:
    return by_laws(context, goal) if is_about(context, goal, _CALLS_FOR_IT) else None


def by_laws(context: Context, goal: Term) -> Proof | None:
    """Each probability or mean that the goal wants small gives way to a bound on it."""
    if goal.op == "Converges":
        return _finite(context, goal)
    wanted = leanings(context, goal) if goal.op in ORDERS else [(node, 0) for node in processes(goal)]
    for node, direction in wanted:
        if node.op in ("Probability", "Expectation", "Variance") and node.args[0].varies:
            is_chance = node.op == "Probability"
            bounds = tail_bounds(context, goal, node, direction) if is_chance else [_of_a_mean(context, node)]
            for bound in filter(None, bounds):
                with context.search.at_most(context.search.steps * 2 // 3):
                    if proof := _through(context, goal, node, bound):
                        return proof
    return None


def _through(context: Context, goal: Term, node: Term, bound: Fact) -> Proof | None:
    value = bound.formula.args[bound.formula.args[0] is node]
    stronger = replace(goal, node, value)
    finish = combine(context, goal, [Fact(stronger), Fact(bound.formula)], (node, value))
    if not finish:
        return context.deeper().using([bound], goal) if context.depth < 2 else None
    if processes(stronger):
        proof = context.deeper().subgoal(stronger)
    else:
        plain = (
            fact
            for fact in context.facts
            if not fact.varies and not fact.binders and fact.op in (*ORDERS, "==", "!=")
        )
        proof = context.only(near(plain, stronger, 3)).prove(stronger)
    return proof and have([Fact(stronger, proof), bound], finish)


def _of_a_mean(context: Context, mean: Term) -> Fact | None:
    body = mean.args[0]
    if mean.op == "Variance":
        low, high = interval(context.having(sure_instances(context, body)), body)
        return (
            None
            if low is None or high is None
            else by_row(context, "chance.popoviciu", X=body, a=low, b=high)
        )
    if body.op == "Sup":
        return _of_a_maximum(context, body) if len(body.args) == 3 else None
    if body.op in ("Abs", "norm") and as_total(x := body.args[0]):
        return by_row(context, "chance.root_mean_square", (), x if x.shape else None, X=x)
    parts, rest = random_parts(body.args[0]) if body.op == "exp" else ((), ONE)
    if len(parts) == 1 and parts[0][1].op == "Abs" and rest.value == 0:
        fact = by_row(context, "chance.both_signs", X=parts[0][1].args[0], c=parts[0][0])
        return fact and regrouped(context, fact, le(mean, fact.formula.args[1]))
    if len(parts) == 1 and parts[0][1].op == "pow" and parts[0][1].args[1].value == 2 and rest.value == 0:
        return _of_a_square(context, mean, parts[0][0], parts[0][1].args[0])
    if fact := supermartingale(context, mean):
        return simplified(context, fact)
    if body.op != "exp" or not (found := around_its_mean(context, body.args[0])):
        return None
    law, lemmas, d = found
    x, v = law.formula.args[0], variance_of(law)
    return by_row(context, "sub_gaussian.exponential", lemmas, X=x, v=v, Y=body.args[0], d=d)


def _of_a_square(context: Context, mean: Term, c: Term, x: Term) -> Fact | None:
    law = sub_gaussian_part(context, x)
    if not law or not (own := _centred(context, x, law.formula.args[1])):
        return None
    fact = by_row(context, "sub_gaussian.exponential_of_square", [own], X=x, c=c, v=variance_of(law))
    return fact and regrouped(context, fact, le(mean, fact.formula.args[1]))


def _of_a_maximum(context: Context, largest: Term) -> Fact | None:
    index = Index(context, largest)
    value = body_at(largest, index.k)
    name, value = ("absolute_maximum", value.args[0]) if value.op == "Abs" else ("maximum", value)
    law = sub_gaussian_part(index.context, value)
    if not law or index.k in (v := variance_of(law)).free:
        return None
    if not (member := _centred(index.context, value, law.formula.args[1])):
        return None
    low, high = index.ends
    return by_row(
        context, f"sub_gaussian.{name}", [index.for_each(member)], X=(index.k, value), v=v, l=low, n=high
    )


def by_their_moments(context: Context, goal: Term) -> Proof | None:
    """A sub-Gaussian term has mean 0, and moments of all orders."""
    if not is_about(context, goal, frozenset({"SubGaussian"})) or words(goal).isdisjoint(
        ("Expectation", "Variance")
    ):
        return None
    instances = new_instances(context, goal)
    there = context.having(instances)
    lemmas: list[Fact | None] = []
    powers = {node.args[1].value for node in subterms(goal) if node.op == "pow"}
    for x, s in (
        fact.args
        for fact in near(there.facts, goal, 1)
        if fact.op == "SubGaussian" and subjects(fact.args[0]) & subjects(goal)
    ):
        if not there.knows(le(expectation(x**2), s**2)):
            higher = [k for k in (2, 3, 4) if 2 * k in powers]
            finite = (
                by_row(there, "sub_gaussian.finite_moments", X=x, s=s, k=k)
                for k in (1, 2, *(2 * k for k in higher))
            )
            lemmas += (
                exist := [fact and regrouped(there, fact, PLAIN.form(fact.formula)) for fact in finite]
            )
            known = [fact for fact in exist if fact]
            lemmas.append(by_row(there, "sub_gaussian.variance", known, X=x, s=s))
            lemmas += (by_row(there, "sub_gaussian.moments", known, X=x, s=s, k=k) for k in higher)
    proof = there.using([lemma for lemma in lemmas if lemma], goal) if lemmas and all(lemmas) else None
    return proof and have(instances, proof)


def _finite(context: Context, goal: Term) -> Proof | None:
    mean = goal.args[0]
    if mean.op != "Expectation" or mean.args[0].op != "exp":
        return None
    exponent = mean.args[0].args[0]
    if not (law := sub_gaussian_part(context, exponent)):
        return None
    x, s = law.formula.args
    fact = by_row(
        context,
        "sub_gaussian.finite_exponential",
        [law],
        X=x,
        s=s,
        Y=exponent,
        d=tidied(context, exponent - x),
    )
    return proof_of(fact)
