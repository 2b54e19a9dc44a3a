"""The expansion of a term, which exists only if the term is defined on the whole neighbourhood."""

import math
from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, exact
from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.expansions.arithmetic import Arithmetic, Expansion
from symbolic_dkl.core.expansions.constants import Coefficient, U, V, enclosure, term_of, upper
from symbolic_dkl.core.expansions.monomials import LOG, LOG_LOG, Scale
from symbolic_dkl.core.syntax.definitions import AT_SINGULARITY, DEFINITIONS
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, call, infinity

_DEFINITIONS = {
    **DEFINITIONS,
    **{op: AT_SINGULARITY[op] for op in ("asin", "acos")},
    "erfc": "1 - erf(u)",
    "ceiling": "-floor(-u)",
}
# For u > 0, with some v in [0, 1]: the series of gamma and erfc err by part of the first term left out
# (DLMF 5.11(ii) and 7.12(i)).
_FOR_LARGE = {
    "atan": "pi/2 - atan(1/u)",
    "gamma": "sqrt(2*pi)*exp((u - 1/2)*log(u) - u + 1/(12*u) - 1/(360*u**3) + 1/(1260*u**5) - v/(1680*u**7))",
    "erf": "1 - exp(-u**2)/(u*sqrt(pi))*(1 - 1/(2*u**2) + 3/(4*u**4) - 15/(8*u**6) + 105*v/(16*u**8))",
    "floor": "u - v",
}
_BINOMIAL = "gamma(u + 1)/(gamma(v + 1)*gamma(u - v + 1))"


class Expander(Arithmetic):
    """Expands in x on one side (1 or -1) of a point, or at it (0). Other variables lie in their ranges."""

    def __init__(self, x: Term, point: Term, side: int, radius: fmpq, length: int, others: Ranges) -> None:
        super().__init__(radius, length)
        self.x, self.others = x, others
        if infinity(point):
            position = [(self.monomials.exp({LOG: fmpq(1)}), fmpq(infinity(point)))]
        else:
            step = self.monomials.exp({LOG: fmpq(-1)}), fmpq(side)
            position = self.gather([(self.one, self.constants.value(point)), step])
        self.known: dict[Term, Expansion] = {x: position}

    def holds(self, formula: Term) -> bool:
        """The truth value that a formula has throughout."""
        op, args = formula.op, formula.args
        if op in ("and", "True", "or", "False"):
            return (all if op in ("and", "True") else any)(map(self.holds, args))
        if op not in SIGNS or not args[0].is_number:
            raise NoValue
        return self.sign(self.minus(*map(self.of, args))) in SIGNS[op]

    def of(self, node: Term) -> Expansion:
        if node not in self.known:
            if not node.free:
                self.known[node] = self.constant(self.constants.value(node))
            elif self.x not in node.free:
                self.known[node] = self.parameter(node)
            elif node.op == "Piecewise":
                pieces = zip(node.args[::2], node.args[1::2], strict=False)
                self.known[node] = self.of(next((v for v, when in pieces if self.holds(when)), node.args[-1]))
            else:
                self.known[node] = self.compute(node, self.of)
        return self.known[node]

    def parameter(self, node: Term) -> Expansion:
        low, high, *_ = self.others.of(node)
        if isinstance(low, float) or isinstance(high, float):
            raise NoValue
        return self.constant(exact(low) if low == high else arb(exact(low)).union(arb(exact(high))))

    def formula(self, source: str, u: Expansion, v: Expansion | None = None) -> Expansion:
        """Claim text at an expansion for u. By default v is some number in [0, 1]."""
        known = {U: u, V: self.constant(arb(0).union(arb(1))) if v is None else v}

        def of(node: Term) -> Expansion:
            if node not in known:
                known[node] = self.compute(node, of) if node.free else self.of(node)
            return known[node]

        return of(template(source))

    def compute(self, node: Term, of: Callable[[Term], Expansion]) -> Expansion:
        if node.bound is not None or any(arg.sort not in (Sort.REAL, Sort.INTEGER) for arg in node.args):
            raise NoValue
        u, *rest = map(of, node.args)
        match node.op:
            case "add":
                return self.plus(u, *rest)
            case "mul":
                return reduce(self.times, rest, u)
            case "neg":
                return self.scaled(u, fmpq(-1))
            case "div":
                return self.times(u, self.power(rest[0], fmpq(-1)))
            case "pow":
                large, c, small = self.split(rest[0])
                if large or small or isinstance(c, arb):
                    return self.exp(self.times(rest[0], self.log(u)))
                return self.power(u, c)
            case "Abs":
                return self.scaled(u, fmpq(self.sign(u)))
            case "Min" | "Max":
                better = 1 if node.op == "Max" else -1
                return reduce(lambda a, b: b if self.sign(self.minus(b, a)) == better else a, rest, u)
            case "binomial" if all(arg.sort is Sort.INTEGER for arg in node.args):
                if min(self.sign(rest[0]), self.sign(self.minus(u, rest[0]))) >= 0:
                    return self.formula(_BINOMIAL, u, rest[0])
            case "exp":
                return self.exp(u)
            case "log":
                return self.log(u)
            case op if op in _DEFINITIONS:
                return self.formula(_DEFINITIONS[op], u)
            case "sin" | "cos" | "atan" | "erf" | "gamma" | "floor":
                large, c, small = self.split(u)
                return self.at_large(node.op, u) if large else self.at_finite(node.op, u, c, small)
        raise NoValue

    def power(self, u: Expansion, exponent: Coefficient) -> Expansion:
        if isinstance(exponent, fmpq) and exponent.q == 1 and 0 <= exponent <= 64:
            result = self.constant(fmpq(1))
            for bit in f"{int(exponent.p):b}":
                result = self.times(result, result)
                result = self.times(result, u) if bit == "1" else result
            return result
        if not u and enclosure(exponent) > 0:
            return []
        monomial, c, h = self.relative(u)
        first: list[Coefficient] = [fmpq(1)]
        for j in range(self.length if h else 0):
            first.append(first[-1] * (exponent + fmpq(-j)) * fmpq(1, j + 1))
        # With 1 + h positive, the power of c has the domain that the power of u has.
        if not self.values(h, self.one) > -1:
            raise NoValue
        factor = self.monomials.power(monomial, exponent), self.constants.power(c, exponent)
        return self.times(self.series(U ** term_of(exponent), fmpq(1), h, first), [factor])

    def exp(self, u: Expansion) -> Expansion:
        large, c, small = self.split(u)
        factor = self.constants.value(call("exp", U), c)
        logarithm: dict[Scale, Coefficient] = {}
        for monomial, weight in large:
            if isinstance(weight, arb):
                weight, factor = upper(weight), arb(0).union(arb(1))
            scale = self.monomials.as_scale(monomial)
            logarithm[scale] = logarithm.get(scale, fmpq(0)) + weight
        first = [fmpq(1, math.factorial(j)) for j in range(self.length + 1)]
        series = self.series(call("exp", U), fmpq(0), small, first)
        return self.times(series, [(self.monomials.exp(logarithm), factor)])

    def log(self, u: Expansion) -> Expansion:
        monomial, c, h = self.relative(u)
        terms = [(self.one, self.constants.value(call("log", U), c))]
        for scale, weight in monomial.logarithm.items():
            if scale == LOG_LOG:
                # log(L) is no monomial; but for L >= 1 it is between 0 and sqrt(L)*2/E.
                if not self.monomials.least_log > 1:
                    raise NoValue
                scale, weight = (fmpq(0), fmpq(1, 2)), arb(0).union(arb(0.75)) * enclosure(weight)
            terms.append((self.monomials.of_scale(scale), weight))
        first = [fmpq(0), *(fmpq((-1) ** j, j + 1) for j in range(self.length))]
        return self.plus(terms, self.series(call("log", U), fmpq(1), h, first))

    def at_large(self, op: str, u: Expansion) -> Expansion:
        if op in ("sin", "cos"):
            return self.constant(arb(0, 1))
        if op == "floor" or self.sign(u) > 0:
            return self.formula(_FOR_LARGE[op], u)
        if op == "gamma":
            raise NoValue
        return self.formula(f"-{op}(-u)", u)

    def at_finite(self, op: str, u: Expansion, c: Coefficient, h: Expansion) -> Expansion:
        f, orders = call(op, U), range(self.length + 1)
        if op == "floor":
            return self.floor(u, c)
        if op == "gamma" and c == 0:
            return self.formula(AT_SINGULARITY[op], u)
        first = [self.constants.value(f, c)]
        if not h:
            return self.constant(first[0])
        if op == "atan" and c != 0:
            # The addition formula holds while its denominator is positive.
            if self.sign(self.formula("1 + u*v", u, self.constant(c))) <= 0:
                raise NoValue
            return self.plus(
                self.constant(first[0]), self.formula("atan((u - v)/(1 + u*v))", u, self.constant(c))
            )
        if op == "atan":
            first = [fmpq(j % 2 * (-1) ** (j // 2), max(j, 1)) for j in orders]
        elif op in ("sin", "cos"):
            pair = first[0], self.constants.value(template("cos(u)" if op == "sin" else "-sin(u)"), c)
            first = [pair[j % 2] * fmpq((-1) ** (j // 2), math.factorial(j)) for j in orders]
        elif op == "erf":
            # From erf'' = -2*u*erf'.
            first.append(self.constants.value(template("2*exp(-u**2)/sqrt(pi)"), c))
            for j in orders[2:]:
                first.append((first[-1] * c * fmpq(j - 1) + first[-2] * fmpq(j - 2)) * fmpq(-2, j * (j - 1)))
        return self.series(f, c, h, first)

    def floor(self, u: Expansion, c: Coefficient) -> Expansion:
        whole = fmpq(upper(arb(enclosure(c))).floor())
        for k in (whole, whole - 1):
            above, below = (self.sign(self.minus(u, self.constant(end))) for end in (k, k + 1))
            if above >= 0 > below:
                return self.constant(k)
        raise NoValue
