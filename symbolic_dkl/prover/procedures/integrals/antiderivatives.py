"""Guessing antiderivatives. The fundamental theorem checks each guess by differentiating it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import gt, lt
from symbolic_dkl.core.syntax.terms import (
    ONE,
    PI,
    ZERO,
    E,
    Term,
    call,
    replace,
    substitute,
    subterms,
    term,
    var,
)
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.chain import Stuck
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.monomials import power, whole
from symbolic_dkl.prover.engine.shapes import plus, times
from symbolic_dkl.prover.procedures.integrals.monomials import Monomial, Polynomial
from symbolic_dkl.prover.procedures.integrals.rational import Rational

WAVES = ("sin", "cos")
# Functions that get simpler when differentiated.
BY_PARTS = ("log", "atan", "asin", "acos", "erf", "erfc")
MAX_DEPTH = 4


class Finder(Rational):
    depth = 0

    def antiderivative(self, f: Term) -> Term:
        """Raises `Stuck` if none is found."""
        if self.depth > MAX_DEPTH:
            raise Stuck
        product = self.factors(f)
        if (found := self.standard(product)) is not None:
            return found
        parts = self.collected(self.monomials(f))
        if len(parts) == 1:
            return self.of_monomial(parts[0])
        with suppress(Stuck):
            return plus(*map(self.of_monomial, parts))
        return self.transformed(product)

    def of_monomial(self, f: Monomial) -> Term:
        return self.standard(f) or self.transformed(f)

    def standard(self, f: Monomial) -> Term | None:
        self.context.spend(3)
        if not f.powers:
            return times(f.weight, self.x)
        return self.algebraic(f) or self.in_a_power(f) or self.rational(f) or self.exponential_polynomial(f)

    def in_a_power(self, f: Monomial) -> Term | None:
        """x**(k - 1) times a function of x**k, whose partial fractions are far simpler in x**k."""
        k = (whole(f.powers.get(self.x, ZERO)) or 0) + 1
        rest = f.without(self.x).term()
        u = self.new_variable(rest)
        if k < 2 or self.x in (reduced := _in_powers(rest, self.x, k, u)).free:
            return None
        with suppress(Stuck):
            return self.deeper(reduced / k, u, self.x**k)
        return None

    def algebraic(self, f: Monomial) -> Term | None:
        """A polynomial times one power of a linear or quadratic term."""
        if E in f.powers:
            return None
        base = max(f.powers, key=lambda b: n if (n := whole(f.powers[b]) or 0) > 0 else math.inf)
        inner, exponent = self.polynomial(base), f.powers[base]
        if inner is None or (top := self.polynomial(f.without(base).term())) is None:
            return None
        if len(inner) == 1:
            return self.antiderivative(times(self.written(top), power(inner[0], exponent)))
        if len(inner) == 2:
            return self.times_linear_power(top, inner, exponent)
        if len(inner) == 3 and exponent.value is not None and exponent.value.denominator == 2:
            return self.times_power(top, inner, exponent.value)
        return None

    def exponential_polynomial(self, f: Monomial) -> Term | None:
        """A power of x, an exponential, and sines and cosines of linear terms; or a Gaussian."""
        n, exponent = whole(f.powers.get(self.x, ZERO)), self.polynomial(f.powers.get(E, ZERO))
        waves = f.without(self.x, E).powers
        if n is None or not 0 <= n <= 24 or exponent is None:
            return None
        if len(exponent) == 3 and not waves:
            return times(f.weight, self.gaussian(n, exponent))
        if len(exponent) > 2 or (sums := self.linearised(waves)) is None:
            return None
        rate = exponent[1] if exponent[1:] else ZERO
        pieces = (self.damped_wave(n, rate, angle, *weights) for angle, weights in sums.items())
        return times(f.weight, power(E, f.powers.get(E, ZERO)) if E in f.powers else ONE, plus(*pieces))

    def linearised(self, waves: dict[Term, Term]) -> dict[Term, tuple[Term, Term]] | None:
        """A product of sines and cosines as a sum: for each angle, the weights of its cosine and sine."""
        sums = {ZERO: (ONE, ZERO)}
        for wave, count in waves.items():
            line = self.polynomial(wave.args[0]) if wave.op in WAVES else None
            if line is None or len(line) > 2 or not 0 < (whole(count) or 0) <= 12:
                return None
            for _ in range(whole(count) or 0):
                previous, sums = sums, {}
                for angle, (c, s) in previous.items():
                    for sign in (1, -1):
                        new = (c, s) if wave.op == "cos" else (times(-sign, s), times(sign, c))
                        key = self.tidy(angle + sign * wave.args[0])
                        old = sums.get(key, (ZERO, ZERO))
                        sums[key] = plus(old[0], new[0] / 2), plus(old[1], new[1] / 2)
        return sums

    def damped_wave(self, n: int, rate: Term, angle: Term, c: Term, s: Term) -> Term:
        """The antiderivative of x**n*exp(rate*x)*(c*cos(angle) + s*sin(angle)), over the exponential."""
        speed = self.tidy(derivative(angle, self.x))
        cosine, sine = (ONE, ZERO) if angle is ZERO else (call("cos", angle), call("sin", angle))
        if self.is_zero(rate) and self.is_zero(speed):
            return times(plus(times(c, cosine), times(s, sine)), power(self.x, n + 1), Fraction(1, n + 1))
        if self.is_zero(rate) or self.is_zero(speed):
            self.over(1, speed if self.is_zero(rate) else rate)
        size, pieces = self.tidy(rate**2 + speed**2), []
        for k in range(n, -1, -1):
            c, s = self.over(rate * c - speed * s, size), self.over(rate * s + speed * c, size)
            pieces.append(times(power(self.x, k), plus(times(c, cosine), times(s, sine))))
            c, s = times(-k, c), times(-k, s)
        return plus(*pieces)

    def gaussian(self, n: int, exponent: Polynomial) -> Term:
        c, b, a = exponent
        if self.sign(a) > 0 and not (n % 2 and b is ZERO):
            raise Stuck
        # The derivative of x**k*exp(exponent) lowers the degree, until only the bell curve is left.
        weights, polynomial = [ZERO] * n + [ONE], [ZERO] * n
        for k in range(n - 1, -1, -1):
            polynomial[k] = self.over(weights[k + 1] / 2, a)
            weights[k] = self.tidy(weights[k] - b * polynomial[k])
            if k:
                weights[k - 1] = self.tidy(weights[k - 1] - k * polynomial[k])
        elementary = times(self.written(polynomial), call("exp", self.written(exponent)))
        if weights[0] is ZERO:
            return elementary
        root, shift = self.root(-a), self.over(b / 2, a)
        area = self.over(weights[0] * call("sqrt", PI) * call("exp", c - b * shift / 2) / 2, root)
        return plus(elementary, times(area, call("erf", times(root, plus(self.x, shift)))))

    def transformed(self, f: Monomial) -> Term:
        unit = Monomial(ONE, f.powers)
        for method in (
            self.over_one_denominator,
            self.by_inner_derivative,
            self.by_parts,
            self.by_angle,
            self.by_lower_power,
            self.by_inversion,
        ):
            with suppress(Stuck, Refused):
                return times(f.weight, method(unit))
        raise Stuck

    def over_one_denominator(self, f: Monomial) -> Term:
        if any(base.op == "add" for base in f.powers) and all(map(whole, f.powers.values())):
            normal = self.nonzero(f.term()).simplified(f.term(), "together")[0]
            if found := self.standard(self.factors(normal)):
                return found
        raise Stuck

    def deeper(self, f: Term, u: Term | None = None, inner: Term | None = None) -> Term:
        """The antiderivative of f; with `inner`, f is in u, and the result has `inner` for u."""
        context = self.context
        if u is not None and inner is not None:
            is_root = inner.op == "sqrt" or (inner.op == "pow" and whole(inner.args[1]) is None)
            signs = [gt(u, 0)] if is_root else [r(u, 0) for r in (gt, lt) if context.quickly(r(inner, 0))]
            context = context.assuming(*signs, defined(f))
        finder = Finder(context, u or self.x, self.doubts)
        finder.depth = self.depth + 1
        result = finder.antiderivative(f)
        return result if u is None or inner is None else substitute(result, {u: inner})

    def new_variable(self, f: Term) -> Term:
        return self.context.fresh(var(f"u{self.depth}"), f, self.x)

    def by_parts(self, f: Monomial) -> Term:
        for base, exponent in f.powers.items():
            if base.op in BY_PARTS and (whole(exponent) or 0) > 0:
                falling, rising = power(base, exponent), self.deeper(f.without(base).term())
                if (
                    any(part.op in BY_PARTS for part in subterms(rising) if self.x in part.free)
                    and self.depth
                ):
                    raise Stuck
                # A high power of a logarithm needs many rounds, and each is simpler than the last.
                self.depth -= exponent is not ONE
                try:
                    return falling * rising - self.deeper(rising * derivative(falling, self.x))
                finally:
                    self.depth += exponent is not ONE
        raise Stuck

    def by_lower_power(self, f: Monomial) -> Term:
        """By parts, differentiating a power of x that multiplies sines and cosines."""
        n, rest = whole(f.powers.get(self.x, ZERO)) or 0, f.without(self.x)
        if n < 1 or not all(base.op in WAVES for base in rest.powers):
            raise Stuck
        rising = self.deeper(rest.term())
        return power(self.x, n) * rising - times(n, self.deeper(times(power(self.x, n - 1), rising)))

    def by_inner_derivative(self, f: Monomial) -> Term:
        """The integrand is a function of some part, times that part's derivative."""
        whole_term = f.term()
        u = self.new_variable(whole_term)
        for inner in self.inner_parts(f):
            rest = self.product(f, self.raised(derivative(inner, self.x), -ONE))
            rest_in_u = self.in_terms_of(rest.term(), inner, u)
            if self.x in rest_in_u.free and any(base.op == "add" for base in rest.powers):
                rest_in_u = self.nonzero(rest_in_u).simplified(rest_in_u, "together")[0]
            if self.x not in rest_in_u.free:
                with suppress(Stuck):
                    return self.deeper(rest_in_u, u, inner)
        raise Stuck

    def inner_parts(self, f: Monomial) -> list[Term]:
        parts = [part for part in subterms(f.term()) if self.x in part.free and part is not self.x]
        bases = [arg for part in parts if part.op not in ("add", "mul", "neg", "div") for arg in part.args]
        candidates = [*(part for part in parts if part.op in BY_PARTS), *bases]
        candidates += [part for base in bases for part in subterms(base) if part.op == "exp"]
        if (n := whole(f.powers.get(self.x, ZERO))) and n > 0:
            candidates += [self.x**k for k in (n + 1, 2) if (n + 1) % k == 0]
        useful = (c for c in candidates if self.x in c.free and self.degree(c) > 1)
        return list(dict.fromkeys(useful))[:6]

    def in_terms_of(self, f: Term, inner: Term, u: Term) -> Term:
        if inner.op == "pow" and (k := whole(inner.args[1])):
            return _in_powers(f, inner.args[0], k, u)
        return replace(f, inner, u)

    def by_angle(self, f: Monomial) -> Term:
        """A function of the sine and cosine of one angle."""
        angles = {p.args[0]: None for p in subterms(f.term()) if p.op in (*WAVES, "tan") and self.x in p.free}
        if len(angles) != 1 or len(line := self.polynomial(angle := next(iter(angles))) or []) != 2:
            raise Stuck
        u = self.new_variable(f.term())
        s, c = self.context.fresh(var("s"), f.term(), u), self.context.fresh(var("c"), f.term(), u)
        g = f.term()
        for op, image in (("sin", s), ("cos", c), ("tan", s / c)):
            g = replace(g, call(op, angle), image)
        if self.x in g.free:
            raise Stuck
        half = {s: 2 * u / (1 + u**2), c: (1 - u**2) / (1 + u**2)}
        for inner, integrand, other, square in (
            (call("sin", angle), substitute(g, {s: u}) / c, c, 1 - u**2),
            (call("cos", angle), -substitute(g, {c: u}) / s, s, 1 - u**2),
            (call("tan", angle), substitute(g, {s: u * c}) * c**2, c, 1 / (1 + u**2)),
            (call("tan", angle / 2), 2 * substitute(g, half) / (1 + u**2), c, ONE),
        ):
            even = _in_powers(self.nonzero(integrand).simplified(integrand, "together")[0], other, 2, square)
            if other not in even.free:
                with suppress(Stuck):
                    even = self.nonzero(even).simplified(even, "together")[0]
                    return times(self.over(1, line[1]), self.deeper(even, u, inner))
        raise Stuck

    def nonzero(self, f: Term) -> Context:
        return self.context.assuming(defined(f))

    def by_inversion(self, f: Monomial) -> Term:
        """Take a root, an exponential or an inverse function as the new variable."""
        if self.depth > 1:
            raise Stuck
        whole_term = f.term()
        u = self.new_variable(whole_term)
        for inner, part, image in self.invertible(whole_term, u):
            for x in solutions(part, image, self.x)[:1]:
                g = substitute(replace(whole_term, part, image), {self.x: x}) * derivative(x, u)
                with suppress(Stuck):
                    return self.deeper(g, u, inner)
        raise Stuck

    def invertible(self, f: Term, u: Term) -> Iterator[tuple[Term, Term, Term]]:
        """What u stands for, a part of f, and that part in terms of u."""
        parts = [part for part in subterms(f) if self.x in part.free]
        degrees: dict[Term, int] = {}
        for part in parts:
            exponent = (
                Fraction(1, 2) if part.op == "sqrt" else part.args[1].value if part.op == "pow" else None
            )
            if exponent is not None and exponent.denominator > 1:
                degrees[part.args[0]] = math.lcm(degrees.get(part.args[0], 1), exponent.denominator)
        for base, degree in degrees.items():
            if degree <= 6:
                yield power(base, Fraction(1, degree)), base, u**degree
        rates = [self.polynomial(part.args[0]) for part in parts if part.op == "exp"]
        if rates and all(rate and len(rate) == 2 for rate in rates):
            rate = min((rate[1] for rate in rates if rate), key=lambda r: (abs(r.value or 0), r.size))
            yield call("exp", times(rate, self.x)), self.x, times(self.over(1, rate), call("log", u))
        for part in parts:
            if part.op in BY_PARTS:
                yield part, part, u
            elif part.op in (*WAVES, "exp") and self.degree(part.args[0]) > 2:
                yield part.args[0], part.args[0], u
        if degrees and not self.depth:
            yield 1 / self.x, self.x, 1 / u


def _in_powers(f: Term, base: Term, k: int, image: Term) -> Term:
    """Put `image` for base**k, in every power of the base whose exponent is a multiple of k."""
    for part in list(subterms(f)):
        if part.op == "pow" and part.args[0] is base and (n := whole(part.args[1])) and n % k == 0:
            f = replace(f, part, power(image, term(n // k)))
    return f
