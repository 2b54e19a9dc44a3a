"""Which names must be vectors, for the formulas to make sense."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic_dkl.language.latex.formulas.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    SIGNS,
    Atom,
    kinds,
    sole,
    split,
)
from symbolic_dkl.language.latex.formulas.symbols import EXPECTATION

if TYPE_CHECKING:
    from symbolic_dkl.language.latex.formulas.scope import Scope

_SCALARS = (NUMBER, r"\sqrt", "|", r"\|", r"\langle", r"\sum", r"\cdot", EXPECTATION)
# In `\eta g`, where one of the two is a vector, it is g.
_STEP_SIZES = ("alpha", "beta", "gamma", "eta", "lam", "sigma", "tau")
_POINTS = (*"dguvwxyz", "theta", "xi")
_ROUNDS = 4


def is_transposed(atom: Atom) -> bool:
    """Whether it has a sign that can only mean transposition, as an italic T need not."""
    mark = sole(atom.sup, r"\top", NAME)
    return mark is not None and (mark.kind == r"\top" or (mark.text == "T" and mark.is_upright))


def certain_vectors(lists: list[list[Atom]], scope: Scope) -> set[str]:
    inference = _Inference(scope)
    for _ in range(_ROUNDS):
        known = len(inference.vectors), len(inference.vector_arguments)
        for atoms in lists:
            inference.survey(atoms)
        if (len(inference.vectors), len(inference.vector_arguments)) == known:
            break
    return inference.vectors


class _Inference:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.vectors = scope, set(scope.vectors)
        # Each function that takes a vector, with the position of that argument.
        self.vector_arguments: set[tuple[str, int]] = set()

    def survey(self, atoms: list[Atom]) -> None:
        for at, atom in enumerate(atoms):
            if atom.kind in (r"\|", r"\langle"):
                for side in split(atom.inside, (",",)):
                    self.require(side)
            elif is_transposed(atom):
                self.survey_product(atoms, at)
            elif atom.text == "R_bb" and sole(atom.sup, NAME) and kinds(atoms[at - 2 : at]) == [NAME, r"\in"]:
                self.require_factor(atoms[at - 2])
            elif kinds(atoms[at : at + 2]) == [NAME, "("] and self.is_applied(atom):
                self.survey_call(atom, split(atoms[at + 1].inside, (",",)))
            elif atom.kind == NAME and "_vec" in atom.text:
                self.vectors.add(self.scope.name_of(atom))
        # The terms of a sum, and the sides of an equation, are of one sort.
        for equation in split(atoms, SEPARATORS - {"="}) if self.vectors else ():
            if any(self.is_vector(side) for side in split(equation, ("=",))):
                for side in split(equation, ("=",)):
                    self.require(side)

    def survey_product(self, atoms: list[Atom], at: int) -> None:
        left = atoms[at]
        if left.kind == "(" and at and atoms[at - 1].kind == NAME and self.is_applied(atoms[at - 1]):
            left = atoms[at - 1]
        self.require_factor(left)
        right = split(atoms[at + 1 : at + 8], {*SIGNS, *SEPARATORS})[0]
        if len(right) < 7:
            self.require(right)

    def survey_call(self, function: Atom, arguments: list[list[Atom]]) -> None:
        name = self.scope.name_of(function)
        if name.startswith("nabla_") or "_vec" in name:
            self.vectors.add(name)
        for position, argument in enumerate(arguments):
            if self.is_vector(argument) or (name.startswith("nabla_") and position == 0):
                self.vector_arguments.add((name, position))
            if (name, position) in self.vector_arguments:
                self.require(argument)

    def is_applied(self, name: Atom) -> bool:
        return self.scope.is_function(self.scope.name_of(name))

    def candidates(self, term: list[Atom]) -> list[Atom] | None:
        """The factors of a product that could be vectors; None if that cannot be told."""
        found = []
        for at, atom in enumerate(term):
            before = term[at - 1] if at else None
            if atom.sup is not None and not sole(atom.sup, NUMBER) and atom.kind in (NAME, "(", "["):
                return None
            if before and (before.kind == "/" or (before.kind == NAME and self.is_applied(before))):
                continue
            if atom.kind in _SCALARS or atom.kind == "/" or atom.sup is not None:
                continue
            if atom.kind not in (NAME, "(", "[", "{", r"\frac"):
                return None
            if self.may_be_vector(atom):
                found.append(atom)
        return found

    def may_be_vector(self, factor: Atom) -> bool:
        if factor.kind == NAME:
            name = self.scope.name_of(factor)
            return name not in self.scope.integers and name not in self.scope.numbers and name != "pi"
        return all(self.candidates(term) != [] for term in split(factor.inside, SIGNS) if term)

    def is_vector(self, atoms: list[Atom]) -> bool:
        terms = (self.candidates(term) or [] for term in split(atoms, SIGNS))
        return any(sum(map(self.is_vector_factor, factors)) == 1 for factors in terms)

    def is_vector_factor(self, factor: Atom) -> bool:
        if factor.kind == NAME:
            return self.scope.name_of(factor) in self.vectors
        return "," not in kinds(factor.inside) and self.is_vector(factor.inside)

    def require(self, atoms: list[Atom]) -> None:
        for term in split(atoms, SIGNS):
            factors = self.candidates(term) or []
            if len(factors) > 1:
                known = [f for f in factors if self.is_vector_factor(f) or f.text.startswith("nabla_")]
                is_scaled = all(f.text in _STEP_SIZES for f in factors[:-1]) and factors[-1].text in _POINTS
                factors = known or factors[-1:] * is_scaled
            if len(factors) == 1:
                self.require_factor(factors[0])

    def require_factor(self, factor: Atom) -> None:
        if factor.kind == NAME:
            # A capital could as well be a matrix, unless it names a projection.
            name = self.scope.name_of(factor)
            could_be_matrix = name[0].isupper() and not (factor.text == "Pi" and self.is_applied(factor))
            if self.may_be_vector(factor) and name != "e" and not could_be_matrix:
                self.vectors.add(name)
        elif factor.kind in ("(", "[", "{", r"\frac"):
            self.require(factor.inside)
