"""The neural tangent kernel (Jacot, Gabriel and Hongler 2018).

It starts as s, and each layer F sends it to F + (itself)*dF/ds, at the triple that F receives. The first term
comes from the layer's own weights, so `skip()` does not add it.
"""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.layering import is_affine, layering
from symbolic_dkl.kernels.spec import (
    SKIP,
    Ard,
    Ntk,
    Product,
    Repeat,
    Scaled,
    Spec,
    Stack,
    Sum,
    children,
    contains,
    nodes,
    text,
)

State = TypeVar("State")
Advance = Callable[[tuple[State, ...]], tuple[State, ...]]


class Walker(Protocol[State]):
    def through(self, node: Spec, state: State) -> State: ...
    def combined(self, node: Sum | Product, states: list[State]) -> State: ...
    def scaled(self, weight: Term, state: State) -> State: ...
    def handed_on(self, state: State, letters: str = ...) -> State: ...
    def repeated(
        self, node: Repeat, states: tuple[State, ...], once: Advance[State]
    ) -> tuple[State, ...]: ...


# The names of the triple, and of the tangent kernel's.
LETTERS = ("kab", "TUV")


def tangent(walker: Walker[State], spec: Spec, start: State, slope: Callable[[Spec], Spec]) -> State:
    """The tangent kernel of the spec, in whatever form the walker keeps its states."""

    def advance(node: Spec, states: tuple[State, ...], residual: bool) -> tuple[State, ...]:
        opened = residual or _is_residual(node)
        if isinstance(node, Stack):
            for part in node.parts:
                states = advance(part, states, residual)
            return states
        if isinstance(node, Repeat):
            return walker.repeated(node, states, lambda each: advance(node.spec, each, residual))
        if node == SKIP:
            return states
        kernel, carried = states = tuple(map(walker.handed_on, states, LETTERS))
        match node:
            case Ard():
                return (walker.through(node, kernel),) * 2
            case Scaled(weight, inner) if opened or weight.value == 1:
                return tuple(walker.scaled(weight, state) for state in advance(inner, states, opened))
            case Sum(parts) if opened:
                branches = (advance(part, states, opened) for part in parts)
                return tuple(walker.combined(node, list(each)) for each in zip(*branches, strict=True))
            case _ if _is_residual(node):
                raise ClaimError(
                    f"in ntk, skip() and ard belong in stacks and sums, and {text(node)} is neither"
                )
        after = walker.handed_on(walker.through(node, kernel))
        inherited = walker.combined(Product(()), [carried, walker.through(slope(node), kernel)])
        return after, walker.combined(Sum(()), [after, inherited])

    return advance(spec, (start, start), residual=False)[1]


def unrolled(node: Repeat, states: tuple[State, ...], once: Advance[State]) -> tuple[State, ...]:
    if node.depth.value is None:
        raise ClaimError(f"the depth of {text(node)} must be a number here")
    for _ in range(int(node.depth.value)):
        states = once(states)
    return states


def _is_residual(node: Spec) -> bool:
    """Then every layer inside it is trained, and not only the last."""
    return SKIP in nodes(node) or contains(node, Ard)


def tangent_notes(spec: Spec) -> Iterator[str]:
    """Where a tangent kernel may not be that of the network that was meant."""
    inside = (part for node in nodes(spec) if isinstance(node, Ntk) for part in _whole_layers(node.spec))
    for block in dict.fromkeys(inside):
        if isinstance(block, Sum) and any(map(_passes_on, block.parts)):
            yield (
                f"ntk trains the linear branch of {text(block)}, as a layer with weights of its own: "
                "for the skip connection of a residual block, write skip()"
            )
        if contains(block, Stack, Repeat):
            yield f"ntk counts {text(block)} as one layer, and does not train the layers inside it"


def _whole_layers(node: Spec) -> Iterator[Spec]:
    if isinstance(node, Stack | Repeat) or (isinstance(node, Scaled) and node.weight.value == 1):
        yield from (layer for child in children(node) for layer in _whole_layers(child))
    elif not _is_residual(node):
        yield node


def _passes_on(branch: Spec) -> bool:
    return all(is_affine(layer, varying=True) for layer in layering(branch))
