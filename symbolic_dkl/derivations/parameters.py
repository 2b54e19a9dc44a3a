"""The terms that an instance gives to functions and random variables."""

from collections.abc import Callable, Sequence
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.instantiation import Definitions
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.derivations.items import Instance
from symbolic_dkl.derivations.statements import Statement, general_names, label
from symbolic_dkl.written import symbols


def functions_given(instance: Instance, names: Sequence[Term], read: Callable[[Any], Term]) -> Definitions:
    """A function takes a Python function of its arguments. `names` are the statement's plain variables."""
    found = []
    for name in sorted(instance.terms.keys() - {name.name for name in names}):
        use, given = _use_of(name, instance, names), instance.terms[name]
        if not use.args:
            found.append((use, read(given)))
            continue
        if not callable(given):
            raise ClaimError(f"{name} is a function: give it one, such as lambda x: x**2")
        letters = [
            symbols(
                f"{name}__{place}",
                **({"vector": True} if x.shape else {"integer": True} if x.sort is Sort.INTEGER else {}),
            )
            for place, x in enumerate(_widest(use, instance))
        ]
        found.append((use.with_args(map(read, letters)), read(given(*letters))))
    return tuple(found)


def _uses(name: str, instance: Instance) -> list[Term]:
    formulas = (instance.of.as_read.goal, *instance.of.as_read.given) if instance.of else ()
    return [node for part in formulas for node in subterms(part) if node.op in NAMED and node.name == name]


def _widest(use: Term, instance: Instance) -> list[Term]:
    """For each place, an argument that is an integer only if all are."""
    places = zip(*(other.args for other in _uses(use.name, instance)), strict=True)
    return [min(arguments, key=lambda x: x.sort is Sort.INTEGER) for arguments in places]


def _use_of(name: str, instance: Instance, names: Sequence[Term]) -> Term:
    uses = [use for use in _uses(name, instance) if use.args or use.random]
    if not uses or instance.of is None:
        whose = label(instance.of) if instance.of else "induction-hypothesis"
        raise ClaimError(f"{whose} has no name {name}; it has {', '.join(x.name for x in names)}")
    is_general = (
        name not in instance.of.quantities
        if isinstance(instance.of, Statement)
        else name in general_names(instance.of)
    )
    if not is_general:
        what = "random" if uses[0].random else "a function"
        raise ClaimError(
            f"{name} is {what}, so it stands for itself: cite it with for_any, or use a Quantity"
        )
    return uses[0]
