"""What the names of a claim stand for."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from symbolic_dkl.core.syntax.notation import ARGUMENT
from symbolic_dkl.core.syntax.sorts import NAMED, UNSIZED, Kind, Shape, Sort
from symbolic_dkl.core.syntax.terms import Term, make, subterms

# The lists that give a name its sort. A name is in at most one of them.
SORT_FIELDS = {
    "vectors": Sort.VECTOR,
    "integers": Sort.INTEGER,
    "finite_sets": Sort.FINITE_SET,
    "distributions": Sort.DISTRIBUTION,
    "filtrations": Sort.FIELD,
}


@dataclass(frozen=True)
class Declarations:
    """One that is not listed is a real number. For a family or a function, the sort is that of its values."""

    integers: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    random: tuple[str, ...] = ()
    finite_sets: tuple[str, ...] = ()
    distributions: tuple[str, ...] = ()
    filtrations: tuple[str, ...] = ()
    # The names on which the factor of `Lesssim` may depend.
    constants: tuple[str, ...] = ()
    shapes: tuple[tuple[str, Shape], ...] = ()

    def kind(self, name: str) -> Kind:
        for other, shape in self.shapes:
            if other == name:
                return Sort.MATRIX if shape[1:] else Sort.VECTOR, shape
        sort = next((sort for field, sort in SORT_FIELDS.items() if name in getattr(self, field)), Sort.REAL)
        return sort, (UNSIZED,) if sort is Sort.VECTOR else ()

    def named(self, op: str, name: str, args: tuple[Term, ...] = ()) -> Term:
        sort, shape = self.kind(name)
        return make(op, args, name, sort=sort, random=name in self.random, shape=shape)

    def record(self) -> dict[str, Any]:
        """The JSON fields that are not empty."""
        lists = {field.name: list(getattr(self, field.name)) for field in fields(self)}
        shapes = {name: list(shape) for name, shape in self.shapes}
        return {field: value for field, value in {**lists, "shapes": shapes}.items() if value}


NOTHING_DECLARED = Declarations()


def declarations_of(*formulas: Term) -> Declarations:
    """Those under which the text of the formulas reads back."""
    names: list[Term] = []
    for node in (node for formula in formulas for node in subterms(formula)):
        if node.op in NAMED and (node.args or any(node in formula.free for formula in formulas)):
            names.append(node)
        elif node.bound is not None and node.bound.name != ARGUMENT and _takes_its_declared_sort(node):
            names.append(node.bound)

    def listed(chosen: Iterable[Term]) -> tuple[str, ...]:
        return tuple(sorted({name.name for name in chosen}))

    sized = [name for name in names if any(name.shape)]
    return Declarations(
        functions=listed(name for name in names if name.op == "apply"),
        random=listed(name for name in names if name.random),
        shapes=tuple(sorted({name.name: name.shape for name in sized}.items())),
        **{
            field: listed(name for name in names if name.sort is sort and name not in sized)
            for field, sort in SORT_FIELDS.items()
        },
    )


def _takes_its_declared_sort(binder: Term) -> bool:
    return len(binder.args) < 3 and binder.args[-1].sort is not Sort.FINITE_SET
