"""The state that the parts of lowering share, and how they make names and opaque pieces."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, bind, make, subterms
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar.tree import Node, Symbol
from symbolic_dkl.language.latex.formulas.inference.constraints import Inference
from symbolic_dkl.language.latex.formulas.traits import Kind, Traits
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex

# Every vector and matrix has this size until a claim is assembled, which infers the most general ones.
SIZE = "?"
# The matrix that takes the inner product of a named space to the usual one.
EMBEDDING = "embedding#"
# An identity matrix and a vector of ones, whose argument is the size.
SIZED = ("Identity#", "Ones#")
# How the name of a range that is not written begins.
ALL_OF = "all_"
SORTS = {
    **{Kind.VECTOR: Sort.VECTOR, Kind.ROW: Sort.VECTOR, Kind.ARRAY: Sort.VECTOR, Kind.MATRIX: Sort.MATRIX},
    **{Kind.FINITE_SET: Sort.FINITE_SET, Kind.LAW: Sort.DISTRIBUTION, Kind.FIELD: Sort.FIELD},
}


def stem(name: str) -> str:
    """A name in a reading, without what tells it apart from others of its spelling."""
    return name.partition("#")[0]


def named(name: str, args: Sequence[Term] = (), sort: Sort = Sort.REAL, *, random: bool = False) -> Term:
    shape = (SIZE,) * {Sort.VECTOR: 1, Sort.MATRIX: 2}.get(sort, 0)
    return make("apply" if args else "var", tuple(args), name, sort=sort, random=random, shape=shape)


def closed(formula: Term, variables: Iterable[Term]) -> Term:
    for variable in sorted(variables, key=str):
        formula = bind("ForAll", variable, formula)
    return formula


class Context(ABC):
    def __init__(
        self, traits: Traits, inference: Inference, offset: int, tree: Node, *, is_step: bool = False
    ) -> None:
        self.traits, self.inference, self.offset = traits, inference, offset
        self.tree, self.is_step = tree, is_step
        # The mean around the present node, and what it is given.
        self.conditional: tuple[Node, list[Term]] | None = None
        self.implied: dict[Term, None] = {}
        # The names of the opaque pieces that stand for something else in each formula, as O(n) does.
        self.generics: set[str] = set()
        self.bound: dict[Node, Term] = {}
        # Bound variables on which names may depend without showing it, each with a test for those names.
        self.floating: list[tuple[Term, Callable[[Node], bool]]] = []
        # The nodes whose term stands for its transpose.
        self.rows: set[Node] = set()
        self.opaque: dict[str, str] = {}
        self.doubts: dict[str, None] = {}
        self.sizes: dict[str, tuple[str, ...]] = {}
        self.clashes = 0
        # The free names that a quantifier beside the formula governs.
        self.quantified: set[Symbol] = set()

    @abstractmethod
    def term(self, node: Node) -> Term:
        """Of whatever sort it has."""

    @abstractmethod
    def formula(self, node: Node) -> Term:
        """As a relation or an event."""

    def value(self, node: Node) -> Term:
        """As an argument. An event is its indicator."""
        found = self.term(node)
        if found.sort is Sort.FIELD:
            return self.unknown("field", found.name, found.args, latex(node.source) or stem(found.name))
        return applied("Indicator", found) if found.sort is Sort.FORMULA else found

    def fitted(self, node: Node, sort: Sort) -> Term:
        """As a term of the sort, if need be an unknown function of its own."""
        found = self.value(node)
        if found.sort.fits(sort):
            return found
        if sort in (Sort.REAL, Sort.VECTOR, Sort.MATRIX):
            self.clash(f"the {found.sort} {_shown(found)} stands for a {sort}")
        shown = latex(node.source) or _shown(found)
        return self.unknown(f"as_{sort.name.lower()}", "", [found], shown, sort)

    def number(self, node: Node) -> Term:
        return self.fitted(node, Sort.REAL)

    def clash(self, cause: str) -> None:
        if self.traits.is_strict:
            raise Unreadable(f"{cause[:200]}: declare which names are vectors or matrices", self.offset)
        self.clashes += 1
        self.doubts["the sorts of its names do not fit, so a part is read as an unknown quantity"] = None

    def unknown(
        self,
        head: str,
        skeleton: str,
        args: Sequence[Term],
        shown: str,
        sort: Sort = Sort.REAL,
        *,
        random: bool = False,
    ) -> Term:
        """An opaque piece: some function of `args`, the same one wherever head and skeleton are."""
        self.opaque.setdefault(name := f"{head}#{skeleton}", shown)
        return named(name, args, sort, random=random)

    def predicate(self, head: str, skeleton: str, args: Sequence[Term], shown: str) -> Term:
        return applied("==", self.unknown(head, skeleton, args, shown), ONE)

    def build(self, node: Node, word: str, *args: Term) -> Term:
        """The operator at its arguments, or an opaque piece if it does not take their sorts."""
        try:
            return applied(word, *args)
        except ClaimError as error:
            self.clash(str(error))
        kind = self.inference.kind(node)
        sort = SORTS.get(kind, Sort.REAL) if kind else next((a.sort for a in args if a.shape), Sort.REAL)
        return self.unknown(f"{word}_of", "", args, latex(node.source) or word, sort)

    def imply(self, formula: Term) -> None:
        """It holds for all values of the variables that are bound here."""
        bound = {part for value in self.bound.values() for part in value.free} & formula.free
        self.implied[closed(formula, bound)] = None

    @contextmanager
    def given(self, mean: Node, known: list[Term]) -> Iterator[None]:
        outer, self.conditional = self.conditional, (mean, known) if known else None
        try:
            yield
        finally:
            self.conditional = outer

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For a range, or the arguments of a name that takes the floating variables itself."""
        floating, self.floating = self.floating, []
        yield
        self.floating = floating

    @contextmanager
    def binding(self, variable: Node, value: Term) -> Iterator[None]:
        self.bound[variable] = value
        yield
        del self.bound[variable]


def _shown(found: Term) -> str:
    names = [stem(node.name) for node in subterms(found) if node.op in NAMED]
    return names[-1] if found.op in NAMED else f"in {', '.join(dict.fromkeys(names))}"
