"""The law of a combination of random terms: normal, or sub-Gaussian around its mean."""

from collections.abc import Callable, Iterator

from symbolic_dkl.core.algebra.regrouping import is_finite_sum
from symbolic_dkl.core.syntax.logic import conjuncts, eq, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    call,
    replace,
    substitute,
)
from symbolic_dkl.core.theorems.samples import FAMILIES
from symbolic_dkl.core.theorems.sources import is_function_of
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.relevance import heads, subjects
from symbolic_dkl.prover.engine.shapes import combination, linear_in, times, unquantified
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.chance.linear_forms import (
    Total,
    as_total,
    interval,
    random_parts,
    ratio,
    tidied,
)
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.null_sets import informed, sure_instances
from symbolic_dkl.prover.general.chance.restating import is_indicator
from symbolic_dkl.prover.general.chance.rows import Index, Value, by_row
from symbolic_dkl.prover.general.chance.samples import first_like
from symbolic_dkl.prover.general.chance.spaces import free_parts
from symbolic_dkl.prover.general.signs import signed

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
    fact = method(informed(context, lemmas), value)
    return fact and Fact(fact.formula, have(lemmas, fact.proof))


def _normal(context: Context, value: Term) -> Fact | None:
    for known in _normal_parts(context, value):
        source, m, v = known.formula.args
        if (c := ratio(context, value, source)) is not None:
            d = tidied(context, value - c * source)
            return _tidy(
                context, by_row(context, "normal.affine", [known], X=source, Y=value, m=m, v=v, c=c, d=d)
            )
    return None


def _normal_parts(context: Context, value: Term) -> Iterator[Fact]:
    """Normal terms of which it may be a multiple, but for a constant."""
    yield from (Fact(fact) for fact in context.facts if fact.op == "Normal")
    parts, _ = random_parts(value)
    if total := as_total(value):
        index = Index(context, total.model, value)
        if member := normal_law(index.context, total.at(index.k)):
            x, m, v = ((index.k, arg) for arg in member.formula.args)
            low, high = index.ends
            yield from filter(
                None, [by_row(context, "normal.sum", [index.for_each(member)], X=x, m=m, v=v, l=low, n=high)]
            )
    elif parts[1:]:
        if (first := _normal(context, combination(parts[:1]))) and (
            rest := _normal(context, combination(parts[1:]))
        ):
            values = dict(zip("XmvYpw", (*first.formula.args, *rest.formula.args), strict=True))
            yield from filter(None, [by_row(context, "normal.pair", [first, rest], **values)])
    elif parts:
        yield from _from_the_first(context, parts[0][1], normal_law)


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
    for known in _sub_gaussian_parts(context, value):
        source = known.formula.args[0]
        if (c := ratio(context, value, source)) is not None:
            fact = (
                known
                if c is ONE
                else by_row(context, "sub_gaussian.scaled", [known], X=source, c=c, v=variance_of(known))
            )
            return _tidy(context, fact)
    return None


def _sub_gaussian_parts(context: Context, value: Term) -> Iterator[Fact]:
    found: list[Fact | None]
    for fact in context.facts:
        if fact.op == "SubGaussian" and ratio(context, value, (x := fact.args[0])) is not None:
            s = fact.args[1]
            is_plain = s.op == "sqrt"
            yield from filter(
                None, [Fact(fact) if is_plain else by_row(context, "sub_gaussian.by_variance", X=x, s=s)]
            )
    if normal := normal_law(context, value):
        x, m, v = normal.formula.args
        yield from filter(None, [by_row(context, "normal.sub_gaussian", [normal], X=x, m=m, v=v)])
    parts, _ = random_parts(value)
    if total := as_total(value):
        yield from filter(None, (method(context, total) for method in (_independent_sum, _martingale)))
    elif parts[1:]:
        if (first := _sub_gaussian(context, combination(parts[:1]))) and (
            rest := _sub_gaussian(context, combination(parts[1:]))
        ):
            x, y = first.formula.args[0], rest.formula.args[0]
            name = "pair" if established(context, call("Independent", x, y)) else "dependent_pair"
            found = [
                by_row(
                    context,
                    f"sub_gaussian.{name}",
                    [first, rest],
                    X=x,
                    Y=y,
                    v=variance_of(first),
                    w=variance_of(rest),
                )
            ]
            yield from filter(None, found)
    elif parts:
        atom = parts[0][1]
        yield from filter(
            None, (method(context, atom) for method in (_sign, _supremum, _bounded_differences, _bounded))
        )
        yield from _from_the_first(context, atom, sub_gaussian_part)


def _sign(context: Context, atom: Term) -> Fact | None:
    is_a_sign = context.knows(eq(call("Probability", eq(atom, 1)), ONE / 2))
    return by_row(context, "sub_gaussian.signs", X=atom) if is_a_sign else None


def _bounded(context: Context, atom: Term) -> Fact | None:
    low, high = interval(context, atom)
    if low is None or high is None:
        return None
    lemma = by_row(context, "concentration.hoeffding_lemma", X=atom, a=low, b=high)
    return lemma and by_row(
        context, "sub_gaussian.by_variance", [lemma], X=lemma.formula.args[0], s=lemma.formula.args[1]
    )


def _independent_sum(context: Context, total: Total) -> Fact | None:
    index = Index(context, total.model, total.rest, *(weight for weight, _ in total.parts))
    body = total.at(index.k)
    if not established(context, index.over("independent_family", body)):
        return None
    if not (member := sub_gaussian_part(index.context, body)):
        return None
    x, v, (low, high) = member.formula.args[0], variance_of(member), index.ends
    return by_row(
        context, "sub_gaussian.sum", [index.for_each(member)], X=(index.k, x), v=(index.k, v), l=low, n=high
    )


def _martingale(context: Context, total: Total) -> Fact | None:
    index = Index(context, total.model, total.rest, *(weight for weight, _ in total.parts))
    k, (low, high) = index.k, index.ends
    body = total.at(k)
    inside = index.about(body)
    means = free_parts(
        [body, *(f for f in inside.facts if f.op not in ("ForAll", "Surely"))], ("conditional_mean",)
    )
    if not (means := [m for m in means if k in m.args[1].free and subjects(m) & subjects(body)]):
        return _conditionally_sub_gaussian(context, total, index)
    before = means[0].args[1]
    values: dict[str, Value] = {"F": (k, _next(before, k)), "l": low, "n": high}
    parts, _ = random_parts(body)
    new = [(c, x) for c, x in parts if not established(inside, call("Known", x, before))]
    if len(new) != 1:
        return None
    ((c, x),) = new
    least, most = interval(inside, x)
    sign = signed(inside, c)
    if least is None or most is None:
        return None
    known = add(*(times(*part) for part in parts if part not in new))
    equations = (f.args for f in inside.facts if f.op == "==" and f.args[0] is means[0] and known is ZERO)
    centre = next(
        (c * sides[1] for sides in equations if means[0].args[0] is x and sides[1].value != 0), ZERO
    )
    difference = times(c, x) + (known if centre is ZERO else -centre)
    shift = difference - times(c, x)
    if sign:
        bottom, width = c * (least, most)[sign[0] < 0], sign[0] * c * (most - least)
    else:
        bottom, width = (
            c * (least + most) / 2 - call("Abs", c) * (most - least) / 2,
            call("Abs", c) * (most - least),
        )
    fact = by_row(
        context,
        "concentration.azuma",
        D=(k, difference),
        A=(k, tidied(inside, shift + bottom)),
        c=(k, tidied(inside, width)),
        t=0,
        **values,
    )
    return fact and Fact(conjuncts(fact.formula)[0], fact.proof)


def _next(field: Term, k: Term) -> Term:
    later = substitute(field, {k: k + 1})
    return later.with_args(map(tidy, later.args)) if later.op == "index" else later


def supermartingale(context: Context, mean: Term) -> Fact | None:
    """A bound on the mean of a product, or of an exponential, from conditional ones on its factors."""
    body = mean.args[0]
    total = as_total(body.args[0]) if body.op == "exp" else None
    if body.op != "Product" and (total is None or total.rest is not ZERO):
        return None
    index = Index(context, total.model if total else body, mean)
    k, (low, high) = index.k, index.ends
    value = total.at(k) if total else body_at(body, k)
    factor = call("exp", value) if total else value
    for fact in (fact for fact in index.about(value).facts if fact.op in ("<=", "==")):
        given, bound = fact.args
        if given.op == "conditional_mean" and same(given.args[0], factor) and not bound.varies:
            name, field = (
                "concentration.supermartingale" + ".exponential" * bool(total),
                _next(given.args[1], k),
            )
            found = by_row(context, name, X=(k, value), c=(k, bound), F=(k, field), l=low, n=high)
            return found and regrouped(context, found, le(mean, found.formula.args[1]))
    return None


def _conditionally_sub_gaussian(context: Context, total: Total, index: Index) -> Fact | None:
    """From a hypothesis on the conditional moment generating function of each term."""
    k, (low, high) = index.k, index.ends
    body = body_at(total.model, index.k)
    for fact in () if total.parts[1:] else index.context.facts:
        for relation, bound in unquantified(fact):
            if (
                relation.op == "<="
                and len(bound) == 1
                and relation.args[0].op == "conditional_mean"
                and relation.args[1].op == "exp"
            ):
                before, v = (
                    relation.args[0].args[1],
                    2 * substitute(relation.args[1].args[0], {bound[0]: ONE}),
                )
                field = (k, _next(before, k))
                return by_row(
                    context,
                    "concentration.conditionally_sub_gaussian",
                    D=(k, body),
                    v=(k, tidied(context, v)),
                    F=field,
                    l=low,
                    n=high,
                )
    return None


def _supremum(context: Context, atom: Term) -> Fact | None:
    """The largest deviation of sums over a class."""
    if atom.op != "Sup" or atom.bound is None or atom.args[1].sort is not Sort.SET:
        return None
    member = Index(context, atom)
    h, body = member.k, body_at(atom, member.k)
    if not (total := as_total(body.args[0] if body.op == "Abs" else body)) or total.parts[1:]:
        return None
    ((c, model),) = total.parts
    index = Index(member.about(body), model)
    summand = body_at(model, index.k)
    for family in (fact for fact in context.facts if fact.op in FAMILIES):
        low, high = interval(index.about(summand), summand)
        if (
            low is not None
            and high is not None
            and is_function_of(summand, source := body_at(family, index.k))
        ):
            name = "concentration.mcdiarmid_for_suprema" + ".absolute" * (body.op == "Abs")
            values = {"r": (h, total.rest), "X": (h, index.k, summand), "Z": (index.k, source)}
            fact = by_row(
                context,
                name,
                (),
                source if source.shape else None,
                H=atom.args[1],
                n=index.ends[1],
                c=c,
                a=low,
                b=high,
                **values,
            )
            return fact and regrouped(
                context,
                fact,
                fact.formula.with_args((atom - call("Expectation", atom), fact.formula.args[1])),
            )
    return None


def _bounded_differences(context: Context, atom: Term) -> Fact | None:
    """A function of a vector with independent entries, whose changes a hypothesis bounds."""
    for vector in (
        arg
        for arg in atom.args
        if atom.op == "apply" and arg.varies and len(arg.shape) == 1 and any(arg.shape)
    ):
        for relation, bound in (pair for fact in context.facts for pair in unquantified(fact)):
            if (
                relation.op == "<="
                and len(bound) == 2
                and atom.name in {name for _, name, _, _ in heads(relation)}
            ):
                sums, _ = linear_in(relation.args[1], is_finite_sum)
                for weight, total in sums[:1]:
                    k, x = Index(context, total, atom).k, context.fresh(bound[0], atom)
                    changes, _ = linear_in(body_at(total, k), is_indicator)
                    c, f = (k, times(weight, add(*(w for w, _ in changes)))), (x, replace(atom, vector, x))
                    if fact := by_row(
                        context, "concentration.mcdiarmid", (), vector, X=vector, f=f, c=c, t=0
                    ):
                        return Fact(conjuncts(fact.formula)[0], fact.proof)
    return None
