"""What a layer receives, for many pairs of points at once, and its value at the input."""

from dataclasses import dataclass

import numpy as np

from symbolic_dkl.kernels.gram.data import Matrix
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats, epsilon


@dataclass(frozen=True, eq=False)
class Pairs:
    """The triple, in shapes that broadcast. The last two are carried where the triple would lose them."""

    s: Estimate
    a: Estimate
    b: Estimate
    # a + b - 2s
    gap: Estimate | None = None
    # s/sqrt(ab)
    cosine: Estimate | None = None


class Table:
    """Points, prepared for matrix products."""

    def __init__(self, rows: Matrix) -> None:
        self.rows = rows
        self.squares = _sum_of_products(rows, rows)
        self.lengths = np.sqrt(self.squares.value + self.squares.error)
        # Small whole numbers multiply exactly, which settles the many zeros in counts and indicators.
        self.whole = bool((self.squares.value < 2**53).all() and (rows == np.rint(rows)).all())


def tile(x: Table, y: Table, rows: slice, columns: slice) -> Pairs:
    """Each of some rows of x with each of some rows of y, in double precision."""
    left, right = x.rows[rows], y.rows[columns]
    products = left @ right.T
    if x.whole and y.whole:
        error = np.float64(0)
    else:
        error = (_rounding(left) * x.lengths[rows, None]) * y.lengths[columns]
    a = Estimate(x.squares.value[rows, None], x.squares.error[rows, None])
    b = Estimate(y.squares.value[None, columns], y.squares.error[None, columns])
    return Pairs(
        Estimate(products, error), a, b, cosine=_on_a_line(left, right.T) if left.shape[1] == 1 else None
    )


def tile_gap(x: Table, y: Table, rows: slice, columns: slice) -> Estimate:
    """Squared distances, from tables that were moved to a common centre."""
    a, b = x.squares.value[rows, None], y.squares.value[columns]
    lengths = a + b
    error = 2 * _rounding(x.rows) * lengths + np.finfo(np.float64).tiny
    return Estimate(lengths - 2 * (x.rows[rows] @ y.rows[columns].T), error)


def matched(left: Matrix, right: Matrix) -> Pairs:
    """Each row with its counterpart, in extended precision and with distances taken directly."""
    x, y = left.astype(np.longdouble), right.astype(np.longdouble)
    difference = x - y
    s, a, b, gap = (_sum_of_products(*two) for two in ((x, y), (x, x), (y, y), (difference, difference)))
    return Pairs(s, a, b, gap, _on_a_line(x[:, 0], y[:, 0]) if x.shape[1] == 1 else None)


def _on_a_line(x: Floats, y: Floats) -> Estimate:
    """With one feature, every cosine is exactly 1 or -1."""
    return Estimate((x / abs(x)) * (y / abs(y)), x.dtype.type(0))


def _rounding(rows: Floats) -> Floats:
    """The error of an inner product, relative to the sum of the sizes of its terms."""
    return (1 + rows.shape[1] ** 0.5) * epsilon(rows)


def _sum_of_products(x: Floats, y: Floats) -> Estimate:
    value = np.einsum("ij,ij->i", x, y)
    size = value if x is y else np.einsum("ij,ij->i", abs(x), abs(y))
    underflow = np.finfo(x.dtype).tiny * ((x != 0) & (y != 0)).any(axis=1)
    return Estimate(value, _rounding(x) * size + underflow)
