"""Estimates with one error for a whole tile, which cost little more than the values alone."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from math import expm1, inf, nan, sqrt

import numpy as np

from symbolic_dkl.kernels.gram.estimates import NEGLIGIBLE, TOLERANCE, Estimate, Floats, Operand

EPS, TINY = sys.float_info.epsilon, sys.float_info.min
Ends = tuple[float, float]


class Rough(Estimate):
    """Each entry's error is at most absolute + relative*|value|. One unknown entry makes them all unknown."""

    def __init__(self, value: Floats, absolute: float, relative: float, ends: Ends | None = None) -> None:
        if ends is None:
            ends = (float(value.min()), float(value.max())) if value.ndim else (float(value),) * 2
        self.value, self.relative, self.ends = value, float(relative), ends
        # The largest and the least absolute value that an entry may have.
        self.size, self.least = max(-ends[0], ends[1]), max(ends[0], -ends[1], 0.0)
        self.error = float(absolute) + self.relative * self.size
        self.absolute = float(absolute) if self.error < inf else nan

    def like(self, number: Operand) -> Rough:
        if isinstance(number, Rough):
            return number
        if isinstance(number, int):
            return Rough(np.float64(number), 0, 0)
        found = super().like(number)
        return found if isinstance(found, Rough) else Rough(found.value, np.max(found.error), 0)

    def beside(self, other: Rough) -> tuple[float, float]:
        """The errors: all relative, if that loses less than scaling an absolute one by the other does."""
        narrower = self.size * other.least <= other.size * self.least
        if self.least > 0 and (narrower or self.absolute < EPS * self.least):
            return 0.0, self.relative + self.absolute / self.least
        return self.absolute, self.relative

    def paired(
        self, other: Rough, operation: Callable[[Floats, Floats], Floats], absolute: float, relative: float
    ) -> Rough:
        value, ends = operation(self.value, other.value), None
        # Where each entry of one meets each of the other, the ends come from theirs.
        if value.size == self.value.size * other.value.size:
            corners = [operation(p, q) for p in self.ends for q in other.ends]
            ends = min(corners), max(corners)
        return Rough(value, absolute, relative, ends)

    def __add__(self, other: Operand) -> Rough:
        x, y = self, self.like(other)
        if (x.ends[0] >= 0 and y.ends[0] >= 0) or (x.ends[1] <= 0 and y.ends[1] <= 0):
            return x.paired(y, operator.add, x.absolute + y.absolute, max(x.relative, y.relative) + EPS / 2)
        return x.paired(y, operator.add, x.error + y.error, EPS / 2)

    def __neg__(self) -> Rough:
        return Rough(-self.value, self.absolute, self.relative, (-self.ends[1], -self.ends[0]))

    def __mul__(self, other: Operand) -> Rough:
        x, y = self, self.like(other)
        (absolute_x, relative_x), (absolute_y, relative_y) = x.beside(y), y.beside(x)
        absolute = absolute_x * (y.size + y.error) + absolute_y * (x.size + x.error) + TINY
        return x.paired(
            y, operator.mul, absolute, relative_x + relative_y + relative_x * relative_y + EPS / 2
        )

    def __truediv__(self, other: Operand) -> Rough:
        y = self.like(other)
        if not (y.least > 0 and (doubt := y.relative + y.absolute / y.least) < 1e-3):
            return self.unknown()
        absolute, relative = self.beside(y)
        return self.paired(
            y, operator.truediv, 1.01 * absolute / y.least + TINY, 1.01 * (relative + doubt) + EPS / 2
        )

    def unknown(self) -> Rough:
        return Rough(np.float64(nan), nan, nan)

    def pi(self) -> Rough:
        return Rough(np.float64(np.pi), 0, EPS / 2)

    def one(self) -> Rough:
        return self.like(1) if self.error < inf else self.unknown()

    def normalized(self) -> Rough:
        return self.one() if self.ends[0] > self.absolute and self.relative < 1 else self.unknown()

    def through(self, function: Callable[[Floats], Floats], low: float = -inf, high: float = inf) -> Rough:
        """Each function that is used is steepest at an end of the range, or at 0."""
        first, last = self.ends
        probes = np.array([first, min(max(first, 0), last), last])
        reach = self.absolute + self.relative * abs(probes)
        below, at, above = function(np.array([probes - reach, probes, probes + reach]).clip(low, high))
        worst = np.maximum(abs(above - at), abs(below - at)) + EPS * abs(at)
        inside = self.value if low <= first and last <= high else np.clip(self.value, low, high)
        return Rough(function(inside), worst.max() + TINY, 0)

    def exp(self) -> Rough:
        if not self.error < 1:
            return self.unknown()
        low, high = np.exp(self.ends).tolist()
        return Rough(np.exp(self.value), TINY, expm1(self.error) + EPS, (low, high))

    def root(self) -> Rough:
        if not (self.ends[0] >= 0 and self.error < inf):
            return self.unknown()
        value, ends = np.sqrt(self.value), (sqrt(self.ends[0]), sqrt(self.ends[1]))
        if self.least > self.absolute:
            return Rough(value, 0, self.relative + self.absolute / self.least + EPS / 2, ends)
        return Rough(value, sqrt(self.absolute), self.relative + EPS / 2, ends)

    def trusted(self, scale: Floats = 0) -> Floats:
        if not (self.error < inf and self.relative < TOLERANCE):
            return np.False_
        smallest = (self.absolute - NEGLIGIBLE - TOLERANCE * np.asarray(scale).min()) / (
            TOLERANCE - self.relative
        )
        return np.True_ if self.least >= smallest else abs(self.value) >= smallest
