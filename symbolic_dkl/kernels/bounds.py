"""The paper's risk bounds for one kernel. Formulas and hypotheses are read from the statements in proofs/."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from importlib import import_module
from typing import Any, Literal

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, apply_function, exact, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.terms import Term, add, subterms
from symbolic_dkl.derivations import Statement
from symbolic_dkl.kernels.inputs import exact_term
from symbolic_dkl.kernels.sample_sizes import LARGEST_N, least_n
from symbolic_dkl.kernels.sizes import LayerSize, counted_layers, hidden_stack, layer_sizes, upper
from symbolic_dkl.kernels.spec import Spec, Stack, joined, symbols, text
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.language.sympy_terms import from_sympy

_BITS = 1024
_DIGITS = 6
_TRACE = "2*A/(lam*gamma*sqrt(n)) + sqrt(log(1/delta)/(2*n))"
# These only say "with probability 1 - delta, for every f in the class".
_SETTING = {"member_of", "draws", "psi_typical", "error_typical", "size", "belongs", "Phi"}
_STATES: Mapping[bool | None, "State"] = {True: "holds", False: "broken", None: "unchecked"}

State = Literal["holds", "broken", "unchecked"]
_Values = Mapping[str, Number | None]


@dataclass(frozen=True)
class Hypothesis:
    claim: str
    state: State
    reason: str = ""


@dataclass(frozen=True)
class Bound:
    """`value` is what the bound adds to the empirical risk. It stays at most 1 from `least_n` on."""

    id: str
    version: str
    # What proofs/ records of the statement, which `verify` computes afresh.
    status: str
    formula: str
    constants: dict[str, str | None]
    value: str | None
    exceeds_one: bool | None
    least_n: int | None
    hypotheses: tuple[Hypothesis, ...]


@dataclass(frozen=True)
class Bounds:
    spec: str
    settings: dict[str, str]
    bounds: tuple[Bound, ...]
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def bounds(
    spec: Spec,
    n: Any,
    *,
    delta: Any = "0.05",
    margin: Any = 1,
    lam: Any = 1,
    dimension: Any = 1,
    radius: Any = 1,
) -> Bounds:
    """Theorems 4.3 and 5.4, printed and repaired, and the trace bound. All inputs have one length."""
    if free := symbols(spec):
        raise ClaimError(f"a bound needs a number for {', '.join(map(str, free))}")
    given = _settings(n=n, delta=delta, margin=margin, lam=lam, dimension=dimension, radius=radius)
    renamed = {"margin": "gamma", "dimension": "d"}
    with precision(_BITS):
        counted = counted_layers(spec)
        layers = layer_sizes(counted, given["radius"])
        common = {renamed.get(name, name): exact(value) for name, value in given.items()}
        common["l"] = fmpq(len(layers))
        found = (*_from_covers(layers, common), *_from_kernels(joined(Stack, *counted), layers, common))
    found = tuple(_flagged(bound, hidden_stack(counted)) for bound in found)
    settings = {name: str(value) for name, value in given.items()}
    return Bounds(text(spec), settings, found, tuple(_notes(layers)))


def _flagged(bound: Bound, hidden: Spec | None) -> Bound:
    if hidden is None or bound.id == "trace":
        return bound
    fault = Hypothesis(
        "l counts every layer", "broken", f"{text(hidden)} counts as one, but has a stack inside"
    )
    return replace(bound, hypotheses=(*bound.hypotheses, fault))


def _settings(**given: Any) -> dict[str, Fraction]:
    numbers = {name: _rational(name, value) for name, value in given.items()}
    for name, value in numbers.items():
        if name in ("n", "dimension") and (value.denominator != 1 or not 1 <= value <= LARGEST_N):
            raise ClaimError(f"{name} must be a whole number from 1 to 1e100, not {given[name]}")
        if name == "delta" and not 0 < value < 1:
            raise ClaimError(f"delta must lie strictly between 0 and 1, not {given[name]}")
        if value <= 0:
            raise ClaimError(f"{name} must be positive, not {given[name]}")
    return numbers


def _rational(name: str, given: Any) -> Fraction:
    with suppress(ClaimError):
        if (value := exact_term(given).value) is not None:
            return value
    raise ClaimError(f"{name} must be a number such as 100, 0.05 or 1/2, not {given!r}")


def _module(name: str) -> Any:
    return import_module(f"symbolic_dkl.proofs.{name}")


def _from_covers(layers: list[LayerSize], common: _Values) -> Iterator[Bound]:
    """Theorem 4.3, with each layer read as a real map of the kernel's value."""
    largest, rho = max(layer.diagonal for layer in layers), _steepest(layers)
    # The diagonal bounds the other values of a valid kernel only.
    invalid = next((layer for layer in layers if not layer.valid), None)
    values = {**common, "A": largest, "rho": rho, "max_lipschitz": rho, "layer_count": common["l"]}
    values["max_value"] = None if invalid else largest
    growth = _evaluate(from_sympy(_module("lemma_4_2").growth), values)
    values["S"] = None if growth is None else upper(growth)
    known = {}
    if invalid:
        known["max_value"] = ("unchecked", f"{invalid.name} is not shown to be a valid kernel")
    for layer in layers[1:]:
        if layer.slope is None:
            known.setdefault("max_lipschitz", ("unchecked", f"{layer.name} has no known Lipschitz constant"))
        elif not arb(layer.slope).is_finite():
            known["max_lipschitz"] = ("broken", f"{layer.name} has no finite Lipschitz constant")
            break
    for version in ("printed", "repaired"):
        yield _from_statement("theorem_4_3", version, values, known)


def _steepest(layers: list[LayerSize]) -> Number | None:
    slopes = [layer.slope for layer in layers[1:] if layer.slope is not None and arb(layer.slope).is_finite()]
    if len(slopes) < len(layers) - 1:
        return None
    # Any positive number bounds the slopes when there are none, or all are 0.
    return max((slope for slope in slopes if slope > 0), default=fmpq(1))


def _from_kernels(spec: Spec, layers: list[LayerSize], common: _Values) -> Iterator[Bound]:
    """Theorem 5.4 and the trace bound, which need a valid kernel."""
    verdict = validity(spec)
    state = _STATES[{"proved": True, "refuted": False}.get(verdict.verdict)]
    valid = Hypothesis("the kernel is positive semidefinite", state, verdict.reason)
    top, largest = layers[-1].diagonal, max(layer.diagonal for layer in layers)
    values = {**common, "depth": common["l"], "diagonal": top, "diagonal_max": largest}
    yield _from_statement("theorem_5_4", "printed", {**values, "A": _root(largest)}, {}, valid)
    values["A"] = _root(top)
    yield _from_statement("theorem_5_4", "repaired", values, {}, valid)
    assumed = (
        Hypothesis("the kernel is fixed before the sample is drawn", "unchecked"),
        Hypothesis("each function has norm at most 1/lam", "unchecked"),
    )
    yield _bound("trace", "classical", "cited", template(_TRACE), values, (valid, *assumed))


def _root(square: Number) -> Number | None:
    return upper(apply_function("sqrt", square)) if square >= 0 else None


def _from_statement(
    module: str, version: str, values: _Values, known: Mapping[str, Any], *more: Hypothesis
) -> Bound:
    result = _module(module).RESULT
    statement: Statement = getattr(result, version)
    claim = statement.as_read
    # The claim is `risk <= empirical risk + excess`.
    excess = add(*claim.goal.args[1].args[1:])
    stated = (_hypothesis(h, statement, values, known) for h in claim.given if _SETTING.isdisjoint(_names(h)))
    return _bound(result.id, version, statement.expect, excess, values, (*more, *stated))


def _names(node: Term) -> dict[str, Term]:
    """The declared quantities in a term, and the free variables outside them."""
    quantities = {part.name: part for part in subterms(node) if part.op == "apply"}
    inside = {name for quantity in quantities.values() for name in quantity.free}
    return {**quantities, **{v.name: v for v in sorted(node.free - inside, key=str)}}


def _hypothesis(claim: Term, statement: Statement, values: _Values, known: Mapping[str, Any]) -> Hypothesis:
    names = _names(claim)
    for name in names:
        if name in known:
            return Hypothesis(str(claim), *known[name])
        if name not in values:
            return Hypothesis(str(claim), "unchecked", f"{name}: {statement.quantities[name].meaning}")
    state = _STATES[_evaluator(claim, values).holds(claim)]
    shown = (
        f"{name} = {_decimal(values[name])}" if values[name] is not None else f"{name} has no value"
        for name in names
    )
    return Hypothesis(str(claim), state, ", ".join(shown))


def _evaluator(node: Term, values: _Values) -> Evaluator:
    return Evaluator(
        {part: value for name, part in _names(node).items() if (value := values.get(name)) is not None}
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


def _bound(
    name: str, version: str, status: str, excess: Term, values: _Values, hypotheses: tuple[Hypothesis, ...]
) -> Bound:
    value = _evaluate(excess, values)
    used = ("l", "A", *(("rho", "S") if "S" in _names(excess) else ()))
    constants = {constant: _decimal(values[constant]) for constant in used}
    exceeds = None if value is None else bool(value > 1)
    least = least_n(lambda n: _evaluate(excess, {**values, "n": fmpq(n)}))
    return Bound(name, version, status, str(excess), constants, _decimal(value), exceeds, least, hypotheses)


def _notes(layers: list[LayerSize]) -> Iterator[str]:
    yield "Theorem 4.3 is about compositions of real maps. A layer is read as a map of the value s."
    if len(layers) < 3:
        vanishes = " At one layer its main term vanishes." if len(layers) == 1 else ""
        yield f"Too shallow for the printed proof of Theorem 5.4, whose appendix assumes 3 layers.{vanishes}"
