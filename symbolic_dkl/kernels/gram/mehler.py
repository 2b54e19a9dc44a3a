"""A dual without a closed form, as the sum of h_j(a)*h_j(b)*t**j over Hermite coefficients (Mehler)."""

import numpy as np

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.gram.estimates import Estimate, Floats, epsilon
from symbolic_dkl.kernels.gram.formulas import evaluate
from symbolic_dkl.kernels.gram.pairs import Pairs
from symbolic_dkl.kernels.spec import U

TERMS = 200
# The trapezoid rule on a standard Gaussian. Every other node gives a second value, and so an error.
_NODES = np.arange(-512, 513) / 40
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.sqrt(2 * np.pi) / 40
_HALVED = _WEIGHTS * np.resize([2, 0], len(_NODES))


def dual(activation: Term, pairs: Pairs) -> Pairs:
    (left, a, doubt_a, tail_a), (right, b, doubt_b, tail_b) = (
        _expand(activation, q) for q in (pairs.a, pairs.b)
    )
    t = pairs.s / (pairs.a.root() * pairs.b.root())
    reach = abs(t.value) + t.error
    total = slope = 0 * t.value
    for j in reversed(range(TERMS)):
        coefficient = left[..., j] * right[..., j]
        total = total * t.value + coefficient
        slope = slope * reach + j * abs(coefficient)
    # Cauchy-Schwarz bounds both the terms left out and the effect of the coefficients' errors.
    error = np.sqrt(tail_a * tail_b) * reach**TERMS + slope / reach * t.error
    error = error + doubt_a * np.sqrt(b.value) + doubt_b * np.sqrt(a.value)
    return Pairs(Estimate(total, np.where(abs(t.value) - t.error > 1, np.nan, error)), a, b)


def _expand(activation: Term, square: Estimate) -> tuple[Floats, Estimate, Floats, Floats]:
    """The coefficients, the new diagonal, the length of the coefficients' error, and what they leave out."""
    length = square.root()
    u = Estimate(*(np.asarray(part, float)[..., None] for part in (length.value, length.error)))
    sigma = evaluate(activation, {U: u * Estimate(_NODES, np.float64(0))}, u)
    values, errors = np.broadcast_arrays(sigma.value, sigma.error, _NODES)[:2]
    basis = _hermite_polynomials()
    coefficients = (values * _WEIGHTS) @ basis
    energy = values**2 @ _WEIGHTS
    size = np.sqrt(energy)
    # The values at the ends show an activation that grows too fast for the range.
    inherited = np.sqrt(errors**2 @ _WEIGHTS) + abs(values[..., [0, -1]]).sum(-1) * _WEIGHTS[0] ** 0.5
    inherited = inherited + 16 * epsilon(size) * size
    doubt = inherited + np.linalg.norm((values * _HALVED) @ basis - coefficients, axis=-1)
    diagonal = Estimate(energy, abs(values**2 @ _HALVED - energy) + 2 * size * inherited)
    tail = abs(energy - (coefficients**2).sum(-1)) + diagonal.error
    kind = square.value.dtype
    return coefficients, Estimate(energy.astype(kind), diagonal.error), doubt, tail


def _hermite_polynomials() -> Floats:
    """Orthonormal ones, with a row for each node."""
    columns = [np.ones_like(_NODES), _NODES]
    for j in range(1, TERMS - 1):
        columns.append((_NODES * columns[j] - j**0.5 * columns[j - 1]) / (j + 1) ** 0.5)
    return np.stack(columns, axis=1)
