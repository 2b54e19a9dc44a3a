"""The dual of an activation f: the mean of f(u)*f(v), for centred Gaussians of covariance [[a, s], [s, b]].

The dual is bilinear. So f is split into powers, ramps, exponentials and error functions, and the pairs of
those are integrated by Stein's lemma (Daniely, Frostig and Singer 2016 have the diagonal cases).
"""

from functools import lru_cache
from itertools import product
from math import comb, factorial, prod
from typing import Any, Literal, NamedTuple

import sympy
from sympy import I, Rational, exp, pi, sqrt

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.parser import parse, template
from symbolic_dkl.core.syntax.terms import ONE, OO, Term, bind, fresh, substitute, subterms, term, var
from symbolic_dkl.kernels.spec import (
    LINEAR,
    Custom,
    Dual,
    Layer,
    Scaled,
    Spec,
    Stack,
    Sum,
    U,
    constant,
    joined,
)
from symbolic_dkl.language.sympy_terms import to_sympy

MAX_DEGREE = 12
MAX_PIECES = 16
_s, _u = sympy.symbols("s u", real=True)
_a, _b = sympy.symbols("a b", positive=True)
_RAMP_PARTS = ("Abs", "Min", "Max", "Piecewise")
# These are defined everywhere, so SymPy cannot cancel a pole of the activation away.
_ENTIRE = ("var", "add", "mul", "neg", "exp", "sin", "cos", "sinh", "cosh", "erf", "erfc")


class _Piece(NamedTuple):
    """u**k, the same for u > 0 only, exp(k*u) with k complex, erf(k*u), or u*erf(k*u)."""

    kind: Literal["power", "ramp", "exp", "erf", "gated"]
    k: Any


class _NoClosedForm(Exception):
    pass


@lru_cache(maxsize=256)
def dual_spec(node: Dual) -> Spec:
    """Catalogue layers where they suffice, else a formula, else the node itself.

    >>> from symbolic_dkl.kernels.spec import text
    >>> text(dual_spec(Dual(parse("Max(u, 0)"))))
    '1/2*arccos(1)'
    """
    try:
        pieces = _pieces(node.activation)
        return _as_layers(pieces) or Custom(_term(_formula(pieces)))
    except _NoClosedForm:
        return node


def gaussian_integral(activation: Term) -> Term:
    """The dual as a double integral over independent standard Gaussians, for a > 0."""
    z, w = fresh(var("z"), activation), fresh(var("w"), activation)
    first, second, density = (
        substitute(template(source), {var("z"): z, var("w"): w})
        for source in ("sqrt(a)*z", "(s*z + sqrt(a*b - s**2)*w)/sqrt(a)", "exp(-(z**2 + w**2)/2)/(2*pi)")
    )
    body = substitute(activation, {U: first}) * substitute(activation, {U: second}) * density
    return bind("Integral", z, bind("Integral", w, body, -OO, OO), -OO, OO)


def on_side(activation: Term, side: int) -> Term | None:
    """The activation where u has this sign, if its branches change at 0 alone."""
    try:
        return _on_side(activation, side)
    except _NoClosedForm:
        return None


def _on_side(node: Term, side: int) -> Term:
    if U not in node.free:
        return node
    if node.op == "Piecewise":
        for value, condition in zip(node.args[::2], node.args[1::2], strict=False):
            if condition.op not in SIGNS:
                raise _NoClosedForm
            left, right = (_on_side(arg, side) for arg in condition.args)
            if _sign(left - right, side) in SIGNS[condition.op]:
                return _on_side(value, side)
        return _on_side(node.args[-1], side)
    args = [_on_side(arg, side) for arg in node.args]
    if node.op not in _RAMP_PARTS:
        return node.with_args(args)
    best, *others = (args[0], -args[0]) if node.op == "Abs" else args
    for other in others:
        best = other if (_sign(other - best, side) > 0) == (node.op != "Min") else best
    return best


def _sign(node: Term, side: int) -> int:
    sign = sympy.sign(sympy.expand(_expression(node).subs(_u, side * sympy.Dummy(positive=True))))
    if not sign.is_Integer:
        raise _NoClosedForm
    return int(sign)


def _expression(node: Term) -> Any:
    for part in subterms(node):
        exponent = part.args[1].value if part.op == "pow" else None
        whole = exponent is not None and exponent.denominator == 1 and 0 <= exponent <= MAX_DEGREE
        scaled = part.op == "div" and U not in part.args[1].free
        if U in part.free and not (part.op in _ENTIRE or whole or scaled):
            raise _NoClosedForm
    return to_sympy(node, evaluate=True)


def _term(expression: Any) -> Term:
    try:
        return parse(str(expression))
    except ClaimError:
        raise _NoClosedForm from None


def _pieces(activation: Term) -> dict[_Piece, Any]:
    """The weight of each piece."""
    left, right = (_expression(_on_side(activation, side)) for side in (-1, 1))
    waves = (sympy.sin, sympy.cos, sympy.sinh, sympy.cosh)
    smooth = left.rewrite(waves, exp).rewrite([sympy.erfc], sympy.erf)
    weights: dict[_Piece, Any] = {}
    for part, ramp in ((smooth, False), (right - left, True)):
        for summand in sympy.Add.make_args(sympy.expand(part)):
            weight, shape = summand.as_independent(_u, as_Add=False)
            if weight != 0:
                piece = _piece(sympy.powsimp(shape), ramp)
                weights[piece] = weights.get(piece, 0) + weight
    if len(weights) > MAX_PIECES:
        raise _NoClosedForm
    return weights


def _piece(shape: Any, ramp: bool) -> _Piece:
    rest, degree = shape.as_coeff_exponent(_u)
    if rest == 1 and degree <= MAX_DEGREE:
        return _Piece("ramp" if ramp else "power", int(degree))
    if not ramp and shape.func in (exp, sympy.erf) and not (k := sympy.expand(shape.args[0] / _u)).has(_u):
        return _Piece("exp" if shape.func is exp else "erf", k)
    if not ramp and (gate := shape / _u).func is sympy.erf:
        return _Piece("gated", _piece(gate, ramp).k)
    raise _NoClosedForm


def _as_layers(pieces: dict[_Piece, Any]) -> Spec | None:
    """Layers keep their accuracy where a formula cancels, so the usual activations get them."""
    match list(pieces.items()):
        case []:
            return constant(term(0))
        case [(("erf", 1), weight)]:
            return _weighted((weight**2, Layer("erf")))
    if [piece.kind for piece in pieces if piece != ("power", 1)] == ["gated"]:
        return _gelu(pieces)
    for order, base in enumerate((constant(ONE), Layer("linear"))):
        if pieces.keys() <= {("power", order), ("ramp", order)}:
            low, jump = pieces.get(_Piece("power", order), 0), pieces.get(_Piece("ramp", order), 0)
            return _weighted((Rational(1, 2) * jump**2, _arccos(order)), (low * (low + jump), base))
    if pieces.keys() == {("ramp", 2)}:
        return _weighted((pieces[_Piece("ramp", 2)] ** 2 / 2, _arccos(2)))
    return None


def _gelu(pieces: dict[_Piece, Any]) -> Spec:
    """The odd part c*u and the even part w*u*erf(k*u) are uncorrelated, and GELU has both."""
    c, (k, w) = (
        pieces.get(_Piece("power", 1), 0),
        next((p.k, w) for p, w in pieces.items() if p.kind == "gated"),
    )
    layer = Layer("gelu") if 2 * k**2 == 1 else joined(Stack, Scaled(_term(2 * k**2), LINEAR), Layer("gelu"))
    return _weighted((2 * w**2 / k**2, layer), (c**2 - w**2, LINEAR))


def _arccos(order: int) -> Layer:
    return Layer("arccos", (term(order),))


def _weighted(*parts: tuple[Any, Spec]) -> Spec:
    weights = ((_term(sympy.factor(weight)), spec) for weight, spec in parts if weight != 0)
    return joined(Sum, *(spec if weight is ONE else Scaled(weight, spec) for weight, spec in weights))


def _formula(pieces: dict[_Piece, Any]) -> Any:
    total = sympy.expand(sum(v * w * _pair(f, g) for (f, v), (g, w) in product(pieces.items(), repeat=2)))
    if total.has(I):
        total = sympy.expand(sympy.expand_complex(total).as_real_imag()[0])
    if total.has(I, sympy.re, sympy.im):
        raise _NoClosedForm
    return sympy.powsimp(sympy.factor_terms(_hyperbolic(total)), combine="exp")


def _hyperbolic(total: Any) -> Any:
    """With sinh and cosh of s where that is no longer, since exp(s) - exp(-s) cancels near 0."""
    growing = [e for e in total.atoms(exp) if e.has(_s)]
    other = sympy.expand(total.xreplace({e: sympy.cosh(e.exp) + sympy.sinh(e.exp) for e in growing}))
    return min(other, total, key=lambda form: len(sympy.Add.make_args(form)))


def _pair(f: _Piece, g: _Piece, a: Any = _a, b: Any = _b) -> Any:
    """The mean of f(u)*g(v), where u has the variance a and v has b."""
    match f.kind, g.kind:
        case "power", _:
            parts = (comb(f.k, j) * _s**j * _moment(f.k - j, a) * _mean(g, j, b) for j in range(f.k + 1))
            return sum(parts)
        case _, "power":
            return _pair(g, f, b, a)
        case "ramp", "ramp":
            return _ramps(f.k, g.k, a, b)
        case "exp", "exp":
            return exp((a * f.k**2 + b * g.k**2) / 2 + _s * f.k * g.k)
        case "erf", "erf":
            widths = (1 + 2 * a * f.k**2) * (1 + 2 * b * g.k**2)
            return 2 * sympy.asin(2 * _s * f.k * g.k / sqrt(widths)) / pi
    raise _NoClosedForm


def _moment(n: int, variance: Any) -> Any:
    return 0 if n % 2 else prod(range(1, n, 2)) * variance ** (n // 2)


def _half_moment(n: int, variance: Any) -> Any:
    """The mean of the ramp of degree n."""
    return (2 * variance) ** Rational(n, 2) * sympy.gamma(Rational(n + 1, 2)) / (2 * sqrt(pi))


def _mean(piece: _Piece, order: int, variance: Any) -> Any:
    """The mean of a derivative of the piece, as a distribution."""
    kind, k = piece
    if kind == "gated":
        raise _NoClosedForm
    if kind == "exp":
        return k**order * exp(variance * k**2 / 2)
    if kind == "erf":
        return sympy.erf(k * _u / sqrt(1 + 2 * variance * k**2)).diff(_u, order).subs(_u, 0)
    if order <= k:
        return (
            factorial(k)
            // factorial(k - order)
            * (_half_moment if kind == "ramp" else _moment)(k - order, variance)
        )
    if kind == "power":
        return 0
    density = exp(-(_u**2) / (2 * variance)) / sqrt(2 * pi * variance)
    return factorial(k) * density.diff(_u, order - k - 1).subs(_u, 0)


@lru_cache(maxsize=1024)
def _ramps(m: int, n: int, a: Any, b: Any) -> Any:
    """Stein's lemma takes one factor u off. The derivative of a step puts its variable at 0."""
    if m == 0:
        return _ramps(n, 0, b, a) if n else sympy.acos(-_s / sqrt(a * b)) / (2 * pi)

    def at_zero(degree: int, pinned: Any) -> Any:
        return _half_moment(degree, a * b - _s**2) / pinned ** Rational(degree, 2) / sqrt(2 * pi * pinned)

    along_u = (m - 1) * _ramps(m - 2, n, a, b) if m > 1 else at_zero(n, a)
    along_v = n * _ramps(m - 1, n - 1, a, b) if n else at_zero(m - 1, b)
    return a * along_u + _s * along_v
