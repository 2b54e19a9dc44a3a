"""A formula as it is typeset: a list of atoms, each with its scripts and the lists inside it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.typeset import symbols

NAME, NUMBER, TEXT, COMMAND = "name", "number", "text", "command"
# The font of a command that nothing defines.
UNKNOWN = "unknown"
SIGNS = ("+", "-", r"\pm", r"\mp")
PUNCTUATION = (",", ";", ":", symbols.GIVEN, symbols.AGAINST)
CONNECTIVES = ("and", "or")
SEPARATORS = frozenset({*symbols.RELATIONS, *symbols.ARROWS, *PUNCTUATION, *CONNECTIVES, "&", "\\\\", TEXT})
# What needs an operand on each side.
BINARY = frozenset({*SEPARATORS, *SIGNS, *symbols.INFIXES, r"\cdot", "/"})


@dataclass(eq=False, slots=True)
class Atom:
    # NAME, NUMBER, TEXT, COMMAND, the fence that opens a group, or else the sign or command itself.
    kind: str
    offset: int
    # A name without its subscript, the digits of a number, the words of a text, or a group's closing fence.
    text: str = ""
    # How a name is typed.
    spelling: str = ""
    # The command that set a word.
    font: str = ""
    # A name without its accents. With a star or a prime, a name is a new one.
    root: str = ""
    # The inside of a group, or the arguments of a command.
    parts: list[Atoms] = field(default_factory=list)
    # The letters of what looks like a word in italics.
    letters: Atoms = field(default_factory=list)
    sub: Atoms | None = None
    sup: Atoms | None = None

    @property
    def inside(self) -> Atoms:
        return self.parts[0]

    @property
    def has_scripts(self) -> bool:
        return self.sub is not None or self.sup is not None

    @property
    def is_plain_name(self) -> bool:
        return self.kind == NAME and self.sub is None and self.sup is None

    @property
    def is_upright(self) -> bool:
        return self.font not in ("", r"\mathit", UNKNOWN)

    @property
    def letter(self) -> str:
        """A name without font, accent or label."""
        return self.text.partition("_")[0]

    def with_scripts(self, sub: Atoms | None, sup: Atoms | None) -> Atom:
        own = self.kind, self.offset, self.text, self.spelling, self.font, self.root, self.parts, self.letters
        return Atom(*own, sub, sup)

    def has_font(self, *fonts: str) -> bool:
        return self.kind == NAME and any(font in fonts for font in self.text.split("_")[1:])

    def refusal(self, cause: str) -> Unreadable:
        return Unreadable(cause, self.offset)


Atoms = list[Atom]


def kinds(atoms: Atoms | None) -> list[str]:
    return [atom.kind for atom in atoms or ()]


def holds(atoms: Atoms | None, wanted: Container[str]) -> bool:
    return any(atom.kind in wanted for atom in atoms or ())


def sole(atoms: Atoms | None, *wanted: str) -> Atom | None:
    """The only atom of a list, if it is of a wanted kind and has no scripts."""
    if atoms and len(atoms) == 1 and atoms[0].kind in wanted and not atoms[0].has_scripts:
        return atoms[0]
    return None


def split(atoms: Atoms, at: Container[str]) -> list[Atoms]:
    pieces: list[Atoms] = [[]]
    for atom in atoms:
        if atom.kind in at:
            pieces.append([])
        else:
            pieces[-1].append(atom)
    return pieces


def has_sign(atoms: Atoms) -> bool:
    """Whether it is a sum or a difference."""
    return holds(atoms[1:], SIGNS)


def every(atoms: Atoms | None) -> Iterator[Atom]:
    pending = (atoms or [])[::-1]
    while pending:
        yield (atom := pending.pop())
        if atom.sup or atom.sub or atom.parts:
            for inner in filter(None, (atom.sup, atom.sub, *atom.parts[::-1])):
                pending += inner[::-1]


def latex(atoms: Atoms | None) -> str:
    """The atoms in standard spelling, without sizes and spaces."""
    return " ".join(map(_latex, atoms)).replace(" ,", ",").replace(" ;", ";") if atoms else ""


def _latex(atom: Atom) -> str:
    inner = [latex(part) for part in atom.parts]
    if atom.kind in (NAME, NUMBER) or (atom.kind == r"\nabla" and atom.spelling):
        text = atom.spelling or atom.text
    elif atom.kind in (TEXT, *CONNECTIVES):
        text = rf"\text{{ {atom.text} }}"
    elif atom.kind in (symbols.CASES, symbols.MATRIX):
        text = rf"\begin{{{atom.text}}} {inner[0]} \end{{{atom.text}}}"
    elif atom.kind == symbols.EVALUATED:
        text = rf"\left. {inner[0]} \right|"
    elif inner and (atom.kind in symbols.FENCES or atom.kind in symbols.BARS):
        text = f"{atom.kind}{' ' * atom.kind[-1].isalpha()}{inner[0]}{atom.text}"
    elif atom.kind in symbols.INTEGRALS or atom.kind in symbols.QUANTIFIERS:
        text = atom.kind
    elif atom.kind == r"\sqrt":
        text = rf"\sqrt{f'[{inner[1]}]' if inner[1:] else ''}{{{inner[0]}}}"
    else:
        text = (atom.text if atom.kind == COMMAND else atom.kind) + "".join(f"{{{part}}}" for part in inner)
    for mark, script in (("_", atom.sub), ("^", atom.sup)):
        if script is not None:
            text = f"{{{text}}}" if atom.kind == NAME and mark in atom.spelling else text
            text += f"{mark}{{{latex(script)}}}"
    if inner and atom.kind in symbols.INTEGRALS:
        return rf"{text} {inner[0]} \, \mathrm{{d}} {inner[1]}"
    return f"{text} {inner[0]} :" if inner and atom.kind in symbols.QUANTIFIERS else text
