"""What `argmin` and `argmax` say. The language has no operator for them."""

from dataclasses import replace

from symbolic_dkl.core.syntax.logic import in_range
from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import ZERO, Term, body_at, canonical, fresh, make, subterms
from symbolic_dkl.language.latex.formulas.grammar.tree import OPTIMA, Node, nodes
from symbolic_dkl.language.latex.formulas.lowering.context import Context


def _extreme(context: Context, optimum: Node) -> Term | None:
    """The least or greatest value, if there is one variable and the objective shows it."""
    if optimum.op != "binder" or optimum.text not in OPTIMA:
        return None
    parts = [*nodes(optimum.args[0])]
    if optimum.variable not in parts or any(part.source is optimum.source for part in parts):
        return None
    extreme = context.value(replace(optimum, text=OPTIMA[optimum.text]))
    return extreme if extreme.op in ("Inf", "Sup") else None


def _throughout(extreme: Term, variable: Term, formula: Term) -> Term:
    inside = in_range(extreme, variable)
    is_anywhere = inside.op == "==" and inside.args[0] is inside.args[1]
    return make("ForAll", (formula, *(() if is_anywhere else extreme.args[1:])), bound=variable)


def optimality(context: Context, point: Node, optimum: Node) -> list[Term]:
    """That the point is in range, and that none there is better."""
    extreme = _extreme(context, optimum)
    if extreme is None or extreme.bound is None:
        return []
    best, variable = context.value(point), extreme.bound
    # A random point would be averaged over, once it stood in a mean.
    is_averaged = best.varies and any(part.op in OVER_OUTCOMES for part in subterms(extreme))
    if is_averaged or not (best.sort is variable.sort or (best.is_number and variable.is_number)):
        return []
    other, value = fresh(variable, best, extreme), body_at(extreme, best)
    bound = applied("<=" if extreme.op == "Inf" else ">=", value, body_at(extreme, other))
    everywhere = _throughout(extreme, other, bound)
    inside = [in_range(extreme, best)] if everywhere.args[1:] else []
    return [*inside, everywhere, applied("==", value, extreme)]


def same_optimum(context: Context, equation: Node) -> Term | None:
    """Enough for two objectives to have the same optima: they differ by a constant, or order points alike."""
    one, other = (_extreme(context, side) for side in equation.args[:2])
    if one is None or other is None or one.bound is None or other.bound is None:
        return None
    ranges = [[canonical(end) for end in extreme.args[1:]] for extreme in (one, other)]
    if one.bound.sort is not other.bound.sort or ranges[0] != ranges[1]:
        return None
    first = fresh(one.bound, one, other)
    second = fresh(first, one, other, first)
    points = {"Inf": (first, second), "Sup": (second, first)}
    gaps = [body_at(side, points[side.op][0]) - body_at(side, points[side.op][1]) for side in (one, other)]
    formula = applied("==", *gaps)
    if equation.shape == "order":
        cases = (make("and", tuple(applied(sign, gap, ZERO) for gap in gaps)) for sign in ("<=", ">"))
        formula = make("or", tuple(cases))
    context.doubts["equal optima are read as a condition on the objectives, which says more"] = None
    return _throughout(one, first, _throughout(one, second, formula))
