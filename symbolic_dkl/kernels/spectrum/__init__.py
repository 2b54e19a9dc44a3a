"""The Taylor and Mercer coefficients of g(t), the kernel of two unit vectors with inner product t."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import zip_longest
from numbers import Integral
from typing import Any

from symbolic_dkl.core.enclosures.balls import NoValue
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.kernels.closed_form import on_sphere
from symbolic_dkl.kernels.spec import Spec, symbols
from symbolic_dkl.kernels.spectrum.exact import exact_mercer, exact_taylor
from symbolic_dkl.kernels.spectrum.mercer import mercer
from symbolic_dkl.kernels.spectrum.roughness import roughness
from symbolic_dkl.kernels.spectrum.taylor import taylor

__all__ = ["Spectrum", "spectrum"]

MAX_TERMS, MAX_DIMENSION = 200, 10**6


@dataclass(frozen=True)
class Spectrum:
    """Numbers are claim text: exact, or decimals. `notes` says why a field is None."""

    taylor: tuple[str, ...] | None
    # One eigenvalue for each degree, under the uniform probability on the sphere.
    mercer: tuple[str, ...] | None
    # The p with which the largest eigenvalues fall as k**-p.
    decay: str | None
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def spectrum(spec: Spec, dimension: Any, terms: Any) -> Spectrum:
    """The first coefficients, on the unit sphere of that many coordinates.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> found = spectrum(parse_spec("arccos(1)"), 3, 3)
    >>> found.taylor, found.mercer, found.decay
    (('1/pi', '1/2', '1/(2*pi)'), ('3/8', '1/6', '3/128'), '5')
    """
    for name, given, least, most in (
        ("the dimension", dimension, 2, MAX_DIMENSION),
        ("terms", terms, 1, MAX_TERMS),
    ):
        if not isinstance(given, Integral) or not least <= int(given) <= most:
            raise ClaimError(
                f"{name} of a spectrum must be a whole number from {least} to {most}, not {given!r}"
            )
    if free := symbols(spec):
        raise ClaimError(f"a spectrum needs a number for {', '.join(map(str, free))}")
    formula, dimension, terms = on_sphere(spec).expression, int(dimension), int(terms)
    notes, series, eigenvalues, decay = [], None, None, None
    try:
        series = _preferred(exact_taylor(formula, terms), taylor(spec, terms))
    except NoValue:
        notes.append("no Taylor coefficients: g is not smooth at t = 0, or they could not be enclosed")
    try:
        known = list(exact_mercer(formula, dimension, terms))
        eigenvalues = _preferred(known, mercer(spec, dimension, terms) if len(known) < terms else ())
    except NoValue:
        notes.append("no eigenvalues: g is undefined somewhere on [-1, 1], or the quadrature did not settle")
    try:
        # A term (1 - t)**nu in g gives k**-(dimension - 1 + 2*nu) (Bietti and Bach 2021).
        if (nu := roughness(spec)) is None:
            notes.append("no decay exponent: g is smooth, so the eigenvalues fall faster than any power")
        else:
            decay = str(dimension - 1 + 2 * nu)
    except ClaimError as error:
        notes.append(f"no decay exponent: {error}")
    return Spectrum(series, eigenvalues, decay, tuple(notes))


def _preferred(formulas: Iterable[str], decimals: Iterable[str]) -> tuple[str, ...]:
    return tuple(formula or decimal for formula, decimal in zip_longest(formulas, decimals))
