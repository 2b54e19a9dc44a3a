"""Where a property of one number starts to hold, and short ways to write a number near there."""

from collections.abc import Callable, Iterator
from math import prod

from flint import fmpq

from symbolic_dkl.core.syntax.terms import Term, make, subterms
from symbolic_dkl.counterexamples.numbers import TEN, literal, lookalikes
from symbolic_dkl.counterexamples.probe import as_term

_DOUBLINGS = (0, 1, 2, 3, 5, 8, 14, 24, 48)
_HALVINGS = 21
_LARGEST_PRODUCT = 200


def crossing(passes: Callable[[fmpq], bool], start: fmpq, stride: fmpq, *, whole: bool) -> fmpq | None:
    """About the first value that passes, going from a failing start in the direction of the stride."""
    near = -1
    for far in _DOUBLINGS:
        if passes(start + stride * 2**far):
            break
        near = far
    else:
        return None
    while far - near > 1:
        middle = (near + far) // 2
        near, far = (near, middle) if passes(start + stride * 2**middle) else (middle, far)
    failing, passing = start + stride * (2**near if near >= 0 else 0), start + stride * 2**far
    for _ in range(far if whole else _HALVINGS):
        if whole and abs(passing - failing) <= 1:
            break
        between = (failing + passing) / 2
        failing, passing = (failing, between) if passes(between) else (between, passing)
    return passing


def exact_forms(value: fmpq) -> Iterator[Term]:
    """Numbers such as 2, 1/4, sqrt(2) and 3*pi that agree with this one to about five digits."""
    for form in map(as_term, lookalikes(value)):
        digits = prod(float(node.name) or 1 for node in subterms(form) if node.op == "num")
        if digits <= _LARGEST_PRODUCT or form.op == "num":
            yield form


def rounded_towards(value: fmpq, direction: int, digits: int) -> fmpq:
    """To this many significant digits, up if the direction is 1 and down if it is -1."""
    if not value:
        return value
    exponent = len(str(abs(value.p))) - len(str(value.q))
    exponent -= abs(value) < TEN**exponent
    unit = TEN ** (exponent - digits + 1)
    return direction * (direction * value / unit).ceil() * unit


def decimal(value: fmpq, direction: int, digits: int) -> Term:
    """The rounded value, as a decimal wherever that is short."""
    number = rounded_towards(value, direction, digits)
    for places in range(1, 13):
        scaled = abs(number) * TEN**places
        if number.q != 1 and scaled.q == 1:
            written = str(scaled.p).rjust(places + 1, "0")
            size = make("num", name=f"{written[:-places]}.{written[-places:]}")
            return -size if number < 0 else size
    return literal(number)
