"""What holds in the first and the last round of a recurrence, though the step may name neither."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, infinity, subterms
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import quantities, shifts
from symbolic_dkl.prover.engine.indices import tidy_term
from symbolic_dkl.prover.engine.shapes import pointwise_parts

_MOST, _SHORT = 2, 16


def at_an_end(formula: Term, at: int) -> Term | None:
    """The relation that holds over a range, at its lower (1) or upper (2) end."""
    is_ranged = formula.op == "ForAll" and len(formula.args) == 3 and formula.args[0].op in RELATIONS
    if is_ranged and formula.args[at].sort is Sort.INTEGER and not infinity(formula.args[at]):
        with suppress(ClaimError):
            return tidy_term(body_at(formula, formula.args[at]))
    return None


def _ends(chosen: Sequence[Hypothesis]) -> list[Term]:
    recurrences = (one.formula for one in chosen if shifts(one.formula))
    return [end for formula in recurrences for at in (1, 2) if (end := at_an_end(formula, at))]


def about_the_ends(goal: Term, chosen: Sequence[Hypothesis], pool: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Short facts such as `m[0] == 0` and `f(x[T]) >= f_star`."""
    new = frozenset().union(*map(quantities, _ends(chosen))) - quantities(goal)
    if not new:
        return []
    known = new | quantities(goal)
    short = (one for one in pool if one.formula.op in RELATIONS and one.formula.size <= _SHORT)
    fitting = (one for one in short if quantities(one.formula) <= known and not shifts(one.formula))
    return [one for one in fitting if quantities(one.formula.args[0]) & new][:_MOST]


def fixed_start(goal: Term, chosen: Sequence[Hypothesis]) -> Iterator[Term]:
    """Who bounds a mean by a function of `x[0]` takes that point not to be random."""
    outside = {part for part in pointwise_parts(goal) if part.random}
    if not any(part.op == "Expectation" for part in subterms(goal)) or not all(map(_is_first, outside)):
        return
    formulas = [goal, *(one.formula for one in chosen), *_ends(chosen)]
    parts = dict.fromkeys(part for formula in formulas for part in pointwise_parts(formula))
    for mean in (part for part in parts if part.op == "Expectation" and part.args[0].varies):
        inside = [*subterms(mean.args[0])]
        if all(part in outside for part in inside if part.random) and not any(
            part.op in OVER_OUTCOMES for part in inside
        ):
            yield eq(mean, mean.args[0])


def _is_first(use: Term) -> bool:
    return len(use.args) == 1 and use.args[0].value in (0, 1) and use.sort is Sort.VECTOR
