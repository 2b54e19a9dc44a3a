"""How a claim seems to fare at one point. Unlike the core, a probe guesses that what may be 0 is 0."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeAlias

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, sign
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.semantics.meaning import as_limit, own_domain
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.printer import is_chain
from symbolic_dkl.core.syntax.terms import Term, infinity, subterms, term

# A value is a rational, or a term in the other variables: it then follows them when they move.
Value: TypeAlias = fmpq | Term
Point = Mapping[Term, Value]
_NODES_IN_A_STEP = 16
_CAN_CANCEL = frozenset({"add", "log", "sin", "cos", "tan", "acos", "Sum"})


class NoMeaning(Exception):
    """The node seems to be undefined. `direction` is 1 or -1 if it tends to `oo` or `-oo`."""

    def __init__(self, node: Term, direction: int = 0) -> None:
        self.node, self.direction = node, direction


@lru_cache(maxsize=2_000)
def is_analytic(node: Term) -> bool:
    """Whether it holds an integral, a limit or an infinite sum, which only mpmath can estimate."""
    binders = (part for part in subterms(node) if part.bound is not None) if node.binders else ()
    return any(part.op in ("Integral", "Limit") or any(map(infinity, part.args)) for part in binders)


def as_term(value: Value) -> Term:
    if isinstance(value, Term):
        return value
    return term(int(value.p)) / int(value.q) if value.q != 1 else term(int(value.p))


class Session:
    """What the probes of one point share."""

    def __init__(self, spend: Callable[[int], None], bits: int, digits: int, longest_sum: int | None) -> None:
        self.spend, self.bits, self.digits = spend, bits, digits
        # Longer sums have no value; with None, mpmath estimates them.
        self.longest_sum = longest_sum
        self.uncharged = 0
        # Whether something was taken for 0, and whether mpmath was asked.
        self.guessed = self.estimated = False

    def count(self, nodes: int) -> None:
        steps, self.uncharged = divmod(self.uncharged + nodes, _NODES_IN_A_STEP)
        if steps:
            self.spend(steps * (1 + self.bits // 1000))


class Probe(Evaluator):
    def __init__(self, values: Point, session: Session, terms: list[int] | None = None) -> None:
        rationals = {variable: value for variable, value in values.items() if isinstance(value, fmpq)}
        super().__init__(rationals, terms or [session.longest_sum or 500])
        self.values, self.session = values, session
        self.outer: Probe | None = None

    def at(self, variable: Term, value: Number) -> Probe:
        self.session.count(5)
        inner = Probe({**self.values, variable: value}, self.session, self.terms)
        inner.outer = self
        inner.known[variable] = value
        return inner

    def holds(self, formula: Term) -> bool | None:
        if is_chain(formula):
            links = list(map(self.holds, formula.args))
            return None if None in links else all(links)
        return super().holds(formula)

    def compare(self, op: str, left: Term, right: Term) -> bool | None:
        if infinity(left) or infinity(right):
            gap = self.infinite(left) - self.infinite(right)
            return (gap > 0) - (gap < 0) in SIGNS[op]
        a, b = self.value(left), self.value(right)
        same = left is right or self.values.get(left) is right or self.values.get(right) is left
        found = 0 if same else sign(a - b)
        self.session.guessed |= found is None
        return (found or 0) in SIGNS[op]

    def infinite(self, side: Term) -> int:
        try:
            if not infinity(side):
                self.value(side)
        except NoMeaning as fault:
            if fault.node is side and fault.direction and as_limit(side) is not None:
                return fault.direction
            raise
        return infinity(side)

    def compute(self, node: Term) -> Number:
        session = self.session
        session.count(1)
        if node.op == "var":
            # A symbolic value is worked out outside the binders, whose variables may hide a name in it.
            if self.outer is not None:
                return self.outer.value(node)
            value = self.values[node]
            return self.coordinate(value) if isinstance(value, Term) else value
        result = self.operation(node) if node.bound is None else self.binder(node)
        if node.op in _CAN_CANCEL and sign(result) is None and result.is_finite():
            session.guessed = True
            return fmpq(0)
        return result

    def coordinate(self, value: Term) -> Number:
        """Arb cannot enclose exp(exp(c)) for a large c, so a power of 2 of about that size stands in."""
        if value.free:
            return self.value(value)
        match value:
            case Term(op="exp", args=(Term(op="exp", args=(c,)),)) if c.value and 50 < c.value <= 10**5:
                return arb((1, 1 << int(c.value / math.log(2))))
            case Term(op="ceiling", args=(Term(op="exp", args=(Term(op="exp"),)) as size,)):
                return self.coordinate(size).ceil() + fmpq(0)
            case Term(op="div", args=(top, Term(op="exp", args=(Term(op="exp"),)) as size)):
                return self.value(top) / self.coordinate(size)
        return self.value(value)

    def operation(self, node: Term) -> Number:
        try:
            result = super().compute(node)
        except NoValue:
            evaluated = all(arg in self.known for arg in node.args) and node.op != "Piecewise"
            if evaluated and self.holds(own_domain(node)) is False:
                raise NoMeaning(node) from None
            raise
        if isinstance(result, fmpq):
            # Adding up long fractions exactly is slow, and only the certificate needs it.
            long = node.op == "pow" and result.q != 1 and result.height_bits() > 8 * self.session.bits
            return arb(result) if long else result
        if node.op in ("floor", "ceiling") and 0 < result.rad() < 1:
            return self.nearest_integer(node.args[0])
        if node.op in ("asin", "acos") and not result.is_finite():
            return getattr(arb(self.nearest_integer(node.args[0])), node.op)()
        return result

    def nearest_integer(self, node: Term) -> fmpq:
        if (integer := arb(self.value(node)).unique_fmpz()) is None:
            raise NoValue
        self.session.guessed = True
        return fmpq(integer)

    def binder(self, node: Term) -> Number:
        assert node.bound is not None
        if node.op == "Derivative":
            inner = self.at(node.bound, self.value(node.args[1]))
            inner.value(node.args[0])
            if (formal := _formal_derivative(node)) is not None and inner.holds(formal[1]):
                return inner.value(formal[0])
        elif node.op not in ("Integral", "Limit") and not any(map(infinity, node.args)):
            low, high = map(self.value, node.args[1:])
            if any(abs(end - end.floor()) > 0 for end in (low, high)):
                raise NoMeaning(node)
            if high - low < self.terms[0] or self.session.longest_sum is not None:
                return super().compute(node)
        return self.estimate(node)

    def estimate(self, binder: Term) -> Number:
        from symbolic_dkl.numerics.evaluator import Numerics
        from symbolic_dkl.numerics.outcomes import CannotTell, Diverges, Undefined

        self.session.estimated = True
        if not all(isinstance(value, Value) for value in self.values.values()):
            raise NoValue
        point = {variable: as_term(value) for variable, value in self.values.items()}
        try:
            value, error = Numerics(point, self.session.digits, self.session.spend).estimate(binder)
        except CannotTell:
            raise NoValue from None
        except Diverges as fault:
            raise NoMeaning(fault.node or binder, fault.direction) from None
        except Undefined as fault:
            raise NoMeaning(fault.node or binder) from None
        self.session.guessed |= not value
        return arb(value) + arb(0, 10 * arb(error)) if abs(value) > 10 * error else fmpq(0)

    def is_extreme(self) -> bool:
        """Whether some value is so large or small that it may have swallowed a difference."""
        limit = arb(2) ** (self.session.bits // 10)
        for node, value in self.known.items():
            if not (value == 0 or 1 / limit < abs(arb(value)) < limit):
                return True
            if node.op in ("erf", "erfc", "tanh") and abs(self.known.get(node.args[0], 0)) > 12:
                return True
        return False


@lru_cache(maxsize=500)
def _formal_derivative(node: Term) -> tuple[Term, Term] | None:
    """The derivative of the body, and the condition under which it is right."""
    body, x = node.args[0], node.bound
    assert x is not None
    condition = None
    if body.op == "Derivative" and body.bound is body.args[1] is x and (inner := _formal_derivative(body)):
        body, condition = inner
    try:
        return derivative(body, x), condition or smooth(body, x)
    except Refused:
        return None
