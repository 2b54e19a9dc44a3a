"""Proofs for forms with negative terms: Taylor coefficients and densities of Gaussian mixtures."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

import sympy

from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.spec import Layer, Spec
from symbolic_dkl.kernels.validity import theorems
from symbolic_dkl.kernels.validity.forms import MAX_DEGREE, Expr, Form, Forms, a, b, d, expression, s

# Where the search for a tail of non-negative coefficients starts.
TAILS = (2, 8, 32, 128)


@dataclass(frozen=True)
class Argument:
    reason: str
    rests_on: tuple[str, ...]


TERMWISE = Argument(
    "multiplied out, it is a sum of kernels", (theorems.CLOSURE, theorems.TAYLOR, theorems.MIXTURE)
)
SERIES = Argument("no Taylor coefficient in s is negative", (theorems.CLOSURE, theorems.TAYLOR))
ANGULAR = Argument(
    "no Taylor coefficient in the cosine is negative", (theorems.CLOSURE, theorems.TAYLOR, theorems.RESCALING)
)
RADIAL = Argument("it mixes Gaussians with a non-negative density", (theorems.CLOSURE, theorems.MIXTURE))


@dataclass(frozen=True)
class Cancellation:
    forms: Forms
    # Whether an expression is certainly in a relation to 0, and whether an atom's spec is a kernel.
    holds: Callable[[Expr, str], bool]
    is_valid: Callable[[Spec], bool]

    def argument(self, form: Form) -> Argument | None:
        debts = {m for m, weight in form.items() if not self.is_term(m, weight)}
        if not debts:
            return TERMWISE
        for rule, argument in (
            (self.by_exponentials, SERIES),
            (self.by_series, SERIES),
            (self.by_angle, ANGULAR),
            (self.by_density, RADIAL),
        ):
            if rule(form, debts):
                return argument
        return None

    def is_term(self, monomial: Expr, weight: Expr) -> bool:
        return self.holds(weight, ">=") and all(map(self.is_factor, sympy.Mul.make_args(monomial)))

    def is_factor(self, factor: Expr) -> bool:
        if factor in (1, s):
            return True
        if isinstance(factor, sympy.exp):
            return all(self.is_exponent(m, w) for m, w in self.forms.expand(factor.exp).items())
        base, power = factor.as_base_exp()
        if power.is_Integer and power > 1:
            return self.is_factor(base)
        if (atom := self.forms.atoms.get(base)) is not None:
            # A positive power of a rational quadratic is another one.
            divisible = isinstance(atom, Layer) and atom.name == "rational_quadratic"
            return (power == 1 or (divisible and self.holds(power, ">"))) and self.is_valid(atom)
        return self.is_binomial(base, power)

    def is_exponent(self, monomial: Expr, weight: Expr) -> bool:
        base, power = monomial.as_base_exp()
        if base == d:
            return bool(power.is_Rational and 0 < power <= 2) and self.holds(weight, "<=")
        return self.is_term(monomial, weight)

    def is_binomial(self, base: Expr, power: Expr) -> bool:
        """(1 - c*s)**-p, where |s| stays inside the radius of convergence."""
        slope, diagonal = sympy.diff(base, s), self.forms.diagonal
        if diagonal is None or base.subs(s, 0) != 1 or slope.has(s):
            return False
        return self.holds(power, "<") and self.holds(slope, "<=") and self.holds(base.subs(s, diagonal), ">")

    def by_series(self, form: Form, debts: set[Expr]) -> bool:
        series = {m: w for m, w in form.items() if self.in_s(m, self.forms.diagonal) is not None}
        return debts <= series.keys() and self.pays(series, debts, self.forms.diagonal)

    def by_angle(self, form: Form, debts: set[Expr]) -> bool:
        """Terms of one degree are sqrt(a*b)**degree times a function of the cosine."""
        groups: dict[Expr, Form] = defaultdict(dict)
        for monomial, weight in form.items():
            groups[self.degree(monomial)][monomial] = weight
        return debts.isdisjoint(groups.pop(None, {})) and all(
            self.pays(group, debts & group.keys(), sympy.S.One) for group in groups.values()
        )

    def degree(self, monomial: Expr) -> Expr | None:
        total = sympy.S.Zero
        for base, power in monomial.as_powers_dict().items():
            match self.forms.atoms.get(base):
                case Layer("arccos", (order,)):
                    total += power * expression(order)
                case Layer("normalize"):
                    pass
                case _ if base == s:
                    total += power
                case _ if base != 1:
                    return None
        return total

    def in_s(self, monomial: Expr, diagonal: Expr | None) -> Expr | None:
        """The monomial as a function of s alone, if it is one."""
        if diagonal is not None:
            layers = {
                symbol: expression(catalogue.formula(atom))
                for symbol, atom in self.forms.atoms.items()
                if isinstance(atom, Layer)
            }
            monomial = monomial.subs(layers).subs(
                {a: diagonal, b: diagonal, d: sympy.sqrt(2 * (diagonal - s))}
            )
        return None if monomial.has(a, b, d, sympy.Dummy) else monomial

    def pays(self, form: Form, debts: set[Expr], diagonal: Expr | None) -> bool:
        """With polynomial debts and kernels for the rest, only the first coefficients are in doubt."""
        owed = [self.in_s(monomial, diagonal) for monomial in debts]
        if not all(part is not None and part.is_polynomial(s) for part in owed):
            return False
        degree = max((sympy.degree(part, s) for part in owed), default=-1)
        if degree > MAX_DEGREE or (degree > 6 and self.forms.atoms):
            return False
        function = sympy.Add(*(weight * self.in_s(m, diagonal) for m, weight in form.items()))
        for _ in range(degree + 1):
            if not self.holds(function.subs(s, 0), ">="):
                return False
            function = function.diff(s)
        return True

    def by_exponentials(self, form: Form, debts: set[Expr]) -> bool:
        """Sums of c * s**k * exp(beta*s), whose n-th derivative at 0 is c n!/(n - k)! beta**(n - k)."""
        terms = {m: (w, *shape) for m, w in form.items() if (shape := _power_and_rate(m))}
        if not debts <= terms.keys() or any(w.free_symbols for w, _, _ in terms.values()):
            return False
        least = max((k + 1 for _, k, _ in terms.values()), default=0)
        for start in (least + tail for tail in TAILS):
            if all(self.tail_is_nonnegative(list(terms.values()), n) for n in (start, start + 1)):
                derivatives = (
                    sympy.Add(
                        *(c * sympy.ff(n, k) * beta ** (n - k) for c, k, beta in terms.values() if k <= n)
                    )
                    for n in range(start)
                )
                return all(self.holds(derivative, ">=") for derivative in derivatives)
        return False

    def tail_is_nonnegative(self, terms: list[tuple[Expr, int, Expr]], start: int) -> bool:
        """For n = start, start + 2, ...: the largest |beta| outweighs the others at start, and ever more."""
        x = sympy.Dummy()
        by_size: Form = defaultdict(lambda: sympy.S.Zero)
        for c, k, beta in terms:
            if beta != 0:
                by_size[abs(beta)] += c * beta ** (start - k) * sympy.prod(start + x - j for j in range(k))
        # Derivative number start + x is the sum of polynomial(x) * size**x.
        polynomials = {size: p for size, value in by_size.items() if not (p := sympy.Poly(value, x)).is_zero}
        if not polynomials:
            return True
        top = max(polynomials)
        leading = polynomials.pop(top).all_coeffs()
        # With r = size/top, x**j r**x is at most (j/(1 - r))**j.
        others = sum(
            abs(c) * (j / (1 - size / top)) ** j
            for size, polynomial in polynomials.items()
            for (j,), c in polynomial.terms()
        )
        return all(self.holds(c, ">=") for c in (*leading, leading[-1] - others))

    def by_density(self, form: Form, debts: set[Expr]) -> bool:
        """In one family the density is a positive function times a sum of w * rate**shape * exp(-rate*z).

        By Abel summation that sum is non-negative if its partial sums at z = 0 are, by rising rate.
        """
        families: dict[tuple[str, Expr], list[tuple[Expr, Expr]]] = defaultdict(list)
        for monomial, weight in form.items():
            if found := self.gamma_density(monomial):
                name, shape, rate = found
                families[name, shape].append((rate, weight * rate**shape))
            elif monomial in debts:
                return False
        return all(
            self.holds(total, ">=")
            for members in families.values()
            for total in accumulate(weight for _, weight in sorted(members, key=lambda member: member[0]))
        )

    def gamma_density(self, monomial: Expr) -> tuple[str, Expr, Expr] | None:
        """A Matern kernel mixes exp(-d**2/(4*z)), and a rational quadratic exp(-z*d**2), over a gamma z."""
        atom = self.forms.atoms.get(monomial)
        if isinstance(monomial, sympy.exp) and (mu := -monomial.exp / d).is_number and mu.is_positive:
            return "matern", sympy.S.Half, mu**2
        if isinstance(atom, Layer) and atom.name in ("matern", "rational_quadratic") and self.is_valid(atom):
            shape, length = map(expression, atom.parameters)
            rate = 2 * shape * length ** (-2 if atom.name == "matern" else 2)
            return (atom.name, shape, rate) if rate.is_number else None
        return None


def _power_and_rate(monomial: Expr) -> tuple[int, Expr] | None:
    """k and beta, for s**k * exp(beta*s) with a rational beta."""
    power, rate = 0, sympy.S.Zero
    for factor in sympy.Mul.make_args(monomial):
        base, exponent = factor.as_base_exp()
        if base == s and exponent.is_Integer and 0 < exponent <= MAX_DEGREE:
            power += int(exponent)
        elif base == sympy.E and (exponent / s).is_Rational:
            rate += exponent / s
        elif factor != 1:
            return None
    return power, rate
