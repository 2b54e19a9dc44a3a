"""Where an integrand changes its formula, and which formula holds between the ends."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import disjuncts, eq, ge, le, precedes
from symbolic_dkl.core.syntax.terms import PI, ZERO, Term, body_at, replace, substitute, subterms, term
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.chain import Stuck
from symbolic_dkl.prover.engine.proofs import Fact, for_any
from symbolic_dkl.prover.general.splits import branches, gaps, joins
from symbolic_dkl.prover.procedures.integrals.integration import Integration

KINKS = ("Abs", "Min", "Max", "Piecewise", "floor", "ceiling")
MAX_CUTS = 24


def kinks(problem: Integration, f: Term) -> list[Term]:
    return [part for part in subterms(f, under_binders=False) if part.op in KINKS and problem.x in part.free]


def straightened(problem: Integration, f: Term) -> Term:
    """The term with each kink that lies outside the range replaced by the branch that holds inside."""
    for kink in kinks(problem, f):
        if (branch := _branch(problem, kink)) is not None:
            return straightened(problem, replace(f, kink, branch))
    return f


def _branch(problem: Integration, kink: Term) -> Term | None:
    options = branches(kink)
    if not options and math.isfinite(low := problem.inside.ranges.of(kink.args[0]).low):
        step = term(math.floor(low) + (kink.op == "ceiling"))
        options = [(eq(kink, step), step)]
    return next((value for condition, value in options if problem.algebra.holds(condition)), None)


def agreement_inside(problem: Integration, universal: Term) -> Fact | None:
    """Prove an equation throughout the range, after the signs that choose the branch of each kink."""
    claims = [relation(gap, 0) for gap in switches(problem) for relation in (ge, le)]
    if not claims or universal.op != "ForAll":
        return None
    signs = [fact for claim in claims if (fact := problem.inside.fact(claim))]
    equation = disjuncts(body_at(universal, problem.x))[-1]
    proof = problem.inside.using(signs, equation)
    return Fact(universal, for_any(problem.x, equation, proof)) if proof else None


def switches(problem: Integration) -> Iterator[Term]:
    """Terms that vanish where a kink of the integrand changes branch."""
    for kink in kinks(problem, problem.f):
        if branches(kink):
            yield from gaps(*joins(kink))
        elif (values := problem.inside.ranges.of(kink.args[0])).width <= MAX_CUTS:
            yield kink.args[0] - (math.floor(values.low) + 1)


def cut(problem: Integration, terms: Iterable[Term]) -> Term | None:
    """A point strictly between the ends at which one of the terms vanishes."""
    undecided = []
    for root in (root for gap in terms if problem.x in gap.free for root in _roots(problem, gap)):
        if problem.is_before(root, problem.a, strictly=False) or problem.is_before(
            problem.b, root, strictly=False
        ):
            continue
        sides = (precedes(problem.a, root, strictly=True), precedes(root, problem.b, strictly=True))
        if not (unknown := [side for side in sides if not problem.holds(side)]):
            return root
        undecided.append(unknown[0])
    problem.doubts += undecided
    return None


def _roots(problem: Integration, gap: Term) -> Iterator[Term]:
    algebra = problem.algebra
    if any(part.op in ("sin", "cos", "tan") for part in subterms(gap) if problem.x in part.free):
        yield from _turns(problem, gap)
        return
    candidates: list[Term] = []
    for base in algebra.factors(problem.inside.simplified(gap, "factored")[0]).powers:
        try:
            match algebra.polynomial(base):
                case [c, b]:
                    candidates.append(algebra.over(-c, b))
                case [c, b, a] if algebra.sign(discriminant := algebra.tidy(b**2 - 4 * a * c)) >= 0:
                    candidates += [algebra.over(-b + s * algebra.root(discriminant), 2 * a) for s in (-1, 1)]
                case _:
                    candidates += solutions(base, ZERO, problem.x)
        except Stuck:
            continue
    for root in candidates or solutions(gap, ZERO, problem.x):
        if problem.holds(defined(root)):
            yield problem.routine.simplified(root, "together")[0]


def _turns(problem: Integration, gap: Term) -> Iterator[Term]:
    """Zeros at multiples of pi/12, nearest to the middle first."""
    span = problem.inside.ranges.of(problem.x)
    if not span.width <= 2 * MAX_CUTS:
        return
    twelfths = range(math.floor(span.low * 12 / math.pi), math.ceil(span.high * 12 / math.pi) + 1)
    for k in sorted(twelfths, key=lambda k: abs(2 * k - twelfths.start - twelfths.stop)):
        point = Fraction(k, 12) * PI if k else ZERO
        problem.context.spend(1)
        there = substitute(gap, {problem.x: point})
        if problem.context.plausible(eq(there, 0)) and problem.routine.simplified(there)[0] is ZERO:
            yield point
