"""The least power (1 - t)**nu in g that is not whole.

A valid g has no negative Taylor coefficient. So it is no rougher anywhere than at t = 1, and the rough parts
of valid layers cannot cancel.
"""

from fractions import Fraction
from math import inf
from typing import NamedTuple

import sympy
from flint import fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, precision, sign
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.derivatives import smooth
from symbolic_dkl.core.syntax.terms import Term, subterms
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.closed_form import on_sphere
from symbolic_dkl.kernels.duals import on_side
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.spec import (
    A,
    B,
    Custom,
    Dual,
    Layer,
    Product,
    S,
    Scaled,
    Spec,
    Sum,
    T,
    U,
    nodes,
    text,
)
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.kernels.validity.forms import Expr, expression
from symbolic_dkl.kernels.values import enclose_diagonal

# How many derivatives, or powers of the distance, are searched for a rough one.
_ORDERS = 14
_HALF = Fraction(1, 2)
Exponent = Fraction | float


def roughness(spec: Spec) -> Fraction | None:
    """None if g is smooth. If it is not known, a `ClaimError` says why."""
    if validity(spec).verdict != "proved":
        raise ClaimError("it rests on a proof of validity")
    try:
        with precision(128):
            if all(map(_is_valid_alone, nodes(spec))):
                origin = _State(fmpq(1), inf, varies=True)
                nu = _Roughness(origin).through(spec, origin).nu
            elif (formula := on_sphere(spec).expression) is None:
                raise ClaimError("rough terms may cancel, and the formula is too long to expand")
            else:
                nu = _of_formula(formula, {T: fmpq(1)}, T)
    except NoValue:
        raise ClaimError("the diagonal could not be enclosed") from None
    return None if nu == inf else Fraction(nu)


def _is_valid_alone(node: Spec) -> bool:
    if isinstance(node, Scaled):
        return bool(Evaluator({}).value(node.weight) >= 0)
    return not isinstance(node, Layer | Custom) or validity(node).verdict == "proved"


class _State(NamedTuple):
    diagonal: Number
    nu: Exponent
    varies: bool


class _Roughness(Recursion[_State]):
    def after(self, state: _State, diagonal: Number, own: Exponent, varies: bool) -> _State:
        if not (state.varies and varies):
            return _State(diagonal, inf, varies=False)
        return _State(diagonal, min(state.nu, own * min(state.nu, 1)), varies=True)

    def visit(self, node: Spec, state: _State) -> _State:
        if not isinstance(node, Dual):
            return super().visit(node, state)
        diagonal = enclose_diagonal(node, state.diagonal)
        return self.after(state, diagonal, _of_activation(node), U in node.activation.free)

    def integral(self, node: Dual, state: _State) -> _State:
        return self.visit(node, state)

    def layer(self, node: Layer, state: _State) -> _State:
        first = Evaluator({}).value(node.parameters[0]) if node.parameters else fmpq(1)
        own: Exponent = _HALF if node.name == "laplacian" else inf
        if node.name in ("arccos", "matern"):
            own = (node.parameters[0].value or 0) + _HALF * (node.name == "arccos")
        return self.after(
            state, enclose_diagonal(node, state.diagonal), own, node.name == "arccos" or sign(first) != 0
        )

    def custom(self, formula: Term, state: _State) -> _State:
        diagonal = Evaluator({A: state.diagonal}).value(catalogue.on_diagonal(formula))
        own = _of_formula(formula, dict.fromkeys((S, A, B), state.diagonal), S)
        return self.after(state, diagonal, own, expression(formula).has(expression(S)))

    def combined(self, node: Sum | Product, states: list[_State]) -> _State:
        diagonal = states[0].diagonal
        for state in states[1:]:
            diagonal = diagonal + state.diagonal if isinstance(node, Sum) else diagonal * state.diagonal
        joint = _State(diagonal, min(state.nu for state in states), any(state.varies for state in states))
        return self.after(joint, diagonal, inf, sign(diagonal) != 0)

    def scaled(self, weight: Term, state: _State) -> _State:
        factor = Evaluator({}).value(weight)
        return self.after(state, factor * state.diagonal, inf, sign(factor) != 0)


def _of_activation(node: Dual) -> Exponent:
    """A jump in derivative number n gives nu = n + 1/2."""
    left, right = (on_side(node.activation, side) for side in (-1, 1))
    if left is None or right is None or not _is_analytic(left + right):
        raise ClaimError(f"the activation of {text(node)} may have a kink away from 0")
    jump, u = expression(right - left), expression(U)
    if jump == 0:
        return inf
    for n in range(_ORDERS):
        if (zero := jump.subs(u, 0).is_zero) is None:
            break
        if not zero:
            return n + _HALF
        jump = jump.diff(u)
    raise ClaimError(f"the order of the kink of {text(node)} was not found")


def _is_analytic(activation: Term) -> bool:
    """Wherever it is defined."""
    roots = (part.args[0] for part in subterms(activation) if part.op == "sqrt" and U in part.free)
    return all(expression(inside).is_positive for inside in roots)


def _of_formula(formula: Term, diagonal: dict[Term, Number], variable: Term) -> Exponent:
    """From its expansion in the distance w to the diagonal."""
    if Evaluator(diagonal).holds(smooth(formula, variable)):
        return inf
    w, q = sympy.symbols("w q", positive=True)
    square = q if variable is S else 1
    g = expression(formula).subs({expression(variable): square - w**2, expression(A): q, expression(B): q})
    if isinstance(diagonal[variable], fmpq):
        g = g.subs(q, sympy.Rational(str(diagonal[variable])))
    for order in (4, 8):
        powers = _rough_powers(g, w, order)
        if powers:
            return Fraction(str(min(powers))) / 2
    raise ClaimError(f"no rough term was found in the first terms of {formula}")


def _rough_powers(g: Expr, w: Expr, order: int) -> list[Expr]:
    try:
        series = sympy.expand(g.series(w, 0, order).removeO())
    except (NotImplementedError, ValueError, sympy.PoleError):
        return []
    terms = [(weight, shape.as_coeff_exponent(w)) for shape, weight in series.as_coefficients_dict(w).items()]
    if any(rest != 1 or not power.is_Rational for _, (rest, power) in terms):
        return []
    return [
        power for weight, (_, power) in terms if not (power / 2).is_Integer and sympy.simplify(weight) != 0
    ]
