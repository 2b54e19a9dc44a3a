"""Coefficients: rationals, irrational constants that remember their formula, and balls."""

from __future__ import annotations

from functools import cached_property
from typing import TypeAlias

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, dyadic, fraction
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import Term, add, mul, substitute, term, var

U, V = var("u"), var("v")


class Constant:
    """A closed term with its enclosure. Few are ever needed as terms, so these are built on demand."""

    def __init__(self, ball: arb, formula: Term | str, *parts: Constant | fmpq) -> None:
        self.ball, self.formula, self.parts = ball, formula, parts

    @cached_property
    def term(self) -> Term:
        parts = [term_of(part) for part in self.parts]
        if isinstance(self.formula, Term):
            return substitute(self.formula, dict(zip((U, V), parts, strict=False)))
        return (add if self.formula == "add" else mul)(*parts)

    def __add__(self, other: Coefficient) -> Coefficient:
        if isinstance(other, arb):
            return self.ball + other
        return self if other == 0 else Constant(self.ball + enclosure(other), "add", self, other)

    def __mul__(self, other: Coefficient) -> Coefficient:
        if isinstance(other, arb):
            return self.ball * other
        if other == 0 or other == 1:
            return self if other == 1 else fmpq(0)
        return Constant(self.ball * enclosure(other), "mul", self, other)

    __radd__, __rmul__ = __add__, __mul__


Coefficient: TypeAlias = Constant | fmpq | arb


def enclosure(value: Coefficient) -> Number:
    return value.ball if isinstance(value, Constant) else value


def term_of(value: Constant | fmpq) -> Term:
    return value.term if isinstance(value, Constant) else term(fraction(value))


class Constants:
    """Exact arithmetic. That a constant is the rational it seems to be is noted as a condition."""

    def __init__(self) -> None:
        self.conditions: dict[Term, None] = {}

    def assume(self, value: Constant, guess: fmpq) -> fmpq:
        self.conditions[eq(value.term, term_of(guess))] = None
        return guess

    def settled(self, value: Coefficient) -> Coefficient:
        if isinstance(value, Constant) and value.ball.contains(0):
            return self.assume(value, fmpq(0))
        return value

    def rational(self, value: Coefficient) -> fmpq:
        if isinstance(value, Constant) and (middle := dyadic(value.ball)) is not None:
            guess = fmpq(*fraction(middle).limit_denominator(1000).as_integer_ratio())
            if value.ball.overlaps(arb(guess)):
                return self.assume(value, guess)
        if not isinstance(value, fmpq):
            raise NoValue
        return value

    def value(self, formula: Term, *args: Coefficient) -> Coefficient:
        """A formula in u and v, or a closed one, at these arguments."""
        number = Evaluator(dict(zip((U, V), map(enclosure, args), strict=False)), [1000]).value(formula)
        if any(isinstance(arg, arb) for arg in args):
            return arb(number)
        if isinstance(number, fmpq):
            return number
        constant = Constant(number, formula, *args)
        whole = number.unique_fmpz() if abs(number) < 1000 else None
        return constant if whole is None else self.assume(constant, fmpq(whole))

    def power(self, base: Coefficient, exponent: Coefficient) -> Coefficient:
        return base if isinstance(base, fmpq) and base == 1 else self.value(U**V, base, exponent)


def upper(ball: arb) -> fmpq:
    if (end := dyadic(ball.upper())) is None:
        raise NoValue
    return end
