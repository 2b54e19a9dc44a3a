"""The walk through a spec, shared by its formulas and its values."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.ntk import Advance, tangent, unrolled
from symbolic_dkl.kernels.spec import (
    Ard,
    Custom,
    Dual,
    FromInput,
    Layer,
    Ntk,
    Product,
    Repeat,
    Scaled,
    Spec,
    Stack,
    Sum,
    nodes,
    text,
)

State = TypeVar("State")


def _closed(node: Dual) -> Spec:
    # This and the slopes load SymPy, which most specs do not need.
    from symbolic_dkl.kernels.duals import dual_spec

    return dual_spec(node)


def has_integral(spec: Spec) -> bool:
    """Whether it has a dual without a closed form."""
    return any(isinstance(node, Dual) and isinstance(_closed(node), Dual) for node in nodes(spec))


class Recursion(ABC, Generic[State]):
    """Sends a state, which stands for the triple (s, a, b), through a spec."""

    remembers = True

    def __init__(self, origin: State) -> None:
        self.origin = origin
        # Branches often repeat the same layers. Each entry keeps its state, and so its id, alive.
        self.known: dict[tuple[Spec, int], tuple[State, State]] = {}

    def through(self, node: Spec, state: State) -> State:
        if not self.remembers:
            return self.visit(node, state)
        key = (node, id(state))
        if key not in self.known:
            self.known[key] = (state, self.visit(node, state))
        return self.known[key][1]

    def visit(self, node: Spec, state: State) -> State:
        match node:
            case Layer():
                return self.layer(node, state)
            case Custom(formula):
                return self.custom(formula, state)
            case Ard() if state is self.origin:
                return self.rescaled(node)
            case Ard():
                raise ClaimError(f"{text(node)} reads coordinates, so it must be the first layer")
            case Stack(parts):
                for part in parts:
                    state = self.through(part, self.handed_on(state))
                return state
            case Sum(parts) | Product(parts):
                return self.combined(node, [self.through(part, state) for part in parts])
            case Scaled(weight, inner):
                return self.scaled(weight, self.through(inner, state))
            case Repeat(inner, depth) if depth.value is not None:
                return self.repeated(node, (state,), self.once(inner))[0]
            case Repeat():
                return self.any_depth(node, state)
            case FromInput(inner):
                return self.through(inner, self.origin)
            case Ntk(inner):
                from symbolic_dkl.kernels.slopes import slope

                return tangent(self, inner, state, slope)
        closed = _closed(node)
        return self.integral(closed, state) if isinstance(closed, Dual) else self.through(closed, state)

    def once(self, block: Spec) -> Advance[State]:
        return lambda states: (self.through(block, self.handed_on(states[0])),)

    def repeated(self, node: Repeat, states: tuple[State, ...], once: Advance[State]) -> tuple[State, ...]:
        return unrolled(node, states, once)

    def any_depth(self, node: Repeat, state: State) -> State:
        """A repeat whose depth is a symbol."""
        return self.repeated(node, (state,), self.once(node.spec))[0]

    def handed_on(self, state: State, letters: str = "kab") -> State:
        """The state as the next part of a stack receives it."""
        return state

    def rescaled(self, node: Ard) -> State:
        """The origin, once each coordinate is divided by its length-scale."""
        raise ClaimError(f"{text(node)} makes the kernel depend on more than the inputs' inner products")

    @abstractmethod
    def layer(self, node: Layer, state: State) -> State: ...

    @abstractmethod
    def custom(self, formula: Term, state: State) -> State: ...

    @abstractmethod
    def integral(self, node: Dual, state: State) -> State:
        """A dual that has no closed form."""

    @abstractmethod
    def combined(self, node: Sum | Product, states: list[State]) -> State: ...

    @abstractmethod
    def scaled(self, weight: Term, state: State) -> State: ...
