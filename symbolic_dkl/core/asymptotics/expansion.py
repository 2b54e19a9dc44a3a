"""The asymptotic series of a term, as its variable approaches a point from one side."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from math import factorial

from symbolic_dkl.core.asymptotics.series import (
    BOUNDED,
    NOTHING,
    Arithmetic,
    Coefficient,
    Series,
    Terms,
    TooCoarse,
    Undecided,
    constant,
    logarithm,
    power_of_x,
    size,
)
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.meaning import instance, settled
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.definitions import AT_SINGULARITY, DEFINITIONS
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import SIGNS, all_of, ge, gt, is_integer, le, lt, ne, negation
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import FALSE, OO, PI, TRUE, Term, call, infinity, make, term, var

# For u that tends to oo, and to -oo, with w bounded (DLMF 7.12.1 and 5.11.1).
_AT_INFINITY = {
    ("atan", 1): "pi/2 - atan(1/u)",
    ("atan", -1): "-atan(-u)",
    ("erf", 1): "1 - erfc(u)",
    ("erf", -1): "-erf(-u)",
    ("erfc", 1): "exp(-u**2)/(sqrt(pi)*u)*(1 - 1/(2*u**2) + 3/(4*u**4) + w/u**6)",
    ("erfc", -1): "2 - erfc(-u)",
    ("gamma", 1): "sqrt(2*pi)*exp((u - 1/2)*log(u) - u + 1/(12*u) - 1/(360*u**3) + w/u**5)",
}
_DEEPEST_POLE = -20


def sides(binder: Term) -> tuple[int, ...]:
    """The sides from which a Limit or Eventually looks: 1 from above, -1 from below."""
    require(binder.op in ("Limit", "Eventually") and binder.bound, f"{binder} is not a limit")
    if end := infinity(binder.args[1]):
        return (-end,)
    require(binder.bound and binder.bound.sort is Sort.REAL, "an integer cannot approach a finite point")
    return {"+": (1,), "-": (-1,), "": (1, -1)}[binder.name]


def approaching(arithmetic: Arithmetic, binder: Term, side: int) -> Expansion:
    """Expansions in which the binder's variable is X, -X, or its point plus or minus 1/X."""
    assert binder.bound is not None
    point = binder.args[1]
    if end := infinity(point):
        path = Series(((power_of_x(1), Fraction(end)),))
    else:
        path = Series((*constant(arithmetic.tidy(point)).terms, (power_of_x(-1), Fraction(side))))
    return Expansion(arithmetic, {binder.bound: path}, whole=binder.bound.sort is Sort.INTEGER)


class Expansion:
    """Series for terms, given series for their variables. `whole` says that X takes only integer values."""

    def __init__(self, arithmetic: Arithmetic, variables: dict[Term, Series], *, whole: bool) -> None:
        self.arithmetic, self.whole = arithmetic, whole
        self.variables, self.known = frozenset(variables), dict(variables)

    def limit(self, node: Term) -> Term:
        """What the term tends to: a finite value, `oo` or `-oo`."""
        series = self.of(node)
        large, level, _ = self.arithmetic.split(series)
        if sign := self.arithmetic.eventual_sign(Series(large)):
            return OO if sign > 0 else -OO
        if not self.arithmetic.is_small(series.error):
            raise TooCoarse("the error does not tend to 0")
        require(not infinity(term(level)), "oo is not a number")
        return term(level)

    def holds(self, formula: Term) -> bool:
        """Whether the formula ends up true for good, or false for good. Refuses if neither is shown."""
        if formula.free.isdisjoint(self.variables):
            return self.decide(formula)
        if formula.op in ("and", "or"):
            return self.connective(formula.args, decisive=formula.op == "or")
        if formula.op == "not":
            return not self.holds(formula.args[0])
        require(formula.op in RELATIONS, f"{formula.op} has no expansion")
        gap = self.arithmetic.stripped(self.of(formula.args[0] - formula.args[1]))
        if formula.op in ("==", "!="):
            return (gap == NOTHING) == (formula.op == "==")
        return self.arithmetic.eventual_sign(gap) in SIGNS[formula.op]

    def decide(self, condition: Term) -> bool:
        condition = settled(condition)
        if condition is TRUE or (condition is not FALSE and self.arithmetic.ask(condition)):
            return True
        if condition is FALSE or self.arithmetic.ask(negation(condition)):
            return False
        raise Undecided(condition)

    def connective(self, parts: tuple[Term, ...], *, decisive: bool) -> bool:
        obstacles = []
        for part in parts:
            try:
                if self.holds(part) == decisive:
                    return decisive
            except Refused as obstacle:
                obstacles.append(obstacle)
        if obstacles:
            raise obstacles[0]
        return not decisive

    def of(self, node: Term) -> Series:
        if node not in self.known:
            self.known[node] = self.compute(node)
        return self.known[node]

    def formula(self, source: str, u: Series) -> Series:
        inner = Expansion(self.arithmetic, {var("u"): u, var("w"): BOUNDED}, whole=self.whole)
        return inner.of(template(source))

    def compute(self, node: Term) -> Series:
        arithmetic, args = self.arithmetic, node.args
        require(node.sort.fits(Sort.REAL), "only numbers have expansions")
        if node.free.isdisjoint(self.variables):
            return constant(arithmetic.tidy(node))
        match node.op:
            case "add":
                return arithmetic.sum(*map(self.of, args))
            case "neg":
                return arithmetic.negated(self.of(args[0]))
            case "mul":
                return reduce(arithmetic.product, map(self.of, args))
            case "div":
                inverse = arithmetic.power(self.of(args[1]), Fraction(-1), integer=True)
                return arithmetic.product(self.of(args[0]), inverse)
            case "pow":
                return (self.fixed_power if args[1].free.isdisjoint(self.variables) else self.power)(*args)
            case "Piecewise":
                branches = zip(args[::2], (*args[1::2], TRUE), strict=True)
                return self.of(next(value for value, condition in branches if self.holds(condition)))
            case "Min" | "Max":
                return self.extreme(node)
            case "floor" | "ceiling":
                return self.floor(args[0]) if node.op == "floor" else self.of(-call("floor", -args[0]))
            case "binomial":
                n, k = args
                proper = all_of(is_integer(n), is_integer(k), ge(k, 0), le(k, n))
                require(self.holds(proper), "the binomial coefficient is not a quotient of factorials")
                return self.of(instance("factorial(u)/(factorial(v)*factorial(u - v))", n, k))
            case "log" if args[0].op == "exp":
                return self.of(args[0].args[0])
        require(node.op in FUNCTIONS, f"{node.name or node.op} has no expansion")
        return self.function(node.op, self.of(args[0]))

    def extreme(self, node: Term) -> Series:
        first, rest = node.args[0], make(node.op, node.args[1:]) if node.args[2:] else node.args[1]
        try:
            return self.of(first if self.holds(ge(first, rest)) == (node.op == "Max") else rest)
        except TooCoarse:
            distance = call("Abs", first - rest)
            return self.of((first + rest + (distance if node.op == "Max" else -distance)) / 2)

    def fixed_power(self, base: Term, exponent: Term) -> Series:
        arithmetic, series, value = self.arithmetic, self.of(base), self.arithmetic.tidy(exponent)
        if isinstance(value, Fraction) and value.denominator == 1 and 0 <= value <= 12:
            return reduce(arithmetic.product, [series] * value.numerator, constant(Fraction(1)))
        integer = term(value).sort is Sort.INTEGER or exponent.sort is Sort.INTEGER
        if not series.terms and series.error is not None and (integer or base.op == "Abs"):
            if arithmetic.sign(value) > 0:
                return Series(error=arithmetic.raised(series.error, value))
        elif arithmetic.stripped(series) == NOTHING and arithmetic.sign(value) > 0:
            return NOTHING
        return arithmetic.power(series, value, integer=integer)

    def power(self, base: Term, exponent: Term) -> Series:
        if exponent.sort is Sort.INTEGER and base.free.isdisjoint(self.variables):
            ask = self.arithmetic.ask
            if not ask(ne(base, 0)) and ask(lt(call("Abs", base), 1)) and self.holds(gt(exponent, 0)):
                # y <= exp(y - 1) serves for a base of any sign, and for zero.
                bound = call("exp", (call("Abs", base) - 1) * exponent)
                return self.arithmetic.product(BOUNDED, self.of(bound))
        sign = self.arithmetic.eventual_sign(self.of(base))
        if sign > 0:
            return self.of(call("exp", exponent * call("log", base)))
        if sign < 0 and exponent.sort is Sort.INTEGER:
            return self.of(call("cos", PI * exponent) * (-base) ** exponent)
        require(sign == 0 and self.holds(gt(exponent, 0)), "the power is undefined")
        return NOTHING

    def is_whole(self, large: Terms, unit: Coefficient) -> bool:
        """Whether these growing terms always add up to an integer multiple of the unit."""
        for scale, value in large:
            parts = logarithm(scale)
            if not self.whole or len(parts) != 1 or self.arithmetic.compare(parts[0][0], 1) != 0:
                return False
            if any(
                term(n).sort is not Sort.INTEGER for n in (parts[0][1], self.arithmetic.tidy(value / unit))
            ):
                return False
        return True

    def floor(self, node: Term) -> Series:
        arithmetic, series = self.arithmetic, self.of(node)
        if node.sort is Sort.INTEGER:
            return series
        large, level, small = arithmetic.split(series)
        if not (self.is_whole(large, Fraction(1)) and arithmetic.is_small(series.error)):
            return arithmetic.sum(series, BOUNDED)
        if not self.decide(is_integer(term(level))):
            level = call("floor", level)
        elif arithmetic.eventual_sign(small) < 0:
            level -= 1
        return arithmetic.sum(Series(large), constant(level))

    def function(self, op: str, u: Series) -> Series:
        arithmetic = self.arithmetic
        if op in DEFINITIONS:
            return self.formula(DEFINITIONS[op], u)
        if op in ("exp", "log"):
            return arithmetic.exp(u) if op == "exp" else arithmetic.log(u)
        if op == "Abs":
            return self.absolute(u)
        if op in ("sin", "cos"):
            return self.wave(op, u)
        require(op not in (FUNCTIONS[op].derivative or ""), f"{op} has no expansion")
        large, level, small = arithmetic.split(u)
        if sign := arithmetic.eventual_sign(Series(large)):
            require((op, sign) in _AT_INFINITY, f"{op} has no expansion at infinity")
            return self.formula(_AT_INFINITY[op, sign], u)
        if not arithmetic.is_small(u.error):
            if op in ("atan", "erf", "erfc"):
                return BOUNDED
            raise TooCoarse(f"the argument of {op} has no limit")
        if self.decide(instance(FUNCTIONS[op].smooth, term(level))):
            return arithmetic.taylor(self.taylor_coefficients(op, level), small)
        reachable = op != "gamma" or (isinstance(level, Fraction) and level > _DEEPEST_POLE)
        require(op in AT_SINGULARITY and reachable, f"{op} has no expansion at this point")
        return self.formula(AT_SINGULARITY[op], u)

    def taylor_coefficients(self, op: str, centre: Coefficient) -> list[Coefficient]:
        """Of a function that is analytic at the centre: its derivative's series, integrated term by term."""
        arithmetic = self.arithmetic
        found = [arithmetic.tidy(call(op, centre))]
        if (derivative := FUNCTIONS[op].derivative) is None:
            return found
        slope = self.formula(derivative, Series((*constant(centre).terms, (power_of_x(-1), Fraction(1)))))
        for k in range(arithmetic.order):
            if slope.error is not None and arithmetic.compare(power_of_x(-k), slope.error) <= 0:
                break
            values = (value for scale, value in slope.terms if arithmetic.compare(scale, power_of_x(-k)) == 0)
            found.append(arithmetic.tidy(next(values, Fraction(0)) / (k + 1)))
        return found

    def absolute(self, u: Series) -> Series:
        if not u.terms:
            return u
        if u.error is None and len(u.terms) == 1:
            return self.arithmetic.series([(size(u), call("Abs", u.terms[0][1]))], [])
        return u if self.arithmetic.eventual_sign(u) >= 0 else self.arithmetic.negated(u)

    def wave(self, op: str, u: Series) -> Series:
        arithmetic = self.arithmetic
        large, level, small = arithmetic.split(u)
        if not (arithmetic.is_small(u.error) and self.is_whole(large, PI)):
            return BOUNDED
        sine, cosine = call("sin", level), call("cos", level)
        cycle = (sine, cosine, -sine, -cosine)
        derivatives = (cycle[(k + (op == "cos")) % 4] for k in range(arithmetic.order + 1))
        coefficients = [arithmetic.tidy(arithmetic.tidy(d) / factorial(k)) for k, d in enumerate(derivatives)]
        series = arithmetic.taylor(coefficients, small)
        # An odd number of half turns changes the sign.
        return series if self.is_whole(large, 2 * PI) else arithmetic.product(BOUNDED, series)
