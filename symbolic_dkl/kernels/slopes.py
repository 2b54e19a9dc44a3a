"""The derivative of a spec in s, as another spec."""

from functools import lru_cache

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call, substitute, subterms, term
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.duals import dual_spec, on_side
from symbolic_dkl.kernels.ntk import Advance, tangent, unrolled
from symbolic_dkl.kernels.spec import (
    LINEAR,
    Ard,
    Custom,
    Dual,
    FromInput,
    Layer,
    Ntk,
    Product,
    Repeat,
    S,
    Scaled,
    Spec,
    Stack,
    Sum,
    U,
    constant,
    joined,
    text,
)
from symbolic_dkl.language.sympy_terms import to_sympy

MAX_DEPTH = 200
_JUMPS = ("Piecewise", "floor", "ceiling")


class _Unfolded:
    """Writes a tangent kernel with ordinary nodes: each state is the spec that leads to it."""

    def through(self, node: Spec, state: Spec) -> Spec:
        return joined(Stack, state, node)

    def combined(self, node: Sum | Product, states: list[Spec]) -> Spec:
        return joined(type(node), *states)

    def scaled(self, weight: Term, state: Spec) -> Spec:
        return Scaled(weight, state)

    def handed_on(self, state: Spec, letters: str = "") -> Spec:
        return state

    def repeated(self, node: Repeat, states: tuple[Spec, ...], once: Advance[Spec]) -> tuple[Spec, ...]:
        return unrolled(node, states, once)


def _layers_of(spec: Spec) -> list[Spec]:
    """The parts of the outermost stack, with repeats written out. A sum or a product is one layer."""
    match spec:
        case Stack(parts):
            layers = [layer for part in parts for layer in _layers_of(part)]
        case Repeat(inner, depth):
            if depth.value is None:
                raise ClaimError(f"the depth of {text(spec)} must be a number here")
            layers = _layers_of(inner) * int(depth.value)
        case _:
            layers = [spec]
    if len(layers) > catalogue.MAX_REPEATS:
        raise ClaimError(f"{text(spec)} has more than {catalogue.MAX_REPEATS} layers")
    return layers


def _slopes(layers: list[Spec]) -> list[Spec]:
    if len(layers) > MAX_DEPTH:
        raise ClaimError(f"a slope is written for at most {MAX_DEPTH} layers, not {len(layers)}")
    return [joined(Stack, *layers[:i], slope(layer)) for i, layer in enumerate(layers)]


@lru_cache(maxsize=1024)
def slope(spec: Spec) -> Spec:
    """The derivative in s, with a and b fixed."""
    match spec:
        case Stack() | Repeat():
            return joined(Product, *_slopes(_layers_of(spec)) or [constant(ONE)])
        case Sum(parts):
            return joined(Sum, *map(slope, parts))
        case Product(parts):
            changed = ((*parts[:i], slope(part), *parts[i + 1 :]) for i, part in enumerate(parts))
            return joined(Sum, *(joined(Product, *factors) for factors in changed))
        case Scaled(weight, inner):
            return Scaled(weight, slope(inner))
        case FromInput():
            return constant(ZERO)
        case Ntk():
            return slope(tangent(_Unfolded(), spec.spec, LINEAR, slope))
        case Ard():
            raise ClaimError(f"{text(spec)} is not a function of s")
        case Dual(activation) if is_continuous(activation):
            # Price's theorem.
            return Dual(partial_derivative(activation, U))
        case Dual():
            if isinstance(closed := dual_spec(spec), Dual):
                raise ClaimError(f"ntk needs a continuous activation, and {text(spec)} may have a jump")
            return slope(closed)
        case Custom(formula):
            return Custom(partial_derivative(formula, S))
    return _layer_slope(spec)


def _layer_slope(layer: Layer) -> Spec:
    first = layer.parameters[0] if layer.parameters else ZERO
    match layer.name, first.value:
        case ("linear" | "skip", _):
            return constant(ONE)
        case "polynomial", 0:
            return constant(ZERO)
        case "polynomial", degree:
            lower = first - 1 if degree is None else term(degree - 1)
            return Scaled(first, Layer("polynomial", (lower, layer.parameters[1])))
        case "exponential", _:
            return Scaled(first, layer)
        case "gaussian", _:
            return Scaled(2 * first, layer)
        case "arccos", 1:
            return Layer("arccos", (ZERO,))
        case "arccos", 2:
            return Scaled(term(4), Layer("arccos", (ONE,)))
        case "erf", _:
            return Custom(template("4/(pi*sqrt((1 + 2*a)*(1 + 2*b) - 4*s**2))"))
        case "gelu", _:
            spread = "sqrt((1 + a)*(1 + b) - s**2)"
            angle = "acos(-s/sqrt((1 + a)*(1 + b)))"
            return Custom(template(f"({angle} + s*(1/(1 + a) + 1/(1 + b) + 1/{spread}**2)/{spread})/(2*pi)"))
        case "matern", nu if nu is not None and nu > 1:
            return _matern_slope(layer)
        case ("arccos" | "laplacian" | "matern", _):
            raise ClaimError(f"{text(layer)} has no tangent kernel, since its slope is infinite where x = y")
    return Custom(partial_derivative(catalogue.formula(layer), S))


def _matern_slope(layer: Layer) -> Spec:
    """The slope is a Matern kernel of the next lower order, which has no 0/0 at distance 0."""
    nu, length = layer.parameters
    assert nu.value is not None
    ratio = term(nu.value / (nu.value - 1))
    shorter = length / call("sqrt", ratio)
    return Scaled(ratio / length**2, Layer("matern", (term(nu.value - 1), shorter)))


def is_continuous(activation: Term) -> bool:
    """Whether it certainly has no jump where it is defined."""
    jumps = [part for part in subterms(activation) if part.op in _JUMPS and U in part.free]
    return all(map(_meets_at_zero, jumps))


def _meets_at_zero(part: Term) -> bool:
    left, right = on_side(part, -1), on_side(part, 1)
    if part.op != "Piecewise" or left is None or right is None:
        return False
    return bool(to_sympy(substitute(left - right, {U: ZERO}), evaluate=True) == 0)


def partial_derivative(formula: Term, variable: Term) -> Term:
    try:
        return derivative(_without_abs(formula), variable)
    except Refused:
        raise ClaimError(f"{formula} cannot be differentiated in {variable}") from None


def _without_abs(node: Term) -> Term:
    """The derivative of Max is defined at the kink too, and that of Abs is not."""
    args = [_without_abs(arg) for arg in node.args]
    return call("Max", args[0], -args[0]) if node.op == "Abs" else node.with_args(args)
