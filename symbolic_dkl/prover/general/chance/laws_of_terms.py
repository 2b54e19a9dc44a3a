"""The law of a combination of random terms: normal, or sub-Gaussian around its mean."""

from collections.abc import Callable, Iterator

from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import (
    ONE,
    Term,
    body_at,
    call,
    replace,
)
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import Parts, combination
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.chance.deviations import bounded_differences, largest_deviation
from symbolic_dkl.prover.general.chance.equations import given_values
from symbolic_dkl.prover.general.chance.linear_forms import (
    Total,
    as_total,
    interval,
    random_parts,
    ratio,
    tidied,
)
from symbolic_dkl.prover.general.chance.martingales import with_bounded_steps, with_sub_gaussian_steps
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.null_sets import sure_instances
from symbolic_dkl.prover.general.chance.rows import Index, by_row
from symbolic_dkl.prover.general.chance.samples import first_like

Method = Callable[[Context, Term], Fact | None]


def normal_law(context: Context, value: Term) -> Fact | None:
    """`Normal(value, mean, variance)`."""
    if not value.is_number or not any(
        "Normal" in words(fact) and subjects(fact) & subjects(value) for fact in context.facts
    ):
        return None
    return context.remember(("normal law", value), lambda: _with_instances(context, value, _normal))


def _with_instances(context: Context, value: Term, method: Method) -> Fact | None:
    lemmas = sure_instances(context, value)
    fact = method(context.having(lemmas), value)
    return fact and Fact(fact.formula, have(lemmas, fact.proof))


def _normal(context: Context, value: Term) -> Fact | None:
    for known in filter(None, _normal_parts(context, value)):
        source, m, v = known.formula.args
        if (c := ratio(context, value, source)) is not None:
            d = tidied(context, value - c * source)
            return _tidy(
                context, by_row(context, "normal.affine", [known], X=source, Y=value, m=m, v=v, c=c, d=d)
            )
    return None


def _normal_parts(context: Context, value: Term) -> Iterator[Fact | None]:
    """Normal terms of which it may be a multiple, but for a constant."""
    yield from (Fact(fact) for fact in context.facts if fact.op == "Normal")
    parts, _ = random_parts(value)
    if total := as_total(value):
        index = Index(context, total.model, value)
        if law := normal_law(index.context, total.at(index.k)):
            yield index.row("normal.sum", dict(zip("Xmv", law.formula.args, strict=True)), law)
    elif halves := _halves(context, parts, _normal):
        values = zip("XmvYpw", (arg for half in halves for arg in half.formula.args), strict=True)
        yield by_row(context, "normal.pair", halves, **dict(values))
    elif len(parts) == 1:
        yield from _from_the_first(context, parts[0][1], normal_law)


def _halves(context: Context, parts: Parts, method: Method) -> tuple[Fact, Fact] | None:
    """The laws of the first part and of the others."""
    first = method(context, combination(parts[:1])) if parts[1:] else None
    others = first and method(context, combination(parts[1:]))
    return (first, others) if first and others else None


def _tidy(context: Context, fact: Fact | None) -> Fact | None:
    if fact is None:
        return None
    value, *parameters = fact.formula.args
    return regrouped(
        context, fact, fact.formula.with_args((value, *(tidied(context, p) for p in parameters)))
    )


def _from_the_first(context: Context, value: Term, method: Method) -> Iterator[Fact]:
    """In an i.i.d. family, a member has the law that the first has."""
    for family, k, first in first_like(context, value):
        if law := method(context, replace(value, body_at(family, k), body_at(family, first))):
            alike = applied(context, "same_law", family, law.formula, first, k)
            moved = replace(law.formula.args[0], body_at(family, first), body_at(family, k))
            wanted = law.formula.with_args((moved, *law.formula.args[1:]))
            if alike and (proof := combine(context, wanted, [law, alike])):
                yield Fact(wanted, proof)


def sub_gaussian_part(context: Context, value: Term) -> Fact | None:
    """`SubGaussian(Z, sqrt(v))`, where Z differs from the value by a constant."""
    return context.remember(("sub-Gaussian", value), lambda: _with_instances(context, value, _sub_gaussian))


def variance_of(fact: Fact) -> Term:
    return fact.formula.args[1].args[0]


def _sub_gaussian(context: Context, value: Term) -> Fact | None:
    context.spend(2)
    for known in filter(None, _sub_gaussian_parts(context, value)):
        source = known.formula.args[0]
        if (c := ratio(context, value, source)) is not None:
            fact = (
                known
                if c is ONE
                else by_row(context, "sub_gaussian.scaled", [known], X=source, c=c, v=variance_of(known))
            )
            return _tidy(context, fact)
    return None


def _sub_gaussian_parts(context: Context, value: Term) -> Iterator[Fact | None]:
    for fact in (fact for fact in context.facts if fact.op == "SubGaussian"):
        if ratio(context, value, fact.args[0]) is not None:
            yield _by_variance(context, Fact(fact))
    if normal := normal_law(context, value):
        yield by_row(
            context, "normal.sub_gaussian", [normal], **dict(zip("Xmv", normal.formula.args, strict=True))
        )
    parts, _ = random_parts(value)
    if total := as_total(value):
        yield from (
            of(context, total) for of in (_independent_sum, with_sub_gaussian_steps, with_bounded_steps)
        )
    elif halves := _halves(context, parts, _sub_gaussian):
        (x, v), (y, w) = ((half.formula.args[0], variance_of(half)) for half in halves)
        name = "pair" if established(context, call("Independent", x, y)) else "dependent_pair"
        yield by_row(context, f"sub_gaussian.{name}", halves, X=x, Y=y, v=v, w=w)
    elif len(parts) == 1:
        atom = parts[0][1]
        yield from (of(context, atom) for of in (_sign, largest_deviation, bounded_differences, _bounded))
        yield from _from_the_first(context, atom, sub_gaussian_part)


def _by_variance(context: Context, law: Fact) -> Fact | None:
    x, s = law.formula.args
    return law if s.op == "sqrt" else by_row(context, "sub_gaussian.by_variance", [law], X=x, s=s)


def _sign(context: Context, atom: Term) -> Fact | None:
    is_a_sign = any(given_values(context, {call("Probability", eq(atom, -1))}.__contains__))
    return by_row(context, "sub_gaussian.signs", X=atom) if is_a_sign else None


def _bounded(context: Context, atom: Term) -> Fact | None:
    low, high = interval(context, atom)
    if low is None or high is None:
        return None
    lemma = by_row(context, "concentration.hoeffding_lemma", X=atom, a=low, b=high)
    return lemma and _by_variance(context, lemma)


def _independent_sum(context: Context, total: Total) -> Fact | None:
    index = Index(context, total.model, *total.constants)
    body = total.at(index.k)
    if not established(context, index.over("independent_family", body)):
        return None
    law = sub_gaussian_part(index.context, body)
    return law and index.row("sub_gaussian.sum", {"X": law.formula.args[0], "v": variance_of(law)}, law)
