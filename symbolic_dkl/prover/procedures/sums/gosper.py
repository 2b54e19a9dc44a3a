"""Gosper's algorithm, with unknown multiples of other terms (Petkovsek, Wilf and Zeilberger, A = B)."""

from collections.abc import Sequence

from symbolic_dkl.prover.engine.chain import insist
from symbolic_dkl.prover.procedures.sums.ratios import INDEX, MAX_DEGREE, NIL, UNIT, Ratio, constant, product


def distance(left: Ratio, right: Ratio) -> int | None:
    """The j for which one polynomial at the index is a multiple of the other at the index plus j."""
    d = left.degree
    if d != right.degree:
        return None
    left, right = left / left.coefficient(d), right / right.coefficient(d)
    j = ((left.coefficient(d - 1) - right.coefficient(d - 1)) / constant(d)).integer
    return None if j is None or abs(j) > MAX_DEGREE or left - right.shifted(j) else j


def without_shifts(ratio: Ratio) -> tuple[Ratio, Ratio]:
    """Write the ratio as rest(k)*c(k + 1)/c(k), where c is a polynomial that takes up all that it can."""
    c = UNIT
    while True:
        factors = ratio.factors()
        pairs = ((distance(f, g), f) for f, e in factors if e > 0 for g, d in factors if d < 0)
        shifts = [(j, f) for j, f in pairs if j is not None and j > 0]
        if not shifts:
            return ratio, c
        j, factor = min(shifts, key=lambda pair: pair[0])
        run = product([factor.shifted(-i) for i in range(1, j + 1)])
        ratio, c = ratio * run / run.shifted(1), c * run


def antidifference(rational: Ratio, ratio: Ratio, others: Sequence[Ratio] = ()) -> tuple[Ratio, list[Ratio]]:
    """g and constants c with rational(k) == g(k + 1)*ratio(k) - g(k) + the sum of c[i]*others[i](k)."""
    common = UNIT
    for part in (rational, *others):
        common = common * (part * common).denominator
    rest, c = without_shifts(ratio * common / common.shifted(1))
    a, b = rest * rest.denominator, rest.denominator.shifted(-1)
    target, *extras = (part * common * c for part in (rational, *others))
    powers = [INDEX**i for i in range(_degree_bound(a, b, max(p.degree for p in (target, *extras))) + 1)]
    solution = _solved([*(a * p.shifted(1) - b * p for p in powers), *extras], target)
    x = sum((weight * p for weight, p in zip(solution, powers, strict=False)), NIL)
    return b * x / (c * common), solution[len(powers) :]


def _degree_bound(a: Ratio, b: Ratio, wanted: int) -> int:
    d = max(a.degree, b.degree)
    if (a - b).coefficient(d):
        return wanted - d
    special = ((b - a).coefficient(d - 1) / a.coefficient(d)).integer or 0
    return max(wanted - d + 1, special if special <= MAX_DEGREE else 0)


def _solved(columns: list[Ratio], target: Ratio) -> list[Ratio]:
    """Weights that make the target from the columns, by elimination. Early columns are preferred."""
    height = max(p.degree for p in (target, *columns)) + 1
    insist(height <= MAX_DEGREE)
    rows = [[p.coefficient(i) for p in (*columns, target)] for i in reversed(range(height))]
    pivots: dict[int, list[Ratio]] = {}
    for column in range(len(columns)):
        if (found := next((i for i, row in enumerate(rows) if row[column]), None)) is None:
            continue
        chosen = rows.pop(found)
        pivot = [entry / chosen[column] for entry in chosen]
        for row in (*rows, *pivots.values()):
            if multiple := row[column]:
                row[:] = [entry - multiple * p if p else entry for entry, p in zip(row, pivot, strict=True)]
        pivots[column] = pivot
    insist(not any(row[-1] for row in rows))
    return [pivots[column][-1] if column in pivots else NIL for column in range(len(columns))]
