"""What must be read in one way throughout a display and its hypotheses."""

from collections.abc import Iterator, Sequence

from symbolic_dkl.core.syntax.parser import Declarations
from symbolic_dkl.language.latex.formulas import names
from symbolic_dkl.language.latex.formulas.atoms import (
    NAME,
    NUMBER,
    SEPARATORS,
    SIGNS,
    TEXT,
    Atom,
    bound_by,
    every,
    kinds,
    sole,
    split,
)
from symbolic_dkl.language.latex.formulas.grouping import grouped
from symbolic_dkl.language.latex.formulas.matrices import likely_matrices
from symbolic_dkl.language.latex.formulas.ranges import integer_range
from symbolic_dkl.language.latex.formulas.symbols import CONVEX, RELATION_SIGNS
from symbolic_dkl.language.latex.formulas.vectors import certain_vectors
from symbolic_dkl.language.latex.tokens import Token

# A list of atoms, the position of one, and the integers bound around it.
_Place = tuple[list[Atom], int, frozenset[str]]
_INEQUALITIES = RELATION_SIGNS.keys() - {"=", r"\ne"}


class Scope:
    """The declarations, and what a survey of all the tokens adds to them.

    `declared` is final once every formula has been read.
    """

    def __init__(self, declared: Declarations, *formulas: Sequence[Token]) -> None:
        self.stated = declared
        self.integers, self.functions = set(declared.integers), set(declared.functions)
        self.vectors, self.random = set(declared.vectors), set(declared.random)
        # Letters whose subscripts are indices.
        self.families: set[str] = set()
        # Names that stand somewhere as a value, and those that stand before a bracket that is no factor.
        self.bare: set[str] = set()
        self.called: set[str] = set()
        # Names that are a side of an inequality or a denominator, and so no matrices.
        self.numbers: set[str] = set()
        # Names that stand somewhere without a superscript that could count steps.
        self.unstepped: set[str] = set()
        self.sets: set[str] = set()
        # Names that stand somewhere other than alone between bars.
        self.unbarred: set[str] = set()
        self.spellings: dict[str, str] = {}
        trees = [grouped(tokens)[0] for tokens in formulas]
        places = [place for tree in trees for place in _places(tree, frozenset())]
        # An index makes its names integers, which makes more subscripts indices.
        for _ in range(3):
            for atoms, at, counters in places:
                self._note_integers(atoms[at], counters)
        barred = {id(atoms[at].inside) for atoms, at, _ in places if atoms[at].kind == "|"}
        for atoms, at, _ in places:
            if atoms[at].kind == NAME and (atoms[1:] or id(atoms) not in barred):
                self.unbarred.add(self.name_of(atoms[at]))
        for tree in trees:
            self._note_uses(tree)
        self.vectors |= certain_vectors([atoms for atoms, at, _ in places if at == 0], self)
        self.matrices = {self.name_of(atom) for tree in trees for atom in likely_matrices(tree)}
        self.matrices -= self.numbers | self.integers | self.vectors | self.random

    @property
    def declared(self) -> Declarations:
        def listed(stated: tuple[str, ...], found: set[str]) -> tuple[str, ...]:
            return (*stated, *sorted(found - set(stated)))

        return Declarations(
            listed(self.stated.integers, self.integers),
            listed(self.stated.functions, self.functions),
            listed(self.stated.vectors, self.vectors),
            listed(self.stated.random, self.random),
        )

    def named(self, atom: Atom) -> Atom:
        """The atom with its whole name: a subscript that is left is an index."""
        if atom.sub is None or (atom.text in self.families and not names.is_word(atom.sub)):
            return atom
        return names.with_label(atom) or atom

    def name_of(self, atom: Atom) -> str:
        return self.named(atom).text

    def is_function(self, name: str) -> bool:
        return name in self.functions or name in self.called or name.startswith("nabla_")

    def note_spelling(self, atom: Atom) -> None:
        if (other := self.spellings.setdefault(atom.text, atom.spelling)) != atom.spelling:
            raise atom.refusal(f"`{other}` and `{atom.spelling}` would both be {atom.text}: rename one")

    def _note_integers(self, atom: Atom, counters: frozenset[str]) -> None:
        for end in integer_range(atom) or ():
            self._note_integer(end, counters)
        if atom.kind != NAME or not atom.sub or names.is_word(atom.sub):
            return
        letters = [part for part in every(atom.sub) if part.kind == NAME]
        counts = [part.text in counters or part.text in self.integers for part in letters]
        if set(kinds(atom.sub)) == {NAME} and len(atom.sub) > 2:
            is_index = any(counts) and all(
                c or p.text in "ijkl" for c, p in zip(counts, letters, strict=True)
            )
        else:
            is_index = any(counts) or names.label(atom.sub) is None
        if is_index or atom.text in self.families:
            self.families.add(atom.text)
            for index in indices(atom.sub):
                if all(_could_count(part) for part in index if part.kind == NAME):
                    self._note_integer(index, counters)

    def _note_integer(self, atoms: list[Atom], counters: frozenset[str]) -> None:
        """Where `n` or `n - 1` is an integer, so is n."""
        unknown = []
        for term in filter(None, split(atoms, SIGNS)):
            if kinds(term) == [NAME] and term[0].sup is None:
                if (name := self.name_of(term[0])) not in counters and name not in self.integers:
                    unknown.append(name)
            elif not ((number := sole(term, NUMBER)) and number.text.isdigit()):
                return
        if len(unknown) == 1 and unknown[0] not in ("e", "E", "pi") and unknown[0] not in self.vectors:
            self.integers.add(unknown[0])

    def _note_uses(self, atoms: list[Atom], *, is_argument: bool = False) -> None:
        for at, atom in enumerate(atoms):
            before = atoms[at - 1] if at else None
            after = atoms[at + 1] if at + 1 < len(atoms) else None
            if atom.kind == NAME:
                name = self.name_of(atom)
                if not is_step(atom.sup):
                    self.unstepped.add(name)
                if after and after.kind in ("(", "["):
                    if after.kind == "(" and atom.sup is None and self.holds_arguments(after):
                        self.called.add(name)
                elif after and after.kind == TEXT and after.text in CONVEX:
                    self.called.add(name)
                elif before and before.kind == r"\in":
                    self.sets.add(name)
                elif _is_member(atoms[at : at + 3]) or is_increment(atom, after):
                    continue
                elif not atom.word and not (is_argument and _stands_alone(before, after)):
                    self.bare.add(name)
                if _stands_alone(before, after) and any(
                    a and a.kind in _INEQUALITIES for a in (before, after)
                ):
                    self.numbers.add(name)
            elif atom.kind == r"\frac":
                self.numbers.update(self.name_of(part) for part in atom.parts[1] if part.kind == NAME)
            # A function may be the argument of another, as in R(h).
            follows_name = atom.kind == "(" and before is not None and before.kind == NAME
            for part in atom.parts:
                self._note_uses(part, is_argument=follows_name)
            if atom.kind != NAME:
                self._note_uses(atom.sub or [])
            if not is_letter_t(atom.sup):
                self._note_uses(atom.sup or [])

    def holds_arguments(self, bracket: Atom) -> bool:
        """Whether nobody would bracket this as a factor: a list, a lone name or number, or a call."""
        inside = bracket.inside
        if "," in kinds(inside):
            return True
        if kinds(inside) == [NAME, "("]:
            return self.holds_arguments(inside[1])
        return kinds(inside) in ([NAME], [NUMBER]) and not (inside[0].sup or bracket.sup and inside[0].sub)


def is_increment(atom: Atom, after: Atom | None) -> bool:
    """Whether it is the d of `dt` or `dx`."""
    if atom.spelling != "d" or atom.has_scripts or after is None:
        return False
    return after.is_plain_name and after.text in ("t", "x") and after.offset == atom.offset + 1


def is_letter_t(superscript: list[Atom] | None) -> bool:
    return (letter := sole(superscript, NAME)) is not None and letter.spelling == "T"


def is_step(superscript: list[Atom] | None) -> bool:
    """Whether it is `t`, `k + 1` or the like, with which some authors number iterates."""
    if not superscript or kinds(superscript[1:]) not in ([], ["+", NUMBER], ["-", NUMBER]):
        return False
    return superscript[0].is_plain_name and superscript[0].text in ("k", "s", "t")


def indices(subscript: list[Atom]) -> list[list[Atom]]:
    """`i, j` and `ij` are both two indices."""
    if all(atom.is_plain_name for atom in subscript):
        return [[atom] for atom in subscript]
    return split(subscript, (",",))


def _is_member(atoms: list[Atom]) -> bool:
    return kinds(atoms) == [NAME, r"\in", NAME] and "_bb" not in atoms[2].text


def _could_count(letter: Atom) -> bool:
    """In a subscript, a Greek letter is more often a parameter, and `B_t` a set."""
    return letter.text == "ell" or (len(letter.text) == 1 and not (letter.text.isupper() and letter.sub))


def _stands_alone(before: Atom | None, after: Atom | None) -> bool:
    return all(atom is None or atom.kind in SEPARATORS for atom in (before, after))


def _counter(atom: Atom) -> frozenset[str]:
    variable = bound_by(atom)
    counts = atom.kind in (r"\sum", r"\prod") or integer_range(atom)
    return frozenset([variable.text] if variable and counts else [])


def _places(atoms: list[Atom], outer: frozenset[str]) -> Iterator[_Place]:
    # A quantifier may follow what it governs.
    outer = outer.union(*(_counter(atom) for atom in atoms if atom.kind == r"\forall"))
    counters = outer
    for at, atom in enumerate(atoms):
        if atom.kind in RELATION_SIGNS:
            counters = outer
        yield atoms, at, counters
        for inner in (*atom.parts, atom.sub, atom.sup):
            yield from _places(inner or [], counters)
        if len(counters) < 100:
            counters |= _counter(atom)
