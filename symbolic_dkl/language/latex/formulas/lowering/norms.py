"""Norms and inner products. Those of a named Hilbert space are the usual ones after a linear embedding."""

from collections.abc import Sequence

from symbolic_dkl.core.syntax.notation import ARGUMENT, about, applied
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, Term, fresh, make
from symbolic_dkl.language.latex.formulas.grammar.tree import Node
from symbolic_dkl.language.latex.formulas.lowering.context import EMBEDDING, Context, named, stem
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex

_DUAL = ("*", r"\star")


def norm(context: Context, node: Node) -> Term:
    body, *marks = map(context.value, node.args)
    if body.sort is Sort.VECTOR and (found := _of_a_vector(context, node, body, marks)):
        return found
    if body.sort is Sort.MATRIX and not marks and node.text != "oo":
        if node.text == "fro" or _is_said(context, node, "frobenius"):
            return make("frobenius_norm", (body,))
        if not _is_said(context, node, "any norm"):
            return applied("norm", body)
    return applied("Abs", _unknown(context, node, [body], marks))


def _is_said(context: Context, bars: Node, norm: str) -> bool:
    return not bars.text and bool(context.traits.get("bars", "", norm))


def _of_a_vector(context: Context, node: Node, body: Term, marks: Sequence[Term]) -> Term | None:
    if not marks:
        if (not node.text and context.traits.get("dual", "")) or _is_said(context, node, "any norm"):
            return _any_norm(context, body)
        return applied("norm", body, *[OO] * (node.text == "oo"))
    (mark,), script = marks, node.args[1]
    if mark.sort is Sort.MATRIX:
        return applied("sqrt", _form(context, body, mark, body))
    if mark.value is not None and mark.value < 1:
        return None
    if mark.is_number and (mark.value or script.symbol in (("p", ""), ("q", ""))):
        return applied("norm", body, mark)
    if script.letter in ("H", "K", "k") or latex(script.source).startswith("L^{2}"):
        return applied("norm", _embedded(context, node, mark, body))
    if script.text == "space" and script.shape in _DUAL:
        variable = named(ARGUMENT, sort=Sort.VECTOR)
        return about("dual_norm", variable, _any_norm(context, variable), body)
    return _any_norm(context, body, mark, shown=latex(node.source))


def _any_norm(context: Context, body: Term, *marks: Term, shown: str = r"\|\cdot\|") -> Term:
    """One that the language lacks. Where there is a dual norm, plain bars too need not be Euclidean."""
    variable = fresh(named("v", sort=Sort.VECTOR), *marks)
    anywhere, here = (
        context.unknown("any_norm", str(len(marks)), [*marks, at], shown) for at in (variable, body)
    )
    context.imply(about("Norm", variable, anywhere))
    return here


def inner_product(context: Context, node: Node) -> Term:
    left, right, *marks = map(context.value, node.args)
    if left.sort is right.sort and left.shape and not marks:
        return applied("inner", left, right)
    if left.sort is right.sort is Sort.VECTOR:
        if marks[0].sort is Sort.MATRIX:
            return _form(context, left, marks[0], right)
        return applied("inner", *(_embedded(context, node, marks[0], side) for side in (left, right)))
    return _unknown(context, node, [left, right], marks)


def _form(context: Context, left: Term, weight: Term, right: Term) -> Term:
    """Whoever measures by a matrix means that it is positive semidefinite."""
    context.imply(applied("PD", weight.args[0]) if weight.op == "Inverse" else applied("PSD", weight))
    return applied("inner", left, applied("matmul", weight, right))


def _embedded(context: Context, node: Node, space: Term, vector: Term) -> Term:
    embedding = context.unknown(stem(EMBEDDING), "", [space], latex(node.source), Sort.MATRIX)
    return applied("matmul", embedding, vector)


def _unknown(context: Context, node: Node, sides: Sequence[Term], marks: Sequence[Term]) -> Term:
    if not all(side.shape for side in sides):
        context.clash(f"`{latex(node.source)}` needs a vector or a matrix")
    return context.unknown(f"{node.op}_of", node.text, [*sides, *marks], latex(node.source))
