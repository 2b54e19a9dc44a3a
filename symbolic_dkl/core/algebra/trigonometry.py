"""Sines and cosines as polynomials in those of one smallest angle."""

import math
from fractions import Fraction

from symbolic_dkl.core.algebra.field import Field, atom
from symbolic_dkl.core.algebra.ring import Monomial, Poly, constant, rational_gcd, scaled, total
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import PI, Term, call, term

Rotation = tuple[Poly, Poly]
MAX_MULTIPLE = 12
HALF = Fraction(1, 2)
# sin(turn*pi)**2, for the turns of the first quadrant where it is rational.
SQUARED_SINES = {
    Fraction(*turn): Fraction(quarters, 4)
    for quarters, turn in enumerate([(0, 1), (1, 6), (1, 4), (1, 3), (1, 2)])
}


class SmallerAngle(Exception):
    """An angle was met that earlier ones should have been written in: start again."""


class Trigonometry(Field):
    units: dict[Monomial, Fraction]
    # The sine and cosine of each inverse function's value.
    inverse_angles: dict[Term, Rotation]

    def rotation(self, angle: Poly) -> Rotation:
        """The sine and the cosine."""
        result: Rotation = ({}, constant(1))
        for monomial, multiple in angle.items():
            result = self.compose(result, self.simple_rotation(monomial, multiple))
        return result

    def compose(self, first: Rotation, second: Rotation) -> Rotation:
        (s, c), (t, d) = first, second
        sine = total(self.product(s, d), self.product(c, t))
        return sine, total(self.product(c, d), scaled(self.product(s, t), -1))

    def simple_rotation(self, monomial: Monomial, multiple: Fraction) -> Rotation:
        if monomial == ((PI, 1),):
            return self.sine_of_turn(multiple), self.sine_of_turn(multiple + HALF)
        turns = self.expanded({tuple(power for power in monomial if power != (PI, 1)): Fraction(1)})
        if (PI, 1) in monomial and turns.sort is Sort.INTEGER and multiple.denominator == 1:
            return {}, self.alternation(turns) if multiple % 2 else constant(1)
        old = self.units.setdefault(monomial, Fraction(1) if multiple.denominator == 1 else abs(multiple))
        unit = rational_gcd([old, multiple])
        if max(old, abs(multiple)) > MAX_MULTIPLE * unit:
            unit = abs(multiple)
        elif unit != old:
            self.units[monomial] = unit
            raise SmallerAngle
        sine, cosine = self.unit_rotation(self.argument({monomial: unit}))
        step = (sine if multiple > 0 else scaled(sine, -1)), cosine
        result = step
        for _ in range(int(abs(multiple) / unit) - 1):
            result = self.compose(result, step)
        return result

    def unit_rotation(self, angle: Term) -> Rotation:
        if angle in self.inverse_angles:
            return self.inverse_angles[angle]
        sine, cosine = atom(call("sin", angle)), call("cos", angle)
        self.reducible[cosine] = (2, total(constant(1), scaled(self.power(sine, 2), -1)))
        return sine, atom(cosine)

    def alternation(self, integer: Term) -> Poly:
        """(-1)**integer."""
        sign = term(-1) ** integer
        self.reducible[sign] = (2, constant(1))
        return atom(sign)

    def sine_of_turn(self, turn: Fraction) -> Poly:
        half_turns = math.floor(turn)
        turn = min(turn - half_turns, 1 + half_turns - turn)
        if turn in SQUARED_SINES:
            size = self.root(constant(SQUARED_SINES[turn]), HALF, positive=False)
        elif turn < HALF / 2:
            size = self.unit_rotation(self.expanded(scaled(atom(PI), turn)))[0]
        else:
            size = self.unit_rotation(self.expanded(scaled(atom(PI), HALF - turn)))[1]
        return scaled(size, -1 if half_turns % 2 else 1)

    def inverse_angle(self, op: str, value: Poly) -> Poly:
        """asin, within its domain, or atan."""
        square = self.power(value, 2)
        one_plus = total(constant(1), square if op == "atan" else scaled(square, -1))
        is_radical = len(value) <= 1 and all(base.value for monomial in value for base, _ in monomial)
        for turn, squared_sine in SQUARED_SINES.items():
            wanted = scaled(one_plus, squared_sine) if op == "atan" else constant(squared_sine)
            if is_radical and square == wanted:
                return scaled(atom(PI), turn if all(c > 0 for c in value.values()) else -turn)
        angle = call(op, self.argument(value))
        if op == "asin":
            self.inverse_angles[angle] = value, self.root(one_plus, HALF, positive=False)
        else:
            cosine = self.root(one_plus, -HALF, positive=True)
            self.inverse_angles[angle] = self.product(value, cosine), cosine
        return atom(angle)
