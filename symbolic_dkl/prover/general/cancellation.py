"""What the two sides share is left out, and what is subtracted changes sides."""

from fractions import Fraction

from symbolic_dkl.core.algebra.regrouping import content, written
from symbolic_dkl.core.algebra.ring import scaled
from symbolic_dkl.core.syntax.terms import Term, add
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.regrouping import laws_for
from symbolic_dkl.prover.engine.shapes import linear_in, multiplicands, negated, summands, times


def cancelled(context: Context, goal: Term) -> Term:
    """Brackets are multiplied out only where that makes it shorter."""
    gap = goal.args[0] - goal.args[1]
    options = [
        _collected(context, goal, summands(side)) for side in (gap, linear_in(gap, lambda _: False)[1])
    ]
    return options[1] if 5 * options[1].size < 4 * options[0].size else options[0]


def _collected(context: Context, goal: Term, parts: list[Term]) -> Term:
    laws = laws_for(context, goal)
    alike: dict[Term, list[tuple[Fraction, Term]]] = {}
    for part in parts:
        if poly := laws.poly(part):
            alike.setdefault(written(scaled(poly, 1 / content(poly))), []).append((content(poly), part))
    sides: tuple[list[Term], list[Term]] = ([], [])
    for (own, part), *others in alike.values():
        if scale := (own + sum(c for c, _ in others)) / own:
            is_negative, size = _size(part, scale)
            sides[is_negative].append(size)
    if not all(sides) and not goal.args[0].is_number:
        return goal
    return goal.with_args(add(*side) for side in sides)


def _size(part: Term, scale: Fraction) -> tuple[bool, Term]:
    """Whether a multiple of the term is written with a minus sign, and the term without that."""
    if part.op == "neg":
        return _size(negated(part), -scale)
    factors = multiplicands(part)
    if scale in (1, -1) and not any(f.value is not None and f.value < 0 for f in factors):
        return scale < 0, part
    is_negative = (scale < 0) != sum((f.value or 0) < 0 for f in factors) % 2
    return is_negative, times(-scale if is_negative else scale, *factors)
