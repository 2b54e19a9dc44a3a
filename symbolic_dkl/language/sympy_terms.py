"""Terms to SymPy and back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.operators import has_form, word_of
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, body_at, infinity
from symbolic_dkl.language import sympy_nodes as nodes
from symbolic_dkl.language.sympy_matrices import matrix_node
from symbolic_dkl.language.sympy_nodes import BINDERS, CONSTANTS, HEADS, WORDS, Node
from symbolic_dkl.language.sympy_reader import from_sympy

__all__ = ["from_sympy", "to_sympy"]

_ASSUMPTIONS = {Sort.REAL: {"real": True}, Sort.INTEGER: {"integer": True}}
# The last argument that claim text shows, and the term does not hold.
_CLOSINGS = {"max_norm": [sympy.oo], "frobenius_norm": [nodes.FROBENIUS]}


def to_sympy(
    term: Term, *, evaluate: bool = False, assume: Mapping[Term, Mapping[str, bool]] | None = None
) -> Node:
    """The term as a SymPy tree, over real and integer symbols.

    By default nothing is evaluated. With `evaluate=True` it is an ordinary SymPy expression, which may have
    a larger domain or even another value: good for proposing, never for deciding. `assume` gives free
    variables further SymPy assumptions, such as `{"positive": True}`.

    >>> from symbolic_dkl.core.syntax.parser import parse
    >>> to_sympy(parse("x/x")), to_sympy(parse("x/x"), evaluate=True)
    (x/x, 1)
    """
    return _Writer(evaluate, assume or {}).write(term)


def _size(label: str) -> Node:
    return sympy.Integer(label) if label.isdigit() else sympy.Symbol(label, integer=True)


@dataclass(frozen=True)
class _Writer:
    evaluate: bool
    assume: Mapping[Term, Mapping[str, bool]]

    def build(self, head: Any, *args: Node) -> Node:
        return head(*args) if self.evaluate else nodes.unevaluated(head, *args)

    def write(self, term: Term) -> Node:
        if term.bound is not None:
            return self.binder(term, term.bound)
        if term.op in CONSTANTS:
            return CONSTANTS[term.op]
        args = [self.write(arg) for arg in term.args]
        assumptions = _ASSUMPTIONS.get(term.sort, {})
        if (own := matrix_node(term.op, args)) is not None:
            return own
        match term.op:
            case "num" if term.value is not None:
                keeps_spelling = "." in term.name and not self.evaluate
                return nodes.DecimalNumber(term.name) if keeps_spelling else sympy.Rational(term.value)
            case "var" if term.shape and {"", "1"}.isdisjoint(term.shape):
                return sympy.MatrixSymbol(term.name, *(*map(_size, term.shape), 1)[:2])
            case "Identity" | "ZeroMatrix" if "1" not in term.shape:
                return getattr(sympy, term.op)(*map(_size, term.name.split(",")))
            case op if has_form(op, Form.SIZES):
                return WORDS[op](*map(_size, term.name.split(",")))
            case "var":
                return sympy.Symbol(term.name, **{**assumptions, **self.assume.get(term, {})})
            case "index":
                return sympy.IndexedBase(term.name, **assumptions)[tuple(args)]
            case "apply":
                return self.build(sympy.Function(term.name, **assumptions), *args)
            case "Convex":
                return nodes.Convex(args[0].func)
            case "neg":
                return -args[0] if self.evaluate else nodes.negated(args[0])
            case "div":
                return self.build(sympy.Mul, args[0], self.build(sympy.Pow, args[1], sympy.S.NegativeOne))
            case "sqrt" | "matrix_sqrt":
                return self.build(sympy.Pow, args[0], sympy.S.Half)
            case "Piecewise":
                cases = zip(args[::2], [*args[1::2], self.write(TRUE)], strict=True)
                return self.build(sympy.Piecewise, *(self.build(ExprCondPair, *case) for case in cases))
        if term.op in WORDS:
            return WORDS[term.op](*args, *_CLOSINGS.get(term.op, ()))
        if term.op not in HEADS:
            raise ClaimError(f"{term.op} has no SymPy form")
        return self.build(HEADS[term.op], *args)

    def binder(self, term: Term, variable: Term) -> Node:
        in_place = term.op == "Derivative" and term.args[1] is variable
        unshadowed = {name: facts for name, facts in self.assume.items() if name is not variable}
        inside = self if in_place else replace(self, assume=unshadowed)
        symbol, body = inside.write(variable), inside.write(term.args[0])
        ends = [
            inside.write(body_at(end, variable)) if end.sort is Sort.REGION else self.write(end)
            for end in term.args[1:]
        ]
        if has_form(term.op, Form.FUNCTION):
            return getattr(nodes, word_of(term.op))(nodes.Parameter([symbol], body), *ends)
        if has_form(term.op, Form.RANGE):
            head = BINDERS.get(term.op) or WORDS[term.op]
            return (self.build if ends[1:] else nodes.unevaluated)(head, body, sympy.Tuple(symbol, *ends))
        if term.op == "Limit":
            side = {1: "-", -1: "+", 0: term.name or "+-"}[infinity(term.args[1])]
            return self.build(sympy.Limit, body, symbol, ends[0], sympy.Symbol(side))
        if term.op != "Derivative":
            raise ClaimError(f"{term.op} has no SymPy form")
        derivative = self.build(sympy.Derivative, body, sympy.Tuple(symbol, 1))
        at = sympy.Subs if self.evaluate else nodes.DerivativeAt
        return derivative if in_place else self.build(at, derivative, sympy.Tuple(symbol), sympy.Tuple(*ends))
