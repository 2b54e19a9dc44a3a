"""Sums and products whose terms are the steps of a sequence."""

from itertools import product as combinations

from symbolic_dkl.core.syntax.logic import between, eq, gt, le, ne
from symbolic_dkl.core.syntax.terms import OO, Term, add, body_at, call, mul, substitute
from symbolic_dkl.core.theorems.series import in_the_limit
from symbolic_dkl.core.theorems.sums import at_index, integer_ends, moved
from symbolic_dkl.prover.engine.chain import Chain, Stuck, insist, unless_stuck
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.monomials import power
from symbolic_dkl.prover.engine.shapes import summands
from symbolic_dkl.prover.procedures.limits import limit_of
from symbolic_dkl.prover.procedures.sums.gosper import antidifference, without_shifts
from symbolic_dkl.prover.procedures.sums.pieces import Piece, pieces
from symbolic_dkl.prover.procedures.sums.ratios import INDEX, UNIT, Field, Ratio, constant, product
from symbolic_dkl.prover.procedures.sums.totals import index_of


def within(context: Context, total: Term) -> tuple[Context, Term]:
    """A new index, and the context in which it lies in the range."""
    k = context.fresh(index_of(total), total)
    low, high = integer_ends(total)
    return context.assuming(between(low, k, high, strictly=False)), k


def limit(chain: Chain, series: Term, sequence: Term) -> Term:
    value, fact = insist(limit_of(chain.context.deeper(), in_the_limit(series, sequence)))
    chain.learn(fact)
    return value


def need_nonzero(chain: Chain, field: Field, denominator: Ratio) -> None:
    for factor, _ in denominator.factored()[1]:
        if factor.is_constant:
            chain.need(ne(field.write(factor), 0))


def telescope(chain: Chain, total: Term, partial: Term) -> None:
    low, high = integer_ends(total)
    if high is OO:
        chain.apply("telescoping_series", total, partial, "==", limit(chain, total, partial))
        return
    chain.need(le(low, moved(high, 1)))
    chain.apply("telescoping", total, partial, "==")
    if total.op == "Product":
        first = at_index(total, partial, low)
        chain.show(ne(first, 0))
        chain.show(eq(total, at_index(total, partial, moved(high, 1)) / first))


def hypergeometric_partial(chain: Chain, piece: Piece) -> Term:
    chain.context.spend(20)
    partial, _ = antidifference(piece.rational, piece.kernel_ratio())
    need_nonzero(chain, piece.field, partial.denominator)
    return piece.times(partial)


def wave_partial(chain: Chain, piece: Piece) -> Term:
    """For the sine or cosine of an arithmetic progression."""
    match piece.kernel:
        case ((Term(op="sin" | "cos" as op, args=(angle,)), 1),) if piece.rational.is_constant:
            half = piece.field.write(piece.field.linear(angle)[0] / constant(2))
            chain.need(ne(call("sin", half), 0))
            wave = call("sin", angle - half) if op == "cos" else -call("cos", angle - half)
            return piece.field.write(piece.rational) * wave / (2 * call("sin", half))
    raise Stuck


def _with_factored_logarithms(body: Term, k: Term) -> Term:
    field = Field(k)
    if body.op == "log" and (rational := unless_stuck(lambda: field.read(body.args[0]))):
        factors = rational.factors()
        rest = rational / product([f**e for f, e in factors])
        return add(call("log", field.write(rest)), *(e * call("log", field.write(f)) for f, e in factors))
    if (
        body.op == "div"
        and body.args[1].op == "add"
        and [part.op for part in body.args[1].args] == ["sqrt"] * 2
    ):
        a, b = body.args[1].args
        return body.args[0] * (a - b) / (a.args[0] - b.args[0])
    if body.bound is None and body.args:
        return body.with_args(_with_factored_logarithms(arg, k) for arg in body.args)
    return body


def difference_partial(context: Context, total: Term) -> Term:
    """Cancel summands against shifts of each other, until at most a constant is left."""
    inside, k = within(context, total)
    rest, partial = inside.simplified(_with_factored_logarithms(body_at(total, k), k))[0], []
    while varying := [part for part in summands(rest) if k in part.free]:
        insist(1 < len(varying) <= 8)
        for part, steps in combinations(varying, (1, -1, 2, -2, 3, -3)):
            reduced = inside.simplified(rest - part + substitute(part, {k: k + steps}))[0]
            if sum(k in p.free for p in summands(reduced)) < len(varying):
                shifts = (substitute(part, {k: k + i}) for i in range(min(steps, 0), max(steps, 0)))
                partial.append(-add(*shifts) if steps > 0 else add(*shifts))
                rest = reduced
                break
        else:
            raise Stuck
    insist(index_of(total) is k or all(index_of(total) not in part.free for part in partial))
    return substitute(add(*partial, rest * k), {k: index_of(total)})


def product_partial(context: Context, total: Term) -> Term:
    """For a rational factor, times powers with polynomial exponents."""
    (piece,) = insist(found if len(found := pieces(total.args[0], index_of(total))) == 1 else None)
    field, k = piece.field, piece.field.index
    rest, above = without_shifts(piece.rational)
    rest, below = without_shifts(UNIT / rest)
    rest, factors = UNIT / rest, [field.write(above / below)]
    for line, e in rest.factors():
        monic = INDEX - line.root()
        rising = context.plausible(gt(at_index(total, field.write(monic), integer_ends(total)[0]), 0))
        rest = rest / (monic if rising else -monic) ** e
        argument = field.write_expanded(monic if rising else UNIT - monic)
        factors.append(power(call("gamma", argument), e if rising else -e))
    if rest.value != 1:
        factors.append(field.write(rest) ** (k - integer_ends(total)[0]))
    for factor, e in piece.kernel:
        insist(factor.op == "exp" or (factor.op == "pow" and k not in factor.args[0].free))
        exponent = field.write(antidifference(field.read(factor.args[-1]), UNIT)[0])
        factors.append(power(factor.with_args((*factor.args[:-1], exponent)), e))
    return mul(*factors)
