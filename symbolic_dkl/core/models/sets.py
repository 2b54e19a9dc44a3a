"""Finite sets, as their members in increasing order."""

from collections.abc import Callable, Iterable

from symbolic_dkl.core.models.plain import Value, equal, needing
from symbolic_dkl.core.syntax.logic import any_of
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, term


def finite_set(members: Iterable[int]) -> Value:
    return tuple(map(term, sorted(set(members))))


def is_among(point: Value, members: Iterable[Value]) -> Term:
    return needing(any_of(*(equal(point, member) for member in members)), point)


def _of_sets(operation: Callable[[set[int], set[int]], set[int]]) -> Callable[[Value, Value], Value]:
    def integers(members: Value) -> set[int]:
        return {int(member.value) for member in members if member.value is not None}

    return lambda left, right: finite_set(operation(integers(left), integers(right)))


RULES: dict[str, Callable[..., Value]] = {
    "card": lambda members: (term(len(members)),),
    "Union": _of_sets(set.union),
    "Intersection": _of_sets(set.intersection),
    "Complement": _of_sets(set.difference),
    "Member": lambda point, members: (is_among(point, ((member,) for member in members)),),
    "Subset": lambda left, right: (TRUE if set(left) <= set(right) else FALSE,),
}
