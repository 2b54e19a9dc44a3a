"""Whether a series or an infinite product converges."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import as_limit, converges
from symbolic_dkl.core.syntax.logic import gt, negation
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    OO,
    Term,
    body_at,
    call,
    canonical,
    infinity,
    subterms,
    term,
)
from symbolic_dkl.core.theorems.sums import at_index, integer_ends, moved, over, quadrature_partial
from symbolic_dkl.prover.engine.chain import Chain, Stuck, insist, unless_stuck
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.general.signs import signed
from symbolic_dkl.prover.procedures.limits import limit_of
from symbolic_dkl.prover.procedures.sums import majorants
from symbolic_dkl.prover.procedures.sums.estimates import HARD, justify_integral, leibniz
from symbolic_dkl.prover.procedures.sums.ranges import split
from symbolic_dkl.prover.procedures.sums.telescopes import limit
from symbolic_dkl.prover.procedures.sums.totals import index_of, is_numeric, with_body
from symbolic_dkl.prover.procedures.sums.values import (
    evaluate,
    from_minus_infinity,
    logarithms,
    only_piece,
    piece_by_piece,
)

Test = Callable[[Chain, Term], object]
# Tests that need something of every term are tried again without the first few.
_SKIPPED = (0, 2, 16)


def _first_to_show(context: Context, total: Term, tests: tuple[Test, ...], formula: Term) -> Fact | None:
    def run(test: Test) -> Fact:
        chain = Chain(context)
        test(chain, total)
        return chain.fact(formula)

    for test in tests:
        with context.search.at_most(3000):
            if fact := unless_stuck(partial(run, test)):
                return fact
    return None


def convergence(context: Context, total: Term) -> Fact | None:
    tests: tuple[Test, ...]
    if infinity(total.args[1]):
        tests = (partial(from_minus_infinity, settle=_converging),)
    elif total.op == "Product":
        tests = (evaluate, _logarithms)
    else:
        by_pieces = partial(piece_by_piece, settle=_converging)
        tests = (_known_tail, evaluate, _ratio, _power, _alternating, _absolute, by_pieces, _integral)
    return _first_to_show(context, total, tests if is_numeric(total) else (_known_tail,), converges(total))


def divergence(context: Context, total: Term, goal: Term) -> Fact | None:
    """The goal is that the series does not converge, or that its partial sums tend to an infinity."""
    tests = (_harmonic, _large_terms, _growing_integral) if total.op == "Sum" else (_growing_product,)
    if infinity(total.args[1]):
        tests = (_one_end,)
    return _first_to_show(context, total, tests, goal) if is_numeric(total) else None


def _converging(chain: Chain, total: Term) -> None:
    chain.learn(convergence(chain.context.deeper(), total) if chain.context.depth < 8 else None)


def _one_end(chain: Chain, total: Term) -> None:
    insist(total.args[2] is OO)
    tail = over(total, term(1), OO)
    chain.learn(divergence(chain.context, tail, negation(converges(tail))))
    absurd = Chain(chain.context.assuming(converges(total)))
    absurd.apply("tail_of_series", total, tail.args[1])
    absurd.show(FALSE)
    chain.learn(Fact(negation(converges(total)), Proof("otherwise", (FALSE,), (absurd.fact(FALSE).proof,))))


def _logarithms(chain: Chain, total: Term) -> None:
    _converging(chain, logarithms(total))
    chain.apply("product_as_exponential", total)


def _known_tail(chain: Chain, total: Term) -> None:
    known = (
        fact.args[0] for fact in chain.context.facts if fact.op == "Converges" and fact.args[0].op == "Sum"
    )
    alike = (s for s in known if s.args[2] is OO and canonical(over(s, *total.args[1:])) is canonical(total))
    chain.apply("tail_of_series", insist(next(alike, None)), total.args[1])


def _ratio_of_terms(chain: Chain, total: Term) -> Term:
    if piece := unless_stuck(lambda: only_piece(total)):
        insist(piece.kernel or None)
        if ratio := unless_stuck(lambda: piece.kernel_ratio() * piece.rational.shifted(1) / piece.rational):
            return piece.field.write(ratio)
    raise Stuck


def _ratio(chain: Chain, total: Term) -> None:
    ratio = _ratio_of_terms(chain, total)
    start = moved(integer_ends(total)[0], _SKIPPED[-1])
    chain.apply("ratio_test", total, start, ratio, limit(chain, total, ratio))


def _exponents(total: Term) -> Iterator[Term]:
    k = index_of(total)
    for part in subterms(total.args[0]):
        if part.op == "pow" and k in part.args[0].free and k not in part.args[1].free and part.args[1].free:
            yield from (
                e for exponent in (part.args[1], -part.args[1]) for e in (exponent, (exponent + 1) / 2)
            )
    yield from map(term, (Fraction(2), Fraction(5, 4), Fraction(1001, 1000)))


def _power(chain: Chain, total: Term) -> None:
    for exponent in _exponents(total):
        if chain.context.quickly(gt(exponent, 1)):
            value = unless_stuck(partial(limit, chain, total, index_of(total) ** exponent * total.args[0]))
            if value is not None and not infinity(value):
                chain.apply("limit_comparison", total, exponent, value)
                return


def _alternating(chain: Chain, total: Term) -> None:
    low = integer_ends(total)[0]
    for skipped in _SKIPPED:
        with suppress(Stuck, Refused):
            leibniz(chain, over(total, moved(low, skipped), OO))
            if skipped:
                split(chain, total, moved(low, skipped - 1))
            return


def _absolute(chain: Chain, total: Term) -> None:
    size = majorants.size_bound(total.args[0], index_of(total))
    if size is total.args[0] or "Abs" in (
        part.op for part in subterms(total.args[0]) if not part.free & {total.bound}
    ):
        raise Stuck
    _converging(chain, with_body(total, size))
    chain.apply("comparison_test", total, with_body(total, size))


def _integral(chain: Chain, total: Term) -> None:
    tail = over(total, moved(integer_ends(total)[0], _SKIPPED[1]), OO)
    f, antiderivative, x = majorants.real_summand(chain.context, tail)
    sequence = quadrature_partial(tail, f, antiderivative, x, "right")
    insist(not infinity(limit(chain, tail, sequence)))
    chain.apply("integral_comparison", tail, f, antiderivative, x, "right", "<=", effort=HARD)
    steps = with_body(tail, at_index(tail, sequence, index_of(tail) + 1) - sequence)
    chain.apply("telescoping_series", steps, sequence, "==", limit(chain, tail, sequence))
    chain.apply("comparison_test", tail, steps, effort=HARD)
    split(chain, total, moved(tail.args[1], -1))


def _harmonic(chain: Chain, total: Term) -> None:
    value = limit(chain, total, index_of(total) * total.args[0])
    direction = infinity(value) or insist(signed(chain.context, value, strict=True))[0]
    chain.apply("harmonic_comparison", total, value, direction)


def _large_terms(chain: Chain, total: Term) -> None:
    for skipped in _SKIPPED:
        start = moved(integer_ends(total)[0], skipped)
        if fact := chain.context.deeper().apply(
            "term_test", total, start, call("Abs", body_at(total, start)) / 2
        ):
            chain.learn(fact)
            return


def _growing_integral(chain: Chain, total: Term) -> None:
    f, antiderivative, x = majorants.real_summand(chain.context, total)
    sequence = quadrature_partial(total, f, antiderivative, x, "left")
    direction = insist(infinity(limit(chain, total, sequence)) or None)
    justify_integral((total, f, antiderivative, x, "left", ">=" if direction > 0 else "<="), sequence, chain)


def _growing_product(chain: Chain, total: Term) -> None:
    chain.learn(insist(limit_of(chain.context.deeper(), insist(as_limit(total))))[1])
    chain.apply("sum_of_series", total, OO)
