"""Small random models of a step's facts, in which the step and its variants can be tried in a moment."""

import random
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import reduce
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.models.plain import Scope, Value
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import conjuncts, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, NAMED, TRUE, Term, make, subterms
from symbolic_dkl.counterexamples.finite.choices import Choices
from symbolic_dkl.counterexamples.finite.lessons import Lessons
from symbolic_dkl.counterexamples.finite.sketch import Resketch, Sketch
from symbolic_dkl.drafts.suspects.customs import usual_range
from symbolic_dkl.numerics.batches import TIE, Batch, Column, coefficients
from symbolic_dkl.numerics.outcomes import CannotTell
from symbolic_dkl.numerics.projection import moved_to, projected
from symbolic_dkl.prover.engine.shapes import ORDERS

T = TypeVar("T")
POINTS = 16
# A step fails clearly if it misses by this share of its sides.
CLEARLY = 1e-4
_TRIES = 8
# In nodes: of all that is written out for one formula, and of one number.
_MOST_WORK, _LARGEST = 4_000, 60
_MOST_RESKETCHES, _MOST_UNKNOWNS = 12, 150
# For each level, the option that each kind of question gets, and the sizes. Level 0 is the simplest model.
_LEVELS: tuple[dict[str, int], ...] = (
    {},
    {"dimension": 1, "space": 2, "members": 1, "digits": 1},
    {"dimension": 1, "space": 3, "members": 4, "support": 3, "digits": 1},
)
_SIZES = ((1, 2, 3), (2, 3, 4), (3, 4, 5))
UNTRIABLE = (ClaimError, Refused, Resketch, CannotTell, LookupError)


class _Choices(Choices):
    def __init__(self, level: int) -> None:
        super().__init__()
        self._by_kind = _LEVELS[level]

    def pick(self, question: str, options: Sequence[T]) -> T:
        return options[min(self._by_kind.get(question.partition(" ")[0], 0), len(options) - 1)]


class _Lessons(Lessons):
    """Authors seldom repeat that a matrix is symmetric and positive definite, so it is if it may be."""

    def __init__(self, claim: Claim) -> None:
        super().__init__(claim)
        inverted = self.names_in("Inverse", "Determinant", "matrix_sqrt")
        matrices = {name for name, use in self.uses.items() if use.sort is Sort.MATRIX}
        self._definite = matrices - (self.defined - inverted)
        self.stated |= {("PD", name) for name in self._definite}

    def is_gram(self, matrix: str) -> bool:
        return matrix in self._definite


class _Shape(Sketch):
    """It writes no subterm out twice, and leaves plain functions to the batch."""

    most_unknowns = 10**6

    def __init__(
        self, claim: Claim, lessons: Lessons, level: int, turn: int, dimensions: Collection[str], coins: int
    ) -> None:
        self.level, self._turn, self._dimensions = level, turn, dimensions
        self._written: dict[tuple[object, ...], Value] = {}
        self._named: dict[Term, Term] = {}
        self.aliases: dict[Term, Term] = {}
        # The unknowns that are coordinates, and so have no usual sign.
        self.signed: set[Term] = set()
        fields = (node for node in lessons.nodes if node.sort is Sort.FIELD)
        self._conditions = {part.name for field in fields for part in subterms(field) if part.op in NAMED}
        super().__init__(claim, _Choices(level), lessons, coins)

    def sizes_for(self, x: Term) -> list[int]:
        if x in self.lessons.extents or x.name in self._dimensions:
            return [1 + bool(self.level)]
        allowed = super().sizes_for(x)
        usual = [size for size in _SIZES[self.level] if size in allowed] or allowed
        chance = random.Random(f"{x.name} {self.level} {self._turn}")
        return [chance.choice(usual[: 1 + self.level + self._turn])]

    def spend(self, work: int) -> None:
        self.work += work
        require(self.work <= _MOST_WORK, "the model is too large to try")

    def value(self, node: Term, scope: Scope, w: int) -> Value:
        key = node, w * node.varies, *(pair for pair in scope.items() if pair[0] in node.free)
        if key not in self._written:
            self._written[key] = tuple(map(self._short, super().value(node, scope, w)))
        return self._written[key]

    def _short(self, part: Term) -> Term:
        """An inverse repeats each entry many times, and what walks over it would too."""
        if part.size <= _LARGEST or part.sort is not Sort.REAL or not part.free <= self.unknowns.keys():
            return part
        if part not in self._named:
            self._named[part] = alias = self.unknown(f"alias {len(self._named)}", Sort.REAL)
            self.aliases[alias] = part
        return self._named[part]

    def vector_of(self, name: str, use: Term) -> Value:
        require(len(self.unknowns) - len(self.aliases) <= _MOST_UNKNOWNS, "the model is too large to try")
        value = super().vector_of(name, use)
        if use.shape and self.level:
            self.signed.update(*(part.free for part in value))
        return value

    def at_coordinates(self, use: Term, point: Value, state: int) -> Value:
        if use.name in self.lessons.described or use.sort is Sort.INTEGER or not point:
            return super().at_coordinates(use, point, state)
        if all(x.value is not None for x in point):
            return self.vector_of(f"{use.name} @{state} at {[x.value for x in point]}", use)
        names = [f"{use.name} @{state} .{k}" for k in range(self.width(use))]
        self.signed.update(*map(coefficients, names if use.shape and self.level else ()))
        return tuple(make("apply", point, name) for name in names)

    def state(self, key: str, use: Term, w: int) -> int:
        """What is conditioned on must leave something open."""
        return super().state(key, use, w) // (2 if use.name in self._conditions else 1)

    def form(self, use: Term) -> str:
        forms = self.lessons.forms(use)
        return "quadratic" if "quadratic" in forms[:3] and forms[0] != "defined" else forms[0]


class Trial:
    """Points of one shape that meet the facts, as far as they can be tried. Half meet them only just."""

    def __init__(self, shape: _Shape, facts: Sequence[Term]) -> None:
        self._shape, self._facts, self.level = shape, facts, shape.level
        chance = np.random.default_rng(1)
        between = [one for one in facts if one.op in ("<=", ">=") and not _is_a_bound(one)]
        tight = {one: chance.random(POINTS) < np.linspace(-0.5, 2, POINTS) for one in between}
        self._moved = projected(self._drawn, shape.aliases, facts, tight, self._is_positive)
        self._batch = moved_to(self._moved, self._drawn, shape.aliases)
        self._valid = self._meeting(facts, self._batch)

    def seek_a_failure(self, goal: Term) -> None:
        """Move half of the points as near to one as they come, with the parameters as they are.

        A wrong constant may show only near the case of equality.
        """
        self._shape.work = 0
        if (plain := self._shape.goal(goal)).op not in ORDERS:
            return
        start, aliases, wanted = self._batch.value, self._shape.aliases, [*self._facts, negation(plain)]
        moved = projected(start, aliases, wanted, {}, self._is_positive, lambda x: not _is_a_parameter(x))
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
        margins: Column = np.broadcast_to(self._batch.margin(self._shape.goal(goal)), POINTS)[self._valid]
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


def _is_a_parameter(node: Term) -> bool:
    return node.op == "var" and node.name.isidentifier()


def _is_a_bound(relation: Term) -> bool:
    """By 0, or on a parameter by any number. To meet it only just would leave no freedom."""
    sides = [side for side in relation.args if side.value is None]
    return len(sides) == 1 and (_is_a_parameter(sides[0]) or any(side.value == 0 for side in relation.args))


def trials(goal: Term, facts: Sequence[Term], dimensions: Collection[str]) -> list[Trial]:
    """One for each level, as far as points are found. Facts that cannot be tried are left out."""
    claim = Claim(goal, tuple(sorted(facts, key=lambda fact: fact.size)))
    lessons = _Lessons(claim)
    usual = _trial(claim, lessons, 1, dimensions) or _trial(claim, lessons, 2, dimensions)
    others = (_trial(claim, lessons, level, dimensions) for level in (0, 2) if usual and level != usual.level)
    return [one for one in (usual, *others) if one]


def _trial(claim: Claim, lessons: Lessons, level: int, dimensions: Collection[str]) -> Trial | None:
    turn, coins, solved = 0, 1, 0
    for _ in range(_TRIES + _MOST_RESKETCHES):
        if turn == _TRIES or solved == 2:
            break
        shape = _Shape(claim, lessons, level, turn, dimensions, coins)
        try:
            if (facts := _written_out(shape)) is not None:
                solved += 1
                if (trial := Trial(shape, facts)).keep_where_defined(claim.goal) > 2:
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


def _written_out(shape: _Shape) -> list[Term] | None:
    """None if the shape alone breaks a fact."""
    found: list[Term] = []
    anywhere = Batch(lambda _: np.ones(1), shape.aliases)
    for fact in shape.claim.given:
        shape.work = 0
        with suppress(ClaimError, Refused, CannotTell):
            parts = [part for case in shape.hypothesis(fact) for part in conjuncts(settled(case))]
            if FALSE in parts:
                return None
            found += [part for part in parts if anywhere.margin(part) is not None]
    shape.work = 0
    anywhere.margin(shape.goal(shape.claim.goal))
    return [one for one in dict.fromkeys((*found, *shape.constraints)) if one is not TRUE]
