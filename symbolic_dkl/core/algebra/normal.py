"""Terms to normal form. Each law is used only where its condition is granted; else the term stays whole."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from symbolic_dkl.core.algebra.field import atom, is_always_positive
from symbolic_dkl.core.algebra.ring import (
    Poly,
    constant,
    in_order,
    monomial_of,
    rational,
    rational_gcd,
    scaled,
    total,
)
from symbolic_dkl.core.algebra.trigonometry import HALF, SmallerAngle, Trigonometry
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.meaning import own_domain, settled
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import MIRRORED, all_of, any_of, ge, gt, le, lt, ne, negation
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import OO, PI, Term, call, canonical, infinity, make, mul, order

T = TypeVar("T")
MAX_SHIFT = 12


class Normaliser(Trigonometry):
    """`oracle` says which conditions may be assumed; `conditions` lists those that were."""

    def __init__(self, oracle: Callable[[Term], bool], spend: Callable[[int], None] = lambda _: None) -> None:
        super().__init__(oracle, spend)
        self.units, self.inverse_angles = {}, {}
        self.polys: dict[Term, Poly] = {}
        self.representatives: dict[Term, Term] = {}

    def restarting(self, work: Callable[[], T]) -> T:
        for _ in range(20):
            try:
                return work()
            except SmallerAngle:
                self.polys.clear()
        raise Refused("the angles have no common measure")

    def term(self, value: Term, form: str) -> Term:
        """An equal term: "expanded", "together" over one denominator, or "factored"."""
        require(value.sort.fits(Sort.REAL), "only numbers have this normal form")
        poly = self.restarting(lambda: self.poly(value))
        if form == "expanded":
            return self.expanded(poly if self.cleared(poly)[1] else {})
        if form == "together":
            return self.together(poly)
        require(form == "factored", f"there is no form {form}")
        number, powers = self.factored(poly)
        return self.written(number, monomial_of(powers)) if number else self.expanded({})

    def formula(self, formula: Term, form: str) -> Term:
        """An equivalent formula that compares with 0 and has no denominators.

        It is a sum if the form is "cleared", and a product of the factors of unknown sign if "factored".
        """
        require(form in ("cleared", "factored"), f"there is no form {form}")
        return self.restarting(lambda: self.compared(formula, form))

    def compared(self, formula: Term, form: str) -> Term:
        if formula.op in ("and", "or"):
            return (all_of if formula.op == "and" else any_of)(
                *(self.compared(f, form) for f in formula.args)
            )
        if formula.op not in RELATIONS or not formula.args[0].is_number:
            return formula
        difference = self.poly(formula.args[0] - formula.args[1])
        if form == "factored":
            sign, powers = self.factored(difference)
            rest = constant(1)
        else:
            powers, rest = self.cleared(difference)
            sign = Fraction(1)
        kept = []
        for base, exponent in monomial_of(powers):
            even = exponent.denominator == 1 and exponent % 2 == 0
            if is_always_positive(base) or (exponent < 0 and (even or exponent.denominator != 1)):
                continue
            wanted = exponent < 0 or form == "factored"
            if wanted and (known := self.sign(base, strict=exponent > 0)):
                sign *= 1 if even else known
            else:
                kept.append(base**2 if even else base)
        if rest and sign and rest != constant(1):
            kept.append(self.expanded(scaled(rest, 1 / rational_gcd(rest.values()))))
        size = mul(*kept) if rest and sign else self.expanded({})
        return settled(call(MIRRORED[formula.op] if sign < 0 else formula.op, size, 0))

    def poly(self, node: Term) -> Poly:
        if node.value is not None:
            return constant(node.value)
        if node not in self.polys:
            self.spend(1)
            if node is OO or not node.is_number:
                raise Refused(f"{node} is not a number")
            found = self.by_law(node)
            self.polys[node] = self.opaque(node) if found is None else found
        return self.polys[node]

    def opaque(self, node: Term) -> Poly:
        first = len(node.args) if node.op in OVER_OUTCOMES else int(node.bound is not None)
        args = (
            self.argument(self.poly(a)) if a.sort.fits(Sort.REAL) and not infinity(a) else a
            for a in node.args[first:]
        )
        whole = node.with_args((*node.args[:first], *args))
        if whole.value is not None:
            return constant(whole.value)
        return self.power_product({self.representatives.setdefault(canonical(whole), whole): 1})

    def by_law(self, node: Term) -> Poly | None:
        args = node.args
        match node.op:
            case "add":
                return total(*map(self.poly, args))
            case "neg":
                return scaled(self.poly(args[0]), -1)
            case "mul":
                return self.product(*map(self.poly, args))
            case "div":
                return (
                    self.product(self.poly(args[0]), self.inverse_of(args[1]))
                    if self.holds(ne(args[1], 0))
                    else None
                )
            case "pow":
                return self.general_power(args[0], self.poly(args[1]))
            case "Piecewise":
                if self.holds(args[1]):
                    return self.poly(args[0])
                rest = make("Piecewise", args[2:]) if args[3:] else args[2]
                return self.poly(rest) if self.holds(negation(args[1])) else None
            case "Min" | "Max":
                return self.extreme(node)
            case "binomial":
                return self.binomial(*args) if self.holds(own_domain(node)) else None
            case "sqrt":
                return self.general_power(args[0], constant(HALF))
            case op if op in FUNCTIONS and self.holds(own_domain(node)):
                return self.function(op, self.poly(args[0]))
        return None

    def inverse_of(self, nonzero: Term) -> Poly:
        """Factor by factor where it is written as a product, since an expansion may not factor again."""
        if nonzero.op == "mul":
            return self.product(*map(self.inverse_of, nonzero.args))
        if nonzero.op == "pow" and (n := nonzero.args[1].value) and n.denominator == 1 and n > 0:
            return self.power(self.inverse_of(nonzero.args[0]), int(n))
        return self.inverse(self.poly(nonzero))

    def function(self, op: str, u: Poly) -> Poly | None:
        match op:
            case "exp":
                return self.exponential(u)
            case "log":
                return self.logarithm(u)
            case "Abs":
                return self.absolute(u)
            case "sinh" | "cosh":
                reflected = scaled(self.exponential(scaled(u, -1)), 1 if op == "cosh" else -1)
                return scaled(total(self.exponential(u), reflected), HALF)
            case "tanh":
                return total(
                    constant(1), scaled(self.inverse(total(self.exponential(scaled(u, 2)), constant(1))), -2)
                )
            case "sin" | "cos" | "tan":
                sine, cosine = self.rotation(u)
                return (
                    sine
                    if op == "sin"
                    else cosine
                    if op == "cos"
                    else self.product(sine, self.inverse(cosine))
                )
            case "acos":
                return total(scaled(atom(PI), HALF), scaled(self.odd_function("asin", u), -1))
            case "erfc":
                return total(constant(1), scaled(self.odd_function("erf", u), -1))
            case "asin" | "atan" | "erf":
                return self.odd_function(op, u)
            case "floor":
                return self.floor(u)
            case "ceiling":
                return scaled(self.floor(scaled(u, -1)), -1)
            case "gamma" | "factorial":
                return self.gamma(u if op == "gamma" else total(u, constant(1)))
        return None

    def odd_function(self, op: str, u: Poly) -> Poly:
        if not u:
            return {}
        sign = 1 if in_order(u)[0][1] > 0 else -1
        u = scaled(u, sign)
        return scaled(atom(call(op, self.argument(u))) if op == "erf" else self.inverse_angle(op, u), sign)

    def is_integer(self, poly: Poly) -> bool:
        return all(self.expanded({m: c}).sort is Sort.INTEGER for m, c in poly.items())

    def floor(self, u: Poly) -> Poly:
        whole = {
            m: Fraction(math.floor(c)) if not m else c
            for m, c in u.items()
            if not m or self.is_integer({m: c})
        }
        rest = total(u, scaled(whole, -1))
        return total(whole, {} if rational(rest) is not None else atom(call("floor", self.argument(rest))))

    def extreme(self, node: Term) -> Poly:
        beaten = ge if node.op == "Min" else le
        kept = list(dict.fromkeys(node.args))
        for candidate in tuple(kept):
            if any(other is not candidate and self.holds(beaten(candidate, other)) for other in kept):
                kept.remove(candidate)
        forms = sorted({self.argument(self.poly(arg)) for arg in kept}, key=order)
        return atom(make(node.op, tuple(forms))) if forms[1:] else self.poly(kept[0])

    def general_power(self, base: Term, exponent: Poly) -> Poly | None:
        n = rational(exponent)
        if n is not None and n.denominator == 1:
            if (abs(n) > 200 and len(self.poly(base)) > 1) or (n < 0 and not self.holds(ne(base, 0))):
                return None
            return self.power(self.poly(base) if n >= 0 else self.inverse_of(base), abs(int(n)))
        if n is not None:
            granted = self.holds(ge(base, 0) if n > 0 else gt(base, 0))
            return self.root(self.poly(base), n, positive=n < 0) if granted else None
        if not self.poly(base) and self.holds(gt(self.expanded(exponent), 0)):
            return {}
        if self.holds(gt(base, 0)):
            return self.exponential(self.product(exponent, self.logarithm(self.poly(base))))
        if self.is_integer(exponent) and self.holds(ne(base, 0)):
            return self.integer_power(self.poly(base), exponent)
        return self.power_of_possible_zero(base, exponent)

    def integer_power(self, nonzero: Poly, exponent: Poly) -> Poly:
        number, powers = self.factored(nonzero)
        unsigned = {b: e for b, e in powers.items() if e.denominator == 1 and not self.sign(b, strict=False)}
        signed = {base: e for base, e in powers.items() if base not in unsigned}
        sign = math.prod(
            self.sign(b, strict=False) ** int(e % 2) for b, e in signed.items() if e.denominator == 1
        )
        sign *= 1 if number > 0 else -1
        parts = [
            self.exponential(
                self.product(exponent, self.logarithm(self.power_product(signed, number * sign)))
            )
        ]
        for monomial, times in exponent.items():
            integer = self.expanded({monomial: Fraction(1)})
            if sign < 0 and times % 2:
                parts.append(self.alternation(integer) if monomial else constant(-1))
            parts.append(
                self.power_product({b**integer if monomial else b: e * times for b, e in unsigned.items()})
            )
        return self.product(*parts)

    def power_of_possible_zero(self, base: Term, exponent: Poly) -> Poly | None:
        """x**(k + 1) is x**k*x wherever x**k is defined."""
        integer = self.is_integer(exponent)
        if not integer and not self.holds(ge(base, 0)):
            return None
        for shift, lowered in self.lowerings(exponent):
            if self.holds((ge if integer else gt)(self.expanded(lowered), 0)):
                power = self.opaque(self.argument(self.poly(base)) ** self.expanded(lowered))
                return self.product(power, self.power(self.poly(base), shift))
        return None

    def lowerings(self, poly: Poly) -> list[tuple[int, Poly]]:
        """The polynomial less each whole number, most first, down to a little below its variable part."""
        most = math.floor(poly.get((), 0)) + 3
        return [(shift, total(poly, constant(-shift))) for shift in range(min(most, MAX_SHIFT), -1, -1)] or [
            (0, poly)
        ]

    def gamma(self, u: Poly) -> Poly:
        if (value := rational(u)) is not None and abs(value) <= 5000 and (value > 0 or value.denominator > 1):
            start = value - math.ceil(value) + 1
            between = math.prod(min(start, value) + i for i in range(int(abs(value - start))))
            known = {Fraction(1): constant(1), HALF: self.power_product({PI: HALF})}
            first = known.get(start) or atom(call("gamma", start))
            return scaled(first, Fraction(between) if value >= start else 1 / Fraction(between))
        for shift, lowered in self.lowerings(u):
            if self.holds(gt(self.expanded(lowered), 0)):
                rising = (total(lowered, constant(i)) for i in range(shift))
                return self.product(atom(call("gamma", self.argument(lowered))), *rising)
        return atom(call("gamma", self.argument(u)))

    def binomial(self, n: Term, k: Term) -> Poly | None:
        for chosen in (rational(self.poly(k)), rational(self.poly(n - k))):
            if chosen is not None and chosen <= MAX_SHIFT:
                falling = (self.poly((n - i) / (i + 1)) for i in range(int(chosen)))
                return self.product(constant(chosen >= 0), *falling)
        if self.holds(lt(k, 0)) or self.holds(gt(k, n)):
            return {}
        if not (self.holds(ge(k, 0)) and self.holds(le(k, n))):
            return None
        top, left, right = (self.gamma(self.poly(part + 1)) for part in (n, k, n - k))
        return self.product(top, self.inverse(left), self.inverse(right))
