"""SymPy expressions that stay as they are written.

The names here are SymPy's, and what they build are SymPy objects, but nothing is evaluated:

>>> x, y = symbols("x y")
>>> x/x + 8.4*log(y**2) <= 1
x/x + 8.4*log(y**2) <= 1
>>> (x/x).doit()
1
"""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.language import sympy_nodes as nodes
from symbolic_dkl.language.sympy_nodes import Node, unevaluated
from symbolic_dkl.language.sympy_terms import to_sympy
from symbolic_dkl.language.written_expr import Written, condition, relation, tree

__all__ = [
    *("symbols", "number", "Function", "IndexedBase", "E", "pi", "oo"),
    *("log", "exp", "sqrt", "Abs", "Min", "Max", "floor", "ceiling", "factorial", "binomial", "gamma"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "erf", "erfc"),
    *("sign", "Heaviside", "asinh", "acosh", "atanh", "sech", "digamma", "harmonic", "LambertW"),
    *("Sum", "Product", "Integral", "Limit", "Derivative", "Piecewise", "Eq", "Ne", "And", "Or", "Not"),
    *("norm", "inner", "Expectation", "Variance", "Probability", "Sup", "Inf"),
    *("ForAll", "Convex", "Independent"),
]

E, pi, oo = Written(sympy.E), Written(sympy.pi), Written(sympy.oo)


def symbols(names: str, **assumptions: bool) -> Any:
    """Real symbols, one for each name, with SymPy's assumptions such as `integer=True`.

    `vector=True` and `random=True` declare those, here as for a `Function` or an `IndexedBase`.
    """
    made = sympy.symbols(names, **{"real": True, **assumptions})
    return tuple(map(Written, made)) if isinstance(made, tuple | list) else Written(made)


def number(value: Any) -> Written:
    """An exact number, to keep Python from computing: `number(1)/3`, `number(10)**1206`, `number("0.1")`."""
    if not isinstance(value, str):
        return Written(tree(value))
    if (literal := parse(value)).value is None:
        raise ClaimError(f"{value!r} is not a rational number")
    return Written(to_sympy(literal))


class Function:
    """An undefined function: `f = Function("f")`, then `f(x)`."""

    def __init__(self, name: str, **assumptions: bool) -> None:
        self.name = name
        self._head = sympy.Function(name, **{"real": True, **assumptions})

    def __call__(self, *args: Any) -> Written:
        return _applied(self._head)(*args)


class IndexedBase:
    """A family: `x = IndexedBase("x")`, then `x[i]` or `x[i, j]`."""

    # Otherwise Python would iterate over it for ever, by index.
    __iter__ = None

    def __init__(self, name: str, **assumptions: bool) -> None:
        self.name = name
        self._base = sympy.IndexedBase(sympy.Symbol(name, **{"real": True, **assumptions}))

    def __getitem__(self, indices: Any) -> Written:
        return _applied(sympy.Indexed)(self._base, *(indices if isinstance(indices, tuple) else [indices]))


def _applied(head: Any) -> Callable[..., Written]:
    return lambda *args: Written(unevaluated(head, *map(tree, args)))


log, exp, Abs, Min, Max = map(_applied, (sympy.log, sympy.exp, sympy.Abs, sympy.Min, sympy.Max))
floor, ceiling, erf, erfc = map(_applied, (sympy.floor, sympy.ceiling, sympy.erf, sympy.erfc))
factorial, binomial, gamma = map(_applied, (sympy.factorial, sympy.binomial, sympy.gamma))
sin, cos, tan = map(_applied, (sympy.sin, sympy.cos, sympy.tan))
asin, acos, atan = map(_applied, (sympy.asin, sympy.acos, sympy.atan))
sinh, cosh, tanh = map(_applied, (sympy.sinh, sympy.cosh, sympy.tanh))
asinh, acosh, atanh, sech = map(_applied, (sympy.asinh, sympy.acosh, sympy.atanh, sympy.sech))
sign, Heaviside, LambertW = map(_applied, (sympy.sign, sympy.Heaviside, sympy.LambertW))
digamma, harmonic = map(_applied, (sympy.digamma, sympy.harmonic))
norm, inner, Expectation, Variance = map(
    _applied, (nodes.norm, nodes.inner, nodes.Expectation, nodes.Variance)
)


def sqrt(value: Any) -> Written:
    return _applied(sympy.Pow)(value, sympy.S.Half)


def _range(over: Any) -> Node:
    return sympy.Tuple(*map(tree, over if isinstance(over, tuple) else [over]))


def _ranged(head: Any) -> Callable[..., Written]:
    return lambda body, over, *outer: _applied(head)(body, *map(_range, (over, *outer)))


Sum, Product, Integral = map(_ranged, (sympy.Sum, sympy.Product, sympy.Integral))
Sup, Inf = map(_ranged, (nodes.Sup, nodes.Inf))


def Limit(body: Any, variable: Any, point: Any, side: str = "+-") -> Written:
    """Two-sided unless `side` is "+" or "-", as in claim text. SymPy's own default is "+"."""
    if side not in ("+", "-", "+-"):
        raise ClaimError(f"the side of a Limit is '+' or '-', not {side!r}")
    side = {sympy.oo: "-", -sympy.oo: "+"}.get(tree(point), side)
    return _applied(sympy.Limit)(body, variable, point, sympy.Symbol(side))


def Derivative(body: Any, variable: Any, order: int = 1) -> Written:
    return _applied(sympy.Derivative)(body, _range((variable, order)))


def Piecewise(first: tuple[Any, Any], *more: tuple[Any, Any]) -> Written:
    cases = (first, *more)
    pairs = [(tree(value), sympy.true if when is True else condition(when)) for value, when in cases]
    if any(when is sympy.true for _, when in pairs[:-1]):
        raise ClaimError("only the last condition of a Piecewise may be True: write Eq(a, b) for a == b")
    return _applied(sympy.Piecewise)(*(unevaluated(ExprCondPair, *pair) for pair in pairs))


def Probability(event: Any) -> Written:
    return _applied(nodes.Probability)(condition(event))


def Eq(left: Any, right: Any) -> Node:
    return relation(sympy.Eq, left, right)


def Ne(left: Any, right: Any) -> Node:
    return relation(sympy.Ne, left, right)


def And(first: Any, second: Any, *more: Any) -> Node:
    return unevaluated(sympy.And, *map(condition, (first, second, *more)))


def Or(first: Any, second: Any, *more: Any) -> Node:
    return unevaluated(sympy.Or, *map(condition, (first, second, *more)))


def Not(formula: Any) -> Node:
    return unevaluated(sympy.Not, condition(formula))


def ForAll(formula: Any, over: Any) -> Node:
    return nodes.ForAll(condition(formula), _range(over))


def Convex(function: Function) -> Node:
    return nodes.Convex(function)


def Independent(*values: Any) -> Node:
    return nodes.Independent(*map(tree, values))
