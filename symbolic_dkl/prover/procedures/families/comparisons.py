"""Lemmas that relate simple sums to one another, and to single terms."""

from collections.abc import Iterator
from itertools import combinations, permutations

from symbolic_dkl.core.syntax.logic import conjuncts, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, body_at, call, canonical, replace
from symbolic_dkl.core.theorems.sums import over
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.shapes import ORDERS, multiplicands, ordered
from symbolic_dkl.prover.engine.universals import new_instances, uses_in
from symbolic_dkl.prover.procedures.families.ledger import Ledger
from symbolic_dkl.prover.procedures.families.linearity import expand, expand_all, simple_sums
from symbolic_dkl.prover.procedures.families.reading import numeric_sums, pointwise_parts, span, term_at

_MAX_SUMS = 14


def sign(ledger: Ledger, total: Term) -> Term | None:
    """The strongest sign that the terms plainly have."""
    for weak, strict in ((">=", ">"), ("<=", "<")):
        if ledger.apply("sign_of_terms", total, weak, effort=_effort_for(total)):
            ledger.apply("sign_of_terms", total, strict, effort=Effort.QUICK)
            return call(weak, total, 0)
    return None


def _effort_for(total: Term) -> Effort:
    """Expectations and inner sums have no sign at a glance."""
    hard = ("Sum", "Expectation", "Variance", "Probability", "norm", "log", "exp")
    return Effort.ROUTINE if any(part.op in hard for part in pointwise_parts(total.args[0])) else Effort.QUICK


def written_signs(ledger: Ledger) -> None:
    for total in numeric_sums(ledger.goal):
        sign(ledger, total)


def signs(ledger: Ledger) -> None:
    """Signs, and each term that is mentioned against its sum."""
    formulas = (ledger.goal, *ledger.lemmas)
    mentioned = [
        part for formula in formulas for part in pointwise_parts(formula) if part.op in ("index", "apply")
    ]
    for total in dict.fromkeys((*numeric_sums(*ledger.given()), *simple_sums(ledger)[:_MAX_SUMS])):
        if (found := sign(ledger, total)) and found.op == ">=":
            names = {use.name for use in uses_in(total.args[0])}
            indices = (
                i for use in mentioned if use.name in names for i in use.args if i.sort is Sort.INTEGER
            )
            for index in list(dict.fromkeys(indices))[:3]:
                ledger.apply("term_of_sum", total, index)


def shifts(ledger: Ledger) -> None:
    """Sums whose terms are the same but for a shift or reflection of the index, or whose ranges differ."""
    k = ledger.index
    for total, other in permutations(simple_sums(ledger)[:_MAX_SUMS], 2):
        if span(total) == span(other) and _is_moved(total, other, k + 1, k):
            steps = ledger.total(term_at(other, k) - term_at(total, k), *span(total))
            if ledger.apply("telescoping", steps, term_at(total, k), "=="):
                ledger.apply("linearity_of_sums", steps, ((ONE, other), (-ONE, total)))
            continue
        for direction, shift in _moves(total, other, k):
            if span(total) == span(other) and direction == 1 and shift.value in (1, -1):
                continue
            if moved := ledger.apply("change_of_index", other, direction, shift):
                expand(ledger, moved.args[1])
    for total, other in combinations(simple_sums(ledger)[:_MAX_SUMS], 2):
        if span(total) != span(other) and total.args[0] is not ONE and _is_moved(total, other, k, k):
            _overlap(ledger, total, other)


def _is_moved(total: Term, other: Term, here: Term, there: Term) -> bool:
    """Whether the terms at the two indices have the same factors."""
    left, right = (set(map(canonical, multiplicands(term_at(*at)))) for at in ((total, here), (other, there)))
    return left == right and bool(uses_in(total.args[0]))


def _moves(total: Term, other: Term, k: Term) -> Iterator[tuple[int, Term]]:
    """A change of index that takes the other sum's terms to this one's, if those are the shorter."""
    if (total.args[0].size, hash(total)) >= (other.args[0].size, hash(other)):
        return
    ours, theirs = (
        [i for use in uses_in(term_at(t, k)) for i in use.args if k in i.free and i.sort is Sort.INTEGER]
        for t in (total, other)
    )
    for here in ours[:1]:
        for there in dict.fromkeys(theirs):
            for direction, shift in ((1, tidy(here - there)), (-1, tidy(here + there))):
                if k not in shift.free and shift.value != 0:
                    yield direction, shift


def _overlap(ledger: Ledger, total: Term, other: Term) -> None:
    """Write the least range that holds both as either of them, with what lies before and after."""
    (a, b), (c, d) = span(total), span(other)
    quickly = ledger.context.quickly
    low = a if quickly(le(a, c)) else c if quickly(le(c, a)) else None
    high = b if quickly(le(d, b)) else d if quickly(le(b, d)) else None
    if low is None or high is None:
        return
    for first, last in ((a, b), (c, d)):
        if last is not high:
            _split(ledger, over(total, low, high), last)
        if first is not low:
            _split(ledger, over(total, low, last), tidy(first - 1))


def _split(ledger: Ledger, total: Term, middle: Term) -> None:
    if equation := ledger.apply("split_range", total, middle):
        for part in numeric_sums(equation):
            expand(ledger, part)
            write_out(ledger, part)


def write_out(ledger: Ledger, total: Term) -> Term | None:
    steps = tidy(total.args[2] - total.args[1]).value
    if steps is None or steps > 8:
        return None
    return (
        ledger.apply("written_out", total, int(steps) + 1)
        if steps >= 0
        else ledger.apply("empty_range", total)
    )


def _relations_at_index(ledger: Ledger, total: Term) -> list[Term]:
    instances = new_instances(ledger.in_range(total), body_at(total, ledger.index))
    parts = (part for fact in instances for part in conjuncts(fact.formula))
    return [
        part
        for part in parts
        if part.op in (*ORDERS, "==") and ledger.index in part.free and part.args[0].sort is not Sort.VECTOR
    ]


def _compare(ledger: Ledger, relation: Term, model: Term, effort: Effort) -> bool:
    small, op, large = ordered(relation)
    sums = [ledger.total(side, *span(model)) for side in (small, large)]
    for attempt in ("<", "<=") if op == "<" else (op,):
        if ledger.apply("termwise", *sums, attempt, effort=effort):
            expand_all(ledger, *sums)
            return True
    return False


def summed_hypotheses(ledger: Ledger) -> None:
    """What holds at each index, added up over the range."""
    found = {
        (relation, span(total)): total
        for total in numeric_sums(ledger.goal, *ledger.given())
        for relation in _relations_at_index(ledger, total)
        if all(side.value != 0 for side in relation.args) or any(side.op == "add" for side in relation.args)
    }
    for (relation, _), total in list(found.items())[:6]:
        _compare(ledger, relation, total, Effort.QUICK)


def bounded_terms(ledger: Ledger) -> None:
    """A hypothesis that bounds one factor of the terms may bound the sum."""
    for total in simple_sums(ledger)[:_MAX_SUMS]:
        body = term_at(total, ledger.index)
        for relation in _relations_at_index(ledger, total):
            for old, new in _bounds(relation):
                if (bound := replace(body, old, new)) is not body and old is not body and new.value != 0:
                    for op in ("==",) if relation.op == "==" else ("<=", ">="):
                        if _compare(ledger, call(op, body, bound), total, _effort_for(total)):
                            break
                elif old is body and old not in relation.args:
                    _compare(
                        ledger, le(body, new) if new in relation.args else le(new, body), total, Effort.QUICK
                    )


def _bounds(relation: Term) -> Iterator[tuple[Term, Term]]:
    """Quantities, each with a term that bounds it."""
    for side, other in (relation.args, relation.args[::-1]):
        if uses_in(side) and not set(uses_in(side)) & set(uses_in(other)):
            yield side, other
            if side.op == "Abs":
                yield from ((side.args[0], other), (side.args[0], -other))


def absolute_values(ledger: Ledger) -> None:
    for part in pointwise_parts(ledger.goal):
        for total in numeric_sums(*part.args) if part.op == "Abs" else ():
            if bound := ledger.apply("absolute_sum", total):
                expand_all(ledger, bound)


def exponentials(ledger: Ledger, product: Term) -> None:
    """A product of positive factors is the exponential of a sum."""
    for relation in (">", ">="):
        if ledger.apply("sign_of_terms", product, relation):
            break
    if equation := ledger.apply("product_as_exponential", product):
        expand_all(ledger, equation)
