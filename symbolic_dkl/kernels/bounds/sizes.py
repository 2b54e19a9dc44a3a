"""What a risk bound needs to know of a kernel, for inputs of one length."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, Number, exact
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.kernels.catalogue import LAYERS
from symbolic_dkl.kernels.depth import analyse
from symbolic_dkl.kernels.layering import layering
from symbolic_dkl.kernels.slopes import slope
from symbolic_dkl.kernels.spec import (
    LINEAR,
    UNIT,
    Ard,
    FromInput,
    Layer,
    Product,
    Repeat,
    Scaled,
    Spec,
    Stack,
    Sum,
    contains,
    joined,
    nodes,
    text,
    with_children,
)
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.kernels.values import enclose_diagonal


@dataclass(frozen=True)
class LayerSize:
    """Upper bounds. The slope is the Lipschitz constant in s: infinite, or None if it is not known."""

    name: str
    valid: bool
    diagonal: Number
    slope: Number | None


def counted_layers(spec: Spec) -> list[Spec]:
    """The layers that the bounds count."""
    found: list[Spec] = []
    for layer in layering(_without_ard(spec)):
        # All below a layer that only reads the input is unused.
        found = counted_layers(layer.spec) if isinstance(layer, FromInput) else [*found, layer]
    return found or [LINEAR]


def _without_ard(spec: Spec) -> Spec:
    """Length-scales change no constant if only distances are read after them."""
    match spec:
        case Stack((Ard(), first, *rest)) if all(
            isinstance(node, Sum | Product | Scaled)
            or node == UNIT
            or (isinstance(node, Layer) and LAYERS[node.name].reads == "distance")
            for node in nodes(layering(first)[0] if layering(first) else LINEAR)
        ):
            return joined(Stack, first, *rest)
        case Ard():
            raise ClaimError(
                f"a bound is for inputs of one length, which {text(spec)} does not keep: "
                "follow it with a layer that reads distances, or rescale the data instead"
            )
    return with_children(spec, _without_ard)


def hidden_stack(layers: list[Spec]) -> Spec | None:
    """A layer with a stack inside, as when branches differ in depth."""
    blocks = (layer.spec if isinstance(layer, Repeat) else layer for layer in layers)
    pieces = (piece for block in blocks for piece in (block.parts if isinstance(block, Stack) else (block,)))
    return next((piece for piece in pieces if contains(piece, Stack, Repeat)), None)


def layer_sizes(layers: list[Spec], radius: Fraction) -> list[LayerSize]:
    start = exact(radius**2)
    found: list[LayerSize] = []
    received: Number = start
    for i, layer in enumerate(layers):
        name, valid = f"layer {i + 1}, {text(layer)},", _is_valid(layer)
        # A branch that reads the input needs the whole stack below it.
        reads_input = contains(layer, FromInput)
        below, origin = (layers[:i], start) if reads_input else ([], received)
        steepest = _slope(layer, below, origin) if valid and i else None
        try:
            received = enclose_diagonal(joined(Stack, *below, layer), origin)
        except NoValue:
            raise ClaimError(f"{name} is undefined or overflows on inputs of length {radius}") from None
        found.append(LayerSize(name, valid, upper(received), steepest))
    return found


def upper(value: Number) -> Number:
    return value if isinstance(value, fmpq) else value.upper()


@lru_cache(maxsize=256)
def _is_valid(layer: Spec) -> bool:
    return validity(layer).verdict == "proved"


def _slope(layer: Spec, below: list[Spec], square: Number) -> Number | None:
    """A valid layer is steepest where x = y."""
    try:
        return upper(enclose_diagonal(joined(Stack, *below, slope(layer)), square))
    except (ClaimError, NoValue):
        return arb("inf") if square > 0 and analyse(layer).lipschitz == "oo" else None
