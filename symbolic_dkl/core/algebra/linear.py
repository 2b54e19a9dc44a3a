"""Vectors as linear combinations of those that are not sums, multiples or quotients."""

from collections.abc import Callable, Iterator

from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, add, canonical, infinity, mul

# Pairs of a number and a vector.
Parts = tuple[tuple[Term, Term], ...]


def times(*factors: Term) -> Term:
    require(not any(map(infinity, factors)), "oo is not a number")
    return mul(*(factor for factor in factors if factor is not ONE))


def combined(parts: Parts) -> Term:
    well_sorted = all(c.sort.fits(Sort.REAL) and v.sort is Sort.VECTOR for c, v in parts)
    require(parts and well_sorted, "these are not multiples of vectors")
    return add(*(times(c, v) for c, v in parts))


def coefficients(vector: Term, is_nonzero: Callable[[Term], bool]) -> Parts:
    """The vector as a combination. A quotient stays whole unless its divisor is granted to be non-zero."""
    require(vector.sort is Sort.VECTOR, f"{vector} is not a vector")

    def walk(node: Term, weight: Term) -> Iterator[tuple[Term, Term]]:
        match node.op, node.args:
            case "add", parts:
                for part in parts:
                    yield from walk(part, weight)
            case "neg", (part,):
                yield from walk(part, -weight)
            case "mul", factors:
                (part,) = (factor for factor in factors if factor.sort is Sort.VECTOR)
                yield from walk(part, times(weight, *(factor for factor in factors if factor is not part)))
            case "div", (part, divisor) if not infinity(divisor) and (divisor.value or is_nonzero(divisor)):
                yield from walk(part, weight / divisor)
            case _:
                yield weight, node

    alike: dict[Term, list[tuple[Term, Term]]] = {}
    for weight, part in walk(vector, ONE):
        alike.setdefault(canonical(part), []).append((weight, part))
    return tuple((add(*(weight for weight, _ in found)), found[0][1]) for found in alike.values())
