"""Where repeating a block takes the diagonal, and the slope chi there (Poole et al. 2016)."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np
import sympy
from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, exact, precision, sign
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, OO, ZERO, Term, term
from symbolic_dkl.kernels.decimals import decimal_or_zero
from symbolic_dkl.kernels.depth import analyse
from symbolic_dkl.kernels.depth.blocks import exact_diagonal, has_symbolic_depth, repeated_block
from symbolic_dkl.kernels.depth.orbits import DECADES, NoLimit, settling_point
from symbolic_dkl.kernels.gram.diagonals import diagonals
from symbolic_dkl.kernels.recursion import has_integral
from symbolic_dkl.kernels.slopes import slope
from symbolic_dkl.kernels.spec import (
    UNIT,
    A,
    Ard,
    FromInput,
    Ntk,
    Spec,
    Stack,
    contains,
    joined,
    symbols,
    with_children,
)
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.kernels.validity.forms import a, expression
from symbolic_dkl.kernels.values import enclose_diagonal
from symbolic_dkl.language.sympy_terms import from_sympy

DIGITS, BITS = 12, 128
Regime = Literal["ordered", "critical", "chaotic"]
_REGIMES: Mapping[int, Regime] = {-1: "ordered", 0: "critical", 1: "chaotic"}
# A formula, or a ball where none is known.
Quantity = Term | Number


@dataclass(frozen=True)
class Limit:
    """Numbers are claim text: exact, or decimals within one unit of their last digit."""

    diagonal: str
    chi: str
    regime: Regime

    def to_json(self) -> dict[str, str]:
        return asdict(self)


def limit(spec: Spec) -> Limit:
    """The limit of repeating the spec on unit inputs. If there is none, a `ClaimError` says why.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> limit(parse_spec("4/5*arccos(1) + 1/10"))
    Limit(diagonal='1/2', chi='4/5', regime='ordered')
    """
    try:
        block = Block(spec)
        with precision(BITS):
            square, chi = block.settled()
            if (side := compared_with_one(chi)) is None:
                raise NoLimit("chi is too close to 1 to tell on which side it lies")
            return Limit(_written(square), _written(chi), _REGIMES[side])
    except NoValue:
        raise NoLimit(f"no limit: it could not be enclosed to {DIGITS} digits") from None
    except ClaimError as error:
        raise NoLimit(f"no limit: {error}") from None


def compared_with_one(chi: Quantity) -> int | None:
    return 1 if chi is OO else sign(_number(chi) - 1)


class Block:
    """What is repeated, as maps of the diagonal q that it receives."""

    def __init__(self, spec: Spec) -> None:
        if contains(spec, Ard, Ntk):
            raise NoLimit(
                "ard and ntk are not blocks that can be repeated; derive the block inside by itself"
            )
        if (block := repeated_block(spec) if has_symbolic_depth(spec) else spec) is None:
            raise NoLimit("derive the block that is repeated, by itself")
        self.spec, self.diagonal = block, _on_unit_inputs(block)

    @cached_property
    def slope(self) -> Spec | None:
        """None if it is infinite."""
        try:
            return _on_unit_inputs(slope(self.spec))
        except ClaimError:
            if analyse(self.spec).lipschitz == "oo":
                return None
            raise

    @cached_property
    def line(self) -> tuple[Term, Term] | None:
        """m and c, if the new diagonal is m*q + c."""
        if (formula := exact_diagonal(self.diagonal, A)) is None:
            return None
        q = sympy.Dummy(positive=True)
        written = expression(formula).subs(a, q)
        rate = written.diff(q)
        return None if rate.has(q) else (from_sympy(rate), from_sympy(sympy.expand(written - rate * q)))

    def estimate(self, point: Mapping[Term, float]) -> float:
        """chi at these values of the symbols, in float64."""
        square = settling_point(lambda q: diagonals(self.diagonal, q, point))
        return (
            np.inf if self.slope is None else float(diagonals(self.slope, [square or 1e-100], point).value[0])
        )

    def settled(self) -> tuple[Quantity, Quantity]:
        """The limit of the diagonal, and chi."""
        if free := symbols(self.spec):
            raise NoLimit(f"it needs a number for {', '.join(map(str, free))}")
        if validity(self.spec).verdict != "proved":
            raise NoLimit("it rests on a proof of validity")
        square = self.on_a_line() or self.searched()
        if self.slope is None:
            if square is ZERO:
                raise NoLimit("the diagonal tends to 0, where the slope is undefined")
            return square, OO
        chi = exact_diagonal(self.slope, square if isinstance(square, Term) else A)
        if chi is not None and not chi.free:
            return square, chi
        if isinstance(square, arb) and has_integral(self.slope):
            # Quadrature cannot place a kink in a ball. This one is 2**-72 wide, so its ends stand for it.
            low, high = (arb(enclose_diagonal(self.slope, end)) for end in (square.lower(), square.upper()))
            return square, low.union(high)
        return square, enclose_diagonal(self.slope, _number(square))

    def on_a_line(self) -> Term | None:
        if self.line is None:
            return None
        rate, offset = self.line
        if from_sympy(expression(rate + offset)) is ONE:
            return ONE
        if _number(rate) >= 1:
            raise NoLimit("the diagonal grows without bound")
        return from_sympy(expression(offset / (1 - rate))) if abs(_number(rate)) < 1 else None

    def searched(self) -> Quantity:
        near = settling_point(lambda q: diagonals(self.diagonal, q, {}))
        simple = Fraction(near).limit_denominator(1000)
        if abs(simple - near) <= 1e-6 * near and exact_diagonal(self.diagonal, term(simple)) is term(simple):
            # If 0 repels, there is another fixed point below the range of the search.
            origin = exact_diagonal(self.slope, ZERO) if self.slope and not near else None
            if origin is None or compared_with_one(origin) != 1:
                return term(simple)
        if not near:
            raise NoLimit(f"the diagonal falls below 1e-{DECADES}, where it is not followed")
        return self.bracketed(exact(Fraction(near)))

    def bracketed(self, near: fmpq) -> arb:
        """A fixed point, by the secant rule and then a change of sign."""

        def gap(q: arb) -> arb:
            return arb(enclose_diagonal(self.diagonal, q) - q)

        x, y = arb(near).mid(), (near * (1 + arb(2) ** -40)).mid()
        at_x = gap(x)
        for _ in range(6):
            at_y = gap(y)
            if not abs(at_y - at_x) > 0:
                break
            x, at_x, y = y, at_y, (y - at_y * (y - x) / (at_y - at_x)).mid()
            if abs(y - x) < y * arb(2) ** -56:
                break
        low, high = ((y * (1 + side * arb(2) ** -72)).mid() for side in (-1, 1))
        if not gap(low) > 0 > gap(high):
            raise NoValue
        return low.union(high)


def _on_unit_inputs(spec: Spec) -> Spec:
    """On the diagonal, a branch that reads the input receives the constant 1."""
    inside = with_children(spec, _on_unit_inputs)
    return joined(Stack, UNIT, inside.spec) if isinstance(inside, FromInput) else inside


def _number(quantity: Quantity) -> Number:
    return Evaluator({}).value(quantity) if isinstance(quantity, Term) else quantity


def _written(quantity: Quantity) -> str:
    if isinstance(quantity, fmpq) or (isinstance(quantity, Term) and quantity.size <= 16):
        return str(quantity)
    return decimal_or_zero(_number(quantity), DIGITS, DIGITS)
