"""A product of matrices and vectors as a word: its factors in order, each of which may be transposed.

A vector is a column, so `outer(u, v)` is the word u v', and `inner(u, A @ v)` the word u' A v.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, call, make, order


class Letter(NamedTuple):
    term: Term
    transposed: bool = False

    @property
    def is_row(self) -> bool:
        return self.term.sort is Sort.VECTOR and self.transposed

    @property
    def is_column(self) -> bool:
        return self.term.sort is Sort.VECTOR and not self.transposed


Word = tuple[Letter, ...]


def identity(size: str) -> Term:
    return make("Identity", name=size)


def flipped(word: Word) -> Word:
    return tuple(Letter(term, not transposed) for term, transposed in reversed(word))


@lru_cache(maxsize=50_000)
def letters(node: Term) -> Word:
    """Of a vector or a matrix. Any term that is no product is a letter."""
    match node.op, node.args:
        case "matmul", (left, right):
            return letters(left) + letters(right)
        case "outer", (left, right):
            return letters(left) + flipped(letters(right))
        case "Transpose", (matrix,):
            return flipped(letters(matrix))
    return () if node.op == "Identity" else (Letter(node),)


def spelled(word: Word, size: str = "") -> Term:
    """The term for a word with no number inside it. The empty one is the identity of that size."""
    if not word:
        return identity(size)
    if word[0].is_row:
        return call("inner", word[0].term, spelled(word[1:]))
    if cut := next((place for place, letter in enumerate(word) if letter.is_row), None):
        return call("outer", spelled(word[:cut]), spelled(flipped(word[cut:])))
    factors = (call("Transpose", term) if transposed else term for term, transposed in word)
    return reduce(lambda left, right: call("matmul", left, right), factors)


def weight(word: Word) -> tuple[object, ...]:
    """An order that products keep: by the number of matrices, by length, and then letter by letter."""
    matrices = sum(term.sort is Sort.MATRIX for term, _ in word)
    return matrices, len(word), [(order(term), transposed) for term, transposed in word]


def places(part: Word, word: Word) -> Iterator[int]:
    return (i for i in range(len(word) - len(part) + 1) if word[i : i + len(part)] == part)


def rotations(word: Word) -> list[Word]:
    return [word[i:] + word[:i] for i in range(len(word))] or [word]
