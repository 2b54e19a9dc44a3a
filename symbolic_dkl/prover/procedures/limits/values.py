"""Finding the value of a limit or a derivative, with its proof."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges, tends
from symbolic_dkl.core.syntax.logic import all_of, eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, Term, call, canonical, infinity, replace, subterms, term
from symbolic_dkl.core.theorems.differentiation import difference_quotient
from symbolic_dkl.core.theorems.limits import one_sided, with_body
from symbolic_dkl.core.theorems.sums import over
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.subgoals import first_part
from symbolic_dkl.prover.procedures.limits.expanding import expanded, side_values
from symbolic_dkl.prover.procedures.limits.nearby import (
    differentiated,
    neighbourhood,
    renamed,
    variable,
)

Method = Callable[[Context, Term], Fact | None]
_TERMWISE = {"Sum": "derivative_of_sum", "Integral": "derivative_of_integral"}


def find_limit(context: Context, limit: Term) -> Fact | None:
    """The fact `Tends(limit, value)`. The value is the limit itself only if the facts give no other."""
    given = [
        fact for fact in context.facts if fact.op == "Tends" and canonical(fact.args[0]) is canonical(limit)
    ]
    for fact in given:
        if fact.args[1].op != "Limit":
            return Fact(tends(limit, fact.args[1]))
    return computed_limit(context, limit) or (Fact(converges(limit)) if given else None)


def computed_limit(context: Context, limit: Term) -> Fact | None:
    """The fact `Tends(limit, value)`, whatever the facts say about this very limit."""
    inner = renamed(context, limit)
    for method in (
        _expanded,
        _without_binders,
        _of_a_series,
        _side_by_side,
        _simplified,
        _by_parts,
        _squeezed,
    ):
        if found := method(context, inner):
            return Fact(tends(limit, found.formula.args[1]), found.proof)
    return None


def _expanded(context: Context, limit: Term) -> Fact | None:
    if any(node.op in ("Limit", "Derivative") for node in subterms(limit.args[0], under_binders=False)):
        return None
    if not (found := expanded(context, limit)) or (found.values[1:] and any(map(infinity, found.values))):
        return None
    value, *others = found.values
    agree = context.at(Effort.ROUTINE).prove_each([eq(other, value) for other in others])
    return None if agree is None else Fact(tends(limit, value), found.proof(tends(limit, value), agree))


def _through(context: Context, limit: Term, body: Term, method: Method = find_limit) -> Fact | None:
    """The limit, from that of another body which agrees with it nearby."""
    if body is limit.args[0] or not (found := method(context, with_body(limit, body))):
        return None
    return context.apply("limit_of_equal", limit, body, found.formula.args[1], lemmas=[found])


def closed_body(context: Context, binder: Term) -> Term:
    """A guess at what the body equals near the point, with fewer binders in it."""
    body, near = binder.args[0], context.assuming(neighbourhood(context, binder))
    for node in subterms(body, under_binders=False):
        if node.op == "Derivative" and binder.bound in node.free:
            body = replace(body, node, differentiated(node, []))
        elif node.bound is not None and (value := _closed_form(near, node)):
            body = replace(body, node, value)
    return body


def _closed_form(context: Context, node: Term) -> Term | None:
    if node.op in ("Integral", "Sum", "Product"):
        return context.search.value_of(context, node)
    with suppress(Undecided):
        if node.op in ("Limit", "Derivative") and (equation := evaluated(context, node)):
            return equation.formula.args[1]
    return None


def _without_binders(context: Context, limit: Term) -> Fact | None:
    return _through(context, limit, closed_body(context, limit)) if limit.binders > 1 else None


def series_of(limit: Term) -> Term | None:
    """The series or the infinite product, if this is the limit of its partial values."""
    body, n = limit.args[0], limit.bound
    if body.op not in ("Sum", "Product") or body.args[2] is not n or limit.args[1] is not OO:
        return None
    series = over(body, body.args[1], OO)
    return None if n in series.free or infinity(body.args[1]) else series


def _of_a_series(context: Context, limit: Term) -> Fact | None:
    series = series_of(limit)
    return first_part(context.deeper().apply("partial_sums", series)) if series else None


def _side_by_side(context: Context, limit: Term) -> Fact | None:
    """An inner binder may have a closed form on each side but none across the point."""
    if limit.binders == 1 or limit.name or infinity(limit.args[1]):
        return None
    first = find_limit(context, one_sided(limit)[0])
    return first and context.apply("two_sided_limit", limit, first.formula.args[1], lemmas=[first])


def _simplified(context: Context, limit: Term) -> Fact | None:
    """Terms that cancel exactly can defeat every finite expansion."""
    if limit.binders > 1:
        return None
    near, body = context.assuming(neighbourhood(context, limit)), limit.args[0]
    for node in subterms(body):
        match node.op, node.args:
            case "add", (Term(op="exp") as first, Term(op="neg", args=(Term(op="exp") as second,))):
                gap, _ = near.simplified(first.args[0] - second.args[0])
                body = replace(body, node, second * (call("exp", gap) - 1))
    if body is limit.args[0]:
        body, _ = near.simplified(body, "factored")
    return _through(context, limit, body, _expanded)


def _by_parts(context: Context, limit: Term) -> Fact | None:
    """The limit laws, for bodies with parts that only the facts know about."""
    body = limit.args[0]
    if body.bound is not None or not body.args or body.op in ("Piecewise", "apply", "index"):
        return None
    if not any(fact.op == "Tends" for fact in context.facts) or not all(
        a.sort.fits(Sort.REAL) for a in body.args
    ):
        return None
    parts = []
    for arg in body.args:
        if not (part := find_limit(context, with_body(limit, arg))):
            return None
        parts.append(part)
    return context.apply("limit_laws", limit, tuple(part.formula.args[1] for part in parts), lemmas=parts)


def _squeezed(context: Context, limit: Term) -> Fact | None:
    """Between the bodies in which each bounded, oscillating part stands at an end of its range."""
    waves = list(dict.fromkeys(_oscillating(context, limit, limit.args[0])))
    if not 1 <= len(waves) <= 2:
        return None
    extremes = [limit.args[0]]
    for wave in waves:
        ends = _ends(context, wave)
        extremes = [replace(each, wave, end) for each in extremes for end in ends]
    found = [fact for each in extremes if (fact := _expanded(context, with_body(limit, each)))]
    if len(found) < len(extremes) or len({fact.formula.args[1] for fact in found}) > 1:
        return None
    low, high = call("Min", *extremes), call("Max", *extremes)
    return context.apply("squeeze", limit, low, high, found[0].formula.args[1])


def _ends(context: Context, node: Term) -> list[Term]:
    """The finite ends of the range of a term."""
    if node.op == "pow" and node.args[0].value == -1:
        return [term(-1), term(1)]
    return [term(end) for end in context.ranges.of(node)[:2] if isinstance(end, Fraction)]


def _oscillating(context: Context, limit: Term, node: Term) -> Iterator[Term]:
    """The largest parts that are bounded and have no known limit."""
    if variable(limit) not in node.free or node.bound is not None or not node.sort.fits(Sort.REAL):
        return
    if len(_ends(context, node)) < 2:
        for arg in node.args:
            yield from _oscillating(context, limit, arg)
    elif not side_values(context, with_body(limit, node)):
        yield node


def find_derivative(context: Context, slope: Term) -> Fact | None:
    """The fact `Converges(slope) and slope == value`."""
    routine = context.at(Effort.ROUTINE)
    if fact := routine.apply("differentiation", slope):
        return fact
    inner = renamed(context, slope)
    if inner.args[0].op in _TERMWISE and (fact := context.apply(_TERMWISE[inner.args[0].op], inner)):
        return fact
    if slope.binders > 1 and (fact := _through_closed_body(context, inner)):
        return fact
    if any(node.bound or node.op == "apply" for node in subterms(inner.args[0])) and (
        fact := context.apply("chain_rule", inner)
    ):
        return fact
    if (found := find_limit(context, difference_quotient(inner))) and not infinity(found.formula.args[1]):
        return by("derivative_from_quotient", slope, found.formula.args[1], premises=[found.proof])
    return None


def _through_closed_body(context: Context, slope: Term) -> Fact | None:
    other = with_body(slope, closed_body(context, slope))
    if other is slope or not (found := find_derivative(context, other)):
        return None
    if not (same := context.apply("derivative_of_equal", slope, other.args[0], lemmas=[found])):
        return None
    value = found.formula.args[1].args[1]
    formula = all_of(converges(slope), eq(slope, value))
    step = Proof("apply", ("substitution", same.formula, formula, other, value), (found.proof, same.proof))
    return Fact(formula, step)


def evaluated(context: Context, node: Term) -> Fact | None:
    """The fact `node == value`, for a derivative or a finite limit. Its proof also shows that it exists."""

    def compute() -> Fact | None:
        if node.op == "Derivative":
            found = find_derivative(context, node)
        elif (found := find_limit(context, node)) and not infinity(value := found.formula.args[1]):
            found = by("limit_value", node, value, premises=[found.proof]) if value is not node else None
        else:
            return None
        return found and Fact(eq(node, found.formula.args[1].args[1]), have([found], ASSUMPTION))

    return context.remember(("evaluated", node), compute)
