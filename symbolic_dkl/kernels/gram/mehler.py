"""Means of activations under Gaussians, by quadrature and by sums over Hermite coefficients (Mehler)."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats
from symbolic_dkl.kernels.gram.formulas import evaluate
from symbolic_dkl.kernels.gram.pairs import Pairs
from symbolic_dkl.kernels.gram.rough import EPS
from symbolic_dkl.kernels.spec import U

# The terms of the series for a tile, and for single entries that are in doubt.
TERMS, MORE_TERMS = 256, 1024
# What the series may leave out, relative to the lengths of the two activations.
_ENOUGH = 1e-13
_REACH = 12


class _Expansion(NamedTuple):
    """A row for each variance."""

    coefficients: Floats
    # The length of the activation, of the coefficients' error, and of the terms from each one on.
    length: Floats
    doubt: Floats
    tails: Floats


class Mehler:
    """`point` has the values of the symbols in the activations."""

    def __init__(self, point: Mapping[Term, float]) -> None:
        self.point = {name: Estimate(np.float64(value), np.float64(0)) for name, value in point.items()}
        # Tiles in one row or column of the matrix meet the same variances.
        self.remembered = lru_cache(maxsize=128)(self._expansion)

    def mean(self, f: Term, square: Estimate) -> Estimate:
        """Of f(u), where u has this variance."""
        value, error = self.remembered(f, _key(square), 0)[:2]
        return Estimate(
            *(part.astype(square.value.dtype).reshape(np.shape(square.value)) for part in (value, error))
        )

    def mean_product(self, f: Term, g: Term, pairs: Pairs) -> Estimate:
        """Of f(u)*g(v)."""
        t = pairs.s / (pairs.a.root() * pairs.b.root())
        # A zero vector has no direction, and any correlation gives the same value.
        t = Estimate(t.like(0).value, t.like(1).value).where(np.minimum(pairs.a.value, pairs.b.value) == 0, t)
        found = self._series(f, g, pairs, t, TERMS)
        if t.value.ndim < 2 and not found.trusted().all():
            return self._series(f, g, pairs, t, MORE_TERMS).or_better(found)
        return found

    def _series(self, f: Term, g: Term, pairs: Pairs, t: Estimate, terms: int) -> Estimate:
        expand = self.remembered if terms == TERMS else self._expansion
        left, right = (
            _Expansion(
                *(
                    part.reshape(np.shape(square.value) + part.shape[1:])
                    for part in expand(h, _key(square), terms)
                )
            )
            for h, square in ((f, pairs.a), (g, pairs.b))
        )
        cosine = np.asarray(t.value, float)
        reach = np.minimum(abs(cosine) + t.error, 1).astype(float)
        # Identical rows take the diagonal's value in the end, so they need not lengthen the sum.
        widest = np.max(reach, where=reach < 1, initial=0) if cosine.ndim == 2 else 1.0
        shares = (
            np.fmax(side.tails / side.length[..., None], 0).reshape(-1, terms + 1).max(0)
            for side in (left, right)
        )
        count = int((np.prod(list(shares), axis=0) * widest ** np.arange(terms + 1) > _ENOUGH)[:terms].sum())
        total = np.zeros(np.broadcast(cosine, left.length, right.length).shape)
        for j in reversed(range(count)):
            total *= cosine
            total += left.coefficients[..., j] * right.coefficients[..., j]
        # Cauchy-Schwarz bounds the slope in t, the terms left out, and what the coefficients' errors do.
        slope_f, slope_g = (np.sqrt(side.coefficients**2 @ np.arange(terms)) for side in (left, right))
        error = left.tails[..., count] * right.tails[..., count] * reach**count + slope_f * slope_g * t.error
        error = error + left.doubt * right.length + right.doubt * left.length
        return Estimate(total.astype(t.value.dtype), np.where(abs(cosine) - t.error > 1, np.nan, error))

    def _expansion(self, f: Term, key: bytes, terms: int) -> tuple[Floats, ...]:
        """The fields of an expansion. With no terms, the mean and its error."""
        squares, back = np.unique(np.frombuffer(key).reshape(-1, 2), axis=0, return_inverse=True)
        nodes, weights, check = _rule(2 if terms <= TERMS else 4)
        u = Estimate(squares[:, :1], squares[:, 1:]).root() * Estimate(nodes, np.float64(0))
        sigma = evaluate(f, {**self.point, U: u}, u)
        values, errors = np.broadcast_arrays(sigma.value, sigma.error, u.value)[:2]
        # The values at the ends show an activation that grows too fast for the range.
        beyond = abs(values[:, [nodes.argmin(), nodes.argmax()]]).sum(1) * np.exp(
            -(_REACH**2) / (4 if terms else 2)
        )
        if not terms:
            error = abs(values @ (weights - check)) + (errors + 8 * EPS * abs(values)) @ weights + beyond
            return (values @ weights)[back.ravel()], error[back.ravel()]
        coefficients, others = ((values * rule) @ _hermite_polynomials(terms) for rule in (weights, check))
        energy = values**2 @ weights
        length = np.sqrt(energy)
        doubt = (
            np.sqrt(errors**2 @ weights)
            + beyond
            + 16 * EPS * length
            + np.linalg.norm(others - coefficients, axis=1)
        )
        rest = abs(energy - (coefficients**2).sum(1)) + abs(values**2 @ check - energy) + 2 * length * doubt
        tails = np.sqrt(np.column_stack([coefficients**2, rest])[:, ::-1].cumsum(1)[:, ::-1])
        return tuple(part[back.ravel()] for part in (coefficients, length, doubt, tails))


def _key(square: Estimate) -> bytes:
    value = np.asarray(square.value, float)
    return np.stack([value, np.asarray(square.error + abs(value - square.value), float)], axis=-1).tobytes()


@cache
def _rule(density: int) -> tuple[Floats, Floats, Floats]:
    """Nodes, weights under a standard Gaussian, and the weights of a coarser rule that checks them.

    The Gauss-Legendre panels meet and shrink at 0, where an activation has its kink or its steep part.
    """
    edges = np.concatenate([[0], 2.0 ** np.arange(-7, 0), np.arange(1, _REACH * density + 1)]) / density
    middle, radius = (edges[1:] + edges[:-1])[:, None] / 2, np.diff(edges)[:, None] / 2
    (fine, first), (coarse, second) = (np.polynomial.legendre.leggauss(points) for points in (16, 13))
    nodes = (middle + radius * np.concatenate([fine, coarse])).ravel()
    weights, check = (
        np.tile((radius * np.concatenate(own)).ravel() * np.exp(-(nodes**2) / 2) / np.sqrt(2 * np.pi), 2)
        for own in ((first, 0 * second), (0 * first, second))
    )
    return np.concatenate([nodes, -nodes]), weights, check


@cache
def _hermite_polynomials(terms: int) -> Floats:
    """Orthonormal ones, with a row for each node."""
    nodes = _rule(2 if terms <= TERMS else 4)[0]
    columns = [np.ones_like(nodes), nodes]
    for j in range(1, terms - 1):
        columns.append((nodes * columns[j] - j**0.5 * columns[j - 1]) / (j + 1) ** 0.5)
    return np.stack(columns, axis=1)
