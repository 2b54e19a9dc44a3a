"""Each entry is computed with one error for its tile, then with its own, and in Arb while it is in doubt."""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, Term, term
from symbolic_dkl.kernels.catalogue import require_coordinates, substituted
from symbolic_dkl.kernels.gram.data import Matrix, points, row_labels
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats
from symbolic_dkl.kernels.gram.mehler import Mehler
from symbolic_dkl.kernels.gram.rough import Rough
from symbolic_dkl.kernels.gram.sources import Inputs, Matched, Source, Tile
from symbolic_dkl.kernels.gram.walk import Walk, one_minus
from symbolic_dkl.kernels.gram.wide import Wide
from symbolic_dkl.kernels.recursion import has_integral
from symbolic_dkl.kernels.spec import A, Ard, B, Custom, S, Spec, Sum, constant, negated, nodes, symbols, text
from symbolic_dkl.kernels.values import value

# The side of a square tile whose temporaries stay in the processor's cache.
TILE = 250
# The number of coordinates in one batch of doubtful pairs; a narrow row counts as 64.
BATCH = 1 << 16
# Once this share of a tile is in doubt, a finer kind of estimate is the faster way.
DOUBTFUL = {Rough: 1 / 100, Estimate: 1 / 4}
# A derivative's error is measured against this many times sqrt(k(x, x)*k(y, y)).
_GRADIENT_SCALE = 100
# What stands for that root where a dual gives a zero vector.
_LEAST_SCALE = 1e-100
# The relative step of a central difference between certified values.
_STEP = Fraction(1, 10**8)

Indices = NDArray[np.intp]


def gram(spec: Spec, X: ArrayLike, Y: ArrayLike | None = None, *, complement: bool = False) -> Matrix:
    """k(x, y), or 1 - k(x, y), for each row x of X and y of Y, to a relative error of 1e-9."""
    with np.errstate(all="ignore"):
        return np.asarray(_Entries(spec, X, Y, complement, {}).planes()[0])


def gram_gradient(spec: Spec, X: ArrayLike, point: Mapping[Term, float]) -> tuple[Matrix, Matrix]:
    """The matrix at these values of the symbols, and on a last axis its derivatives in their logarithms."""
    with np.errstate(all="ignore"):
        planes = _Entries(spec, X, None, False, point).planes()
    return planes[0], np.moveaxis(planes[1:], 0, -1)


def gram_diagonal(spec: Spec, X: ArrayLike) -> Matrix:
    """k(x, x) for each row of X."""
    with np.errstate(all="ignore"):
        entries = _Entries(spec, X, None, False, {})
        rows = np.arange(len(entries.x))
        return np.asarray(entries.carefully(rows, rows)[0])


def _patched(entries: Floats, diagonal: Floats, places: tuple[Indices, ...]) -> Floats:
    result = np.array(entries)
    result[places] = np.broadcast_to(diagonal, entries.shape)[places]
    return result


class _Entries:
    """Results have a plane for the values, and one for the derivative in each symbol of the point."""

    def __init__(
        self, spec: Spec, X: ArrayLike, Y: ArrayLike | None, complement: bool, point: Mapping[Term, float]
    ) -> None:
        if unbound := [symbol for symbol in symbols(spec) if symbol not in point]:
            raise ClaimError(
                f"a Gram matrix needs a number for {', '.join(map(str, unbound))} in {text(spec)}"
            )
        self.x = points(X, "X")
        self.y, self.y_name = (self.x, "X") if Y is None else (points(Y, "Y"), "Y")
        if self.x.shape[1] != self.y.shape[1]:
            raise ClaimError(
                f"the rows of X have {self.x.shape[1]} features, and those of Y {self.y.shape[1]}"
            )
        for node in nodes(spec):
            if isinstance(node, Ard):
                require_coordinates(node, self.x.shape[1])
        self.spec, self.complement, self.point = spec, complement, point
        self.inputs, self.series = Inputs(spec, self.x, self.y), Mehler(point)
        self.integrates = has_integral(spec)
        # The values of the symbols, and of the constants made of them, for each kind of estimate.
        self.numbers: dict[object, dict[Term, Estimate]] = {}
        # Tiles move on to the next kind of estimate once one leaves too much in doubt.
        self.kinds = [Estimate] if self.integrates else [Rough, Estimate, Wide][complement:]
        labels = row_labels(self.x) * 2 if Y is None else row_labels(self.x, self.y)
        self.x_labels, self.y_labels = labels
        # A custom formula may treat a and b differently.
        self.symmetric = Y is None and not any(
            isinstance(node, Custom) and node.formula.free & {A, B} for node in nodes(spec)
        )

    def planes(self) -> Matrix:
        result = np.empty((1 + len(self.point), len(self.x), len(self.y)))
        if not result.size:
            return result
        for rows, columns in self._fill(result):
            result[:, rows, columns] = values = self.carefully(rows, columns)
            if self.symmetric:
                result[:, columns, rows] = values
        return result

    def _fill(self, result: Matrix) -> Iterator[tuple[Indices, Indices]]:
        """Writes the float64 values, and yields the places of the doubtful ones in batches."""
        doubtful: list[Indices] = []
        for top in range(0, len(self.x), TILE):
            rows = slice(top, top + TILE)
            width = TILE * TILE // len(self.x[rows])
            for left in range(top if self.symmetric else 0, len(self.y), width):
                columns = slice(left, left + width)
                places = self._tile(rows, columns, result)
                if len(places):
                    doubtful.append(places + (top, left))
            if doubtful and (sum(map(len, doubtful)) > TILE * TILE or top + TILE >= len(self.x)):
                places, doubtful = np.concatenate(doubtful), []
                yield places[:, 0], places[:, 1]

    def _tile(self, rows: slice, columns: slice, result: Matrix) -> Indices:
        left, right = self.x_labels[rows], self.y_labels[columns]
        shared = set(left.tolist()).intersection(right.tolist())
        identical = np.nonzero(left[:, None] == right if shared else np.zeros((0, 0)))
        shape = len(left), len(right)
        planes, places = self._estimate(Tile(self.inputs, rows, columns, identical, self.kinds[0]), shape)
        while self.kinds[1:] and len(places) > DOUBTFUL[self.kinds[0]] * math.prod(shape):
            del self.kinds[0]
            planes, places = self._estimate(Tile(self.inputs, rows, columns, identical, self.kinds[0]), shape)
        on_diagonal = self.symmetric and rows.start == columns.start
        for whole, values in zip(result, planes, strict=True):
            if on_diagonal:
                # The two roundings of an entry may differ, and the matrix must be exactly symmetric.
                np.minimum(values, values.T, out=whole[rows, columns])
                continue
            whole[rows, columns] = values
            if self.symmetric:
                whole[columns, rows] = values.T
        return np.unique(np.sort(places), axis=0) if on_diagonal and len(places) else places

    def _estimate(self, source: Source, shape: tuple[int, ...]) -> tuple[list[Floats], Indices]:
        """The planes, and the doubtful places. Identical rows follow the diagonal's own recursion."""
        planes, same, trusted = [], source.identical, np.True_
        for entry, diagonal, scale in self._estimates(source):
            values, own = np.broadcast_to(entry.value, shape), entry.trusted(scale)
            if len(same[0]):
                values = _patched(values, diagonal.value, same)
                if not (own.all() & (exact := diagonal.trusted(scale)).all()):
                    own = _patched(np.broadcast_to(own, shape), exact, same)
            planes.append(values)
            trusted = trusted & own
        if trusted.all():
            return planes, np.empty((0, len(shape)), np.intp)
        return planes, np.argwhere(np.broadcast_to(~trusted, shape))

    def _estimates(self, source: Source) -> Iterator[tuple[Estimate, Estimate, Floats]]:
        """For each plane: its entries, its diagonal, and a size against which errors count too."""
        walk = Walk(source, self.point, self.series, self.numbers)
        if self.point:
            # This loads SymPy, which values alone do not need.
            from symbolic_dkl.kernels.gram.gradients import Gradients

            gradients = Gradients(walk, self.point)
            moving = gradients.through(self.spec, gradients.origin)
            out, changes = moving.pairs, list(moving.changes.values())
        else:
            out, changes = walk.through(self.spec, walk.origin), []
        scale = np.sqrt(abs(out.a.value)) * np.sqrt(abs(out.b.value)) if changes or self.integrates else 0
        if self.complement:
            yield one_minus(out), out.a.like(1) - out.a, scale
        else:
            yield out.s, out.a, scale + _LEAST_SCALE if self.integrates else 0
        zero, scale = out.a.like(0), _GRADIENT_SCALE * scale
        yield from ((change.get(S, zero), change.get(A, zero), scale) for change in changes)

    def carefully(self, rows: Indices, columns: Indices) -> Matrix:
        result = np.empty((1 + len(self.point), len(rows)))
        step = BATCH // max(self.x.shape[1], 64) + 1
        doubtful = np.arange(len(rows))
        for wide in (False, True):
            batches = (doubtful[start : start + step] for start in range(0, len(doubtful), step))
            left = [doubtful[:0]]
            for batch in batches:
                i, j = rows[batch], columns[batch]
                source = Matched(self.inputs, i, j, np.nonzero(self.x_labels[i] == self.y_labels[j]), wide)
                result[:, batch], places = self._estimate(source, i.shape)
                left.append(batch[places[:, 0]])
            doubtful = np.concatenate(left)
        for k in doubtful:
            result[:, k] = self._rigorously(rows[k], columns[k])
        return result

    def _rigorously(self, row: int, column: int) -> list[float]:
        exact = {name: Fraction(number) for name, number in self.point.items()}

        def at(moved: Mapping[Term, Fraction], digits: int) -> Decimal:
            spec = substituted(self.spec, {name: term(number) for name, number in {**exact, **moved}.items()})
            return self._value(spec, row, column, digits)

        found = [at({}, 17)]
        for name, number in exact.items():
            high, low = (at({name: number * (1 + side * _STEP)}, 22) for side in (1, -1))
            found.append((high - low) * _STEP.denominator / 2)
        return list(map(float, found))

    def _value(self, spec: Spec, row: int, column: int, digits: int) -> Decimal:
        x, y = self.x[row].tolist(), self.y[column].tolist()
        places = f"row {row} of X", f"row {column} of {self.y_name}"
        try:
            exact = value(Sum((constant(ONE), negated(spec))) if self.complement else spec, x, y, digits)
        except ClaimError as error:
            # One point alone may be at fault, as a zero vector is.
            for place, point in zip(places, (x, y), strict=True):
                try:
                    value(spec, point, point, 1)
                except ClaimError as cause:
                    raise ClaimError(f"{place}{'' if any(point) else ' is zero'}: {cause}") from None
            raise ClaimError(f"{' and '.join(places)}: {error}") from None
        if math.isinf(float(exact)):
            raise ClaimError(
                f"{' and '.join(places)}: {text(spec)} overflows float64, at {exact:.2e}; "
                "scale the data down, or end the kernel with normalize()"
            )
        return exact
