"""Recognising sums with names, in a summand of one piece."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import ONE, OO, Term, body_at, substitute
from symbolic_dkl.core.theorems.sums import integer_ends
from symbolic_dkl.prover.engine.chain import Chain, Stuck, insist
from symbolic_dkl.prover.procedures.sums.gosper import antidifference
from symbolic_dkl.prover.procedures.sums.pieces import Piece, pieces, raised
from symbolic_dkl.prover.procedures.sums.ranges import resize
from symbolic_dkl.prover.procedures.sums.ratios import INDEX, NIL, UNIT, Ratio, constant, product
from symbolic_dkl.prover.procedures.sums.telescopes import need_nonzero, telescope
from symbolic_dkl.prover.procedures.sums.totals import index_of, with_body

# A theorem's name and arguments.
Named = tuple[Argument, ...]


def standard_index(total: Term, piece: Piece) -> tuple[int, Ratio]:
    """The direction and shift of the change of index after which the piece is as the theorems have it."""
    field, low = piece.field, integer_ends(total)[0]
    for factor, e in piece.others():
        if factor.op == "binomial" and field.index not in factor.args[0].free:
            lines = [field.linear(f.args[1]) for f, _ in piece.others() if f.op == "binomial"]
            slope, intercept = min(lines, key=lambda line: (line[0].value != 1, bool(line[1])))
            insist(slope.value in (1, -1))
            return insist(slope.integer), -intercept / slope
        if factor.op == "binomial":
            slope, intercept = field.linear(factor.args[1])
            return 1, -(intercept if slope else field.linear(factor.args[0] - factor.args[1])[1])
        if factor.op in ("factorial", "gamma") and e == -1:
            slope, intercept = field.linear(factor.args[0] - int(factor.op == "gamma"))
            steps = insist(slope.integer or None)
            return 1, -intercept if steps == 1 else constant(-(insist(intercept.integer) // steps))
    insist(total.args[2] is OO)
    if piece.others():
        return 1, NIL
    return 1, field.read(low) - (NIL if piece.rational.is_polynomial else UNIT)


def classical(chain: Chain, total: Term, piece: Piece) -> None:
    """Write the sum, whose index is standard, through sums with names."""
    others = piece.others()
    kinds = sorted((factor.op, e) for factor, e in others)
    if kinds == [("binomial", 1)] and piece.field.index not in others[0][0].args[0].free:
        return _combine(chain, total, piece, _binomial(piece, others[0][0].args[0]))
    if kinds in ([("binomial", 2)], [("binomial", 1)] * 2):
        return _combine(chain, total, piece, _vandermonde(piece, [f for f, e in others for _ in range(e)]))
    insist(total.args[2] is OO)
    if not kinds and not piece.rational.is_polynomial:
        return _rational_series(chain, total, piece)
    return _combine(chain, total, piece, _power_series(piece))


def _falling_weights(polynomial: Ratio) -> Iterator[tuple[int, Ratio]]:
    """The coefficients in the basis of falling factorials, by Newton's differences."""
    insist(polynomial.is_polynomial)
    for order in range(polynomial.degree + 1):
        if weight := polynomial.at(NIL):
            yield order, weight
        polynomial = (polynomial.shifted(1) - polynomial) / constant(order + 1)


def _geometric_part(piece: Piece, step: Fraction | int = 1) -> tuple[Ratio, Ratio]:
    """The value at 0 of the geometric factors, and what they are multiplied by in a step."""
    powers = piece.powers()
    start = product([raised(piece.field, base, c) ** e for base, _, c, e in powers])
    return start, product([raised(piece.field, base, a * constant(step)) ** e for base, a, _, e in powers])


def _binomial(piece: Piece, n: Term) -> Iterator[tuple[Ratio, Named]]:
    field, rational, x, y = piece.field, piece.rational, UNIT, UNIT
    for base, a, c, e in piece.powers():
        if (a.value or 0) < 0 and c:
            y, c = y * raised(field, base, -a) ** e, c + a * field.read(n)
        else:
            x = x * raised(field, base, a) ** e
        rational = rational * raised(field, base, c) ** e
    arguments = ("binomial_theorem", n, field.write_expanded(x), field.write_expanded(y))
    if not rational.is_polynomial:
        residue = (rational * (INDEX + UNIT)).at(-UNIT)
        rational = rational - residue / (INDEX + UNIT)
        yield residue, (*arguments, -1)
    for order, weight in _falling_weights(rational):
        yield weight, (*arguments, order)


def _vandermonde(piece: Piece, factors: list[Term]) -> Iterator[tuple[Ratio, Named]]:
    field = piece.field
    first, second = sorted(factors, key=lambda factor: bool(field.read(factor.args[1]) - INDEX))
    slope, intercept = field.linear(second.args[1])
    insist(not piece.powers() and slope.value in (1, -1))
    r = field.write_expanded(intercept if slope.value == -1 else field.read(second.args[0]) - intercept)
    for order, weight in _falling_weights(piece.rational):
        yield weight, ("vandermonde", first.args[0], second.args[0], r, order)


def _power_series(piece: Piece) -> Iterator[tuple[Ratio, Named]]:
    field, (start, ratio) = piece.field, _geometric_part(piece)
    x = field.write_expanded(ratio)
    head: Named
    match piece.others():
        case ():
            head = ("geometric_series", x)
        case ((Term(op="binomial", args=(top, _)), 1),):
            head = ("binomial_series", x, field.write_expanded(field.read(top) - INDEX))
        case ((Term(op="factorial" | "gamma" as op, args=(argument,)), -1),):
            slope, intercept = field.linear(argument - int(op == "gamma"))
            if slope.value == 2:
                yield _taylor(piece, "sin" if intercept else "cos", piece.rational)
                return
            head = ("exponential_series", x)
        case ((Term(op="sin" | "cos", args=(angle,)), 1),) if not piece.powers():
            power = -piece.rational.degree
            yield (
                piece.rational * INDEX**power,
                ("fourier_series", field.write(field.linear(angle)[0]), power),
            )
            return
        case _:
            raise Stuck
    for order, weight in _falling_weights(piece.rational * start):
        yield weight, (*head, order)


def _taylor(piece: Piece, function: str, weight: Ratio) -> tuple[Ratio, Named]:
    field, x, alternates = piece.field, UNIT, False
    for base, a, c, e in piece.powers():
        if (base.value or 0) < 0:
            alternates ^= insist(a.integer) * e % 2 == 1
            weight, base = weight * raised(field, -ONE, c) ** e, field.write(-field.read(base))
        half = a / constant(2)
        x = x * raised(field, base, half) ** e
        weight = weight * raised(field, base, c if function == "cos" else c - half) ** e
    return weight, ("taylor_series", function if alternates else function + "h", field.write(x))


def _stated(chain: Chain, total: Term, named: Named) -> Term:
    """Apply a theorem, and give its sum over the range of the one at hand."""
    name, *arguments = named
    for premise in state(str(name), tuple(arguments)).premises:
        chain.need(premise)
    return resize(chain, chain.apply(str(name), *arguments).args[0], *integer_ends(total))


def _combine(
    chain: Chain,
    total: Term,
    piece: Piece,
    weighted: Iterator[tuple[Ratio, Named]],
    *rest: tuple[Term, Term],
) -> None:
    parts = list(rest)
    for weight, named in list(weighted):
        insist(weight.is_constant)
        need_nonzero(chain, piece.field, weight.denominator)
        parts.append((piece.field.write(weight), _stated(chain, total, named)))
    if all(part is not total for _, part in parts):
        chain.apply("linearity_of_sums", total, tuple(parts))


def _rational_series(chain: Chain, total: Term, piece: Piece) -> None:
    """A rational function times a geometric factor: some named series, and a part that telescopes."""
    start, ratio = _geometric_part(piece)
    factors = piece.rational.factors()
    if ratio.value not in (1, -1) and any(
        f.degree == 1 and f.coefficient(1).value == 2 for f, e in factors if e < 0
    ):
        weight, named = _taylor(piece, "atan", UNIT)
        bases = [(weight, named)]
    else:
        bases = [(start, named) for named in dict.fromkeys(_named_near(piece, ratio))]
    insist(bases or None)
    partial, weights = antidifference(
        piece.rational, ratio, [_rational_part(piece, named) for _, named in bases]
    )
    rest = []
    if partial:
        need_nonzero(chain, piece.field, partial.denominator)
        sequence, k = piece.times(partial), index_of(total)
        steps = with_body(total, substitute(sequence, {k: k + 1}) - sequence)
        telescope(chain, steps, sequence)
        rest.append((ONE, steps))
    chosen = (
        (weight * scale, named) for weight, (scale, named) in zip(weights, bases, strict=True) if weight
    )
    _combine(chain, total, piece, chosen, *rest)


def _rational_part(piece: Piece, named: Named) -> Ratio:
    series = conjuncts(state(str(named[0]), named[1:]).conclusion)[0].args[0]
    (part,) = pieces(body_at(series, piece.field.index), piece.field.index)
    return piece.field.read(part.field.write(part.rational))


def _named_near(piece: Piece, ratio: Ratio) -> Iterator[Named]:
    """The series whose poles are those of the piece, up to whole steps."""
    for factor, e in piece.rational.factors():
        if e < 0 and factor.degree == 2 and ratio.value == 1:
            monic = factor / factor.coefficient(2)
            centre = monic.coefficient(1) / constant(2)
            yield "cotangent_series", piece.field.write(monic.coefficient(0) - centre**2)
        elif e < 0:
            share = -insist(factor.root().value) % 1
            if not share and ratio.value != 1:
                yield "logarithmic_series", piece.field.write(ratio)
            if share and ratio.value == 1:
                yield "gauss_digamma", share.numerator, share.denominator
            if share.denominator <= 2 and ratio.value in (1, -1):
                odd, alternating = int(bool(share)), int(ratio.value == -1)
                yield from (
                    ("euler_sum", s, odd, alternating) for s in range(1, 1 - e) if s % 2 == odd * alternating
                )
