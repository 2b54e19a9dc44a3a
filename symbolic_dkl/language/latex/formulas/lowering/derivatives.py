"""Gradients and derivatives of a function at a point."""

from dataclasses import replace

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.notation import about
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, fresh
from symbolic_dkl.language.latex.formulas.grammar.tree import Node
from symbolic_dkl.language.latex.formulas.lowering.context import SORTS, Context, named
from symbolic_dkl.language.latex.formulas.traits import Kind
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex


def _opened(context: Context, node: Node) -> tuple[Term, Term, list[Term]]:
    """A variable, the call with it in the place that is differentiated, and the call's own arguments."""
    called, at, placeholder = node.args[0], int(node.shape), Node("bound", text="_")
    arguments = [context.value(arg) for arg in called.args]
    sort = Sort.REAL if arguments[at].is_number else arguments[at].sort
    point, others = arguments[at], arguments[:at] + arguments[at + 1 :]
    is_letter = point.op == "var" and point.sort is Sort.REAL and not point.random
    variable = fresh(point, *others) if is_letter else fresh(named("v", sort=sort), *arguments)
    with context.binding(placeholder, variable):
        opened = replace(called, args=(*called.args[:at], placeholder, *called.args[at + 1 :]))
        return variable, context.value(opened), arguments


def gradient(context: Context, node: Node) -> Term:
    (variable, body, arguments), called = _opened(context, node), node.args[0]
    try:
        return about(node.text, variable, body, arguments[int(node.shape)])
    except ClaimError:
        sort = SORTS.get(context.inference.kind(node) or Kind.NUMBER, Sort.REAL)
        head, skeleton = f"{node.text}_{called.text}", called.shape + node.shape
        return context.unknown(head, skeleton, arguments, latex(node.source), sort, random=body.varies)


def derivative(context: Context, node: Node) -> Term:
    (variable, body, arguments), called = _opened(context, node), node.args[0]
    if not (variable.is_number and body.is_number):
        head = called.text + "_prime" * int(node.text)
        return context.unknown(
            head, called.shape + node.shape, arguments, latex(node.source), body.sort, random=body.varies
        )
    for _ in range(int(node.text) - 1):
        body = bind("Derivative", variable, body, variable)
    return bind("Derivative", variable, body, arguments[int(node.shape)])
