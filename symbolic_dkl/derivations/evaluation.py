"""A statement in a model: every quantity is computed from its definition, and closed formulas remain."""

from contextlib import suppress
from fractions import Fraction
from numbers import Rational
from typing import Any

import sympy
from flint import fmpq

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.processes import DEFAULT_TIMEOUT
from symbolic_dkl.core.balls import Evaluator, NoValue, Number, fraction, precision
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.logic import all_of
from symbolic_dkl.core.meaning import meaning
from symbolic_dkl.core.parser import parse
from symbolic_dkl.core.sorts import Sort
from symbolic_dkl.core.terms import NAMED, Term, add, body_at, make, mul, substitute, term
from symbolic_dkl.derivations.quantities import Model
from symbolic_dkl.derivations.scope import functions_in
from symbolic_dkl.derivations.statements import Proposition
from symbolic_dkl.language.sympy_terms import from_sympy
from symbolic_dkl.language.written_expr import tree

BITS = 256
MAX_TERMS = 10_000


def holds_in(statement: Proposition, model: Model) -> bool | None:
    """Whether the statement is defined and true in the model, or None if a hypothesis is not.

    It raises `ClaimError` where a value cannot be computed, or a relation cannot be decided.
    """
    closed = closed_in(statement, model)
    return None if closed is None else _is_true(closed.goal)


def closed_in(statement: Proposition, model: Model) -> Claim | None:
    """The statement with numbers for all its names and quantities, or None if a hypothesis fails."""
    claim = statement.as_read
    try:
        valuation = _Valuation(statement, model)
        given = []
        # A definition may refuse arguments that a simpler hypothesis rules out.
        for hypothesis in sorted(claim.given, key=lambda formula: bool(functions_in(formula))):
            given.append(valuation.number(substitute(hypothesis, valuation.numbers)))
            if not _is_true(given[-1]):
                return None
        return Claim(valuation.number(substitute(claim.goal, valuation.numbers)), tuple(given))
    except ClaimError as error:
        raise ClaimError(f"{model.place}: {error}") from None


def _is_true(formula: Term) -> bool:
    with precision(BITS):
        if (answer := Evaluator({}).holds(meaning(formula))) is not None:
            return answer
    *_, result = decide(Claim(formula), DEFAULT_TIMEOUT)
    if result.verdict not in ("proved", "refuted", "undefined"):
        raise ClaimError(f"{formula} could not be decided")
    return result.verdict == "proved"


def _enclosure(value: Term) -> Number:
    with suppress(NoValue), precision(BITS):
        return Evaluator({}).value(value)
    raise ClaimError(f"no value was found for {value}")


def _read(value: Any, sort: Sort, name: str) -> Any:
    """A closed term for a number, and any other object as it is."""
    if isinstance(value, str):
        number = parse(value)
    elif isinstance(value, float | sympy.Basic):
        number = from_sympy(tree(value))
    elif isinstance(value, Rational):
        number = term(Fraction(int(value.numerator), int(value.denominator)))
    elif sort is Sort.INTEGER:
        raise ClaimError(f"{name} is an integer, and cannot be a {type(value).__name__}")
    else:
        return value
    if number.free or functions_in(number) or not number.sort.fits(sort):
        raise ClaimError(f"{number} cannot stand for the {sort} {name}")
    _enclosure(number)
    return number


def _argument(value: Any) -> Any:
    """What a definition is given."""
    if not isinstance(value, Term):
        return value
    if not isinstance(exact := _enclosure(value), fmpq):
        return str(value)
    return int(exact.p) if exact.q == 1 else fraction(exact)


class _Valuation:
    def __init__(self, statement: Proposition, model: Model) -> None:
        names = statement.as_read.variables
        if missing := [name.name for name in names if name.name not in model.values]:
            raise ClaimError(f"the model gives no value to {', '.join(missing)}")
        self.quantities = statement.quantities
        self.known = {name: _read(model.values[name.name], name.sort, name.name) for name in names}
        self.numbers = {name: value for name, value in self.known.items() if isinstance(value, Term)}

    def value(self, node: Term) -> Any:
        if node not in self.known:
            self.known[node] = self.compute(node)
        return self.known[node]

    def number(self, node: Term) -> Term:
        if not isinstance(value := self.value(node), Term):
            raise ClaimError(f"{node} is used as a number, but is a {type(value).__name__} in the model")
        return value

    def compute(self, node: Term) -> Any:
        if not node.free and not functions_in(node):
            return node
        if node.bound is not None:
            return self.binder(node)
        if node.op not in NAMED:
            return node.with_args(map(self.number, node.args))
        quantity = self.quantities.get(node.name)
        if node.op != "apply" or quantity is None or quantity.definition is None:
            raise ClaimError(f"{node.name} has no definition, so no model gives it a value")
        return _read(
            quantity.definition(*(_argument(self.value(arg)) for arg in node.args)), node.sort, node.name
        )

    def binder(self, node: Term) -> Term:
        body, ends = node.args[0], [self.number(end) for end in node.args[1:]]
        if not functions_in(body) and body.free <= {node.bound}:
            return node.with_args((body, *ends))
        if node.op == "Integral" or len(ends) != 2:
            raise ClaimError(f"{node} cannot be computed in a model: it takes infinitely many values")
        low, high = map(_argument, ends)
        if not isinstance(low, int) or not isinstance(high, int) or high - low >= MAX_TERMS:
            raise ClaimError(f"{node} needs whole ends, less than {MAX_TERMS} apart")
        parts = [self.number(body_at(node, index)) for index in range(low, high + 1)]
        if node.op in ("Sup", "Inf"):
            if not parts:
                raise ClaimError(f"{node} has an empty range")
            return make("Max" if node.op == "Sup" else "Min", (parts[0], *parts))
        return {"Sum": add, "Product": mul, "ForAll": all_of}[node.op](*parts)
