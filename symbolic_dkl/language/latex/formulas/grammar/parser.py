"""The state that the parts of the grammar share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from symbolic_dkl.core.syntax.parser import MAX_DEPTH
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar.tree import Node, opaque
from symbolic_dkl.language.latex.formulas.traits import Traits
from symbolic_dkl.language.latex.formulas.typeset.atoms import NAME, TEXT, Atom, Atoms, every, latex
from symbolic_dkl.language.latex.formulas.typeset.grouping import TOO_DEEP


class Cursor:
    """A place in a list of atoms. Past the end stands an atom of no kind."""

    def __init__(self, atoms: Atoms) -> None:
        self.atoms, self.position = atoms, 0
        self.end = Atom("", atoms[-1].offset)
        # Where the term that is being read began, with its sign if that is a minus.
        self.term_start = 0

    def peek(self, ahead: int = 0) -> Atom:
        at = self.position + ahead
        return self.atoms[at] if 0 <= at < len(self.atoms) else self.end

    def take(self) -> Atom:
        self.position += 1
        return self.peek(-1)

    def until(self, end: int) -> Atoms:
        start, self.position = self.position, end
        return self.atoms[start:end]

    def since(self, start: int) -> Atoms:
        return self.atoms[start : self.position]


class Ambiguity(NamedTuple):
    """A form and its two meanings, the more natural first. A reading takes one of them throughout."""

    form: str
    first: str
    second: str


class Parser(ABC):
    def __init__(self, traits: Traits, flipped: Collection[Ambiguity] = ()) -> None:
        self.traits, self.flipped = traits, flipped
        # What each bound variable stands for, by its spelling.
        self.bound: dict[str, Node] = {}
        self.counters: frozenset[str] = frozenset()
        # The ends that the formula gives to a letter somewhere.
        self.ranges: dict[str, tuple[Atoms, Atoms]] = {}
        # The variables of its integrals.
        self.integrated: Atoms = []
        # Whether it has an inner product or a 1-norm.
        self.has_vectors = False
        self.ambiguities: dict[Ambiguity, None] = {}
        self.doubts: dict[str, None] = {}
        # Letters that a name may depend on without taking them as arguments.
        self.hidden: set[str] = set()
        self.depth = 0

    @abstractmethod
    def read(self, atoms: Atoms, owner: Atom) -> Node:
        """A whole list, as an expression or a formula. `owner` is the place to name if it is empty."""

    @abstractmethod
    def factor(self, cursor: Cursor) -> Node:
        """The next factor, with its power."""

    def choose(
        self, at: Atom, form: str, one: str, other: str, *, prefer: bool = True, natural: bool = True
    ) -> bool:
        """Whether `form` means `one`, which comes first if preferred. Only a natural second is offered."""
        if self.traits.is_strict:
            raise at.refusal(f"`{form}` is ambiguous: it may mean {one} or {other}; write one of these")
        if not natural:
            return prefer
        self.ambiguities[ambiguity := Ambiguity(form, *((one, other) if prefer else (other, one)))] = None
        return prefer != (ambiguity in self.flipped)

    def inner(self, atoms: Atoms, owner: Atom) -> Node:
        """What stands in a bracket or a script. If it has no structure that we know, it is opaque."""
        state = self.bound, self.counters, self.depth
        try:
            return self.read(atoms, owner)
        except Unreadable as error:
            if self.traits.is_strict or not atoms or str(error) == TOO_DEEP:
                raise
            self.bound, self.counters, self.depth = state
            return self.frozen("piece", atoms)

    def frozen(self, stem: str, atoms: Atoms) -> Node:
        """An unknown function of every letter in the atoms."""
        letters: dict[tuple[str, bool], Node] = {}
        for atom in every(atoms):
            for one in atom.letters or [atom] * (atom.kind == NAME and not atom.font):
                for text in dict.fromkeys((self.variable_key(one), one.root)):
                    if bound := self.bound.get(text):
                        letters[text, False] = bound
                if self.variable_key(one) not in self.bound:
                    free = Node("name", text=one.text, shape="*" * one.has_scripts)
                    letters.setdefault((one.text, one.has_scripts), free)
                    self.hidden.update({one.root} - {one.text})
            if atom.kind == TEXT:
                letters.update({(text, False): node for text, node in self.bound.items()})
        return opaque(stem, latex(atoms), [*letters.values()], atoms)

    def variable_key(self, atom: Atom) -> str:
        """The longest spelling of a name, with its scripts, that is bound."""
        if self.bound and atom.has_scripts:
            for scripted in (atom, replace(atom, sup=None)):
                if (key := spelling_key(scripted)) in self.bound:
                    return key
        return atom.text

    @contextmanager
    def nested(self, at: Atom) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise at.refusal(TOO_DEEP)
        yield
        self.depth -= 1

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is bound inside is forgotten after it."""
        outer = self.bound, self.counters
        self.bound = dict(self.bound)
        yield
        self.bound, self.counters = outer


def spelling_key(atom: Atom) -> str:
    scripts = (("_", atom.sub), ("^", atom.sup))
    return atom.text + "".join(f"{mark}{{{latex(script)}}}" for mark, script in scripts if script)
