"""The quantities of a step that its facts leave free. It may fail only because a fact on them was missed."""

from collections.abc import Hashable, Sequence
from typing import cast

from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, subterms
from symbolic_dkl.drafts.steps.features import body, is_bound, names, quantities, unknowns


def loose_in(goal: Term, facts: Sequence[Term]) -> set[Hashable]:
    """Those of one side that neither the other side nor a fact ties down."""
    tied = set[Hashable]().union(
        *(unknowns(one) for one in facts if not is_bound(one) or len(names(one)) > 1)
    )
    # A function that is smooth or convex is tied down everywhere, and a law needs no fact.
    described = set[str]().union(
        *(names(one) for one in facts if is_bound(one) and body(one).op not in RELATIONS)
    )
    described |= {node.name for node in subterms(goal) if node.sort in (Sort.DISTRIBUTION, Sort.FIELD)}
    sides = goal.args if len(goal.args) == 2 else (goal, goal)
    return {
        one
        for side, other in (sides, sides[::-1])
        for one in quantities(side) - tied - unknowns(other)
        if name_of(one) not in described and not _is_a_term_of(one, other)
    }


def is_a_parameter(quantity: Hashable) -> bool:
    return isinstance(quantity, Term) and quantity.op == "var" and quantity.is_number


def name_of(quantity: Hashable) -> str:
    """One with a bound variable in it is a tuple of its operator, its name and its arguments."""
    return quantity.name if isinstance(quantity, Term) else cast(tuple[str, ...], quantity)[1]


def _is_a_term_of(quantity: Hashable, side: Term) -> bool:
    """Whether it is an entry of a family that the side runs through, or the other way round."""
    alike = [one for one in unknowns(side) if name_of(one) == name_of(quantity)]
    return any(isinstance(one, Term) != isinstance(quantity, Term) for one in alike)
