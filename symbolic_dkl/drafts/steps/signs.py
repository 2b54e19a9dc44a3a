"""Signs that a step takes for granted and that its facts prove, such as that of a regret."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from symbolic_dkl.core.syntax.logic import ge
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, variables
from symbolic_dkl.drafts.steps.conditions import has_a_range, throughout
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import body, is_bound
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.steps.matching import Site, sites
from symbolic_dkl.drafts.steps.proving import attempt, shrunk
from symbolic_dkl.drafts.steps.selection import selections
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered

_MOST_SIGNS, _MOST_TRIES, _STEPS = 3, 3, 500


class Sign(NamedTuple):
    formula: Term
    reasons: list[Hypothesis]


def proved_signs(inquiry: Inquiry) -> Iterator[Sign]:
    """Each from facts that are chosen for it alone."""
    for formula in islice(_wanted(inquiry.goal, inquiry.pool), _MOST_SIGNS):
        for chosen in islice(selections(formula, inquiry.pool), _MOST_TRIES):
            question = inquiry.question([*chosen, *inquiry.conditions], goal=formula)
            found, _ = attempt(question.assembled.claim, _STEPS)
            if found and found.certificate.verdict == "proved":
                found = shrunk(found, question.doubtful_first(found.claim.given))
                yield Sign(formula, [*map(question.source, found.claim.given)])
                break


def _wanted(goal: Term, pool: Sequence[Hypothesis]) -> Iterator[Term]:
    """For the numbers in an inequality that an equation gives, and that nothing bounds from below."""
    relations = [body(one.formula) for one in pool]
    given = {one.args[0].name for one in relations if one.op == "==" and one.args[0].op in NAMED}
    bounds = (ordered(one) for one in relations if one.op in ORDERS and is_bound(one))
    given -= {high.name for low, _, high in bounds if low.value is not None}
    uses = (*(Site(name, ()) for name in variables(goal)), *sites([goal])) if goal.op in ORDERS else ()
    for use, binders in uses:
        if use.op in NAMED and use.sort is Sort.REAL and use.name in given and all(map(has_a_range, binders)):
            formula = ge(use, 0)
            for binder in reversed(binders):
                formula = throughout(binder, formula)
            yield formula
