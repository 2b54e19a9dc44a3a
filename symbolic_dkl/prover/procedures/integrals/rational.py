"""Antiderivatives of rational functions, and of powers of a quadratic times a polynomial."""

import math
from fractions import Fraction
from itertools import zip_longest

from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call
from symbolic_dkl.prover.engine.chain import Stuck
from symbolic_dkl.prover.engine.monomials import power, whole
from symbolic_dkl.prover.engine.shapes import plus, times
from symbolic_dkl.prover.procedures.integrals.monomials import Algebra, Monomial, Polynomial

HALF = Fraction(1, 2)


def log_of_size(value: Term) -> Term:
    return call("log", call("Abs", value))


class Rational(Algebra):
    def multiply(self, *factors: Polynomial) -> Polynomial:
        result = [ONE]
        for factor in factors:
            sums = [ZERO] * (len(result) + len(factor))
            for i, a in enumerate(result):
                for j, b in enumerate(factor):
                    sums[i + j] = plus(sums[i + j], times(a, b))
            result = self.trimmed(sums)
        return result

    def subtract(self, left: Polynomial, right: Polynomial) -> Polynomial:
        return self.trimmed([a - b for a, b in zip_longest(left, right, fillvalue=ZERO)])

    def divide(self, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
        rest, quotient = list(top), []
        while len(rest) >= len(bottom):
            self.context.spend(len(bottom))
            quotient.append(self.over(rest.pop(), bottom[-1]))
            for place, coefficient in enumerate(bottom[:-1], len(rest) - len(bottom) + 1):
                rest[place] = plus(rest[place], times(-1, quotient[-1], coefficient))
        return quotient[::-1], self.trimmed(rest)

    def root(self, constant: Term, degree: int = 2) -> Term:
        return self.tidy(power(constant, Fraction(1, degree)))

    def irreducible(self, polynomial: Polynomial) -> tuple[Term, list[Polynomial]]:
        """A constant, and factors of degree 1 or 2 with repetition."""
        if len(polynomial) <= 2:
            return ONE, [polynomial]
        factored = self.factors(self.context.simplified(self.written(polynomial), "factored")[0])
        weight, found = factored.weight, []
        for base, exponent in factored.powers.items():
            factor = self.polynomial(base)
            if not factor or (whole(exponent) or 0) < 1:
                raise Stuck
            count = whole(exponent) or 0
            if len(factor) > 3:
                weight = times(weight, power(factor[-1], count))
                found += self.by_radicals([self.over(c, factor[-1]) for c in factor]) * count
            else:
                found += [factor] * count
        return weight, found

    def by_radicals(self, monic: Polynomial) -> list[Polynomial]:
        match [c if c is not ZERO else None for c in monic]:
            case [Term() as c, None, None, _]:
                r = self.tidy(self.sign(c) * self.root(self.sign(c) * c, 3))
                return [[r, ONE], self.trimmed([r**2, -r, ONE])]
            case [Term() as q, None, _, None, _]:
                p = monic[2]
                if self.sign(self.tidy(p**2 - 4 * q)) > 0:
                    return [self.trimmed([(p + s * self.root(p**2 - 4 * q)) / 2, ZERO, ONE]) for s in (1, -1)]
                return [
                    self.trimmed([self.root(q), s * self.root(2 * self.root(q) - p), ONE]) for s in (1, -1)
                ]
        raise Stuck

    def rational(self, f: Monomial) -> Term | None:
        """Partial fractions."""
        parts = [(self.polynomial(base), whole(exponent)) for base, exponent in f.powers.items()]
        if not all(polynomial and n is not None and abs(n) <= 24 for polynomial, n in parts):
            return None
        if all((n or 0) > 0 for _, n in parts):
            return None
        top, weight = [ONE], f.weight
        bottom: list[Polynomial] = []
        for polynomial, n in ((polynomial, n) for polynomial, n in parts if polynomial and n):
            if n > 0:
                top = self.multiply(top, *[polynomial] * n)
                continue
            constant, factors = self.irreducible(polynomial)
            weight = times(weight, power(constant, n))
            for factor in factors * -n:
                twin = next((other for other in bottom if self.proportional(factor, other)), factor)
                weight = times(weight, ONE if twin is factor else self.over(twin[-1], factor[-1]))
                bottom.append(twin)
        pieces = []
        while bottom:
            factor, count = bottom[0], bottom.count(bottom[0])
            others = self.multiply(*(other for other in bottom if other != factor))
            share = self.divide(self.multiply(top, self.inverse(others, factor)), factor)[1]
            pieces.append(self.times_power(share, factor, Fraction(-count)))
            top = self.divide(self.subtract(top, self.multiply(share, others)), factor)[0]
            bottom = bottom[1:]
        return times(weight, plus(*pieces, self.written([ZERO, *(c / (n + 1) for n, c in enumerate(top))])))

    def proportional(self, p: Polynomial, q: Polynomial) -> bool:
        return len(p) == len(q) and not self.trimmed(
            [a * q[-1] - b * p[-1] for a, b in zip(p, q, strict=True)]
        )

    def inverse(self, value: Polynomial, modulus: Polynomial) -> Polynomial:
        rest = self.divide(value, modulus)[1]
        if len(rest) < 2:
            return [self.over(1, rest[0] if rest else ZERO)]
        (r0, r1), (c, b, a) = rest, modulus
        norm = self.tidy(a * r0**2 - b * r0 * r1 + c * r1**2)
        return [self.over(a * r0 - b * r1, norm), self.over(-a * r1, norm)]

    def shifted(self, polynomial: Polynomial, shift: Term) -> Polynomial:
        """Its coefficients in powers of x + shift."""
        pairs = list(enumerate(polynomial))
        return self.trimmed(
            [plus(*(times(math.comb(n, k), c, power(-shift, n - k)) for n, c in pairs[k:])) for k, _ in pairs]
        )

    def times_power(self, top: Polynomial, base: Polynomial, r: Fraction) -> Term:
        """The antiderivative of top*base**r, for a linear or quadratic base and a multiple r of 1/2."""
        if len(base) == 2:
            return self.times_linear_power(top, base, times(r))
        shift = self.over(base[1] / 2, base[2])
        square = _Square(self, base, shift)
        return plus(
            *(times(c, square.moment(n, r)) for n, c in enumerate(self.shifted(top, shift)) if c is not ZERO)
        )

    def times_linear_power(self, top: Polynomial, base: Polynomial, exponent: Term) -> Term:
        line, pieces = self.written(base), []
        for n, c in enumerate(self.shifted(top, self.over(*base))):
            if c is not ZERO:
                raised, weight = self.tidy(exponent + (n + 1)), self.over(c, power(base[1], n + 1))
                logarithmic = self.is_zero(raised)
                pieces.append(
                    times(
                        weight,
                        log_of_size(line)
                        if logarithmic
                        else times(self.over(1, raised), power(line, raised)),
                    )
                )
        return plus(*pieces)


class _Square:
    """A quadratic written as a*y**2 + d."""

    def __init__(self, algebra: Rational, quadratic: Polynomial, shift: Term) -> None:
        self.algebra, self.whole, self.y = algebra, algebra.written(quadratic), plus(algebra.x, shift)
        self.a, self.d = quadratic[2], algebra.tidy(quadratic[0] - quadratic[2] * shift**2)

    def moment(self, n: int, r: Fraction) -> Term:
        """The antiderivative of y**n*(a*y**2 + d)**r."""
        self.algebra.context.spend(2)
        over, y, a, d, quadratic = self.algebra.over, self.y, self.a, self.d, self.whole
        if n >= 2:
            return times(over(1, a), self.moment(n - 2, r + 1) - times(d, self.moment(n - 2, r)))
        if n == 1:
            return times(
                over(HALF, a), log_of_size(quadratic) if r == -1 else power(quadratic, r + 1) / (r + 1)
            )
        if r == 0:
            return y
        if self.algebra.is_zero(d):
            return times(y, power(quadratic, r), 1 / (2 * r + 1)) if r != -HALF else self.inverse_root()
        if r > 0:
            return times(1 / (2 * r + 1), y * power(quadratic, r) + times(2 * r, d, self.moment(0, r - 1)))
        if r < -1:
            lower = times(2 * r + 3, self.moment(0, r + 1)) if r != -3 * HALF else ZERO
            return times(over(HALF / (r + 1), d), lower - y * power(quadratic, r + 1))
        return self.reciprocal() if r == -1 else self.inverse_root()

    def reciprocal(self) -> Term:
        algebra, y = self.algebra, self.y
        sign = algebra.sign(algebra.tidy(self.a * self.d))
        root = algebra.root(sign * self.a * self.d)
        if sign > 0:
            return times(algebra.over(1, root), call("atan", times(algebra.over(self.a, root), y)))
        return times(
            algebra.over(HALF, root), log_of_size(self.a * y - root) - log_of_size(self.a * y + root)
        )

    def inverse_root(self) -> Term:
        algebra, y = self.algebra, self.y
        sign = algebra.sign(self.a)
        root = algebra.root(sign * self.a)
        if sign > 0:
            return times(algebra.over(1, root), log_of_size(times(root, y) + call("sqrt", self.whole)))
        return times(algebra.over(1, root), call("asin", times(algebra.over(root, algebra.root(self.d)), y)))
