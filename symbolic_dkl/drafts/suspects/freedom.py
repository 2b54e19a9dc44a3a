"""The quantities of a step that its facts leave free. It may fail only because a fact on them was missed."""

from collections.abc import Hashable, Sequence

from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.drafts.steps.arrays import wholes_of
from symbolic_dkl.drafts.steps.features import body, is_bound, name_of, names, quantities, unknowns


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
    described |= _arrays_with_entries([goal, *facts])
    sides = goal.args if len(goal.args) == 2 else (goal, goal)
    return {
        one
        for side, other in (sides, sides[::-1])
        for one in quantities(side) - tied - unknowns(other)
        if name_of(one) not in described and not _is_a_term_of(one, other)
    }


def is_a_parameter(quantity: Hashable) -> bool:
    return isinstance(quantity, Term) and quantity.op == "var" and quantity.is_number


def _is_a_term_of(quantity: Hashable, side: Term) -> bool:
    """Whether it is an entry of a family that the side runs through, or the other way round."""
    alike = [one for one in unknowns(side) if name_of(one) == name_of(quantity)]
    return any(isinstance(one, Term) != isinstance(quantity, Term) for one in alike)


def _arrays_with_entries(formulas: Sequence[Term]) -> set[str]:
    """The names of both, where the formulas have an array and entries of it."""
    uses = [node for formula in formulas for node in subterms(formula) if node.op in NAMED]
    arrays = {use.name for use in uses if use.shape}
    return {name for use in uses for whole in arrays & wholes_of(use) for name in (whole, use.name)}
