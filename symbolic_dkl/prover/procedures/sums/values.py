"""Closed forms of sums and products, with their proofs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.asymptotics.series import Undecided
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.syntax.logic import all_of, eq, lt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    OO,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    infinity,
    replace,
    substitute,
    subterms,
)
from symbolic_dkl.core.theorems.sums import convergent, integer_ends, is_infinite, moved, reindexed
from symbolic_dkl.prover.engine.chain import Chain, Stuck, insist
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, restated
from symbolic_dkl.prover.engine.shapes import outer_subterms
from symbolic_dkl.prover.general.splits import branches, gaps, joins
from symbolic_dkl.prover.procedures.sums import telescopes
from symbolic_dkl.prover.procedures.sums.classical import classical, standard_index
from symbolic_dkl.prover.procedures.sums.pieces import Piece, pieces
from symbolic_dkl.prover.procedures.sums.ranges import SHORT, gap, length, parts, split, write_out
from symbolic_dkl.prover.procedures.sums.ratios import Field
from symbolic_dkl.prover.procedures.sums.totals import index_of, is_numeric, totals_in, with_body

Method = Callable[[Chain, Term], object]


@dataclass(frozen=True)
class Value:
    """The fact says that the sum equals the term and, if its range is infinite, that it converges."""

    term: Term
    fact: Fact


def closed_form(context: Context, total: Term) -> Value | Undecided | None:
    search = partial(_first_that_works, context, total)
    return context.remember(("closed form", total), search, lasts=lambda found: isinstance(found, Value))


def _first_that_works(context: Context, total: Term) -> Value | Undecided | None:
    undecided = None
    # Proving a step about a sum must not start the same search again.
    busy = context.search.memory.setdefault("sums being evaluated", set())
    if total in busy or len(busy) > 6:
        return None
    busy.add(total)
    try:
        for method in _methods(total):
            chain = Chain(context)
            context.spend(3)
            try:
                method(chain, total)
                insist(chain.equations.get(total))
                value = _resolved(chain, total)
                return Value(value, chain.fact(all_of(eq(total, value), *convergent(total))))
            except Undecided as question:
                undecided = undecided or question
            except (Stuck, Refused):
                continue
    finally:
        busy.remove(total)
    return undecided


def _resolved(chain: Chain, total: Term) -> Term:
    """Show what a sum equals once all the equations found are put together."""
    unused = dict(chain.equations)
    current = unused.pop(total)
    while old := next((part for part in outer_subterms(current) if part in unused), None):
        current = chain.learn(restated(Fact(eq(total, current)), Fact(eq(old, unused.pop(old))))).args[1]
    return current


def _methods(total: Term) -> tuple[Method, ...]:
    if not is_numeric(total):
        return _empty, _short
    if infinity(total.args[1]):
        return (from_minus_infinity,)
    if total.op == "Product":
        return _empty, _short, _inner_sums, _telescoping_product, _through_logarithms, _longer
    return (
        _empty,
        _short,
        _inner_sums,
        _named,
        _hypergeometric,
        piece_by_piece,
        _differences,
        _by_branches,
        _longer,
    )


def evaluate(chain: Chain, total: Term) -> Term:
    value = insist(closed_form(chain.context, total))
    if isinstance(value, Undecided):
        raise value
    chain.learn(value.fact)
    return value.term


def _empty(chain: Chain, total: Term) -> None:
    low, high = integer_ends(total)
    insist(not is_infinite(total))
    chain.learn(chain.context.quickly(lt(high, low)))
    chain.apply("empty_range", total)


def _short(chain: Chain, total: Term) -> None:
    insist(insist(length(total)) <= SHORT)
    write_out(chain, total)


def _longer(chain: Chain, total: Term) -> None:
    # Without parameters it is quicker to evaluate.
    insist(bool(total.free))
    write_out(chain, total)


def from_minus_infinity(chain: Chain, total: Term, settle: Method = evaluate) -> None:
    """`settle` shows of a simpler series what is wanted of this one: its value, or that it converges."""
    if total.args[2] is not OO:
        _reindex(chain, total, -1, ZERO, settle)
        return
    for part in parts(total, ZERO):
        settle(chain, part)
    split(chain, total, ZERO)


def _reindex(chain: Chain, total: Term, direction: int, shift: Term, settle: Method = evaluate) -> None:
    other = reindexed(total, direction, shift)
    tidied = other.with_args((other.args[0], *map(PLAIN.form, other.args[1:])))
    settle(chain, tidied)
    if tidied is not other:
        chain.apply("termwise", other, tidied, "==")
    chain.apply("change_of_index", total, direction, shift)


def _same_terms(chain: Chain, total: Term, other: Term) -> None:
    evaluate(chain, other)
    if other is not total:
        chain.apply("termwise", total, other, "==")


def _inner_sums(chain: Chain, total: Term) -> None:
    insist(totals_in(total.args[0]) or None)
    inside, k = telescopes.within(chain.context, total)
    body = start = body_at(total, k)
    for inner in totals_in(body):
        if isinstance(value := closed_form(inside, inner), Value):
            body = replace(body, inner, value.term)
    insist(body is not start)
    _same_terms(chain, total, bind(total.op, k, body, *total.args[1:]))


def only_piece(total: Term) -> Piece:
    found = pieces(total.args[0], index_of(total))
    insist(len(found) == 1)
    return found[0]


def _named(chain: Chain, total: Term) -> None:
    piece = only_piece(total)
    direction, shift = standard_index(total, piece)
    if shift or direction != 1:
        _reindex(chain, total, direction, piece.field.write_expanded(shift))
    else:
        classical(chain, total, piece)


def _hypergeometric(chain: Chain, total: Term) -> None:
    if not pieces(total.args[0], index_of(total)):
        telescopes.telescope(chain, total, ZERO)
        return
    piece = only_piece(total)
    waves = any(factor.op in ("sin", "cos") for factor, _ in piece.kernel)
    sequence = (telescopes.wave_partial if waves else telescopes.hypergeometric_partial)(chain, piece)
    try:
        telescopes.telescope(chain, total, sequence)
    except Stuck:
        insist(not is_infinite(total))
        # The sequence may have a pole just past the end.
        most, last = split(chain, total, moved(integer_ends(total)[1], -1))
        telescopes.telescope(chain, most, sequence)
        write_out(chain, last)


def piece_by_piece(chain: Chain, total: Term, settle: Method = evaluate) -> None:
    """As constant multiples of sums of one piece each."""
    found, weighted = pieces(total.args[0], index_of(total)), []
    insist(len(found) > 1)
    for piece in found:
        varying = piece.rational.varying_part()
        weighted.append((piece.field.write(piece.rational / varying), with_body(total, piece.times(varying))))
        settle(chain, weighted[-1][1])
    chain.apply("linearity_of_sums", total, tuple(weighted))


def _differences(chain: Chain, total: Term) -> None:
    telescopes.telescope(chain, total, telescopes.difference_partial(chain.context, total))


def _by_branches(chain: Chain, total: Term) -> None:
    """Abs, Min, Max, Piecewise: take the one branch that occurs, or split the range where it changes."""
    k = index_of(total)
    node = insist(next((p for p in subterms(total.args[0]) if k in p.free and branches(p)), None))
    inside, j = telescopes.within(chain.context, total)
    for _, option in branches(node):
        if inside.quickly(substitute(eq(node, option), {k: j})):
            _same_terms(chain, total, with_body(total, replace(total.args[0], node, option)))
            return
    field = Field(k)
    turn = field.write_expanded(field.read(insist(next(iter(gaps(*joins(node))), None))).root())
    turn = turn if turn.sort is Sort.INTEGER else call("floor", turn)
    middle = turn if gap(turn, integer_ends(total)[1]) != 0 else moved(turn, -1)
    for part in parts(total, middle):
        evaluate(chain, part)
    split(chain, total, middle)


def _telescoping_product(chain: Chain, total: Term) -> None:
    telescopes.telescope(chain, total, telescopes.product_partial(chain.context, total))


def logarithms(product: Term) -> Term:
    return bind("Sum", index_of(product), call("log", product.args[0]), *product.args[1:])


def _through_logarithms(chain: Chain, total: Term) -> None:
    logs = logarithms(total)
    inside, k = telescopes.within(chain.context, total)
    _same_terms(chain, logs, bind("Sum", k, inside.simplified(body_at(logs, k))[0], *total.args[1:]))
    chain.apply("product_as_exponential", total)
