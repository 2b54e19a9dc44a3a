"""One term outweighs all the others: give each of them a share of it."""

from fractions import Fraction

from symbolic_dkl.core.enclosures.balls import dyadic, fraction
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import gt, le
from symbolic_dkl.core.syntax.terms import Term, mul
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import ORDERS, grouped, ordered, summands


def _largest(context: Context, ratio: Term) -> Fraction | None:
    values = [dyadic(value.upper()) for value in context.samples.values(ratio, corners=True)]
    return max((fraction(value) for value in values if value is not None), default=None)


def _shares(largest: list[Fraction]) -> list[Fraction] | None:
    slack = 1 - sum(largest, Fraction(0))
    if slack < -Fraction(1, 10**12):
        return None
    if slack < Fraction(1, 10**12):
        return [share.limit_denominator(1000) for share in largest]
    part = slack / len(largest)
    return [(share + part / 2).limit_denominator(int(4 / part)) for share in largest]


def dominant_term(context: Context, goal: Term) -> Proof | None:
    if not is_elementary(goal) or len(goal.free) < 2 or not context.samples.points:
        return None
    simple, back = context.rearranged(goal, "factored")
    for form, finish in ((goal, lambda proof: proof), (simple, back)):
        if form.op not in ORDERS:
            continue
        small, _, large = ordered(form)
        groups = grouped(large - small, lambda factor: bool(factor.free))
        terms = (
            [mul(weight, key) for key, weight in groups.items()]
            if form is simple
            else summands(large - small)
        )
        helping = [part for part in terms if 1 in context.samples.signs(part)]
        others = [-part for part in terms if part not in helping and part.value != 0]
        if len(helping) != 1 or not 2 <= len(others) <= 6:
            continue
        largest = [_largest(context, other / helping[0]) for other in others]
        if None in largest or (shares := _shares([share or Fraction(0) for share in largest])) is None:
            continue
        wanted = [
            gt(helping[0], 0),
            *(le(other, share * helping[0]) for other, share in zip(others, shares, strict=True)),
        ]
        proofs = context.deeper().prove_each(wanted)
        if proofs and (proof := combine(context, form, list(map(Fact, wanted, proofs)))):
            return finish(proof)
    return None
