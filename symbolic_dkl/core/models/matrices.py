"""Matrices and norms by their coordinates."""

from collections.abc import Callable, Sequence
from itertools import combinations

from symbolic_dkl.core.models.plain import (
    UNDEFINED,
    Value,
    dot,
    either,
    equal,
    every,
    fold,
    needing,
    product,
    short,
    squares,
    total,
)
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import eq, ge, gt
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call

# A vector is one column.
Matrix = Sequence[Value]
_LARGEST_DETERMINANT = 5
MAX_POWER = 64


def by_rows(value: Value, height: int) -> Matrix:
    width = len(value) // height
    return [value[k : k + width] for k in range(0, len(value), width)]


def flat(matrix: Matrix) -> Value:
    return tuple(entry for row in matrix for entry in row)


def transposed(matrix: Matrix) -> Matrix:
    return list(zip(*matrix, strict=True))


def multiplied(left: Matrix, right: Matrix) -> Matrix:
    return [tuple(dot(row, column) for column in transposed(right)) for row in left]


def diagonal(entries: Value) -> Matrix:
    return [tuple(x if i == j else ZERO for j in range(len(entries))) for i, x in enumerate(entries)]


def power(matrix: Matrix, exponent: int) -> Matrix:
    require(exponent <= MAX_POWER, "the power is too high to write out")
    result = diagonal((needing(ONE if exponent >= 0 else UNDEFINED, flat(matrix)),) * len(matrix))
    for _ in range(exponent):
        result = multiplied(result, matrix)
    return result


def _minor(matrix: Matrix, rows: Sequence[int], columns: Sequence[int]) -> Term:
    require(len(rows) <= _LARGEST_DETERMINANT, "the determinant is too large to write out")
    terms = (
        product(matrix[rows[0]][j], _minor(matrix, rows[1:], [k for k in columns if k != j])) for j in columns
    )
    return total(-part if place % 2 else part for place, part in enumerate(terms)) if rows else ONE


def _determinant(matrix: Matrix) -> Term:
    return _minor(matrix, range(len(matrix)), range(len(matrix)))


def _inverse(matrix: Matrix) -> Value:
    places, determinant = range(len(matrix)), _determinant(matrix)

    def entry(i: int, j: int) -> Term:
        minor = _minor(matrix, [k for k in places if k != j], [k for k in places if k != i])
        return short((-minor if (i + j) % 2 else minor) / determinant)

    return tuple(entry(i, j) for i in places for j in places)


def _symmetric(matrix: Matrix) -> Term:
    pairs = list(combinations(range(len(matrix)), 2))
    above, below = tuple(matrix[i][j] for i, j in pairs), tuple(matrix[j][i] for i, j in pairs)
    return needing(equal(above, below), flat(matrix))


def semidefinite(matrix: Matrix) -> Term:
    places = range(len(matrix))
    subsets = (chosen for count in places for chosen in combinations(places, count + 1))
    return every([_symmetric(matrix), *(ge(_minor(matrix, chosen, chosen), 0) for chosen in subsets)])


def _definite(matrix: Matrix) -> Term:
    leading = (range(count + 1) for count in range(len(matrix)))
    return every([_symmetric(matrix), *(gt(_minor(matrix, chosen, chosen), 0) for chosen in leading)])


def _diagonal_of(matrix: Matrix) -> Value | None:
    others = (x for i, row in enumerate(matrix) for j, x in enumerate(row) if i != j)
    return tuple(row[i] for i, row in enumerate(matrix)) if all(x.value == 0 for x in others) else None


def eigenvalue(matrix: Matrix, extreme: str) -> Term:
    """The "Min" or the "Max", of a matrix that is taken to be symmetric."""
    if (entries := _diagonal_of(matrix)) is not None:
        return fold(extreme, entries)
    require(len(matrix) == 2, "only the eigenvalues of a 2 by 2 or a diagonal matrix are written out")
    (a, b), (_, d) = matrix
    spread = call("sqrt", total((total((a, -d)) ** 2, 4 * b**2)))
    return total((a, d, spread if extreme == "Max" else -spread)) / 2


def _operator_norm(matrix: Matrix) -> Term:
    wide = matrix if len(matrix) <= len(matrix[0]) else transposed(matrix)
    if len(wide) == 1:
        return p_norm(wide[0], 2)
    return call("sqrt", eigenvalue(multiplied(wide, transposed(wide)), "Max"))


def _square_root(matrix: Matrix) -> Value:
    if (entries := _diagonal_of(matrix)) is not None:
        return flat(diagonal(tuple(call("sqrt", entry) for entry in entries)))
    require(len(matrix) == 2, "only the root of a 2 by 2 or a diagonal matrix is written out")
    # By Cayley-Hamilton, the root R of A has tr(R)*R = A + det(R)*I.
    root, trace = call("sqrt", _determinant(matrix)), total((matrix[0][0], matrix[1][1]))
    shifted = (total(pair) for pair in zip(flat(matrix), (root, ZERO, ZERO, root), strict=True))
    entries = tuple(either(ZERO, eq(trace, 0), x / call("sqrt", trace + 2 * root)) for x in shifted)
    return tuple(either(entry, semidefinite(matrix), UNDEFINED) for entry in entries)


def p_norm(coordinates: Value, p: int | Term | None) -> Term:
    """None is `oo`."""
    sizes = [call("Abs", x) for x in coordinates]
    if isinstance(p, Term) and p.value not in (1, 2):
        return either(fold("add", [x**p for x in sizes]) ** (1 / p), every([ge(p, 1)]), UNDEFINED)
    if sizes[1:] and (p.value if isinstance(p, Term) else p) == 2:
        return call("sqrt", squares(coordinates))
    return fold("Max" if p is None else "add", sizes)


def _extreme(which: str) -> Callable[[Matrix], Value]:
    return lambda matrix: (either(eigenvalue(matrix, which), _symmetric(matrix), UNDEFINED),)


# Each takes its arguments as matrices.
RULES: dict[str, Callable[..., Value]] = {
    "matmul": lambda left, right: flat(multiplied(left, right)),
    "outer": lambda left, right: flat(multiplied(left, transposed(right))),
    "diag": lambda column: flat(diagonal(flat(column))),
    "Transpose": lambda matrix: flat(transposed(matrix)),
    "Inverse": _inverse,
    "matrix_sqrt": _square_root,
    "Trace": lambda matrix: (needing(total(row[i] for i, row in enumerate(matrix)), flat(matrix)),),
    "Determinant": lambda matrix: (_determinant(matrix),),
    "lambda_min": _extreme("Min"),
    "lambda_max": _extreme("Max"),
    "operator_norm": lambda matrix: (_operator_norm(matrix),),
    "frobenius_norm": lambda matrix: (p_norm(flat(matrix), 2),),
    "p_norm": lambda column, p: (p_norm(flat(column), p[0][0]),),
    "max_norm": lambda column: (p_norm(flat(column), None),),
    "Symmetric": lambda matrix: (_symmetric(matrix),),
    "PSD": lambda matrix: (semidefinite(matrix),),
    "PD": lambda matrix: (_definite(matrix),),
}
