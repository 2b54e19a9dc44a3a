"""Making a faulty point as short and ordinary as it can be."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from symbolic_dkl.core.enclosures.balls import exact, fraction
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.counterexamples.examine import Examiner, Reading
from symbolic_dkl.counterexamples.numbers import TEN, decade, literal, lookalikes, rational, rounded, tower
from symbolic_dkl.counterexamples.probe import Point, Value, as_term

_FAVOURITES = [
    fmpq(ratio) for ratio in ("1", "0", "2", "1/2", "-1", "3", "-2", "4", "1/4", "5", "10", "1/10")
]
_EXPONENTS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 60, 100, 200, 400, 1000, 4000)


def shrinking(
    examiner: Examiner, point: Point, reading: Reading, order: Sequence[Term]
) -> Iterator[tuple[Point, Reading]]:
    """Ever simpler faulty points. A clear violation is never traded for a tie."""
    for turn in range(4):
        before = point
        # At first, a value that follows other variables is left to follow them.
        for x in (x for x in order if turn or not as_term(point[x]).free):
            for value in _simpler(examiner, point, x):
                trial = {**point, x: value}
                found = examiner.read(trial, doubt_ties=not examiner.analytic)
                if found.faulty and (reading.tied or not found.tied):
                    point, reading = trial, found
                    yield point, reading
                    break
        if turn and point is before:
            return


def _cost(value: Value) -> tuple[int, int]:
    if isinstance(value, Term):
        return 1000, len(str(value))
    if value in _FAVOURITES:
        return 0, _FAVOURITES.index(value)
    return len(str(literal(value))) + len(str(value.p).strip("0")) + min(
        abs(decade(value)) // 3, 500
    ), value.height_bits()


def _simpler(examiner: Examiner, point: Point, x: Term) -> Iterator[Value]:
    """Values that are simpler than the value of x, roughly the simplest first."""
    if any(h.op == "==" and x in h.args and point[x] in h.args for h in examiner.claim.given):
        return
    cost, seen = _cost(point[x]), set()
    for value in _alternatives(examiner, point, x):
        if value not in seen and as_term(value).sort.fits(x.sort) and _cost(value) < cost:
            seen.add(value)
            yield value


def _alternatives(examiner: Examiner, point: Point, x: Term) -> Iterator[Value]:
    yield from _FAVOURITES
    number = examiner.value(point, x, (4096, 7))
    if number is None or number == 0:
        return
    value = rational(number)
    sign, large = 1 if number > 0 else -1, abs(number) > 1
    reach = _EXPONENTS[-1] if value is None else abs(decade(value)) + 1
    yield from (sign * TEN ** (n if large else -n) for n in _EXPONENTS if n <= reach)
    if value is None:
        yield from (tower(n, large=large, whole=x.sort is Sort.INTEGER) for n in _EXPONENTS[2:11])
        return
    yield from (rounded(value / n, 1) for n in (4, 2) if large)
    anchor = exact(fraction(value).limit_denominator(12))
    yield anchor
    for digits in (1, 2, 3, 4, 6, 9, 13):
        near, unit = rounded(value, digits), TEN ** (decade(value) - digits + 1)
        yield from (near, near + unit if near < value else near - unit)
    if anchor and (offset := value - anchor):
        yield from (anchor + offset / abs(offset) / TEN**n for n in _EXPONENTS if n <= 1 - decade(offset))
        yield anchor + rounded(offset, 2)
    yield from lookalikes(value)
