"""A spec as a weighted sum of monomials, so that a negative term can meet the terms that pay for it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any

import sympy

from symbolic_dkl.core.syntax.terms import ZERO, Term, substitute, var
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.spec import A, B, Custom, Layer, Product, S, Scaled, Spec, Stack, Sum
from symbolic_dkl.language.sympy_terms import to_sympy

Expr = Any
# Each monomial with its weight.
Form = dict[Expr, Expr]

s, a, b = map(to_sympy, (S, A, B))
d = sympy.Symbol("_d", nonnegative=True)
MAX_MONOMIALS = 200
MAX_DEGREE = 40
MAX_OPERATIONS = 300


class TooLarge(Exception):
    """The form is not worth writing out."""


def expression(value: Term) -> Expr:
    return to_sympy(value, evaluate=True)


def in_distance(formula: Term) -> Expr:
    """A formula that reads only a + b - 2s, in the distance d."""
    square = var("_square")
    flat = expression(substitute(formula, {S: ZERO, A: square, B: ZERO}))
    return flat.subs(to_sympy(square), d**2)


class Forms:
    """Writes specs in s, d and atoms, which stand for the parts that are not opened."""

    def __init__(self, diagonal: Term | None) -> None:
        # The value of both a and b, if it is the same at every point.
        self.diagonal = None if diagonal is None else expression(diagonal)
        self.atoms: dict[Expr, Spec] = {}

    def of(self, spec: Spec) -> Form:
        return self.expand(self.write(spec))

    def write(self, spec: Spec) -> Expr:
        match spec:
            case Scaled(weight, inner):
                return expression(weight) * self.write(inner)
            case Sum(parts):
                return sympy.Add(*map(self.write, parts))
            case Product(parts):
                return sympy.Mul(*map(self.write, parts))
            case Stack(parts):
                outer = [Forms(None).write(part) for part in parts[1:]]
                if not any(part.has(d, a, b, sympy.Dummy) for part in outer):
                    return reduce(_composed, outer, self.write(parts[0]))
            case Layer("linear" | "skip" | "polynomial" | "exponential" | "gaussian"):
                return self.formula(catalogue.formula(spec))
            case Layer("normalize") if self.diagonal is not None:
                return s / self.diagonal
            case Layer("laplacian"):
                return in_distance(catalogue.formula(spec))
            case Layer("matern", (order, _)) if order.value == 0.5:
                return in_distance(catalogue.formula(spec))
            case Custom(formula):
                return self.formula(formula)
        return self.atom(spec)

    def formula(self, formula: Term) -> Expr:
        written = expression(formula)
        if self.diagonal is not None:
            return written.subs({a: self.diagonal, b: self.diagonal})
        radial = written.subs(a, d**2 + 2 * s - b).replace(lambda part: part.is_Add, sympy.expand_mul)
        return written if radial.has(b) else radial

    def atom(self, spec: Spec) -> Expr:
        for symbol, known in self.atoms.items():
            if known == spec:
                return symbol
        symbol = sympy.Dummy(real=True)
        self.atoms[symbol] = spec
        return symbol

    def split(self, product: Expr) -> tuple[Expr, Expr]:
        """The weight and the monomial."""
        weight, monomial = product.as_independent(s, a, b, d, *self.atoms, as_Add=False)
        return weight, monomial

    def expand(self, written: Expr) -> Form:
        weight, rest = self.split(written)
        if weight != 1:
            return _collected((m, weight * w) for m, w in self.expand(rest).items())
        if rest.is_Add:
            return _collected(item for part in rest.args for item in self.expand(part).items())
        if rest.is_Mul:
            return reduce(_times, map(self.expand, rest.args))
        if isinstance(rest, sympy.exp):
            exponent = self.expand(rest.exp)
            weight = sympy.exp(exponent.pop(sympy.S.One, 0))
            return {sympy.exp(sympy.Add(*(m * w for m, w in exponent.items()))): weight}
        if rest.is_Pow and rest.exp.is_Integer and 0 < rest.exp <= MAX_DEGREE:
            return reduce(_times, [self.expand(rest.base)] * int(rest.exp))
        if rest.is_Pow and rest.base.is_polynomial(s) and not rest.base.has(a, b, d, *self.atoms):
            offset = rest.base.subs(s, 0)
            if not rest.exp.has(s) and (offset.is_positive or (offset.is_negative and rest.exp.is_Integer)):
                weight, monomial = self.split(sympy.expand(rest.base / offset) ** rest.exp)
                return {monomial: weight * offset**rest.exp}
        if isinstance(rest, sympy.sinh | sympy.cosh):
            return self.expand(rest.rewrite(sympy.exp))
        return {rest: sympy.S.One}


def _composed(inner: Expr, outer: Expr) -> Expr:
    if sympy.count_ops(inner) * outer.count(s) > MAX_OPERATIONS:
        raise TooLarge
    return outer.subs(s, inner)


def _times(left: Form, right: Form) -> Form:
    return _collected(
        (sympy.powsimp(m * n, combine="exp"), v * w) for m, v in left.items() for n, w in right.items()
    )


def _collected(items: Iterable[tuple[Expr, Expr]]) -> Form:
    total: Form = defaultdict(lambda: sympy.S.Zero)
    for monomial, weight in items:
        total[monomial] += weight
    if len(total) > MAX_MONOMIALS:
        raise TooLarge
    return {monomial: weight for monomial, weight in total.items() if weight != 0}
