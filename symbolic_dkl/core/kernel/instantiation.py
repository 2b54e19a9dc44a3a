"""From a statement that holds whatever its names stand for, to the same statement about other terms.

Definedness needs no care here. A statement is a formula of total logic that spells out its own guards, and
any term, even `1/x`, is a total function of its variables.
"""

from typing import Any

from symbolic_dkl.core.semantics.theorem import Statement, require
from symbolic_dkl.core.syntax.logic import negation
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, UNSIZED, Kind, Sort, is_size
from symbolic_dkl.core.syntax.terms import (
    NAMED,
    ONE,
    Term,
    body_at,
    fresh,
    infinity,
    make,
    resized,
    substitute,
)

# A definition is `x` and a term, or `f(x, y)` or `a[k]` and a term in those variables.
Definitions = tuple[tuple[Term, Term], ...]
# Those, and pairs of size labels. The sizes are renamed first.
Values = tuple[tuple[Any, Any], ...]
Head = tuple[str, str, Kind, bool]


def head(use: Term) -> Head:
    """What tells one name from another."""
    return use.op, use.name, use.kind, use.random


def instantiated(statement: Statement, values: Values) -> Statement:
    """All the names are exchanged at once. One that is given no value stands for itself."""
    sizes = {old: new for old, new in values if isinstance(old, str) and isinstance(new, str)}
    definitions = tuple((a, b) for a, b in values if isinstance(a, Term) and isinstance(b, Term))
    require(len(sizes) + len(definitions) == len(values), "a value is malformed")
    for old, new in sizes.items():
        # What holds in every finite dimension need not hold in a Hilbert space.
        require(
            not old.isdigit() and (is_size(new) or old == new == UNSIZED), f"{new} cannot be the size {old}"
        )
    put = Instantiation(definitions).of
    *premises, conclusion = (
        put(resized(f, sizes) if sizes else f) for f in (*statement.premises, statement.conclusion)
    )
    return Statement(tuple(premises), conclusion, statement.trusts)


def _is_renaming(pattern: Term, value: Term) -> bool:
    return value.op == pattern.op and value.args == pattern.args


class Instantiation:
    """A name that is given a formula stands for that formula's indicator, and occurs only as `A == 1`."""

    def __init__(self, values: Definitions) -> None:
        self.values = {head(pattern): (pattern, value) for pattern, value in values}
        require(len(self.values) == len(values), "a name is given two values")
        for pattern, value in values:
            require(pattern.op in NAMED and pattern.name, f"{pattern} is not a name")
            plain = all(arg.op == "var" and not arg.random for arg in pattern.args)
            require(plain and len(set(pattern.args)) == len(pattern.args), f"{pattern} is not a pattern")
            sort = Sort.INTEGER if value.sort is Sort.FORMULA else value.sort
            fits = sort.fits(pattern.sort) and value.shape == pattern.shape
            require(fits and not infinity(value), f"{value} cannot stand for {pattern}")
        self.taken = [v for pattern, value in values for v in (pattern, *(value.free - set(pattern.args)))]
        self.done: dict[tuple[Term, bool], Term] = {}

    def of(self, node: Term, at_all_outcomes: bool = False) -> Term:
        if node.value is not None:
            return node
        if (key := (node, at_all_outcomes)) not in self.done:
            self.done[key] = self.rebuilt(node, at_all_outcomes or node.op in OVER_OUTCOMES)
        return self.done[key]

    def definition(self, node: Term) -> tuple[Term, Term] | None:
        return self.values.get(head(node)) if node.op in NAMED else None

    def rebuilt(self, node: Term, at_all_outcomes: bool) -> Term:
        if node.op in ("==", "!=") and node.args[1] is ONE:
            found = self.definition(node.args[0])
            if found and found[1].sort is Sort.FORMULA:
                event = self.applied(node.args[0], *found, at_all_outcomes)
                return event if node.op == "==" else negation(event)
        if found := self.definition(node):
            require(found[1].sort is not Sort.FORMULA, f"{node} is not an event here")
            return self.applied(node, *found, at_all_outcomes)
        if node.op == "Convex" and (found := self.definition(node.args[0])):
            return node.with_args((self.renamed(node.args[0], *found, at_all_outcomes),))
        if node.bound is not None and any(node.bound.name == name.name for name in self.taken):
            new = fresh(node.bound, node, *self.taken)
            node = make(node.op, (body_at(node, new), *node.args[1:]), node.name, new)
        return node.with_args(self.of(arg, at_all_outcomes) for arg in node.args)

    def applied(self, use: Term, pattern: Term, value: Term, at_all_outcomes: bool) -> Term:
        require(len(use.args) == len(pattern.args), f"{use} does not fit {pattern}")
        require(use.random or not (at_all_outcomes and value.varies), f"{use} cannot be random here")
        arguments = (self.of(arg, at_all_outcomes) for arg in use.args)
        return substitute(value, dict(zip(pattern.args, arguments, strict=True)))

    def renamed(self, use: Term, pattern: Term, value: Term, at_all_outcomes: bool) -> Term:
        """`Convex` holds one use of a function as the name of the whole."""
        require(_is_renaming(pattern, value) and len(pattern.args) == 1, f"{pattern} can only be renamed")
        require(use.random or not (at_all_outcomes and value.varies), f"{use} cannot be random here")
        return value.with_args(use.args)
