"""Short ways to write numbers, and short numbers near a given one."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, dyadic, exact, fraction, precision
from symbolic_dkl.core.syntax.terms import PI, E, Term, call, make, substitute, term
from symbolic_dkl.counterexamples.probe import Point, Value, as_term
from symbolic_dkl.numerics.solving import folded

TEN = fmpq(10)


def decade(value: fmpq) -> int:
    """About log10 of the size of a number that is not 0."""
    return int(value.p.bit_length() - value.q.bit_length()) * 30103 // 100_000


def rounded(value: fmpq, digits: int) -> fmpq:
    """To about this many significant digits."""
    unit = TEN ** (decade(value) - digits + 1) if value else TEN
    return (value / unit + fmpq(1, 2)).floor() * unit


def rational(value: Number | None) -> fmpq | None:
    """A rational near the value, unless it would be too long to work with."""
    near = dyadic(value) if isinstance(value, arb) else value
    return near if near is not None and near.height_bits() < 20_000 else None


def tower(exponent: int, *, large: bool, whole: bool) -> Term:
    """exp(10**exponent), its ceiling or its reciprocal: too long for a literal."""
    power = call("exp", term(10) ** exponent if large else -(term(10) ** exponent))
    return call("ceiling", power) if whole else power


def literal(value: fmpq) -> Term:
    """The number as a person would write it: `3/4`, `2.718`, `3*10**40`, `1 - 1/10**30`."""
    if value.height_bits() < 10:
        return as_term(value)
    forms = [_scientific(value), as_term(value)]
    anchor = exact(fraction(value).limit_denominator(12))
    if anchor and 0 < abs(value - anchor) < fmpq(1, 10**6):
        offset = _scientific(abs(value - anchor))
        forms.append(as_term(anchor) + (offset if value > anchor else -offset))
    if value.height_bits() > 17 and abs(value) > 1 and value.q == 1:
        anchor = rounded(value, 3)
        offset = as_term(abs(value - anchor))
        forms.append(_scientific(anchor) + (offset if value > anchor else -offset))
    return min(forms, key=lambda form: len(str(form)))


def _scientific(value: fmpq) -> Term:
    places = int(value.q.bit_length())
    scaled = abs(value) * TEN**places
    if scaled.q != 1:
        return as_term(value)
    written = str(scaled.p)
    digits = written.rstrip("0")
    exponent = len(written) - len(digits) - places
    mantissa = make("num", name=digits)
    if 0 <= exponent < 5:
        return as_term(value)
    if 0 < -exponent < len(digits) + 3:
        padded = digits.rjust(1 - exponent, "0")
        decimal = make("num", name=f"{padded[:exponent]}.{padded[exponent:]}")
        return -decimal if value < 0 else decimal
    mantissa, power = -mantissa if value < 0 else mantissa, term(10) ** int(abs(exponent))
    return mantissa / power if exponent < 0 else power if mantissa.value == 1 else mantissa * power


def closed(point: Point) -> dict[Term, Term]:
    """Each value as a term without names, with nothing simplified but whole values that are rational."""
    done: dict[Term, Term] = {}

    def close(variable: Term) -> Term:
        if variable not in done:
            value = point[variable]
            if isinstance(value, Term):
                value = substitute(value, {other: close(other) for other in value.free})
                if value.free or (number := _exactly(value)) is None:
                    done[variable] = value
                    return value
                value = number
            done[variable] = literal(value)
        return done[variable]

    return {variable: close(variable) for variable in point}


def _exactly(node: Term) -> fmpq | None:
    with precision(640):
        try:
            value = Evaluator({}, [200]).value(node)
        except NoValue:
            return None
    return value if isinstance(value, fmpq) and value.height_bits() < 20_000 else None


def tidied(node: Term) -> Term:
    """An equal closed term with its rational parts worked out."""
    if (number := _exactly(node)) is not None:
        return literal(number)
    if node.bound is not None or node.op == "Piecewise":
        return node
    if node.op == "exp" and node.args[0].value == 1:
        return E
    return folded(node.with_args(map(tidied, node.args)))


def lookalikes(value: fmpq) -> Iterator[Value]:
    """Short exact numbers that agree with this one to about five digits."""
    if not -8 < decade(value) < 8:
        yield from (fmpq(0), rounded(value, 2))
        return
    with precision(64):
        size, sign = arb(abs(value)), 1 if value > 0 else -1
        images = (
            size,
            size / arb.pi(),
            size**2,
            size.log(),
            size / arb.const_e(),
            size * arb.const_e(),
            size.exp(),
        )
        guesses = [_short_ratio(float(image)) for image in (*images, size**3)]
    for index, guess in enumerate(guesses):
        if guess is not None:
            q = term(guess)
            form = (
                q,
                q * PI,
                call("sqrt", q),
                call("exp", q),
                q * E,
                q / E,
                call("log", q),
                q ** Fraction(1, 3),
            )[index]
            yield sign * exact(guess) if index == 0 else tidied(form if sign > 0 else -form)


def _short_ratio(number: float) -> Fraction | None:
    if not abs(number) < 1e8:
        return None
    ratio = Fraction(number).limit_denominator(1000 if abs(number) < 1 else 60)
    return ratio if abs(ratio - number) <= min(abs(number), 1) / 10**5 else None
