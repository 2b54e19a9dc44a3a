"""Inequalities by enclosures: on boxes, near a point or infinity, and over one period."""

from symbolic_dkl.core.enclosures.balls import NoValue, precision
from symbolic_dkl.core.enclosures.boxes import BITS, Cell, Problem, halves
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.expansions.nearby import MAX_LENGTH, Neighbourhood
from symbolic_dkl.core.semantics.periods import half_turns
from symbolic_dkl.core.semantics.theorem import Statement, require, require_real_variable, theorem
from symbolic_dkl.core.syntax.logic import all_of, for_all, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import PI, Term

LEAF = "."


def _require_numbers(*variables: Term) -> None:
    numbers = all(x.op == "var" and x.sort in (Sort.REAL, Sort.INTEGER) for x in variables)
    require(numbers, "these are not variables for numbers")


@theorem
def subdivision(goal: Term, facts: tuple[Term, ...], variables: tuple[Term, ...], tree: str) -> Statement:
    """The range is cut into boxes, and enclosures on each leave no room for a counterexample.

    The tree is written root first: a digit halves a box along that variable, and a dot is a leaf.
    """
    _require_numbers(*variables)
    require(all(formula.sort is Sort.FORMULA for formula in (goal, *facts)), "these are not formulas")
    axes = {str(i): x for i, x in enumerate(variables)}
    problem = Problem(goal, facts, variables)
    pending = [problem.root]
    with precision(BITS):
        for mark in tree:
            require(pending, "the tree goes on after its last box")
            box = pending.pop()
            if mark == LEAF:
                require(Cell(problem, box).is_clear(), "enclosures do not clear a box")
            else:
                require(
                    mark in axes and box[axes[mark]].low < box[axes[mark]].high, "there is nothing to halve"
                )
                pending += reversed(halves(box, axes[mark]))
    require(not pending, "the tree leaves a box out")
    return Statement(facts, goal, ("arb",))


@theorem
def dominant_term(
    goal: Term, facts: tuple[Term, ...], x: Term, point: Term, radius: Term, length: int
) -> Statement:
    """In the expansion about a point, or at infinity, the leading term outweighs all the rest."""
    _require_numbers(x)
    require(all(formula.sort is Sort.FORMULA for formula in (goal, *facts)), "these are not formulas")
    require(not point.free and point.sort in (Sort.REAL, Sort.INTEGER), "the point is not a constant")
    if radius.value is None or not (0 < radius.value < 1 and 0 < length <= MAX_LENGTH):
        raise Refused("the radius or the length is out of range")
    near = Neighbourhood(x, point, radius.value, length)
    try:
        return Statement((near.formula, *facts, *near.conditions(goal, facts)), goal, ("arb",))
    except NoValue:
        raise Refused(f"the expansion at {point} does not show {goal}") from None


@theorem
def periodicity(formula: Term, x: Term) -> Statement:
    """What is periodic and holds over one period holds everywhere."""
    require_real_variable(x)
    if (turns := half_turns(formula, x)) is None:
        raise Refused(f"the formula is not seen to be periodic in {x}")
    return Statement((for_all(x, all_of(le(-turns * PI, x), le(x, turns * PI)), formula),), formula)
