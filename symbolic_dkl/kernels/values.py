"""Rigorous values of a kernel: exact rationals where possible, and Arb balls otherwise."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import (
    MAX_PRECISION,
    Evaluator,
    NoValue,
    Number,
    dyadic,
    exact,
    precision,
    sign,
)
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import Term, call
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.inputs import coordinates
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.spec import (
    A,
    Ard,
    B,
    Custom,
    Dual,
    Layer,
    Product,
    S,
    Spec,
    Sum,
    symbols,
    text,
)

MAX_DIGITS = 30_000
# A Decimal's exponent has at most 18 digits.
_LARGEST_EXPONENT = 10**18
_Triple = tuple[Number, Number, Number]


class Undefined(NoValue):
    """There is no value, at any precision."""


def enclose(spec: Spec, s: Number, a: Number, b: Number) -> _Triple:
    """k(x, y), k(x, x) and k(y, y) at the current precision, or `NoValue`.

    The result holds for all s, a and b in the given balls that are inner products of vectors.
    """
    origin = _settled(_State(_own(s), _own(a), _own(b), valid=True))
    return _Values(origin).through(spec, origin).triple


def enclose_diagonal(spec: Spec, square: Number) -> Number:
    """k(x, x), where <x, x> is this."""
    own = _own(square)
    origin = _State(own, own, own, valid=True)
    return _Values(origin).through(spec, origin).a


def value(spec: Spec, x: Iterable[Any], y: Iterable[Any], digits: int = 30) -> Decimal:
    """k(x, y), within one unit of the last digit. `0E-n` is a value that is 0 to n decimal places.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> value(parse_spec("gaussian(1)"), [0], [1], 20)
    Decimal('0.36787944117144232160')
    """
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise ClaimError(f"digits must be a whole number from 1 to {MAX_DIGITS}, not {digits!r}")
    if free := symbols(spec):
        raise ClaimError(f"a value needs a number for {', '.join(map(str, free))}")
    left, right = (list(map(exact, coordinates(*point))) for point in ((x, "x"), (y, "y")))
    if len(left) != len(right):
        raise ClaimError(f"x has {len(left)} coordinates, but y has {len(right)}")
    origin = _inner_products(left, right, [fmpq(1)] * len(left))
    wanted = math.ceil(digits * math.log2(10)) + 10
    bits, last = wanted + 64, False
    while True:
        walk, last = _Values(origin, (left, right)), last or bits >= MAX_PRECISION
        try:
            with precision(bits):
                if (result := walk.decimal(spec, digits, wanted, last)) is not None:
                    return result
        except NoValue as error:
            if last or isinstance(error, Undefined):
                raise ClaimError(walk.out_of_range or str(error)) from None
        bits, last = 4 * bits, walk.integrated


def _own(number: Number) -> Number:
    """A copy, since one object stands for one real number from here on."""
    if isinstance(number, fmpq):
        return number
    ball = arb(number)
    rational = dyadic(ball) if ball.is_exact() and ball.is_finite() else None
    return ball if rational is None else rational


def _inner_products(x: Sequence[fmpq], y: Sequence[fmpq], weights: Sequence[Number]) -> "_State":
    s, a, b = (
        sum((w * p * q for w, p, q in zip(weights, u, v, strict=True)), fmpq(0))
        for u, v in ((x, y), (x, x), (y, y))
    )
    return _settled(_State(a, a, a, valid=True) if x == y else _State(s, a, b, valid=True))


@dataclass(frozen=True)
class _State:
    """Entries that are one object are equal, which two balls could never show."""

    s: Number
    a: Number
    b: Number
    # Whether these are known to be inner products, so that s**2 <= a*b.
    valid: bool
    # 1 for features that are known to be parallel, -1 for opposite ones.
    aligned: int = 0

    @property
    def triple(self) -> _Triple:
        return self.s, self.a, self.b

    def mapped(self, entry: Callable[[], Number], diagonal: Callable[[Number], Number]) -> _Triple:
        a = diagonal(self.a)
        b = a if self.b is self.a else diagonal(self.b)
        return a if self.s is self.a is self.b else entry(), a, b


def _settled(state: _State) -> _State:
    """The state with all that its exact entries show."""
    s, a, b = state.triple
    if isinstance(a, fmpq) and isinstance(b, fmpq):
        b = a if a == b else b
        s = state.aligned * a if state.aligned and a is b else s
        if isinstance(s, fmpq):
            aligned = (sign(s) or 0) if a > 0 and s * s == a * b else 0
            return _State(a if s == a else s, a, b, a >= 0 and b >= 0 and s * s <= a * b, aligned)
    return replace(state, s=a) if state.aligned == 1 and a is b else state


class _WithinDomain(Evaluator):
    """For formulas whose arguments are known to be in the domain, though a ball may stick out of it."""

    def compute(self, node: Term) -> Number:
        if node.op not in ("sqrt", "acos", "asin") or isinstance(ball := self.value(node.args[0]), fmpq):
            return super().compute(node)
        if node.op == "sqrt":
            return ball.sqrt() if ball > 0 else ball.abs_upper().sqrt().union(arb(0))
        ends = (max(arb(-1), min(arb(1), end)) for end in (ball.lower(), ball.upper()))
        low, high = (getattr(end, node.op)() for end in ends)
        result: arb = low.union(high)
        return result


class _OfDual(_WithinDomain):
    """The closed form of a dual has roots only of what cannot be negative."""

    def compute(self, node: Term) -> Number:
        if node.op == "pow" and (power := node.args[1].value) and power.denominator == 2:
            return self.value(call("sqrt", node.args[0]) ** power.numerator)
        return super().compute(node)


def _is_extreme(number: Number) -> bool:
    if isinstance(number, fmpq) or not sign(number):
        return False
    return bool(abs(abs(number).log()) > _LARGEST_EXPONENT)


class _Values(Recursion[_State]):
    out_of_range = ""
    # Quadrature is slow, and gains little from more precision.
    integrated = False

    def __init__(self, origin: _State, inputs: tuple[list[fmpq], list[fmpq]] | None = None) -> None:
        super().__init__(origin)
        self.inputs = inputs
        self.visited = 0
        # An error names a dual as it was written, not the layers that it expands to.
        self.within: Spec | None = None

    def decimal(self, spec: Spec, digits: int, wanted: int, last: bool) -> Decimal | None:
        """None if more precision is needed."""
        result = arb(self.through(spec, self.origin).s)
        if result.is_zero():
            return Decimal(0)
        if _is_extreme(result):
            raise Undefined("the value is too large or too small to write")
        if result.rel_accuracy_bits() >= wanted:
            return Decimal(result.str(digits, radius=False))
        if not last:
            return None
        places = digits if self.integrated else MAX_DIGITS
        if abs(result) < arb(10) ** -places and not self.out_of_range:
            return Decimal(f"0E-{places}")
        reached = max(0, int(result.rel_accuracy_bits() * math.log10(2)) - 4)
        raise NoValue(f"only {reached} digits of the value can be certified, not {digits}")

    def visit(self, node: Spec, state: _State) -> _State:
        if not isinstance(node, Layer | Custom | Dual) or self.within:
            return _settled(super().visit(node, state))
        self.visited += 1
        place = f"{text(node)} (layer {self.visited})"
        self.within = node
        try:
            result = _settled(super().visit(node, state))
        except Undefined as error:
            raise Undefined(f"{place} {error}") from None
        except NoValue:
            if isinstance(node, Layer) and node.name == "exponential":
                raise NoValue(f"{place} overflows") from None
            raise NoValue(f"{place} is undefined here, or cannot be enclosed") from None
        self.within = None
        if not self.out_of_range and any(map(_is_extreme, result.triple)):
            large = any(abs(entry) > _LARGEST_EXPONENT for entry in result.triple)
            self.out_of_range = f"{place} {'overflows' if large else 'underflows'}"
        return result

    def layer(self, node: Layer, state: _State) -> _State:
        if node.name in ("normalize", "arccos"):
            _require_lengths(node, state)
        evaluator = _WithinDomain if state.valid else Evaluator
        # Parameters are evaluated apart: nothing is known of their domains.
        fixed = {parameter: Evaluator({}).value(parameter) for parameter in node.parameters}

        def entry() -> Number:
            if (edge := _on_an_edge(node, state)) is not None:
                return edge
            return evaluator({**fixed, S: state.s, A: state.a, B: state.b}).value(catalogue.formula(node))

        triple = state.mapped(entry, lambda q: evaluator({**fixed, A: q}).value(catalogue.diagonal(node)))
        valid = state.valid and bool(Evaluator({}).holds(catalogue.valid_when(node)))
        return _State(*triple, valid, _alignment_after(node, state.aligned))

    def custom(self, formula: Term, state: _State) -> _State:
        valid = state.valid and isinstance(self.within, Dual)
        evaluator = _OfDual if valid else Evaluator
        triple = state.mapped(
            lambda: evaluator({S: state.s, A: state.a, B: state.b}).value(formula),
            lambda q: evaluator({A: q}).value(catalogue.on_diagonal(formula)),
        )
        return _State(*triple, valid)

    def integral(self, node: Dual, state: _State) -> _State:
        from symbolic_dkl.kernels.hermite import enclose_dual

        s, a, b = state.triple
        if not (state.valid or (a >= 0 and b >= 0 and (s is a is b or s * s <= a * b))):
            raise NoValue
        self.integrated = True
        at = partial(enclose_dual, node.activation)
        return _State(*state.mapped(lambda: at(s, a, b), lambda q: at(q, q, q)), valid=True)

    def combined(self, node: Sum | Product, states: list[_State]) -> _State:
        fold: Any = sum if isinstance(node, Sum) else math.prod
        s, a, b = map(fold, zip(*(state.triple for state in states), strict=True))
        b = a if all(state.a is state.b for state in states) else b
        s = a if all(state.s is state.a for state in states) else s
        aligned = math.prod(state.aligned for state in states) if isinstance(node, Product) else 0
        return _State(s, a, b, all(state.valid for state in states), aligned)

    def scaled(self, weight: Term, state: _State) -> _State:
        factor = Evaluator({}).value(weight)
        triple = state.mapped(lambda: factor * state.s, lambda q: factor * q)
        return _State(*triple, state.valid and factor >= 0, state.aligned if factor > 0 else 0)

    def rescaled(self, node: Ard) -> _State:
        if self.inputs is None:
            return super().rescaled(node)
        catalogue.require_coordinates(node, len(self.inputs[0]))
        return _inner_products(*self.inputs, [Evaluator({}).value(1 / length**2) for length in node.lengths])


def _require_lengths(node: Layer, state: _State) -> None:
    divides = node.name == "normalize" or node.parameters[0].value == 0
    for name, square in (("x", state.a), ("y", state.b)):
        if square < 0:
            raise Undefined(f"is undefined, since it receives k({name}, {name}) < 0")
        if divides and square == 0:
            raise Undefined(f"is undefined, since it receives a zero vector for {name}")
        if not (square > 0 if divides else state.valid or square >= 0):
            raise NoValue


def _on_an_edge(node: Layer, state: _State) -> Number | None:
    """The exact value of an arc-cosine layer at zero, parallel and opposite features."""
    if node.name != "arccos":
        return None
    if state.aligned == -1 or (state.s == 0 and (state.a == 0 or state.b == 0)):
        return fmpq(0)
    return Evaluator({A: state.s}).value(catalogue.diagonal(node)) if state.aligned else None


def _alignment_after(node: Layer, aligned: int) -> int:
    if node.name == "polynomial" and node.parameters[1].value == 0:
        degree = node.parameters[0].value
        return int(aligned ** abs(degree.numerator)) if degree and degree.denominator == 1 else 0
    return (
        aligned
        if node.name in ("linear", "skip", "normalize")
        else int(node.name == "arccos" and aligned == 1)
    )
