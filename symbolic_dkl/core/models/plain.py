"""Terms about plain numbers, built so that each stays undefined where one of its parts is."""

from collections.abc import Iterable, Mapping, Sequence

from symbolic_dkl.core.semantics.meaning import defined, settled
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import FALSE, ONE, TRUE, ZERO, Term, call, infinity, make, order, term

# The coordinates of a vector, or of a matrix by rows; a number or a formula is a tuple of one. Likewise the
# members of a finite set, the atoms of a distribution, and for a sigma-algebra whether each two outcomes
# share a cell. A value is defined where all of its parts are.
Value = tuple[Term, ...]
Scope = Mapping[Term, Value]
UNDEFINED = ONE / 0


def fold(op: str, parts: Sequence[Term]) -> Term:
    if parts[1:]:
        return call(op, *parts)
    # Alone on one side of a relation, `oo` or a limit could be compared with `oo`; as a term it cannot.
    return call("add", ZERO, parts[0]) if infinity(parts[0]) or parts[0].bound is not None else parts[0]


def squares(coordinates: Value) -> Term:
    return fold("add", [a**2 for a in coordinates])


def each(formulas: Sequence[Term]) -> Term:
    """A conjunction that needs every part to be defined, which `and` does not once a part is false."""
    parts = tuple(dict.fromkeys(formulas))
    if len(parts) < 2:
        return parts[0] if parts else TRUE
    guards = (call("or", part, call("not", part)) for part in parts if defined(part) is not TRUE)
    return make("and", (*guards, *parts))


def every(formulas: Iterable[Term]) -> Term:
    """As `each`, without what rational arithmetic decides."""
    parts = [settled(f) if defined(f) is TRUE else f for f in formulas]
    if FALSE in parts and all(defined(part) is TRUE for part in parts):
        return FALSE
    return each([part for part in parts if part is not TRUE])


def equal(left: Value, right: Value) -> Term:
    pairs = zip(left, right, strict=True)
    return every(eq(a, b) for a, b in pairs if a is not b or defined(a) is not TRUE)


def short(value: Term) -> Term:
    return value if value.value is None else term(value.value)


def total(parts: Iterable[Term]) -> Term:
    return short(fold("add", [part for part in parts if part.value != 0] or [ZERO]))


def product(*factors: Term) -> Term:
    if any(factor.value == 0 for factor in factors) and all(defined(factor) is TRUE for factor in factors):
        return ZERO
    # In one order, so that what is symmetric is seen to be.
    return short(fold("mul", sorted((factor for factor in factors if factor.value != 1), key=order) or [ONE]))


def dot(left: Iterable[Term], right: Iterable[Term]) -> Term:
    return total(product(a, b) for a, b in zip(left, right, strict=True))


def difference(left: Value, right: Value) -> Value:
    return tuple(total((a, -b)) for a, b in zip(left, right, strict=True))


def either(value: Term, condition: Term, otherwise: Term) -> Term:
    if condition is TRUE or condition is FALSE:
        return value if condition is TRUE else otherwise
    return call("Piecewise", value, condition, otherwise)


def needing(result: Term, parts: Iterable[Term]) -> Term:
    """The number or the formula, with no value where one of the numbers has none."""
    partial = [part for part in dict.fromkeys(parts) if defined(part) is not TRUE]
    if result.is_number:
        return fold("add", [result, *(ZERO * part for part in partial)])
    return each([result, *(eq(ZERO * part, 0) for part in partial)])
