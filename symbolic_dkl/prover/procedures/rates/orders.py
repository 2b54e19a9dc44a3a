"""What is known of the size of each base: from the hypotheses, its range, its parts, and the `order` rows."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.syntax.logic import conjuncts, eq, le
from symbolic_dkl.core.syntax.terms import ONE, Term, add, body_at, call, infinity
from symbolic_dkl.prover.engine.arithmetic import combine, range_bounds
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import tagged
from symbolic_dkl.prover.engine.matching import filled
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.regrouping import equal
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import (
    compares_numbers,
    ordered,
    processes,
    summands,
)
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.algebraic import simplification
from symbolic_dkl.prover.general.drivers import is_concrete
from symbolic_dkl.prover.general.estimates import estimated, known_bounds
from symbolic_dkl.prover.general.signs import positive
from symbolic_dkl.prover.procedures.rates.monomials import powers

_STEPS_FOR_A_ROW, _STEPS_FOR_A_GUESS, _SLACK = 200, 700, 4


def bases_in(context: Context, *nodes: Term) -> list[Term]:
    return list(dict.fromkeys(base for node in nodes for base in powers(context, node) if base.value is None))


def weakly(context: Context, fact: Fact) -> Iterator[Fact]:
    """As `<=`; an equation both ways. A bare sign says nothing of size."""
    small, op, large = ordered(fact.formula)
    for low, high in ((small, large), (large, small))[: 1 + (op == "==")]:
        if low.value is None or low.value > 0:
            if le(low, high) is fact.formula:
                yield fact
            elif proof := combine(context, le(low, high), [fact], (low, high)):
                yield Fact(le(low, high), proof)


def stated(context: Context, about: Term) -> Iterator[Fact]:
    for fact in (*map(Fact, near(context.known.relations, about, 3)), *new_instances(context, about)):
        for part in conjuncts(fact.formula):
            if compares_numbers(part) and part.op != "!=":
                yield from weakly(context, Fact(part, fact.proof))


def terms_of(context: Context, total: Term) -> list[Term]:
    """Those of a sum that may be positive."""
    return [part for part in summands(total) if not context.ranges.holds(le(part, 0))]


def evident(context: Context, base: Term) -> Iterator[Fact]:
    """Its range; and that a sum or a maximum is at least its terms, and a minimum at most."""
    for bound in range_bounds(context, base):
        yield from weakly(context, by("bounds", bound, context.known.relations))
    guesses: list[list[Term]] = []
    if base.op == "add":
        parts = terms_of(context, base)
        guesses = [[le(part, base), le(part, _SLACK * base)] for part in parts]
        guesses += [[le(base, add(*parts))]] * (len(parts) < len(summands(base)))
        guesses += [[le(base, _SLACK * part) for part in parts]] * (len(parts) > 1)
    elif base.op in ("Max", "Min"):
        guesses = [[le(*(part, base)[:: 1 if base.op == "Max" else -1])] for part in base.args]
    elif base.op == "Abs":
        guesses = [[le(base, base.args[0])], [le(base.args[0], base)]]
    for options in guesses:
        yield from islice(filter(None, map(context.quickly, filter(context.plausible, options))), 1)


def by_rows(context: Context, base: Term) -> Iterator[Fact]:
    for law in tagged(context, "order", base):
        for binding in islice(law.triggered(context, [base], [base]), 1):
            if fact := context.briefly(_STEPS_FOR_A_ROW, law.use, binding):
                yield from (Fact(filled(part, binding), fact.proof) for part in law.conclusions)


def by_algebra(context: Context, base: Term) -> Iterator[Fact]:
    """Its normal form, with factors in front; and a logarithm as a sum of logarithms."""
    if base.op in ("pow", "exp", "neg") or (base.op == "add" and terms_of(context, base) != summands(base)):
        form, equation = context.simplified(base, "factored")
        yield from weakly(context, equation) if form is not base and form.op != "add" else ()
    elif base.op == "log" and len(own := powers(context, base.args[0])) > 1:
        parts = (abs(n) * call("log", x if n > 0 else ONE / x) for x, n in own.items() if n)
        if proof := simplification(context, spread := eq(base, add(*parts))):
            yield from weakly(context, Fact(spread, proof))
    elif base.binders and (fact := equal(context, base, PLAIN.form(base))) and PLAIN.form(base).op == "mul":
        yield from weakly(context, fact)


def by_guessing(context: Context, base: Term, others: Sequence[Term]) -> Iterator[Fact]:
    """Bounds that the rest of the prover must confirm: on sums, on means, and between two of a kind."""
    guesses = [
        le(base, other) for other in others if other is not base and other.op == base.op in ("pow", "exp")
    ]
    if processes(base) and (bound := estimated(context, base, 1, known_bounds(context, base))) is not base:
        guesses.append(le(base, bound))
    if base.op in ("Sum", "Integral") and is_concrete(base):
        guesses += _for_a_total(context, base)
    for guess in guesses:
        if context.plausible(guess) and (
            fact := context.briefly(_STEPS_FOR_A_GUESS * context.effort, Context.fact, guess)
        ):
            yield fact


def _for_a_total(context: Context, total: Term) -> Iterator[Term]:
    """A sum of powers is about its first or last term times the index there, or a logarithm more."""
    ends = [end for end in total.args[1:] if not infinity(end) and positive(context, end, strict=True)]
    sizes = [context.simplified(end * body_at(total, end), "factored")[0] for end in reversed(ends)]
    if ends and len(set(sizes)) == 1 and len(ends) == 2:
        sizes = [sizes[0] * (1 + call("log", ends[1] / ends[0] if ends[0] is not ONE else ends[1]))]
    for size in sizes:
        yield from (le(total, _SLACK * size), le(size, _SLACK * total))
