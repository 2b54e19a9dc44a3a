"""Bounds by a number, and which of several for one quantity counts."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbolic_dkl.core.syntax.logic import MIRRORED, conjuncts
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import body
from symbolic_dkl.prover.engine.shapes import ORDERS


class _Limit(NamedTuple):
    """`side * quantity` is at least `value`."""

    quantity: Term
    side: int
    value: Fraction
    is_strict: bool


def _limit(formula: Term) -> _Limit | None:
    if formula.op not in ORDERS:
        return None
    (left, right), sign = formula.args, formula.op
    if left.value is not None:
        left, right, sign = right, left, MIRRORED[sign]
    side = 1 if sign[0] == ">" else -1
    return None if right.value is None else _Limit(left, side, side * right.value, "=" not in sign)


def strongest(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Of several bounds by a number on one side of a term, the first that implies the rest."""
    best: dict[Hashable, tuple[tuple[object, ...], Hypothesis]] = {}
    for one in hypotheses:
        limit = None if one.origin is Origin.COMMENT else _limit(one.formula)
        key, strength = (limit[:2], limit[2:]) if limit else (one.formula, ())
        if key not in best or strength > best[key][0]:
            best[key] = strength, one
    return [one for _, one in best.values()]


def is_overruled(customary: Term, facts: Iterable[Hypothesis]) -> bool:
    """Whether the draft gives the quantity a range that leaves the customary one, as `-1 < rho` does."""
    if not (usual := _limit(body(customary))):
        return False
    parts = (
        part for one in facts if one.origin is not Origin.IMPLIED for part in conjuncts(body(one.formula))
    )
    stated = (limit for part in parts if (limit := _limit(part)) and limit.quantity is usual.quantity)
    # A size that is said to be a natural number is still at least 1.
    return any(
        one.value < min(usual.value, 0) if one.side == usual.side else -one.value <= min(usual.value, 0)
        for one in stated
    )
