"""Signs that a step takes for granted and that its facts prove, such as that of a regret."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from symbolic_dkl.core.syntax.logic import ge
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms, variables
from symbolic_dkl.drafts.steps.conditions import has_a_range, throughout
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import body, is_bound, names
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.steps.matching import Site, sites
from symbolic_dkl.drafts.steps.proving import attempt, shrunk
from symbolic_dkl.drafts.steps.selection import selections
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered

_MOST_SIGNS, _MOST_TRIES, _STEPS = 2, 1, 600


class Sign(NamedTuple):
    formula: Term
    reasons: list[Hypothesis]


def proved_signs(inquiry: Inquiry) -> Iterator[Sign]:
    """Each from facts that are chosen for it alone."""
    for formula in islice(_wanted(inquiry.goal, inquiry.pool), _MOST_SIGNS):
        hopeful = (some for some in selections(formula, inquiry.pool) if _gives(some, body(formula).args[0]))
        for chosen in islice(hopeful, _MOST_TRIES):
            question = inquiry.question(_about(inquiry.completed(chosen), chosen), goal=formula)
            found, _ = attempt(question.assembled.claim, _STEPS)
            if found and found.certificate.verdict == "proved":
                found = shrunk(found, question.doubtful_first(found.claim.given))
                yield Sign(formula, question.sources(found.claim))
                break


def _gives(hypotheses: Sequence[Hypothesis], use: Term) -> bool:
    equations = (body(one.formula) for one in hypotheses if body(one.formula).op == "==")
    return any(equation.args[0].name == use.name for equation in equations)


def _about(hypotheses: Sequence[Hypothesis], chosen: Sequence[Hypothesis]) -> list[Hypothesis]:
    known = set[str]().union(*(names(one.formula) for one in chosen))
    return [one for one in hypotheses if names(one.formula) <= known]


def _wanted(goal: Term, pool: Sequence[Hypothesis]) -> Iterator[Term]:
    """For the numbers in an inequality that an equation gives, and that nothing bounds from below."""
    relations = [body(one.formula) for one in pool]
    given = {one.args[0].name for one in relations if one.op == "==" and one.args[0].op in NAMED}
    bounds = (ordered(one) for one in relations if one.op in ORDERS and is_bound(one))
    given -= {high.name for low, _, high in bounds if low.value is not None}
    unsigned = {part for node in subterms(goal) if node.op in ("Abs", "norm") for part in subterms(node)}
    given -= {part.name for part in unsigned}
    uses = (*(Site(name, ()) for name in variables(goal)), *sites([goal])) if goal.op in ORDERS else ()
    for use, binders in uses:
        if use.op in NAMED and use.sort is Sort.REAL and use.name in given and all(map(has_a_range, binders)):
            formula = ge(use, 0)
            for binder in reversed(binders):
                formula = throughout(binder, formula)
            yield formula
