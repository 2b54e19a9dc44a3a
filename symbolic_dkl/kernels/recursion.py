"""The walk through a spec, shared by its formulas and its values."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.spec import (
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
)

State = TypeVar("State")


@lru_cache(maxsize=256)
def _rewritten(node: Dual | Ntk) -> Spec:
    # These load SymPy, which most specs do not need.
    from symbolic_dkl.kernels.duals import dual_spec
    from symbolic_dkl.kernels.ntk import ntk_spec

    return ntk_spec(node) if isinstance(node, Ntk) else dual_spec(node)


class Recursion(ABC, Generic[State]):
    """Sends a state, which stands for the triple (s, a, b), through a spec."""

    def __init__(self, origin: State) -> None:
        self.origin = origin
        # The branches of an NTK repeat the same layers. Each entry keeps its state, and so its id, alive.
        self.known: dict[tuple[Spec, int], tuple[State, State]] = {}

    def through(self, node: Spec, state: State) -> State:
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
            case Stack(parts):
                return self.stack(parts, state)
            case Sum(parts) | Product(parts):
                return self.combined(node, [self.through(part, state) for part in parts])
            case Scaled(weight, inner):
                return self.scaled(weight, self.through(inner, state))
            case Repeat(inner, depth) if depth.value is not None:
                return self.stack([inner] * int(depth.value), state)
            case Repeat():
                return self.any_depth(node, state)
            case FromInput(inner):
                return self.through(inner, self.origin)
        ordinary = _rewritten(node)
        return self.integral(ordinary, state) if isinstance(ordinary, Dual) else self.through(ordinary, state)

    def stack(self, parts: Sequence[Spec], state: State) -> State:
        for part in parts:
            state = self.through(part, self.handed_on(state))
        return state

    def handed_on(self, state: State) -> State:
        """The state as the next part of a stack receives it."""
        return state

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

    @abstractmethod
    def any_depth(self, node: Repeat, state: State) -> State:
        """A repeat whose depth is a symbol."""
