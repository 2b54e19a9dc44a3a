"""What a risk bound needs to know of a kernel, for inputs of one length."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, Number, exact
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.kernels.depth import analyse
from symbolic_dkl.kernels.ntk import layers_of, slope
from symbolic_dkl.kernels.spec import FromInput, Spec, Stack, joined, nodes, text
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.kernels.values import enclose


@dataclass(frozen=True)
class LayerSize:
    """Upper bounds. The slope is the Lipschitz constant in s: infinite, or None if it is not known."""

    name: str
    valid: bool
    diagonal: Number
    slope: Number | None


def layer_sizes(spec: Spec, radius: Fraction) -> list[LayerSize]:
    layers, start = layers_of(spec), exact(radius**2)
    found: list[LayerSize] = []
    received: Number = start
    for i, layer in enumerate(layers):
        name, valid = f"layer {i + 1}, {text(layer)},", _is_valid(layer)
        # A branch that reads the input needs the whole stack below it.
        reads_input = any(isinstance(node, FromInput) for node in nodes(layer))
        below, origin = (layers[:i], start) if reads_input else ([], received)
        steepest = _slope(layer, below, origin) if valid and i else None
        try:
            received = _diagonal(joined(Stack, *below, layer), origin)
        except NoValue:
            raise ClaimError(f"{name} is undefined or overflows on inputs of length {radius}") from None
        found.append(LayerSize(name, valid, upper(received), steepest))
    return found


def upper(value: Number) -> Number:
    return value if isinstance(value, fmpq) else value.upper()


@lru_cache(maxsize=256)
def _is_valid(layer: Spec) -> bool:
    return validity(layer).verdict == "proved"


def _diagonal(spec: Spec, square: Number) -> Number:
    # Only k(x, x) is read. Balls cannot show that x = y, and a nearly orthogonal pair is cheapest to carry.
    product = square if isinstance(square, fmpq) else square / 2**64
    return enclose(spec, product, square, square)[1]


def _slope(layer: Spec, below: list[Spec], square: Number) -> Number | None:
    """A valid layer is steepest where x = y."""
    try:
        return upper(_diagonal(joined(Stack, *below, slope(layer)), square))
    except (ClaimError, NoValue):
        return arb("inf") if square > 0 and analyse(layer).lipschitz == "oo" else None
