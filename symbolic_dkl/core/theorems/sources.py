"""The random terms of which another is a fixed function. Every function is taken to be measurable."""

from collections.abc import Callable

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, for_all, in_range
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, body_at, canonical, fresh

GIVEN_A_FIELD = {"Expectation": "conditional_mean", "Variance": "conditional_variance"}
OVER_POINTS = {"Expectation": "mean_over", "Variance": "variance_over", "Probability": "probability_over"}
CONDITIONAL = tuple(GIVEN_A_FIELD.values())
GENERATED = ("Generated", "generated_by")
# These depend on nothing but the law of their first argument.
OF_A_LAW = ("Expectation", "Variance", "Probability", "Normal", "SubGaussian")
# These depend on more than the values of their arguments at one outcome.
_NOT_OF_VALUES = (*OVER_OUTCOMES, "Convex", "Converges", "Tends")


def of_sources(node: Term, say: Callable[[Term], Term | None], *mentioned: Term) -> Term:
    """What `say` says of each source, throughout the ranges around it. It says None of any other term.

    A generated sigma-algebra has the sources of its generators. `say` may use the names in `mentioned`.
    """
    if not node.varies and node.sort is not Sort.FIELD:
        return TRUE
    if (said := say(node)) is not None:
        return said
    is_function = not node.random and node.op not in _NOT_OF_VALUES and node.sort is not Sort.FIELD
    require(is_function or node.op in GENERATED, f"nothing is known of {node}")
    others = all_of(*(of_sources(arg, say, *mentioned) for arg in node.args[node.bound is not None :]))
    if node.bound is None:
        return others
    k = fresh(node.bound, node, *mentioned)
    inside = of_sources(body_at(node, k), say, k, *mentioned)
    if k in inside.free:
        require(not in_range(node, k).varies, f"the range of {node} is random")
        inside = for_all(k, in_range(node, k), inside)
    return all_of(inside, others)


def is_function_of(node: Term, *sources: Term) -> bool:
    listed = frozenset(map(canonical, sources))
    try:
        return of_sources(node, lambda part: TRUE if canonical(part) in listed else None, *sources) is TRUE
    except Refused:
        return False
