"""The tree of a kernel spec. Each node maps the triple s = k(x, y), a = k(x, x), b = k(y, y)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symbolic_dkl.core.syntax.terms import Term, term, var

# The incoming triple, the inner product of two unit vectors, and the argument of an activation.
S, A, B, T, U = map(var, "sabtu")


@dataclass(frozen=True)
class Layer:
    """A layer of the catalogue, with every parameter filled in."""

    name: str
    parameters: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Stack:
    """Two or more parts, applied from the left. None is itself a stack."""

    parts: tuple[Spec, ...]


@dataclass(frozen=True)
class Sum:
    """A difference is a sum with a negative weight."""

    parts: tuple[Spec, ...]


@dataclass(frozen=True)
class Product:
    parts: tuple[Spec, ...]


@dataclass(frozen=True)
class Scaled:
    weight: Term
    spec: Spec


@dataclass(frozen=True)
class Repeat:
    """The depth is a whole number from 0, or has symbols."""

    spec: Spec
    depth: Term


@dataclass(frozen=True)
class Custom:
    """A formula in S, A and B."""

    formula: Term


@dataclass(frozen=True)
class Dual:
    """The dual of an activation, which is a formula in U."""

    activation: Term


@dataclass(frozen=True)
class Ntk:
    spec: Spec


@dataclass(frozen=True)
class FromInput:
    """A branch that receives the triple of the whole kernel's input."""

    spec: Spec


@dataclass(frozen=True)
class Ard:
    """Divides each coordinate by its length-scale. It alone reads more of the input than its triple."""

    lengths: tuple[Term, ...]


Spec = Ard | Layer | Stack | Sum | Product | Scaled | Repeat | Custom | Dual | Ntk | FromInput
UNIT = Layer("polynomial", (term(0), term(1)))
LINEAR, SKIP = Layer("linear"), Layer("skip")


def joined(kind: type[Stack | Sum | Product], *parts: Spec) -> Spec:
    """A flat stack, sum or product; one part alone is itself."""
    flat = tuple(piece for part in parts for piece in (children(part) if type(part) is kind else (part,)))
    return kind(flat) if flat[1:] else flat[0]


def constant(value: Term) -> Spec:
    """The kernel with one value everywhere."""
    return Scaled(value, UNIT)


def negated(spec: Spec) -> Spec:
    if isinstance(spec, Scaled):
        return Scaled(spec.weight.args[0] if spec.weight.op == "neg" else -spec.weight, spec.spec)
    return Scaled(term(-1), spec)


def children(spec: Spec) -> tuple[Spec, ...]:
    match spec:
        case Stack(parts) | Sum(parts) | Product(parts):
            return parts
        case Scaled() | Repeat() | Ntk() | FromInput():
            return (spec.spec,)
    return ()


def nodes(spec: Spec) -> Iterator[Spec]:
    """The node and all below it."""
    yield spec
    for child in children(spec):
        yield from nodes(child)


def contains(spec: Spec, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in nodes(spec))


def with_children(spec: Spec, change: Callable[[Spec], Spec]) -> Spec:
    match spec:
        case Stack(parts) | Sum(parts) | Product(parts):
            return joined(type(spec), *map(change, parts))
        case Scaled(weight, inner):
            return Scaled(weight, change(inner))
        case Repeat(inner, depth):
            return Repeat(change(inner), depth)
        case Ntk(inner) | FromInput(inner):
            return type(spec)(change(inner))
    return spec


def symbols(spec: Spec) -> list[Term]:
    """The free parameters, by name."""
    found: set[Term] = set()
    for node in nodes(spec):
        match node:
            case Layer(_, parameters) | Ard(parameters):
                found.update(*(parameter.free for parameter in parameters))
            case Scaled(value, _) | Repeat(_, value):
                found |= value.free
            case Custom(formula):
                found |= formula.free - {S, A, B}
            case Dual(activation):
                found |= activation.free - {U}
    return sorted(found, key=lambda symbol: symbol.name)


def text(spec: Spec) -> str:
    """The spec as text that reads back."""
    match spec:
        case Layer(name, parameters):
            return f"{name}({', '.join(map(str, parameters))})"
        case Ard(lengths):
            return f"ard([{', '.join(map(str, lengths))}])"
        case Stack(parts):
            return " >> ".join(_bracketed(part, Sum) for part in parts)
        case Sum(parts):
            return _bracketed(parts[0], Stack) + "".join(map(_summand, parts[1:]))
        case Product(parts):
            return "*".join(_bracketed(part, Stack, Sum, Scaled) for part in parts)
        case Scaled(weight, inner):
            factor = f"({weight})" if weight.op in ("add", "neg") else str(weight)
            return f"{factor}*{_bracketed(inner, Stack, Sum, Scaled)}"
        case Repeat(inner, depth):
            return f"repeat({text(inner)}, {depth})"
        case Custom(formula):
            return f"custom({formula})"
        case Dual(activation):
            return f"dual({activation})"
        case Ntk(inner):
            return f"ntk({text(inner)})"
        case FromInput(inner):
            return f"from_input({text(inner)})"


def _bracketed(spec: Spec, *looser: type) -> str:
    return f"({text(spec)})" if isinstance(spec, looser) else text(spec)


def _summand(spec: Spec) -> str:
    if isinstance(spec, Scaled) and spec.weight.op == "neg":
        if spec.weight is term(-1) and not isinstance(spec.spec, Scaled):
            return f" - {_bracketed(spec.spec, Stack, Sum)}"
        if spec.weight.args[0].op != "neg":
            return f" - {text(negated(spec))}"
    return f" + {_bracketed(spec, Stack)}"
