"""The sums over one range as a single sum, whose terms all have the sign that the goal needs.

What stands outside the sums is spread over the range first: evenly, as a telescope, or by given weights.
"""

from collections.abc import Iterator
from itertools import product

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, body_at, call, replace, substitute
from symbolic_dkl.prover.engine.arithmetic import from_few
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.engine.indices import tidy, tidy_fact, tidy_term
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import multiplicands, ordered, summands
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.procedures.families.ledger import Ledger
from symbolic_dkl.prover.procedures.families.linearity import count
from symbolic_dkl.prover.procedures.families.reading import (
    Parts,
    combination,
    linear_in,
    numeric_sums,
    span,
    times,
)

_MAX_TRIES = 16


def term_by_term(ledger: Ledger, effort: Effort) -> Proof | None:
    small, op, large = ordered(ledger.goal)
    for model in {span(total): total for total in numeric_sums(ledger.goal)}.values():
        parts, rest = _over(large - small, model)
        for extra in list(dict.fromkeys(_spreads(ledger, model, rest)))[:_MAX_TRIES] if parts else ():
            if proof := _signed(ledger, model, (*parts, *extra), op, effort):
                return proof
    return None


def _over(value: Term, model: Term) -> tuple[Parts, Term]:
    return linear_in(value, lambda node: node.op == "Sum" and span(node) == span(model))


def _signed(ledger: Ledger, model: Term, parts: Parts, op: str, effort: Effort) -> Proof | None:
    k = ledger.index
    merged = ledger.total(add(*(times(weight, body_at(part, k)) for weight, part in parts)), *span(model))
    for relation in {"==": ("==",), "<=": (">=",), "<": (">=", ">")}[op]:
        claim = tidy_term(call(relation, combination(parts), 0))
        if not (proof := ledger.follows(ledger.goal, claim)):
            continue
        if relation == "==":
            sign = ledger.derive("linearity_of_sums", merged, ((ZERO, merged),), effort=effort)
        else:
            sign = ledger.derive("sign_of_terms", merged, relation, effort=effort)
        equation = sign and ledger.derive("linearity_of_sums", merged, parts)
        if not sign or not equation:
            return None
        facts = [tidy_fact(ledger.context, fact) for fact in (sign, equation)]
        shown = from_few(ledger.context, claim, facts, patient=False, optional=())
        return shown and have([Fact(claim, shown)], proof)
    return None


def _spreads(ledger: Ledger, model: Term, rest: Term) -> Iterator[Parts]:
    """Further sums, each with a known value or bound, that stand in for the rest."""
    yield ()
    opened = _before_bounding(ledger, rest)
    for telescope in (*_telescopes(ledger, model, opened), ()):
        left = add(*(part for part in summands(opened) if not uses_in(part))) if telescope else rest
        if telescope:
            yield telescope
        yield from ((*telescope, (share, count(ledger, model))) for share in _shares(ledger, model, left))
    given = [_over(fact.args[0] - fact.args[1], model) for fact in ledger.given()]
    given = [(sums, other) for sums, other in given if sums][:3]
    for sums, other in given:
        ratios = () if ZERO in (rest, other) else (ledger.context.simplified(rest / other)[0],)
        yield from (_scaled(sums, weight) for weight in (*ratios, ONE, -ONE))
    for weights in product((ONE, -ONE), repeat=2) if len(given) > 1 else ():
        yield tuple(pair for (sums, _), w in zip(given, weights, strict=False) for pair in _scaled(sums, w))


def _before_bounding(ledger: Ledger, rest: Term) -> Term:
    """The rest with `D[1]` for `R`, where a fact says that `D[1] <= R`."""
    for fact in ledger.context.known.relations:
        for quantity, bound in (fact.args, fact.args[::-1]):
            if uses_in(quantity) and not fact.binders and bound.free and not uses_in(bound):
                rest = replace(rest, bound, quantity)
    return rest


def _scaled(parts: Parts, factor: Term) -> Parts:
    return tuple((times(factor, weight), part) for weight, part in parts)


def _shares(ledger: Ledger, model: Term, rest: Term) -> Iterator[Term]:
    """What falls to each index: the part of the rest that grows with the range, or an equal share of all."""
    low, high = span(model)
    if rest is ZERO:
        return
    for n in (n for n in summands(high) if n.value is None):
        growing = [factors for factors in map(multiplicands, summands(rest)) if n in factors]
        if growing:
            yield add(*(times(*f[: f.index(n)], *f[f.index(n) + 1 :]) for f in growing))
    yield rest / tidy(high - low + 1)


def _telescopes(ledger: Ledger, model: Term, rest: Term) -> Iterator[Parts]:
    """The terms of the rest that speak of the first index, or of the last, as the ends of a telescope."""
    k, (low, high) = ledger.index, span(model)
    for end, sign, at in (
        (low, ONE, k),
        (tidy(low - 1), ONE, k - 1),
        (tidy(high + 1), -ONE, k),
        (high, -ONE, k - 1),
    ):
        moved = [new for part in summands(rest) if (new := _at_index(part, end, at)) is not part]
        if moved:
            potential = times(sign, add(*moved))
            steps = ledger.total(substitute(potential, {k: k + 1}) - potential, low, high)
            if ledger.apply("telescoping", steps, potential, "=="):
                yield ((-ONE, steps),)


def _at_index(value: Term, old: Term, new: Term) -> Term:
    for use in uses_in(value):
        value = replace(
            value,
            use,
            use.with_args(new if tidy_term(use).args[i] is old else arg for i, arg in enumerate(use.args)),
        )
    return value
