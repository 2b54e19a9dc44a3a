"""Sums with names. An `order` weights the k-th term by the falling factorial k(k - 1)...(k - order + 1)."""

import math
from fractions import Fraction

from flint import arb, fmpq, fmpz

from symbolic_dkl.core.enclosures.balls import dyadic, exact, fraction, precision
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, ge, gt, le, lt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    PI,
    E,
    Operand,
    Term,
    add,
    bind,
    call,
    fresh,
    mul,
    term,
    var,
)
from symbolic_dkl.core.theorems.sums import convergent

MAX_ORDER = 40


def _index(*others: Term) -> Term:
    return fresh(var("k", Sort.INTEGER), *others)


def _falling(x: Term, order: int) -> Term:
    require(0 <= order <= MAX_ORDER, "the order is out of range")
    return mul(*(x - i if i else x for i in range(order)))


def _sum(premises: tuple[Term, ...], k: Term, body: Term, low: int, high: Operand, value: Term) -> Statement:
    total = bind("Sum", k, body, low, high)
    return Statement(premises, all_of(eq(total, value), *convergent(total)))


def _require_integers(*numbers: Term) -> None:
    require(all(number.sort is Sort.INTEGER for number in numbers), "these are not integers")


@theorem
def binomial_theorem(n: Term, x: Term, y: Term, order: int) -> Statement:
    """The binomial theorem, differentiated or integrated."""
    _require_integers(n)
    k = _index(n, x, y)
    body = call("binomial", n, k) * x**k * y ** (n - k)
    if order == -1:
        value = ((x + y) ** (n + 1) - y ** (n + 1)) / ((n + 1) * x)
        return _sum((ge(n, 0), call("!=", x, 0)), k, body / (k + 1), 0, n, value)
    # If n < order the first factor is 0, so it does not matter that the power may have no value.
    value = _falling(n, order) * x**order * (x + y) ** (n - order)
    return _sum((ge(n, 0),), k, _falling(k, order) * body, 0, n, value)


@theorem
def vandermonde(m: Term, n: Term, r: Term, order: int) -> Statement:
    """Vandermonde's convolution."""
    _require_integers(m, n, r)
    k = _index(m, n, r)
    body = _falling(k, order) * call("binomial", m, k) * call("binomial", n, r - k)
    value = _falling(m, order) * call("binomial", m + n - order, r - order)
    return _sum((ge(m, 0), ge(n, 0)), k, body, 0, r, value)


@theorem
def sauer_bound(n: Term, d: Term) -> Statement:
    """Sauer's bounds on the number of subsets with at most d of n elements."""
    _require_integers(n, d)
    k = _index(n, d)
    total = bind("Sum", k, call("binomial", n, k), 0, d)
    sharp = call("or", lt(d, 1), gt(d, n), lt(total, (E * n / d) ** d))
    bounds = (le(total, bound) for bound in ((n + 1) ** d, n**d + 1, term(2) ** n))
    return Statement((ge(n, 0), ge(d, 0)), all_of(*bounds, sharp))


@theorem
def geometric_series(x: Term, order: int) -> Statement:
    """The geometric series, or a derivative of it."""
    k = _index(x)
    body = _falling(k, order) * x**k
    return _sum(
        (lt(-1, x), lt(x, 1)), k, body, 0, OO, math.factorial(order) * x**order / (1 - x) ** (order + 1)
    )


@theorem
def binomial_series(x: Term, r: Term, order: int) -> Statement:
    """The binomial series with a negative integer exponent."""
    _require_integers(r)
    k = _index(x, r)
    body = _falling(k, order) * call("binomial", k + r, k) * x**k
    value = _falling(r + order, order) * x**order / (1 - x) ** (r + (order + 1))
    return _sum((ge(r, 0), lt(-1, x), lt(x, 1)), k, body, 0, OO, value)


@theorem
def exponential_series(x: Term, order: int) -> Statement:
    """The exponential series, or a derivative of it."""
    k = _index(x)
    return _sum((), k, _falling(k, order) * x**k / call("factorial", k), 0, OO, x**order * call("exp", x))


@theorem
def logarithmic_series(x: Term) -> Statement:
    """The series of the logarithm."""
    k = _index(x)
    return _sum((le(-1, x), lt(x, 1)), k, x**k / k, 1, OO, -call("log", 1 - x))


@theorem
def taylor_series(function: str, x: Term) -> Statement:
    """The Taylor series of a circular or hyperbolic function, or of an inverse."""
    require(function in ("sin", "cos", "sinh", "cosh", "atan", "atanh"), "this series is not known")
    k = _index(x)
    degree = 2 * k if function.startswith("cos") else 2 * k + 1
    power = x**degree if function.endswith("h") else term(-1) ** k * x**degree
    if function == "atanh":
        return _sum((lt(-1, x), lt(x, 1)), k, power / degree, 0, OO, call("log", (1 + x) / (1 - x)) / 2)
    if function == "atan":
        return _sum((le(-1, x), le(x, 1)), k, power / degree, 0, OO, call("atan", x))
    return _sum((), k, power / call("factorial", degree), 0, OO, call(function, x))


@theorem
def fourier_series(x: Term, power: int) -> Statement:
    """The Fourier series of a Bernoulli polynomial: cosines for an even power, and sines for an odd one."""
    require(1 <= power <= MAX_ORDER, "the power is out of range")
    k = _index(x)
    scale = fmpq((-1) ** (power // 2 + 1) * 2 ** (power - 1), math.factorial(power))
    coefficients = (scale * math.comb(power, j) * fmpq.bernoulli(power - j) / 2**j for j in range(power + 1))
    value = call("add", *(fraction(c) * PI ** (power - j) * x**j for j, c in enumerate(coefficients)))
    within = lt if power == 1 else le
    body = call("sin" if power % 2 else "cos", k * x) / k**power
    return _sum((within(0, x), within(x, 2 * PI)), k, body, 1, OO, value)


@theorem
def euler_sum(power: int, odd: int, alternating: int) -> Statement:
    """Euler's sums of the reciprocal powers of the positive integers, or of the odd ones."""
    require(1 <= power <= MAX_ORDER and {odd, alternating} <= {0, 1}, "this sum is not known")
    require(power % 2 == odd * alternating, "this sum has no closed form")
    k = _index()
    if power % 2:
        euler = abs(int(fmpz.euler_number(power - 1)))
        share = fmpq(euler, 2 ** (power + 1) * math.factorial(power - 1))
    else:
        share = abs(fmpq.bernoulli(power)) * 2 ** (power - 1) / math.factorial(power)
        share *= 1 - fmpq(odd + 2 * alternating, 2**power)
    body = (term(-1) ** k if alternating else ONE) / (2 * k + 1 if odd else k + 1) ** power
    return _sum((), k, body, 0, OO, fraction(share) * PI**power)


@theorem
def gauss_digamma(p: int, q: int) -> Statement:
    """Gauss's digamma theorem, as the sum of a difference of two harmonic series."""
    require(0 < p < q <= MAX_ORDER, "this is not a small proper fraction")
    k, share = _index(), term(Fraction(p, q))
    waves = (
        -2 * call("cos", 2 * n * share * PI) * call("log", call("sin", n * PI / q))
        for n in range(1, (q + 1) // 2)
    )
    value = add(call("log", 2 * q), PI * call("cos", share * PI) / (2 * call("sin", share * PI)), *waves)
    return _sum((), k, 1 / (k + share) - 1 / (k + 1), 0, OO, value)


@theorem
def cotangent_series(square: Term) -> Statement:
    """The partial fractions of the hyperbolic cotangent."""
    k, angle = _index(square), PI * call("sqrt", square)
    value = (angle / call("tanh", angle) - 1) / (2 * square)
    return _sum((gt(square, 0),), k, 1 / (k**2 + square), 1, OO, value)


@theorem
def hurwitz_zeta(power: Term, offset: Term, last: Term, bits: int) -> Statement:
    """A sum of reciprocal powers is enclosed through Hurwitz's zeta function, or the digamma function."""
    s, a = power.value, offset.value
    require(s is not None and a is not None and abs(s) <= 1000 and a > 0, "these are not suitable numbers")
    assert s is not None and a is not None
    require(
        s > 1 if last is OO else last.value is not None and last.sort is Sort.INTEGER, "there is no such sum"
    )
    require(16 <= bits <= 4096 and (last.value or 0) >= 0, "the precision or the range is out of bounds")
    with precision(bits):
        starts = [arb(exact(a))] if last.value is None else [arb(exact(a)), arb(exact(a + last.value + 1))]
        tails = [-start.digamma() if s == 1 else arb(exact(s)).zeta(start) for start in starts]
        ball = tails[0] - sum(tails[1:], arb(0))
        low, high = (dyadic(end) if end.is_finite() else None for end in (ball.lower(), ball.upper()))
    require(low is not None and high is not None, "Arb gives no enclosure")
    assert low is not None and high is not None
    k = _index()
    total = bind("Sum", k, ONE / (k + offset) ** power, 0, last)
    conclusion = all_of(le(fraction(low), total), le(total, fraction(high)), *convergent(total))
    return Statement((), conclusion, ("arb",))
