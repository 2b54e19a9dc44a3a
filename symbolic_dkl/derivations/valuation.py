"""The value of a term in a finite model: a closed term, a vector of them, or an object."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product, zip_longest
from math import prod
from numbers import Rational
from typing import Any

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.models.plain import each
from symbolic_dkl.core.syntax.logic import all_of, conjunction, eq, is_chain, negation
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    NAMED,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    call,
    make,
    mul,
    substitute,
    term,
    var,
)
from symbolic_dkl.derivations.closed import Numbers, enclosure, is_true
from symbolic_dkl.derivations.definitions import Defined
from symbolic_dkl.derivations.quantities import Model, Quantity, merge
from symbolic_dkl.derivations.scope import functions_in
from symbolic_dkl.language.sympy_terms import from_sympy
from symbolic_dkl.language.written_expr import tree

MAX_TERMS = 10_000


class _Vector(tuple[Term, ...]):
    """Coordinates. Those after the last are 0."""


def _columns(vectors: Iterable[_Vector]) -> Iterable[tuple[Term, ...]]:
    return zip_longest(*vectors, fillvalue=ZERO)


def _short(value: Term) -> Term:
    return value if value.value is None else term(value.value)


def _total(parts: Sequence[Any], sort: Sort) -> Any:
    return _Vector(add(*column) for column in _columns(parts)) if sort is Sort.VECTOR else add(*parts)


def _scaled(factor: Term, value: Any) -> Any:
    return _Vector(factor * x for x in value) if isinstance(value, _Vector) else factor * value


def _read(value: Any, sort: Sort, name: str) -> Any:
    """A closed term for a number, and any other object as it is."""
    if sort in (Sort.VECTOR, Sort.SET):
        if isinstance(value, str) or not isinstance(value, Iterable) or not (members := tuple(value)):
            raise ClaimError(f"{name} is a {sort}: give it a list that is not empty")
        if sort is Sort.SET:
            return members
        vector = _Vector(_read(x, Sort.REAL, name) for x in members)
        if not all(isinstance(x, Term) for x in vector):
            raise ClaimError(f"the coordinates of {name} must be numbers")
        return vector
    if isinstance(value, str):
        number = parse(value)
    elif isinstance(value, float | sympy.Basic):
        number = from_sympy(tree(value))
    elif isinstance(value, Rational):
        return _fitting(term(Fraction(int(value.numerator), int(value.denominator))), sort, name)
    elif sort is Sort.INTEGER:
        raise ClaimError(f"{name} is an integer, and cannot be a {type(value).__name__}")
    else:
        return value
    enclosure(_fitting(number, sort, name))
    return number


def _fitting(number: Term, sort: Sort, name: str) -> Term:
    if number.free or functions_in(number) or not number.sort.fits(sort):
        raise ClaimError(f"{number} cannot stand for the {sort} {name}")
    return number


def _outcomes(model: Model, argument: Callable[[Any], Any]) -> dict[Any, Fraction]:
    """Those that can happen, with their probabilities."""
    law = model.values.get("Probability")
    if not isinstance(law, Mapping | list | tuple):
        raise ClaimError(
            "the model needs Probability: a list of probabilities, or a dict from outcomes to them"
        )
    pairs = law.items() if isinstance(law, Mapping) else enumerate(law)
    weights = {outcome: argument(_read(p, Sort.REAL, "Probability")) for outcome, p in pairs}
    if (
        not all(isinstance(p, int | Fraction) and p >= 0 for p in weights.values())
        or sum(weights.values()) != 1
    ):
        raise ClaimError("the probabilities must be rational, at least 0, and add up to 1")
    return {outcome: Fraction(p) for outcome, p in weights.items() if p}


class Valuation:
    """Each method takes an outcome, which only a term that varies looks at."""

    def __init__(self, quantities: Mapping[str, Quantity], model: Model) -> None:
        self.quantities, self.model = dict(quantities), model
        self.known: dict[tuple[Term, Any], Any] = {}
        self._law: dict[Any, Fraction] = {}
        self.numbers = Numbers()

    def argument(self, value: Any) -> Any:
        """What a definition is given."""
        if isinstance(value, _Vector):
            return tuple(map(self.argument, value))
        return self.numbers.of(value) if isinstance(value, Term) else value

    @property
    def law(self) -> dict[Any, Fraction]:
        self._law = self._law or _outcomes(self.model, self.argument)
        return self._law

    def surely(self, formula: Term) -> Term:
        parts: list[Term] = [self.number(formula, at) for at in (self.law if formula.varies else [None])]
        return all_of(*parts) if parts[1:] else parts[0]

    def value(self, node: Term, outcome: Any) -> Any:
        key = (node, outcome if node.varies else None)
        if key not in self.known:
            self.known[key] = self.compute(*key)
        return self.known[key]

    def number(self, node: Term, outcome: Any) -> Any:
        if not isinstance(value := self.value(node, outcome), Term | _Vector):
            raise ClaimError(f"{node} is used as a number, but is a {type(value).__name__} in the model")
        return value

    def compute(self, node: Term, outcome: Any) -> Any:
        if not _is_computable(node):
            raise ClaimError(f"{node} cannot be computed in a model")
        if node.op in OVER_OUTCOMES:
            return self.over_outcomes(node)
        if node.bound is not None:
            return self.binder(node, outcome)
        if node.op in NAMED:
            return _read(self.named(node, outcome), node.sort, node.name)
        if node.op in ("and", "or", "Piecewise") and not is_chain(node):
            return self.guarded(node, outcome)
        parts = [self.number(arg, outcome) for arg in node.args]
        if any(isinstance(x, _Vector) for x in parts):
            return _of_vectors(node, parts)
        result = node.with_args(parts)
        return each(parts) if is_chain(node) and not is_chain(result) else result

    def guarded(self, node: Term, outcome: Any) -> Term:
        """Read from the left: a definition is not called where its guard fails."""
        if node.op == "Piecewise" and functions_in(node):
            value, condition, *rest = node.args
            guard = self.number(condition, outcome)
            otherwise = rest[0] if len(rest) == 1 else node.with_args(rest)
            chosen = self.number(value if is_true(guard) else otherwise, outcome)
            return call("Piecewise", chosen, guard, chosen)  # Undefined if the guard is.
        parts: list[Term] = []
        for arg in node.args:
            if parts and functions_in(arg) and not is_true(_passed(node.op, parts)):
                break
            parts.append(self.number(arg, outcome))
        return _from_the_left(node.op, parts)

    def named(self, node: Term, outcome: Any) -> Any:
        args = [self.argument(self.value(arg, outcome)) for arg in node.args]
        if quantity := self.quantities.get(node.name):
            if quantity.definition is not None:
                return quantity.definition(*[outcome][: node.random], *args)
            if isinstance(quantity, Defined) and quantity.body is not None:
                return self.unfolded(quantity, node, outcome)
        elif node.name in self.model.values:
            with suppress(LookupError, TypeError):
                value = self.model.values[node.name]
                for place in (*[outcome][: node.random], *(args if node.op == "index" else ())):
                    value = value[place]
                return value(*args) if node.op == "apply" else value
            raise ClaimError(f"the model's {node.name} gives no value to {node}")
        raise ClaimError(f"{node.name} has no definition, so no model gives it a value")

    def unfolded(self, quantity: Defined, node: Term, outcome: Any) -> Any:
        assert quantity.body
        merge(quantity.below, self.quantities)
        pairs = zip(quantity.head.args, node.args, strict=True)
        body = substitute(
            quantity.body, {x: self.member(x, self.argument(self.value(arg, outcome))) for x, arg in pairs}
        )
        found = self.value(body, outcome)
        return is_true(found) if body.sort is Sort.FORMULA else self.argument(found)

    def over_outcomes(self, node: Term) -> Any:
        if node.op == "Independent":
            return TRUE if self.are_independent(node.args) else FALSE
        (body,) = node.args
        if node.op == "Variance":
            body = (body - call("Expectation", body)) ** 2
        elif node.op == "Probability":
            body = call("Piecewise", 1, body, 0)
        return _total([_scaled(term(p), self.number(body, at)) for at, p in self.law.items()], body.sort)

    def are_independent(self, parts: Sequence[Term]) -> bool:
        joint: Counter[Any] = Counter()
        margins: list[Counter[Any]] = [Counter() for _ in parts]
        for outcome, p in self.law.items():
            values = tuple(self.comparable(self.value(part, outcome)) for part in parts)
            for counter, value in zip((joint, *margins), (values, *values), strict=True):
                counter.update({value: p})
        return all(
            joint[values] == prod(margin[x] for margin, x in zip(margins, values, strict=True))
            for values in product(*margins)
        )

    def comparable(self, value: Any) -> Any:
        if isinstance(value, _Vector):
            return frozenset((place, x) for place, x in enumerate(self.argument(value)) if x != 0)
        return self.argument(value)

    def binder(self, node: Term, outcome: Any) -> Any:
        body, ends = node.args[0], node.args[1:]
        assert node.bound
        if len(ends) == 1 and ends[0].sort is Sort.SET:
            points = [self.member(node.bound, x) for x in self.value(ends[0], outcome)]
        else:
            ends = tuple(self.number(end, outcome) for end in ends)
            if not functions_in(body) and body.free <= {node.bound}:
                return node.with_args((body, *ends))
            if node.op == "Integral" or len(ends) != 2:
                raise ClaimError(f"{node} cannot be computed in a model: it takes infinitely many values")
            low, high = map(self.argument, ends)
            if not isinstance(low, int) or not isinstance(high, int) or high - low >= MAX_TERMS:
                raise ClaimError(f"{node} needs whole ends, less than {MAX_TERMS} apart")
            points = [term(index) for index in range(low, high + 1)]
        parts = [self.number(body_at(node, point), outcome) for point in points]
        if node.op in ("Sup", "Inf"):
            if not parts:
                raise ClaimError(f"{node} has an empty range")
            return make("Max" if node.op == "Sup" else "Min", (parts[0], *parts))
        if node.op == "ForAll":
            return each(parts)
        if node.op == "Exists":
            return negation(each([*map(negation, parts)]))
        return _total(parts, node.sort) if node.op == "Sum" else mul(*parts)

    def member(self, bound: Term, given: Any) -> Term:
        """A term whose value is this member of a set."""
        if isinstance(value := _read(given, bound.sort, bound.name), Term):
            return value
        name = var(f"{bound.name}__{len(self.known)}", bound.sort)
        self.known[name, None] = value
        return name


def _is_computable(node: Term) -> bool:
    """Any other operator on plain numbers is left in the closed formula, for the core to give its meaning."""
    if node.bound is not None:
        return node.op in (
            "Sum",
            "Product",
            "Sup",
            "Inf",
            "ForAll",
            "Exists",
            "Integral",
            "Limit",
            "Derivative",
        )
    if node.op in OVER_OUTCOMES:
        return node.op in ("Expectation", "Variance", "Probability", "Independent")
    if node.op in NAMED or all(part.is_number or part.sort is Sort.FORMULA for part in (node, *node.args)):
        return node.op != "Convex"
    on_vectors = node.op in ("add", "neg", "div", "mul", "norm", "inner", "==")
    return on_vectors and all(part.is_number or part.sort is Sort.VECTOR for part in node.args)


def _from_the_left(op: str, parts: Sequence[Term]) -> Term:
    return conjunction(*parts) if op == "and" or not parts[1:] else make(op, tuple(parts))


def _passed(op: str, parts: Sequence[Term]) -> Term:
    """That none of these parts of an `and` or an `or` decides it."""
    return _from_the_left(op, parts) if op == "and" else negation(_from_the_left(op, parts))


def _of_vectors(node: Term, parts: Sequence[Any]) -> Any:
    match node.op:
        case "add":
            return _total(parts, Sort.VECTOR)
        case "neg":
            return _Vector(-x for x in parts[0])
        case "div":
            return _Vector(x / parts[1] for x in parts[0])
        case "mul":
            (vector,) = (part for part in parts if isinstance(part, _Vector))
            return _scaled(mul(*(part for part in parts if part is not vector)), vector)
        case "norm":
            return call("sqrt", _short(add(*(x**2 for x in parts[0]))))
        case "inner":
            return _short(add(*(x * y for x, y in _columns(parts))))
    return each([eq(x, y) for x, y in _columns(parts)])
