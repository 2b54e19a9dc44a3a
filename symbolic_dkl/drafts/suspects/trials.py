"""Small random models of a step's facts, in which the step and its variants can be tried in a moment."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import conjuncts, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, ZERO, Term, make, subterms
from symbolic_dkl.counterexamples.finite.definitions import is_endless
from symbolic_dkl.counterexamples.finite.lessons import Lessons
from symbolic_dkl.counterexamples.finite.sketch import Resketch
from symbolic_dkl.drafts.suspects.customs import usual_range
from symbolic_dkl.drafts.suspects.shapes import Shape, UsualLessons
from symbolic_dkl.numerics.batches import TIE, Batch, Column
from symbolic_dkl.numerics.outcomes import CannotTell
from symbolic_dkl.numerics.projection import moved_to, projected, work_of
from symbolic_dkl.prover.engine.shapes import ORDERS

POINTS = 16
# A step fails clearly if it misses by this share of its sides.
CLEARLY = 1e-4
_TRIES, _MOST_RESKETCHES = 8, 12
_MOST_WORK = 150_000
UNTRIABLE = (ClaimError, Refused, Resketch, CannotTell, LookupError)


class Trial:
    """Points of one shape that meet the facts, as far as they can be tried. Half meet them only just."""

    def __init__(self, shape: Shape, facts: Sequence[Term], left_out: Collection[Term]) -> None:
        facts = [_closed(one) if one.op in ORDERS and not _is_a_bound(one) else one for one in facts]
        self._shape, self._facts, self.level = shape, facts, shape.level
        # Those of the claim's facts that no model can write out.
        self.left_out = left_out
        chance = np.random.default_rng(1)
        between = [one for one in facts if one.op in ORDERS and not _is_a_bound(one)]
        tight = {one: chance.random(POINTS) < np.linspace(-0.5, 2, POINTS) for one in between}
        self._moved = projected(self._drawn, shape.aliases, facts, tight, self._is_positive)
        self._batch = moved_to(self._moved, self._drawn, shape.aliases)
        self._valid = self._meeting(facts, self._batch)

    @property
    def is_complete(self) -> bool:
        """Whether every fact is tried in full."""
        parts = (node for fact in self._shape.claim.given for node in subterms(fact) if node.op == "ForAll")
        return not self.left_out and all(node.args[1:] and not is_endless(node) for node in parts)

    def seek_a_failure(self, goal: Term) -> None:
        """Move half of the points as near to one as they come, with the parameters as they are.

        A wrong constant may show only near the case of equality.
        """
        self._shape.work = 0
        if (plain := self._shape.goal(goal)).op not in ORDERS:
            return
        start, aliases, wanted = self._batch.value, self._shape.aliases, [*self._facts, negation(plain)]
        moved = projected(
            start, aliases, wanted, {}, self._is_positive, lambda x: not _is_named_in_the_draft(x)
        )
        there = moved_to(moved, start, aliases)
        is_nearer = self._meeting(self._facts, there) & (there.margin(plain) < self._batch.margin(plain))
        is_taken = is_nearer & (np.arange(POINTS) % 4 < 2)
        self._moved |= {x: np.where(is_taken, values, start(x)) for x, values in moved.items()}
        self._batch = moved_to(self._moved, self._drawn, aliases)
        self._valid |= is_taken

    @staticmethod
    def _meeting(formulas: Sequence[Term], batch: Batch) -> NDArray[np.bool_]:
        """More closely than a step must hold, since it may magnify the error."""
        return reduce(
            np.logical_and, (batch.margin(one) > -TIE / 30 for one in formulas), np.full(POINTS, True)
        )

    def _is_positive(self, x: Term) -> bool:
        return x not in self._shape.signed

    def margins(self, goal: Term) -> Column:
        """One for each point that meets the facts: negative where it fails, NaN where it is undefined."""
        self._shape.work = 0
        margin = self._batch.margin(_closed(self._shape.goal(goal)))
        margins: Column = np.broadcast_to(margin, POINTS)[self._valid]
        return margins

    def keep_where_defined(self, goal: Term) -> int:
        self._valid[self._valid] = np.isfinite(self.margins(goal))
        return int(self._valid.sum())

    def _drawn(self, x: Term) -> Column:
        chance = np.random.default_rng(zlib.crc32(x.name.encode()))
        if x in self._shape.signed:
            return chance.normal(0, 1, POINTS)
        if x.sort is Sort.INTEGER:
            return chance.integers(2, 12, POINTS).astype(float)
        low, high = np.log((0.1, 0.45) if " weight " in x.name else usual_range(x.name))
        middle = low if low > 0 else high if high < 0 else (low + high) / 2
        # Every other point is far out, where one term outweighs the rest.
        spread = (chance.uniform(low, high, POINTS) - middle) * (1 + np.arange(POINTS) % 2)
        return np.asarray(np.exp(middle + spread))


def _closed(relation: Term) -> Term:
    """A strict inequality is tightest where it fails."""
    return make(f"{relation.op}=", relation.args) if relation.op in ("<", ">") else relation


def _is_named_in_the_draft(node: Term) -> bool:
    return node.op == "var" and node.name.isidentifier()


def _is_a_bound(relation: Term) -> bool:
    """By 0, or on a parameter by any number. To meet it only just would leave no freedom."""
    sides = [side for side in relation.args if side.value is None]
    return len(sides) == 1 and (
        _is_named_in_the_draft(sides[0]) or any(side.value == 0 for side in relation.args)
    )


def trials(goal: Term, facts: Sequence[Term], dimensions: Collection[str]) -> Iterator[Trial]:
    """One for each level, the usual one first, as far as points are found.

    Facts that cannot be tried are left out.
    """
    claim = Claim(goal, tuple(sorted(facts, key=lambda fact: fact.size)))
    lessons = UsualLessons(claim)
    lessons.sizes |= {x for x in claim.variables if x.name in dimensions and x.is_number and not x.random}
    if usual := _trial(claim, lessons, 1, dimensions) or _trial(claim, lessons, 2, dimensions):
        yield usual
        others = (_trial(claim, lessons, level, dimensions) for level in (0, 2) if level != usual.level)
        yield from filter(None, others)


def _trial(claim: Claim, lessons: Lessons, level: int, dimensions: Collection[str]) -> Trial | None:
    turn, coins, solved = 0, 1, 0
    for _ in range(_TRIES + _MOST_RESKETCHES):
        if turn == _TRIES or solved == 2:
            break
        shape = Shape(claim, lessons, level, turn, dimensions, coins)
        try:
            if trial := _in_the_shape(shape):
                solved += 1
                if trial.keep_where_defined(claim.goal) > 2:
                    if level and (trial.margins(claim.goal) < -CLEARLY).sum() < 2:
                        trial.seek_a_failure(claim.goal)
                    return trial
        except Resketch:
            coins = max(coins, len(shape.coins))
            continue
        except UNTRIABLE:
            return None
        turn += 1
    return None


def _in_the_shape(shape: Shape) -> Trial | None:
    """None if the shape alone breaks a fact."""
    found, left_out = list[Term](), set(shape.claim.given)
    anywhere = Batch(lambda _: np.ones(1), shape.aliases)
    for fact in shape.claim.given:
        shape.work = 0
        with suppress(ClaimError, Refused, CannotTell):
            parts = [part for case in shape.hypothesis(fact) for part in conjuncts(settled(case))]
            if FALSE in parts:
                return None
            found += [part for part in parts if anywhere.margin(part) is not None]
            left_out.discard(fact)
    zeros = (one.args[0] for one in found if one.op == "==" and one.args[1] is ZERO)
    # What is drawn positive would only come ever nearer to 0.
    shape.aliases |= {x: ZERO for x in zeros if x.op == "var" and x not in shape.aliases}
    shape.work = 0
    anywhere.margin(shape.goal(shape.claim.goal))
    facts = [one for one in dict.fromkeys((*found, *shape.constraints)) if one is not TRUE]
    require(work_of(facts, shape.aliases) <= _MOST_WORK, "the model is too large to try")
    shape.is_solved = True
    return Trial(shape, facts, left_out)
