"""What a numerical method gives back."""

from collections.abc import Callable
from typing import Any, NamedTuple

from symbolic_dkl.core.syntax.terms import Term

# mpmath makes a class of numbers for each context, so neither has a static type.
Real = Any
Arithmetic = Any
Function = Callable[[Real], Real]


class Estimate(NamedTuple):
    value: Real
    # A guess at the absolute error, not a bound.
    error: Real


class CannotTell(Exception):
    """The method did not settle. This says nothing about the term."""


class Undefined(Exception):
    """The node seems to have no value."""

    def __init__(self, node: Term | None = None) -> None:
        self.node = node


class Diverges(Undefined):
    """An integral, sum or limit seems not to converge: to `oo` (direction 1), `-oo` (-1) or neither (0)."""

    def __init__(self, direction: int = 0) -> None:
        super().__init__()
        self.direction = direction
