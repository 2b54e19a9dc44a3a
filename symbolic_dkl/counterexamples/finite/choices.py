"""The decisions that fix the shape of a model, and the order in which shapes are tried."""

import heapq
from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
Levels = tuple[tuple[str, int], ...]


class Choices:
    """One shape. Each question gets its first option, unless the shape has a higher level for it."""

    def __init__(self, levels: Levels = ()) -> None:
        self.levels = dict(levels)
        # How many options each question had. Only what was asked is worth varying.
        self.asked: dict[str, int] = {}

    def pick(self, question: str, options: Sequence[T]) -> T:
        self.asked[question] = len(options)
        return options[min(self.levels.get(question, 0), len(options) - 1)]


class Haphazard(Choices):
    """A shape that is larger in many ways at once, which the frontier would reach only late."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.random = Random(seed)

    def pick(self, question: str, options: Sequence[T]) -> T:
        self.levels.setdefault(question, self.random.choice((0, 1, 1, 2, 2, 3)) % len(options))
        return super().pick(question, options)


class Frontier:
    """Shapes that are yet to be tried, those with the lowest levels first."""

    def __init__(self) -> None:
        self.seen: set[Levels] = {()}
        self.waiting: list[tuple[tuple[int, int, int], Levels]] = [((0, 0, 0), ())]

    def peek(self) -> Choices | None:
        return Choices(self.waiting[0][1]) if self.waiting else None

    def advance(self, tried: Choices) -> None:
        """Put the next larger shapes in place of the one that `peek` gave."""
        heapq.heappop(self.waiting)
        for question, count in tried.asked.items():
            level = tried.levels.get(question, 0) + 1
            levels = tuple(sorted({**tried.levels, question: level}.items()))
            if level < count and levels not in self.seen:
                self.seen.add(levels)
                heights = [height for _, height in levels]
                heapq.heappush(self.waiting, ((sum(heights), max(heights), len(self.seen)), levels))
