"""The inner products of the inputs, for a tile of the matrix or for a list of its entries."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symbolic_dkl.kernels.catalogue import LAYERS
from symbolic_dkl.kernels.gram.data import Matrix
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats, epsilon, rounded
from symbolic_dkl.kernels.gram.pairs import Pairs
from symbolic_dkl.kernels.gram.rough import EPS, TINY, Rough
from symbolic_dkl.kernels.gram.wide import Wide
from symbolic_dkl.kernels.spec import (
    Ard,
    FromInput,
    Layer,
    Product,
    Repeat,
    Scaled,
    Spec,
    Stack,
    Sum,
    children,
    nodes,
)

# Wider than float64 on some machines, which then send fewer entries to Arb.
EXTENDED = np.longdouble


@dataclass(frozen=True)
class Scales:
    """The length-scale of each coordinate, and their largest relative error."""

    lengths: tuple[float, ...] = (1.0,)
    error: float = 0.0


UNSCALED = Scales()


class Table:
    """Points, prepared for matrix products."""

    def __init__(self, rows: Matrix, scales: Scales) -> None:
        self.rows = rows if scales is UNSCALED else rows / scales.lengths
        self.rounding = _rounding(rows) + 2 * scales.error
        self.squares = _squares(self.rows, scales)
        self.lengths = np.sqrt(self.squares.value + self.squares.error)
        # Small whole numbers multiply exactly, which settles the many zeros in counts and indicators.
        small = not scales.error and (self.squares.value < 2**53).all()
        self.whole = bool(small and (rows == np.rint(rows)).all())

    @cached_property
    def on_the_left(self) -> Matrix:
        """Its product with another table on the right is a + b - 2s."""
        return np.column_stack([-2 * self.rows, self.squares.value, np.ones(len(self.rows))])

    @cached_property
    def on_the_right(self) -> Matrix:
        return np.column_stack([self.rows, np.ones(len(self.rows)), self.squares.value])


class Inputs:
    """Two sets of points, and what a spec reads of them."""

    def __init__(self, spec: Spec, x: Matrix, y: Matrix) -> None:
        self.x, self.y = x, y
        self.reads_distance = any(map(_is_radial, nodes(spec)))
        readers = (spec, *(node.spec for node in nodes(spec) if isinstance(node, FromInput)))
        self.reads_product = not all(_is_radial(node) for part in readers for node in _first_layers(part))
        self.prepared: dict[tuple[Scales, bool], tuple[Table, Table]] = {}

    def tables(self, scales: Scales, centred: bool = False) -> tuple[Table, Table]:
        """Distances are taken about the middle of the data, which may lie far from the origin."""
        if (scales, centred) not in self.prepared:
            centre = np.median(self.y[:: len(self.y) // 64 + 1], axis=0) if centred else 0
            left = Table(self.x - centre if centred else self.x, scales)
            right = left if self.y is self.x else Table(self.y - centre if centred else self.y, scales)
            self.prepared[scales, centred] = left, right
        return self.prepared[scales, centred]


def _is_radial(node: Spec) -> bool:
    return isinstance(node, Layer) and LAYERS[node.name].reads == "distance"


def _first_layers(spec: Spec) -> Iterator[Spec]:
    match spec:
        case Stack((Ard(), first, *_)) | Stack((first, *_)):
            yield from _first_layers(first)
        case Repeat(inner, depth) if depth.value:
            yield from _first_layers(inner)
        case Sum() | Product() | Scaled():
            yield from (layer for child in children(spec) for layer in _first_layers(child))
        case _:
            yield spec


@dataclass
class Tile:
    """Each of some rows of x with each of some rows of y, in double precision."""

    inputs: Inputs
    rows: slice
    columns: slice
    # The places of identical rows.
    identical: tuple[Floats, ...]
    kind: type[Estimate]

    @property
    def rough(self) -> bool:
        return self.kind is Rough

    def pairs(self, scales: Scales = UNSCALED) -> Pairs:
        plain = self.in_floats(scales)
        return _widened(plain) if self.kind is Wide else plain

    def in_floats(self, scales: Scales) -> Pairs:
        x, y = self.inputs.tables(scales)
        a = self.sum_of_squares(x, (self.rows, None))
        b = self.sum_of_squares(y, (None, self.columns))
        gap = self.gaps(*self.inputs.tables(scales, centred=True)) if self.inputs.reads_distance else None
        if not self.inputs.reads_product:
            return Pairs(a.unknown(), a, b, gap)
        left, right = x.rows[self.rows], y.rows[self.columns]
        products, rounding = left @ right.T, 0 if x.whole and y.whole else x.rounding
        doubt, lengths = rounding * x.lengths[self.rows, None], y.lengths[self.columns]
        if self.rough:
            # These entries are replaced in the end, and until then must not spoil the tile's one error.
            products[self.identical] /= 2
        s = (
            Rough(products, doubt.max() * lengths.max(), 0.0)
            if self.rough
            else Estimate(products, doubt * lengths)
        )
        return Pairs(s, a, b, gap, _on_a_line(left, right.T) if left.shape[1] == 1 else None)

    def sum_of_squares(self, table: Table, place: tuple[slice | None, ...]) -> Estimate:
        value, error = table.squares.value[place], table.squares.error[place]
        return Rough(value, TINY, table.rounding) if self.rough else Estimate(value, error)

    def gaps(self, x: Table, y: Table) -> Estimate:
        a, b = x.squares.value[self.rows, None], y.squares.value[self.columns, None]
        value = x.on_the_left[self.rows] @ y.on_the_right[self.columns].T
        if not self.rough:
            return Estimate(value, 3 * x.rounding * (a + b.T) + TINY)
        value[self.identical] = largest = max(a.max(), b.max())
        return Rough(value, 6 * x.rounding * largest + TINY, 0.0)

    def coordinate(self, j: int) -> Pairs:
        """What one coordinate adds to the triple and to the squared distance."""
        x, y = self.inputs.x[self.rows, j, None], self.inputs.y[None, self.columns, j]
        return _coordinate(self.inputs, x, y, self.rough)


@dataclass
class Matched:
    """Each row with its counterpart, with distances taken directly and products without cancellation."""

    inputs: Inputs
    rows: Floats
    columns: Floats
    identical: tuple[Floats, ...]
    wide: bool

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        return self.inputs.x[self.rows].astype(EXTENDED), self.inputs.y[self.columns].astype(EXTENDED)

    def pairs(self, scales: Scales = UNSCALED) -> Pairs:
        x, y = self.points
        x, y, difference = (part if scales is UNSCALED else part / scales.lengths for part in (x, y, x - y))
        a, b, gap = (_squares(part, scales) for part in (x, y, difference))
        s = _products(x, y, scales) if self.inputs.reads_product else a.unknown()
        plain = Pairs(s, a, b, gap, _on_a_line(x[:, 0], y[:, 0]) if x.shape[1] == 1 else None)
        return _widened(plain) if self.wide else plain

    def coordinate(self, j: int) -> Pairs:
        return _coordinate(self.inputs, self.points[0][:, j], self.points[1][:, j], rough=False)


Source = Tile | Matched


def _widened(pairs: Pairs) -> Pairs:
    return Pairs(Wide(pairs.s), Wide(pairs.a), Wide(pairs.b), pairs.gap and Wide(pairs.gap), pairs.cosine)


def _coordinate(inputs: Inputs, x: Floats, y: Floats, rough: bool) -> Pairs:
    def product(p: Floats, q: Floats) -> Estimate:
        return Rough(p * q, TINY, 2 * EPS) if rough else rounded(p * q, 0, units=4)

    a, b = product(x, x), product(y, y)
    gap = product(difference := x - y, difference) if inputs.reads_distance else None
    return Pairs(product(x, y) if inputs.reads_product else a.unknown(), a, b, gap)


def _on_a_line(x: Floats, y: Floats) -> Estimate:
    """With one feature, every cosine is exactly 1 or -1."""
    return Estimate((x / abs(x)) * (y / abs(y)), x.dtype.type(0))


def _rounding(rows: Floats) -> Floats:
    """The error of an inner product, relative to the sum of the sizes of its terms."""
    return (1 + rows.shape[1] ** 0.5) * epsilon(rows)


def _dot(x: Floats, y: Floats) -> Floats:
    return np.einsum("ij,ij->i", x, y)


def _squares(x: Floats, scales: Scales) -> Estimate:
    value = _dot(x, x)
    return Estimate(value, (_rounding(x) + 2 * scales.error) * value + np.finfo(x.dtype).tiny * x.any(axis=1))


def _products(x: Floats, y: Floats, scales: Scales) -> Estimate:
    """The leading bits of the coordinates multiply and add without rounding (Ozaki et al. 2012)."""
    bits = (np.finfo(x.dtype).nmant - x.shape[1].bit_length()) // 2
    high_x, high_y = _leading(x, bits), _leading(y, bits)
    small = np.hstack([high_x * (y - high_y), (x - high_x) * y])
    error = _rounding(small) * abs(small).sum(axis=1)
    if scales.error:
        error += 2 * scales.error * _dot(abs(x), abs(y))
    value = _dot(high_x, high_y) + small.sum(axis=1)
    underflow = np.finfo(x.dtype).tiny * ((x != 0) & (y != 0)).any(axis=1)
    return Estimate(value, error + epsilon(x) * abs(value) + underflow)


def _leading(x: Floats, bits: int) -> Floats:
    """Each row, rounded to that many bits of its largest entry."""
    unit = np.ldexp(x.dtype.type(1), np.frexp(abs(x).max(axis=1, keepdims=True))[1] - bits)
    return np.rint(x / unit) * unit
