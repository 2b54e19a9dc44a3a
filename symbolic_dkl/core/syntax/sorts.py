"""Which terms are well formed, and what kind of thing each one is, by the operator table's signatures.

A shape lists the sizes of a vector or a matrix. A size is a label: a name, digits, or `UNSIZED`. It belongs
to a term's type, so no substitution changes it, and only a hypothesis ties it to the number of that name.
"""

from __future__ import annotations

from enum import StrEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from symbolic_dkl.core.errors import ClaimError, ShapeError
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.operators import OPERATORS, word_of
from symbolic_dkl.core.syntax.operators import RELATIONS as RELATIONS
from symbolic_dkl.core.syntax.row import Chance, Form

if TYPE_CHECKING:
    from symbolic_dkl.core.syntax.terms import Term


class Sort(StrEnum):
    REAL = "real number"
    INTEGER = "integer"
    VECTOR = "vector"
    MATRIX = "matrix"
    # Fixed, not empty, and of any size.
    SET = "set"
    # Of integers. It may be empty.
    FINITE_SET = "finite set"
    # All that meet a condition, which may be none. It is only ranged over, and has no name.
    REGION = "condition"
    DISTRIBUTION = "distribution"
    FIELD = "sigma-algebra"
    FORMULA = "relation"

    def fits(self, wanted: Sort) -> bool:
        return self is wanted or (self is Sort.INTEGER and wanted is Sort.REAL)


Shape = tuple[str, ...]
Kind = tuple[Sort, Shape]
# The size of a vector in a real Hilbert space of any dimension from 1, finite or not.
UNSIZED = ""
NUMBERS = (Sort.REAL, Sort.INTEGER)
QUANTITIES = (*NUMBERS, Sort.VECTOR, Sort.MATRIX)
VALUES = (*QUANTITIES, Sort.FINITE_SET, Sort.DISTRIBUTION)
NAMED = frozenset({"var", "index", "apply"})
# These look at every outcome of their arguments; all else is read at one outcome.
OVER_OUTCOMES = tuple(op for op, row in OPERATORS.items() if row.chance is not Chance.POINTWISE)

_SORTS = {
    **{sort.name.lower(): (sort,) for sort in Sort},
    **{"number": NUMBERS, "quantity": QUANTITIES, "value": VALUES, "information": (*VALUES, Sort.FIELD)},
    **{"Q": QUANTITIES, "V": (*NUMBERS, Sort.VECTOR)},
}
_SPOKEN = {
    **{"add": "a sum", "mul": "a product", "div": "a quotient", "neg": "a minus sign", "matmul": "@"},
    **dict.fromkeys(("pow", "matrix_power"), "a power"),
}


class _Pattern(NamedTuple):
    word: str
    sizes: Shape


class _Signature(NamedTuple):
    variable: _Pattern | None
    arguments: tuple[_Pattern, ...]
    repeats: bool
    result: _Pattern


@cache
def _signatures(op: str) -> list[_Signature]:
    def pattern(text: str) -> _Pattern:
        word, _, sizes = text.strip().rstrip("]").partition("[")
        return _Pattern(word, tuple(sizes.split(",")) if sizes else ())

    def signature(text: str) -> _Signature:
        variable, _, rest = text.rpartition(":")
        arguments, result = rest.split("->")
        listed = tuple(map(pattern, arguments.replace("...", "").split()))
        return _Signature(
            pattern(variable) if variable else None, listed, "..." in arguments, pattern(result)
        )

    return [*map(signature, OPERATORS[op].signature.split("|"))] if op in OPERATORS else []


def _pairs(
    op: str, kinds: tuple[Kind, ...], variable: Kind | None
) -> tuple[list[tuple[_Pattern, Kind]], _Pattern] | None:
    """The pattern that each argument meets, sizes aside, and that of the value."""
    if op == "mul":
        kinds = tuple(sorted(kinds, key=lambda kind: kind[0] in NUMBERS))
    for signature in _signatures(op):
        patterns, extra = signature.arguments, len(kinds) - len(signature.arguments)
        if op == "Piecewise":
            patterns = patterns[:2] * (extra // 2) + patterns
        elif signature.repeats:
            patterns += patterns[-1:] * extra
        if len(patterns) != len(kinds) or (variable is None) != (signature.variable is None):
            continue
        pairs = list(zip(patterns, kinds, strict=True))
        pairs += [(signature.variable, variable)] if signature.variable and variable else []
        alike = {len(shape) for pattern, (_, shape) in pairs if pattern.word == "Q"}
        if len(alike) < 2 and all(sort in _SORTS[pattern.word] for pattern, (sort, _) in pairs):
            return pairs, signature.result
    return None


def takes(op: str, args: tuple[Term, ...], bound: Term | None = None) -> bool:
    """Whether the operator takes arguments of these sorts, whatever their sizes."""
    return _pairs(op, tuple(arg.kind for arg in args), bound.kind if bound else None) is not None


@lru_cache(maxsize=4096)
def _result(op: str, kinds: tuple[Kind, ...], variable: Kind | None) -> Kind | None:
    if (found := _pairs(op, kinds, variable)) is None:
        return None
    pairs, result = found
    sizes: dict[str, str] = {}
    for pattern, (sort, shape) in pairs:
        if pattern.word == "Q":
            pattern = _Pattern(sort.name.lower() if shape else "number", ("x", "y")[: len(shape)])
            result = pattern if result.word == "Q" else result
        for letter, size in zip(pattern.sizes, shape, strict=False):
            if sizes.setdefault(letter, size) != size or (letter.isupper() and size == UNSIZED):
                raise ShapeError("", (sizes[letter], size))
    return _SORTS[result.word][0], tuple(sizes[letter] for letter in result.sizes)


def kind_of(op: str, args: tuple[Term, ...], name: str, bound: Term | None, declared: Kind) -> Kind:
    """The sort and shape of a node, or an error that names the arguments that do not fit."""
    found = None
    if op in NAMED:
        found = declared if bound is None and _is_a_name(op, args, declared) else None
    elif op in OPERATORS and OPERATORS[op].form is Form.SIZES:
        found = None if args or bound else _sized(op, name)
    elif _is_well_formed(op, args, name, bound):
        try:
            found = _result(op, tuple(arg.kind for arg in args), bound.kind if bound else None)
        except ShapeError as error:
            advice = "its size must be given" if len(set(error.sizes)) == 1 else "the sizes differ"
            raise ShapeError(f"{_cannot_take(op, args)}: {advice}", error.sizes) from None
    if found is None:
        raise ClaimError(refusal(op, args, name))
    for place in OPERATORS[op].fixed if op in OPERATORS else range(len(args) * (found[0] is Sort.FIELD)):
        if args[place:] and args[place].varies:
            raise ClaimError(f"{args[place]} is random, and cannot stand there in {name or word_of(op)}")
    return (Sort.INTEGER, ()) if found[0] is Sort.REAL and _is_integer(op, args) else found


def _is_a_name(op: str, args: tuple[Term, ...], declared: Kind) -> bool:
    sort, shape = declared
    allowed = NUMBERS if op == "index" else (*VALUES, Sort.SET)
    return (
        bool(args) == (op != "var")
        and all(arg.sort in allowed for arg in args)
        and sort not in (Sort.FORMULA, Sort.REGION)
        and len(shape) == {Sort.VECTOR: 1, Sort.MATRIX: 2}.get(sort, 0)
        and (shape == (UNSIZED,) or all(map(is_size, shape)))
    )


def is_size(label: str) -> bool:
    """A name, one that is yet to be inferred, or a number from 1."""
    is_number = label.isascii() and label.isdigit() and not label.startswith("0")
    return is_number or label.isidentifier() or (label.startswith("?") and "," not in label)


def _sized(op: str, name: str) -> Kind | None:
    result, sizes = _signatures(op)[0].result, name.split(",")
    letters = list(dict.fromkeys(result.sizes))
    if len(sizes) != max(len(letters), 1) or not all(map(is_size, sizes)):
        return None
    return _SORTS[result.word][0], tuple(sizes[letters.index(letter)] for letter in result.sizes)


def _is_well_formed(op: str, args: tuple[Term, ...], name: str, bound: Term | None) -> bool:
    """What a signature cannot say."""
    if bound is not None and (bound.op != "var" or bound.random):
        return False
    if op in ("Converges", "Tends") and not (args and _is_process(args[0])):
        return False
    regions = (arg.bound for arg in args if arg.sort is Sort.REGION)
    if any(member is None or bound is None or member.kind != bound.kind for member in regions):
        return False
    return not name or op == "num" or (op in ("Limit", "Eventually") and name in ("+", "-"))


def _is_process(node: Term) -> bool:
    return node.bound is not None or (node.op in OPERATORS and OPERATORS[node.op].converges)


def described(node: Term) -> str:
    """As "the n by d matrix X" or "the vector u of size d"."""
    sizes = ["?" if size.startswith("?") else size for size in node.shape]
    if node.sort is Sort.MATRIX:
        return f"the {' by '.join(sizes)} matrix {node}"
    return f"the {node.sort} {node}" + (f" of size {sizes[0]}" if any(sizes) else "")


def refusal(op: str, args: tuple[Term, ...], name: str = "") -> str:
    return _cannot_take(op, args, name) + _advice(op, {arg.sort for arg in args})


def _cannot_take(op: str, args: tuple[Term, ...], name: str = "") -> str:
    word = word_of(op) if op in OPERATORS else name or op
    parts = ", ".join(map(described, args)) or "nothing"
    return f"{_SPOKEN.get(op, word)} cannot take {parts}"


def _advice(op: str, sorts: set[Sort]) -> str:
    numeric = (op in RELATIONS or op in ("Abs", "pow", "mul")) and sorts <= set(QUANTITIES)
    if numeric and Sort.MATRIX in sorts:
        hints = {"mul": "their product is written with @", **dict.fromkeys(RELATIONS[:4], "write PSD(B - A)")}
        return f" ({hints[op]})" if op in hints else ""
    if (numeric or op in ("matmul", "Transpose")) and Sort.VECTOR in sorts:
        return " (norm and inner make numbers of vectors)"
    if op in OPERATORS and not sorts.isdisjoint(NUMBERS) and op not in _SPOKEN.keys() - {"matmul"}:
        wanted = [pattern.word for pattern in _signatures(op)[0].arguments if pattern.word in _DECLARED]
        return f" (a {wanted[0].replace('_', ' ')} must be declared)" if wanted else ""
    return ""


_DECLARED = ("vector", "matrix", "finite_set", "distribution")


def _is_integer(op: str, args: tuple[Term, ...]) -> bool:
    """Whether the value is an integer for a reason that can be read off the term."""
    integers = all(arg.sort in (Sort.INTEGER, Sort.FORMULA) for arg in args)
    if op in FUNCTIONS:
        return FUNCTIONS[op].integer == "always" or (FUNCTIONS[op].integer == "arguments" and integers)
    if op == "pow":
        return integers and args[1].value is not None and args[1].value >= 0
    return integers and op in ("add", "mul", "neg", "Piecewise")
