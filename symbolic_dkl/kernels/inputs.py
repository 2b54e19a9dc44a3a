"""Python's and SymPy's numbers as exact terms."""

import math
import numbers
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import parse, template
from symbolic_dkl.core.syntax.terms import Term, substitute, term, var

# What SymPy may assume of a symbol x.
_ASSUMPTIONS = {
    "positive": "x > 0",
    "negative": "x < 0",
    "nonnegative": "x >= 0",
    "nonpositive": "x <= 0",
    "nonzero": "x != 0",
    "integer": "floor(x) == x",
}


def exact_term(value: Any) -> Term:
    """A parameter. A float means the decimal that it prints as, so 0.1 is 1/10."""
    if isinstance(value, Term):
        return value
    if isinstance(value, str):
        return parse(value)
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return term(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        if not math.isfinite(value):
            raise ClaimError(f"expected a finite number, not {value}")
        return term(Fraction(str(value)))
    if not hasattr(value, "free_symbols"):
        raise ClaimError(f"expected a number, a SymPy expression or text, not {value!r}")
    from symbolic_dkl.language.sympy_terms import from_sympy

    result = from_sympy(value)
    for symbol in result.free:
        if parse(symbol.name) is not var(symbol.name):
            raise ClaimError(f"{symbol.name} cannot name a parameter")
    # A name is one parameter, whatever SymPy assumes of it.
    return from_sympy(value, {symbol.name: var(symbol.name) for symbol in result.free})


def assumed(*values: Any) -> tuple[Term, ...]:
    """What SymPy assumes of the symbols in these values, as hypotheses."""
    found = {symbol for value in values for symbol in getattr(value, "free_symbols", ())}
    return tuple(
        substitute(template(relation), {var("x"): exact_term(symbol)})
        for symbol in sorted(found, key=str)
        for name, relation in _ASSUMPTIONS.items()
        if getattr(symbol, f"is_{name}")
    )


def coordinates(point: Iterable[Any], name: str) -> list[Fraction]:
    """A vector. A float means its exact binary value, as it does in a Gram matrix."""
    if isinstance(point, str) or not isinstance(point, Iterable):
        raise ClaimError(f"{name} must be a list of coordinates, not {point!r}")
    found = [_coordinate(entry, f"{name}[{i}]") for i, entry in enumerate(point)]
    if not found:
        raise ClaimError(f"{name} has no coordinates")
    return found


def _coordinate(entry: Any, place: str) -> Fraction:
    is_float = isinstance(entry, numbers.Real) and not isinstance(entry, numbers.Rational)
    if is_float and hasattr(entry, "as_integer_ratio") and math.isfinite(entry):
        return Fraction(*entry.as_integer_ratio())
    try:
        value = exact_term(entry).value
    except ClaimError as error:
        raise ClaimError(f"{place}: {error}") from None
    if value is None:
        raise ClaimError(f"{place} must be a rational number, not {entry}")
    return value
