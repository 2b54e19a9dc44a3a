"""Whether g rises on all of [-1, 1]. Every valid kernel rises on [0, 1]."""

from collections.abc import Callable
from dataclasses import dataclass

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.spec import Layer, Product, Repeat, Scaled, Spec, Stack, Sum
from symbolic_dkl.kernels.validity.facts import compared

# These keep the sign of s; the others but `polynomial` are never negative.
_ODD = ("linear", "skip", "normalize", "erf")


@dataclass(frozen=True)
class _Shape:
    """What is known of a kernel that does not decrease in t."""

    nonnegative: bool
    # Whether its diagonal is known to be at most 1.
    small: bool


def rises_everywhere(spec: Spec, accepts: Callable[[Term], bool]) -> bool:
    """For a spec within the closure rules. False means only that it was not shown."""
    return _after(spec, _Shape(nonnegative=False, small=True), accepts) is not None


def _after(spec: Spec, shape: _Shape, accepts: Callable[[Term], bool]) -> _Shape | None:
    match spec:
        case Layer("polynomial", (degree, offset)):
            constant = degree.value == 0
            if constant or shape.nonnegative or (shape.small and accepts(compared(offset, ">=", 1))):
                return _Shape(nonnegative=True, small=constant)
            return _Shape(False, False) if degree.value is not None and degree.value % 2 else None
        case Layer("gelu"):
            # It dips below 0, and so falls where inputs are nearly opposite.
            return None
        case Layer(name):
            small = shape.small if name in ("linear", "skip") else name not in ("exponential", "arccos")
            return _Shape(shape.nonnegative or name not in _ODD, small)
        case Scaled(_, inner):
            found = _after(inner, shape, accepts)
            return found and _Shape(found.nonnegative, False)
        case Sum(parts) | Product(parts):
            shapes = [found for part in parts if (found := _after(part, shape, accepts))]
            nonnegative = all(found.nonnegative for found in shapes)
            rises = len(shapes) == len(parts) and (nonnegative or isinstance(spec, Sum))
            return _Shape(nonnegative, False) if rises else None
        case Stack(parts):
            current: _Shape | None = shape
            for part in parts:
                current = current and _after(part, current, accepts)
            return current
        case Repeat(inner):
            # What holds of the input and is kept by one repeat holds at every depth.
            kept = _Shape(shape.nonnegative, False)
            return kept if _after(inner, kept, accepts) else None
    return None
