"""SymPy's matrix expressions as terms. A row or a column is a vector, and a 1 by 1 matrix is a number."""

from __future__ import annotations

from functools import partial, reduce
from typing import TYPE_CHECKING

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.sorts import Shape
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call, make, term
from symbolic_dkl.language.sympy_names import claim_name
from symbolic_dkl.language.sympy_nodes import Node

if TYPE_CHECKING:
    from symbolic_dkl.language.sympy_reader import Reader

# SymPy calls only a symmetric matrix positive definite.
_PREDICATES = {"symmetric": "Symmetric", "positive_definite": "PD"}


def shape_of(matrix: Node) -> Shape:
    sizes = [size for size in matrix.shape if size != 1]
    if odd := [size for size in sizes if not isinstance(size, sympy.Symbol | sympy.Integer)]:
        raise ClaimError(f"{matrix} has the size {odd[0]}: give it a symbol of its own")
    return tuple(claim_name(str(size)) for size in sizes)


def matrix_term(reader: Reader, expr: Node) -> Term | None:
    """None if it is no operation of SymPy's on matrices."""
    match expr:
        case sympy.MatMul():
            return _product(reader, expr)
        case sympy.Transpose():
            inside = reader.read(expr.arg)
            return call("Transpose", inside) if inside.shape[1:] else inside
        case sympy.MatPow():
            return applied("pow", reader.read(expr.base), reader.read(expr.exp))
        case sympy.Trace() | sympy.Determinant():
            inside = reader.read(expr.arg)
            return inside if inside.is_number else call(type(expr).__name__, inside)
        case sympy.DiagMatrix():
            inside = reader.read(expr.args[0])
            return inside if inside.is_number else call("diag", inside)
        case sympy.Identity() | sympy.ZeroMatrix() | sympy.OneMatrix():
            return _constant(expr)
        case sympy.matrices.expressions.matexpr.MatrixElement():
            # SymPy counts from 0.
            places = [k for k, size in zip(expr.indices, expr.parent.shape, strict=True) if size != 1]
            inside = reader.read(expr.parent)
            return call("entry", inside, *(_next(reader.read(k)) for k in places)) if places else inside
        case sympy.AppliedPredicate() if expr.function.name in _PREDICATES:
            return call(_PREDICATES[expr.function.name], *map(reader.read, expr.arguments))
    return None


def _next(index: Term) -> Term:
    return index + 1 if index.value is None else term(index.value + 1)


def _constant(matrix: Node) -> Term:
    is_zero, shape = isinstance(matrix, sympy.ZeroMatrix), shape_of(matrix)
    if isinstance(matrix, sympy.Identity) and shape:
        return make("Identity", name=shape[0])
    if is_zero and shape[1:]:
        return make("ZeroMatrix", name=",".join(shape))
    ones = [make("Ones", name=size) for size in shape]
    if not ones:
        return ZERO if is_zero else ONE
    return call("outer", *ones) if ones[1:] else ZERO * ones[0] if is_zero else ones[0]


def _product(reader: Reader, expr: Node) -> Term:
    """Where an inner size is 1 the product falls apart, into numbers and at most a column and a row."""
    runs: list[list[Node]] = [[]]
    for factor in (factor for factor in expr.args if factor.is_Matrix):
        runs[-1].append(factor)
        runs += [[]] if factor.cols == 1 else []
    parts = [_run(reader, run) for run in runs if run]
    scales = [factor for factor in expr.args if not factor.is_Matrix]
    numbers, arrays = [part for part in parts if part.is_number], [part for part in parts if part.shape]
    return reader.product(scales, *numbers, *([call("outer", *arrays)] if arrays[1:] else arrays))


def _run(reader: Reader, factors: list[Node]) -> Term:
    first, *others = map(reader.read, factors)
    if not others or factors[0].rows != 1:
        return _multiplied([first, *others])
    rest = _multiplied(others)
    return call("matmul", call("Transpose", rest), first) if rest.shape[1:] else call("inner", first, rest)


def _multiplied(factors: list[Term]) -> Term:
    return reduce(partial(call, "matmul"), factors)


def matrix_node(op: str, args: list[Node]) -> Node | None:
    """SymPy's own unevaluated expression for an operation, if it has one and each array is SymPy's own."""
    arrays = [arg for arg in args if arg.is_Matrix]
    match op:
        case "add" | "matmul" if len(arrays) == len(args):
            return (sympy.MatAdd if op == "add" else sympy.MatMul)(*args, evaluate=False)
        case "mul" | "neg" if arrays:
            scales = [sympy.S.NegativeOne] if op == "neg" else [arg for arg in args if not arg.is_Matrix]
            return sympy.Basic.__new__(sympy.MatMul, *scales, *arrays)
        case "Transpose" | "Inverse" | "Trace" | "Determinant" if arrays:
            return getattr(sympy, op)(*args)
    return None
