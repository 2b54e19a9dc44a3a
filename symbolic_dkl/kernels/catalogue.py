"""The layers, and the constructors that check what a node of a spec is given."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import gt
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, ZERO, Term, replace, substitute, subterms, var
from symbolic_dkl.kernels.spec import (
    A,
    Ard,
    B,
    Custom,
    Dual,
    Layer,
    Repeat,
    S,
    Scaled,
    Spec,
    T,
    U,
    text,
    with_children,
)

MAX_REPEATS = 10_000


@dataclass(frozen=True)
class Definition:
    """Formulas are claim text in the parameters and s, a, b."""

    parameters: tuple[str, ...]
    # All that it reads of the triple: s, the distance, or the angle and the two lengths.
    reads: Literal["product", "distance", "angle"]
    # Where the first parameter chooses among formulas, one for each of its values.
    formula: str | Mapping[str, str]
    # The formula at s = b = a.
    diagonal: str | Mapping[str, str]
    # Sufficient for it to keep a kernel positive semidefinite, and the theorem that says so.
    valid_when: str
    source: str
    # Other parameters are an error.
    requires: str = "True"
    # For the last parameters.
    defaults: tuple[str, ...] = ()


_D2 = "(a + b - 2*s)"
_ANGLE = "acos(-s/sqrt(a*b))"
_WIDTHS = "(1 + a)*(1 + b)"
_SPREAD = f"sqrt({_WIDTHS} - s**2)"
# Names that textbooks give to the two inputs, or to their coordinates.
_INPUT = re.compile(r"[xy]_?(\d*|[ijp]|prime)", re.IGNORECASE)
_TRIPLE = "write it in s = <x, y>, a = <x, x> and b = <y, y>; the squared distance is a + b - 2*s"
_MIXTURE = "a positive mixture of Gaussian kernels (Schoenberg 1938)"

LAYERS: Mapping[str, Definition] = {
    "linear": Definition((), "product", "s", "a", "True", "the identity"),
    "skip": Definition((), "product", "s", "a", "True", "the identity"),
    "normalize": Definition((), "angle", "s/sqrt(a*b)", "1", "True", "a rescaling of the features"),
    "polynomial": Definition(
        ("degree", "offset"),
        "product",
        "(s + offset)**degree",
        "(a + offset)**degree",
        "degree >= 0 and floor(degree) == degree and offset >= 0",
        "sums and products of kernels (Schur 1911)",
        defaults=("0",),
    ),
    "exponential": Definition(
        ("beta",),
        "product",
        "exp(beta*s)",
        "exp(beta*a)",
        "beta >= 0",
        "a power series with no negative coefficient (Schoenberg 1942)",
    ),
    "gaussian": Definition(
        ("gamma",),
        "distance",
        f"exp(-gamma*{_D2})",
        "1",
        "gamma >= 0",
        "a rescaled exponential kernel (Schoenberg 1938)",
    ),
    "laplacian": Definition(("mu",), "distance", f"exp(-mu*sqrt({_D2}))", "1", "mu >= 0", _MIXTURE),
    "matern": Definition(
        ("nu", "length"),
        "distance",
        {
            "1/2": f"exp(-sqrt({_D2})/length)",
            "3/2": f"(1 + sqrt(3*{_D2})/length)*exp(-sqrt(3*{_D2})/length)",
            "5/2": f"(1 + sqrt(5*{_D2})/length + 5*{_D2}/(3*length**2))*exp(-sqrt(5*{_D2})/length)",
        },
        "1",
        "length > 0",
        _MIXTURE,
        requires="length > 0",
    ),
    "rational_quadratic": Definition(
        ("alpha", "length"),
        "distance",
        f"(1 + {_D2}/(2*alpha*length**2))**(-alpha)",
        "1",
        "alpha > 0 and length != 0",
        _MIXTURE,
        requires="alpha != 0 and length != 0",
    ),
    "arccos": Definition(
        ("order",),
        "angle",
        {
            "0": f"{_ANGLE}/pi",
            "1": f"(sqrt(a*b - s**2) + s*{_ANGLE})/pi",
            "2": f"(3*s*sqrt(a*b - s**2) + (a*b + 2*s**2)*{_ANGLE})/pi",
        },
        {"0": "1", "1": "a", "2": "3*a**2"},
        "True",
        "an expectation over random features (Cho and Saul 2009)",
    ),
    "erf": Definition(
        (),
        "angle",
        "2*asin(2*s/sqrt((1 + 2*a)*(1 + 2*b)))/pi",
        "2*asin(2*a/(1 + 2*a))/pi",
        "True",
        "an expectation over random features (Williams 1997)",
    ),
    # As in Tsuchida, Pearce, van der Heide, Roosta and Gallagher (2021).
    "gelu": Definition(
        (),
        "angle",
        f"(s*acos(-s/sqrt({_WIDTHS})) + (s**2/{_SPREAD} + a*b*{_SPREAD})/({_WIDTHS}))/(2*pi)",
        "a*(acos(-a/(1 + a)) + 2*a/((1 + a)*sqrt(1 + 2*a)))/(2*pi)",
        "True",
        "an expectation over random features (Daniely, Frostig and Singer 2016)",
    ),
}


@lru_cache(maxsize=4096)
def _instance(layer: Layer, source: str) -> Term:
    names = map(var, LAYERS[layer.name].parameters)
    return substitute(template(source), dict(zip(names, layer.parameters, strict=True)))


def _chosen(layer: Layer, source: str | Mapping[str, str]) -> Term:
    return _instance(layer, source if isinstance(source, str) else source[str(layer.parameters[0].value)])


def formula(layer: Layer) -> Term:
    """The new s, in S, A and B."""
    return _chosen(layer, LAYERS[layer.name].formula)


def diagonal(layer: Layer) -> Term:
    """The new a, in A."""
    return _chosen(layer, LAYERS[layer.name].diagonal)


def on_diagonal(expression: Term) -> Term:
    """A formula at s = b = a, with no rounding left in the distance or the angle."""
    for vanishing in ("a + b - 2*s", "a - 2*s + b", "a*b - s**2"):
        expression = replace(expression, template(vanishing), ZERO)
    return substitute(expression, {S: A, B: A})


def valid_when(layer: Layer) -> Term:
    return _chosen(layer, LAYERS[layer.name].valid_when)


def signature(name: str) -> str:
    return f"{name}({', '.join(LAYERS[name].parameters)})"


def layer(name: str, given: Sequence[Term]) -> Layer:
    """A layer that has a formula. Whether it is a valid kernel is another question."""
    definition = LAYERS[name]
    missing = len(definition.parameters) - len(given)
    if not 0 <= missing <= len(definition.defaults):
        raise ClaimError(f"{name} is written {signature(name)}, but got {len(given)} parameter(s)")
    defaults = map(template, definition.defaults[len(definition.defaults) - missing :])
    result = Layer(name, (*given, *defaults))
    for label, value in zip(definition.parameters, result.parameters, strict=True):
        _require_number(value, f"the {label} of {name}")
    choices = definition.formula
    if not isinstance(choices, str) and str(given[0].value) not in choices:
        raise ClaimError(f"the {definition.parameters[0]} of {text(result)} must be {' or '.join(choices)}")
    if fails(_chosen(result, definition.requires)):
        raise ClaimError(f"{text(result)} is out of range: {signature(name)} needs {definition.requires}")
    return result


def scaled(weight: Term, spec: Spec) -> Scaled:
    _require_number(weight, "a weight")
    return Scaled(weight, spec)


def repeat(spec: Spec, depth: Term) -> Repeat:
    _require_number(depth, "the depth of repeat")
    count = depth.value
    if not depth.free and (count is None or count.denominator != 1 or not 0 <= count <= MAX_REPEATS):
        raise ClaimError(f"the depth of repeat must be a whole number from 0 to {MAX_REPEATS}, not {depth}")
    return Repeat(spec, depth)


def custom(expression: Term) -> Custom:
    _require_number(expression, "the formula of custom", S, A, B)
    if expression.free and expression.free.isdisjoint({S, A, B}) and expression.op != "var":
        raise ClaimError(f"custom({expression}) does not depend on the inputs: {_TRIPLE}")
    return Custom(expression)


def ard(lengths: Sequence[Term]) -> Ard:
    if not lengths:
        raise ClaimError("ard needs a length-scale for each coordinate, as in ard([1, 2])")
    for i, length in enumerate(lengths, 1):
        _require_number(length, f"length-scale {i} of ard")
        if fails(gt(length, 0)):
            raise ClaimError(f"length-scale {i} of ard must be positive, not {length}")
    return Ard(tuple(lengths))


def require_coordinates(node: Ard, count: int) -> None:
    if count != len(node.lengths):
        raise ClaimError(
            f"{text(node)} has {len(node.lengths)} length-scale(s), but the inputs have {count} coordinate(s)"
        )


def dual(activation: Term) -> Dual:
    _require_number(activation, "the activation of dual, a formula in u,")
    if activation.free and U not in activation.free:
        raise ClaimError(f"the activation of dual is a formula in u, which {activation} does not mention")
    return Dual(activation)


def substituted(spec: Spec, values: Mapping[Term, Term]) -> Spec:
    """The spec with terms for its symbols, checked again."""
    for value in values.values():
        _require_number(value, "a parameter")
    match spec:
        case Layer(name, parameters):
            return layer(name, [substitute(parameter, values) for parameter in parameters])
        case Ard(lengths):
            return ard([substitute(length, values) for length in lengths])
        case Scaled(weight, inner):
            return scaled(substitute(weight, values), substituted(inner, values))
        case Repeat(inner, depth):
            return repeat(substituted(inner, values), substitute(depth, values))
        case Custom(expression):
            return custom(substitute(expression, values))
        case Dual(activation):
            inside = {name: value for name, value in values.items() if name in activation.free - {U}}
            if any(U in value.free for value in inside.values()):
                raise ClaimError(f"a parameter of {text(spec)} cannot use the name u")
            return dual(substitute(activation, inside))
    return with_children(spec, lambda child: substituted(child, values))


def fails(condition: Term) -> bool:
    """Whether it is certainly false."""
    with precision(256):
        return Evaluator({}).holds(condition) is False


def _require_number(value: Term, role: str, *allowed: Term) -> None:
    if not value.sort.fits(Sort.REAL) or any(part is OO or part.op == "index" for part in subterms(value)):
        raise ClaimError(f"{role} must be a finite number or a formula in plain symbols, not {value}")
    for reserved in (S, A, B, T):
        if reserved in value.free and reserved not in allowed:
            raise ClaimError(
                f"{role} cannot use the name {reserved}: s, a, b and t stand for values of the kernel"
            )
    inputs = sorted(name.name for name in value.free if _INPUT.fullmatch(name.name))
    if {name[0].lower() for name in inputs} == {"x", "y"}:
        raise ClaimError(f"{role} would take {' and '.join(inputs)} for parameters, not inputs: {_TRIPLE}")
    if fails(defined(value)):
        raise ClaimError(f"{role} is undefined: {value}")
