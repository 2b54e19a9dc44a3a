"""Steps that change only the range of a sum or product."""

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.syntax.logic import eq, le
from symbolic_dkl.core.syntax.terms import OO, Term, infinity
from symbolic_dkl.core.theorems.sums import integer_ends, is_infinite, moved, over
from symbolic_dkl.prover.engine.chain import Chain, insist
from symbolic_dkl.prover.engine.monomials import whole

SHORT = 12


def gap(low: Term, high: Term) -> int | None:
    """high - low, if that is a fixed integer."""
    if infinity(low) or infinity(high):
        return 0 if infinity(low) == infinity(high) else None
    return whole(PLAIN.form(high - low))


def length(total: Term) -> int | None:
    steps = None if is_infinite(total) else gap(*integer_ends(total))
    return None if steps is None else max(steps + 1, 0)


def write_out(chain: Chain, total: Term) -> Term:
    count = insist(length(total))
    insist(count <= 8 * SHORT)
    return (chain.apply("written_out", total, count) if count else chain.apply("empty_range", total)).args[1]


def split(chain: Chain, total: Term, middle: Term) -> tuple[Term, Term]:
    low, high = integer_ends(total)
    for smaller, larger in ((moved(low, -1), middle), (middle, high)):
        if not infinity(smaller) and not infinity(larger):
            chain.need(le(smaller, larger))
    chain.apply("split_range", total, middle)
    return parts(total, middle)


def parts(total: Term, middle: Term) -> tuple[Term, Term]:
    low, high = integer_ends(total)
    return over(total, low, middle), over(total, moved(middle, 1), high)


def resize(chain: Chain, known: Term, low: Term, high: Term) -> Term:
    """From a sum whose value is known, that of the same terms between ends a few steps away."""
    for side, end in enumerate((low, high)):
        ends = list(integer_ends(known))
        if steps := insist(gap(ends[side], end)):
            ends[side] = end
            known = _move_end(chain, known, over(known, *ends), side, grows=(steps > 0) == bool(side))
    return known


def _move_end(chain: Chain, known: Term, wanted: Term, side: int, *, grows: bool) -> Term:
    whole, inner = (wanted, known) if grows else (known, wanted)
    if not grows and whole.args[2] is OO:
        chain.apply("tail_of_series", whole, inner.args[1])
    middle = inner.args[2] if side else moved(inner.args[1], -1)
    kept, extra = parts(whole, middle)[:: 1 if side else -1]
    if kept is not inner:
        chain.apply("termwise", kept, inner, "==")
    value = chain.equations[known]
    split(chain, whole, middle)
    terms = write_out(chain, extra)
    chain.infer(eq(wanted, value + terms if grows else value - terms))
    # The split's equation would lead back to the sum that was known.
    chain.equations[known] = value
    return wanted
