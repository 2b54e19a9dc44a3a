"""A step is taken to be defined: an author who divides by x means that x is not 0."""

from collections.abc import Iterator

from symbolic_dkl.core.semantics.meaning import defined, own_domain, settled
from symbolic_dkl.core.syntax.logic import conjuncts, ge, gt, ne
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import FALSE, ONE, TRUE, Term, infinity, make
from symbolic_dkl.prover.engine.indices import tidy

_FINITE = ("Sum", "Product")


def conditions_of(formula: Term) -> list[Term]:
    """As hypotheses that a claim can state, inner ones first."""
    return [
        one
        for one in dict.fromkeys(_conditions(formula))
        if settled(one) not in (TRUE, FALSE) and _has_names(one)
    ]


def ranges_over(binder: Term, formula: Term) -> Term:
    """That a formula holds wherever the binder looks. It must have a range that `ForAll` can have."""
    if binder.bound not in formula.free:
        return formula
    return make("ForAll", (formula, *binder.args[1:]), bound=binder.bound)


def has_a_range(binder: Term) -> bool:
    return binder.op in (*_FINITE, "sum_over", "product_over", "Sup", "Inf", "ForAll")


def _has_names(formula: Term) -> bool:
    return bool(
        formula.free
        or formula.binders
        or formula.op in ("index", "apply")
        or any(map(_has_names, formula.args))
    )


def _conditions(node: Term) -> Iterator[Term]:
    if defined(node) is TRUE and not node.binders:
        return
    if node.sort is Sort.FORMULA and node.bound is None:
        for arg in node.args:
            yield from _conditions(arg) if not any(map(infinity, node.args)) else ()
    elif node.bound is not None and has_a_range(node):
        yield from (
            one
            for end in node.args[1:]
            if end.sort is not Sort.FORMULA and not infinity(end)
            for one in _conditions(end)
        )
        yield from _is_in_order(node)
        yield from (ranges_over(node, one) for one in _conditions(node.args[0]))
        if (
            node.op != "ForAll"
            and (len(node.args) < 3 or any(map(infinity, node.args)))
            and "_over" not in node.op
        ):
            yield from _exists(node)
    elif node.bound is not None or node.op == "Piecewise":
        yield from _exists(node)
    else:
        for arg in node.args:
            yield from _conditions(arg)
        yield from _power(*node.args) if node.op == "pow" else () if node.op in OVER_OUTCOMES else _own(node)


def _own(node: Term) -> Iterator[Term]:
    for condition in conjuncts(own_domain(node)):
        # That something converges cannot be said in a claim, except by using it.
        yield from _exists(node) if condition.op == "Converges" else _simplest(condition)


def _simplest(condition: Term) -> Iterator[Term]:
    """A product is not zero where no factor is."""
    if condition.op == "!=" and condition.args[1].value == 0:
        divisor = condition.args[0]
        if divisor.op in ("mul", "neg") or (divisor.op == "pow" and (divisor.args[1].value or 0) > 0):
            factors = divisor.args[:1] if divisor.op == "pow" else divisor.args
            yield from (one for factor in factors for one in _simplest(ne(factor, 0)))
            return
        if divisor.op == "sqrt":
            condition = gt(divisor.args[0], 0)
    yield condition


def _exists(node: Term) -> Iterator[Term]:
    """A hypothesis says that its terms are defined."""
    if node.sort is not Sort.FORMULA and defined(node) is not TRUE:
        yield make("==", (node, node))


def _power(base: Term, exponent: Term) -> Iterator[Term]:
    """A real power has a positive base, and one that may be negative has a base other than 0."""
    if exponent.value is not None:
        yield from _own(base**exponent)
    elif base.value is None and base.op not in ("E", "pi"):
        yield from _simplest(ne(base, 0)) if exponent.sort is Sort.INTEGER else [gt(base, 0)]


def _is_in_order(binder: Term) -> Iterator[Term]:
    """No sum is meant to run backwards, one from 1 to n has a term, and so has a maximum."""
    if len(binder.args) == 3 and binder.op != "ForAll" and not any(map(infinity, binder.args)):
        _, low, high = binder.args
        may_be_empty = binder.op in _FINITE and not (low is ONE and high.op == "var")
        gap = tidy(high - low + int(may_be_empty))
        number = next((part.value for part in gap.args if part.value is not None and gap.op == "add"), 0)
        yield ge(tidy(gap - number), -number)
