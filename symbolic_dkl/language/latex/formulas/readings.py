"""One way to read a formula."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symbolic_dkl.core.syntax.logic import implies
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, bind
from symbolic_dkl.language.latex.formulas.lowering.relations import both


@dataclass(frozen=True, eq=False)
class Reading:
    term: Term
    # A step's side conditions, and the free variables that its quantifiers govern.
    given: tuple[Term, ...] = ()
    every: tuple[Term, ...] = ()
    # Whether a side condition was not read, so that it may hold less widely than this says.
    lost: bool = False
    # The LaTeX of each opaque piece, by its name in the terms.
    opaque: Mapping[str, str] = field(default_factory=dict)
    # Why it may fail though the formula holds.
    doubts: tuple[str, ...] = ()
    # How its ambiguous forms are taken.
    choices: tuple[str, ...] = ()
    # Names that are vectors or matrices around it, and make sense in it only as numbers.
    demoted: tuple[str, ...] = ()
    # Names on which it may depend without showing them, as `\bar{z}` may on z.
    hidden: frozenset[str] = frozenset()
    # Names that are said to be integers, and not just used as such, and those on which a rate may depend.
    integers: frozenset[str] = frozenset()
    constants: frozenset[str] = frozenset()
    # What its notation takes for granted.
    implied: tuple[Term, ...] = ()
    # The sizes that the document gives to vectors and matrices.
    sizes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def statement(self) -> Term:
        """With its conditions and quantifiers, as a fact."""
        conditions, ranges = list(self.given), {}
        for variable in self.every:
            bounds = next((one for one in conditions if _bounds(one, variable)), None)
            if bounds and not any(other in bounds.free for other in self.every if other is not variable):
                conditions.remove(bounds)
                ranges[variable] = bounds.args[0].args[0], bounds.args[1].args[1]
        premise = both(*conditions)
        formula = self.term if premise is TRUE else implies(premise, self.term)
        for variable in reversed(self.every):
            formula = bind("ForAll", variable, formula, *ranges.get(variable, ()))
        return formula


def _bounds(condition: Term, variable: Term) -> bool:
    """Whether it is `a <= i <= b` for an integer."""
    if (
        variable.sort is not Sort.INTEGER
        or condition.op != "and"
        or [one.op for one in condition.args] != ["<="] * 2
    ):
        return False
    (low, first), (second, high) = (link.args for link in condition.args)
    return first is second is variable and variable not in low.free | high.free
