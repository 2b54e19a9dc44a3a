"""The hypotheses that define a name. A model takes its value from them, and does not search for it."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, infinity, subterms


@dataclass(frozen=True)
class Definition:
    """`name == value`, inside these `ForAll`s."""

    name: Term
    value: Term
    ranges: tuple[Term, ...]
    equation: Term

    @property
    def is_a_formula(self) -> bool:
        """Whether it gives a function or a family at all its arguments, or from some integer on."""
        variables = [binder.bound for binder in self.ranges]
        is_general = len(set(self.name.args)) == len(variables) > 0 and set(self.name.args) == set(variables)
        return is_general and all(map(is_endless, self.ranges)) and self.name.name not in _names(self.value)


def is_endless(binder: Term) -> bool:
    """Whether it ranges over all values, or over the integers from a number on."""
    ends = binder.args[1:]
    return not ends or (len(ends) == 2 and ends[0].value is not None and infinity(ends[1]) > 0)


def _names(formula: Term) -> set[str]:
    return {node.name for node in subterms(formula) if node.op in NAMED}


def _within(formula: Term, ranges: tuple[Term, ...]) -> Iterator[Definition]:
    for part in conjuncts(formula):
        if part.op == "ForAll":
            yield from _within(part.args[0], (*ranges, part))
        for name, value in (part.args, part.args[::-1]) if part.op == "==" else ():
            is_a_name = name.op in NAMED and name not in (binder.bound for binder in ranges)
            is_a_value = name.sort in (Sort.REAL, Sort.VECTOR, Sort.MATRIX) and name not in subterms(value)
            if is_a_name and is_a_value and (name.random or not part.varies) and not infinity(value):
                yield Definition(name, value, ranges, part)
                break


def definitions(claim: Claim) -> list[Definition]:
    return [definition for hypothesis in claim.given for definition in _within(hypothesis, ())]


def formulas(found: list[Definition]) -> dict[str, Definition]:
    """One for each name, such that none leads back to itself."""
    kept: dict[str, Definition] = {}

    def reaches(value: Term, name: str) -> bool:
        return any(
            other == name or (other in kept and reaches(kept[other].value, name)) for other in _names(value)
        )

    for one in found:
        if one.is_a_formula and one.name.name not in kept and not reaches(one.value, one.name.name):
            kept[one.name.name] = one
    return kept
