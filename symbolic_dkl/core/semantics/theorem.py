"""Theorem schemas: functions from arguments to a statement that is true for all values of its variables."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_args, get_origin

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.syntax.logic import all_of, implies
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term

Argument = Term | int | str | tuple["Argument", ...]
# "arb", "z3", or the name of a theorem that is cited and not proved.
Trust = str


@dataclass(frozen=True)
class Statement:
    """The premises, taken together, imply the conclusion."""

    premises: tuple[Term, ...]
    conclusion: Term
    trusts: tuple[Trust, ...] = ()

    @property
    def formula(self) -> Term:
        return implies(all_of(*self.premises), self.conclusion)


Schema = TypeVar("Schema", bound=Callable[..., Statement])
THEOREMS: dict[str, Callable[..., Statement]] = {}
_parameter_types: dict[str, tuple[Any, ...]] = {}


def register(name: str, schema: Callable[..., Statement]) -> None:
    """Names are stored in certificates: a released one keeps its arguments and its meaning."""
    if name in THEOREMS:
        raise ValueError(f"two theorems are named {name}")
    THEOREMS[name] = schema
    parameters = inspect.signature(schema, eval_str=True).parameters
    _parameter_types[name] = tuple(parameter.annotation for parameter in parameters.values())


def theorem(schema: Schema) -> Schema:
    """Register a schema under its function's name. Its docstring's first line says it in words."""
    register(schema.__name__, schema)
    return schema


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)


def require_real_variable(x: Term, *free_of: Term) -> None:
    require(x.op == "var" and x.sort is Sort.REAL and not x.random, f"{x} is not a real variable")
    require(all(x not in other.free for other in free_of), f"{x} occurs where it must not")


def has_type(value: object, wanted: Any) -> bool:
    if get_origin(wanted) is not tuple:
        return type(value) is wanted or wanted in (object, Any)
    parts = get_args(wanted)
    if not isinstance(value, tuple):
        return False
    if parts[-1] is Ellipsis:
        return all(has_type(item, parts[0]) for item in value)
    return len(value) == len(parts) and all(map(has_type, value, parts))


def state(name: str, args: tuple[Argument, ...]) -> Statement:
    """An instance of a theorem. The arguments may come from an untrusted certificate."""
    require(name in THEOREMS, f"there is no theorem named {name}")
    wanted = _parameter_types[name]
    require(len(args) == len(wanted) and all(map(has_type, args, wanted)), f"{name} takes other arguments")
    try:
        statement = THEOREMS[name](*args)
    except ClaimError as error:
        raise Refused(f"{name}: {error}") from None
    formulas = (*statement.premises, statement.conclusion)
    require(all(formula.sort is Sort.FORMULA for formula in formulas), f"{name} needs formulas")
    return statement
