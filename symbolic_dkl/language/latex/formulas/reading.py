"""The state that the parts of the formula reader share, and how they build terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import MAX_DEPTH, MAX_DIGITS, is_too_large
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, make
from symbolic_dkl.language.latex.formulas.atoms import Atom
from symbolic_dkl.language.latex.formulas.scope import Scope


class Cursor:
    """A place in a list of atoms. Past the end stands an atom of no kind."""

    def __init__(self, atoms: list[Atom]) -> None:
        self.atoms, self.position = atoms, 0
        self.end = Atom("", atoms[-1].offset)
        # Where the term that is being read began, with its sign if that is a minus.
        self.term_start = 0
        # An expectation without brackets, which a later term might belong to.
        self.open_expectation: Atom | None = None

    def peek(self, ahead: int = 0) -> Atom:
        at = self.position + ahead
        return self.atoms[at] if 0 <= at < len(self.atoms) else self.end

    def take(self) -> Atom:
        self.position += 1
        return self.peek(-1)


class Reader(ABC):
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.bound: dict[str, Term] = {}
        # The variables that run over a set here, and so may have components.
        self.members: frozenset[str] = frozenset()
        self.depth = 0

    @abstractmethod
    def read(self, atoms: list[Atom], owner: Atom) -> Term:
        """A whole list, as an expression or a formula. `owner` is the place to name if it is empty."""

    @abstractmethod
    def factor(self, cursor: Cursor) -> Term:
        """The next factor, with its power."""

    def sort_of(self, name: str) -> Sort:
        if name in self.scope.vectors:
            return Sort.VECTOR
        return Sort.INTEGER if name in self.scope.integers else Sort.REAL

    def build(self, at: Atom, op: str, *args: Term, name: str = "", bound: Term | None = None) -> Term:
        try:
            if op in NAMED:
                node = make(op, args, name, sort=self.sort_of(name), random=name in self.scope.random)
            else:
                node = make(op, args, name, bound)
        except ClaimError as error:
            cause = str(error) if len(str(error)) < 200 else f"{str(error)[:200]}..."
            has_vectors = op in ("norm", "inner") or any(arg.sort is Sort.VECTOR for arg in args)
            raise at.refusal(cause + (": declare which names are vectors" if has_vectors else "")) from None
        if node.depth > MAX_DEPTH:
            raise at.refusal(f"nesting is deeper than the limit of {MAX_DEPTH}")
        if is_too_large(node):
            raise at.refusal(f"a number has more than the limit of {MAX_DIGITS} digits")
        return node

    def joined(self, at: Atom, op: str, parts: list[Term]) -> Term:
        return self.build(at, op, *parts) if parts[1:] else parts[0]

    @contextmanager
    def nested(self, at: Atom) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise at.refusal(f"nesting is deeper than the limit of {MAX_DEPTH}")
        yield
        self.depth -= 1

    def read_under(self, variable: Term, atoms: list[Atom], owner: Atom) -> Term:
        outer, self.bound = self.bound, {**self.bound, variable.name: variable}
        with self.nested(owner):
            body = self.read(atoms, owner)
        self.bound = outer
        return body
