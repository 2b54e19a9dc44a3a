"""Point sets that expose a negative Taylor or Gegenbauer coefficient, simplest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
SCALES = tuple(map(Fraction, ("1", "1/2", "2", "1/4", "4", "1/10", "10", "1/100", "100", "1/10000")))
# Large symmetric sets work only in a narrow band of scales.
FINE_SCALES = tuple(
    Fraction(m, 10) * Fraction(10) ** e for e in (0, -1, 1, -2) for m in (10, 15, 20, 30, 50, 70)
)


@dataclass(frozen=True)
class PointSet:
    """Whole-number rows, times a unit."""

    rows: Rows
    unit: Fraction


def _grid(*axes: range) -> Rows:
    return np.array(list(product(*axes)))


def _star(dimension: int, *radii: int) -> Rows:
    """The origin and cross-polytopes about it: finite differences along every axis."""
    axes = np.eye(dimension, dtype=np.int64)
    return np.vstack([0 * axes[:1], *(sign * radius * axes for radius in radii for sign in (1, -1))])


def _simplex(size: int) -> Rows:
    """Orthogonal points and their centroid."""
    return np.vstack([size * np.eye(size, dtype=np.int64), np.ones((1, size), dtype=np.int64)])


def _two_simplices(size: int) -> Rows:
    """Two tight clusters on opposite sides of the origin."""
    return np.vstack(
        [np.column_stack([np.full(size, side), np.eye(size, dtype=np.int64)]) for side in (1, -1)]
    )


def _pairs(dimension: int) -> Rows:
    """The midpoints of a simplex's edges, and its vertices."""
    axes = np.eye(dimension, dtype=np.int64)
    return np.array([*(2 * axes), *(u + v for u, v in combinations(axes, 2))])


def _lifted(rows: Rows, height: int) -> Rows:
    """Away from the origin, where directions are as close as the points."""
    return np.column_stack([np.full(len(rows), height), rows])


def _shapes() -> Iterator[tuple[Rows, tuple[Fraction, ...]]]:
    yield from ((np.array(rows), SCALES) for rows in ([[1]], [[0], [1], [-1]], [[1], [2]], [[1, 0], [0, 1]]))
    for reach in (2, 4, 8):
        yield _grid(range(-reach, reach + 1)), SCALES
    yield _grid(range(1, 9)), SCALES
    yield _grid(range(-1, 2), range(-1, 2)), SCALES
    for height in (2, 10, 100):
        yield _lifted(_grid(range(-5, 6)), height), SCALES
    yield _grid(range(-2, 3), range(-2, 3)), SCALES
    yield _grid(*[range(-1, 2)] * 3), SCALES
    for dimension in (4, 8, 16, 32):
        yield _star(dimension, 1), FINE_SCALES
        yield _simplex(dimension), tuple(scale / dimension for scale in FINE_SCALES)
        yield _two_simplices(dimension), SCALES
        yield _lifted(_star(dimension, 1), 3), SCALES
    for dimension in (4, 5, 6):
        yield _grid(*[range(-1, 2, 2)] * dimension), SCALES
    for dimension in (4, 8, 16):
        yield _star(dimension, 1, 2), FINE_SCALES
    yield _pairs(12), FINE_SCALES
    yield _grid(*[range(-1, 2)] * 4), SCALES
    yield _star(64, 1), FINE_SCALES
    yield _simplex(128), tuple(scale / 128 for scale in FINE_SCALES)


def point_sets() -> Iterator[PointSet]:
    for rows, scales in _shapes():
        yield from (PointSet(rows, scale) for scale in scales)
