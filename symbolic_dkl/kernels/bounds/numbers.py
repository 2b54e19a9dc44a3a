"""The bounds in ball arithmetic, where every parameter and setting is a number."""

from collections.abc import Mapping
from fractions import Fraction

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, apply_function, exact, precision
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.bounds.sample_sizes import least_n
from symbolic_dkl.kernels.bounds.sizes import LayerSize, layer_sizes, upper
from symbolic_dkl.kernels.bounds.statements import (
    STATES,
    Bound,
    Hypothesis,
    State,
    Stated,
    growth,
    names,
    stated,
)
from symbolic_dkl.kernels.spec import Spec

_BITS = 1024
_DIGITS = 6
_Values = Mapping[str, Number | None]
_Known = dict[str, tuple[State, str]]


def in_numbers(counted: list[Spec], settings: Mapping[str, Fraction]) -> list[Bound]:
    with precision(_BITS):
        layers = layer_sizes(counted, settings["radius"])
        common = {name: exact(value) for name, value in settings.items()} | {"l": fmpq(len(layers))}
        of_maps, known = _of_maps(layers, common)
        top, largest = layers[-1].diagonal, max(layer.diagonal for layer in layers)
        of_kernels = {**common, "diagonal": top, "diagonal_max": largest}
        return [
            _bound(bound, of_maps, known)
            if bound.covers
            else _bound(bound, {**of_kernels, "A": _root(largest if bound.version == "printed" else top)}, {})
            for bound in stated()
        ]


def _of_maps(layers: list[LayerSize], common: _Values) -> tuple[_Values, _Known]:
    """Theorem 4.3, with each layer read as a real map of the kernel's value."""
    largest, rho = max(layer.diagonal for layer in layers), _steepest(layers)
    # The diagonal bounds the other values of a valid kernel only.
    invalid = next((layer for layer in layers if not layer.valid), None)
    values = {**common, "A": largest, "rho": rho, "max_lipschitz": rho}
    values["max_value"] = None if invalid else largest
    total = _evaluate(growth(), values)
    values["S"] = None if total is None else upper(total)
    known: _Known = {}
    if invalid:
        known["max_value"] = ("unchecked", f"{invalid.name} is not shown to be a valid kernel")
    for layer in layers[1:]:
        if layer.slope is None:
            known.setdefault("max_lipschitz", ("unchecked", f"{layer.name} has no known Lipschitz constant"))
        elif not arb(layer.slope).is_finite():
            known["max_lipschitz"] = ("broken", f"{layer.name} has no finite Lipschitz constant")
            break
    return values, known


def _steepest(layers: list[LayerSize]) -> Number | None:
    slopes = [layer.slope for layer in layers[1:] if layer.slope is not None and arb(layer.slope).is_finite()]
    if len(slopes) < len(layers) - 1:
        return None
    # Any positive number bounds the slopes when there are none, or all are 0.
    return max((slope for slope in slopes if slope > 0), default=fmpq(1))


def _root(square: Number) -> Number | None:
    return upper(apply_function("sqrt", square)) if square >= 0 else None


def _hypothesis(claim: Term, bound: Stated, values: _Values, known: _Known) -> Hypothesis:
    used = names(claim)
    for name in used:
        if name in known:
            return Hypothesis(str(claim), *known[name])
        if name not in values:
            return Hypothesis(str(claim), "unchecked", f"{name}: {bound.meanings[name]}")
    state = STATES[_evaluator(claim, values).holds(claim)]
    shown = (
        f"{name} = {_decimal(values[name])}" if values[name] is not None else f"{name} has no value"
        for name in used
    )
    return Hypothesis(str(claim), state, ", ".join(shown))


def _evaluator(node: Term, values: _Values) -> Evaluator:
    return Evaluator(
        {part: value for name, part in names(node).items() if (value := values.get(name)) is not None}
    )


def _evaluate(node: Term, values: _Values) -> Number | None:
    try:
        return _evaluator(node, values).value(node)
    except NoValue:
        return None


def _decimal(value: Number | None) -> str | None:
    if value is None:
        return None
    if isinstance(value, fmpq) and value.height_bits() <= 20:
        return str(value)
    return str(arb(value).str(_DIGITS, radius=False))


def _bound(bound: Stated, values: _Values, known: _Known) -> Bound:
    value = _evaluate(bound.excess, values)
    return Bound(
        bound.id,
        bound.version,
        bound.status,
        str(bound.excess),
        {constant: _decimal(values[constant]) for constant in bound.constants},
        _decimal(value),
        None if value is None else bool(value > 1),
        least_n(lambda n: _evaluate(bound.excess, {**values, "n": fmpq(n)})),
        tuple(_hypothesis(claim, bound, values, known) for claim in bound.given),
    )
