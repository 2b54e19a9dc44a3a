"""A formula as it is typeset: a list of atoms, each with its scripts and the lists inside it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.symbols import BIG_OPERATORS, RELATION_SIGNS

NAME, NUMBER, TEXT = "name", "number", "text"
SIGNS = ("+", "-")
SEPARATORS = {*RELATION_SIGNS, ",", ":", "&", "\\\\", r"\in", r"\to", r"\land", r"\lor", TEXT}


@dataclass(eq=False)
class Atom:
    # NAME, NUMBER, TEXT, the fence that opens a group, or else the sign or command itself.
    kind: str
    offset: int
    # A name without its subscript, the digits of a number, the words of a text, or a group's closing fence.
    text: str = ""
    # How a name was typed.
    spelling: str = ""
    # The command that set a word.
    font: str = ""
    # What looks like a word in italics, if this letter is part of one.
    word: str = ""
    # The inside of a group, or the arguments of a command.
    parts: list[list[Atom]] = field(default_factory=list)
    sub: list[Atom] | None = None
    sup: list[Atom] | None = None

    @property
    def inside(self) -> list[Atom]:
        return self.parts[0]

    @property
    def has_scripts(self) -> bool:
        return self.sub is not None or self.sup is not None

    @property
    def is_plain_name(self) -> bool:
        return self.kind == NAME and not self.has_scripts

    @property
    def is_upright(self) -> bool:
        return self.font not in ("", r"\mathit")

    def refusal(self, cause: str) -> Unreadable:
        return Unreadable(cause, self.offset)

    def ambiguity(self, form: str, one: str, other: str, advice: str = "write one of these") -> Unreadable:
        return self.refusal(f"`{form}` is ambiguous: it may mean {one} or {other}; {advice}")


def kinds(atoms: list[Atom] | None) -> list[str]:
    return [atom.kind for atom in atoms or ()]


def sole(atoms: list[Atom] | None, *wanted: str) -> Atom | None:
    """The only atom of a list, if it is of a wanted kind and has no scripts."""
    if atoms and len(atoms) == 1 and atoms[0].kind in wanted and not atoms[0].has_scripts:
        return atoms[0]
    return None


def split(atoms: list[Atom], at: Container[str]) -> list[list[Atom]]:
    pieces: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.kind in at:
            pieces.append([])
        else:
            pieces[-1].append(atom)
    return pieces


def has_sign(atoms: list[Atom]) -> bool:
    """Whether it is a sum or a difference."""
    return any(atom.kind in SIGNS for atom in atoms[1:])


def every(atoms: list[Atom] | None) -> Iterator[Atom]:
    for atom in atoms or ():
        yield atom
        for inner in (*atom.parts, atom.sub, atom.sup):
            yield from every(inner)


def variable_of(condition: list[Atom] | None) -> Atom | None:
    r"""The name that `i = 1`, `h \in H`, `x \to 0` or `1 \le j \le m` binds."""
    pieces = split(condition or [], SEPARATORS)
    piece = pieces[1] if len(pieces) == 3 and "," not in kinds(condition) else pieces[0]
    return piece[0] if kinds(piece) == [NAME] else None


def bound_by(atom: Atom) -> Atom | None:
    if atom.kind == r"\int":
        return atom.parts[1][0] if atom.parts else None
    if atom.kind == r"\forall":
        return variable_of(atom.inside) if atom.parts else None
    return variable_of(atom.sub) if atom.kind in BIG_OPERATORS else None


def mentions(atoms: list[Atom] | None, name: str) -> bool:
    """Whether the name occurs, other than under an operator that binds it anew."""
    for atom in atoms or ():
        if (variable := bound_by(atom)) and variable.text == name:
            if atom.kind != r"\int":
                return mentions(atom.sup, name)
        elif (atom.kind == NAME and atom.text == name) or any(
            mentions(inner, name) for inner in (*atom.parts, atom.sub, atom.sup)
        ):
            return True
    return False
