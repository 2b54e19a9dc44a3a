"""A SymPy expression whose operators build a tree and evaluate nothing."""

# mypy: allow-subclassing-any

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import precedence

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.language.sympy_nodes import WORDS, Node, Verbatim, arguments, negated, unevaluated
from symbolic_dkl.language.sympy_reader import from_sympy
from symbolic_dkl.language.sympy_terms import to_sympy

# A float with more digits is most likely what Python made of 1/3 or 2**0.5.
MAX_FLOAT_DIGITS = 10


def tree(value: Any) -> Node:
    """The SymPy tree for an operand. A float is the decimal that was typed."""
    if isinstance(value, Verbatim):
        return value.args[0]
    if isinstance(value, sympy.Basic):
        return value
    if isinstance(value, float):
        decimal = Decimal(repr(float(value)))
        if not decimal.is_finite() or len(decimal.normalize().as_tuple().digits) > MAX_FLOAT_DIGITS:
            raise ClaimError(
                f"{value} is not a short decimal: write number(1)/3 for 1/3, or number('{value}')"
            )
        return to_sympy(parse(f"{decimal:f}"))
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return sympy.Rational(value)
    raise ClaimError(f"{value!r} is not a number or an expression")


def condition(value: Any) -> Node:
    if not isinstance(value, Boolean):
        raise ClaimError(f"{value!r} is not a relation: write Eq(a, b) for a == b, and Ne(a, b) for a != b")
    return value


def relation(head: Any, left: Any, right: Any) -> Node:
    return unevaluated(head, Written(tree(left)), Written(tree(right)))


def _sum(left: Node, right: Node) -> Node:
    return unevaluated(sympy.Add, *(left.args if isinstance(left, sympy.Add) else [left]), right)


def _difference(left: Node, right: Node) -> Node:
    return _sum(left, negated(right))


def _is_divisor(factor: Node) -> bool:
    return isinstance(factor, sympy.Pow) and factor.exp is sympy.S.NegativeOne


def _product(left: Node, right: Node) -> Node:
    # A quotient stays one factor, or a/b*c would read as a*c/b.
    continues = isinstance(left, sympy.Mul) and not any(map(_is_divisor, left.args))
    return unevaluated(sympy.Mul, *(left.args if continues else [left]), right)


def _quotient(left: Node, right: Node) -> Node:
    return _product(left, _power(right, sympy.S.NegativeOne))


def _power(base: Node, exponent: Node) -> Node:
    return unevaluated(sympy.Pow, base, exponent)


Operator = Callable[["Written", Any], "Written"]


def _both_ways(build: Callable[[Node, Node], Node]) -> tuple[Operator, Operator]:
    return (
        lambda self, other: Written(build(tree(self), tree(other))),
        lambda self, other: Written(build(tree(other), tree(self))),
    )


class Written(Verbatim):
    """An expression as it was written. `doit()` gives the ordinary, evaluated SymPy expression."""

    # Above SymPy's own, so that `Rational(1, 2)*x` comes here too.
    _op_priority = 100.0

    __add__, __radd__ = _both_ways(_sum)
    __sub__, __rsub__ = _both_ways(_difference)
    __mul__, __rmul__ = _both_ways(_product)
    __truediv__, __rtruediv__ = _both_ways(_quotient)
    __pow__, __rpow__ = _both_ways(_power)
    __matmul__, __rmatmul__ = _both_ways(WORDS["matmul"])

    def __neg__(self) -> Written:
        return Written(negated(tree(self)))

    def __abs__(self) -> Written:
        return Written(unevaluated(sympy.Abs, tree(self)))

    def __lt__(self, other: Any) -> Node:
        return relation(sympy.Lt, self, other)

    def __le__(self, other: Any) -> Node:
        return relation(sympy.Le, self, other)

    def __gt__(self, other: Any) -> Node:
        return relation(sympy.Gt, self, other)

    def __ge__(self, other: Any) -> Node:
        return relation(sympy.Ge, self, other)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        # Pickling and copying would call SymPy's constructors.
        return _Unevaluated(self).__reduce__()

    def _eval_subs(self, old: Node, new: Node) -> Node:
        return Written(_replaced(tree(self), tree(old), tree(new)))

    def _eval_simplify(self, **options: Any) -> Node:
        return sympy.simplify(self.doit(), **options)

    def _eval_evalf(self, precision: int) -> Node:
        return self.doit()._evalf(precision)

    @property
    def precedence(self) -> int:
        return int(precedence(tree(self)))

    def _sympystr(self, printer: Any) -> str:
        try:
            return repr(from_sympy(self))
        except ClaimError:
            # It has no term until its vectors are declared.
            return str(sympy.sstr(tree(self), order="none"))

    def _latex(self, printer: Any) -> str:
        return str(WrittenLatex({"order": "none"}).doprint(tree(self)))


class WrittenLatex(LatexPrinter):
    """SymPy's own printer evaluates a denominator, and shows 1/x as 1 times 1/x."""

    def _print_Mul(self, product: Node) -> str:
        *factors, last = product.args
        if not _is_divisor(last):
            return str(super()._print_Mul(product))
        above = unevaluated(sympy.Mul, *factors) if factors[1:] else factors[0]
        return rf"\frac{{{self._print(above)}}}{{{self._print(last.base)}}}"


class _Unevaluated:
    """Unpickles as the tree that it holds."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def __reduce__(self) -> tuple[Any, ...]:
        parts = (_Unevaluated(arg) if _has_parts(arg) else arg for arg in arguments(self.node))
        return unevaluated, (type(self.node), *parts)


def _has_parts(node: Node) -> bool:
    return bool(node.args) and not isinstance(node, sympy.IndexedBase)


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    if not _has_parts(node) or not node.has(old):
        return node
    if clash := _bound_by(node) & (old.atoms(sympy.Symbol) | new.atoms(sympy.Symbol)):
        raise ClaimError(f"{min(map(str, clash))} is bound by {type(node).__name__}, so subs cannot use it")
    return unevaluated(type(node), *(_replaced(arg, old, new) for arg in arguments(node)))


def _bound_by(node: Node) -> set[Node]:
    if isinstance(node, sympy.Limit):
        return {node.args[1]}
    return {*getattr(node, "variables", ()), *getattr(node, "bound_symbols", ())}
