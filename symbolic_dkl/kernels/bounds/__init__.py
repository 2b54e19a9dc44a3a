"""The paper's risk bounds for one kernel."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, term
from symbolic_dkl.kernels.bounds.formulas import in_formulas
from symbolic_dkl.kernels.bounds.numbers import in_numbers
from symbolic_dkl.kernels.bounds.sample_sizes import LARGEST_N
from symbolic_dkl.kernels.bounds.sizes import counted_layers, hidden_stack
from symbolic_dkl.kernels.bounds.statements import Bound, Bounds, stated
from symbolic_dkl.kernels.depth.blocks import has_symbolic_depth
from symbolic_dkl.kernels.inputs import exact_term
from symbolic_dkl.kernels.spec import Spec, Stack, joined, symbols, text
from symbolic_dkl.kernels.validity import validity

__all__ = ["Bound", "Bounds", "bounds"]

# The names of the settings in the formulas.
_RENAMED = {"margin": "gamma", "dimension": "d"}


def bounds(
    spec: Spec,
    n: Any,
    *,
    delta: Any = "0.05",
    margin: Any = 1,
    lam: Any = 1,
    dimension: Any = 1,
    radius: Any = 1,
    given: tuple[Term, ...] = (),
) -> Bounds:
    """Theorems 4.3 and 5.4, printed and repaired, and the trace bound. All inputs have one length."""
    typed = {"n": n, "delta": delta, "margin": margin, "lam": lam, "dimension": dimension, "radius": radius}
    settings = {name: _setting(name, value) for name, value in typed.items()}
    named = {_RENAMED.get(name, name): value for name, value in settings.items()}
    numbers = {name: value.value for name, value in named.items() if value.value is not None}
    counted = counted_layers(spec)
    verdict, notes = validity(joined(Stack, *counted), given), list(_notes(counted))
    if symbols(joined(Stack, *counted)) or len(numbers) < len(named):
        valid = verdict.verdict == "proved" or bool(verdict.missing)
        found, more = in_formulas(counted, named, (*given, *map(parse, verdict.missing)), valid)
        notes += more + [f"The constants assume {' and '.join(verdict.missing)}."] * bool(verdict.missing)
    else:
        found = in_numbers(counted, numbers)
    complete = (
        replace(bound, hypotheses=(*statement.unstated(verdict, hidden_stack(counted)), *bound.hypotheses))
        for bound, statement in zip(found, stated(), strict=True)
    )
    return Bounds(
        text(spec), {name: str(value) for name, value in settings.items()}, tuple(complete), tuple(notes)
    )


def _setting(name: str, given: Any) -> Term:
    """A number in its range, or a formula in symbols."""
    value = None
    with suppress(ClaimError):
        read = exact_term(given)
        # A whole word, such as "many", is more likely a slip than a symbol.
        named = all(len(symbol.name) < 4 or symbol.name in (name, _RENAMED.get(name)) for symbol in read.free)
        if read.free and named and read.sort.fits(Sort.REAL):
            return read
        value = read.value
    if value is None:
        symbol = _RENAMED.get(name, name)
        raise ClaimError(
            f"{name} must be a number such as 100, 0.05 or 1/2, or a symbol such as {symbol}, not {given!r}"
        )
    if name in ("n", "dimension") and (value.denominator != 1 or not 1 <= value <= LARGEST_N):
        raise ClaimError(f"{name} must be a whole number from 1 to 1e100, not {given}")
    if name == "delta" and not 0 < value < 1:
        raise ClaimError(f"delta must lie strictly between 0 and 1, not {given}")
    if value <= 0:
        raise ClaimError(f"{name} must be positive, not {given}")
    return term(value)


def _notes(layers: list[Spec]) -> Iterator[str]:
    yield "Theorem 4.3 is about compositions of real maps. A layer is read as a map of the value s."
    if len(layers) < 3 and not any(map(has_symbolic_depth, layers)):
        vanishes = " At one layer its main term vanishes." if len(layers) == 1 else ""
        yield f"Too shallow for the printed proof of Theorem 5.4, whose appendix assumes 3 layers.{vanishes}"
