"""Quantities that have a definition. What a proof takes from one is a fact, and never an assumption."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel import definition as trusted
from symbolic_dkl.core.kernel.definition import Definition
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.derivations.items import Instance, listed
from symbolic_dkl.derivations.places import caller, located_at
from symbolic_dkl.derivations.quantities import Quantity, quantities_in
from symbolic_dkl.derivations.statements import Proposition
from symbolic_dkl.language.sympy_terms import from_sympy
from symbolic_dkl.language.written_expr import tree

Computed = Callable[..., Any] | None


class Defined(Quantity):
    """`head` is the quantity at its arguments' names, and `shown` its definition as a formula."""

    head: Term
    checked: Definition
    shown: str
    # The term or formula that a model may compute it by.
    body: Term | None = None

    def __init__(self, name: str, arguments: Any, meaning: str, computed: Computed, **sort: bool) -> None:
        super().__init__(name, meaning, computed, **sort)
        self.place, self.arguments = caller(), listed(arguments)
        self.head = self._read(self(*self.arguments))
        self.below: dict[str, Quantity] = {}

    @contextmanager
    def _checking(self, *parts: Any) -> Iterator[dict[str, Definition]]:
        """Gives the definitions that the parts use."""
        with located_at(self.place):
            quantities_in(map(tree, parts), self.below)
            others = (used for used in self.below.values() if isinstance(used, Defined) and used is not self)
            try:
                yield {used.name: used.checked for used in others}
            except Refused as error:
                raise ClaimError(f"this does not define {self.name}: {error}") from None

    def _read(self, part: Any) -> Term:
        with located_at(self.place):
            return from_sympy(tree(part))

    @cached_property
    def facts(self) -> dict[str, Defining]:
        return {name: Defining(self, claim, self.place) for name, claim in self.checked.facts.items()}

    def _fact(self, name: str, arguments: tuple[Any, ...], terms: dict[str, Any]) -> Instance:
        if name not in self.facts or len(arguments) > len(self.head.args):
            raise ClaimError(f"{caller()}: the definition of {self.head} has no such fact")
        names = {x.name for x in self.facts[name].as_read.variables}
        placed = {x.name: term for x, term in zip(self.head.args, arguments, strict=False) if x.name in names}
        return self.facts[name](**placed, **terms)

    def means(self, /, *arguments: Any, **terms: Any) -> Instance:
        """What it is at these arguments. For a property that says "for all", what it says at these terms."""
        return self._fact("means", arguments, terms)


@dataclass(frozen=True, eq=False)
class Defining(Proposition):
    """A fact that a definition gives."""

    of: Defined
    stated: Claim
    place: str
    counterexample, expect, note = None, "proved", ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "as_read", self.stated)
        object.__setattr__(self, "quantities", {**self.of.below, self.of.name: self.of})

    @property
    def id(self) -> str:
        return self.of.name


class Define(Defined):
    """A number, a vector or a property, by a formula in its arguments.

    With `choose=x` it is an x of which the formula is true, if there is one. `computed` is its value in a
    finite model, where the formula ranges over too much to be evaluated.
    """

    def __init__(
        self,
        name: str,
        arguments: Any,
        formula: Any,
        meaning: str = "",
        *,
        choose: Any = None,
        computed: Computed = None,
    ) -> None:
        self.place = caller()
        body = self._read(formula)
        value = body if choose is None else self._read(choose)
        sort = {"integer": value.sort is Sort.INTEGER, "vector": value.sort is Sort.VECTOR}
        super().__init__(name, arguments, meaning, computed, random=body.varies, **sort)
        with self._checking(formula) as known:
            if choose is not None:
                self.checked = trusted.by_choice(self.head, value, body, known)
                self.shown = f"{self.head} is some {value} with {body}"
            elif body.sort is Sort.FORMULA:
                self.checked, self.body = trusted.by_formula(self.head, body, known), body
                self.shown = f"{self.head} == 1 means {body}"
            else:
                self.checked, self.body = trusted.by_value(self.head, body, known), body
                self.shown = f"{self.head} = {body}"

    def met(self, /, *arguments: Any, **witnesses: Any) -> Instance:
        """That the property holds, since its formula does. One that says "there is" takes the witnesses."""
        return self._fact("met", arguments, witnesses)


class Recursion(Defined):
    """By recursion on the last argument: `first` at `start`, and `following(value at n)` at n + 1."""

    def __init__(
        self,
        name: str,
        arguments: Any,
        start: int,
        first: Any,
        following: Callable[[Any], Any],
        meaning: str = "",
        *,
        computed: Computed = None,
    ) -> None:
        super().__init__(name, arguments, meaning, computed)
        step = following(self(*self.arguments))
        with self._checking(first, step) as known:
            lowest, there, above = map(self._read, (start, first, step))
            self.checked = trusted.by_recursion(self.head, lowest, there, above, known)
        equations = (fact.goal for fact in self.checked.facts.values())
        self.shown = ", and ".join(f"{equation.args[0]} = {equation.args[1]}" for equation in equations)

    def starts(self, /, *arguments: Any) -> Instance:
        return self._fact("starts", arguments, {})


class Selector(Defined):
    """A sort of objects, by what reads one: `item(D, i)` for lists, `value(F, k, x)` for classes."""

    def __init__(self, name: str, arguments: Any, meaning: str, *, computed: Computed = None) -> None:
        super().__init__(name, arguments, meaning, computed)
        with self._checking():
            self.checked, self.shown = trusted.selector(self.head), str(self.head)

    def define(
        self, name: str, arguments: Any, entry: Any, meaning: str = "", *, computed: Computed = None
    ) -> Defined:
        """The object that has this entry at the selector's own letters."""
        made = Defined(name, arguments, meaning, computed, random=self._read(entry).varies)
        read: sympy.Basic = self(made(*made.arguments), *self.arguments[1:])
        with made._checking(read, entry) as known:
            made.checked = trusted.by_entries(made._read(read), made._read(entry), known)
        made.shown = f"{made._read(read)} = {made._read(entry)}"
        return made
