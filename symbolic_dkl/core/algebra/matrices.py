"""The part of regrouping that multiplies out matrices: a monomial is some numbers and one word.

As with `x/0`, the total logic fixes values that no verdict depends on. An inverse, root, power, entry or
p-norm is 0 where it is undefined. So these laws need no guards either.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from symbolic_dkl.core.algebra.ring import Poly, total
from symbolic_dkl.core.algebra.words import Letter, Word, flipped, letters, places, rotations, spelled, weight
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, body_at, call, fresh, infinity, order, size, var

if TYPE_CHECKING:
    from symbolic_dkl.core.algebra.regrouping import Regrouping

MAX_POWER = 8
OPERATIONS = ("matmul", "outer", "Transpose", "Trace", "entry", "Inverse")


def _is_sum(node: Term) -> bool:
    return node.op in ("Sum", "sum_over") and not any(map(infinity, node.args[1:]))


def _single(node: Term, power: int = 1) -> Poly:
    return {((node, power),): Fraction(1)}


class Products:
    """A condition `Symmetric(A)` drops the transposes of A. An equation puts its right side for its left."""

    def __init__(self, laws: Regrouping) -> None:
        self.laws = laws
        self.symmetric = {c.args[0]: True for c in laws.conditions if c.op == "Symmetric"}
        equations = sorted((c for c in laws.conditions if c.op == "==" and c.args[0].shape), key=order)
        self.rules = {letters(c.args[0]): c.args[1] for c in equations if letters(c.args[0])}
        self.known: dict[tuple[Word, str | None], Poly] = {}

    @cached_property
    def opens_sums(self) -> bool:
        """A product goes into a sum, unless an equation needs to find the sum whole."""
        return not any(_is_sum(term) for word in self.rules if word[1:] for term, _ in word)

    def terms(self, poly: Poly) -> Iterator[tuple[Poly, Word]]:
        for monomial, c in poly.items():
            (factor,) = (base for base, _ in monomial if not base.is_number)
            yield {tuple(power for power in monomial if power[0].is_number): c}, self.plain(letters(factor))

    def coefficients(self, poly: Poly) -> dict[Word, Poly]:
        found: dict[Word, Poly] = {}
        for c, word in self.terms(poly):
            found[word] = total(found.get(word, {}), c)
        return {word: c for word, c in found.items() if c}

    def linear(self, poly: Poly, image: Callable[[Word], Poly]) -> Poly:
        return total(*(self.laws.product(c, image(word)) for c, word in self.terms(poly)))

    def is_symmetric(self, node: Term) -> bool:
        if node not in self.symmetric:
            found = node.op in ("diag", "matrix_sqrt")
            if (node.op in ("Inverse", "matrix_power") or _is_sum(node)) and len(set(node.shape)) == 1:
                laws, inside = self.laws.without(node.bound), node.args[0]
                found = laws.poly(inside) == laws.poly(call("Transpose", inside))
            self.symmetric[node] = found
        return self.symmetric[node]

    def plain(self, word: Word) -> Word:
        return tuple(
            Letter(x.term) if x.transposed and not x.is_row and self.is_symmetric(x.term) else x for x in word
        )

    def flipped(self, word: Word) -> Word:
        return self.plain(flipped(word))

    def poly(self, node: Term) -> Poly:
        first, label = self.laws.poly(node.args[0]), (*node.shape, *node.args[0].shape)[0]
        match node.op:
            case "Transpose":
                return self.linear(first, lambda word: self.reduced(self.flipped(word), label))
            case "Trace":
                return self.linear(first, lambda word: self.trace(word, label))
            case "Inverse":
                return self.inverse(first, label) if len(first) == 1 else _single(self.laws.inside(node))
            case "entry":
                indices = [*map(self.laws.form, node.args[1:])]
                return self.linear(first, lambda word: self.entry(word, label, indices))
        second, turn = self.laws.poly(node.args[1]), self.flipped if node.op == "outer" else self.plain
        return self.linear(first, lambda a: self.linear(second, lambda b: self.reduced(a + turn(b), label)))

    def inverse(self, multiple: Poly, label: str) -> Poly:
        ((c, word),) = self.terms(multiple)
        inverse = call("Inverse", spelled(word)) if word else spelled(word, label)
        return self.laws.product(self.laws.inverted(c), _single(inverse))

    def power(self, matrix: Term, n: int) -> Poly:
        return self.laws.poly(spelled((Letter(matrix),) * n, matrix.shape[0]))

    def rewritten(self, poly: Poly, label: str) -> Poly:
        return self.linear(poly, lambda word: self.reduced(word, label)) if self.rules else poly

    def reduced(self, word: Word, label: str) -> Poly:
        """The label is the size of the identity, if nothing else is left."""
        if (word, label) not in self.known:
            self.known[word, label] = self._reduced(word, label)
        return self.known[word, label]

    def _reduced(self, word: Word, label: str) -> Poly:
        start = next((i for i, letter in enumerate(word) if letter.is_row), len(word))
        if end := next((i + 1 for i in range(start, len(word)) if word[i].is_column), None):
            rest = word[:start] + word[end:]
            return self.laws.product(self.inner(word[start:end]), self.reduced(rest, label))
        for options in self.steps(word):
            return total(*(self.laws.product(c, self.reduced(other, label)) for c, other in options))
        opened = self.opened(word, spelled) if word[1:] or any(x.transposed for x in word) else None
        return _single(spelled(word, label)) if opened is None else opened

    def steps(self, word: Word) -> Iterator[list[tuple[Poly, Word]]]:
        """What each equation makes of the word."""
        for left, right in self.rules.items():
            for i in places(left, word):
                parts = self.terms(self.laws.poly(right))
                yield [(c, word[:i] + middle + word[i + len(left) :]) for c, middle in parts]

    def opened(self, word: Word, whole: Callable[[Word], Term]) -> Poly | None:
        """With the first sum in the word taken outside."""
        for place, (node, transposed) in enumerate(word if self.opens_sums else ()):
            if _is_sum(node) and node.bound is not None:
                k = fresh(node.bound, whole(word))
                inside = (*word[:place], Letter(body_at(node, k), transposed), *word[place + 1 :])
                return self.laws.poly(bind(node.op, k, whole(inside), *node.args[1:]))
        return None

    def downhill(self, word: Word, alike: Callable[[Word], list[Word]]) -> list[tuple[Poly, Word]] | None:
        """A number has several words. An equation may turn one into another, so it must lower the least."""
        for options in self.steps(word):
            level = min(map(weight, alike(word)))
            if all(min(map(weight, alike(other))) < level for _, other in options):
                return options
        return None

    def inner(self, word: Word) -> Poly:
        """Of a word from a row to a column."""
        if (word, None) not in self.known:
            self.known[word, None] = self._inner(word)
        return self.known[word, None]

    def _inner(self, word: Word) -> Poly:
        if (end := next(i + 1 for i, letter in enumerate(word) if letter.is_column)) < len(word):
            return self.laws.product(self.inner(word[:end]), self.inner(word[end:]))
        for other in (word, self.flipped(word)):
            if (options := self.downhill(other, lambda w: [w, self.flipped(w)])) is not None:
                return total(*(self.laws.product(c, self.inner(lower)) for c, lower in options))
        if len(word) == 2:
            return self.laws.inner(_single(word[0].term), _single(word[1].term))
        if (opened := self.opened(word, spelled)) is not None:
            return opened
        if word == self.flipped(word) and len(word) % 2 == 0:
            return _single(call("norm", spelled(word[len(word) // 2 :])), 2)
        return _single(spelled(min(word, self.flipped(word), key=weight)))

    def trace(self, word: Word, label: str) -> Poly:
        def alike(other: Word) -> list[Word]:
            return rotations(other) + rotations(self.flipped(other))

        if not word:
            name = var(label, Sort.INTEGER)
            return self.laws.poly(name if eq(name, size(label)) in self.laws.conditions else size(label))
        if closed := next((other for other in rotations(word) if other[0].is_row), None):
            return self.inner(closed)
        for other in alike(word):
            if (options := self.downhill(other, alike)) is not None:
                # Rotations are square matrices of different sizes.
                own = spelled(other).shape[0]
                return total(*(self.laws.product(c, self.trace(lower, own)) for c, lower in options))
        opened = self.opened(word, lambda other: call("Trace", spelled(other)))
        return _single(call("Trace", spelled(min(alike(word), key=weight)))) if opened is None else opened

    def entry(self, word: Word, label: str, indices: list[Term]) -> Poly:
        if (node := spelled(word, label)).op == "outer":
            pairs = zip(node.args, indices, strict=True)
            return self.laws.product(*(self.laws.poly(call("entry", u, i)) for u, i in pairs))
        if (opened := self.opened(word, lambda w: call("entry", spelled(w), *indices))) is not None:
            return opened
        options = [call("entry", node, *indices)]
        if indices[1:]:
            options.append(call("entry", spelled(self.flipped(word), label), *indices[::-1]))
        return _single(min(options, key=order))
