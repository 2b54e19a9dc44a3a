"""Proofs for formulas in s, a and b, from the calculus of positive and of negative definite functions.

Each rule holds wherever the formula is defined, given that s is a kernel with the diagonal a. The rules are
those of Berg, Christensen and Ressel, Harmonic Analysis on Semigroups (1984), chapter 3.
"""

from collections.abc import Callable
from dataclasses import dataclass

import sympy
from sympy import Add, Mul, acos, asin, cosh, exp, log, pi, sinh

from symbolic_dkl.core.syntax.terms import Term, term
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.spec import Layer
from symbolic_dkl.kernels.validity import forms
from symbolic_dkl.kernels.validity.forms import Expr, d, expression, s

a, b = sympy.symbols("a b", nonnegative=True)
# The most nodes in a formula that is tried.
MAX_SIZE = 200
# Layers that no rule builds from simpler parts.
_KNOWN = (Layer("arccos", (term(1),)), Layer("arccos", (term(2),)))


@dataclass(frozen=True)
class Calculus:
    # Whether an expression in the parameters is certainly in a relation to 0.
    holds: Callable[[Expr, str], bool]

    def proves(self, formula: Term) -> bool:
        if formula.size > MAX_SIZE or formula.binders:
            return False
        written = _written(formula)
        radial = written.subs(s, (a + b - d**2) / 2).replace(lambda part: part.is_Add, sympy.expand_mul)
        written = written if radial.has(a, b) else radial
        if self.is_kernel(written):
            return True
        # As one fraction, 1 - x/(1 + x) loses its negative term.
        if self.is_kernel(sympy.together(written).replace(lambda part: part.is_Add, sympy.expand_mul)):
            return True
        if not written.has(acos, asin):
            return False
        return self.is_kernel(sympy.expand_mul(_in_arcsines(written))) or any(
            self.is_kernel(_ratio(written, _written(catalogue.formula(layer)))) for layer in _KNOWN
        )

    def is_kernel(self, f: Expr) -> bool:
        if not _varies(f):
            return self.holds(f, ">=")
        if f == s or (isinstance(f, sympy.Min) and set(f.args) == {a, b}):
            return True
        if f.is_Add:
            return all(map(self.is_kernel, f.args)) or self.is_anchored(f)
        if self.is_rescaling(f) or self.is_matern(f):
            return True
        if f.is_Mul:
            return self.is_product(f)
        if isinstance(f, exp):
            return self.is_negative(-f.exp)
        if f.is_Pow:
            return self.is_power(f.base, f.exp)
        if isinstance(f, acos):
            return self.is_kernel(-f.args[0])
        # These have no negative Taylor coefficient, and their series converge wherever they are defined.
        return isinstance(f, sinh | cosh | asin) and self.is_kernel(f.args[0])

    def is_product(self, f: Expr) -> bool:
        weight, rest = f.as_independent(s, a, b, d, as_Add=False)
        if weight != 1:
            if self.holds(weight, ">=") and self.is_kernel(rest):
                return True
            # -log(1 - k) is a series in k, which converges if it is defined on the diagonal.
            return isinstance(rest, log) and self.is_kernel(1 - rest.args[0]) and self.holds(weight, "<=")
        lengths, rest = f.as_independent(s, d, as_Add=False)
        if self.is_rescaling(lengths):
            return all(map(self.is_kernel, Mul.make_args(rest))) or self.is_matern(rest)
        return all(map(self.is_kernel, f.args))

    def is_rescaling(self, f: Expr) -> bool:
        """g(a)*g(b)."""
        if f.has(s, d):
            return False
        parts = sympy.separatevars(f, [a, b], dict=True)
        return (
            bool(parts)
            and parts[a] == parts[b].subs(b, a)
            and _is_real(parts[a])
            and self.holds(parts["coeff"], ">=")
        )

    def is_power(self, base: Expr, power: Expr) -> bool:
        if not _varies(base):
            return self.holds(base, ">") and self.is_negative(-log(base) * power)
        if _varies(power):
            return False
        if power.is_Integer and power > 0:
            return self.is_kernel(base)
        if isinstance(base, cosh):
            # cosh(x) is a product of factors 1 + c*x**2.
            return self.holds(power, "<") and self.is_distance(base.args[0] ** 2)
        return self.is_distance(base) and self.holds(power, "<")

    def is_matern(self, f: Expr) -> bool:
        """A quadratic in r times exp(-r), as a sum of the Matern kernels of orders 1/2, 3/2 and 5/2."""
        decays = [part for part in Mul.make_args(f) if isinstance(part, exp) and part.has(d)]
        if len(decays) != 1 or f.has(s, a, b) or (rate := -decays[0].exp / d).has(d):
            return False
        if (polynomial := (f / decays[0]).as_poly(d)) is None or not 0 < polynomial.degree() <= 2:
            return False
        p0, p1, p2 = (polynomial.nth(n) / rate**n for n in range(3))
        weights = (p0 - p1, p1 - 3 * p2, p2)
        return self.holds(rate, ">") and all(self.holds(sympy.simplify(weight), ">=") for weight in weights)

    def is_anchored(self, f: Expr) -> bool:
        """-f is negative definite and constant where y = 0, as for Brownian motion."""
        plain = all(
            part.exp.is_positive or part.exp.is_Symbol for part in f.atoms(sympy.Pow) if _varies(part)
        )
        if not plain or f.has(d) or f.atoms(sympy.Function):
            return False
        powers = {part.exp for part in f.atoms(sympy.Pow) if _varies(part) and part.exp.is_Symbol}
        positive = {power: sympy.Dummy(positive=True) for power in powers}
        at_origin = sympy.expand(f.subs(positive).subs({s: 0, b: 0}))
        return (
            self.is_negative(-f)
            and all(self.holds(power, ">") for power in powers)
            and self.holds(at_origin, ">=")
        )

    def is_negative(self, psi: Expr) -> bool:
        """Whether it is symmetric and conditionally negative definite."""
        parts = Add.make_args(sympy.expand_mul(psi, deep=False))
        alone = [part for part in parts if not (part.has(s, d) or (part.has(a) and part.has(b)))]
        # A term g(a) + g(b) adds nothing on weights that sum to 0.
        if sympy.expand(Add(*alone) - Add(*alone).subs({a: b, b: a}, simultaneous=True)) != 0:
            return False
        return all(self.is_negative_term(part) for part in parts if part not in alone)

    def is_negative_term(self, psi: Expr) -> bool:
        weight, rest = psi.as_independent(s, a, b, d, as_Add=False)
        return (self.is_negative_shape(rest) and self.holds(weight, ">=")) or self.is_kernel(-psi)

    def is_negative_shape(self, psi: Expr) -> bool:
        if isinstance(psi, log):
            return self.is_distance(psi.args[0])
        if isinstance(psi, acos):
            return self.is_kernel(psi.args[0])
        if isinstance(psi, sympy.Abs):
            return self.is_distance(psi.args[0] ** 2)
        if psi.is_Add:
            return self.is_negative(psi)
        base, power = psi.as_base_exp()
        if base == d:
            return self.holds(power, ">") and self.holds(2 - power, ">=")
        if not psi.is_Pow or _varies(power):
            return False
        if power == 2:
            return self.is_negative(sympy.expand(psi)) if base.is_Add and not base.has(s, d) else False
        return self.holds(power, ">") and self.holds(1 - power, ">=") and self.is_distance(base)

    def is_distance(self, psi: Expr) -> bool:
        """Negative definite and never negative, for which its diagonal is enough."""
        return self.is_negative(psi) and self.is_nonnegative(sympy.expand_mul(_on_diagonal(psi)))

    def is_nonnegative(self, f: Expr) -> bool:
        constant, rest = f.as_independent(a, as_Add=True)
        if f.has(sympy.nan, sympy.zoo) or not self.holds(constant, ">="):
            return False
        terms = (part.as_independent(a, as_Add=False) for part in Add.make_args(rest) if part != 0)
        return all(shape.is_nonnegative and self.holds(weight, ">=") for weight, shape in terms)


def _written(formula: Term) -> Expr:
    return expression(formula).subs({forms.a: a, forms.b: b})


def _in_arcsines(f: Expr) -> Expr:
    return f.replace(acos, lambda z: pi / 2 - asin(z))


def _varies(f: Expr) -> bool:
    return bool(f.has(s, a, b, d))


def _is_real(f: Expr) -> bool:
    """Splitting a root of a product must not leave the root of a negative number."""
    return all(part.exp.is_Integer or part.base.is_nonnegative for part in f.atoms(sympy.Pow))


def _on_diagonal(psi: Expr) -> Expr:
    # A power of 0 is met only once its exponent is shown to be positive.
    at_zero = psi.replace(
        lambda part: (
            part.is_Pow and sympy.expand(part.base.subs({s: a, b: a, d: 0})) == 0 and not part.exp.is_number
        ),
        lambda _: sympy.S.Zero,
    )
    return at_zero.subs({s: a, b: a, d: 0})


def _ratio(f: Expr, known: Expr) -> Expr:
    """f/known if that is free of s, and otherwise -1."""
    x, y, t = sympy.Dummy(positive=True), sympy.Dummy(positive=True), sympy.Dummy(real=True)
    top, bottom = (
        _in_arcsines(g.subs({s: t * x * y, a: x**2, b: y**2})).replace(
            sympy.Pow, lambda base, power: sympy.factor_terms(sympy.expand(base)) ** power
        )
        for g in (f, known)
    )
    ratio = sympy.expand(top).subs(t, 0) / sympy.expand(bottom).subs(t, 0)
    same = sympy.expand(top - ratio * bottom) == 0
    return ratio.subs({x: sympy.sqrt(a), y: sympy.sqrt(b)}) if same else sympy.S.NegativeOne
