"""The edge of chaos: the value of a symbol at which chi is 1 (Schoenholz et al. 2017)."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import isnan, nan, sqrt

import sympy
from flint import arb

from symbolic_dkl.core.enclosures.balls import NoValue, exact, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, term
from symbolic_dkl.kernels.catalogue import substituted
from symbolic_dkl.kernels.decimals import decimal
from symbolic_dkl.kernels.depth.blocks import exact_diagonal
from symbolic_dkl.kernels.depth.limits import BITS, Block, compared_with_one
from symbolic_dkl.kernels.depth.orbits import NoLimit, root
from symbolic_dkl.kernels.spec import A, Spec, symbols
from symbolic_dkl.kernels.validity.forms import expression
from symbolic_dkl.language.sympy_terms import from_sympy

DIGITS = 10
# The search covers 2**-_OCTAVES to 2**_OCTAVES.
_OCTAVES = 20


def critical(spec: Spec, name: Term) -> str:
    """Exact, or a decimal within one unit of its last digit. If none is found, a `ClaimError` says why.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> from symbolic_dkl.core.syntax.terms import var
    >>> critical(parse_spec("w*erf()"), var("w"))
    'pi/4'
    """
    try:
        block = Block(spec)
        if others := [str(symbol) for symbol in symbols(block.spec) if symbol is not name]:
            raise ClaimError(f"solving for {name} needs a number for {', '.join(others)}")
        if name not in symbols(block.spec):
            raise ClaimError(f"{name} is not a parameter of the block that is repeated")
        with precision(BITS):
            return _solved(block, name) or _searched(block, name)
    except NoLimit as error:
        raise NoLimit(f"no critical value: {error}") from None


def _side(block: Block, name: Term, value: Term) -> int | None:
    """How chi compares with 1 at this value, for certain."""
    with suppress(NoValue, ClaimError):
        return compared_with_one(Block(substituted(block.spec, {name: value})).settled()[1])
    return None


def _solved(block: Block, name: Term) -> str | None:
    try:
        slope = block.slope
    except ClaimError as error:
        raise NoLimit(str(error)) from None
    if slope is None:
        raise NoLimit("the slope is infinite")
    chi = exact_diagonal(slope, A)
    if chi is not None and A not in chi.free:
        # It is the same at every diagonal, even if that has no limit at the edge itself.
        return next(map(str, _roots(chi, name)), None)
    squares = [ZERO, ONE]
    if block.line and block.line[0] is not ONE:
        squares.append(from_sympy(expression(block.line[1] / (1 - block.line[0]))))
    roots = (value for q in squares if (chi := exact_diagonal(slope, q)) for value in _roots(chi, name))
    return next((str(value) for value in roots if _side(block, name, value) == 0), None)


def _roots(chi: Term, name: Term) -> Iterator[Term]:
    """The positive ones of chi = 1, from the least, if that is a polynomial equation that radicals solve."""
    x = sympy.Dummy(positive=True)
    above, below = sympy.together(expression(chi).subs(expression(name), x) - 1).as_numer_denom()
    if (polynomial := above.as_poly(x)) is not None:
        found = sympy.roots(polynomial, cubics=False, quartics=False)
        yield from map(
            from_sympy, sorted(value for value in found if value.is_positive and below.subs(x, value) != 0)
        )


def _searched(block: Block, name: Term) -> str:
    @cache
    def excess(value: float) -> float:
        with suppress(NoLimit):
            return block.estimate({name: value}) - 1
        return nan

    for low, high in _brackets(excess):
        with suppress(NoValue, ValueError, OverflowError):
            if abs(excess(near := root(excess, low, high))) < 1e-9:
                ends = [Fraction(near) * (1 + Fraction(side, 2**40)) for side in (-1, 1)]
                if {_side(block, name, term(end)) for end in ends} == {-1, 1}:
                    return decimal(arb(exact(ends[0])).union(arb(exact(ends[1]))), DIGITS)
    raise NoLimit(f"no {name} from 2**-{_OCTAVES} to 2**{_OCTAVES} was found at which chi passes through 1")


def _brackets(excess: Callable[[float], float]) -> Iterator[tuple[float, float]]:
    """Nearest to 1 first."""
    grid = [2.0**power for power in range(-_OCTAVES, _OCTAVES + 1)]
    for low, high in sorted(pairwise(grid), key=lambda ends: max(ends[1], 1 / ends[0])):
        if isnan(excess(low)) != isnan(excess(high)):
            # The edge often lies just before the diagonal ceases to have a limit.
            low, beyond = (high, low) if isnan(excess(low)) else (low, high)
            for _ in range(20):
                high = sqrt(low * beyond)
                if excess(low) * excess(high) <= 0:
                    break
                low, beyond = (low, high) if isnan(excess(high)) else (high, beyond)
        if excess(low) * excess(high) <= 0:
            yield low, high
