r"""The reproducing property: values of functions and of a kernel as inner products with `k(\cdot, x)`."""

import re
from collections.abc import Iterator, Sequence

from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, subterms
from symbolic_dkl.language.latex.formulas.lowering.context import named, stem
from symbolic_dkl.language.latex.formulas.simplification import rewritten, space_of, vectors_of

_KERNEL = re.compile(r"k|K|kappa")
_SECTIONS = ("(·,)", "(,·)", "_")
_SPACE = re.compile(r"H|H_cal|H_scr|H_bb|k|K|H_(cal_)?[kK]")


def with_reproducing_kernel(formulas: Sequence[Term]) -> list[Term]:
    """Only where the claim has one kernel and one space, with no index that could pair them wrongly."""
    parts = [node for formula in formulas for node in subterms(formula)]
    uses = [node for node in parts if node.op == "apply" and _KERNEL.fullmatch(stem(node.name))]
    sections = {node for node in uses if _is_section(node)}
    values = {node for node in uses if node.is_number and len(node.args) == 2 and "#" not in node.name}
    measured = {*_measured(parts)}
    names = {node.name for node in sections}
    spaces = {
        space for space, name in measured if (name in names if names else space and _is_its_space(space))
    }
    points = [point for node in sections | values for point in node.args]
    if len({stem(node.name) for node in sections | values}) != 1 or len(spaces) != 1:
        return list(formulas)
    (space,), like = spaces, next(iter(sections | values))
    # With no space named, `k_x` may be a column of a Gram matrix, and `K(x, \cdot)` a Markov kernel.
    if not space and any(one.name.endswith("#_") or one.name == "K#(,·)" for one in sections):
        return list(formulas)
    functions = {name for other, name in measured if other is space} - names
    if (space and not _is_its_space(space)) or len({point.shape for point in points}) != 1:
        return list(formulas)

    def section(point: Term) -> Term:
        return named(f"{stem(like.name)}#(·,)", [point], Sort.VECTOR, random=any(one.random for one in uses))

    def inner(*sides: Term) -> Term:
        return applied("inner", *(applied("matmul", space, side) if space else side for side in sides))

    vectors = {node.name: node for node in parts if node.name in functions and node.sort is Sort.VECTOR}

    def reproduced(node: Term) -> Term:
        if node.op != "apply" or node.args[-1].shape != points[0].shape:
            return node
        if stem(node.name) == stem(like.name):
            is_value = node.is_number and node.name == stem(node.name) and len(node.args) == 2
            return (
                inner(*map(section, node.args))
                if is_value
                else section(*node.args)
                if _is_section(node)
                else node
            )
        function = vectors.get(node.name.removesuffix("()"))
        if function and node.is_number and len(function.args) + 1 == len(node.args):
            return inner(
                named(function.name, node.args[:-1], Sort.VECTOR, random=function.random),
                section(node.args[-1]),
            )
        return node

    found = [rewritten(formula, reproduced) for formula in formulas]
    is_linked = sections or any(reproduced(node) is not node for node in parts if node not in values)
    return found if is_linked else list(formulas)


def _is_section(node: Term) -> bool:
    is_indexed = len(node.args) == 1 and node.name.partition("#")[2] in _SECTIONS
    return is_indexed and node.sort is Sort.VECTOR and node.args[0].sort is not Sort.INTEGER


def _is_its_space(embedding: Term) -> bool:
    (space,) = embedding.args
    return all(_SPACE.fullmatch(stem(one.name)) for one in (space, *space.args))


def _measured(parts: Sequence[Term]) -> Iterator[tuple[Term | None, str]]:
    """The name of each vector in a norm or an inner product, with the embedding of its space."""
    euclidean = (node for node in parts if node.op == "inner" or (node.op == "norm" and not node.args[1:]))
    for side in (side for node in euclidean for side in node.args):
        yield from ((space_of(side), name) for name in vectors_of(side))
