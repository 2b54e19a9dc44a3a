"""Sums of monomials, cut off after some terms, with all that is cut off enclosed in the last."""

from collections.abc import Iterable, Sequence

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, sign
from symbolic_dkl.core.enclosures.taylor import taylor_coefficients
from symbolic_dkl.core.expansions.constants import Coefficient, Constants, U, enclosure
from symbolic_dkl.core.expansions.monomials import Monomial, Monomials
from symbolic_dkl.core.syntax.terms import Term

# The dominant term first. Only the last coefficient may be a ball, and none is the rational 0.
Expansion = list[tuple[Monomial, Coefficient]]


class Arithmetic:
    def __init__(self, radius: fmpq, length: int) -> None:
        self.length = length
        self.constants = Constants()
        self.monomials = Monomials(radius, self.constants)
        self.one = self.monomials.one
        # How many terms were gathered, for a caller that counts its work.
        self.work = 0

    def gather(self, terms: Iterable[tuple[Monomial, Coefficient]]) -> Expansion:
        sums: dict[Monomial, Coefficient] = {}
        for monomial, c in terms:
            sums[monomial] = sums[monomial] + c if monomial in sums else c
            self.work += 1
        result: Expansion = []
        for monomial in sorted(sums, key=lambda m: m.growth, reverse=True):
            c = sums[monomial]
            if result and isinstance(result[-1][1], arb):
                last, rest = result[-1]
                result[-1] = last, rest + enclosure(c) * self.monomials.ratio(monomial, last)
            elif len(result) == self.length and c != 0:
                result.append((monomial, arb(enclosure(c))))
            elif isinstance(c := self.constants.settled(c), arb) or c != 0:
                result.append((monomial, c))
        if result and not arb(enclosure(result[-1][1])).is_finite():
            raise NoValue
        return result

    def constant(self, c: Coefficient) -> Expansion:
        return self.gather([(self.one, c)])

    def plus(self, *parts: Expansion) -> Expansion:
        return self.gather(term for part in parts for term in part)

    def times(self, u: Expansion, v: Expansion) -> Expansion:
        product = self.monomials.product
        return self.gather((product(a, b), c * d) for a, c in u for b, d in v)

    def scaled(self, u: Expansion, factor: Coefficient) -> Expansion:
        return self.times(u, [(self.one, factor)])

    def minus(self, u: Expansion, v: Expansion) -> Expansion:
        return self.plus(u, self.scaled(v, fmpq(-1)))

    def values(self, u: Expansion, unit: Monomial) -> arb:
        """Every value of u/unit."""
        return sum((enclosure(c) * self.monomials.ratio(m, unit) for m, c in u), arb(0))

    def sign(self, u: Expansion) -> int:
        """The sign that u has throughout."""
        found = sign(self.values(u, u[0][0])) if u else 0
        if found is None:
            raise NoValue
        return found

    def split(self, u: Expansion) -> tuple[Expansion, Coefficient, Expansion]:
        """The terms that grow, the constant, and the terms that vanish."""
        large = [term for term in u if term[0].growth > self.one.growth]
        small = [term for term in u[len(large) :] if term[0] is not self.one]
        return large, dict(u).get(self.one, fmpq(0)), small

    def relative(self, u: Expansion) -> tuple[Monomial, Coefficient, Expansion]:
        """M, c and h such that u = c*M*(1 + h), with c not zero."""
        if not u or not sign(enclosure(u[0][1])):
            raise NoValue
        monomial, c = u[0]
        inverse = self.monomials.power(monomial, fmpq(-1)), self.constants.power(c, fmpq(-1))
        return monomial, c, self.times(u[1:], [inverse])

    def series(self, f: Term, centre: Coefficient, h: Expansion, first: Sequence[Coefficient]) -> Expansion:
        """f(centre + h) by Taylor's theorem, from the first coefficients of f(u) at the centre."""
        if not h:
            return self.constant(first[0])
        between = enclosure(centre) + self.values(h, self.one).union(arb(0))
        result = self.constant(taylor_coefficients(f, U, between, len(first))[-1])
        for c in reversed(first):
            result = self.plus(self.times(result, h), [(self.one, c)])
        return result
