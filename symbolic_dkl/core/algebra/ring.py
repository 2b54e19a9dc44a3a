"""Sums of products of powers, with rational coefficients and exponents.

Whoever introduces a power keeps one invariant, which makes the laws of exponents valid: a base with a
negative exponent is non-zero, and a base with a fractional exponent is non-negative.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from flint import fmpq_mpoly_ctx

from symbolic_dkl.core.enclosures.balls import exact, fraction
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.terms import MAX_BITS, Term, bits, order

Exponent = int | Fraction
Monomial = tuple[tuple[Term, Exponent], ...]
Poly = dict[Monomial, Fraction]
Powers = dict[Term, Exponent]
MAX_PRODUCTS = 60_000


def constant(value: Exponent) -> Poly:
    return {(): Fraction(value)} if value else {}


def rational(poly: Poly) -> Fraction | None:
    """The value of a polynomial that is a number."""
    return poly.get((), Fraction(0)) if len(poly) <= (() in poly) else None


def total(*polys: Poly) -> Poly:
    result: Poly = {}
    for poly in polys:
        for monomial, coefficient in poly.items():
            result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scaled(poly: Poly, factor: Exponent) -> Poly:
    return {monomial: coefficient * factor for monomial, coefficient in poly.items()} if factor else {}


def monomial_of(powers: Mapping[Term, Exponent]) -> Monomial:
    whole = ((base, int(e) if e.denominator == 1 else e) for base, e in powers.items() if e)
    return tuple(sorted(whole, key=lambda power: order(power[0])))


def in_order(poly: Poly) -> list[tuple[Monomial, Fraction]]:
    """The terms, highest degree first."""
    return sorted(poly.items(), key=lambda t: (-sum(e for _, e in t[0]), [(order(b), -e) for b, e in t[0]]))


def rational_gcd(values: Iterable[Exponent]) -> Fraction:
    numerators, denominators = zip(*((v.numerator, v.denominator) for v in values), strict=True)
    return Fraction(math.gcd(*numerators), math.lcm(*denominators))


class Ring:
    def __init__(self, spend: Callable[[int], None]) -> None:
        self.spend = spend
        # base**period is the polynomial, as for a sum (1) or for cos and Abs (2).
        self.reducible: dict[Term, tuple[int, Poly]] = {}

    def power_product(self, powers: Mapping[Term, Exponent], coefficient: Exponent = 1) -> Poly:
        kept: Powers = {}
        expansions: list[Poly] = []
        for base, exponent in powers.items():
            if base.value is not None:
                whole = math.floor(exponent)
                require(abs(whole) * (bits(base.value) - 1) <= MAX_BITS, "a number is too large")
                coefficient, exponent = coefficient * base.value**whole, exponent - whole
            elif base in self.reducible and exponent >= self.reducible[base][0]:
                period, poly = self.reducible[base]
                expansions.append(self.power(poly, int(exponent // period)))
                exponent %= period
            kept[base] = exponent
        return self.product({monomial_of(kept): Fraction(coefficient)} if coefficient else {}, *expansions)

    def product(self, first: Poly, *others: Poly) -> Poly:
        for other in others:
            require(len(first) * len(other) <= MAX_PRODUCTS, "the expansion is too large")
            self.spend(len(first) * len(other) // 8)
            first = total(*(self.times(m, c, n, d) for m, c in first.items() for n, d in other.items()))
        return first

    def times(self, left: Monomial, c: Fraction, right: Monomial, d: Fraction) -> Poly:
        if not left or not right:
            return {left or right: c * d}
        powers = dict(left)
        for base, exponent in right:
            powers[base] = powers.get(base, 0) + exponent
        return self.power_product(powers, c * d)

    def power(self, poly: Poly, n: int) -> Poly:
        if n <= 1:
            return poly if n else constant(1)
        require(max(map(bits, poly.values()), default=0) <= MAX_BITS, "a number is too large")
        half = self.power(poly, n // 2)
        require(max(map(bits, half.values()), default=0) <= MAX_BITS, "a number is too large")
        return self.product(half, half, *([poly] if n % 2 else []))

    def cleared(self, poly: Poly) -> tuple[Powers, Poly]:
        """Common powers, and the rest: a polynomial with no negative exponent and no common factor."""
        common: Powers = {}
        for _ in range(20):
            rows = [dict(monomial) for monomial in poly]
            bases = dict.fromkeys(base for row in rows for base in row)
            least = {base: low for base in bases if (low := min(row.get(base, 0) for row in rows))}
            if not least:
                return common, poly
            for base, low in least.items():
                common[base] = common.get(base, 0) + low
            lifted = ({**row, **{b: row.get(b, 0) - low for b, low in least.items()}} for row in rows)
            poly = total(*map(self.power_product, lifted, poly.values()))
        return common, poly

    def factors(self, poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
        """A cleared polynomial as a number times powers of others, irreducible where that is affordable."""
        if (value := rational(poly)) is not None:
            return value, []
        exponents: dict[Term, list[Exponent]] = {}
        for monomial in poly:
            for base, exponent in monomial:
                exponents.setdefault(base, []).append(exponent)
        units = {base: rational_gcd([*found, 1]) for base, found in exponents.items()}
        degree = max(sum(e / units[base] for base, e in monomial) for monomial in poly)
        if degree == 1 or degree > 40 or len(poly) > 300 or max(map(bits, poly.values())) > 5000:
            return Fraction(1), [(poly, 1)]
        self.spend(2 + len(poly) // 2)
        rows = {
            tuple(int(dict(m).get(b, 0) / u) for b, u in units.items()): exact(c) for m, c in poly.items()
        }
        number, found = fmpq_mpoly_ctx.get(("x", len(units))).from_dict(rows).factor()

        def back(row: Iterable[int]) -> Monomial:
            return monomial_of(
                {base: int(n) * unit for (base, unit), n in zip(units.items(), row, strict=True)}
            )

        polys = [({back(row): fraction(c) for row, c in f.to_dict().items()}, int(n)) for f, n in found]
        return fraction(number), polys
