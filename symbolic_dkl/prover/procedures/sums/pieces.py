"""A summand as a sum of pieces, each a rational function of the index times a kernel of other factors."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.syntax.terms import E, Term, body_at, call, order
from symbolic_dkl.prover.engine.chain import Stuck, insist, unless_stuck
from symbolic_dkl.prover.engine.monomials import quotient
from symbolic_dkl.prover.procedures.sums.ratios import MAX_DEGREE, NIL, UNIT, Field, Ratio, constant, product

Kernel = tuple[tuple[Term, int], ...]
_MAX_PIECES = 24


@dataclass(frozen=True)
class Piece:
    field: Field
    rational: Ratio
    kernel: Kernel

    def times(self, rational: Ratio) -> Term:
        """The kernel, times another rational function."""
        return quotient([(self.field.write(rational), 1), *self.kernel])

    def kernel_ratio(self) -> Ratio:
        """The kernel at the next index over the kernel, if that is rational."""
        return product([_ratio(self.field, factor) ** e for factor, e in self.kernel])

    def others(self) -> Kernel:
        """The factors that are not geometric."""
        return tuple((factor, e) for factor, e in self.kernel if geometric(self.field, factor) is None)

    def powers(self) -> list[tuple[Term, Ratio, Ratio, int]]:
        """Each factor (base**(slope*index + intercept))**e as base, slope, intercept and e."""
        return [(*shape, e) for factor, e in self.kernel if (shape := geometric(self.field, factor))]


def geometric(field: Field, factor: Term) -> tuple[Term, Ratio, Ratio] | None:
    if factor.op == "exp" or (factor.op == "pow" and field.index not in factor.args[0].free):
        line = unless_stuck(lambda: field.linear(factor.args[-1]))
        return line and (E if factor.op == "exp" else factor.args[0], *line)
    return None


def raised(field: Field, base: Term, exponent: Ratio) -> Ratio:
    if (n := exponent.integer) is not None and abs(n) <= MAX_DEGREE and base is not E:
        return field.read(base) ** n
    if not exponent or base.value == 1:
        return UNIT
    written = field.write_expanded(exponent)
    return field.read(call("exp", written) if base is E else base**written)


def _gamma_ratio(field: Field, argument: Term) -> Ratio:
    steps, start = insist(field.linear(argument)[0].integer), field.read(argument)
    insist(abs(steps) <= 6)
    if steps >= 0:
        return product([start + constant(i) for i in range(steps)])
    return UNIT / product([start + constant(i) for i in range(steps, 0)])


def _ratio(field: Field, factor: Term) -> Ratio:
    if shape := geometric(field, factor):
        return raised(field, shape[0], shape[1])
    match factor.op, factor.args:
        case "gamma", (u,):
            return _gamma_ratio(field, u)
        case "factorial", (u,):
            return _gamma_ratio(field, u + 1)
        case "binomial", (u, v):
            return _gamma_ratio(field, u + 1) / _gamma_ratio(field, v + 1) / _gamma_ratio(field, u - v + 1)
        case "Product", (body, low, high) if field.index not in body.free - {factor.bound} | low.free:
            insist(field.linear(high)[0].value == 1)
            return field.read(body_at(factor, high + 1))
    raise Stuck


def pieces(body: Term, index: Term) -> list[Piece]:
    return _pieces(Field(index), body)


def _pieces(field: Field, body: Term) -> list[Piece]:
    found: dict[Kernel, Ratio] = {}
    for monomial, number in PLAIN.poly(body).items():
        rational, kernel = constant(number), Counter[Term]()
        for base, n in monomial:
            if (ratio := unless_stuck(partial(field.read, base))) is not None:
                rational *= ratio ** int(n)
            elif base.op == "div" and len(below := _pieces(field, base.args[1])) == 1:
                rational /= below[0].rational ** int(n)
                kernel.update({factor: -int(n) * e for factor, e in below[0].kernel})
            else:
                kernel.update({base.args[1]: -int(n)} if base.op == "div" else {base: int(n)})
        key = tuple((factor, kernel[factor]) for factor in sorted(kernel, key=order) if kernel[factor])
        found[key] = found.get(key, NIL) + rational
    insist(len(found) <= _MAX_PIECES)
    return [Piece(field, rational, kernel) for kernel, rational in found.items() if rational]
