"""Each sum as a combination of simple ones, whose terms are products without a constant factor."""

from symbolic_dkl.core.syntax.logic import eq, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, body_at, canonical, order, replace
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy, tidy_term
from symbolic_dkl.prover.engine.shapes import multiplicands, summands
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.procedures.families.ledger import Ledger
from symbolic_dkl.prover.procedures.families.reading import (
    Parts,
    combination,
    finite,
    numeric_sums,
    span,
    term_at,
    times,
)
from symbolic_dkl.prover.procedures.sums.values import Value, closed_form

_MAX_PARTS = 16


def expand(ledger: Ledger, total: Term) -> Term:
    """Learn what the sum equals, and the values of the simple sums that have one."""
    if (key := canonical(total)) not in ledger.expansions:
        ledger.expansions[key] = total
        parts = simple_parts(ledger, total)
        is_simple = len(parts) == 1 and parts[0][0] is ONE and canonical(parts[0][1]) is key
        if not is_simple and len(parts) <= _MAX_PARTS and ledger.apply("linearity_of_sums", total, parts):
            ledger.expansions[key] = combination(parts)
            for _, part in parts:
                if canonical(part) not in ledger.expansions:
                    ledger.expansions[canonical(part)] = part
                    _evaluate(ledger, part)
            expand_all(ledger, *(weight for weight, _ in parts))
        else:
            _evaluate(ledger, total)
    return ledger.expansions[key]


def expand_all(ledger: Ledger, *formulas: Term) -> None:
    for total in numeric_sums(*formulas):
        expand(ledger, total)


def simple_sums(ledger: Ledger) -> list[Term]:
    return [total for key, total in ledger.expansions.items() if canonical(total) is key]


def _evaluate(ledger: Ledger, total: Term) -> None:
    if total.args[0] is ONE:
        count(ledger, total)
    elif not uses_in(total.args[0]):
        with ledger.context.search.at_most(500):
            if isinstance(value := closed_form(ledger.context.at(Effort.ROUTINE), total), Value):
                ledger.learn(value.fact)


def count(ledger: Ledger, model: Term) -> Term:
    """The sum of ones over the model's range."""
    ones = ledger.total(ONE, *span(model))
    if not ledger.apply("telescoping", ones, ledger.index, "=="):
        ledger.apply("empty_range", ones)
    return ones


def simple_parts(ledger: Ledger, total: Term) -> Parts:
    k, inside = ledger.index, ledger.inside(total)
    body = term_at(total, k)
    if inner := numeric_sums(body):
        scratch = Ledger(inside, body + k if body.sort is not Sort.VECTOR else eq(body, k * body))
        for part in inner:
            counted = tuple(
                (w, _length(inside, simple) or simple) for w, simple in simple_parts(scratch, part)
            )
            body = replace(body, part, combination(counted))
    if body.sort is not Sort.VECTOR:
        body = tidy_term(inside.simplified(body)[0])
    weights: dict[Term, list[Term]] = {}
    for factors in _products(body):
        moving = sorted((f for f in factors if k in f.free), key=lambda factor: order(canonical(factor)))
        weights.setdefault(times(*moving), []).append(times(*(f for f in factors if k not in f.free)))
    return tuple((add(*parts), ledger.total(key, *span(total))) for key, parts in weights.items())


def _length(context: Context, total: Term) -> Term | None:
    low, high = span(total)
    return tidy(high - low + 1) if total.args[0] is ONE and context.quickly(le(low, high + 1)) else None


def _products(body: Term) -> list[list[Term]]:
    """The factors of each summand. Numbers are multiplied out already, but vectors are not."""
    found = []
    for factors in map(multiplicands, summands(body)):
        mixed = next((f for f in factors if f.sort is Sort.VECTOR and f.op == "add"), None)
        others = [factor for factor in factors if factor is not mixed]
        found += [[*others, *rest] for rest in _products(mixed)] if mixed else [factors]
    return found


def expand_vectors(ledger: Ledger) -> list[Term]:
    """Equations for the sums of vectors in the goal that telescope or are not simple."""
    found = []
    for total in (total for total in finite("Sum", ledger.goal) if total.sort is Sort.VECTOR):
        parts = simple_parts(ledger, total)
        if len(parts) == 2:
            for weight, part in parts:
                partial = times(weight, body_at(part, total.bound or ZERO))
                if term_at(part, ledger.index + 1) in (other.args[0] for _, other in parts):
                    found.append(ledger.apply("telescoping", total, -partial, "=="))
        if canonical(combination(parts)) is not canonical(total):
            found.append(ledger.apply("linearity_of_sums", total, parts))
            for _, part in parts:
                if part.args[0] is ONE:
                    count(ledger, part)
    return list(filter(None, found))
