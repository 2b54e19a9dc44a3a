"""The search, in float64, for where q -> D(q) leads from q = 1. What it finds is certified elsewhere."""

from collections.abc import Callable

import numpy as np

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats

Map = Callable[[Floats], Estimate]
# The search covers 10**-DECADES to 10**DECADES.
DECADES = 12
_STEPS, _ZOOMS = 2000, 9


class NoLimit(ClaimError):
    """Says why there is none, or why none was found."""


@np.errstate(all="ignore")
def settling_point(diagonal: Map) -> float:
    """A rising map takes q to the nearest fixed point in the direction of its first step."""
    first = diagonal(np.ones(1))
    if abs(first.value[0] - 1) <= first.error[0]:
        return 1.0
    direction = 1 if first.value[0] > 1 else -1
    grid = np.logspace(0, direction * DECADES, 8 * DECADES + 1)
    found = _first_crossing(diagonal, grid, direction, zooms=_ZOOMS)
    passed = diagonal(grid if found is None else np.append(grid[(grid - found) * direction < 0], found))
    low, high = passed.value - passed.error, passed.value + passed.error
    if (high[1:] < low[:-1] if direction > 0 else low[1:] > high[:-1]).any():
        return _iterated(diagonal)
    if found is None and direction > 0:
        raise NoLimit(f"the diagonal keeps growing: no fixed point was found below 1e{DECADES}")
    return found or 0.0


def _first_crossing(diagonal: Map, grid: Floats, direction: int, zooms: int) -> float | None:
    image = diagonal(grid)
    gap, doubt = direction * (image.value / grid - 1), image.error / grid
    crossed = np.flatnonzero(gap[1:] < -doubt[1:]) + 1
    end = int(crossed[0]) if len(crossed) else len(grid) - 1
    # Two fixed points close together, or one that is only touched, show as a dip between points of the grid.
    dips = (i for i in range(1, end) if gap[i] + 4 * doubt[i] < min(gap[i - 1], gap[i + 1]) and gap[i] < 0.1)
    for i in dips:
        if gap[i] <= doubt[i]:
            return float(grid[i])
        if zooms and (
            found := _first_crossing(
                diagonal, np.linspace(grid[i - 1], grid[i + 1], 18), direction, zooms - 1
            )
        ):
            return found
    if not len(crossed):
        touched = np.flatnonzero(gap <= doubt) if zooms < _ZOOMS else ()
        return float(grid[touched[len(touched) // 2]]) if len(touched) else None
    start = max((i for i in range(end) if gap[i] >= 0), default=0)
    return root(lambda q: float(diagonal(np.array([q])).value[0]) - q, float(grid[start]), float(grid[end]))


def _iterated(diagonal: Map) -> float:
    square = np.ones(1)
    for _ in range(_STEPS):
        square, before = diagonal(square).value, square
        if not 10.0**-DECADES < square[0] < np.inf or abs(square - before)[0] < 1e-13 * square[0]:
            if square[0] < np.inf:
                return float(square[0]) if square[0] > 10.0**-DECADES else 0.0
            break
    raise NoLimit(f"the diagonal does not settle within {_STEPS} repeats")


def root(f: Callable[[float], float], x: float, y: float) -> float:
    """Between two points where f has opposite signs, by the Illinois rule."""
    at_x, at_y = f(x), f(y)
    for _ in range(100):
        if at_x == at_y or at_y == 0 or abs(y - x) <= 1e-15 * abs(y):
            break
        z = y - at_y * (y - x) / (at_y - at_x)
        at_z = f(z)
        x, at_x = (y, at_y) if at_z * at_y < 0 else (x, at_x / 2)
        y, at_y = z, at_z
    return y
