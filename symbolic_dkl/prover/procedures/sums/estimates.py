"""Bounds on a sum or product. Each is guessed first, and proved only once it is seen to be of use."""

from collections.abc import Callable, Iterator
from functools import partial

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.meaning import converges, defined
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import MIRRORED, conjuncts, eq, le
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    ZERO,
    Term,
    add,
    bind,
    body_at,
    call,
    canonical,
    infinity,
    replace,
    subterms,
    term,
)
from symbolic_dkl.core.theorems.sums import (
    at_index,
    integer_ends,
    is_infinite,
    moved,
    over,
    quadrature_partial,
    reindexed,
)
from symbolic_dkl.prover.engine.chain import Chain, Stuck, insist
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.procedures.comparison import Estimate, constant_bodies, simpler_bodies
from symbolic_dkl.prover.procedures.sums import majorants
from symbolic_dkl.prover.procedures.sums.ranges import length, parts, split, write_out
from symbolic_dkl.prover.procedures.sums.telescopes import limit, within
from symbolic_dkl.prover.procedures.sums.totals import index_of, with_body
from symbolic_dkl.prover.procedures.sums.values import logarithms, only_piece

HARD = Effort.THOROUGH
# How many terms of a series without parameters are added up before the rest is bounded.
_HEADS = (1, 8, 64, 512, 4096)


Source = Callable[[Context, Term, str], Iterator[Estimate]]


def estimates(context: Context, total: Term, relation: str, *, uniform: bool) -> Iterator[Estimate]:
    """Terms that the sum may be at most (for "<="), or at least (for ">=").

    A `uniform` bound is one that need not depend on where the range ends.
    """
    sources: tuple[Source, ...]
    if infinity(total.args[1]):
        sources = (_given, _sign)
    elif total.op == "Product":
        sources = (_given, _sign, _extreme_term, _exponential, _simpler_terms)
    elif total.args[2] is OO and not total.free:
        sources = (_given, _zeta, _sign, _integrals, _geometric, _alternating, _with_heads, _simpler_terms)
    else:
        rest: tuple[Source, ...] = (_integrals, _geometric, _alternating, _simpler_terms, _with_heads)
        rest = (_whole_series, *rest) if uniform else (*rest, _whole_series)
        sources = (_given, _zeta, _sign, _sauer, _extreme_term, *rest)
    return _from(sources, context, total, relation)


def _from(sources: tuple[Source, ...], context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    for source in sources:
        try:
            yield from source(context, total, relation)
        except (Stuck, Refused):
            continue


def _given(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    for fact in context.facts:
        if fact.binders and fact.op in MIRRORED:
            for (left, right), op in ((fact.args, fact.op), (fact.args[::-1], MIRRORED[fact.op])):
                if canonical(left) is canonical(total) and op[0] in (relation[0], "=") and not right.binders:
                    yield Estimate(right, lambda _: None)


def _sign(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    inside, k = within(context, total)
    insist(inside.plausible(call(relation, body_at(total, k), 0)))
    yield Estimate(ZERO, lambda chain: chain.apply("sign_of_terms", total, relation, effort=HARD))


def compare(chain: Chain, total: Term, other: Term, relation: str) -> None:
    smaller, larger = (total, other) if relation == "<=" else (other, total)
    chain.apply("termwise", smaller, larger, "<=", effort=HARD)


def _other_terms(
    guess: Callable[..., Iterator[Term]], context: Context, total: Term, relation: str
) -> Iterator[Estimate]:
    """Summands that are on the right side of this one at every sample, and may be easier to add up."""
    inside, k = within(context, total)
    body = body_at(total, k)
    for other in dict.fromkeys(guess(inside, body, k, integer_ends(total), relation)):
        if other is not body and inside.plausible(call(relation, body, other)):
            bound = bind(total.op, k, other, *total.args[1:])
            yield Estimate(bound, partial(compare, total=total, other=bound, relation=relation))


def _extreme_term(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    insist(not is_infinite(total))
    yield from _other_terms(constant_bodies, context, total, relation)


def _simpler_terms(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    for guess in (majorants.given_bounds, simpler_bodies):
        yield from _other_terms(guess, context, total, relation)


def _exponential(_: Context, total: Term, __: str) -> Iterator[Estimate]:
    yield Estimate(call("exp", logarithms(total)), lambda chain: chain.apply("product_as_exponential", total))


def _sauer(_: Context, total: Term, relation: str) -> Iterator[Estimate]:
    body, (low, d) = total.args[0], integer_ends(total)
    insist(relation == "<=" and body.op == "binomial" and body.args[1] is total.bound and low.value in (0, 1))
    n = body.args[0]
    insist(total.bound not in n.free)

    def justify(chain: Chain) -> None:
        whole = chain.apply("sauer_bound", n, d).args[0]
        if low.value:
            chain.show(eq(write_out(chain, split(chain, whole, ZERO)[0]), 1))

    for fact in conjuncts(state("sauer_bound", (n, d)).conclusion):
        bound = (fact.args[-1] if fact.op == "or" else fact).args[1]
        yield Estimate(bound - 1 if low.value else bound, justify)


def _whole_series(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    """Terms of one sign add up to less than the whole series."""
    low, high = integer_ends(total)
    insist(high is not OO and high.free.isdisjoint(total.args[0].free - {total.bound}))
    series = over(total, low, OO)
    rest = parts(series, high)[1]
    inside, k = within(context, rest)
    insist(inside.plausible(call(MIRRORED[relation], body_at(rest, k), 0)))
    if not context.knows(converges(series)):
        insist(context.deeper().at(Effort.ROUTINE).prove(converges(series)))

    strict = inside.at(Effort.ROUTINE).prove(call(MIRRORED[relation][0], body_at(rest, k), 0)) is not None
    sign = MIRRORED[relation][0] if strict else MIRRORED[relation]

    def justify(chain: Chain) -> None:
        chain.apply("tail_of_series", series, rest.args[1])
        split(chain, series, high)
        chain.apply("sign_of_terms", rest, sign)

    yield Estimate(series, justify, strict)


def _zeta(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    """Multiples of powers of the index, without parameters."""
    low, high = integer_ends(total)
    insist(not total.free and low.value is not None)
    last = high if high is OO else term(insist(high.value) - insist(low.value))
    k = index_of(total)
    summands = total.args[0].args if total.args[0].op == "add" else total.args[:1]
    shapes = [majorants.as_power(summand, k, low) for summand in summands]
    enclosures = [conjuncts(state("hurwitz_zeta", (s, a, last, 256)).conclusion) for _, s, a in shapes]
    side = [(relation == "<=") == (majorants.is_positive(c)) for c, _, _ in shapes]
    ends = (
        facts[1].args[1] if upper else facts[0].args[0] for facts, upper in zip(enclosures, side, strict=True)
    )

    def justify(chain: Chain) -> None:
        weighted = tuple((c, chain.apply("hurwitz_zeta", s, a, last, 256).args[1]) for c, s, a in shapes)
        chain.apply("linearity_of_sums", reindexed(total, 1, low), weighted)
        chain.apply("change_of_index", total, 1, low)

    yield Estimate(add(*(c * end for (c, _, _), end in zip(shapes, ends, strict=True))), justify)


def _with_heads(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    """Keep some first terms as they are, and bound the rest."""
    low, high = integer_ends(total)
    closed = not over(total, low, low).free
    for count in _HEADS if closed and not high.free else (1, 2):
        middle = moved(low, count - 1)
        if high is not OO and not context.quickly(le(middle, high)):
            return
        head, tail = parts(total, middle)
        value = head if count > 2 else add(*(body_at(total, moved(low, i)) for i in range(count)))
        sources = (_sign, _geometric, _alternating, _integrals, _power_law)
        for estimate in _from(sources, context, tail, relation):
            yield Estimate(value + estimate.bound, partial(_justify_tail, total, middle, estimate))


def _justify_tail(total: Term, middle: Term, estimate: Estimate, chain: Chain) -> None:
    head, tail = parts(total, middle)
    if is_infinite(total) and chain.context.knows(converges(total)):
        chain.apply("tail_of_series", total, tail.args[1])
    estimate.justify(chain)
    split(chain, total, middle)
    if insist(length(head)) <= 2:
        write_out(chain, head)


def _integrals(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    f, antiderivative, x = majorants.real_summand(context, total)
    low, high = integer_ends(total)
    for rule in ("right", "left", "midpoint", "trapezoid"):
        arguments = (total, f, antiderivative, x, rule, relation)
        sequence = quadrature_partial(total, f, antiderivative, x, rule)
        inside, k = within(context, total)
        step = at_index(total, sequence, k + 1) - at_index(total, sequence, k)
        first = at_index(total, sequence, low)
        holds = inside.plausible(call(relation, body_at(total, k), step))
        if not holds or not context.at(Effort.ROUTINE).prove(defined(first)):
            continue
        last = (
            limit(Chain(context), total, sequence)
            if high is OO
            else at_index(total, sequence, moved(high, 1))
        )
        insist(not infinity(last))
        yield Estimate(last - first, partial(justify_integral, arguments, sequence))


def justify_integral(
    arguments: tuple[Term, Term, Term, Term, str, str], sequence: Term, chain: Chain
) -> None:
    total, relation = arguments[0], arguments[-1]
    chain.apply("integral_comparison", *arguments, effort=HARD)
    if total.args[2] is OO:
        chain.apply("telescoping_series", total, sequence, relation, limit(chain, total, sequence))
    else:
        chain.need(le(total.args[1], total.args[2] + 1))
        chain.apply("telescoping", total, sequence, relation)


def _geometric(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    """Terms whose ratios stay below some number under 1."""
    low, k = integer_ends(total)[0], index_of(total)
    size = majorants.size_bound(total.args[0], k)
    insist(
        any(
            p.op in ("exp", "factorial", "gamma", "binomial", "Product", "pow") and k in p.args[-1].free
            for p in subterms(size)
        )
    )
    if low.value is not None and size.free <= {k}:
        rate = term(majorants.geometric_rate(with_body(total, size), int(low.value)))
    else:
        rate = context.simplified(at_index(total, size, low + 1) / at_index(total, size, low), "factored")[0]
        insist(context.plausible(call("<", rate, 1)))
    tail = size / (1 - rate)
    bound = at_index(total, tail, low)
    yield Estimate(
        bound if relation == "<=" else -bound,
        lambda chain: chain.apply("telescoping_majorant", total, tail, effort=HARD),
    )


def alternating_size(total: Term) -> tuple[Term, Term]:
    """A constant, and a term that is the summand over it and over (-1)**index."""
    piece = only_piece(total)
    signs = [
        (factor, e) for factor, e in piece.kernel if factor.op == "pow" and (factor.args[0].value or 0) < 0
    ]
    insist(len(signs) == 1)
    factor = signs[0][0]
    slope, intercept = piece.field.linear(factor.args[1])
    insist(insist(slope.integer) % 2 == 1)
    unsigned = ONE if factor.args[0].value == -1 else (-factor.args[0]) ** factor.args[1]
    return term(-1 if insist(intercept.integer) % 2 else 1), replace(
        piece.times(piece.rational), factor, unsigned
    )


def leibniz(chain: Chain, total: Term) -> None:
    sign, size = alternating_size(total)
    plain = with_body(total, term(-1) ** index_of(total) * size)
    chain.apply("alternating_series", plain, size, effort=HARD)
    if plain is not total:
        chain.apply("linearity_of_sums", total, ((sign, plain),))


def _alternating(_: Context, total: Term, relation: str) -> Iterator[Estimate]:
    insist(total.args[2] is OO)
    alternating_size(total)
    first = body_at(total, integer_ends(total)[0])
    yield Estimate(call("Max" if relation == "<=" else "Min", 0, first), lambda chain: leibniz(chain, total))


def _power_law(context: Context, total: Term, relation: str) -> Iterator[Estimate]:
    start, k = total.args[1].value, index_of(total)
    insist(not total.free and total.args[2] is OO and start is not None and start > 0)
    size = majorants.size_bound(total.args[0], k)
    oscillates = any(
        p.op in ("sin", "cos")
        and k in p.free
        and not context.assuming(call(">", k, 0)).quickly(call("<=", p.args[0], 4))
        for p in subterms(total.args[0])
    )
    side = 1 if relation == "<=" else -1
    c, p = majorants.power_law(
        with_body(total, size) if oscillates else total, int(insist(start)), 1 if oscillates else side
    )
    other = with_body(total, term(c * side if oscillates else c) / k**p)
    for estimate in _zeta(context, other, relation):

        def justify(chain: Chain, estimate: Estimate = estimate) -> None:
            estimate.justify(chain)
            compare(chain, total, other, relation)

        yield Estimate(estimate.bound, justify)
