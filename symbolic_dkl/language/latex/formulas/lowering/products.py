"""Products and powers, whose meaning depends on the sorts of their parts."""

from fractions import Fraction

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, make
from symbolic_dkl.language.latex.formulas.grammar.tree import Node
from symbolic_dkl.language.latex.formulas.lowering.context import SORTS, Context
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex

# A term that is no number, and whether it is a transposed vector.
_Array = tuple[Term, bool]


def product(context: Context, node: Node) -> Term:
    """Numbers keep their places. The rest is multiplied out from the right, and stands where it began."""
    factors: list[Term | None] = []
    arrays: list[_Array] = []
    for joint, part in zip(" " + node.text, node.args, strict=True):
        factor = context.value(part)
        if factor.is_number:
            factors.append(factor)
            continue
        is_row = part in context.rows
        last = arrays[-1][0] if arrays else factor
        are_vectors = arrays and last.sort is factor.sort is Sort.VECTOR and not is_row
        if are_vectors and joint == "x" and not arrays[-1][1] and not context.traits.is_strict:
            arrays[-1] = context.unknown("cross", "", [last, factor], r"\times", Sort.VECTOR), False
            continue
        if are_vectors and joint == ".":
            arrays[-1] = last, True
        arrays.append((factor, is_row))
        if len(arrays) == 1:
            factors.append(None)
        start = max((at for at, (_, row) in enumerate(arrays) if row), default=None)
        if (
            start is not None
            and factor.sort is Sort.VECTOR
            and not is_row
            and (scalar := _multiplied(arrays[start:]))
        ):
            del arrays[start:]
            factors = [one for one in factors if one is not None or arrays] + [scalar[0]]
    if arrays:
        whole, is_row = _multiplied(arrays) or (_unknown_product(context, node, arrays), False)
        context.rows.update([node] * is_row)
        if not whole.is_number and not whole.shape and len(factors) > 1:
            return context.unknown("times", "", [one or whole for one in factors], "a product")
        factors = [one or whole for one in factors]
    parts = _without_conditions([one for one in factors if one is not None])
    return make("mul", parts) if parts[1:] else parts[0]


def _without_conditions(factors: list[Term]) -> tuple[Term, ...]:
    """`P(A | B) P(B)` is `P(A and B)`, also where B has no chance."""
    for at, factor in enumerate(factors):
        if factor.op == "div" and factor.args[1].op == "Probability" and factor.args[1] in factors:
            factors = [*factors[:at], factor.args[0], *factors[at + 1 :]]
            factors.remove(factor.args[1])
            return _without_conditions(factors)
    return tuple(factors)


def _multiplied(arrays: list[_Array]) -> _Array | None:
    if len(arrays) > 1 and not all(array.shape for array, _ in arrays):
        return None
    (result, is_row), rest = arrays[0], arrays[1:]
    if is_row and rest and rest[-1][0].sort is Sort.VECTOR and not rest[-1][1]:
        column = _multiplied(rest)
        return column and (applied("inner", result, column[0]), False)
    for factor, factor_is_row in rest:
        if is_row and factor.sort is Sort.MATRIX:
            result = applied("matmul", applied("Transpose", factor), result)
        elif result.sort is Sort.VECTOR and factor_is_row and not is_row:
            result = applied("outer", result, factor)
        elif result.sort is Sort.MATRIX and not factor_is_row:
            result = applied("matmul", result, factor)
        else:
            return None
    return result, is_row


def _unknown_product(context: Context, node: Node, arrays: list[_Array]) -> Term:
    if all(array.shape for array, _ in arrays):
        context.clash("a product of vectors needs a transpose")
    kind = context.inference.kind(node)
    sort = SORTS.get(kind, Sort.REAL) if kind else arrays[-1][0].sort
    rows = "".join("T" if is_row else "." for _, is_row in arrays)
    return context.unknown("times", rows, [array for array, _ in arrays], "a product", sort)


def transpose(context: Context, node: Node) -> Term:
    """An italic T, which is the second argument, is the power of a number."""
    base = context.value(node.args[0])
    if base.is_number and node.args[1:]:
        return applied("pow", base, context.number(node.args[1]))
    if base.sort is Sort.VECTOR:
        context.rows.update([node] * (node.args[0] not in context.rows))
        return base
    if base.sort is Sort.MATRIX:
        return applied("Transpose", base)
    context.clash("only a vector or a matrix has a transpose")
    return context.unknown("transposed", "", [base], r"^\top")


def _usual_power(node: Node, base: Term, exponent: Term) -> Term | None:
    """The spelling that lemmas are written in."""
    if base.op == "E" and exponent.is_number and exponent.value is None:
        return applied("exp", exponent)
    if base.is_number and exponent.value == Fraction(1, 2):
        return applied("sqrt", base)
    # That of a norm which a matrix gives.
    return base.args[0] if (node.args[0].op, base.op) == ("norm", "sqrt") and exponent.value == 2 else None


def power(context: Context, node: Node) -> Term:
    base, exponent = map(context.value, node.args)
    if base.op == "E" and exponent.sort is Sort.MATRIX:
        return context.unknown("exp_of", "", [exponent], latex(node.source) or "exp", Sort.MATRIX)
    if not context.traits.is_strict and (usual := _usual_power(node, base, exponent)):
        return usual
    if base.shape and node.args[1].symbol == ("T", ""):
        turned = Node("transpose", node.args[:1])
        result = transpose(context, turned)
        context.rows.update([node] * (turned in context.rows))
        return result
    try:
        return applied("pow", base, exponent)
    except ClaimError as error:
        if base.is_number or (base.sort is Sort.VECTOR and exponent.value is not None):
            context.clash(str(error))
        is_square = base.sort is Sort.VECTOR and exponent.value == 2
        sort = Sort.REAL if is_square else base.sort
        return context.unknown("power", "", [base, exponent], latex(node.source) or "a power", sort)
