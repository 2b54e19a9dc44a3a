"""Estimates with an exponent of their own, for values that leave the range of floats on the way."""

from __future__ import annotations

import numpy as np

from symbolic_dkl.kernels.gram.estimates import Estimate, Floats, Operand, epsilon

# Shifting by this many bits overflows or underflows any float.
_FAR = 40_000


class Wide(Estimate):
    """mantissa*2**exponent. Its `value` and `error` are plain floats, which may overflow."""

    def __init__(self, mantissa: Estimate, exponent: Floats = 0.0) -> None:
        size = abs(mantissa.value) + mantissa.error
        shift = np.frexp(size)[1]
        self.mantissa = Estimate(np.ldexp(mantissa.value, -shift), np.ldexp(mantissa.error, -shift))
        # An exact 0 must not set the scale of a sum.
        self.exponent = np.where(size == 0, -(2.0**40), exponent + shift)
        plain = self.shifted(0.0)
        self.value, self.error = plain.value, plain.error

    def shifted(self, exponent: Floats) -> Estimate:
        """The mantissa that goes with another exponent."""
        bits = np.clip(self.exponent - exponent, -_FAR, _FAR).astype(np.intc)
        value, error = self.mantissa.value, self.mantissa.error
        underflow = np.finfo(value.dtype).tiny * ((bits < 0) & ~self.is_zero())
        return Estimate(np.ldexp(value, bits), np.ldexp(error, bits) + underflow)

    def like(self, number: Operand) -> Wide:
        found = super().like(number)
        return found if isinstance(found, Wide) else Wide(found)

    def __add__(self, other: Operand) -> Wide:
        other = self.like(other)
        exponent = np.maximum(self.exponent, other.exponent)
        return Wide(self.shifted(exponent) + other.shifted(exponent), exponent)

    def __neg__(self) -> Wide:
        return Wide(-self.mantissa, self.exponent)

    def __mul__(self, other: Operand) -> Wide:
        other = self.like(other)
        return self.with_exponent(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: Operand) -> Wide:
        other = self.like(other)
        return self.with_exponent(self.mantissa / other.mantissa, self.exponent - other.exponent)

    def with_exponent(self, mantissa: Estimate, exponent: Floats) -> Wide:
        """Beyond this size a float no longer holds each whole exponent."""
        return Wide(mantissa.where(abs(exponent) < 2.0**50, mantissa.unknown()), exponent)

    def exp(self) -> Wide:
        bits = np.nan_to_num(np.rint(self.value / np.log(2))).astype(float)
        error = self.error + 2 * epsilon(self.value) * abs(self.value)
        return self.with_exponent(
            Estimate(self.value - bits * np.log(self.value.dtype.type(2)), error).exp(), bits
        )

    def root(self) -> Wide:
        half = np.floor(self.exponent / 2)
        return Wide(self.shifted(2 * half).root(), half)

    def one(self) -> Wide:
        return Wide(self.mantissa.one())

    def normalized(self) -> Wide:
        return Wide(self.mantissa.normalized())

    def is_zero(self) -> Floats:
        return self.mantissa.is_zero()

    def where(self, condition: Floats, otherwise: Estimate) -> Wide:
        other = self.like(otherwise)
        return Wide(
            self.mantissa.where(condition, other.mantissa), np.where(condition, self.exponent, other.exponent)
        )
