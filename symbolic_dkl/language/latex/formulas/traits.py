"""What is known of the names of a region: answers to a few questions, each a short text."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from enum import StrEnum
from functools import cached_property


class Kind(StrEnum):
    NUMBER = "number"
    VECTOR = "vector"
    # A transposed vector, which only an expression is.
    ROW = "row"
    MATRIX = "matrix"
    # A vector or a matrix, but it is open which.
    ARRAY = "array"
    SET = "set"
    # A set that is summed over, counted or combined with others.
    FINITE_SET = "finite set"
    LAW = "distribution"
    FIELD = "filtration"
    EVENT = "event"


ARRAYS = (Kind.VECTOR, Kind.ROW, Kind.MATRIX, Kind.ARRAY)
# The letters that may be the size of a vector.
SIZES = (*"dDkKmMnNp",)
# The shape under which an answer holds for a name however it is indexed or called.
ANY_SHAPE = "any"
# A question, a name and a shape.
Key = tuple[str, str, str]
Excerpt = tuple[tuple[str, str, str, str], ...]
# What any region shows of these holds in all that it contains.
_FLAGS = ("function", "family", "unstepped", "variable")


def shape_of_chance(shape: str) -> str:
    """A name may be random when it is bare, called or indexed, and not otherwise."""
    return "(" if shape.startswith("(") else "_" * bool(shape)


class Traits:
    """The questions:

    use                           "bare", an "operand", "called", "takes2" arguments, or a "number"
    function                      a comment declares it one
    family                        its subscripts are indices
    above                         what stands above it is an "index" or a "power"
    plain                         it is computed with, and has no letter above
    upper                         it is the upper index of some name
    paired                        it has two indices with no comma, so that 12 is 1 and 2
    unstepped                     it stands without a superscript that could count steps
    variable                      an e or a pi is not the constant, or an f' no derivative
    object                        it is a set, a measure, a permutation or the like
    identity                      under the spelling of an I: "yes", "no" or "never"
    kind integer                  its sort; `stated` is a kind that a comment or a formula spells out
    sizes                         those of a vector or a matrix, if each is a letter or a number
    ends                          those of every sum over the letter, such as "1 n", if they are all the same
    space                         the set of its own letter over which sums run, if there is just one
    drawn                         the letter of the hypothesis that has this distribution
    adjoint                       it is starred, and multiplied by the name without the star
    alike                         of the letter of a maximum: another that indexes the same family
    known                         under its spelling and what is given: a conditional mean holds it fixed
    updated                       the place of the index in which a rule takes it to the next round
    counted                       the family has an integer index
    random constant               "yes", "said" or "no"; a constant is one on which a rate may depend
    dual                          under the name "": a dual norm is used
    source                        under the name "": the names that comments declare random
    """

    def __init__(self, parent: Traits | None = None, *, is_strict: bool = False) -> None:
        self.own: dict[Key, str] = {}
        self._parent = parent
        self._layers: tuple[dict[Key, str], ...] = (self.own, *(parent._layers if parent else ()))
        # A claim by itself has no document to settle what is ambiguous, so that is refused.
        self.is_strict = is_strict

    def get(self, question: str, name: str, shape: str = "") -> str | None:
        key = question, name, shape
        for layer in self._layers:
            if key in layer:
                return layer[key]
        return None

    def uses(self, name: str, has_subscript: bool = False) -> set[str]:
        flags = {flag for flag in _FLAGS if self.get(flag, name)}
        return flags.union((self.get("use", name, "_" * has_subscript) or "").split())

    def stated_kind(self, symbol: tuple[str, str]) -> Kind | None:
        # A shape that ends in a digit is the place of an argument.
        found = None if symbol[1][-1:].isdigit() else self.get("stated", symbol[0], ANY_SHAPE)
        return Kind(found) if found else None

    def kind(self, symbol: tuple[str, str]) -> Kind | None:
        found = self.stated_kind(symbol) or self.get("kind", *symbol)
        return Kind(found) if found else None

    def is_integer(self, symbol: tuple[str, str]) -> bool:
        return bool(self.get("integer", symbol[0], ANY_SHAPE)) or self.get("integer", *symbol) in (
            "used",
            "declared",
        )

    def stated_random(self) -> set[str]:
        return set((self.get("source", "") or "").split())

    def excerpt(self, letters: Collection[str]) -> Excerpt:
        """The answers about names that start with these letters, and about opaque pieces."""
        found = {key: answer for letter in ("", *letters) for key, answer in self._about(letter).items()}
        return tuple(sorted((*key, answer) for key, answer in found.items()))

    def _about(self, letter: str) -> dict[Key, str]:
        return {**(self._parent._about(letter) if self._parent else {}), **self._by_letter.get(letter, {})}

    @cached_property
    def _by_letter(self) -> dict[str, dict[Key, str]]:
        """It is asked for only when the survey is over."""
        found: dict[str, dict[Key, str]] = {}
        for key, answer in self.own.items():
            found.setdefault(key[1].partition("_")[0], {})[key] = answer
        return found

    @classmethod
    def restored(cls, excerpt: Iterable[tuple[str, str, str, str]]) -> Traits:
        traits = cls()
        traits.own.update({(question, name, shape): answer for question, name, shape, answer in excerpt})
        return traits
