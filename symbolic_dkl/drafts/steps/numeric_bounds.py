"""Bounds by a number, and which of several for one quantity counts."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbolic_dkl.core.syntax.logic import MIRRORED
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import body
from symbolic_dkl.prover.engine.shapes import ORDERS


class _Bound(NamedTuple):
    """`side * quantity` is at least `value`."""

    quantity: Term
    side: int
    value: Fraction
    is_strict: bool


def _bound(formula: Term) -> _Bound | None:
    if formula.op not in ORDERS:
        return None
    (left, right), sign = formula.args, formula.op
    if left.value is not None:
        left, right, sign = right, left, MIRRORED[sign]
    side = 1 if sign[0] == ">" else -1
    return None if right.value is None else _Bound(left, side, side * right.value, "=" not in sign)


def strongest(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Of several bounds by a number on one side of a term, the first that implies the rest."""
    best: dict[Hashable, tuple[tuple[Fraction, bool], Hypothesis]] = {}
    for one in hypotheses:
        bound = None if one.origin is Origin.COMMENT else _bound(one.formula)
        key, strength = (bound[:2], bound[2:]) if bound else (one.formula, (Fraction(0), False))
        if key not in best or strength > best[key][0]:
            best[key] = strength, one
    return [one for _, one in best.values()]


def is_overruled(customary: Term, facts: Iterable[Hypothesis]) -> bool:
    """Whether the draft gives the quantity a range that leaves the customary one, as `-1 < rho` does."""
    if not (usual := _bound(body(customary))):
        return False
    stated = (one.formula for one in facts if one.origin is not Origin.IMPLIED and one.index is not None)
    return any(_leaves(part, usual) for formula in stated for part in _relations(formula))


def is_excluded(condition: Term, facts: Iterable[Hypothesis]) -> bool:
    """Whether a stated bound leaves it no room, as `p < 1` does the `p >= 1` of a norm."""
    stated = (_bound(one.formula) for one in facts if one.origin is Origin.ASSUMED and one.index is not None)
    return (own := _bound(condition)) is not None and any(
        one.value >= -own.value if one.is_strict or own.is_strict else one.value > -own.value
        for one in stated
        if one and one.quantity is own.quantity and one.side != own.side
    )


def _relations(formula: Term) -> Iterator[Term]:
    if formula.op in RELATIONS:
        yield formula
    elif formula.op in ("and", "or", "ForAll"):
        yield from (one for part in formula.args for one in _relations(part))


def _leaves(relation: Term, usual: _Bound) -> bool:
    # A size that is said to be a natural number is still at least 1.
    edge = min(usual.value, Fraction(0))
    if (bound := _bound(relation)) and bound.quantity is usual.quantity:
        return bound.value < edge if bound.side == usual.side else -bound.value <= edge
    left, right = relation.args if relation.args[1] is not usual.quantity else relation.args[::-1]
    if left is usual.quantity:
        is_negative = right.op == "neg" or (right.value or 0) < 0
        return usual.side > 0 and (is_negative or (relation.op == "!=" and right.value == 0))
    # Nobody bounds the absolute value of what is positive.
    return usual.side > 0 and left.op == "Abs" and left.args[0] is usual.quantity
