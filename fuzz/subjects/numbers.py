"""Operators on NumPy arrays whose first axis runs over outcomes. NaN stands for "undefined", also in a truth
value, which is otherwise 1 or 0."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import mpmath
import numpy as np

Array = Any
# Relative gaps: below the first two numbers are equal, and below the second nothing is concluded.
TIE, DOUBT = 1e-8, 1e-6
_ROUNDING = 1e-11
_SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
RELATIONS = tuple(_SIGNS)


class Unclear(Exception):
    """The reference cannot tell."""


def constant(value: Any) -> Array:
    return np.array([value], dtype=float)


def snapped(value: Array, scale: Array) -> Array:
    """0 for what is left of a cancellation among terms of this size."""
    return np.where(np.abs(value) <= _ROUNDING * scale, 0.0, value)


def total(parts: list[Array]) -> Array:
    return snapped(sum(parts), sum(map(np.abs, parts)))


def lacks(value: Array) -> Array:
    """At which outcomes some coordinate is undefined."""
    return np.isnan(value).reshape(len(value), -1).any(axis=1)


def widened(number: Array, like: Array) -> Array:
    return number.reshape(number.shape + (1,) * (like.ndim - number.ndim))


def only_if(condition: Array, value: Array) -> Array:
    return np.where(widened(condition, value), value, np.nan)


def compared(relation: str, left: Array, right: Array) -> Array:
    gap, size = left - right, np.maximum(np.abs(left), np.abs(right))
    is_tie = np.abs(gap) <= TIE * size
    if np.isinf(size).any() or (~is_tie & (np.abs(gap) <= DOUBT * size)).any():
        raise Unclear
    sign = np.where(is_tie, 0, np.sign(gap))
    holds = np.where(np.isnan(gap), np.nan, sum(sign == allowed for allowed in _SIGNS[relation]))
    return holds.reshape(len(holds), -1).min(axis=1)


def every(truths: list[Array]) -> Array:
    """It needs each to be defined."""
    return reduce(np.minimum, truths, constant(1))


def _rounded(x: Array) -> Array:
    return np.where(np.abs(x - np.round(x)) < 1e-12, np.round(x), x)


def _power(x: Array, y: Array) -> Array:
    result = np.where((x == 0) & (y < 0), np.nan, x ** _rounded(y)) + 0 * x + 0 * y
    return _without_underflow(result, x != 0)


def _without_underflow(result: Array, is_not_zero: Array = True) -> Array:
    if ((result == 0) & is_not_zero).any():
        raise Unclear
    return result


def _special(function: Callable[[float], Any], domain: Callable[[float], bool]) -> Callable[[Array], Array]:
    return lambda xs: np.array([float(function(x)) if x == x and domain(x) else np.nan for x in xs.tolist()])


def _tanh(x: Array) -> Array:
    """Further out, too few digits are left of its distance from 1."""
    if (np.abs(x) > 7).any():
        raise Unclear
    return np.tanh(x)


def _is_no_pole(x: float) -> bool:
    return x > 0 or x != round(x)


def _product(left: Array, right: Array) -> Array:
    rule = "...ij,...jk->...ik" if right.ndim == 3 else "...ij,...j->...i"
    return snapped(np.einsum(rule, left, right), np.einsum(rule, np.abs(left), np.abs(right)))


def _sum_of(terms: Array) -> Array:
    return snapped(terms.sum(axis=-1), np.abs(terms).sum(axis=-1))


def _largest(matrix: Array) -> Array:
    return np.abs(matrix).max(axis=(1, 2))


def _determinant(matrix: Array) -> Array:
    return snapped(np.linalg.det(matrix), np.linalg.norm(matrix, axis=2).prod(axis=1))


def _inverse(matrix: Array) -> Array:
    is_regular = _determinant(matrix) != 0
    inverse = np.linalg.inv(np.where(widened(is_regular, matrix), matrix, np.eye(matrix.shape[1])))
    return only_if(is_regular, snapped(inverse, widened(_largest(inverse), inverse)))


def _symmetric(matrix: Array) -> Array:
    return compared("==", matrix, matrix.swapaxes(1, 2))


def _spectrum(matrix: Array) -> Array:
    return only_if(_symmetric(matrix) == 1, snapped(np.linalg.eigvalsh(matrix), _largest(matrix)[:, None]))


def _root(matrix: Array) -> Array:
    axes = np.linalg.eigh(matrix)[1]
    return _product(axes * np.sqrt(_spectrum(matrix))[:, None, :], axes.swapaxes(1, 2))


def _matrix_power(matrix: Array, exponent: Array) -> Array:
    if exponent.size > 1 or exponent[0] > 20:
        raise Unclear
    identity = np.eye(matrix.shape[1])[None]
    return only_if(exponent >= 0, reduce(_product, [matrix] * int(exponent[0]), identity))


def _entry(array: Array, *indices: Array) -> Array:
    if any(index.size > 1 for index in indices):
        raise Unclear
    places = [float(index[0]) for index in indices]
    if any(k not in range(1, size + 1) for k, size in zip(places, array.shape[1:], strict=True)):
        return constant(np.nan)
    return array[(slice(None), *(int(k) - 1 for k in places))]


def _strict(function: Callable[..., Array]) -> Callable[..., Array]:
    """Undefined wherever a coordinate of an argument is, which LAPACK must not see."""

    def guarded(*args: Array) -> Array:
        if all(np.isfinite(arg).all() for arg in args):
            return function(*args)
        if any(np.isinf(arg).any() for arg in args):
            raise Unclear
        return only_if(~reduce(np.logical_or, map(lacks, args)), function(*map(np.nan_to_num, args)))

    return guarded


_ON_ARRAYS: dict[str, Callable[..., Array]] = {
    "matmul": _product,
    "matrix_power": _matrix_power,
    "matrix_sqrt": _root,
    "Transpose": lambda a: a.swapaxes(1, 2),
    "Inverse": _inverse,
    "Trace": lambda a: _sum_of(a.diagonal(axis1=1, axis2=2)),
    "Determinant": _determinant,
    "lambda_min": lambda a: _spectrum(a)[:, 0],
    "lambda_max": lambda a: _spectrum(a)[:, -1],
    "operator_norm": lambda a: np.linalg.norm(a, 2, axis=(1, 2)),
    "frobenius_norm": lambda a: np.linalg.norm(a, axis=(1, 2)),
    "Symmetric": _symmetric,
    "PSD": lambda a: 1.0 * (_spectrum(a)[:, 0] >= 0),
    "PD": lambda a: 1.0 * (_spectrum(a)[:, 0] > 0),
    "outer": lambda u, v: u[:, :, None] * v[:, None, :],
    "diag": lambda u: u[:, :, None] * np.eye(u.shape[1]),
    "entry": _entry,
    "inner": lambda u, v: _sum_of(u * v),
    "norm": lambda u: np.sqrt((u * u).sum(axis=1)),
    "max_norm": lambda u: np.abs(u).max(axis=1),
    "p_norm": lambda u, p: only_if(p >= 1, (np.abs(u) ** p[:, None]).sum(axis=1) ** (1 / p)),
}
OPERATIONS: dict[str, Callable[..., Array]] = {
    **{op: _strict(function) for op, function in _ON_ARRAYS.items()},
    **{op: getattr(np, op) for op in ("sqrt", "sin", "cos", "sinh", "cosh", "sign")},
    "tanh": _tanh,
    **{"E": lambda: constant(math.e), "pi": lambda: constant(math.pi)},
    **{"True": lambda: constant(1), "False": lambda: constant(0), "not": lambda p: 1 - p},
    "add": lambda *parts: total(list(parts)),
    "mul": lambda *parts: reduce(lambda a, b: widened(a, b) * widened(b, a), parts),
    "neg": np.negative,
    "div": lambda a, b: a / widened(only_if(b != 0, b), a),
    "pow": _power,
    "exp": lambda x: _without_underflow(np.exp(x)),
    "log": lambda x: snapped(np.log(only_if(x > 0, x)), 1e-3),
    "Abs": np.abs,
    "Min": lambda *xs: reduce(np.minimum, xs),
    "Max": lambda *xs: reduce(np.maximum, xs),
    "floor": lambda x: np.floor(_rounded(x)),
    "ceiling": lambda x: np.ceil(_rounded(x)),
    "Heaviside": lambda x: (1 + np.sign(x)) / 2,
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": lambda x: np.arctanh(only_if(np.abs(x) < 1, x)),
    "sech": lambda x: _without_underflow(1 / np.cosh(x)),
    "erf": _special(math.erf, lambda x: True),
    "erfc": lambda x: _without_underflow(_special(math.erfc, lambda x: True)(x)),
    "gamma": _special(mpmath.gamma, _is_no_pole),
    "factorial": _special(mpmath.factorial, lambda x: _is_no_pole(x + 1)),
    "digamma": _special(mpmath.digamma, _is_no_pole),
    "harmonic": _special(mpmath.harmonic, lambda x: _is_no_pole(x + 1)),
    "LambertW": _special(lambda x: mpmath.lambertw(x).real, lambda x: x >= -1 / math.e),
}
