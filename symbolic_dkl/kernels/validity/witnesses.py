"""The search for points whose Gram matrix is indefinite. Only `_is_negative` is trusted."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

import numpy as np
from flint import arb, arb_mat

from symbolic_dkl.core.enclosures.balls import NoValue, exact, precision
from symbolic_dkl.kernels.spec import Spec, nodes
from symbolic_dkl.kernels.validity.point_sets import PointSet, point_sets
from symbolic_dkl.kernels.values import enclose

BITS = 384
# How many layers the search may evaluate in all.
BUDGET = 200_000
# Up to this size the elimination runs in Arb, and sees eigenvalues far below rounding in float64.
SMALL = 30
# A witness is negative by this much of its largest entry, so that others can confirm it at 100 digits.
MARGIN = "1e-60"

Matrix = list[list[arb]]
Entry = Callable[[Fraction, int, int, int], arb | None]


def find_witness(spec: Spec) -> list[list[Fraction]] | None:
    @cache
    def entry(unit: Fraction, s: int, a: int, b: int) -> arb | None:
        try:
            return arb(enclose(spec, *(exact(unit**2 * product) for product in (s, a, b)))[0])
        except NoValue:
            return None

    cost = sum(1 for _ in nodes(spec))
    with precision(BITS):
        for points in point_sets():
            if chosen := _indefinite_part(points, entry):
                rows = points.rows[chosen]
                rows = rows[:, rows.any(axis=0)] if rows.any() else rows[:, :1]
                return [[points.unit * int(coordinate) for coordinate in row] for row in rows]
            if entry.cache_info().misses * cost > BUDGET:
                break
    return None


def _indefinite_part(points: PointSet, entry: Entry) -> list[int] | None:
    products = (points.rows @ points.rows.T).tolist()

    @cache
    def value(s: int, a: int, b: int) -> arb | None:
        return entry(points.unit, s, a, b)

    def at(i: int, j: int) -> arb | None:
        return value(products[i][j], products[i][i], products[j][j])

    kept: list[int] = []
    for i in range(len(products)):
        if all(at(i, j) is not None for j in (i, *kept)):
            kept.append(i)
    gram = [[arb(0) if (found := at(i, j)) is None else found for j in kept] for i in kept]
    if any(at(i, j) is None for i in kept for j in kept) or not _is_indefinite(gram):
        return None
    return [kept[i] for i in _fewest(gram)]


def _fewest(gram: Matrix) -> list[int]:
    """Drop points, the last first, while the rest still refute."""
    chosen = list(range(len(gram)))
    for dropped in reversed(range(len(gram))):
        rest = [i for i in chosen if i != dropped]
        if _is_indefinite([[gram[i][j] for j in rest] for i in rest]):
            chosen = rest
    return chosen


def _is_indefinite(gram: Matrix) -> bool:
    if not gram:
        return False
    vector = _by_elimination(gram) if len(gram) <= SMALL else _by_eigenvector(gram)
    return vector is not None and _is_negative(gram, vector)


def _is_negative(gram: Matrix, vector: list[arb]) -> bool:
    """Whether v'Kv is certainly below zero, and by the margin."""
    row = arb_mat([vector])
    largest = max(arb(1), *(entry.abs_upper() for entries in gram for entry in entries))
    slack = arb(MARGIN) * largest * (row * row.transpose())[0, 0]
    return bool((row * arb_mat(gram) * row.transpose())[0, 0] < -slack)


def _by_elimination(gram: Matrix) -> list[arb] | None:
    """The direction of the first negative pivot. A small shift keeps zero pivots from hiding it."""
    size = len(gram)
    shift = 2 * arb(MARGIN) * max(arb(1), *(entry.abs_upper() for row in gram for entry in row))
    rest = arb_mat(gram).mid()
    for i in range(size):
        rest[i, i] += shift
    directions = arb_mat([[int(i == j) for j in range(size)] for i in range(size)])
    for i in range(size):
        pivot = rest[i, i]
        if not pivot > 0:
            return [directions[i, j] for j in range(size)]
        factors = arb_mat([[rest[j, i] / pivot if j > i else 0] for j in range(size)])
        rest = (rest - factors * arb_mat([[rest[i, j] for j in range(size)]])).mid()
        directions = (directions - factors * arb_mat([[directions[i, j] for j in range(size)]])).mid()
    return None


def _by_eigenvector(gram: Matrix) -> list[arb] | None:
    rounded = np.array([[float(entry) for entry in row] for row in gram])
    if not np.abs(rounded).max() < 1e150:
        return None
    values, vectors = np.linalg.eigh(rounded)
    return list(map(arb, vectors[:, 0].tolist())) if values[0] < -1e-13 * abs(values[-1]) else None
