"""Rational functions of an index, whose coefficients may hold any terms that are free of it."""

from __future__ import annotations

import math
from fractions import Fraction

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symbolic_dkl.core.enclosures.balls import exact, fraction
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, term
from symbolic_dkl.prover.engine.chain import Stuck, insist
from symbolic_dkl.prover.engine.monomials import power, quotient
from symbolic_dkl.prover.engine.shapes import times

_RING = fmpq_mpoly_ctx.get(("x", 14), "lex")
_GENERATORS = _RING.gens()
MAX_DEGREE = 40
_MAX_MONOMIALS = 2000


class Ratio:
    """A quotient of polynomials in lowest terms. The first generator is the index."""

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> None:
        bottom = _RING.constant(1) if bottom is None else bottom
        insist(not bottom.is_zero() and len(top) + len(bottom) < _MAX_MONOMIALS)
        common = top.gcd(bottom) * bottom.leading_coefficient()
        self.top, self.bottom = top / common, bottom / common

    def __add__(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, n: int) -> Ratio:
        insist(abs(n) <= MAX_DEGREE and max(len(self.top), len(self.bottom)) ** min(abs(n), 8) < 10**6)
        return Ratio(self.top**n, self.bottom**n) if n >= 0 else Ratio(self.bottom**-n, self.top**-n)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    @property
    def value(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_constant()):
            return None
        return fraction(self.top.leading_coefficient()) if self else Fraction(0)

    @property
    def integer(self) -> int | None:
        return None if self.value is None or self.value.denominator != 1 else int(self.value)

    @property
    def is_polynomial(self) -> bool:
        return int(self.bottom.degrees()[0]) <= 0

    @property
    def degree(self) -> int:
        return int(self.top.degrees()[0] - self.bottom.degrees()[0])

    @property
    def is_constant(self) -> bool:
        return self.is_polynomial and self.degree <= 0

    @property
    def denominator(self) -> Ratio:
        return Ratio(self.bottom)

    def at(self, index: Ratio) -> Ratio:
        """With a polynomial for the index."""
        images = (index.top, *_GENERATORS[1:])
        return Ratio(self.top.compose(*images), self.bottom.compose(*images))

    def shifted(self, steps: int) -> Ratio:
        return self.at(INDEX + constant(steps))

    def coefficient(self, power: int) -> Ratio:
        """Of a polynomial in the index."""
        insist(self.is_polynomial)
        monomials = {(0, *key[1:]): c for key, c in self.top.terms() if key[0] == power}
        return Ratio(_RING.from_dict(monomials), self.bottom)

    def factored(self) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        (top_unit, above), (bottom_unit, below) = self.top.factor(), self.bottom.factor()
        factors = [(Ratio(f), int(e)) for f, e in above] + [(Ratio(f), -int(e)) for f, e in below]
        return fraction(top_unit / bottom_unit), factors

    def factors(self) -> list[tuple[Ratio, int]]:
        """The irreducible factors that hold the index, with their powers."""
        return [(factor, power) for factor, power in self.factored()[1] if not factor.is_constant]

    def varying_part(self) -> Ratio:
        return product([factor**e for factor, e in self.factors()])

    def root(self) -> Ratio:
        """Of a linear polynomial."""
        insist(self.degree == 1)
        return -self.coefficient(0) / self.coefficient(1)


def constant(value: Fraction | int) -> Ratio:
    return Ratio(_RING.constant(exact(value)))


INDEX, NIL, UNIT = Ratio(_GENERATORS[0]), constant(0), constant(1)


def product(ratios: list[Ratio]) -> Ratio:
    return math.prod(ratios, start=UNIT)


class Field:
    """Which term each generator stands for."""

    def __init__(self, index: Term) -> None:
        self.index, self.atoms = index, [index]

    def read(self, node: Term) -> Ratio:
        if node.value is not None:
            return constant(node.value)
        match node.op, node.args:
            case "add", parts:
                return sum(map(self.read, parts), NIL)
            case "mul", parts:
                return product([*map(self.read, parts)])
            case "neg", (part,):
                return -self.read(part)
            case "div", (top, bottom):
                return self.read(top) / self.read(bottom)
            case "pow", (base, Term(value=Fraction(denominator=1, numerator=n))) if abs(n) <= MAX_DEGREE:
                return self.read(base) ** n
        if node not in self.atoms:
            if self.index in node.free or len(self.atoms) == len(_GENERATORS):
                raise Stuck
            self.atoms.append(node)
        return Ratio(_GENERATORS[self.atoms.index(node)])

    def linear(self, node: Term) -> tuple[Ratio, Ratio]:
        """The slope and the intercept."""
        line = self.read(node)
        insist(line.degree <= 1)
        return line.coefficient(1), line.coefficient(0)

    def write(self, ratio: Ratio) -> Term:
        if not ratio:
            return ZERO
        unit, factors = ratio.factored()
        return quotient([(term(unit), 1), *((self._polynomial(f.top), e) for f, e in factors)])

    def write_expanded(self, ratio: Ratio) -> Term:
        return self._polynomial(ratio.top) if ratio.bottom.is_one() else self.write(ratio)

    def _polynomial(self, polynomial: fmpq_mpoly) -> Term:
        monomials = []
        for exponents, c in polynomial.terms():
            powers = [power(atom, int(e)) for atom, e in zip(self.atoms, exponents, strict=False) if e]
            monomials.append(times(fraction(c), *powers))
        return add(*monomials)
