"""A step is taken to be defined: an author who divides by x means that x is not 0."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symbolic_dkl.core.semantics.meaning import defined, meaning, own_domain
from symbolic_dkl.core.syntax.logic import conjuncts, eq, ge, gt, ne
from symbolic_dkl.core.syntax.notation import ARGUMENT
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    NAMED,
    ONE,
    TRUE,
    Term,
    bind,
    fresh,
    infinity,
    renamed,
    substitute,
    subterms,
)
from symbolic_dkl.language.latex.formulas import stem
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import within

_ADDING = ("Sum", "Product", "sum_over", "product_over")
# They are finite, or every claim takes them to be.
_TAKEN_TO_EXIST = ("sum_over", "product_over", "Sup", "Inf", "mean_over", "variance_over", "probability_over")
_STEPS = 40
_INDICES = frozenset("aijkst")
# The letters that stand for sizes, rates and scales. The others are as often quantities of either sign.
_PARAMETER = re.compile(
    "[BCDGHKLMNRSTdmnp]|alpha|beta|gamma|[dD]elta|(?:var)?epsilon|eta|kappa|lam|rho|sigma|tau"
)


@lru_cache(maxsize=2000)
def conditions_of(formula: Term) -> tuple[Term, ...]:
    """As hypotheses that a claim can state, inner ones first. Those that hold anyway are left out."""
    found = dict.fromkeys(_conditions(formula))
    implied = {weaker(one.args[0], 0) for one in found if one.op == ">" for weaker in (ge, ne)}
    named = (one for one in found if one not in implied and any(part.op in NAMED for part in subterms(one)))
    return tuple(one for one in named if not is_shown(nothing_known(), meaning(one)))


def positive_divisors(conditions: Sequence[Term], step: Term) -> Iterator[Term]:
    """In an inequality, a parameter by which the author divides is positive: `\\delta`, `L`, `n_i`."""
    for condition in conditions if step.op not in ("==", "!=") else ():
        if condition.op == "ForAll":
            inner = positive_divisors(condition.args[:1], step)
            yield from (throughout(condition, one) for one in inner)
        elif condition.op == "!=" and condition.args[1].value == 0:
            divisor = condition.args[0]
            is_a_name = divisor.op in NAMED and all(
                arg.sort is Sort.INTEGER or arg.name in _INDICES for arg in divisor.args
            )
            if is_a_name and _PARAMETER.fullmatch(stem(divisor.name).partition("_")[0]):
                yield gt(divisor, 0)


def is_finite_by_fiat(step: Term) -> bool:
    """Whether it compares with infinity anything but an explicit sum or integral, or a number."""
    if step.op not in RELATIONS or not any(map(infinity, step.args)) or not step.free | set(uses_in(step)):
        return False
    parts = [*subterms(step)]
    is_unknown = any(node.op in (*_TAKEN_TO_EXIST, *OVER_OUTCOMES, "apply", "index") for node in parts)
    return is_unknown or not any(node.bound for node in parts)


def nothing_known() -> Context:
    search = new_search(20 * _STEPS)
    return Context(search, search.nothing_known, Effort.QUICK)


def is_shown(context: Context, formula: Term) -> bool:
    """Whether a glance shows it."""
    return bool(formula.size < 30 and within(context.search, _STEPS, lambda: context.quickly(formula)))


def has_a_range(binder: Term) -> bool:
    """Whether it is one that `ForAll` can have too."""
    return binder.op in (*_ADDING, "Sup", "Inf", "ForAll")


def throughout(binder: Term, formula: Term) -> Term:
    """That a formula holds over the binder's range, or everywhere if `ForAll` cannot have that."""
    if binder.bound is None or binder.bound not in formula.free:
        return formula
    if binder.bound.name == ARGUMENT:
        # The variable of a gradient has no name that a claim could spell.
        point = fresh(renamed(binder.bound, "point"), formula)
        return bind("ForAll", point, substitute(formula, {binder.bound: point}))
    is_everywhere = binder.args[-1].sort is Sort.REGION and len(set(binder.args[-1].args[0].args)) == 1
    is_everywhere = is_everywhere and binder.args[-1].args[0].op == "=="
    return bind(
        "ForAll",
        binder.bound,
        formula,
        *(binder.args[1:] if has_a_range(binder) and not is_everywhere else ()),
    )


def _conditions(node: Term) -> Iterator[Term]:
    if (defined(node) is TRUE and not node.binders) or infinity(node):
        return
    if node.op == "Piecewise" and all(defined(arg) is TRUE for arg in (node.args[0], *node.args[2:])):
        # As in an indicator, whose test is always made.
        yield from _conditions(node.args[1]) if node.args[1].op in RELATIONS else _exists(node)
    elif node.op == "Piecewise" or (
        node.sort is Sort.FORMULA and any(map(infinity, node.args)) and not node.bound
    ):
        yield from _exists(node)
    elif node.bound is not None:
        yield from _of_a_binder(node)
    else:
        for arg in node.args:
            yield from _conditions(arg)
        yield from _of_a_power(*node.args) if node.op == "pow" else _own(node)


def _of_a_binder(node: Term) -> Iterator[Term]:
    body, *ends = node.args
    if node.sort is Sort.REGION:
        return
    yield from (one for end in ends for one in _conditions(end))
    yield from _radius(node)
    inner = [*_conditions(body)]
    # Nothing could meet `x > 0` for all x, but an unknown function of x may be positive everywhere.
    can_be_said = has_a_range(node) or not any(_is_bare_in(one, node.bound) for one in inner)
    if can_be_said:
        yield from (throughout(node, one) for one in inner)
    if has_a_range(node) and len(ends) == 2 and not any(map(infinity, ends)):
        yield from in_order(node) if node.op != "ForAll" else ()
    elif not can_be_said or node.op not in _TAKEN_TO_EXIST:
        yield from _exists(node)


def _radius(extremum: Term) -> Iterator[Term]:
    """A ball over which a supremum is taken has a point."""
    region = extremum.args[-1].args[0] if extremum.args[-1].sort is Sort.REGION else TRUE
    for bound in conjuncts(region):
        if bound.op == "<=" and bound.args[0].op == "norm" and extremum.bound not in bound.args[1].free:
            yield ge(bound.args[1], 0)


def _is_bare_in(node: Term, variable: Term | None) -> bool:
    return node is variable or (node.op not in NAMED and any(_is_bare_in(arg, variable) for arg in node.args))


def _own(node: Term) -> Iterator[Term]:
    for condition in conjuncts(own_domain(node)):
        if condition.op != "Converges":
            yield from _simplest(condition)


def _simplest(condition: Term) -> Iterator[Term]:
    """A product is not zero where no factor is."""
    if condition.op == "!=" and condition.args[1].value == 0:
        divisor = condition.args[0]
        if divisor.op in ("mul", "neg", "div") or (divisor.op == "pow" and divisor.args[1].value):
            factors = divisor.args[:1] if divisor.op in ("pow", "div") else divisor.args
            yield from (one for factor in factors for one in _simplest(ne(factor, 0)))
            return
        if divisor.op == "sqrt":
            condition = gt(divisor.args[0], 0)
    yield condition


def _exists(node: Term) -> Iterator[Term]:
    """A hypothesis says that its terms are defined, which is the only way to say that an integral exists."""
    if node.sort is not Sort.FORMULA and node.op not in ("grad", "hessian") and defined(node) is not TRUE:
        yield eq(node, node)


def _of_a_power(base: Term, exponent: Term) -> Iterator[Term]:
    """A real power has a positive base, and a whole one that may be negative has a base other than 0."""
    # The base of `(k/m)**k` is 0 only where that is harmless.
    if exponent.value is not None or (exponent.sort is Sort.INTEGER and exponent.free & base.free):
        yield from _own(base**exponent)
    elif base.value is None and base.op not in ("E", "pi"):
        yield from _simplest(ne(base, 0)) if exponent.sort is Sort.INTEGER else [gt(base, 0)]


def in_order(binder: Term) -> Iterator[Term]:
    """No sum is meant to run backwards, one from 1 to n has a term, and so has a maximum."""
    _, low, high = binder.args
    may_be_empty = binder.op in _ADDING and not (low is ONE and high.op == "var")
    gap = tidy(high - low + int(may_be_empty))
    number = next((part.value for part in gap.args if part.value is not None and gap.op == "add"), 0)
    yield ge(tidy(gap - number), -number)
