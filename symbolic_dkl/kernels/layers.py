"""Kernels from Python. A parameter is a number, a SymPy expression or text."""

from collections.abc import Iterable, Sequence
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import eq, ge
from symbolic_dkl.core.syntax.terms import ONE, add
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.inputs import exact_term
from symbolic_dkl.kernels.kernel import Kernel, kernel, made
from symbolic_dkl.kernels.spec import FromInput, Ntk, Sum, joined


def _layer(name: str, *parameters: Any) -> Kernel:
    try:
        terms = [exact_term(parameter) for parameter in parameters]
    except ClaimError as error:
        raise ClaimError(f"{catalogue.signature(name)}: {error}") from None
    return made(catalogue.layer(name, terms), *parameters)


def linear() -> Kernel:
    """s"""
    return _layer("linear")


def skip() -> Kernel:
    """s, with no weights of its own: in `ntk`, `skip() + arccos(1)` is a residual block."""
    return _layer("skip")


def ard(lengths: Iterable[Any]) -> Kernel:
    """A first layer that divides each coordinate by its length-scale."""
    if isinstance(lengths, str) or not isinstance(lengths, Iterable):
        raise ClaimError(f"ard takes a list of length-scales, not {lengths!r}")
    listed = list(lengths)
    return made(catalogue.ard([exact_term(length) for length in listed]), *listed)


def normalize() -> Kernel:
    """s/sqrt(a*b)"""
    return _layer("normalize")


def polynomial(degree: Any, offset: Any = 0) -> Kernel:
    """(s + offset)**degree"""
    return _layer("polynomial", degree, offset)


def exponential(beta: Any) -> Kernel:
    """exp(beta*s)"""
    return _layer("exponential", beta)


def gaussian(gamma: Any) -> Kernel:
    """exp(-gamma*d**2), for the distance d."""
    return _layer("gaussian", gamma)


def laplacian(mu: Any) -> Kernel:
    """exp(-mu*d), for the Euclidean distance d."""
    return _layer("laplacian", mu)


def matern(nu: Any, length: Any) -> Kernel:
    """The Matérn kernel, with nu 1/2, 3/2 or 5/2."""
    return _layer("matern", nu, length)


def rational_quadratic(alpha: Any, length: Any) -> Kernel:
    """(1 + d**2/(2*alpha*length**2))**-alpha, for the distance d."""
    return _layer("rational_quadratic", alpha, length)


def arccos(order: Any) -> Kernel:
    """The arc-cosine kernel of order 0, 1 or 2."""
    return _layer("arccos", order)


def erf() -> Kernel:
    """The kernel of a wide layer of erf units."""
    return _layer("erf")


def gelu() -> Kernel:
    """The kernel of a wide layer of GELU units."""
    return _layer("gelu")


def repeat(spec: Kernel | str, depth: Any) -> Kernel:
    """A stack of copies. The depth may be a symbol."""
    return made(catalogue.repeat(kernel(spec).spec, exact_term(depth)), spec, depth)


def custom(expression: Any) -> Kernel:
    """A layer with a formula in s, a and b."""
    return made(catalogue.custom(exact_term(expression)), expression)


def dual(activation: Any) -> Kernel:
    """The kernel of a wide layer whose activation is a formula in u."""
    return made(catalogue.dual(exact_term(activation)), activation)


def ntk(spec: Kernel | str) -> Kernel:
    """The neural tangent kernel of a stack."""
    return made(Ntk(kernel(spec).spec), spec)


def from_input(spec: Kernel | str) -> Kernel:
    """A branch that reads the input again, at any depth."""
    return made(FromInput(kernel(spec).spec), spec)


def span(kernels: Iterable[Kernel | str], weights: Iterable[Any] | str = "w") -> Kernel:
    """A sum with weights of any sign. A name for the weights makes them symbols.

    >>> span([linear(), erf()])
    kernel('w1*linear() + w2*erf()')
    """
    parts = list(kernels)
    return _weighted(parts, _weights(weights, len(parts)))


def linear_combination(kernels: Iterable[Kernel | str], weights: Iterable[Any] | str = "w") -> Kernel:
    """A sum with weights that add up to 1. Given a name, the last weight is 1 less the others."""
    parts = list(kernels)
    return _weighted(parts, _adding_to_one(weights, len(parts)))


def convex_combination(kernels: Iterable[Kernel | str], weights: Iterable[Any] | str = "w") -> Kernel:
    """As `linear_combination`, with no negative weight. The signs of symbols are hypotheses of `validity`."""
    parts = list(kernels)
    terms = _adding_to_one(weights, len(parts))
    for weight in map(exact_term, terms):
        if catalogue.fails(ge(weight, 0)):
            raise ClaimError(f"a convex combination cannot have the negative weight {weight}")
    return _weighted(parts, terms)


def _weights(weights: Iterable[Any] | str, count: int) -> list[Any]:
    if isinstance(weights, str):
        return [exact_term(f"{weights}{i + 1}") for i in range(count)]
    return list(weights)


def _adding_to_one(weights: Iterable[Any] | str, count: int) -> list[Any]:
    terms = _weights(weights, count)
    if isinstance(weights, str):
        return [*terms[:-1], add(ONE, *(-weight for weight in terms[:-1]))]
    if catalogue.fails(eq(total := add(*map(exact_term, terms)), 1)):
        raise ClaimError(f"the weights must add up to 1, and {total} does not")
    return terms


def _weighted(kernels: Sequence[Kernel | str], weights: Sequence[Any]) -> Kernel:
    if not kernels or len(kernels) != len(weights):
        raise ClaimError(f"expected one weight for each kernel, not {len(weights)} for {len(kernels)}")
    parts = map(catalogue.scaled, map(exact_term, weights), (kernel(part).spec for part in kernels))
    return made(joined(Sum, *parts), *kernels, *weights)
