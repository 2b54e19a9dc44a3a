"""The sizes, outcomes and functions of a trial, with unknowns for its numbers."""

import random
from collections.abc import Collection, Sequence
from typing import TypeVar

from symbolic_dkl.core.models.plain import Scope, Value
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, make, subterms
from symbolic_dkl.counterexamples.finite.choices import Choices
from symbolic_dkl.counterexamples.finite.lessons import Lessons
from symbolic_dkl.counterexamples.finite.sketch import Sketch
from symbolic_dkl.numerics.batches import coefficients

T = TypeVar("T")
# In nodes: of all that is written out for one formula, and of one number.
_MOST_WORK, _LARGEST = 4_000, 60
_MOST_UNKNOWNS = 150
# For each level, the option that each kind of question gets, and the sizes. Level 0 is the simplest model.
_LEVELS: tuple[dict[str, int], ...] = (
    {},
    {"dimension": 1, "space": 2, "members": 1, "digits": 1},
    {"dimension": 1, "space": 3, "members": 4, "support": 3, "digits": 1},
)
_SIZES = ((1, 2, 3), (2, 3, 4), (3, 4, 5))


class _Choices(Choices):
    def __init__(self, level: int) -> None:
        super().__init__()
        self._by_kind = _LEVELS[level]

    def pick(self, question: str, options: Sequence[T]) -> T:
        return options[min(self._by_kind.get(question.partition(" ")[0], 0), len(options) - 1)]


class UsualLessons(Lessons):
    """Authors seldom repeat that a matrix is symmetric and positive definite, so it is if it may be."""

    def __init__(self, claim: Claim) -> None:
        super().__init__(claim)
        inverted = self.names_in("Inverse", "Determinant", "matrix_sqrt")
        matrices = {name for name, use in self.uses.items() if use.sort is Sort.MATRIX}
        self._definite = matrices - (self.defined - inverted)
        self.stated |= {("PD", name) for name in self._definite}

    def is_gram(self, matrix: str) -> bool:
        return matrix in self._definite


class Shape(Sketch):
    """It writes no subterm out twice, and leaves plain functions to the batch."""

    most_unknowns = 10**6
    # From then on a new unknown is only drawn, which costs little.
    is_solved = False

    def __init__(
        self, claim: Claim, lessons: Lessons, level: int, turn: int, dimensions: Collection[str], coins: int
    ) -> None:
        self.level, self._turn, self._dimensions = level, turn, dimensions
        self._written: dict[tuple[object, ...], Value] = {}
        self._named: dict[Term, Term] = {}
        self._sizes: dict[Term, list[int]] = {}
        self.aliases: dict[Term, Term] = {}
        # The unknowns that are coordinates, and so have no usual sign.
        self.signed: set[Term] = set()
        fields = (node for node in lessons.nodes if node.sort is Sort.FIELD)
        self._conditions = {part.name for field in fields for part in subterms(field) if part.op in NAMED}
        super().__init__(claim, _Choices(level), lessons, coins)

    def sizes_for(self, x: Term) -> list[int]:
        return self._sizes.get(x) or self._sizes.setdefault(x, self._usual_sizes(x))

    def _usual_sizes(self, x: Term) -> list[int]:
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
        is_small = len(self.unknowns) - len(self.aliases) <= _MOST_UNKNOWNS
        require(is_small or self.is_solved, "the model is too large to try")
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
