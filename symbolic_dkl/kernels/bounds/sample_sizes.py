"""The sample size from which a bound says something."""

from collections.abc import Callable

from symbolic_dkl.core.enclosures.balls import Number

LARGEST_N = 10**100


def least_n(excess: Callable[[int], Number | None]) -> int | None:
    """Each excess is defined from some n on, may rise at first, and then falls for ever."""

    def small(n: int) -> bool:
        return (value := excess(n)) is not None and bool(value <= 1)

    def small_and_falling(n: int) -> bool:
        value, following = excess(n), excess(n + 1)
        return value is not None and following is not None and bool(following <= value <= 1)

    if not small_and_falling(LARGEST_N):
        return None
    least = _first(small_and_falling, LARGEST_N)
    # If even the peak is at most 1, so is all that comes before it.
    return _first(small, least) if least > 1 and small(least - 1) else least


def _first(holds: Callable[[int], bool], limit: int) -> int:
    """The least n for which it holds, as it does from there on up to the limit."""
    low, high = 0, 1
    while not holds(high):
        low, high = high, min(16 * high, limit)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
