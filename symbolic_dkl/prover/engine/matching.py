"""Values for a row's names that make its pattern look like a term. A match only proposes: the core checks.

`a[k]` or `f(x)` under its binder matches any term in that variable. Sums and products match in any order,
and a name takes the terms or factors that are left over.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import Head, Instantiation, head
from symbolic_dkl.core.syntax import terms
from symbolic_dkl.core.syntax.logic import MIRRORED
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    NAMED,
    ONE,
    Term,
    add,
    body_at,
    fresh,
    infinity,
    mul,
    term,
)
from symbolic_dkl.prover.engine.relevance import heads
from symbolic_dkl.prover.engine.shapes import multiplicands, negated, summands, without

Binding = Mapping[Head, tuple[Term, Term]]
Pair = tuple[Term, Term]
_SYMMETRIC = ("inner", "Min", "Max", "==", "!=", "and", "or")
# The relations that a pattern's relation accepts: what is found is weakened or proved afterwards.
_ACCEPTS = {"<=": ("<=", "<", "=="), "<": ("<",), "==": ("==",), "!=": ("!=",)}


def filled(pattern: Term, binding: Binding) -> Term:
    return Instantiation(tuple(binding.values())).of(pattern)


def same(left: Term, right: Term) -> bool:
    """Whether they differ only in their grouping."""
    return left is right or PLAIN.form(left) is PLAIN.form(right)


def is_like(model: Term, node: Term) -> bool:
    """Whether they are one operator over one range."""
    is_one = (model.op, len(model.args)) == (node.op, len(node.args))
    return is_one and all(map(same, model.args[1:], node.args[1:]))


@dataclass(frozen=True)
class Matcher:
    # The names that may take values, those that may not take random ones, and those that stand for events.
    names: frozenset[Head]
    steady: frozenset[Head] = frozenset()
    events: frozenset[str] = frozenset()
    # The variables of the binders that the match has entered.
    local: frozenset[Term] = frozenset()

    def is_open(self, pattern: Term, binding: Binding) -> bool:
        return not binding.keys() >= heads(pattern) & self.names

    def is_name(self, pattern: Term) -> bool:
        return pattern.op in NAMED and head(pattern) in self.names

    def takes_anything(self, pattern: Term, binding: Binding) -> bool:
        is_new = self.is_name(pattern) and head(pattern) not in binding
        return is_new and len(self.local.intersection(pattern.args)) == len(pattern.args)

    def matches(self, pattern: Term, node: Term, binding: Binding) -> Iterator[Binding]:
        try:
            yield from self._matches(pattern, node, binding)
        except (ClaimError, Refused):
            return

    def _matches(self, pattern: Term, node: Term, binding: Binding) -> Iterator[Binding]:
        is_event = pattern.op == "==" and pattern.args[1] is ONE and pattern.args[0].name in self.events
        if is_event and head(pattern.args[0]) not in binding:
            if node.sort is Sort.FORMULA:
                yield from self.defined(pattern.args[0], pattern.args[0].args, node, binding)
            return
        if not self.is_open(pattern, binding) and (is_event or pattern.op not in MIRRORED):
            yield from [binding] * same(filled(pattern, binding), node)
        elif infinity(node) or not _is_alike(pattern, node):
            return
        elif self.is_name(pattern):
            yield from self.named(pattern, node, binding)
        elif pattern.op == "add":
            yield from self.parts(summands(pattern), summands(node), binding, "add")
        elif pattern.op in ("mul", "neg", "div") and multiplicands(pattern) != [pattern]:
            (c, wanted), (d, found) = _without_numbers(pattern), _without_numbers(node)
            if c and len(wanted) == 1 and self.takes_anything(wanted[0], binding) and c == -1:
                yield from self.matches(wanted[0], negated(node), binding)
            elif c:
                yield from self.parts(wanted, [term(d / c)] * (c != d) + found, binding, "mul")
        elif pattern.op in MIRRORED:
            for small, large in _readings(pattern, node):
                yield from self.each([small, large], binding)
        elif (pattern.op, pattern.name, len(pattern.args)) == (node.op, node.name, len(node.args)):
            yield from self.arguments(pattern, node, binding)

    def arguments(self, pattern: Term, node: Term, binding: Binding) -> Iterator[Binding]:
        if pattern.bound is None or node.bound is None:
            for args in (node.args, node.args[::-1]) if pattern.op in _SYMMETRIC else (node.args,):
                yield from self.each(list(zip(pattern.args, args, strict=True)), binding)
        elif pattern.bound.kind == node.bound.kind:
            known = (value for _, value in binding.values())
            point = fresh(node.bound, pattern, node, *self.local, *known, *_variables(self.names))
            inside = replace(self, local=self.local | {point})
            for found in self.each(list(zip(pattern.args[1:], node.args[1:], strict=True)), binding):
                yield from inside.matches(body_at(pattern, point), body_at(node, point), found)

    def each(self, pairs: Sequence[Pair], binding: Binding) -> Iterator[Binding]:
        if not pairs:
            yield binding
            return
        # A body under its binder shows what a function is; a use at some other point leaves a choice.
        first = max(pairs, key=lambda pair: pair[0].binders)
        for found in self.matches(*first, binding):
            yield from self.each([pair for pair in pairs if pair is not first], found)

    def named(self, use: Term, node: Term, binding: Binding) -> Iterator[Binding]:
        if head(use) in binding:
            pattern, value = binding[head(use)]
            for found in Matcher(frozenset(map(head, pattern.args))).matches(value, node, {}):
                pairs = zip(use.args, pattern.args, strict=True)
                yield from self.each(
                    [(arg, found[head(x)][1]) for arg, x in pairs if head(x) in found], binding
                )
        elif self.takes_anything(use, binding):
            yield from self.defined(use, use.args, node, binding)
        elif not any(self.is_open(arg, binding) for arg in use.args):
            points = [filled(arg, binding) for arg in use.args]
            holes = _holes(use, node, *points)
            for point, hole in zip(points, holes, strict=True):
                node = terms.replace(node, point, hole)
            if node.free.issuperset(holes):
                yield from self.defined(use, holes, node, binding)
        elif node.op in ("index", "apply"):
            holes = _holes(use, node)
            for places in permutations(range(len(node.args)), len(holes)):
                if all(_is_alike(hole, node.args[i]) for hole, i in zip(holes, places, strict=True)):
                    hole_at = dict(zip(places, holes, strict=True))
                    value = node.with_args(hole_at.get(i, arg) for i, arg in enumerate(node.args))
                    for found in self.defined(use, holes, value, binding):
                        yield from self.each(
                            [(a, node.args[i]) for a, i in zip(use.args, places, strict=True)], found
                        )

    def accepts(self, use: Term, value: Term) -> bool:
        is_in_scope = value.free.isdisjoint(self.local.difference(use.args))
        return is_in_scope and not (value.varies and head(use) in self.steady)

    def defined(self, use: Term, holes: Sequence[Term], value: Term, binding: Binding) -> Iterator[Binding]:
        pattern = use.with_args(holes)
        if self.accepts(pattern, value) and (value.fits(use) or use.name in self.events):
            yield {**binding, head(use): (pattern, value)}

    def parts(self, wanted: list[Term], found: list[Term], binding: Binding, op: str) -> Iterator[Binding]:
        """The terms of a sum, or the factors of a product."""
        join = add if op == "add" else mul
        if not wanted:
            yield from [binding] * (not found or same(join(*found), join()))
            return
        part = min(wanted, key=lambda p: (self.is_open(p, binding), self.freedom(p, binding), -p.binders))
        others = without(wanted, [part])
        if not self.is_open(part, binding):
            value = filled(part, binding)
            for piece in summands(value) if op == "add" else multiplicands(value):
                twin = [other for other in found if same(piece, other)][:1]
                if not twin and op == "mul" and piece.value is None:
                    return
                found = (
                    without(found, twin) if twin else [*found, negated(piece) if op == "add" else ONE / piece]
                )
            yield from self.parts(others, found, binding, op)
            return
        if not others:
            choices = [found]
        elif not self.freedom(part, binding):
            choices = [[piece] for piece in found]
        else:
            name = part.args[0] if part.op == "neg" else part
            fit = [
                p
                for p in found
                if self.accepts(name, p) and (op == "add" or p.is_number or not name.is_number)
            ]
            signed = [p for p in fit if (p.op == "neg") == (part.op == "neg")] if op == "add" else fit
            choices = [signed] * (0 < len(signed) < len(found)) + [
                [p] for p in fit if [p] != signed or not found[1:]
            ]
            choices += [[]] * (op == "mul")
        for chosen in choices:
            for more in self.matches(part, join(*chosen), binding):
                yield from self.parts(others, without(found, chosen), more, op)

    def freedom(self, part: Term, binding: Binding) -> int:
        """0 for a part with a shape of its own; else more, the more it may take."""
        name = part.args[0] if part.op == "neg" else part
        if not self.takes_anything(name, binding):
            return 0
        return 1 + 2 * len(name.args) + (head(name) not in self.steady) + (not name.is_number)


class Literal(Matcher):
    """For a caller that has written the term as it wants it read: sums and products match as they stand."""

    def _matches(self, pattern: Term, node: Term, binding: Binding) -> Iterator[Binding]:
        if pattern.op not in ("add", "mul") or not self.is_open(pattern, binding):
            yield from super()._matches(pattern, node, binding)
        elif (pattern.op, len(pattern.args)) == (node.op, len(node.args)):
            yield from self.arguments(pattern, node, binding)


def _is_alike(left: Term, right: Term) -> bool:
    return left.kind == right.kind or (left.is_number and right.is_number)


def _without_numbers(node: Term) -> tuple[Fraction, list[Term]]:
    factors = multiplicands(node)
    number = math.prod((f.value for f in factors if f.value is not None), start=Fraction(1))
    return number, [f for f in factors if f.value is None]


def _variables(names: frozenset[Head]) -> list[Term]:
    return [terms.var(name) for _, name, _, _ in names]


def _holes(use: Term, *avoid: Term) -> list[Term]:
    """A new variable for each argument."""
    holes: list[Term] = []
    for arg in use.args:
        like = arg if arg.op == "var" and not arg.random else terms.renamed(arg, "z")
        holes.append(fresh(like, use, *avoid, *holes))
    return holes


def _readings(pattern: Term, relation: Term) -> Iterator[tuple[Pair, Pair]]:
    op, sides = (
        (MIRRORED[pattern.op], pattern.args[::-1]) if pattern.op[0] == ">" else (pattern.op, pattern.args)
    )
    for found, args in ((relation.op, relation.args), (MIRRORED.get(relation.op), relation.args[::-1])):
        if found in _ACCEPTS[op]:
            yield (sides[0], args[0]), (sides[1], args[1])
