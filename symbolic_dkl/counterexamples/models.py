"""Points from Z3, for formulas that are nearly polynomial. A model is only a candidate."""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any

import z3
from flint import fmpq

from symbolic_dkl.core.enclosures.balls import exact
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bits, subterms
from symbolic_dkl.counterexamples.examine import Examiner
from symbolic_dkl.counterexamples.numbers import rational
from symbolic_dkl.counterexamples.probe import Point, Value
from symbolic_dkl.numerics.solving import polynomial_roots

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{"add": operator.add, "mul": operator.mul, "div": operator.truediv},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne, "and": z3.And, "or": z3.Or},
    "Min": lambda a, b: z3.If(a <= b, a, b),
    "Max": lambda a, b: z3.If(a >= b, a, b),
}
_ENCODED = {*_OPERATORS, "var", "num", "True", "False", "not", "neg", "pow", "sqrt"}
_ENCODED |= {"Abs", "floor", "ceiling", "Piecewise"}
_MAX_EXPONENT = 8
_WORK_IN_A_STEP = 100
# Z3's count of work misses some of its arithmetic, so a clock backs it up.
_BACKSTOP_MILLISECONDS = 700


class _NotPolynomial(Exception):
    pass


def model(
    examiner: Examiner, variables: Sequence[Term], formulas: Sequence[Term], steps: int
) -> Point | None:
    """A point at which those of the formulas that Z3 can read hold; None unless it can read the last."""
    # An encoding takes a context of its own, which is slow to make.
    if any(node.op not in _ENCODED for node in subterms(formulas[-1])):
        return None
    encoding = _Encoding(variables)
    constraints = []
    try:
        constraints.append(encoding.of(formulas[-1]))
    except _NotPolynomial:
        return None
    for formula in formulas[:-1]:
        with suppress(_NotPolynomial):
            constraints.append(encoding.of(formula))
    solver = z3.Solver(ctx=encoding.context)
    solver.set(rlimit=steps * _WORK_IN_A_STEP, timeout=_BACKSTOP_MILLISECONDS)
    solver.add(*constraints, *encoding.definitions)
    answer = solver.check()
    examiner.spend(steps if answer == z3.unknown else 100)
    if answer != z3.sat:
        return None
    found = solver.model()
    return {
        x: _exact_value(examiner, found.eval(encoding.known[x], model_completion=True)) for x in variables
    }


def _exact_value(examiner: Examiner, value: Any) -> Value:
    if not z3.is_algebraic_value(value):
        return fmpq(value.as_string())
    near = fmpq(value.approx(30).as_string())
    for root in polynomial_roots([Fraction(c.as_string()) for c in value.poly()]):
        number = rational(examiner.value({}, root))
        if number is not None and abs(number - near) < exact(Fraction(1, 10**20)):
            return root
    return near


class _Encoding:
    def __init__(self, variables: Sequence[Term]) -> None:
        self.context = z3.Context()
        self.definitions: list[Any] = []
        self.known: dict[Term, Any] = {}
        for index, x in enumerate(variables):
            whole = x.sort is Sort.INTEGER
            self.known[x] = z3.ToReal(z3.Int(index, self.context)) if whole else z3.Real(index, self.context)

    def of(self, node: Term) -> Any:
        if node not in self.known:
            self.known[node] = self.encode(node)
        return self.known[node]

    def encode(self, node: Term) -> Any:
        if node.value is not None and bits(node.value) < 1000:
            return z3.RealVal(str(node.value), self.context)
        if node.bound is not None:
            raise _NotPolynomial
        args = [self.of(arg) for arg in node.args]
        match node.op:
            case op if op in _OPERATORS:
                return reduce(_OPERATORS[op], args)
            case "True" | "False":
                return z3.BoolVal(node.op == "True", self.context)
            case "not":
                return z3.Not(args[0])
            case "neg":
                return -args[0]
            case "Abs":
                return z3.If(args[0] >= 0, args[0], -args[0])
            case "floor":
                return z3.ToReal(z3.ToInt(args[0]))
            case "ceiling":
                return -z3.ToReal(z3.ToInt(-args[0]))
            case "Piecewise":
                return reduce(
                    lambda rest, i: z3.If(args[i + 1], args[i], rest), range(len(args) - 3, -1, -2), args[-1]
                )
            case "sqrt":
                return self.power(args[0], Fraction(1, 2))
            case "pow" if node.args[1].value and abs(node.args[1].value.numerator) <= _MAX_EXPONENT:
                return self.power(args[0], node.args[1].value)
        raise _NotPolynomial

    def power(self, base: Any, exponent: Fraction) -> Any:
        if exponent.denominator > 4:
            raise _NotPolynomial
        if exponent.denominator > 1:
            root = z3.FreshReal(ctx=self.context)
            self.definitions.append(
                z3.Or(base < 0, z3.And(root >= 0, z3.Product([root] * exponent.denominator) == base))
            )
            base = root
        product = z3.Product([base] * abs(exponent.numerator))
        return product if exponent > 0 else 1 / product
