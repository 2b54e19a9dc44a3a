"""Finite classes of functions and of kernels, with exact values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.models.exact import Number, exact

Row = tuple[Fraction, ...]
Matrix = tuple[Row, ...]


@dataclass(frozen=True, init=False, repr=False)
class FunctionClass:
    """A set of functions, as a table: a row for each function, a column for each point.

    The points are 0, 1, 2, ... unless named. Equal rows count once.
    """

    rows: tuple[Row, ...]
    points: tuple[Hashable, ...]

    def __init__(self, rows: Iterable[Iterable[Number]], points: Iterable[Hashable] | None = None) -> None:
        table = [_row(row, f"function {index}") for index, row in enumerate(rows)]
        if not table:
            raise ClaimError("a class needs at least one function")
        named = _points(points, len(table[0]))
        for index, row in enumerate(table):
            if len(row) != len(named):
                raise ClaimError(f"function {index} has {len(row)} values for {len(named)} points")
        object.__setattr__(self, "rows", tuple(dict.fromkeys(table)))
        object.__setattr__(self, "points", named)

    @classmethod
    def of(cls, functions: Iterable[Callable[[Any], Number]], points: Iterable[Hashable]) -> FunctionClass:
        """Tabulate Python functions."""
        named = tuple(points)
        return cls(([function(point) for point in named] for function in functions), named)

    @property
    def values(self) -> Row:
        """Every value taken, in increasing order: the points that a next layer needs."""
        return tuple(sorted({value for row in self.rows for value in row}))

    @property
    def bound(self) -> Fraction:
        """The largest |f(x)|."""
        return max(map(abs, self.values))

    def map(self, outer: Callable[[Fraction], Number]) -> FunctionClass:
        """The functions outer(f(x))."""
        return FunctionClass((map(outer, row) for row in self.rows), self.points)

    def after(self, inner: FunctionClass) -> FunctionClass:
        """Every g(f(x)) with g in this class and f in `inner`, whose values must be points of this class."""
        lookups = [positions(self, row) for row in inner.rows]
        return FunctionClass(([g[i] for i in lookup] for lookup in lookups for g in self.rows), inner.points)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"FunctionClass({_written(self.rows)}, points={list(self.points)})"

    def __str__(self) -> str:
        return f"functions {', '.join(map(shown, self.rows))} on the points {shown(self.points)}"


@dataclass(frozen=True, init=False, repr=False)
class KernelClass:
    """A set of kernels, as Gram matrices on the same points. Equal matrices count once.

    Each must be symmetric and, unless `indefinite` is set, positive semidefinite.
    """

    grams: tuple[Matrix, ...]
    points: tuple[Hashable, ...]

    def __init__(
        self,
        grams: Iterable[Iterable[Iterable[Number]]],
        points: Iterable[Hashable] | None = None,
        *,
        indefinite: bool = False,
    ) -> None:
        matrices = [_symmetric(gram, f"kernel {index}") for index, gram in enumerate(grams)]
        if not matrices:
            raise ClaimError("a class needs at least one kernel")
        named = _points(points, len(matrices[0]))
        for index, gram in enumerate(matrices):
            if len(gram) != len(named):
                raise ClaimError(f"kernel {index} has {len(gram)} rows for {len(named)} points")
            if not indefinite and not is_positive_semidefinite(gram):
                raise ClaimError(f"kernel {index} is not positive semidefinite: indefinite=True allows that")
        object.__setattr__(self, "grams", tuple(dict.fromkeys(matrices)))
        object.__setattr__(self, "points", named)

    @property
    def bound(self) -> Fraction:
        """The largest K(x, x)."""
        return max(row[i] for gram in self.grams for i, row in enumerate(gram))

    def map(self, outer: Callable[[Fraction], Number], *, indefinite: bool = False) -> KernelClass:
        """The kernels outer(K(x, y))."""
        grams = ([map(outer, row) for row in gram] for gram in self.grams)
        return KernelClass(grams, self.points, indefinite=indefinite)

    def on_pairs(self) -> FunctionClass:
        """The kernels as functions of an unordered pair of points, which may be equal."""
        pairs = list(combinations_with_replacement(range(len(self.points)), 2))
        rows = ([gram[i][j] for i, j in pairs] for gram in self.grams)
        return FunctionClass(rows, combinations_with_replacement(self.points, 2))

    def __len__(self) -> int:
        return len(self.grams)

    def __repr__(self) -> str:
        return f"KernelClass({[_written(gram) for gram in self.grams]}, points={list(self.points)})"

    def __str__(self) -> str:
        return f"Gram matrices {', '.join(map(shown, self.grams))} on the points {shown(self.points)}"


def is_positive_semidefinite(matrix: Iterable[Iterable[Number]]) -> bool:
    """Decide it for a symmetric matrix, by exact elimination."""
    rest: Sequence[Sequence[Fraction]] = _symmetric(matrix, "the matrix")
    while rest:
        (pivot, *edge), *others = rest
        if pivot < 0 or (pivot == 0 and any(edge)):
            return False
        factors = [entry / pivot if pivot else entry for entry in edge]
        rest = [[x - row[0] * factor for x, factor in zip(row[1:], factors, strict=True)] for row in others]
    return True


def lipschitz_constant(functions: FunctionClass) -> Fraction:
    """The least rho with |f(x) - f(y)| <= rho |x - y| throughout a class whose points are numbers."""
    places = [exact(point, "a point") for point in expect(functions, FunctionClass).points]
    if len(set(places)) < len(places):
        raise ClaimError("two points of the class are the same number")
    order = sorted(range(len(places)), key=places.__getitem__)
    neighbours = list(zip(order, order[1:], strict=False))
    slopes = (abs(row[j] - row[i]) / (places[j] - places[i]) for row in functions.rows for i, j in neighbours)
    return max(slopes, default=Fraction(0))


def expect(model: Any, *kinds: type) -> Any:
    if not isinstance(model, kinds):
        wanted = " or a ".join(kind.__name__ for kind in kinds)
        raise ClaimError(f"a {wanted} is needed, not a {type(model).__name__}")
    return model


def positions(model: FunctionClass | KernelClass, sample: Iterable[Hashable]) -> tuple[int, ...]:
    """Where the points of a sample stand among the points of a class."""
    index = {point: position for position, point in enumerate(model.points)}
    try:
        found = tuple(index[point] for point in sample)
    except KeyError as missing:
        raise ClaimError(f"{missing.args[0]} is not among the points {shown(model.points)}") from None
    if not found:
        raise ClaimError("a sample needs at least one point")
    return found


def _row(values: Iterable[Number], owner: str) -> Row:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ClaimError(f"{owner} has {values!r} where a list of values is needed")
    return tuple(exact(value, f"a value of {owner}") for value in values)


def _symmetric(rows: Iterable[Iterable[Number]], owner: str) -> Matrix:
    if not isinstance(rows, Iterable):
        raise ClaimError(f"{owner} is {rows!r}, not a list of rows")
    matrix = tuple(_row(row, owner) for row in rows)
    if any(len(row) != len(matrix) for row in matrix):
        raise ClaimError(f"{owner} is not square")
    for i, j in combinations(range(len(matrix)), 2):
        if matrix[i][j] != matrix[j][i]:
            raise ClaimError(f"{owner} is not symmetric at row {i}, column {j}")
    return matrix


def _points(points: Iterable[Hashable] | None, count: int) -> tuple[Hashable, ...]:
    named = tuple(range(count) if points is None else points)
    if not named:
        raise ClaimError("a class needs at least one point")
    if len(set(named)) < len(named):
        raise ClaimError(f"the points {shown(named)} are not all different")
    for point in named:
        if isinstance(point, float):
            raise ClaimError(f"the point {point} is a float, which is not exact: give Fraction('{point}')")
    return named


def shown(item: object) -> str:
    return f"({', '.join(map(shown, item))})" if isinstance(item, tuple) else str(item)


def _written(rows: Matrix) -> list[list[int | str]]:
    return [[int(value) if value.denominator == 1 else str(value) for value in row] for row in rows]
