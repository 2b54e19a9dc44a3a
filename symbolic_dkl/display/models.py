"""A witness arranged for a reader: equations for what is fixed, and a table for what is random."""

from contextlib import suppress
from dataclasses import dataclass

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.models.literals import Normal
from symbolic_dkl.core.models.model import Entry, Function, Model
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import QUANTITIES, RELATIONS
from symbolic_dkl.core.syntax.terms import Term, resized, substitute
from symbolic_dkl.verdicts.result import Result

_BITS = 128


@dataclass(frozen=True)
class ShownModel:
    # A set, a law or a partition is text.
    fixed: list[Term | str]
    # Empty if nothing is random.
    weights: tuple[Term, ...]
    # Each random name, with its value at each outcome.
    random: list[tuple[Term, list[Term]]]


def shown_model(result: Result) -> ShownModel | None:
    """None unless the witness is a finite model."""
    model = result.model
    if model is None or result.statement is None or result.witness is None:
        return None
    fixed: list[Term | str] = []
    random = []
    for key, values in model.entries.items():
        use = model.uses[key.partition("[")[0]]
        if isinstance(values[0], tuple | Normal) or use.sort not in QUANTITIES:
            fixed.append(f"{key} = {result.witness[key]}")
            continue
        name = _applied(model, key, values[0]) or resized(parse(key, result.statement.declared), model.labels)
        if name.random:
            random.append((name, [*map(_body, values)]))
        else:
            fixed.append(eq(name, _body(values[0])))
    return ShownModel(fixed, model.weights if random else (), random)


def shown_sides(result: Result) -> list[tuple[str, str, str]]:
    """Each side at the witness, with the sign and the value that follow it. Only a rounded value has `≈`."""
    written_out = result.written_out
    closed = written_out.args if written_out and written_out.op in RELATIONS else ()
    return [
        (side, "=" if _is_exact(result, closed[index] if closed else side, value) else "≈", value)
        for index, (side, value) in enumerate(result.sides)
    ]


def _is_exact(result: Result, side: Term | str, value: str) -> bool:
    assert result.statement is not None and result.witness is not None
    # Vectors and infinities are never rounded.
    if value.startswith(("(", "{")) or value.endswith("oo"):
        return True
    if isinstance(side, str):
        if result.model:
            return False
        point = {x: parse(result.witness[x.name]) for x in result.statement.variables}
        side = substitute(parse(side, result.statement.declared), point)
    with suppress(NoValue, ClaimError), precision(_BITS):
        return Evaluator({}).holds(eq(side, parse(value))) is True
    return False


def _applied(model: Model, key: str, value: Entry) -> Term | None:
    return (
        resized(model.uses[key], model.labels).with_args(value.parameters)
        if isinstance(value, Function)
        else None
    )


def _body(value: Entry) -> Term:
    assert not isinstance(value, tuple | Normal)
    return value.body if isinstance(value, Function) else value
