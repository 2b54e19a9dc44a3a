"""An integrand as a sum of products of powers. Only guesses are built on this, so none of it is proved."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from symbolic_dkl.core.syntax.logic import eq, ge, gt, lt, ne
from symbolic_dkl.core.syntax.terms import ONE, ZERO, E, Operand, Term, add, call, term
from symbolic_dkl.prover.engine.chain import Stuck
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.monomials import as_powers, power, whole
from symbolic_dkl.prover.engine.shapes import plus, times

MAX_EXPANDED_POWER = 8
MAX_DEGREE = 24
# Coefficients from the constant upward, without leading zeros.
Polynomial = list[Term]


@dataclass(frozen=True)
class Monomial:
    """A constant times powers. Every exponential is gathered under the base E."""

    weight: Term = ONE
    powers: dict[Term, Term] = field(default_factory=dict)

    def term(self) -> Term:
        return times(self.weight, *(power(base, exponent) for base, exponent in self.powers.items()))

    def without(self, *bases: Term) -> Monomial:
        return Monomial(self.weight, {base: e for base, e in self.powers.items() if base not in bases})


class Algebra:
    """Rewriting in one variable. `doubts` collects the conditions on parameters whose truth would help."""

    def __init__(self, context: Context, x: Term, doubts: list[Term]) -> None:
        self.context, self.x, self.doubts = context, x, doubts

    def tidy(self, value: Term) -> Term:
        if value.value is not None:
            return term(value.value)
        return self.context.simplified(value, "together")[0] if value.args else value

    def holds(self, formula: Term) -> bool:
        return self.context.plausible(formula) and self.context.at(Effort.ROUTINE).prove(formula) is not None

    def is_zero(self, constant: Term) -> bool:
        if constant.value is not None:
            return constant.value == 0
        has_equations = any(fact.op == "==" for fact in self.context.facts)
        return has_equations and self.context.quickly(eq(constant, 0)) is not None

    def over(self, top: Operand, bottom: Term) -> Term:
        """A quotient of constants."""
        if bottom.value == 0:
            raise Stuck
        if bottom.value is None and not self.holds(ne(bottom, 0)):
            self.doubts.append(eq(bottom, 0))
            raise Stuck
        return self.tidy(top / bottom)

    def sign(self, constant: Term) -> int:
        if self.is_zero(constant):
            return 0
        if constant.value is not None:
            return 1 if constant.value > 0 else -1
        for sign, relation in ((1, gt), (-1, lt)):
            if self.holds(relation(constant, 0)):
                return sign
        self.doubts.append(eq(constant, 0) if not self.holds(ne(constant, 0)) else gt(constant, 0))
        raise Stuck

    def product(self, *factors: Monomial) -> Monomial:
        powers: dict[Term, Term] = {}
        for factor in factors:
            for base, exponent in factor.powers.items():
                powers[base] = self.tidy(powers[base] + exponent) if base in powers else exponent
        kept = {base: exponent for base, exponent in powers.items() if exponent.value != 0}
        return Monomial(times(*(factor.weight for factor in factors)), kept)

    def factors(self, f: Term) -> Monomial:
        """The term as one product, in which a sum is a base like any other."""
        self.context.spend(1)
        if self.x not in f.free:
            return Monomial(f)
        if (parts := as_powers(f)) and all(self.x not in exponent.free for _, exponent in parts):
            return self.product(*(self.raised(base, self.tidy(exponent)) for base, exponent in parts))
        match f.op:
            case "exp":
                return self.exponential(f.args[0])
            case "pow" if self.x not in f.args[0].free:
                return self.exponential(f.args[1] if f.args[0] is E else f.args[1] * call("log", f.args[0]))
            case "tan" | "tanh":
                sine, cosine = ("sin", "cos") if f.op == "tan" else ("sinh", "cosh")
                return self.factors(call(sine, *f.args) / call(cosine, *f.args))
            case "sinh" | "cosh":
                rising, falling = call("exp", f.args[0]), call("exp", -f.args[0])
                return Monomial(ONE / 2, {rising + falling if f.op == "cosh" else rising - falling: ONE})
        return Monomial(ONE, {f: ONE})

    def exponential(self, exponent: Term) -> Monomial:
        inner = self.factors(exponent)
        match list(inner.powers.items()):
            case [(logarithm, degree)] if logarithm.op == "log" and degree is ONE:
                return self.raised(logarithm.args[0], self.tidy(inner.weight))
        return Monomial(ONE, {E: exponent})

    def raised(self, base: Term, exponent: Term) -> Monomial:
        if exponent is ONE:
            return self.factors(base)
        inner = self.factors(base) if whole(exponent) is not None else self.unsigned(self.factors(base))
        if inner is None:
            return Monomial(ONE, {base: exponent})
        powers = {
            b: times(e, exponent) if b is E else self.tidy(e * exponent) for b, e in inner.powers.items()
        }
        return Monomial(power(inner.weight, exponent), powers)

    def unsigned(self, product: Monomial) -> Monomial | None:
        """The same positive product with positive factors, if their signs are known."""
        weight, powers = product.weight, {}
        if list(product.powers.values()) == [ONE] and self.context.quickly(gt(weight, 0)):
            return product
        for base, exponent in product.powers.items():
            if base is E or whole(exponent) is None or self.context.quickly(ge(base, 0)):
                powers[base] = exponent
            elif base.op == "add" and self.context.quickly(ge(-base, 0)):
                weight = times(weight, (-ONE) ** exponent)
                powers[plus(*(-part for part in base.args))] = exponent
            else:
                return None
        return Monomial(weight, powers)

    def monomials(self, f: Term) -> list[Monomial]:
        """The term multiplied out, with logarithms of products taken apart."""
        if f.op == "add" and self.x in f.free:
            return [monomial for part in f.args for monomial in self.monomials(part)]
        product = self.factors(f)
        found = [Monomial(product.weight)]
        for base, exponent in product.powers.items():
            parts = self.terms_of(base) if 0 < (whole(exponent) or 0) <= MAX_EXPANDED_POWER else None
            if parts is None:
                found = [self.product(each, Monomial(ONE, {base: exponent})) for each in found]
                continue
            for _ in range(whole(exponent) or 0):
                found = self.collected([self.product(each, part) for each in found for part in parts])
        return found

    def terms_of(self, base: Term) -> list[Monomial] | None:
        if base.op == "add":
            return self.monomials(base)
        if base.op != "log" or (inner := self.unsigned(self.factors(base.args[0]))) is None:
            return None
        if inner.powers == {base.args[0]: ONE}:
            return None
        logs = (e if b is E else times(e, call("log", b)) for b, e in inner.powers.items())
        return self.monomials(add(*logs, *([] if inner.weight is ONE else [call("log", inner.weight)])))

    def collected(self, monomials: list[Monomial]) -> list[Monomial]:
        self.context.spend(len(monomials))
        alike: dict[frozenset[tuple[Term, Term]], Monomial] = {}
        for each in monomials:
            key = frozenset(each.powers.items())
            alike[key] = Monomial(plus(alike[key].weight, each.weight), each.powers) if key in alike else each
        return [each for each in alike.values() if each.weight.value != 0]

    def polynomial(self, f: Term) -> Polynomial | None:
        weights: dict[int, Term] = {}
        for each in self.monomials(f):
            degree = whole(each.powers.get(self.x, ZERO))
            if each.powers.keys() - {self.x} or degree is None or not 0 <= degree <= MAX_DEGREE:
                return None
            weights[degree] = plus(weights.get(degree, ZERO), each.weight)
        return self.trimmed([weights.get(degree, ZERO) for degree in range(max(weights, default=0) + 1)])

    def degree(self, f: Term) -> float:
        """Infinite for what is not a polynomial."""
        polynomial = self.polynomial(f)
        return math.inf if polynomial is None else len(polynomial) - 1

    def trimmed(self, coefficients: list[Term]) -> Polynomial:
        result = list(map(self.tidy, coefficients))
        while result and self.is_zero(result[-1]):
            result.pop()
        return result

    def written(self, polynomial: Polynomial) -> Term:
        return plus(*(times(c, power(self.x, degree)) for degree, c in enumerate(polynomial)))
