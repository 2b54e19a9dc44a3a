"""Arrays of floating-point values, each with an estimate of its absolute error.

Where nothing is known, the value or the error is NaN or infinite, and arithmetic keeps it so.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

# An array or a NumPy scalar, in double or extended precision.
Floats = Any
# A quarter of the promised relative error, since the errors are estimates.
TOLERANCE = 2.5e-10
# Near the end of float64's range, no relative accuracy is promised.
NEGLIGIBLE = 1e-300


@dataclass(eq=False)
class Estimate:
    value: Floats
    error: Floats

    def __add__(self, other: Operand) -> Estimate:
        other = self.like(other)
        total = self.value + other.value
        return Estimate(total, self.error + other.error + epsilon(total) / 2 * abs(total))

    def __neg__(self) -> Estimate:
        return Estimate(-self.value, self.error)

    def __sub__(self, other: Operand) -> Estimate:
        return self + -self.like(other)

    def __mul__(self, other: Operand) -> Estimate:
        other = self.like(other)
        error = abs(self.value) * other.error + (abs(other.value) + other.error) * self.error
        return rounded(self.value * other.value, error)

    def __truediv__(self, other: Operand) -> Estimate:
        other = self.like(other)
        quotient = self.value / other.value
        least = np.maximum(abs(other.value) - other.error, 0)
        return rounded(quotient, (self.error + abs(quotient) * other.error) / least)

    def like(self, number: Operand) -> Estimate:
        """A number in the precision of this estimate."""
        if isinstance(number, Estimate):
            return number
        kind = self.value.dtype.type
        if number.denominator == 1 and abs(number.numerator) <= 2**53:
            return Estimate(kind(int(number)), kind(0))
        if max(abs(number.numerator), number.denominator).bit_length() > 1000:
            return self.unknown()
        return rounded(kind(number.numerator) / kind(number.denominator), kind(0), units=3)

    def unknown(self) -> Estimate:
        nan = self.value.dtype.type("nan")
        return Estimate(nan, nan)

    def one(self) -> Estimate:
        """Exactly 1, except where this is unknown: a constant must not hide an undefined layer before it."""
        return self.like(1).where(np.isfinite(self.value + self.error), self.unknown())

    def normalized(self) -> Estimate:
        """A squared length after scaling to 1, which needs it to be positive."""
        return self.like(1).where(self.value > self.error, self.unknown())

    def pi(self) -> Estimate:
        return rounded(np.arccos(self.value.dtype.type(-1)), 0)

    def through(
        self, function: Callable[[Floats], Floats], low: float = -np.inf, high: float = np.inf
    ) -> Estimate:
        """A monotone or convex function of a quantity that is known to lie between `low` and `high`."""
        below, value, above = (
            function(np.clip(point, low, high))
            for point in (self.value - self.error, self.value, self.value + self.error)
        )
        return rounded(value, np.maximum(abs(above - value), abs(below - value)), units=2)

    def exp(self) -> Estimate:
        value = np.exp(self.value)
        # Written so that a value which underflows to 0 still has the right error.
        return rounded(value, np.exp(self.value + self.error) * np.minimum(self.error, 1), units=2)

    def root(self) -> Estimate:
        """The square root. A value that may be negative only by its error counts as 0."""
        value = np.sqrt(np.where(self.value < -self.error, np.nan, np.maximum(self.value, 0)))
        return Estimate(value, np.fmin(self.error / value, np.sqrt(self.error)) + epsilon(value) * value)

    def where(self, condition: Floats, otherwise: Estimate) -> Estimate:
        return Estimate(
            np.where(condition, self.value, otherwise.value), np.where(condition, self.error, otherwise.error)
        )

    def is_zero(self) -> Floats:
        return (self.value == 0) & (self.error == 0)

    def or_better(self, other: Estimate) -> Estimate:
        """Entry by entry, the better of two estimates of one quantity."""
        return self.where(self.error < other.error, other)

    def trusted(self, scale: Floats = 0) -> Floats:
        """Which entries are right, relative to their size plus this scale, and fit in float64."""
        size = abs(self.value)
        return (self.error <= TOLERANCE * (size + scale) + NEGLIGIBLE) & (size <= np.finfo(np.float64).max)


Operand = Estimate | int | Fraction


def epsilon(values: Floats) -> Floats:
    return np.finfo(values.dtype).eps


def rounded(value: Floats, error: Floats, units: int = 1) -> Estimate:
    """The result of an operation, with its own rounding and underflow added to the error it inherits."""
    limits = np.finfo(value.dtype)
    return Estimate(value, error + (units * limits.eps / 2 * abs(value) + limits.tiny))
