"""Exact numbers, and the limit on how much is enumerated."""

from fractions import Fraction
from numbers import Integral, Rational

from symbolic_dkl.core.errors import ClaimError

Number = int | Fraction | str
# A few seconds of arithmetic.
MAX_OPERATIONS = 5_000_000


class ModelTooLarge(ClaimError):
    """The answer needs more enumeration than `MAX_OPERATIONS` allows."""


def exact(value: object, what: str) -> Fraction:
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float):
        raise ClaimError(f"{what} is the float {value}, which is not exact: give a Fraction or '{value}'")
    if isinstance(value, str):
        try:
            return Fraction(value)
        except (ValueError, ZeroDivisionError):
            pass
    raise ClaimError(f"{what} is {value!r}, not a rational number such as 3, '0.9' or '1/3'")


def positive_integer(value: object, what: str) -> int:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ClaimError(f"{what} must be a positive integer, not {value!r}")
    return int(value)


class Budget:
    """Counts the work of one question, so that it is refused rather than left running."""

    def __init__(self, size: str) -> None:
        self._size = size
        self._left = MAX_OPERATIONS

    def spend(self, operations: int) -> None:
        self._left -= operations
        if self._left < 0:
            raise ModelTooLarge(
                f"the model is too large to enumerate: {self._size} (over {MAX_OPERATIONS:,} operations)"
            )
