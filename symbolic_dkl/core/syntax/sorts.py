"""Which terms are well formed, and what kind of thing each one is."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.functions import FUNCTIONS

if TYPE_CHECKING:
    from symbolic_dkl.core.syntax.terms import Term


class Sort(StrEnum):
    REAL = "real number"
    INTEGER = "integer"
    VECTOR = "vector"
    SET = "set"
    FORMULA = "relation"

    def fits(self, wanted: Sort) -> bool:
        return self is wanted or (self is Sort.INTEGER and wanted is Sort.REAL)


RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
# These look at every outcome of their arguments; all else is read at one outcome.
OVER_OUTCOMES = ("Expectation", "Variance", "Probability", "Independent", "Surely")

# Shapes are strings with one letter for each argument: number, vector, set or formula.
_LETTERS = {Sort.REAL: "n", Sort.INTEGER: "n", Sort.VECTOR: "v", Sort.SET: "s", Sort.FORMULA: "f"}
_NUMBER, _VECTOR, _FORMULA = Sort.REAL, Sort.VECTOR, Sort.FORMULA
_FIXED: dict[str, dict[str, Sort]] = {
    **{leaf: {"": _NUMBER} for leaf in ("num", "E", "pi", "oo")},
    **{relation: {"nn": _FORMULA} for relation in RELATIONS},
    "==": {"nn": _FORMULA, "vv": _FORMULA},
    "True": {"": _FORMULA},
    "False": {"": _FORMULA},
    "not": {"f": _FORMULA},
    "Surely": {"f": _FORMULA},
    "neg": {"n": _NUMBER, "v": _VECTOR},
    "div": {"nn": _NUMBER, "vn": _VECTOR},
    "pow": {"nn": _NUMBER},
    "norm": {"v": _NUMBER},
    "inner": {"vv": _NUMBER},
    "Expectation": {"n": _NUMBER, "v": _VECTOR},
    "Variance": {"n": _NUMBER},
    "Probability": {"f": _NUMBER},
    "In": {"ns": _FORMULA, "vs": _FORMULA},
    "Converges": {"n": _FORMULA, "v": _FORMULA},
    "Tends": {"nn": _FORMULA},
}
_BINDERS: dict[str, dict[str, Sort]] = {
    "Sum": {"nnn": _NUMBER, "vnn": _VECTOR},
    "Product": {"nnn": _NUMBER},
    "Integral": {"nnn": _NUMBER},
    "Sup": {"nnn": _NUMBER, "ns": _NUMBER},
    "Inf": {"nnn": _NUMBER, "ns": _NUMBER},
    "ForAll": {"fnn": _FORMULA, "fs": _FORMULA, "f": _FORMULA},
    "Limit": {"nn": _NUMBER},
    "Eventually": {"fn": _FORMULA},
    "Derivative": {"nn": _NUMBER},
}


def sort_of(op: str, args: tuple[Term, ...], name: str, bound: Term | None, declared: Sort) -> Sort:
    """The sort of a node, or an error that names the ill-sorted arguments."""
    shape = "".join(_LETTERS[arg.sort] for arg in args)
    if bound is not None:
        found = _BINDERS.get(op, {}).get(shape) if _may_bind(op, shape, name, bound) else None
    elif op in ("var", "index", "apply"):
        allowed = {"var": "", "index": "n", "apply": "nvs"}[op]
        well_formed = set(shape) <= set(allowed) and bool(args) == bool(allowed) and declared is not _FORMULA
        found = declared if well_formed else None
    elif op in ("Converges", "Tends") and not (args and _is_process(args[0])):
        found = None
    else:
        found = _unbound_sort(op, shape) if op == "num" or not name else None
    if found is None:
        parts = ", ".join(f"the {arg.sort} {arg}" for arg in args) or "nothing"
        raise ClaimError(f"{_SPOKEN.get(op, name or op)} cannot take {parts}{_advice(op, shape)}")
    return Sort.INTEGER if found is _NUMBER and _is_integer(op, args) else found


_SPOKEN = {"add": "a sum", "mul": "a product", "div": "a quotient", "pow": "a power", "neg": "a minus sign"}


def _advice(op: str, shape: str) -> str:
    if op in ("norm", "inner") and "n" in shape:
        return " (a vector must be declared)"
    if (op in RELATIONS or op in ("Abs", "pow", "mul")) and set(shape) <= {"n", "v"} and "v" in shape:
        return " (norm and inner make numbers of vectors)"
    return ""


def _is_process(node: Term) -> bool:
    return node.bound is not None or node.op in ("Expectation", "Variance")


def _may_bind(op: str, shape: str, side: str, bound: Term) -> bool:
    if bound.op != "var" or bound.random or bound.sort is Sort.SET:
        return False
    if op in ("Limit", "Eventually"):
        return side in ("", "+", "-") and bound.sort.fits(Sort.REAL)
    if op in ("Integral", "Derivative"):
        return not side and bound.sort is Sort.REAL
    return not side and (len(shape) < 3 or bound.sort is Sort.INTEGER)


def _unbound_sort(op: str, shape: str) -> Sort | None:
    letters, several = set(shape), len(shape) > 1
    if op in FUNCTIONS:
        arity = FUNCTIONS[op].arity
        return _NUMBER if letters == {"n"} and (len(shape) == arity if arity else several) else None
    match op:
        case "add" if several:
            return _NUMBER if letters == {"n"} else _VECTOR if letters == {"v"} else None
        case "mul" if several:
            return {"": _NUMBER, "v": _VECTOR}.get(shape.replace("n", ""))
        case "and" | "or" if several and letters == {"f"}:
            return _FORMULA
        case "Piecewise" if several and shape == "nf" * (len(shape) // 2) + "n":
            return _NUMBER
        case "Independent" if several and letters <= {"n", "v"}:
            return _FORMULA
        case "Convex" if shape == "n":
            return _FORMULA
    return _FIXED.get(op, {}).get(shape)


def _is_integer(op: str, args: tuple[Term, ...]) -> bool:
    """Whether the value is an integer for a reason that can be read off the term."""
    integers = all(arg.sort in (Sort.INTEGER, Sort.FORMULA) for arg in args)
    if op in FUNCTIONS:
        return FUNCTIONS[op].integer == "always" or (FUNCTIONS[op].integer == "arguments" and integers)
    if op == "pow":
        return integers and args[1].value is not None and args[1].value >= 0
    return integers and op in ("add", "mul", "neg", "Piecewise")
