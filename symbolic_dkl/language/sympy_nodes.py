"""The SymPy classes that SymPy lacks, and a way to build any SymPy node without evaluating it."""

# mypy: allow-subclassing-any

from __future__ import annotations

from fractions import Fraction
from typing import Any, Self

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.operations import AssocOp, LatticeOp
from sympy.logic.boolalg import Boolean

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.operators import OPERATORS, word_of
from symbolic_dkl.core.syntax.row import Form

# SymPy ships no type annotations.
Node = Any


def unevaluated(head: Any, *args: Node) -> Node:
    """The node with exactly these arguments.

    Constructors are bypassed, since even with `evaluate=False` several of them reorder, merge or decide
    their arguments, and some share their results through a global cache.
    """
    if head is sympy.Indexed:
        return head(*args)
    node = sympy.Basic.__new__(head, *args)
    if issubclass(head, AssocOp | sympy.Pow | ExprWithLimits) and not issubclass(head, LatticeOp):
        node.is_commutative = True
    if issubclass(head, LatticeOp):
        node._argset = frozenset(args)
    return node


def negated(node: Node) -> Node:
    if node is sympy.oo or (isinstance(node, sympy.Integer) and node.p > 0):
        return -node
    return unevaluated(sympy.Mul, sympy.S.NegativeOne, node)


def arguments(node: Node) -> tuple[Node, ...]:
    """The arguments in the order they were given. `And.args` and `Or.args` sort them."""
    return tuple(sympy.Basic.args.fget(node))


class DecimalNumber(sympy.AtomicExpr):
    """An exact number that keeps its spelling: 8.4 is 42/5, and prints as 8.4."""

    __slots__ = ("digits",)
    digits: str
    is_number = is_rational = is_nonnegative = is_commutative = True

    def __new__(cls, digits: str) -> Node:
        number = super().__new__(cls)
        number.digits = digits
        return number

    def __getnewargs__(self) -> tuple[str]:
        return (self.digits,)

    def _hashable_content(self) -> tuple[str]:
        return (self.digits,)

    def doit(self, **hints: Any) -> Node:
        return sympy.Rational(Fraction(self.digits))

    def _eval_evalf(self, precision: int) -> Node:
        return self.doit()._eval_evalf(precision)

    def _sympystr(self, printer: Any) -> str:
        return self.digits

    _latex = _sympystr


class DerivativeAt(sympy.Subs):
    """A `Subs` that compares by its arguments. SymPy's own evaluates them to compare."""

    def _hashable_content(self) -> tuple[Node, ...]:
        return arguments(self)


def as_a_node(function: Any) -> Node:
    """An undefined function is a class, which is no SymPy node, so its name stands for it."""
    return function if isinstance(function, sympy.Lambda) else sympy.Symbol(function.name)


def word_in(node: Node) -> str:
    """The word of claim text that one of this module's nodes stands for."""
    return type(node).__name__.removesuffix("_over")


class _Operator(sympy.Basic):
    """A node that SymPy carries along and prints, and knows nothing else about."""

    # The LaTeX form, with `@` for the arguments.
    typeset = "@"

    def __new__(cls, *args: Node) -> Node:
        return sympy.Basic.__new__(cls, *(sympy.sympify(arg, strict=True) for arg in args))

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({', '.join(map(printer._print, self.args))})"

    def _latex(self, printer: Any) -> str:
        return self.typeset.replace("@", ", ".join(map(printer._print, self.args)))


class _Quantity(_Operator, sympy.Expr):
    is_commutative = True


class _Formula(_Operator, Boolean):
    pass


class Parameter(sympy.Lambda):
    """The function of `Smooth(f, L)` or `grad(f, x)`. SymPy's own `Lambda` turns `x -> x` into a constant."""

    def __new__(cls, variables: Node, body: Node) -> Node:
        return sympy.Basic.__new__(cls, sympy.Tuple(*variables), body)


class norm(_Quantity):
    typeset = r"\left\lVert @ \right\rVert"


class inner(_Quantity):
    typeset = r"\left\langle @ \right\rangle"


class Expectation(_Quantity):
    typeset = r"\mathbb{E}\left[@\right]"


class Variance(_Quantity):
    typeset = r"\operatorname{Var}\left[@\right]"


class Probability(_Quantity):
    typeset = r"\mathbb{P}\left[@\right]"


class Independent(_Operator, Boolean):
    typeset = r"@ \text{ independent}"


class Convex(_Operator, Boolean):
    """`Convex(f)`, for a `Lambda` or an undefined function."""

    typeset = r"@ \text{ convex}"

    def __new__(cls, function: Any) -> Node:
        return super().__new__(cls, as_a_node(function))


class Binder(_Operator):
    """A body and its range: `(j, 1, m)` for integers, `(h, H)` for a set, or a variable alone."""

    def __new__(cls, body: Node, over: Node) -> Node:
        return super().__new__(cls, body, over if isinstance(over, tuple | sympy.Tuple) else (over,))

    @property
    def bound_symbols(self) -> list[Node]:
        return [self.args[1][0]]

    @property
    def free_symbols(self) -> set[Node]:
        body, (variable, *ends) = self.args
        return set(body.free_symbols - variable.free_symbols).union(*(end.free_symbols for end in ends))

    def _eval_subs(self, old: Node, new: Node) -> Node:
        body, (variable, *ends) = self.args
        if variable in old.free_symbols:
            return self.func(body, (variable, *(end._subs(old, new) for end in ends)))
        if variable in new.free_symbols and body.has(old):
            other = variable.as_dummy()
            return self.func(body._subs(variable, other), (other, *ends))._subs(old, new)
        return None

    def _sympystr(self, printer: Any) -> str:
        body, over = self.args
        return f"{word_in(self)}({printer._print(body)}, {printer._print(over if over[1:] else over[0])})"

    def _latex(self, printer: Any) -> str:
        variable, *ends = map(printer._print, self.args[1])
        over = rf"{ends[0]} \le {variable} \le {ends[1]}" if ends[1:] else r" \in ".join([variable, *ends])
        return self.typeset.replace("#", over).replace("@", printer._print(self.args[0]))


class Sup(Binder, _Quantity):
    typeset = r"\sup_{#}\left(@\right)"


class Inf(Binder, _Quantity):
    typeset = r"\inf_{#}\left(@\right)"


class ForAll(Binder, Boolean):
    typeset = r"\forall\, # :\ @"


class Verbatim(sympy.Expr):
    """An expression that SymPy does not look into. `doit()` gives the ordinary, evaluated one."""

    is_commutative = True
    is_number = False

    def __new__(cls, tree: Node) -> Self:
        node: Self = sympy.Basic.__new__(cls, tree)
        return node

    def doit(self, **hints: Any) -> Node:
        return self.args[0].doit(**hints)


def _word_class(op: str) -> type:
    """A class of this module, so that it can be pickled. The words that have a range get a second one."""
    word, row = word_of(op), OPERATORS[op]
    name = f"{word}_over" if row.form is Form.RANGE else word
    if name not in globals():
        base = _Formula if row.signature.endswith("formula") else _Quantity
        bases = (Binder, base) if row.form is Form.RANGE else (base,)
        typeset = rf"\operatorname{{{word}}}".replace("_", r"\_")
        typeset += r"_{#}\left(@\right)" if row.form is Form.RANGE else r"\left(@\right)"
        globals()[name] = type(name, bases, {"typeset": typeset, "__module__": __name__})
    found: type = globals()[name]
    return found


# The SymPy class for each operator whose arguments carry over one for one.
HEADS: dict[str, Any] = {
    **{name: getattr(sympy, row.sympy or name) for name, row in FUNCTIONS.items() if name != "sqrt"},
    **{head.__name__: head for head in (norm, inner, Expectation, Variance, Probability, Independent)},
    **{"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "==": sympy.Eq, "!=": sympy.Ne},
    **{"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow},
    **{"and": sympy.And, "or": sympy.Or, "not": sympy.Not},
}
BINDERS = {head.__name__: head for head in (sympy.Sum, sympy.Product, sympy.Integral, Sup, Inf, ForAll)}
FROBENIUS = sympy.Symbol("'fro'")
CONSTANTS = {"E": sympy.E, "pi": sympy.pi, "oo": sympy.oo, "True": sympy.true, "False": sympy.false}
# Every other operator is carried under its word, with the arguments that it has in claim text.
WORDS: dict[str, Any] = {
    op: _word_class(op)
    for op, row in OPERATORS.items()
    if (row.form is not Form.SPECIAL or op in ("matmul", "matrix_power"))
    and op not in (*HEADS, *BINDERS, *FUNCTIONS, "convex", "matrix_sqrt")
}
