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
from sympy.core.function import UndefinedFunction
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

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
    *("ForAll", "Exists", "Convex", "Independent", "Indicator", "Lesssim", "Lambda"),
    *("Transpose", "Inverse", "Identity", "outer", "diag", "Trace", "Determinant", "entry"),
    *("lambda_min", "lambda_max", "Symmetric", "PSD", "PD", "Norm", "dual_norm", "grad", "hessian"),
    *("Concave", "Continuous", "Differentiable", "Lipschitz", "Smooth", "StronglyConvex"),
    *("card", "Union", "Intersection", "Complement", "Member", "Subset"),
    *("Known", "IID", "KL", "TV", "Distributed", "Normal", "SubGaussian"),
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


def _operand(value: Any) -> Node:
    if isinstance(value, Function | UndefinedFunction):
        return nodes.as_a_node(value)
    return nodes.FROBENIUS if isinstance(value, str) and value == "fro" else tree(value)


def _word(word: str) -> Callable[..., Any]:
    """A word of claim text. A tuple after the first argument is a range."""

    def build(*args: Any) -> Any:
        is_ranged = len(args) == 2 and isinstance(args[1], tuple)
        if (head := getattr(nodes, f"{word}_over" if is_ranged else word, None)) is None:
            raise ClaimError(f"{word} {'takes no' if is_ranged else 'needs a'} range")
        node = head(tree(args[0]), _range(args[1])) if is_ranged else head(*map(_operand, args))
        return node if isinstance(node, Boolean) else Written(node)

    return build


norm, inner, Expectation, Variance = map(_word, ("norm", "inner", "Expectation", "Variance"))
Transpose, Inverse, Identity, outer, diag = map(_word, ("Transpose", "Inverse", "Identity", "outer", "diag"))
Trace, Determinant, entry = map(_word, ("Trace", "Determinant", "entry"))
lambda_min, lambda_max, Symmetric, PSD, PD = map(
    _word, ("lambda_min", "lambda_max", "Symmetric", "PSD", "PD")
)
Norm, dual_norm, grad, hessian = map(_word, ("Norm", "dual_norm", "grad", "hessian"))
Concave, Continuous, Differentiable = map(_word, ("Concave", "Continuous", "Differentiable"))
Lipschitz, Smooth, StronglyConvex = map(_word, ("Lipschitz", "Smooth", "StronglyConvex"))
card, Union, Intersection, Complement = map(_word, ("card", "Union", "Intersection", "Complement"))
Member, Subset, Lesssim, Known = map(_word, ("Member", "Subset", "Lesssim", "Known"))
Independent, IID, KL, TV = map(_word, ("Independent", "IID", "KL", "TV"))
Distributed, Normal, SubGaussian = map(_word, ("Distributed", "Normal", "SubGaussian"))


def sqrt(value: Any) -> Written:
    return _applied(sympy.Pow)(value, sympy.S.Half)


def _range(over: Any) -> Node:
    return sympy.Tuple(*map(tree, over if isinstance(over, tuple) else [over]))


def _ranged(head: Any) -> Callable[..., Written]:
    def build(body: Any, over: Any, *others: Any) -> Written:
        # SymPy's own sums and products have two ends.
        is_over_a_set = head in (sympy.Sum, sympy.Product) and len(_range(over)) == 2 and not others
        chosen = getattr(nodes, f"{head.__name__}_over") if is_over_a_set else head
        return _applied(chosen)(body, *map(_range, (over, *others)))

    return build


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


def Probability(event: Any, *given: Any) -> Written:
    result: Written = _word("Probability")(condition(event), *given)
    return result


def Indicator(event: Any) -> Written:
    return Piecewise((1, event), (0, True))


def Lambda(variable: Any, body: Any) -> Node:
    return nodes.Parameter([tree(variable)], tree(body))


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


def Exists(formula: Any, over: Any) -> Node:
    return nodes.WORDS["Exists"](condition(formula), _range(over))


def Convex(function: Any) -> Node:
    return nodes.Convex(function)
