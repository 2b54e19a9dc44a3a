"""Each entry is computed in float64, and again in extended precision and then in Arb while it is in doubt."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE
from symbolic_dkl.kernels.gram.data import Matrix, points, row_labels
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats
from symbolic_dkl.kernels.gram.pairs import Pairs, Table, matched, tile, tile_gap
from symbolic_dkl.kernels.gram.walk import RADIAL, Walk, one_minus
from symbolic_dkl.kernels.spec import (
    A,
    B,
    Custom,
    Layer,
    Ntk,
    Spec,
    Sum,
    constant,
    negated,
    nodes,
    symbols,
    text,
)
from symbolic_dkl.kernels.values import value

# The side of a square tile whose temporaries stay in the processor's cache.
TILE = 192
# The number of coordinates in one batch of doubtful pairs; a narrow row counts as 64.
BATCH = 1 << 16
# The number of intermediate tiles kept for an NTK, whose tree repeats the prefixes of its stack.
REMEMBERED = 256

Indices = NDArray[np.intp]


def gram(spec: Spec, X: ArrayLike, Y: ArrayLike | None = None, *, complement: bool = False) -> Matrix:
    """k(x, y), or 1 - k(x, y), for each row x of X and y of Y, to a relative error of 1e-9."""
    with np.errstate(all="ignore"):
        return _Entries(spec, X, Y, complement).matrix()


def gram_diagonal(spec: Spec, X: ArrayLike) -> Matrix:
    """k(x, x) for each row of X."""
    with np.errstate(all="ignore"):
        entries = _Entries(spec, X, None, complement=False)
        rows = np.arange(len(entries.x))
        return entries.carefully(rows, rows)


class _Entries:
    def __init__(self, spec: Spec, X: ArrayLike, Y: ArrayLike | None, complement: bool) -> None:
        if unbound := symbols(spec):
            raise ClaimError(
                f"a Gram matrix needs a number for {', '.join(map(str, unbound))} in {text(spec)}"
            )
        self.x = points(X, "X")
        self.y, self.y_name = (self.x, "X") if Y is None else (points(Y, "Y"), "Y")
        if self.x.shape[1] != self.y.shape[1]:
            raise ClaimError(
                f"the rows of X have {self.x.shape[1]} features, and those of Y {self.y.shape[1]}"
            )
        self.spec, self.complement = spec, complement
        self.remembered = REMEMBERED * any(isinstance(node, Ntk) for node in nodes(spec))
        self.x_labels, self.y_labels = row_labels(self.x, self.y)
        # A custom formula may treat a and b differently.
        self.symmetric = Y is None and not any(
            isinstance(node, Custom) and node.formula.free & {A, B} for node in nodes(spec)
        )

    def matrix(self) -> Matrix:
        result = np.empty((len(self.x), len(self.y)))
        if not result.size:
            return result
        for rows, columns in self._fill(result):
            result[rows, columns] = values = self.carefully(rows, columns)
            if self.symmetric:
                result[columns, rows] = values
        return result

    def _fill(self, result: Matrix) -> Iterator[tuple[Indices, Indices]]:
        """Writes the float64 values, and yields the places of the doubtful ones in batches."""
        tables = Table(self.x), Table(self.y)
        centred = self._centred()
        doubtful: list[Indices] = []
        for top in range(0, len(self.x), TILE):
            rows = slice(top, top + TILE)
            width = TILE * TILE // len(self.x[rows])
            for left in range(top if self.symmetric else 0, len(self.y), width):
                columns = slice(left, left + width)
                pairs = tile(*tables, rows, columns)
                if centred:
                    pairs = replace(pairs, gap=tile_gap(*centred, rows, columns))
                values, trusted = self._estimate(pairs, self.x_labels[rows, None] == self.y_labels[columns])
                if self.symmetric and left == top:
                    below = np.tri(len(values), k=-1, dtype=bool)
                    values, trusted = np.where(below, values.T, values), trusted | below
                result[rows, columns] = values
                if self.symmetric:
                    result[columns, rows] = values.T
                if not trusted.all():
                    doubtful.append(np.argwhere(~trusted) + (top, left))
            if doubtful and (sum(map(len, doubtful)) > TILE * TILE or top + TILE >= len(self.x)):
                places, doubtful = np.concatenate(doubtful), []
                yield places[:, 0], places[:, 1]

    def _centred(self) -> tuple[Table, Table] | None:
        """Distances are taken about the middle of the data, which may lie far from the origin."""
        if not any(isinstance(node, Layer) and node.name in RADIAL for node in nodes(self.spec)):
            return None
        centre = np.median(self.y[:: len(self.y) // 64 + 1], axis=0)
        return Table(self.x - centre), Table(self.y - centre)

    def _estimate(self, pairs: Pairs, identical: Floats) -> tuple[Floats, Floats]:
        """The values, and which of them to trust. Identical rows follow the diagonal's own recursion."""
        out = Walk(pairs, self.remembered).through(self.spec, pairs)
        entry: Estimate = one_minus(out) if self.complement else out.s
        if identical.any():
            entry = (out.a.like(1) - out.a if self.complement else out.a).where(identical, entry)
        return np.broadcast_to(entry.value, identical.shape), np.broadcast_to(
            entry.trusted(), identical.shape
        )

    def carefully(self, rows: Indices, columns: Indices) -> Matrix:
        result = np.empty(len(rows))
        step = BATCH // max(self.x.shape[1], 64) + 1
        for start in range(0, len(rows), step):
            i, j = rows[start : start + step], columns[start : start + step]
            values, trusted = self._estimate(
                matched(self.x[i], self.y[j]), self.x_labels[i] == self.y_labels[j]
            )
            result[start : start + step] = values
            for k in np.flatnonzero(~trusted):
                result[start + k] = self._rigorously(i[k], j[k])
        return result

    def _rigorously(self, row: int, column: int) -> float:
        x, y = ([Fraction(coordinate) for coordinate in point] for point in (self.x[row], self.y[column]))
        spec = Sum((constant(ONE), negated(self.spec))) if self.complement else self.spec
        places = f"row {row} of X", f"row {column} of {self.y_name}"
        try:
            exact = value(spec, x, y, 17)
        except ClaimError as error:
            # One point alone may be at fault, as a zero vector is.
            for place, point in zip(places, (x, y), strict=True):
                try:
                    value(self.spec, point, point, 1)
                except ClaimError as cause:
                    raise ClaimError(f"{place}{'' if any(point) else ' is zero'}: {cause}") from None
            raise ClaimError(f"{' and '.join(places)}: {error}") from None
        if math.isinf(result := float(exact)):
            raise ClaimError(
                f"{' and '.join(places)}: {text(self.spec)} overflows float64, at {exact:.2e}; "
                "scale the data down, or end the kernel with normalize()"
            )
        return result
