"""Quotients, roots, logarithms and exponentials of polynomials, by their factors and those factors' signs."""

from collections.abc import Callable
from fractions import Fraction

from flint import fmpz

from symbolic_dkl.core.algebra.ring import (
    Exponent,
    Monomial,
    Poly,
    Powers,
    Ring,
    constant,
    in_order,
    monomial_of,
    rational,
    rational_gcd,
    scaled,
    total,
)
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.syntax.logic import ge, gt, le, lt
from symbolic_dkl.core.syntax.terms import FALSE, ONE, PI, TRUE, E, Term, add, call, mul, term


def atom(base: Term) -> Poly:
    return {((base, 1),): Fraction(1)}


def is_always_positive(base: Term) -> bool:
    return base in (E, PI) or base.op == "exp" or (base.value is not None and base.value > 0)


def _prime_powers(number: Fraction) -> Powers:
    """A positive rational as powers of small primes, and of whatever remains."""
    powers: Powers = {}
    for part, direction in ((number.numerator, 1), (number.denominator, -1)):
        for prime, count in fmpz(part).factor_smooth(16) if part > 1 else ():
            base = term(int(prime))
            powers[base] = powers.get(base, 0) + direction * int(count)
    return powers


class Field(Ring):
    def __init__(self, oracle: Callable[[Term], bool], spend: Callable[[int], None]) -> None:
        super().__init__(spend)
        self.oracle = oracle
        self.answers: dict[Term, bool] = {}
        # What each logarithm of a positive base, and each exponential, is of.
        self.logarithms: dict[Term, Term] = {}
        self.exponentials: dict[Term, Poly] = {E: constant(1)}

    @property
    def conditions(self) -> list[Term]:
        """What the results so far rest on."""
        return [condition for condition, granted in self.answers.items() if granted]

    def holds(self, condition: Term) -> bool:
        condition = settled(condition)
        if condition in (TRUE, FALSE):
            return condition is TRUE
        if condition not in self.answers:
            self.answers[condition] = self.oracle(condition)
        return self.answers[condition]

    def sign(self, base: Term, *, strict: bool) -> int:
        """1 or -1, or 0 when it is not known."""
        if is_always_positive(base) or (not strict and base.op in ("Abs", "norm")):
            return 1
        above, below = (gt, lt) if strict else (ge, le)
        return 1 if self.holds(above(base, 0)) else -1 if self.holds(below(base, 0)) else 0

    def base_for(self, poly: Poly) -> Term:
        """A term to stand for a polynomial as the base of a power."""
        base = self.expanded(poly)
        if poly != atom(base) and base.value is None:
            self.reducible[base] = (1, poly)
        return base

    def factored(self, poly: Poly) -> tuple[Fraction, Powers]:
        """A number and powers of bases. A base that is a sum is non-negative, if its sign is known."""
        powers, rest = self.cleared(poly)
        number, factors = self.factors(rest)
        for factor, count in factors:
            content = rational_gcd(factor.values()) * (1 if in_order(factor)[0][1] > 0 else -1)
            if self.sign(self.expanded(scaled(factor, 1 / content)), strict=False) < 0:
                content = -content
            base = self.base_for(scaled(factor, 1 / content))
            number, powers[base] = number * content**count, powers.get(base, 0) + count
        return number, {base: exponent for base, exponent in powers.items() if exponent}

    def inverse(self, nonzero: Poly) -> Poly:
        number, powers = self.factored(nonzero)
        # Contradictory conditions can call 0 non-zero; then any answer is right.
        return self.power_product({b: -e for b, e in powers.items()}, 1 / number) if number else {}

    def size_of(self, base: Term) -> Term:
        """A base that equals the absolute value of another."""
        poly = self.power_product({base: 1})
        if sign := self.sign(base, strict=False):
            return base if sign > 0 else self.base_for(scaled(poly, -1))
        size = call("Abs", base)
        self.reducible[size] = (2, self.power(poly, 2))
        return size

    def absolute(self, poly: Poly) -> Poly:
        number, powers = self.factored(poly)
        parts = []
        for base, exponent in powers.items():
            if exponent.denominator != 1 or exponent % 2 == 0:
                parts.append(self.power_product({base: exponent}))
            elif sign := self.sign(base, strict=False):
                parts.append(self.power_product({base: exponent}, sign))
            else:
                parts.append(self.power_product({base: exponent - 1, self.size_of(base): 1}))
        return self.product(constant(abs(number)), *parts)

    def nonnegative_factors(self, poly: Poly, *, positive: bool) -> Powers:
        """A non-negative polynomial, not the constant 0, as powers of bases that are each non-negative."""
        number, powers = self.factored(poly)
        odd = [base for base, e in powers.items() if e.denominator == 1 and e % 2]
        unsigned = [base for base in odd if not self.sign(base, strict=False)]
        if unsigned and not positive:
            # A factor that may vanish says nothing about the sign of the others.
            unsigned = [
                base for base, e in powers.items() if base in unsigned or not self.sign(base, strict=True)
            ]
        found = _prime_powers(abs(number)) if number else {}
        rest_sign = 1 if number > 0 else -1
        for base, exponent in powers.items():
            if base not in unsigned:
                size = base if exponent.denominator != 1 else self.size_of(base)
                found[size] = found.get(size, 0) + exponent
                rest_sign *= self.sign(base, strict=False) if base in odd else 1
        if not number or (rest_sign < 0 and not unsigned):
            return {self.opaque_size(poly): 1}
        if unsigned:
            rest = self.base_for(self.power_product({base: powers[base] for base in unsigned}, rest_sign))
            found[rest] = found.get(rest, 0) + 1
        return found

    def opaque_size(self, poly: Poly) -> Term:
        return call("Abs", self.expanded(poly))

    def root(self, poly: Poly, exponent: Fraction, *, positive: bool) -> Poly:
        """A fractional power of a non-negative polynomial; of a positive one if the exponent is negative."""
        if not poly:
            return {}
        factors = self.nonnegative_factors(poly, positive=positive)
        return self.power_product({base: e * exponent for base, e in factors.items()})

    def logarithm(self, positive: Poly) -> Poly:
        parts = []
        for base, exponent in self.nonnegative_factors(positive, positive=True).items():
            if base not in self.exponentials:
                self.logarithms[call("log", base)] = base
            parts.append(scaled(self.exponentials.get(base) or atom(call("log", base)), exponent))
        return total(*parts)

    def proper(self, monomial: Monomial, coefficient: Fraction) -> Poly:
        """A term divided out by a sum in its denominator, so that q/(q - 1) and 1 + 1/(q - 1) look alike."""
        powers = dict(monomial)
        for base, exponent in monomial:
            if base.op == "add" and base in self.reducible and exponent < 0 and exponent.denominator == 1:
                (leading, weight), *others = in_order(self.reducible[base][1])
                whole = all(
                    b.op == "var" and e == int(e) > 0 for m, _ in (others + [(leading, 0)]) for b, e in m
                )
                if whole and all(powers.get(b, 0) >= e for b, e in leading):
                    quotient = {**powers, **{b: powers[b] - e for b, e in leading}}
                    cancelled = self.power_product({**quotient, base: exponent + 1}, coefficient / weight)
                    remainder = self.product(
                        self.power_product(quotient, -coefficient / weight), dict(others)
                    )
                    parts = total(cancelled, remainder)
                    return total(*map(self.proper, parts, parts.values()))
        return {monomial: coefficient}

    def exponential(self, poly: Poly) -> Poly:
        powers: Powers = {}
        for monomial, coefficient in total(*map(self.proper, poly, poly.values())).items():
            argument = self.expanded({monomial: Fraction(1)})
            base = self.logarithms.get(argument) if abs(coefficient) <= 5000 else None
            if base is None:
                base = call("exp", argument) if monomial else E
                self.exponentials[base] = {monomial: Fraction(1)}
            powers[base] = powers.get(base, 0) + coefficient
        return self.power_product(powers)

    def expanded(self, poly: Poly) -> Term:
        return add(*(self.written(coefficient, monomial) for monomial, coefficient in in_order(poly)))

    def argument(self, poly: Poly) -> Term:
        """The form for the argument of a function: equal rational functions get the same one."""
        divides_by_sum = any(e < 0 and base in self.reducible for monomial in poly for base, e in monomial)
        return self.together(poly) if divides_by_sum else self.expanded(poly)

    def together(self, poly: Poly) -> Term:
        number, powers = self.factored(poly)
        below = {b: e for b, e in powers.items() if e < 0 and b not in self.exponentials}
        top = self.power_product({b: e for b, e in powers.items() if b not in below}, number)
        if len(top) == 1:
            return self.written(number, monomial_of(powers))
        bottom = self.written(Fraction(1), monomial_of({base: -e for base, e in below.items()}))
        return self.expanded(top) / bottom if top and below else self.expanded(top)

    def written(self, coefficient: Fraction, monomial: Monomial) -> Term:
        above = [term(abs(coefficient.numerator))] if abs(coefficient.numerator) != 1 else []
        below = [term(coefficient.denominator)] if coefficient.denominator != 1 else []
        for base, exponent in monomial:
            if base not in self.exponentials:
                (above if exponent > 0 else below).extend(_powers_of(base, max(exponent, -exponent)))
        growth = total(*(scaled(self.exponentials[b], e) for b, e in monomial if b in self.exponentials))
        if growth:
            above.append(E if rational(growth) == 1 else call("exp", self.argument(growth)))
        size = mul(*above) / mul(*below) if below else mul(*above) if above else ONE
        return -size if coefficient < 0 else size


def _powers_of(base: Term, exponent: Exponent) -> list[Term]:
    """A positive power, with its fractional part as a power of one root."""
    whole, part = divmod(Fraction(exponent), 1)
    root = call("sqrt", base) if part.denominator == 2 else base ** Fraction(1, part.denominator)
    if part.denominator > 12:
        return [base**exponent]
    return [b if n == 1 else b**n for b, n in ((base, whole), (root, part.numerator)) if n]
