"""Moving points onto hypotheses, by Newton's method with the smallest steps."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from symbolic_dkl.core.syntax.logic import SIGNS, disjuncts
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, infinity, order, subterms
from symbolic_dkl.numerics.batches import TIE, Batch, Column, coefficients

_ROUNDS = 12
_NUDGE = 1e-7
_LONGEST_STEP = 1.5
# How far inside an inequality a point is put that was outside it.
_INSIDE = 0.05
_STALLED = 0.1
_WILD = 1e3


def _unknowns(formulas: Sequence[Term], aliases: Mapping[Term, Term]) -> set[Term]:
    found, pending = set[Term](), list(formulas)
    while pending:
        formula = pending.pop()
        pending += (aliases[x] for x in formula.free - found if x in aliases)
        found.update(
            formula.free, *(coefficients(node.name) for node in subterms(formula) if node.op == "apply")
        )
    return found - aliases.keys()


def work_of(hypotheses: Sequence[Term], aliases: Mapping[Term, Term]) -> int:
    """Of one round of `projected`, roughly: every node is worked out for every unknown."""
    nodes = {node for root in (*hypotheses, *aliases.values()) for node in subterms(root)}
    return (len(_unknowns(hypotheses, aliases)) + 100) * len(nodes) + len(hypotheses) ** 3 // 30


def projected(
    start: Callable[[Term], Column],
    aliases: Mapping[Term, Term],
    hypotheses: Sequence[Term],
    tight: Mapping[Term, NDArray[np.bool_]],
    positive: Callable[[Term], bool],
    may_move: Callable[[Term], bool] = lambda _: True,
) -> dict[Term, Column]:
    """New values for the real unknowns. Some points may still miss a hypothesis.

    `tight` tells at which points an inequality is to hold with equality. What is `positive` stays so.
    """
    moving = sorted(
        (x for x in _unknowns(hypotheses, aliases) if x.sort is Sort.REAL and may_move(x)), key=order
    )
    relations = [one for one in hypotheses if _is_smooth(disjuncts(one)[-1])]
    if not (moving and relations):
        return {}
    is_positive = np.array([positive(x) for x in moving])[:, None]
    values = np.array([start(x) for x in moving])
    worst = np.zeros(values.shape[1])
    for _ in range(_ROUNDS):
        rows = _nudged(moving, values, is_positive)
        misses = _misses(moved_to(rows, start, aliases), relations, tight, values.shape)
        missing, slopes = misses[:, 0].T, ((misses[:, 1:] - misses[:, :1]) / _NUDGE).transpose(2, 0, 1)
        before, worst = worst, np.abs(missing).max(axis=1)
        if ((worst < TIE / 300) | (abs(worst - before) < _STALLED * worst)).all():
            break
        gram = slopes @ slopes.transpose(0, 2, 1)
        damping = 1e-11 * (1 + gram.max(axis=(1, 2))) + 1e-3 * (missing**2).sum(axis=1)
        gram += damping[:, None, None] * np.eye(len(relations))
        step = -(slopes.transpose(0, 2, 1) @ np.linalg.solve(gram, missing[..., None]))[..., 0].T
        step /= np.maximum(np.abs(step).max(axis=0) / _LONGEST_STEP, 1)
        values = _moved(values, step, is_positive)
    return dict(zip(moving, values, strict=True))


def moved_to(
    values: Mapping[Term, Column], start: Callable[[Term], Column], aliases: Mapping[Term, Term]
) -> Batch:
    return Batch(lambda x: values[x] if x in values else start(x), aliases)


def _is_smooth(relation: Term) -> bool:
    return relation.op in SIGNS and relation.op != "!=" and not any(map(infinity, relation.args))


def _moved(values: Column, step: Column, is_positive: NDArray[np.bool_]) -> Column:
    return np.where(is_positive, values * np.exp(step), values + step)


def _nudged(moving: Sequence[Term], values: Column, is_positive: NDArray[np.bool_]) -> dict[Term, Column]:
    """The first row is the points themselves, and each further row has one unknown nudged."""
    steps = _NUDGE * np.eye(len(moving), 1 + len(moving), 1)[..., None]
    return dict(zip(moving, _moved(values[:, None], steps, is_positive[..., None]), strict=True))


def _misses(
    batch: Batch,
    hypotheses: Collection[Term],
    tight: Mapping[Term, NDArray[np.bool_]],
    shape: tuple[int, ...],
) -> Column:
    """By how much each hypothesis misses its target. It is 0 in all rows where it need not move."""
    spread = partial(np.broadcast_to, shape=(1 + shape[0], shape[1]))
    found = []
    for hypothesis in hypotheses:
        *escapes, relation = disjuncts(hypothesis)
        gap, size = map(spread, batch.gap(*relation.args))
        gap = gap / size[0]
        if relation.op != "==":
            gap, is_tight = gap * sum(SIGNS[relation.op]), tight.get(hypothesis, False)
            gap = np.where(is_tight, gap, np.where(spread(batch.holds(relation))[0], 0, gap - _INSIDE))
        for escape in escapes:
            gap = np.where(spread(batch.holds(escape))[0], 0, gap)
        found.append(np.where((abs(gap) < _WILD).all(axis=0), gap, 0))
    return np.array(found)
