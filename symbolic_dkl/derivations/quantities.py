"""Declared functions, and the finite data on which their definitions are computed."""

import re
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.places import caller
from symbolic_dkl.language.sympy_nodes import Node, unevaluated
from symbolic_dkl.language.written_expr import Written, relation, tree

_FRACTION = re.compile(r"Fraction\((-?\d+), (\d+)\)")


class Quantity:
    """A declared function, such as a covering number. A derivation knows only what is assumed of it.

    In a model, `definition` gets finite objects as they are, rational numbers as `int` or `Fraction`, and
    other numbers as claim text. It returns any of these, or a bool, which counts as 1 or 0. A vector is a
    tuple of numbers, and the definition of a random quantity gets the outcome first.
    """

    def __init__(
        self,
        name: str,
        meaning: str,
        definition: Callable[..., Any] | None = None,
        *,
        integer: bool = False,
        vector: bool = False,
        random: bool = False,
    ) -> None:
        self.name, self.meaning, self.definition = name, meaning, definition
        sort = {"integer" if integer else "real": True}
        self._head = sympy.Function(name, quantity=self, vector=vector, random=random, **sort)

    def __call__(self, first: Any, *more: Any) -> Written:
        return Written(unevaluated(self._head, *map(tree, (first, *more))))

    def holds(self, first: Any, *more: Any) -> Node:
        """For a property, whose definition returns a bool: that it is true of the arguments."""
        return relation(sympy.Eq, self(first, *more), 1)

    def __repr__(self) -> str:
        return f"<Quantity {self.name}: {self.meaning}>"


def quantities_in(expressions: Iterable[Any], known: dict[str, Quantity]) -> dict[str, Quantity]:
    """Add the quantities that the expressions use to `known`, by name."""
    for expression in expressions:
        for node in sympy.preorder_traversal(expression) if isinstance(expression, sympy.Basic) else ():
            if quantity := getattr(type(node), "quantity", None):
                merge({quantity.name: quantity}, known)
    return known


def merge(quantities: Mapping[str, Quantity], known: dict[str, Quantity]) -> None:
    for name, quantity in quantities.items():
        if known.setdefault(name, quantity) is not quantity:
            raise ClaimError(f"two different quantities are named {name}: declare it once")


class Model:
    """A value for each name of a statement: an exact number, claim text, or a finite object.

    `Probability` lists the probabilities of the outcomes, and a random name has a value for each.
    """

    def __init__(self, note: str = "", /, **values: Any) -> None:
        self.note, self.values, self.place = note, MappingProxyType(values), caller()

    def __repr__(self) -> str:
        entries = ", ".join(f"{name}={value!r}" for name, value in self.values.items())
        # It is quoted in a status's reason, for a person to check by hand.
        return f"Model({_FRACTION.sub(lambda found: '/'.join(found.groups()).removesuffix('/1'), entries)})"
