"""A witness arranged for a reader: equations for what is fixed, and a table for what is random."""

from dataclasses import dataclass

from symbolic_dkl.core.models.model import Entry, Function, Model
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.verdicts.result import Result


@dataclass(frozen=True)
class ShownModel:
    # A set has no term, so it is text.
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
        if isinstance(values[0], tuple):
            fixed.append(f"{key} = {result.witness[key]}")
            continue
        name = _applied(model, key, values[0]) or parse(key, result.statement.declared)
        if name.random:
            random.append((name, [*map(_body, values)]))
        else:
            fixed.append(eq(name, _body(values[0])))
    return ShownModel(fixed, model.weights if random else (), random)


def side_of(result: Result, side: str) -> Term | str:
    """Text about vectors can be read only with the claim's declarations."""
    return parse(side, result.statement.declared) if result.statement and result.model else side


def _applied(model: Model, key: str, value: Entry) -> Term | None:
    return model.uses[key].with_args(value.parameters) if isinstance(value, Function) else None


def _body(value: Entry) -> Term:
    assert not isinstance(value, tuple)
    return value.body if isinstance(value, Function) else value
