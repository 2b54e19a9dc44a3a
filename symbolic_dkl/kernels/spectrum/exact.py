"""The first coefficients as formulas, for as long as they are short."""

from collections.abc import Iterator
from functools import cache

import sympy
from sympy import I, pi

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.spec import T
from symbolic_dkl.kernels.validity.forms import Expr, expression
from symbolic_dkl.language.sympy_terms import from_sympy

_t = expression(T)
# The most operations in a derivative and in a coefficient, and the highest degree that is integrated.
_DERIVATIVE, _COEFFICIENT, _DEGREE = 400, 25, 40


def exact_taylor(formula: Term | None, terms: int) -> Iterator[str]:
    if formula is None or formula.binders:
        return
    g = expression(formula)
    for n in range(terms):
        value = g.subs(_t, 0) / sympy.factorial(n)
        if not value.is_real or sympy.count_ops(value) > _COEFFICIENT or sympy.count_ops(g) > _DERIVATIVE:
            return
        yield str(from_sympy(value))
        g = sympy.expand_mul(g.diff(_t))


def exact_mercer(formula: Term | None, dimension: int, terms: int) -> Iterator[str]:
    """For a polynomial in the angle, its sine and its cosine, such as one ReLU layer and its NTK."""
    if formula is None or formula.binders:
        return
    angle, sine = sympy.symbols("angle sine", positive=True)
    g = expression(formula).xreplace(
        {sympy.acos(-_t): pi - angle, sympy.acos(_t): angle, sympy.asin(_t): pi / 2 - angle}
    )
    g = g.subs(sympy.sqrt(1 - _t**2), sine)
    if not g.is_polynomial(_t, angle, sine) or any(abs(power.exp) > _DEGREE for power in g.atoms(sympy.Pow)):
        return
    polynomial, order = sympy.Poly(g, _t, angle, sine), sympy.Rational(dimension - 3, 2)
    if polynomial.total_degree() > _DEGREE or (dimension > _DEGREE and polynomial.degree(angle) > 0):
        return
    for k in range(min(terms, _DEGREE)):
        gegenbauer = (
            sympy.jacobi_poly(k, order, order, _t, polys=True)
            if dimension > 2
            else sympy.chebyshevt_poly(k, _t, polys=True)
        )
        total = sum(
            c * weight * _integral(m, i + j, n + dimension - 2)
            for (i, m, n), c in polynomial.terms()
            for (j,), weight in gegenbauer.terms()
        )
        yield str(from_sympy(sympy.expand(total / gegenbauer.eval(1) / _integral(0, 0, dimension - 2))))


@cache
def _integral(m: int, i: int, n: int) -> Expr:
    """Of angle**m*cos(angle)**i*sin(angle)**n, from 0 to pi."""
    if m == 0:
        first, second = sympy.Rational(i + 1, 2), sympy.Rational(n + 1, 2)
        return 0 if i % 2 else sympy.gamma(first) * sympy.gamma(second) / sympy.gamma(first + second)
    z = sympy.Dummy()
    waves = sympy.Poly(z + 1, z) ** i * sympy.Poly(z - 1, z) ** n
    total = sum(c * _wave(m, 2 * j - i - n) for (j,), c in waves.terms())
    return sympy.expand(total / (2 ** (i + n) * I**n))


@cache
def _wave(m: int, k: int) -> Expr:
    """The integral of angle**m*exp(I*k*angle), by parts."""
    if k == 0:
        return pi ** (m + 1) / (m + 1)
    return sympy.expand((pi**m * (-1) ** abs(k) - (m * _wave(m - 1, k) if m else 1)) / (I * k))
